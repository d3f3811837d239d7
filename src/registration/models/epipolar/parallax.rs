//! Where along its line a source's partner is expected: at about the depth of one of the matched
//! sources around it. A mixture over those follows a surface, and also the edge between two.

use super::fundamental::Line;
use crate::base::{Result, Run};
use crate::geometry::{Point, PointTree, spread_nodes};
use crate::registration::models::tuning::{DEPTH_NEIGHBOURS, MAJORITY, SLOPES};

/// The pairs that the slope is learnt from.
const PROBES: usize = 128;

/// The matched sources, with what a plane's homography leaves of their motion.
pub struct Parallax {
    tree: PointTree,
    shifts: Vec<Point>,
    /// Of a keypoint, as a standard deviation.
    noise: f64,
    /// By how much the parallax of two sources differs, for each unit between them.
    slope: f64,
}

impl Parallax {
    /// For at least one of `sources`, each with its shift and its line.
    pub fn new(
        sources: &[Point],
        shifts: Vec<Point>,
        line: impl Fn(&Point) -> Line,
        noise: f64,
        run: &Run,
    ) -> Result<Self> {
        let mut own = Self { tree: PointTree::new(sources, run)?, shifts, noise, slope: 0.0 };
        let probe = |at: u32| {
            let (source, shift) = (&sources[at as usize], own.shifts[at as usize]);
            (own.around(source), line(source), shift)
        };
        let probes = Vec::from_iter(spread_nodes(sources.len(), PROBES).map(probe));
        let mut best = (f64::NEG_INFINITY, SLOPES.0);
        for step in 0..SLOPES.1 {
            own.slope = SLOPES.0 * f64::from(1 << step);
            let fits = probes.iter().map(|(near, line, shift)| own.density(near, line, shift).ln());
            best = std::cmp::max_by(best, (fits.sum(), own.slope), |x, y| x.0.total_cmp(&y.0));
        }
        Ok(Self { slope: best.1, ..own })
    }

    /// The matched sources nearest to `source`, with their squared distances. A detector may give one
    /// keypoint several times, and those do not vouch for each other.
    pub fn around(&self, source: &Point) -> Vec<(u32, f64)> {
        let mut near = Vec::with_capacity(DEPTH_NEIGHBOURS + 2);
        self.tree.several_nearest(source, DEPTH_NEIGHBOURS + 1, &mut near);
        near.retain(|&(_, squared)| squared > self.noise.powi(2));
        near
    }

    /// The density of `shift` along `line`, for a source that has these matched ones `near` it.
    pub fn density(&self, near: &[(u32, f64)], line: &Line, shift: &Point) -> f64 {
        let (mut sum, mut agreeing, mut total) = (f64::MIN_POSITIVE, 1e-9, 1e-9);
        for (&(at, squared), rank) in near.iter().zip(2..) {
            let (variance, weight) = (self.variance(squared), f64::from(rank).recip());
            let misfit = line.along(&(shift - self.shifts[at as usize])).powi(2) / variance;
            // Student's distribution with three degrees of freedom.
            sum += weight * 0.3676 / (variance.sqrt() * (1.0 + misfit / 3.0).powi(2));
            total += weight;
            agreeing += weight / (1.0 + misfit / 9.0).powi(2);
        }
        (sum / total * (agreeing / total).powf(MAJORITY)).max(f64::MIN_POSITIVE)
    }

    /// The length beyond which no shift is plausible there.
    pub fn reach(&self, near: &[(u32, f64)]) -> f64 {
        let reach = |&(at, squared): &(u32, f64)| {
            self.shifts[at as usize].norm() + 4.0 * self.variance(squared).sqrt()
        };
        near.iter().map(reach).fold(0.0, f64::max)
    }

    fn variance(&self, squared: f64) -> f64 {
        2.0 * self.noise.powi(2) + self.slope.powi(2) * squared
    }
}
