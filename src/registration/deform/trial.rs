//! A quick, stiff fit that says how well a motion explains two surfaces.
//!
//! The distance after a rigid motion mostly measures proportions, in which a stout bone and a slender
//! one differ however they lie. A stiff bend takes those out, and leaves the knobs and ridges that
//! tell one end from the other, and left from right.

use super::Deformation;
use super::links::Link;
use super::sides::Extent;
use super::tiles::Tiles;
use super::tuning::{LOCAL_RADIUS, TRIAL_ROUNDS, TRIAL_STIFFNESS, TURNING_REACH};
use crate::base::{Result, Run, gather, quantile};
use crate::geometry::Point;
use crate::registration::models::Motion;

/// At how many places the worst is looked for.
const PLACES: usize = 200;

/// What is left between two surfaces after a stiff fit. Lengths are at area 1 of the smaller.
pub struct Trial {
    pub fit: Deformation,
    /// The root mean square gap of the tiles that have a counterpart, with the turn of their normals.
    pub residual: f64,
    /// The sum of the squared slopes of the bumps that the fit is made of.
    pub strain: f64,
    /// For either surface, the share of its area that has no counterpart.
    pub left_out: [f64; 2],
    places: Vec<Place>,
    /// The source's tiles that have no counterpart.
    lone: Vec<Point>,
}

/// A link that counts, by where it starts on the source.
struct Place {
    position: Point,
    area: f64,
    square: f64,
}

impl Trial {
    /// The trial of `motion`, on coarse `tiles`.
    pub fn new(tiles: [&Tiles; 2], motion: &Motion, extent: Extent, run: &Run) -> Result<Self> {
        let mut fit = Deformation::rigid(tiles[0], motion)?;
        let sides = fit.sides(tiles, extent, run)?;
        let (rounds, [first, last]) = (TRIAL_ROUNDS[extent as usize], TRIAL_STIFFNESS);
        for round in 0..rounds {
            let stiffness = first * (last / first).powf(f64::from(round) / f64::from(rounds - 1));
            // The springs' energy is an area times a squared length, and roughness has no unit.
            fit.pull(&sides, stiffness * sides.unit.powi(4), run)?;
        }
        let links = sides.links(|point| fit.displaced(point), run)?;
        let left_out = <[_; 2]>::from(links.split_at(tiles[0].tiles.len())).map(|own| {
            let lone = own.iter().filter(|link| link.weight == 0.0).map(|link| link.area);
            lone.sum::<f64>() / own.iter().map(|link| link.area).sum::<f64>()
        });
        let place = |link: &Link| Place {
            position: tiles[0].tiles[link.source].centre,
            area: link.area,
            square: (link.gap / sides.unit).powi(2) + TURNING_REACH.powi(2) * link.turning,
        };
        let places = gather(links.iter().filter(|link| link.weight > 0.0).map(place), run)?;
        let lone = links[..tiles[0].tiles.len()].iter().filter(|link| link.weight == 0.0);
        let lone = gather(lone.map(|link| place(link).position), run)?;
        let strain = fit.lattice.grids.iter().map(|grid| {
            let heights = fit.coefficients[grid.knots.clone()].iter();
            f64::from(heights.map(|height| height.norm_squared()).sum::<f32>())
                / grid.spacing.powi(2)
        });
        Ok(Self {
            residual: residual(&places, |_| 1.0),
            strain: strain.sum(),
            left_out,
            places,
            lone,
            fit,
        })
    }

    /// The residual about the source's `point`.
    pub fn residual_at(&self, point: &Point) -> f64 {
        let nearness = |at: &Point| 1.0 - (at - point).norm_squared() / LOCAL_RADIUS.powi(2);
        residual(&self.places, |at| nearness(at).max(0.0).powi(2))
    }

    /// Whether the source's `point` is nearer to what has no counterpart than to what has.
    pub fn leaves_out(&self, point: &Point) -> bool {
        let gap = |least: f64, at: &Point| least.min((at - point).norm_squared());
        let counted = self.places.iter().map(|place| &place.position);
        self.lone.iter().fold(f64::INFINITY, gap) < counted.fold(f64::INFINITY, gap)
    }

    /// The highest residual about any place, and the median.
    pub fn worst_and_usual(&self) -> [f64; 2] {
        let places = self.places.iter().step_by(self.places.len().div_ceil(PLACES).max(1));
        let mut residuals = Vec::from_iter(places.map(|place| self.residual_at(&place.position)));
        [0.999, 0.5].map(|share| quantile(&mut residuals, share).unwrap_or(0.0))
    }
}

/// Where no place has any `weight`, the other surface is at least as far as they are looked for.
fn residual(places: &[Place], weight: impl Fn(&Point) -> f64) -> f64 {
    let (mut squares, mut total) = (0.0, 0.0);
    for Place { position, area, square } in places {
        let weight = area * weight(position);
        (squares, total) = (squares + weight * square, total + weight);
    }
    if total > 0.0 { (squares / total).sqrt() } else { LOCAL_RADIUS }
}
