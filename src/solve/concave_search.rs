//! Algorithm 2 of the paper. Subtracting λ‖X‖² changes no one-sided map's energy, and lets only the
//! rows whose gain is above 2λ move. So each λ is a prefix of the rows sorted by gain, and one
//! sweep of O(n) changes a row tries them all.

use super::descent::{Descent, Effort, is_valid};
use super::linear_step::within_rounding;
use super::tuning::{QUICK_GAIN, ROUGH_GAIN, ROUGH_SHARE};
use crate::base::vector::any_below;
use crate::base::{Matching, Order, Result, Run};
use crate::problem::Energy;

/// The move of one row, and its change of the cost as single precision estimates it.
struct Move {
    row: usize,
    target: u32,
    estimate: f32,
}

pub(super) fn descend(
    descent: &mut Descent,
    energy: &dyn Energy,
    start: Option<Vec<u32>>,
    effort: Effort,
    run: &Run,
) -> Result<()> {
    let mut map = match start {
        Some(map) if is_valid(energy, &map) => map,
        start => {
            descent.first_gradient(energy, start.as_deref(), run)?;
            descent.vertices.find(Matching::OneSided, &descent.gradient.values, None, 0.0, run)?
        }
    };
    descent.hold(&map, f64::INFINITY);
    let mut cost = energy.cost(&map, run)?;
    descent.hold(&map, cost);
    descent.gradient.fit(energy.shape())?;
    energy.gradient(&map, &mut descent.gradient, run)?;
    rough_sweeps(descent, energy, &mut map, &mut cost, run)?;
    loop {
        let mut next = map.clone();
        let moves = best_moves(descent, energy, &map, false, run)?;
        let mut change = best_prefix(energy, &mut next, &moves, run)?;
        if change == 0.0 {
            // The gradient leaves out each move's own curvature.
            let moves = best_moves(descent, energy, &map, true, run)?;
            change = best_prefix(energy, &mut next, &moves, run)?;
        }
        if change == 0.0 && effort == Effort::Exact {
            change = moves_below_rounding(descent, energy, &mut next, run)?;
        }
        if change == 0.0 {
            return Ok(());
        }
        cost += change;
        descent.hold(&next, cost);
        if effort == Effort::Quick && -change < QUICK_GAIN * energy.change_scale() {
            return Ok(());
        }
        energy.update(&map, &next, &mut descent.gradient, run)?;
        map = next;
    }
}

/// While many rows want to move, a rough gradient is enough to propose their moves, each of which
/// is then weighed exactly. This leaves the true gradient at `map`.
fn rough_sweeps(
    descent: &mut Descent,
    energy: &dyn Energy,
    map: &mut Vec<u32>,
    cost: &mut f64,
    run: &Run,
) -> Result<()> {
    let mut is_rough = false;
    loop {
        let moves = best_moves(descent, energy, map, false, run)?;
        if (moves.len() as f64) < ROUGH_SHARE * map.len() as f64 {
            break;
        }
        let mut next = map.clone();
        let change = best_prefix(energy, &mut next, &moves, run)?;
        if -change < ROUGH_GAIN * energy.change_scale() {
            break;
        }
        *cost += change;
        descent.hold(&next, *cost);
        if energy.update_roughly(map, &next, &mut descent.gradient, run)? {
            is_rough = true;
        } else {
            energy.update(map, &next, &mut descent.gradient, run)?;
        }
        *map = next;
    }
    if is_rough { energy.gradient(map, &mut descent.gradient, run) } else { Ok(()) }
}

/// Row `i` of the gradient, plus the curvature of each move of that row from `from`.
fn true_changes(
    descent: &Descent,
    energy: &dyn Energy,
    i: usize,
    from: u32,
    changes: &mut Vec<f32>,
) {
    descent.gradient.values.row(i).clone_into(changes);
    energy.add_move_curvatures(i, from as usize, changes);
}

/// The best move of each row that has one, the best first.
fn best_moves(
    descent: &Descent,
    energy: &dyn Energy,
    map: &[u32],
    with_curvature: bool,
    run: &Run,
) -> Result<Vec<Move>> {
    let (mut moves, mut changes) = (Vec::new(), Vec::new());
    for (row, &from) in map.iter().enumerate() {
        run.check_at(row)?;
        if with_curvature {
            true_changes(descent, energy, row, from, &mut changes);
        }
        let line = if with_curvature { &changes } else { descent.gradient.values.row(row) };
        if any_below(line, line[from as usize]) {
            let (target, least) = descent.vertices.least_of(line);
            moves.push(Move { row, target, estimate: least - line[from as usize] });
        }
    }
    moves.sort_rising(|x| x.estimate);
    Ok(moves)
}

/// Makes the prefix of `moves` that lowers the cost most, and returns the change.
fn best_prefix(energy: &dyn Energy, map: &mut [u32], moves: &[Move], run: &Run) -> Result<f64> {
    let mut trial = map.to_vec();
    let (mut total, mut best, mut length) = (0.0, 0.0, 0);
    for (count, step) in moves.iter().enumerate() {
        run.check_at(count)?;
        total += energy.change(&trial, step.row, step.target);
        trial[step.row] = step.target;
        if total < best {
            (best, length) = (total, count + 1);
        }
    }
    moves[..length].iter().for_each(|step| map[step.row] = step.target);
    Ok(best)
}

/// Tries in double precision the moves that single precision cannot rule out, makes those that
/// lower the cost, and returns the change.
fn moves_below_rounding(
    descent: &Descent,
    energy: &dyn Energy,
    map: &mut [u32],
    run: &Run,
) -> Result<f64> {
    let (rounding, mut changes, mut total) = (energy.gradient_rounding(), Vec::new(), 0.0);
    for i in 0..map.len() {
        let from = map[i];
        true_changes(descent, energy, i, from, &mut changes);
        let limit = within_rounding(changes[from as usize], rounding);
        for (j, _) in (0..).zip(&changes).filter(|&(j, &change)| change <= limit && j != from) {
            run.check()?;
            let change = energy.change(map, i, j);
            if change < 0.0 {
                total += change;
                map[i] = j;
            }
        }
        run.check_at(i)?;
    }
    Ok(total)
}
