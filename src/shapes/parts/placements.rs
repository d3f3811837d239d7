//! The search on parts, for jobs on rigid shapes, which finish and judge motions themselves.

use super::evidence::Evidence;
use super::growth::OverlapGrowth;
use super::seeds;
use crate::base::{Order, Result, Run};
use crate::options::Options;
use crate::registration::Motion;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::prepare::prepared::PreparedShape;
use crate::shapes::prepare::side::{Side, TwoWayMap};
use crate::shapes::result::Part;
use crate::shapes::settings::ShapeSettings;
use crate::shapes::tuning::parts::SEARCH;

/// The motion of each grown seed, the best first, between the shapes centred and at area 1. The
/// source is taken to be `ratio` times the size of the target, whatever their units.
pub fn placements(
    shapes: [&PreparedShape; 2],
    (part, ratio): (Part, f64),
    options: &Options,
    run: &Run,
) -> Result<Vec<Motion>> {
    let mut pairing = Pairing::new(shapes, options, ShapeSettings::new(options)?, run)?;
    (pairing.sides[0], pairing.settings.part) = (Side::new(shapes[0], ratio), part);
    let growth = OverlapGrowth::new(&pairing, SEARCH, run)?;
    let seeds = seeds::overlays(&pairing, &growth, run)?;
    let evidence = Evidence::new(&pairing, &growth, run)?;
    let mut field = evidence.against_chance(run.try_map(seeds.len(), |at| {
        let mut two_way = seeds[at].clone();
        growth.grow(&mut two_way, run).map(|()| evidence.measure(two_way))
    })?);
    field.sort_rising(|x| x.cost);
    let position = |own: usize, node: u32| shapes[own].surface().positions[node as usize];
    let motion = |two_way: &TwoWayMap| {
        let pairs = growth.without_tears(two_way).pairs(0, &growth.areas).into_iter();
        let pairs =
            pairs.map(|(from, to, area)| ([position(0, from), position(1, to)], area.into()));
        Motion::fitted_by_weight(pairs, ratio, Some(two_way.mirrored))
    };
    Ok(field.iter().map(|scored| motion(&scored.map)).collect())
}
