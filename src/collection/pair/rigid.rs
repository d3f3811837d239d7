//! One pair of rigid shapes.
//!
//! The starts lay the principal axes on each other in every way. Frank-Wolfe descends from the most
//! promising ones on a few samples, and its maps become rigid motions too. The best are fitted to
//! the surfaces, and the closest fit starts a last descent on all samples.

use std::ops::Range;

use nalgebra::{Matrix3, Quaternion, UnitQuaternion};

use super::fit::fit;
use super::samples::SamplePair;
use crate::base::{Order, Result, Run, memory, random};
use crate::collection::alignment::{PairAlignment, score};
use crate::collection::settings::CollectionSettings;
use crate::collection::specimen::Specimen;
use crate::collection::tuning::{
    AGREEING_COSINE, CLOSE_CALL, CLOSE_FIT, Precision, ROUGH_FIT, SMOOTHING_RADIUS, START_SIZE,
    STARTS, SURVIVORS,
};
use crate::geometry::Point;
use crate::options::Mirror;
use crate::registration::{IcpFit, Motion};
use crate::solve::Scored;
use crate::solve::race::{Round, race};

/// Whether two motions are the same but for detail.
pub fn agree(first: &Motion, second: &Motion) -> bool {
    first.is_mirrored() == second.is_mirrored() && first.cosine_to(second) > AGREEING_COSINE
}

/// `motion`, so that it enlarges by `ratio`.
pub fn resized(motion: &Motion, ratio: f64) -> Motion {
    Motion { linear: motion.linear * (ratio / motion.ratio()), ..*motion }
}

/// The best alignment, from nothing.
pub fn search(
    pair: [&Specimen; 2],
    settings: &CollectionSettings,
    run: &Run,
) -> Result<PairAlignment> {
    let forbidden = settings.options.mirror == Some(Mirror::Forbid);
    let mirrored: &[bool] = if forbidden { &[false] } else { &[false, true] };
    correspond(pair, best_fit(pair, mirrored, settings, run)?, settings, run)
}

/// The alignment that `motion` leads to.
pub fn refine(
    pair: [&Specimen; 2],
    motion: Motion,
    settings: &CollectionSettings,
    run: &Run,
) -> Result<PairAlignment> {
    correspond(pair, fit(pair, motion, CLOSE_FIT, run)?, settings, run)
}

/// The closest fit among the motions whose being `mirrored` is one of the given values.
pub fn best_fit(
    pair: [&Specimen; 2],
    mirrored: &[bool],
    settings: &CollectionSettings,
    run: &Run,
) -> Result<IcpFit> {
    let prepare = |round, survivors: &[Scored<IcpFit>], run: &Run| {
        if round == 0 {
            let size = settings.options.start_size.unwrap_or(START_SIZE);
            let coarse = Box::new(SamplePair::new(pair, size, settings, run)?);
            let motions = starts(&coarse, pair, mirrored, settings, run)?;
            return Ok(MotionRound { pair, motions, step: Improvement::Descent(coarse) });
        }
        let (margin, precision) =
            if round == 1 { (f64::MAX, ROUGH_FIT) } else { (CLOSE_CALL, CLOSE_FIT) };
        let close = survivors.iter().filter(|other| other.cost <= margin * survivors[0].cost);
        let motions = close.map(|survivor| survivor.map.motion).collect();
        Ok(MotionRound { pair, motions, step: Improvement::Fit(precision) })
    };
    let standings = race(3, prepare, &run.quiet())?;
    // A race that was cut short must not be stored as the pair's result.
    run.check().map(|()| standings.leaders[0].map)
}

struct MotionRound<'a> {
    pair: [&'a Specimen; 2],
    motions: Vec<Motion>,
    step: Improvement<'a>,
}

enum Improvement<'a> {
    /// Frank-Wolfe on a few samples. A start stays in the race beside what it leads to.
    Descent(Box<SamplePair<'a>>),
    /// ICP on the surfaces.
    Fit(Precision),
}

