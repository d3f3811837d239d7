//! The rigid motion between two raw scans. It is the search that `match_points` uses for samplings
//! of a surface, and then ICP on the scans' own points.

mod scan;
mod settings;
mod tuning;

pub use scan::Scan;
pub use settings::scan_settings;

use self::tuning::{PROBES, THRESHOLDS};
use crate::base::{Matrix, Result, Run, StopReason, or_if_stopped, record};
use crate::geometry::{Mesh, Point, PointTree, spread_sample};
use crate::options::{Job, Options};
use crate::registration::{
    Correspondence, IcpSettings, Motion, Registration, icp, register_scans, registration_bytes,
};

record! {
    /// The rigid motion between two scans.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Alignment {
        /// The 4×4 matrix that takes a source point, as a homogeneous column, onto the target.
        pub transform: Matrix,
        /// How many times larger the target is: 1, unless the option `scale` is remove.
        pub scale: f64,
        /// The share of the source that then lies within `spacing` of the target.
        pub overlap: f64,
        /// The root mean square distance from that share to the nearest points of the target.
        pub rmse: f64,
        /// The probability that the motion is right. It is low where the scans do not fix it.
        pub confidence: f64,
        /// Whether the source's mirror image would fit far better, as when one file has an axis
        /// reversed. That lowers the confidence.
        pub mirror_fits_better: bool,
        /// The distance to which the scans were thinned, in the target's units.
        pub spacing: f64,
        /// Why the job ended.
        pub stop_reason: StopReason,
    }
}

/// The rigid motion that lays `source` on `target`: two point clouds or meshes in the same units, in
/// any pose, that overlap at least in part. With `scale` = remove it is a similarity, and the units may
/// differ. If none is found, it is the identity, with confidence 0.
pub fn align_scans(source: &Mesh, target: &Mesh, options: &Options) -> Result<Alignment> {
    let run = Job::AlignScans.begin(options)?;
    let settings = scan_settings(options);
    let (n, m) = (Scan::size(source), Scan::size(target));
    let copies = 24.0 * (n + m) as f64 + 16.0 * source.faces.len().max(target.faces.len()) as f64;
    let bytes = copies + registration_bytes(n + m, settings.samples);
    run.require_memory(&format!("aligning {n} points to {m}"), bytes)?;
    let scans = [Scan::new(source, "source", &run)?, Scan::new(target, "target", &run)?];
    let clouds = scans.each_ref().map(|scan| &scan.points[..]);

    let found = register_scans(clouds, settings, &run.part(0.0, 0.8))?;

    run.report("refining", 0.8);
    let [from, to] = scans.each_ref().map(|scan| scan.centre);
    let rough = |motion, overlap| (motion, overlap, f64::NAN);
    let (motion, overlap, rmse) = match &found {
        Some((found, [source, target])) => or_if_stopped(
            refined(clouds, [source, target], found, settings.fits_scale, &run),
            Some(rough(found.motion, found.share)),
        )?,
        None => run.check().map(|()| rough(shift(from - to), 0.0))?,
    };
    Ok(Alignment {
        transform: between_callers(&motion, [from, to])?,
        scale: if settings.fits_scale { motion.ratio() } else { 1.0 },
        overlap,
        rmse,
        confidence: found.as_ref().map_or(0.0, |(found, _)| found.confidence),
        mirror_fits_better: found.as_ref().is_some_and(|(found, _)| found.mirror_fits_better),
        spacing: found.map_or(0.0, |(found, _)| found.spacings[1]),
        stop_reason: run.stop_reason(),
    })
}

/// The motion after ICP on the `selected` points of the scans, with the `overlap` and `rmse` of all.
fn refined(
    [source, target]: [&[Point]; 2],
    selected: [&[Point]; 2],
    found: &Registration,
    fits_scale: bool,
    run: &Run,
) -> Result<(Motion, f64, f64)> {
    let (sampling, spacing) = (&found.sides[1], found.spacings[1]);
    let mut tree = PointTree::new(selected[1], run)?;
    // Most of a far larger source is nowhere near the target.
    let is_near =
        |x: &Point| (found.motion.apply(x) / spacing - sampling.ball.0).norm() < sampling.ball.1;
    let mut probes = spread_sample(selected[0], 25 * PROBES);
    probes.retain(is_near);
    let probes = spread_sample(&probes, PROBES);
    let correspondence = |point: Point| {
        let goal = selected[1][tree.nearest_within(&point, spacing.powi(2))?.0 as usize];
        let (sample, _) = sampling.tree.nearest_within(&(goal / spacing), 1.0)?;
        let gap = sampling.across(sample as usize, &(goal - point));
        Some(Correspondence { point, gap, weight: 1.0 })
    };
    let correspond = |motion: &Motion, _| {
        probes.iter().filter_map(|x| correspondence(motion.apply(x))).collect()
    };
    let thresholds = &THRESHOLDS.map(|threshold| threshold * spacing);
    let settings = IcpSettings { thresholds, least_gain: None, fits_scale };
    let motion = icp(found.motion, settings, correspond, run)?.motion;

    if selected[1].len() < target.len() {
        drop(tree);
        tree = PointTree::new(target, run)?;
    }
    let probes = spread_sample(source, PROBES);
    let square = |x: &Point| Some(tree.nearest_within(&motion.apply(x), spacing.powi(2))?.1);
    let squares: Vec<f64> = probes.iter().filter_map(square).collect();
    let rmse = (squares.iter().sum::<f64>() / squares.len().max(1) as f64).sqrt();
    Ok((motion, squares.len() as f64 / probes.len() as f64, rmse))
}

/// A `motion` between two scans, as a matrix between the caller's points. The scans have these centres.
pub fn between_callers(motion: &Motion, [from, to]: [Point; 2]) -> Result<Matrix> {
    let Motion { linear, shift } = shift(-from).then(motion).then(&shift(to));
    let homogeneous = linear.to_homogeneous().append_translation(&shift);
    Matrix::from_fn(4, 4, |r, c| homogeneous[(r, c)])
}

fn shift(shift: Point) -> Motion {
    Motion { shift, ..Motion::identity() }
}
