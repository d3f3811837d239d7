//! `align_many_scans`.

use nalgebra::Matrix3;

use super::known::PairWork;
use super::labels::within;
use crate::base::{Matrix, Result, Run, StopReason, invalid, or_if_stopped, record};
use crate::collection::fingerprint::of_mesh;
use crate::geometry::{Mesh, Point};
use crate::options::{Job, Options};
use crate::registration::{Assembly, Motion, Placement, Proposal, ScanSet, registration_bytes};
use crate::scans::{Scan, between_callers, scan_settings};

/// The numbers of a [`Proposal`].
const NUMBERS: usize = 14;
/// The bytes of the pairs that one scan is matched in, and those of any two scans.
const PAIR_BYTES: (f64, f64) = (1e5, 32.0);

record! {
    /// Many scans, each in the frame of the group that it belongs to.
    #[derive(Clone, Debug, PartialEq)]
    pub struct ScanPoses {
        /// For each scan, the 4×4 matrix that takes a point, as a homogeneous column, into the frame of
        /// the first scan of its group.
        pub transforms: Vec<Matrix>,
        /// For each scan its group, or [`UNMATCHED`](crate::UNMATCHED) if it stands alone. The largest comes first.
        pub groups: Vec<u32>,
        /// For each scan, the probability that it lies right against the most of its group; 0 if it
        /// stands alone.
        pub confidence: Vec<f64>,
        /// The distance to which the scans were thinned.
        pub spacing: f64,
        /// Why the job ended.
        pub stop_reason: StopReason,
    }
}

/// A rigid motion for each of `scans` into a common frame: point clouds or meshes in the same units, in
/// any pose and order. Scans of another place make a group of their own, or stand alone.
pub fn align_many_scans(scans: &[Mesh], options: &Options) -> Result<ScanPoses> {
    align_many_scans_knowing(scans, &[], options)
}

/// As [`align_many_scans`], but it only glances at the pairs that `known` lacks. That holds the bytes of
/// any calls of [`match_planned`](super::match_planned).
pub fn align_many_scans_knowing(
    scans: &[Mesh],
    known: &[u8],
    options: &Options,
) -> Result<ScanPoses> {
    let run = &Job::AlignManyScans.begin(options)?;
    let found = prepared(scans, options, run, |centres, set, work| {
        let assembly = Assembly::new(set, &run.quiet())?;
        let results = work.results(&first_pairs(&assembly, run)?, known, &run.part(0.15, 0.5))?;
        let glance = |(pair, numbers): (_, Vec<f64>)| {
            let proposals = numbers.chunks(NUMBERS).map(as_proposal).collect::<Option<_>>();
            proposals.map(|all| (pair, all)).ok_or_else(|| invalid!("known holds a damaged motion"))
        };
        let glances = results.into_iter().map(glance).collect::<Result<_>>()?;
        let run = &run.part(0.5, 1.0).fitting(work.bytes.0, work.bytes.1);
        Ok((assembly.finish(glances, run)?, centres.to_vec(), set.spacing))
    });
    let apart =
        ((0..scans.len()).map(Placement::alone).collect(), vec![Point::zeros(); scans.len()], 0.0);
    let (placements, centres, spacing) = or_if_stopped(found, Some(apart))?;
    let transform = |(scan, own): (usize, &Placement)| {
        between_callers(&own.motion, [centres[scan], centres[own.anchor]])
    };
    Ok(ScanPoses {
        transforms: placements.iter().enumerate().map(transform).collect::<Result<_>>()?,
        groups: placements.iter().map(|own| own.group).collect(),
        confidence: placements.iter().map(|own| own.confidence).collect(),
        spacing,
        stop_reason: run.stop_reason(),
    })
}

/// The pairs that get the first glance, and the spacing.
pub fn plan(scans: &[Mesh], options: &Options) -> Result<(Vec<[u32; 2]>, Option<f64>)> {
    let run = &Job::AlignManyScans.begin(options)?;
    prepared(scans, options, run, |_, set, _| {
        let pairs = first_pairs(&Assembly::new(set, run)?, run)?;
        Ok((pairs, Some(set.spacing).filter(|&spacing| spacing > 0.0)))
    })
}

pub fn glance_at(scans: &[Mesh], pairs: &[[u32; 2]], options: &Options) -> Result<Vec<u8>> {
    let run = &Job::AlignManyScans.begin(options)?;
    prepared(scans, options, run, |_, _, work| work.to_bytes(pairs, &run.part(0.15, 1.0)))
}

fn first_pairs(assembly: &Assembly, run: &Run) -> Result<Vec<[u32; 2]>> {
    Ok(assembly.first_pairs(run)?.iter().map(|pair| pair.map(|scan| scan as u32)).collect())
}

/// Checks and prepares `meshes`. `then` gets the centre of each, their set, and how to glance at a pair.
fn prepared<T>(
    meshes: &[Mesh],
    options: &Options,
    run: &Run,
    then: impl FnOnce(&[Point], &ScanSet, &PairWork) -> Result<T>,
) -> Result<T> {
    let (count, settings) = (meshes.len(), scan_settings(options));
    let points: usize = meshes.iter().map(Scan::size).sum();
    let largest = meshes.iter().map(|mesh| Scan::size(mesh) + mesh.faces.len()).max().unwrap_or(0);
    let held = 24.0 * points as f64 + count as f64 * (PAIR_BYTES.0 + PAIR_BYTES.1 * count as f64);
    let per_thread = registration_bytes(2 * largest, settings.samples);
    let what = format!("aligning {count} scans of {points} points");
    run.require_memory(&what, held + per_thread)?;
    let run = &run.fitting(2.0 * held, per_thread);
    let scan =
        |at: usize| Scan::new(&meshes[at], "the scan", run).map_err(|x| within(x, "scans", at));
    let scans = run.try_map(count, scan)?;
    let clouds = Vec::from_iter(scans.iter().map(|scan| &scan.points[..]));
    let afford = |bytes| run.require_memory(&what, held + per_thread + bytes);
    let set = ScanSet::new(&clouds, options.spacing, settings, afford, &run.part(0.0, 0.15))?;
    let work = PairWork {
        fingerprints: run.try_map(count, |at| of_mesh(&meshes[at], run))?,
        settings: format!(
            "{} {} {} {:?}",
            settings.seed, settings.samples, set.spacing, options.max_turn
        ),
        task: Box::new(|pair, run| {
            Ok(set.glance(pair, run)?.iter().flat_map(as_numbers).collect())
        }),
        bytes: (held + set.bytes, per_thread),
    };
    then(&Vec::from_iter(scans.iter().map(|scan| scan.centre)), &set, &work)
}

fn as_numbers(Proposal { motion, odds, score }: &Proposal) -> Vec<f64> {
    [motion.linear.as_slice(), motion.shift.as_slice(), &[*odds, *score]].concat()
}

fn as_proposal(numbers: &[f64]) -> Option<Proposal> {
    let &[.., x, y, z, odds, score] = <&[f64; NUMBERS]>::try_from(numbers).ok()?;
    let motion =
        Motion { linear: Matrix3::from_column_slice(&numbers[..9]), shift: Point::new(x, y, z) };
    (motion.is_sound() && (odds + score).is_finite()).then_some(Proposal { motion, odds, score })
}