impl Round for MotionRound<'_> {
    type Map = IcpFit;

    fn starts(&self) -> usize {
        self.motions.len()
    }

    fn keep(&self) -> usize {
        SURVIVORS
    }

    fn descend(
        &mut self,
        starts: Range<usize>,
        leaders: &mut Vec<Scored<IcpFit>>,
        run: &Run,
    ) -> Result<()> {
        for &start in &self.motions[starts] {
            match &mut self.step {
                Improvement::Descent(coarse) => {
                    let partners = coarse.partners(&start, run)?;
                    let pairs = coarse.source.iter().zip(partners).map(|(&from, to)| [from, to]);
                    let reached = Motion::fitted(pairs, start.ratio(), start.is_mirrored());
                    leaders.extend([start, reached].map(|motion| Scored {
                        map: IcpFit { motion, distance: f64::INFINITY },
                        cost: coarse.misfit(&motion),
                    }));
                }
                Improvement::Fit(precision) => {
                    let map = fit(self.pair, start, *precision, run)?;
                    // The small term keeps the penalty of a mirror image where both fit exactly.
                    leaders.push(Scored { map, cost: score(map.distance + 1e-9, &map.motion) });
                }
            }
        }
        Ok(())
    }

    fn alike(&self, better: &IcpFit, worse: &IcpFit) -> bool {
        agree(&better.motion, &worse.motion)
    }
}

/// The motions with the least misfit: of the 24 or 48 that keep the principal axes and, if more
/// starts are asked for, of random ones.
fn starts(
    coarse: &SamplePair,
    [source, target]: [&Specimen; 2],
    mirrored: &[bool],
    settings: &CollectionSettings,
    run: &Run,
) -> Result<Vec<Motion>> {
    let count = settings.options.starts.unwrap_or(STARTS);
    let mut random = random::stream(settings.options.seed, 0);
    let mut ranked = memory::with_capacity(count.max(48))?;
    for number in 0..count.max(24 * mirrored.len()) {
        run.check()?;
        let turn = cube_rotation(number / mirrored.len()).unwrap_or_else(|| {
            let [w, x, y, z] = [(); 4].map(|()| random::normal(&mut random));
            UnitQuaternion::from_quaternion(Quaternion::new(w, x, y, z)).to_rotation_matrix().into()
        });
        let sign = if mirrored[number % mirrored.len()] { -1.0 } else { 1.0 };
        let ratio = sign * source.size / target.size;
        let motion = Motion::about_origin(ratio * target.axes * turn * source.axes.transpose());
        ranked.push(Scored { map: motion, cost: coarse.misfit(&motion) });
    }
    ranked.sort_rising(|a| a.cost);
    Ok(ranked.into_iter().take(count).map(|start| start.map).collect())
}

/// One of the 24 rotations that send axes to axes.
fn cube_rotation(number: usize) -> Option<Matrix3<f64>> {
    let axis = |k: usize| Point::ith(k % 3, if k % 6 < 3 { 1.0 } else { -1.0 });
    let (x, y) = (axis(number / 4), axis(number / 4 + [1, 2, 4, 5][number % 4]));
    (number < 24).then(|| Matrix3::from_columns(&[x, y, x.cross(&y)]))
}

/// Matches all samples from the motion of `fit`, and smooths that bijection into a map each way.
fn correspond(
    pair: [&Specimen; 2],
    fit: IcpFit,
    settings: &CollectionSettings,
    run: &Run,
) -> Result<PairAlignment> {
    let mut samples = SamplePair::new(pair, settings.samples, settings, run)?;
    let partners = samples.partners(&fit.motion, run)?;
    let images = [
        images(pair, &fit.motion, samples.source, &partners, run)?,
        images([pair[1], pair[0]], &fit.motion.inverse(), &partners, samples.source, run)?,
    ];
    Ok(PairAlignment { distance: fit.distance * pair[1].size, motion: fit.motion, images })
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
