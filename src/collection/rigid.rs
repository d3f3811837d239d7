//! One pair of rigid shapes.
//!
//! The starts lay the principal axes on each other in every way. Frank-Wolfe descends from the most
//! promising ones on a few samples, and its maps become rigid motions too. The best are fitted to
//! the surfaces, and the closest fit starts a last descent on all samples.

use std::borrow::Cow;

use nalgebra::{Matrix3, Quaternion, UnitQuaternion};

use super::alignment::{Alignment, score};
use super::settings::Settings;
use super::specimen::Specimen;
use super::surface_fit::{Fit, fit};
use crate::base::{Matching, Matrix, Result, Run, random};
use crate::descent::{Algorithm, Descent, Effort, Start};
use crate::energy::{EnergyKind, Pairwise};
use crate::geometry::{Kernel, Motion, Point};
use crate::multistart::keep_distinct;
use crate::options::Mirror;

const STARTS: usize = 12;
const START_SIZE: usize = 48;
/// How many motions are fitted roughly, and with how many probes.
const CANDIDATES: usize = 6;
const ROUGH_PROBES: usize = 48;
/// Rough fits within this factor of the best are fitted closely too.
const CLOSE_CALL: f64 = 1.1;
/// Motions less than 30° apart are the same but for detail.
const AGREEING_COSINE: f64 = 0.866;
/// The radius over which the displacements of the matched samples are averaged, at area 1.
const SMOOTHING_RADIUS: f64 = 0.4;

pub(super) fn agree(first: &Motion, second: &Motion) -> bool {
    first.is_mirrored() == second.is_mirrored() && first.cosine_to(second) > AGREEING_COSINE
}

