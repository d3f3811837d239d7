//! Which tiles of two surfaces pull on each other.

use super::tiles::Tile;
use super::tuning::{NORMAL_REACH, OPPOSED};
use crate::base::{Result, Run, gather};
use crate::geometry::{Point, PointTree, direction};

/// A tile of the source and one of the target, of which one has chosen the other.
pub(super) struct Link {
    pub source: usize,
    pub target: usize,
    /// The area of the tile that chose.
    pub area: f64,
    /// The mean of the two normals. Along it, two points of one curved surface have no gap.
    pub normal: Point,
    /// How far apart the two tiles are, as discs.
    pub gap: f64,
    /// The squared difference of their normals.
    pub turning: f64,
    /// How much it counts. It is 0 where a tile has no counterpart.
    pub weight: f64,
}

/// Tiles that can be searched.
pub(super) struct TileTree {
    pub tiles: Vec<Tile>,
    tree: PointTree,
}

impl TileTree {
    pub fn new(tiles: Vec<Tile>, run: &Run) -> Result<Self> {
        let centres = gather(tiles.iter().map(|tile| tile.centre), run)?;
        Ok(Self { tree: PointTree::new(&centres, run)?, tiles })
    }

    /// Whether `others`, which lie near these tiles, mostly face the opposite way.
    pub fn is_opposed_by(&self, others: &[Tile]) -> bool {
        let nearest = |tile: &Tile| &self.tiles[self.tree.nearest(&tile.centre).0 as usize];
        let some = others.iter().step_by(others.len().div_ceil(500));
        let agreement: f64 = some.clone().map(|tile| tile.normal.dot(&nearest(tile).normal)).sum();
        agreement < OPPOSED * some.count() as f64
    }

    fn partner_of(&self, tile: &Tile) -> usize {
        let turning = |other: u32| (self.tiles[other as usize].normal - tile.normal).norm_squared();
        self.tree.cheapest(&tile.centre, |other| NORMAL_REACH.powi(2) * turning(other)).0 as usize
    }
}

/// A link from every tile of either surface to its nearest like tile on the other, first those of the
/// source. Tiles are discs of this `radius`.
pub(super) fn links(
    sources: &TileTree,
    targets: &TileTree,
    radius: f64,
    run: &Run,
) -> Result<Vec<Link>> {
    let link = |source: usize, target: usize, area: f64| {
        let (from, to) = (&sources.tiles[source], &targets.tiles[target]);
        let normal = direction(from.normal + to.normal * from.normal.dot(&to.normal).signum());
        let offset = to.centre - from.centre;
        let sideways = offset - normal * normal.dot(&offset);
        let gap = (offset - sideways.cap_magnitude(radius)).norm();
        let turning = (from.normal - to.normal).norm_squared();
        Link { source, target, area, normal, gap, turning, weight: 1.0 }
    };
    let forth = sources.tiles.iter().enumerate();
    let forth = forth.map(|(at, tile)| link(at, targets.partner_of(tile), tile.area));
    let back = targets.tiles.iter().enumerate();
    gather(forth.chain(back.map(|(at, tile)| link(sources.partner_of(tile), at, tile.area))), run)
}
