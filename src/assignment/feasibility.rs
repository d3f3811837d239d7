use crate::base::{Error, Matching, Matrix, Result, Run, UNMATCHED, message};

/// Fails if the +infinity entries of `costs` leave no `matching`. An auction would never end there.
pub fn require_feasible(costs: &Matrix, matching: Matching, run: &Run) -> Result<()> {
    let is_allowed = |i, j| costs[(i, j)].is_finite();
    if !can_match((costs.rows(), costs.cols()), matching, is_allowed, run)? {
        return Err(Error::Infeasible(message!(
            "the forbidden (+infinity) pairs leave no {matching} matching"
        )));
    }
    Ok(())
}

/// Whether the `allowed` pairs hold a `matching`.
pub(super) fn can_match(
    (rows, cols): (usize, usize),
    matching: Matching,
    allowed: impl Fn(usize, usize) -> bool,
    run: &Run,
) -> Result<bool> {
    match matching {
        Matching::Partial => Ok(true),
        Matching::OneSided => Ok((0..rows).all(|i| (0..cols).any(|j| allowed(i, j)))),
        _ => can_place_all(rows, cols, allowed, run),
    }
}

/// Whether every row can have its own column, by breadth-first augmenting paths.
fn can_place_all(
    rows: usize,
    cols: usize,
    allowed: impl Fn(usize, usize) -> bool,
    run: &Run,
) -> Result<bool> {
    let mut owner = vec![UNMATCHED; cols];
    let mut column_of = vec![UNMATCHED; rows];
    let mut reached_from = vec![0; cols];
    for root in 0..rows {
        let mut unseen: Vec<usize> = (0..cols).collect();
        let mut queue = std::collections::VecDeque::from([root]);
        let mut free = None;
        while free.is_none() {
            run.check()?;
            let Some(i) = queue.pop_front() else { return Ok(false) };
            unseen.retain(|&j| {
                if !allowed(i, j) {
                    return true;
                }
                reached_from[j] = i;
                match owner[j] {
                    UNMATCHED => free = free.or(Some(j as u32)),
                    row => queue.push_back(row as usize),
                }
                false
            });
        }
        while let Some(j) = free.filter(|&j| j != UNMATCHED) {
            let i = reached_from[j as usize];
            owner[j as usize] = i as u32;
            free = Some(std::mem::replace(&mut column_of[i], j));
        }
    }
    Ok(true)
}
