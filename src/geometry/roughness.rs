//! The steps of voxels, and a scanner's noise. They add up to half to the area, by which shapes are
//! scaled, and hide which way the surface faces.

use super::mesh::{Point, area_normal};
use crate::base::{Result, Run, gather, memory};

/// A surface is looked at if the faces about its vertices cancel this share of each other's normals.
/// Marching cubes on a binary image give 0.05, and the skulls of the benchmark 0.03.
const CREASED: f64 = 0.035;
/// The two steps of Taubin's smoothing (1995), which does not shrink.
const STEPS: [f64; 2] = [0.6, -0.63];
/// The passes that take roughness out, and those that also level the terraces of thick slices.
const PASSES: [usize; 2] = [2, 16];
/// Roughness is at least this share of the area. Skulls lose under 0.01 in the first passes.
const LEAST_LOSS: f64 = 0.025;
/// The first passes take out this share of all that is lost. Coarse meshes and fine detail go on
/// shrinking, and have 0.3 or less.
const EARLY_SHARE: f64 = 0.45;
/// The root mean square move, at area 1, beyond which it is the form that changes.
const LONGEST_MOVE: f64 = 0.02;

/// Smooths `positions` if the surface is rough, and says whether it was.
pub(super) fn smooth_if_rough(
    positions: &mut Vec<Point>,
    faces: &[[u32; 3]],
    run: &Run,
) -> Result<bool> {
    let mut around = memory::filled(positions.len(), (Point::zeros(), 0.0))?;
    for (step, &face) in faces.iter().enumerate() {
        run.check_at(step)?;
        let normal = area_normal(positions, face) / 3.0;
        for corner in face {
            around[corner as usize].0 += normal;
            around[corner as usize].1 += normal.norm();
        }
    }
    let area: f64 = around.iter().map(|own| own.1).sum();
    if around.iter().map(|own| own.0.norm()).sum::<f64>() >= (1.0 - CREASED) * area {
        return Ok(false);
    }
    let mut smooth = gather(positions.iter().copied(), run)?;
    let mut loss_after = |passes: usize| -> Result<f64> {
        for step in STEPS.into_iter().cycle().take(2 * passes) {
            towards_neighbours(&mut smooth, faces, step, run)?;
        }
        Ok(1.0 - faces.iter().map(|&face| area_normal(&smooth, face).norm()).sum::<f64>() / area)
    };
    let early = loss_after(PASSES[0])?;
    if early < LEAST_LOSS || early < EARLY_SHARE * loss_after(PASSES[1] - PASSES[0])? {
        return Ok(false);
    }
    let moves = positions.iter().zip(&smooth).map(|(from, to)| (to - from).norm_squared());
    let squares: f64 = moves.zip(&around).map(|(square, own)| square * own.1 / area).sum();
    let is_rough = squares < LONGEST_MOVE.powi(2) * area;
    if is_rough {
        *positions = smooth;
    }
    Ok(is_rough)
}

/// Moves each vertex by `step` of the way to the mean of its neighbours.
fn towards_neighbours(
    positions: &mut [Point],
    faces: &[[u32; 3]],
    step: f64,
    run: &Run,
) -> Result<()> {
    let mut sums = memory::filled(positions.len(), (Point::zeros(), 0.0))?;
    for (at, face) in faces.iter().enumerate() {
        run.check_at(at)?;
        let sum: Point = face.iter().map(|&corner| positions[corner as usize]).sum();
        for &corner in face {
            sums[corner as usize].0 += sum - 3.0 * positions[corner as usize];
            sums[corner as usize].1 += 2.0;
        }
    }
    for (position, (sum, count)) in positions.iter_mut().zip(sums) {
        *position += sum * (step / f64::max(count, 1.0));
    }
    Ok(())
}
