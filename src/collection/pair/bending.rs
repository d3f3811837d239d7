//! One pair through the shape matcher: for things that bend, and for the paper's plain method.

use crate::base::{Result, Run, UNMATCHED, memory};
use crate::collection::alignment::PairAlignment;
use crate::collection::bendable::Bendable;
use crate::collection::settings::CollectionSettings;
use crate::collection::specimen::Specimen;
use crate::collection::tuning::AGREEING_GAP;
use crate::options::Options;
use crate::registration::Motion;
use crate::shapes::{ShapeMatch, match_within};
use crate::solve::share_among;

pub(super) fn agree(first: &PairAlignment, second: &PairAlignment, target: &Specimen) -> bool {
    let at = |node: u16| target.positions[usize::from(node)];
    let gaps = first.images[0].iter().zip(&second.images[0]).map(|(&a, &b)| (at(a) - at(b)).norm());
    first.motion.is_mirrored() == second.motion.is_mirrored()
        && gaps.sum::<f64>() < AGREEING_GAP * first.images[0].len() as f64
}

fn sides(pair: [&Specimen; 2]) -> [&Bendable; 2] {
    pair.map(|shape| shape.bendable.as_ref().expect("these settings prepared it"))
}

/// Matches a pair from `guess`, or else from nothing.
fn matched(
    pair: [&Specimen; 2],
    guess: Option<&PairAlignment>,
    settings: &CollectionSettings,
    run: &Run,
) -> Result<ShapeMatch> {
    let sides = sides(pair);
    let start = |guess: &PairAlignment| {
        let mut start = memory::filled(sides[0].node_of.len(), UNMATCHED)?;
        for (&vertex, &node) in pair[0].vertices.iter().zip(&guess.images[0]) {
            start[vertex as usize] = pair[1].vertices[usize::from(node)];
        }
        Ok(start)
    };
    let options = Options { start: guess.map(start).transpose()?, ..settings.options.clone() };
    match_within(sides.map(|side| &side.prepared), &options, run)
}

/// The match that belongs to `alignment`, with its confidence. Only a search sees the rivals, so the
/// pair is searched again, and restarted from `alignment` only if the two differ.
pub(in crate::collection) fn confirmed(
    pair: [&Specimen; 2],
    alignment: &PairAlignment,
    settings: &CollectionSettings,
    run: &Run,
) -> Result<ShapeMatch> {
    let searched = matched(pair, None, settings, run)?;
    if agree(&as_alignment(pair, &searched, run)?, alignment, pair[1]) {
        return Ok(searched);
    }
    let mut found = matched(pair, Some(alignment), settings, run)?;
    found.confidence = found.confidence.min(searched.confidence) * share_among([0.0]);
    Ok(found)
}

/// The alignment that [`matched`] gives.
pub(super) fn search(
    pair: [&Specimen; 2],
    guess: Option<&PairAlignment>,
    settings: &CollectionSettings,
    run: &Run,
) -> Result<PairAlignment> {
    as_alignment(pair, &matched(pair, guess, settings, run)?, run)
}

fn as_alignment(pair: [&Specimen; 2], found: &ShapeMatch, run: &Run) -> Result<PairAlignment> {
    let sides = sides(pair);
    let images = [(0, &found.map), (1, &found.reverse.map)].map(|(from, map)| {
        let image = |&vertex: &u32| sides[1 - from].node_of.get(map[vertex as usize] as usize);
        let samples = pair[from].vertices[..pair[from].samples].iter();
        samples.map(|vertex| image(vertex).copied().unwrap_or(0)).collect::<Vec<u16>>()
    });
    // Each map gives pairs that end on a sample, so the distances across the two are all known.
    let (ratio, mut squares) = (pair[0].size / pair[1].size, 0.0);
    for (i, &image) in images[0].iter().enumerate() {
        run.check_at(i)?;
        for (k, &preimage) in images[1].iter().enumerate() {
            let on_source = ratio * f64::from(sides[0].distances[(preimage.into(), i)]);
            squares += (on_source - f64::from(sides[1].distances[(image.into(), k)])).powi(2);
        }
    }
    let partners = images[0].iter().map(|&node| pair[1].positions[usize::from(node)]);
    let matched = pair[0].positions.iter().zip(partners).map(|(&from, to)| [from, to]);
    Ok(PairAlignment {
        distance: pair[1].size * (squares / (pair[0].samples * pair[1].samples) as f64).sqrt(),
        motion: Motion::fitted(matched, ratio, found.mirrored),
        images,
    })
}
