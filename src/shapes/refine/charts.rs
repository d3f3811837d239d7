//! An affine map around each node, which fills in between the nodes and evens out their rounding.

use nalgebra::Matrix3;

use crate::base::{Lists, Result, Run, UNMATCHED, gather};
use crate::geometry::{Point, Surface};
use crate::registration::Procrustes;
use crate::shapes::prepare::side::{Side, TwoWayMap};

/// A neighbour whose image is this many times farther away than it is lies across a tear.
const MOST_STRETCH: f64 = 3.0;
/// How far a chart's pairs, and then the chart itself, reach, in units of the nodes' spacing.
const REACH: f64 = 1.5;

/// The charts of one side's nodes. Both shapes have area 1.
pub(crate) struct Charts<'a> {
    surface: &'a Surface,
    /// The linear part and the shift of each node that has an image.
    maps: Vec<Option<(Matrix3<f64>, Point)>>,
    /// Charts that differ by more than this are not blended.
    tear: f64,
}

impl<'a> Charts<'a> {
    /// `two_way` holds every node of side `own`, though some may be unmatched.
    pub fn new(sides: &'a [Side; 2], two_way: &TwoWayMap, own: usize, run: &Run) -> Result<Self> {
        let [surface, other] = [own, 1 - own].map(|side| &sides[side].sampled.surface);
        let ratio = f64::from(sides[own].scale / sides[1 - own].scale);
        let (images, spacing) = (&two_way.maps[own], surface.spacing());
        let pairs = || {
            let incoming = two_way.maps[1 - own].iter().copied().zip(0..);
            (0..)
                .zip(images.iter().copied())
                .chain(incoming)
                .filter(|&(a, b)| a.max(b) != UNMATCHED)
        };
        let partners = Lists::group(surface.count(), pairs, run)?;
        let fit = |node: usize| {
            let (centre, image) =
                (surface.positions[node], other.positions.get(images[node] as usize)?);
            let mut fit = AffineFit::default();
            for &(near, length) in surface.graph[node].iter().chain(&[(node as u32, 0.0)]) {
                let (near, length) = (near as usize, f64::from(length));
                let weight = 1.0 / (1.0 + (length / (REACH * spacing)).powi(4));
                for partner in partners[near].iter().map(|&partner| partner as usize) {
                    let to = other.positions[partner] - image;
                    if to.norm() <= MOST_STRETCH * (ratio * length).max(other.spacing()) {
                        fit.add(surface.positions[near] - centre, to, weight);
                        fit.normals +=
                            other.normals[partner] * surface.normals[near].transpose() * weight;
                    }
                }
            }
            Some((fit, centre, image))
        };
        let (fits, ridge) = (gather((0..surface.count()).map(fit), run)?, 0.1 * spacing * spacing);
        let mut turns =
            Vec::from_iter(fits.iter().flatten().map(|own| own.0.covariance(ratio * ridge).cast()));
        Procrustes::quickly(&mut turns, two_way.mirrored);
        let mut turns = turns.into_iter();
        let chart = |own: Option<(AffineFit, Point, &Point)>| {
            let (fit, centre, image) = own?;
            let (linear, shift) = fit.solve(ridge, ratio * turns.next()?.cast::<f64>());
            Some((linear, image + shift - linear * centre))
        };
        let maps = gather(fits.into_iter().map(chart), run)?;
        Ok(Self { surface, maps, tear: 2.0 * other.spacing().max(ratio * spacing) })
    }

    /// The blend of the charts around `node`, at a `position` in its cell.
    pub fn image(&self, node: usize, position: &Point) -> Option<Point> {
        let by_chart =
            |node: usize| self.maps[node].map(|(linear, shift)| linear * position + shift);
        let own = by_chart(node)?;
        let reach = (REACH * self.surface.spacing()).powi(2);
        let (mut sum, mut total) = (own * 1e-9, 1e-9);
        for near in self.surface.graph[node].iter().map(|edge| edge.0 as usize).chain([node]) {
            let closeness = 1.0 - (position - self.surface.positions[near]).norm_squared() / reach;
            if closeness > 0.0
                && let Some(image) = by_chart(near)
                && (image - own).norm_squared() < self.tear * self.tear
            {
                sum += image * closeness.powi(2);
                total += closeness.powi(2);
            }
        }
        Some(sum / total)
    }
}

/// Weighted sums over pairs of points.
#[derive(Default)]
struct AffineFit {
    weight: f64,
    from: Point,
    to: Point,
    spread: Matrix3<f64>,
    cross: Matrix3<f64>,
    normals: Matrix3<f64>,
}

impl AffineFit {
    fn add(&mut self, from: Point, to: Point, weight: f64) {
        self.weight += weight;
        self.from += from * weight;
        self.to += to * weight;
        self.spread += from * from.transpose() * weight;
        self.cross += to * from.transpose() * weight;
    }

    fn cross_covariance(&self) -> Matrix3<f64> {
        (self.cross - self.to * self.from.transpose() / self.weight) / self.weight
    }

    /// What the turn is fitted to, if the normals have this `say`.
    fn covariance(&self, say: f64) -> Matrix3<f64> {
        self.cross_covariance() + self.normals * (say / self.weight)
    }

    /// Where the pairs say little, as they do across the surface, the `ridge` makes the map `rigid`.
    fn solve(&self, ridge: f64, rigid: Matrix3<f64>) -> (Matrix3<f64>, Point) {
        let (from, to) = (self.from / self.weight, self.to / self.weight);
        let spread = self.spread / self.weight - from * from.transpose();
        let inverse = (spread + Matrix3::identity() * ridge).try_inverse().unwrap_or_default();
        let linear = (self.cross_covariance() + rigid * ridge) * inverse;
        (linear, to - linear * from)
    }
}
