//! Fits one surface onto another that it nearly lies on, by bending space smoothly.
//!
//! Both surfaces are cut into `tiles`. In each round every tile `links` to its nearest like tile on
//! the other surface, and the links pull as `springs` on a field of displacements, which lives on a
//! `lattice` of splines. The field gets softer from round to round. Since space bends, and not the
//! surface, the two sides of a thin bone move together, and loose pieces move with their neighbours.

mod lattice;
mod links;
mod sides;
mod springs;
mod tiles;
mod trial;
mod tuning;

use lattice::{Lattice, Value, read};
use links::{Link, TileTree};
use nalgebra::Matrix3;
pub use sides::Extent;
use sides::Sides;
use springs::{Spring, relax};
pub use tiles::Tiles;
pub use trial::Trial;
use tuning::{FIRST_STIFFNESS, LAST_STIFFNESS, ROUNDS};

use super::models::Motion;
use crate::base::{Result, Run, gather, memory};
use crate::geometry::{Location, Point, Projector, Repaired};

/// A smooth map of space that carries a source onto a target, each centred and at area 1.
pub struct Deformation {
    /// The root mean square gap that is left between the surfaces, in the target's scale.
    pub misfit: f64,
    /// The lattice lies along the source's principal axes, so that no pose is special.
    into_lattice: Motion,
    onto_target: Motion,
    /// Takes a normal of the source to about that of its image.
    normal_turn: Matrix3<f64>,
    lattice: Lattice,
    coefficients: Vec<Value>,
    /// The coefficients, summed down.
    displacements: Vec<Value>,
}

impl Deformation {
    /// About the peak of a fit, in bytes, with its tiles.
    pub const BYTES: f64 = 1.5e7;

    /// The fit of `source` onto `target`, which `motion` aligns roughly.
    pub fn fitted(source: &Tiles, target: &Tiles, motion: &Motion, run: &Run) -> Result<Self> {
        Self::fitted_over(Extent::Whole, [source, target], motion, run)
    }

    /// [`Self::fitted`], over the given `extent`.
    pub fn fitted_over(
        extent: Extent,
        tiles: [&Tiles; 2],
        motion: &Motion,
        run: &Run,
    ) -> Result<Self> {
        let mut fit = Self::rigid(tiles[0], motion)?;
        let sides = fit.sides(tiles, extent, run)?;
        (0..ROUNDS).try_for_each(|round| fit.pull(&sides, stiffness(round), run))?;
        Ok(fit)
    }

    /// The smooth map of the space about `source` that takes the first of each pair near the second.
    pub fn through(source: &Tiles, pairs: &[[Point; 2]], run: &Run) -> Result<Self> {
        let mut fit = Self::rigid(source, &Motion::identity())?;
        let strength = (pairs.len() as f64).recip();
        let pulls = pairs.iter().flat_map(|pair| {
            let [from, to] = pair.map(|point| fit.into_lattice.apply(&point));
            let along = |axis| Spring::new(&fit.lattice, from, to, Point::ith(axis, 1.0), strength);
            [0, 1, 2].map(along)
        });
        let springs = gather(pulls, run)?;
        // The softer rounds would make a bump of each point's own noise.
        (0..ROUNDS / 2).try_for_each(|round| fit.relax(&springs, stiffness(round), run))?;
        Ok(fit)
    }

    /// Where `point` goes.
    pub fn apply(&self, point: &Point) -> Point {
        self.onto_target.apply(&self.displaced(&self.into_lattice.apply(point)))
    }

    /// Where on `target` the source's `point` goes, at which the source has `normal`.
    pub fn land(&self, point: &Point, normal: &Point, target: &Projector) -> Location {
        target.facing(&self.apply(point), &(self.normal_turn * normal))
    }

    /// Where on `target` each vertex of `source` goes.
    pub fn land_all(
        &self,
        source: &Repaired,
        target: &Repaired,
        run: &Run,
    ) -> Result<Vec<Location>> {
        let projector = Projector::new(target, run)?;
        let vertices = source.positions.iter().zip(&source.normals);
        let landed = vertices.map(|(position, normal)| self.land(position, normal, &projector));
        gather(landed, run)
    }

    fn rigid(source: &Tiles, motion: &Motion) -> Result<Self> {
        let into_lattice = Motion::about_origin(source.axes.transpose());
        let reaches = source.tiles.iter().map(|tile| into_lattice.apply(&tile.centre).abs());
        let reach = reaches.fold(Point::zeros(), |most, reach| most.sup(&reach));
        let lattice = Lattice::new(reach, source.tiles.len());
        Ok(Self {
            misfit: 0.0,
            into_lattice,
            onto_target: into_lattice.inverse().then(motion),
            normal_turn: motion.linear / motion.ratio(),
            coefficients: memory::filled(lattice.len(), Value::zeros())?,
            displacements: memory::filled(lattice.len(), Value::zeros())?,
            lattice,
        })
    }

    fn displaced(&self, point: &Point) -> Point {
        point + read(&self.displacements, &self.lattice.stencil(point)).xyz().cast()
    }

    /// Both surfaces in the frame of the lattice, and facing the same way.
    fn sides(&mut self, [source, target]: [&Tiles; 2], extent: Extent, run: &Run) -> Result<Sides> {
        let resting = source.moved(&self.into_lattice, run)?;
        let mut goals = TileTree::new(target.moved(&self.onto_target.inverse(), run)?, run)?;
        let motion = self.into_lattice.then(&self.onto_target);
        self.normal_turn = motion.linear / motion.ratio();
        if goals.is_opposed_by(&resting) {
            goals.tiles.iter_mut().for_each(|tile| tile.normal = -tile.normal);
            self.normal_turn = -self.normal_turn;
        }
        // Wholes count alike and have one unit, whatever their sizes.
        let target_size = if extent == Extent::Part { motion.ratio().recip() } else { 1.0 };
        goals.tiles.iter_mut().for_each(|tile| tile.area *= target_size.powi(2));
        let (radius, unit) = (source.width * target_size.max(1.0), target_size.min(1.0));
        Ok(Sides { resting, goals, extent, radius, unit })
    }

    /// One round: the tiles find their partners, and pull.
    fn pull(&mut self, sides: &Sides, stiffness: f64, run: &Run) -> Result<()> {
        let links = sides.links(|point| self.displaced(point), run)?;
        let counted = || links.iter().filter(|link| link.weight > 0.0);
        let squares: f64 = counted().map(|link| link.area * link.gap.powi(2)).sum();
        self.misfit = self.onto_target.ratio() * (squares / 2.0).sqrt();
        let spring = |link: &Link| {
            let (from, to) = (sides.resting[link.source], sides.goals.tiles[link.target]);
            let strength = link.weight * link.area / 2.0;
            Spring::new(&self.lattice, from.centre, to.centre, link.normal, strength)
        };
        self.relax(&gather(counted().map(spring), run)?, stiffness, run)
    }

    fn relax(&mut self, springs: &[Spring], stiffness: f64, run: &Run) -> Result<()> {
        relax(&mut self.coefficients, &self.lattice, springs, stiffness, run)?;
        self.displacements.copy_from_slice(&self.coefficients);
        self.lattice.sum_down(&mut self.displacements);
        Ok(())
    }
}

fn stiffness(round: i32) -> f64 {
    let progress = f64::from(round) / f64::from(ROUNDS - 1);
    FIRST_STIFFNESS * (LAST_STIFFNESS / FIRST_STIFFNESS).powf(progress)
}
