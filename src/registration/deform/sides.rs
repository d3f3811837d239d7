//! The tiles of both surfaces in one frame, and how much each link between them counts.

use super::links::{Link, TileTree, links};
use super::tiles::Tile;
use super::tuning::{AVERTED, FAR_IN_MEDIANS, LEAST_FAR, LEAST_REACH, REACH_IN_MEDIANS};
use crate::base::{Result, Run, gather, quantile};
use crate::geometry::Point;

/// How much of two surfaces is taken to correspond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All of both.
    Whole,
    /// What lies near the other surface and faces its way. The rest is missing there, or is a break.
    Part,
}

pub(super) struct Sides {
    /// The source's tiles before they are displaced, and the target's.
    pub resting: Vec<Tile>,
    pub goals: TileTree,
    pub extent: Extent,
    /// The radius of a tile.
    pub radius: f64,
    /// The root of the smaller surface's area.
    pub unit: f64,
}

impl Sides {
    /// The links with their weights, once the source is `displaced`.
    pub fn links(&self, displaced: impl Fn(&Point) -> Point, run: &Run) -> Result<Vec<Link>> {
        let moved = |tile: &Tile| Tile { centre: displaced(&tile.centre), ..*tile };
        let moved = TileTree::new(gather(self.resting.iter().map(moved), run)?, run)?;
        let mut links = links(&moved, &self.goals, self.radius, run)?;
        let median = |links: &[Link]| -> Result<f64> {
            Ok(quantile(&mut gather(links.iter().map(|link| link.gap), run)?, 0.5).unwrap_or(0.0))
        };
        if self.extent == Extent::Whole {
            let far = (FAR_IN_MEDIANS * median(&links)?).max(LEAST_FAR);
            links
                .iter_mut()
                .for_each(|link| link.weight = (1.0 + (link.gap / far).powi(2)).recip());
            return Ok(links);
        }
        // Most of the larger surface may have no counterpart.
        let (forth, back) = links.split_at(self.resting.len());
        let usual = median(forth)?.min(median(back)?);
        let reach = (REACH_IN_MEDIANS * usual).max(LEAST_REACH * self.unit);
        for link in &mut links {
            let nearness = (1.0 - (link.gap / reach).powi(4)).max(0.0).powi(2);
            link.weight = nearness * f64::from(link.turning < AVERTED);
        }
        Ok(links)
    }
}
