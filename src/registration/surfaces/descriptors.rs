//! What a sampling looks like around each point, and the pairs of points that look alike.

use super::sampling::Sampling;
use super::tuning::{BINS, DESCRIPTOR_RADIUS, DISTINCTIVE, MOST_PER_POINT, SHELLS};
use crate::base::{Factor, Matrix, Order, Result, Run, multiply};
use crate::geometry::spread_nodes;
use crate::problem::partial::Pair;

/// A descriptor's length.
const LENGTH: usize = SHELLS * 2 * BINS * BINS;
/// The sources whose likeness to all targets is held at once.
const BLOCK: usize = 128;

/// The two bins between which a share from 0 to 1 falls, each with its weight.
#[inline]
fn soft_bins(share: f64, bins: usize) -> [(usize, f32); 2] {
    let place = share.clamp(0.0, 0.9999) as f32 * (bins - 1) as f32;
    let (first, beyond) = (place as u8 as usize, place - f32::from(place as u8));
    [(first, 1.0 - beyond), (first + 1, beyond)]
}

/// Spreads `weight` over the four bins of `table` around two shares.
#[inline]
fn add_softly(table: &mut [f32], [first, second]: [f64; 2], weight: f32) {
    for (row, in_row) in soft_bins(first, BINS) {
        for (column, in_column) in soft_bins(second, BINS) {
            table[row * BINS + column] += weight * in_row * in_column;
        }
    }
}

/// Histograms, shell by shell, of the angles among two points' axes and the line between them. They
/// depend neither on the signs of the axes, which a raw scan does not give, nor on handedness.
fn describe(sampling: &Sampling, i: usize, descriptor: &mut [f32]) {
    let (point, axis) = (sampling.points[i], sampling.axes[i]);
    sampling.tree.within(&point, DESCRIPTOR_RADIUS.powi(2), |k, squared| {
        if k as usize == i || squared == 0.0 {
            return;
        }
        let (distance, other) = (squared.sqrt(), sampling.axes[k as usize]);
        let line = (sampling.points[k as usize] - point) / distance;
        let (rise, fall, between) = (axis.dot(&line), other.dot(&line), axis.dot(&other));
        let tilt = (1.0 - between * between).max(0.0).sqrt();
        let twist = axis.cross(&line).dot(&other).abs();
        let angles = [[rise.abs(), tilt], [fall.abs(), twist]];
        for (shell, in_shell) in soft_bins(1.5 * distance / DESCRIPTOR_RADIUS - 0.35, SHELLS) {
            for (table, angles) in angles.into_iter().enumerate() {
                add_softly(&mut descriptor[(2 * shell + table) * BINS * BINS..], angles, in_shell);
            }
        }
    });
    for shell in descriptor.chunks_mut(LENGTH / SHELLS) {
        // Roots keep the many flat neighbours from drowning the few others.
        shell.iter_mut().for_each(|entry| *entry = entry.sqrt());
        let length = shell.iter().map(|entry| entry * entry).sum::<f32>().sqrt().max(1e-6);
        shell.iter_mut().for_each(|entry| *entry /= length);
    }
}

/// Some points of a sampling, and a descriptor for each.
pub struct Descriptors {
    points: Vec<u32>,
    rows: Matrix<f32>,
}

impl Descriptors {
    /// The bytes of one.
    pub const BYTES: f64 = 4.0 * (LENGTH + 1) as f64;

    /// About `count` of them, from among the most distinctive `share`.
    pub fn few(&self, count: usize, share: f64) -> Result<Self> {
        let among = ((share * self.points.len() as f64) as usize).max(count).min(self.points.len());
        let kept = Vec::from_iter(spread_nodes(among, count));
        let rows = self.rows.select(&kept, &Vec::from_iter(0..LENGTH as u32))?;
        Ok(Self { points: kept.iter().map(|&at| self.points[at as usize]).collect(), rows })
    }

