//! Which tip of an end is which.

use std::borrow::Cow;

use super::ends::Part;
use crate::base::{Matching, Matrix, Order, Result, Run, random};
use crate::geometry::geodesic_distances;
use crate::options::EnergyKind;
use crate::problem::Pairwise;
use crate::shapes::prepare::pairing::Pairing;
use crate::shapes::tuning::thin::{HOLD, MOST_CLIMB, SAMPLES, STARTS};
use crate::solve::race::best_of;
use crate::solve::race::starts::{FEATURES, sampled};
use crate::solve::{Effort, Start};

/// The samples of the two parts, matched by their distances along the surface.
pub(super) fn sample_pairs(
    parts: &[Part; 2],
    pairing: &Pairing,
    run: &Run,
) -> Result<Vec<[usize; 2]>> {
    let count = SAMPLES.min(parts[0].points.len()).min(parts[1].points.len());
    let samples = [parts[0].samples(count, run)?, parts[1].samples(count, run)?];
    let distances = |side: usize| {
        let table = geodesic_distances(&parts[side].graph, &samples[side], run)?;
        Matrix::from_fn(count, count, |i, k| {
            f64::from(table[(samples[side][i.max(k)] as usize, i.min(k))])
        })
    };
    let (a, b) = (distances(0)?, distances(1)?);
    let at = |side: usize, sample: usize| samples[side][sample] as usize;
    let slip = |i: usize, j: usize| {
        (parts[0].places[at(0, i)].position - parts[1].points[at(1, j)].position).norm_squared()
    };
    let (base, rim) = HOLD;
    let holds: Vec<f32> = (0..count).map(|i| base + rim * parts[0].hold(at(0, i))).collect();
    let linear = Matrix::from_fn(count, count, |i, j| {
        let hinted = pairing.guides.cost(parts[0].nodes[at(0, i)], parts[1].nodes[at(1, j)]);
        f64::from(count as f32 * (holds[i] * slip(i, j) + hinted))
    })?;
    let energy = Pairwise::new(
        Cow::Borrowed(&a),
        Cow::Borrowed(&b),
        Some(Cow::Owned(linear)),
        EnergyKind::Distortion,
        Matching::Bijective,
        run,
    )?;
    let nearest = |i: usize| (0..count).min_by_key(|&j| slip(i, j).to_bits()).unwrap_or(0) as u32;
    let start = |index: usize| match index {
        0 => Start::Map((0..count).map(nearest).collect()),
        1 => Start::Barycentre,
        _ => Start::Map(sampled(
            count,
            (FEATURES, FEATURES),
            |i, k| a[(i, k)],
            &mut random::stream(pairing.options.seed, index as u64),
        )),
    };
    let best = best_of(&energy, Effort::Quick, STARTS, start, (1, |_, _| true), &run.quiet())?;
    run.check()?;
    Ok(best
        .iter()
        .flat_map(|best| best.map.iter().enumerate())
        .map(|(i, &j)| [at(0, i), at(1, j as usize)])
        .collect())
}

/// The tips that the `pairs` lay on each other, or on the way up to each other.
pub(super) fn tip_pairs(parts: &[Part; 2], pairs: &[[usize; 2]]) -> Vec<[usize; 2]> {
    let mut tips: Vec<[usize; 2]> = Vec::new();
    let is_tip = |side: usize, point: u32| parts[side].tips.contains(&point);
    let mut offers: Vec<(f32, [usize; 2])> = Vec::new();
    for pair in pairs.iter().filter(|pair| (0..2).any(|side| is_tip(side, pair[side] as u32))) {
        let tops = [0, 1].map(|side| parts[side].summit(pair[side]));
        let climb = |side: usize| parts[side].heights[tops[side]] - parts[side].heights[pair[side]];
        if (0..2).all(|side| is_tip(side, tops[side] as u32)) {
            offers.push((climb(0) + climb(1), tops));
        }
    }
    offers.sort_rising(|x| x.0);
    for (_, pair) in offers.into_iter().filter(|offer| offer.0 < MOST_CLIMB) {
        if tips.iter().all(|other| other[0] != pair[0] && other[1] != pair[1]) {
            tips.push(pair);
        }
    }
    tips
}

/// By what share the distances among the paired `tips` change.
pub(super) fn strain(parts: &[Part; 2], tips: &[[usize; 2]], run: &Run) -> Result<f32> {
    let among = |side: usize| {
        let own: Vec<u32> = tips.iter().map(|tip| tip[side] as u32).collect();
        geodesic_distances(&parts[side].graph, &own, run)?
            .select(&own, &Vec::from_iter(0..own.len() as u32))
    };
    let (a, b) = (among(0)?, among(1)?);
    let both = || a.values().iter().zip(b.values());
    Ok(2.0 * both().map(|(a, b)| (a - b).abs()).sum::<f32>()
        / both().map(|(a, b)| a + b).sum::<f32>().max(1e-9))
}