pub(super) fn search(pair: [&Specimen; 2], settings: &Settings, run: &Run) -> Result<Alignment> {
    let size = settings.options.start_size.unwrap_or(START_SIZE);
    let mut coarse = Samples::new(pair, size, settings, run)?;
    let mut ranked = starts(&coarse, pair, settings, run)?;
    for start in ranked.clone() {
        let map = coarse.descend(&start.1, run)?;
        let pairs =
            coarse.source.iter().zip(map).map(|(&from, j)| [from, coarse.target[j as usize]]);
        let motion = Motion::fitted(pairs, start.1.ratio(), start.1.is_mirrored());
        ranked.push((coarse.misfit(&motion), motion));
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let distinct = keep_distinct(ranked, CANDIDATES, |a, b| agree(&a.1, &b.1));

    let fit_all = |motions: Vec<Motion>, probes, tolerance| -> Result<Vec<(f64, Fit)>> {
        let fits = motions.into_iter().map(|motion| fit(pair, motion, probes, tolerance, run));
        let ranked = fits.map(|fit| fit.map(|fit| (score(fit.distance + 1e-9, &fit.motion), fit)));
        let mut ranked = ranked.collect::<Result<Vec<_>>>()?;
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(keep_distinct(ranked, CANDIDATES, |a, b| agree(&a.1.motion, &b.1.motion)))
    };
    let rough =
        fit_all(distinct.iter().map(|candidate| candidate.1).collect(), ROUGH_PROBES, 0.03)?;
    let close = rough.iter().take_while(|other| other.0 <= CLOSE_CALL * rough[0].0);
    let best =
        fit_all(close.map(|candidate| candidate.1.motion).collect(), usize::MAX, 0.005)?[0].1;
    correspond(pair, best, settings, run)
}

/// The alignment that `motion` leads to.
pub(super) fn refine(
    pair: [&Specimen; 2],
    motion: Motion,
    settings: &Settings,
    run: &Run,
) -> Result<Alignment> {
    correspond(pair, fit(pair, motion, usize::MAX, 0.005, run)?, settings, run)
}

/// The motions with the least misfit, and that: of the 24 or 48 that keep the principal axes
/// and, if more starts are asked for, of random ones.
fn starts(
    coarse: &Samples,
    [source, target]: [&Specimen; 2],
    settings: &Settings,
    run: &Run,
) -> Result<Vec<(f64, Motion)>> {
    let count = settings.options.starts.unwrap_or(STARTS);
    let mirrors = if settings.options.mirror == Some(Mirror::Forbid) { 1 } else { 2 };
    let mut random = random::stream(settings.options.seed, 0);
    let mut ranked = crate::base::memory::with_capacity(count.max(48))?;
    for number in 0..count.max(24 * mirrors) {
        run.check()?;
        let turn = cube_rotation(number / mirrors).unwrap_or_else(|| {
            let [w, x, y, z] = [(); 4].map(|()| random::normal(&mut random));
            UnitQuaternion::from_quaternion(Quaternion::new(w, x, y, z)).to_rotation_matrix().into()
        });
        let ratio = [1.0, -1.0][number % mirrors] * source.size / target.size;
        let motion = Motion::about_origin(ratio * target.axes * turn * source.axes.transpose());
        ranked.push((coarse.misfit(&motion), motion));
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.truncate(count);
    Ok(ranked)
}

/// One of the 24 rotations that send axes to axes.
fn cube_rotation(number: usize) -> Option<Matrix3<f64>> {
    let axis = |k: usize| Point::ith(k % 3, if k % 6 < 3 { 1.0 } else { -1.0 });
    let (x, y) = (axis(number / 4), axis(number / 4 + [1, 2, 4, 5][number % 4]));
    (number < 24).then(|| Matrix3::from_columns(&[x, y, x.cross(&y)]))
}

/// Matches all samples from the motion of `fit`, and smooths that bijection into a map each way.
fn correspond(pair: [&Specimen; 2], fit: Fit, settings: &Settings, run: &Run) -> Result<Alignment> {
    let mut samples = Samples::new(pair, settings.samples, settings, run)?;
    let map = samples.descend(&fit.motion, run)?;
    let partners: Vec<Point> = map.iter().map(|&j| samples.target[j as usize]).collect();
    let images = [
        images(pair, &fit.motion, samples.source, &partners, run)?,
        images([pair[1], pair[0]], &fit.motion.inverse(), &partners, samples.source, run)?,
    ];
    Ok(Alignment { distance: fit.distance * pair[1].size, motion: fit.motion, images })
}

/// The target node of each source sample. The two shapes are sampled at different places, so each
/// matched pair is off by up to a sample's spacing, which the average takes out.
fn images(
    [source, target]: [&Specimen; 2],
    motion: &Motion,
    matched: &[Point],
    partners: &[Point],
    run: &Run,
) -> Result<Vec<u16>> {
    let displacements: Vec<Point> =
        matched.iter().zip(partners).map(|(from, to)| to - motion.apply(from)).collect();
    let image = |(step, sample): (usize, &Point)| {
        run.check_at(step)?;
        let (mut sum, mut total) = (Point::zeros(), f64::MIN_POSITIVE);
        for (from, displacement) in matched.iter().zip(&displacements) {
            let weight =
                (SMOOTHING_RADIUS.powi(2) - (from - sample).norm_squared()).max(0.0).powi(3);
            (sum, total) = (sum + weight * displacement, total + weight);
        }
        Ok(target.tree.nearest(&(motion.apply(sample) + sum / total)).0 as u16)
    };
    source.positions[..source.samples].iter().enumerate().map(image).collect()
}

/// As many leading nodes of either shape, and the distortion of a bijection between them.
struct Samples<'a> {
    source: &'a [Point],
    target: &'a [Point],
    energy: Pairwise<'static>,
    descent: Descent,
}

impl<'a> Samples<'a> {
    fn new(pair: [&'a Specimen; 2], count: usize, settings: &Settings, run: &Run) -> Result<Self> {
        let count = count.min(pair[0].positions.len()).min(pair[1].positions.len());
        let [source, target] = pair.map(|shape| &shape.positions[..count]);
        let kernel = settings.options.kernel.unwrap_or(Kernel::Distance);
        let affinities = |points: &[Point]| -> Result<Cow<Matrix>> {
            let mut matrix = Matrix::zeros(count, count)?;
            for (i, from) in points.iter().enumerate() {
                run.check_at(i)?;
                let entries = matrix.row_mut(i).iter_mut().zip(points);
                entries.for_each(|(entry, to)| *entry = kernel.at((from - to).norm()));
            }
            Ok(Cow::Owned(matrix))
        };
        let (a, b) = (affinities(source)?, affinities(target)?);
        let energy = Pairwise::new(a, b, None, EnergyKind::Distortion, Matching::Bijective, run)?;
        Ok(Self { source, target, energy, descent: Descent::default() })
    }

    /// For each source sample under `motion`, the nearest target sample and its squared distance.
    fn nearest(&self, motion: &Motion) -> impl Iterator<Item = (u32, f64)> {
        self.source.iter().map(|point| {
            let moved = motion.apply(point);
            let gaps = (0..).zip(self.target.iter().map(|to| (to - moved).norm_squared()));
            gaps.fold((0, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
        })
    }

    fn misfit(&self, motion: &Motion) -> f64 {
        self.nearest(motion).map(|(_, squared)| squared).sum()
    }

    /// The map that Frank-Wolfe reaches from `motion`.
    fn descend(&mut self, motion: &Motion, run: &Run) -> Result<Vec<u32>> {
        let nearest =
            self.nearest(motion).enumerate().map(|(i, (j, _))| run.check_at(i).map(|()| j));
        let start = Start::Map(nearest.collect::<Result<_>>()?);
        let found =
            self.descent.run(&self.energy, Algorithm::FrankWolfe, start, Effort::Quick, run)?;
        // A descent that was cut short must not be stored as the pair's result.
        run.check().map(|()| found.map)
    }
}