    /// How like its likest of the `others` one of them is, on average.
    pub fn likeness(&self, others: &Self, run: &Run) -> Result<f64> {
        let all = multiply(Factor::from(&self.rows), others.rows.t(), run)?;
        let best = (0..all.rows()).map(|i| all.row(i).iter().copied().fold(0.0, f32::max));
        Ok(f64::from(best.sum::<f32>()) / all.rows() as f64)
    }
}

/// Those of the points that are least like the average, which in a room is a bare wall.
pub fn distinctive(sampling: &Sampling, run: &Run) -> Result<Descriptors> {
    let mut all = Matrix::<f32>::zeros(sampling.points.len(), LENGTH)?;
    let mut rows: Vec<_> = all.values_mut().chunks_mut(LENGTH).collect();
    run.try_for_each(&mut rows, |i, row| {
        describe(sampling, i, row);
        Ok(())
    })?;
    // The first bin holds the neighbours that lie flat beside a point of a surface.
    let flatness = |&i: &u32| all.row(i as usize).iter().step_by(BINS * BINS).sum::<f32>();
    let mut kept: Vec<u32> = (0..all.rows() as u32).collect();
    if !sampling.on_curves {
        kept.sort_rising(flatness);
        kept.truncate((DISTINCTIVE * kept.len() as f64) as usize);
    }
    let columns: Vec<u32> = (0..LENGTH as u32).collect();
    Ok(Descriptors { rows: all.select(&kept, &columns)?, points: kept })
}

/// The few best of many, best first.
#[derive(Clone)]
struct TopFew(Vec<(f32, u32)>);

impl TopFew {
    /// Gives the likeness that the next must beat.
    fn enter(&mut self, likeness: f32, point: u32) -> f32 {
        self.0.insert(self.0.partition_point(|better| better.0 >= likeness), (likeness, point));
        self.0.pop();
        self.0[self.0.len() - 1].0
    }
}

/// For each point of either side, its likest points of the other: about `wanted` in all.
pub fn candidates(sides: [&Descriptors; 2], wanted: usize, run: &Run) -> Result<Vec<Pair>> {
    let [(sources, here), (targets, there)] = sides.map(|side| (&side.points, &side.rows));
    // The points of a far smaller side are the likelier to have a partner.
    let empty = |own: usize| {
        let count = wanted / (sources.len() + targets.len()).min(3 * own);
        TopFew(vec![
            (-1.0, 0);
            count.clamp(1, MOST_PER_POINT).min(sources.len()).min(targets.len())
        ])
    };
    let (mut of_targets, mut bars) =
        (vec![empty(targets.len()); targets.len()], vec![-1.0; targets.len()]);
    let (mut forward, mut backward) = (Vec::new(), Vec::new());
    for (block, rows) in sources.chunks(BLOCK).zip(here.values().chunks(BLOCK * LENGTH)) {
        let likeness = multiply(Factor::new(rows, block.len(), LENGTH), there.t(), run)?;
        for (row, &i) in block.iter().enumerate() {
            let (mut of_source, mut bar) = (empty(sources.len()), -1.0);
            for (at, (&likeness, target_bar)) in likeness.row(row).iter().zip(&mut bars).enumerate()
            {
                if likeness > bar {
                    bar = of_source.enter(likeness, targets[at]);
                }
                if likeness > *target_bar {
                    *target_bar = of_targets[at].enter(likeness, i);
                }
            }
            forward.extend(of_source.0.iter().map(|&(likeness, j)| (likeness, [i, j])));
        }
    }
    for (best, &j) in of_targets.iter().zip(targets) {
        backward.extend(best.0.iter().map(|&(likeness, i)| (likeness, [i, j])));
    }
    let most = wanted.max(sources.len().min(targets.len()));
    let likest = |mut pairs: Vec<(f32, Pair)>| {
        pairs.sort_falling(|x| x.0);
        pairs.into_iter().take(most).map(|(_, pair)| pair)
    };
    let mut pairs: Vec<Pair> = likest(forward).chain(likest(backward)).collect();
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}
