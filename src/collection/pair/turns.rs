//! The starts of a thorough search: every turn that the shapes' moments do not rule out.
//!
//! Principal axes say little where the moments are nearly equal. So a long bone gets every spin
//! about its shaft, and a round one every turn there is.

use std::f64::consts::{PI, TAU};

use nalgebra::{Matrix3, Rotation3};

use super::fit::misfit;
use super::rigid::agree;
use crate::base::{Order, Result, Run, gather};
use crate::collection::specimen::Specimen;
use crate::collection::tuning::survey::{MOMENT_SLACK, SCREENINGS, SURVEYED_STARTS, TURN_STEPS};
use crate::geometry::Point;
use crate::registration::Motion;
use crate::solve::Scored;
use crate::solve::race::keep_distinct;

/// The most promising distinct motions that are `mirrored`, or are not, with both shapes at area 1.
pub(super) fn starts(pair: [&Specimen; 2], mirrored: bool, run: &Run) -> Result<Vec<Motion>> {
    let [from, to] = pair.map(|shape| Matrix3::from_diagonal(&(shape.moments / shape.spread)));
    let mismatch = |turn: &Matrix3<f64>| (turn * from * turn.transpose() - to).norm_squared();
    let most = mismatch(&Matrix3::identity()) + MOMENT_SLACK.powi(2);
    let sign = if mirrored { -1.0 } else { 1.0 };
    let start = |turn| Scored {
        map: Motion::about_origin(sign * pair[1].axes * turn * pair[0].axes.transpose()),
        cost: 0.0,
    };
    let mut field = gather(all_turns().filter(|turn| mismatch(turn) <= most).map(start), run)?;
    for (probes, kept) in SCREENINGS {
        for start in &mut field {
            run.check()?;
            start.cost = misfit(pair, &start.map, probes);
        }
        field.sort_rising(|a| a.cost);
        field.truncate(kept);
    }
    Ok(keep_distinct(field.into_iter().map(|start| start.map).collect(), SURVEYED_STARTS, agree))
}

/// An even grid of rotations: the first axis goes to rings of directions, with every spin about it.
fn all_turns() -> impl Iterator<Item = Matrix3<f64>> {
    let about_first = |step: usize, steps: usize| {
        Rotation3::new(Point::x() * (TAU * step as f64 / steps as f64)).into_inner()
    };
    (0..=TURN_STEPS / 2).flat_map(move |ring| {
        let tilt = PI * ring as f64 / (TURN_STEPS / 2) as f64;
        let count = ((TURN_STEPS as f64 * tilt.sin()).round() as usize).max(1);
        (0..count).flat_map(move |step| {
            let aim = about_first(step, count) * Rotation3::new(Point::z() * tilt).into_inner();
            (0..TURN_STEPS).map(move |spin| aim * about_first(spin, TURN_STEPS))
        })
    })
}
