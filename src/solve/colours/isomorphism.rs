//! An exact copy of a graph, by refinement with backtracking.

use super::refinement::Colouring;
use crate::base::random::mix;
use crate::base::{Lists, Matrix, MatrixRef, Result, Run, UNMATCHED, matched_pairs};
use crate::geometry::Pieces;
use crate::problem::Problem;
use crate::solve::tuning::{COLOURING_PATIENCE, MOST_COLOURED_EDGES};

/// The bytes that the search takes at most on two graphs of `n` nodes with `edges` in all.
pub fn isomorphism_bytes(n: usize, edges: f64) -> f64 {
    32.0 * edges.min(MOST_COLOURED_EDGES as f64) + 240.0 * n as f64
}

/// An allowed permutation under which the graphs are equal, if one is found. Where there is a
/// choice it follows the start. If `described`, the nodes' descriptors must be equal too.
pub fn isomorphism(problem: &Problem, described: bool, run: &Run) -> Result<Option<Vec<u32>>> {
    let ([a, b], (n, m)) = (problem.graphs, problem.shape());
    if n != m || fingerprint(a, run)? != fingerprint(b, run)? {
        return Ok(None);
    }
    let Some(edges) = labelled_edges([a, b], run)? else { return Ok(None) };
    let mut colouring = Colouring::new(2 * n, |v| edges[v].iter().copied(), Some(n as u32));
    let mut alike = colouring.begin(own_colours(problem, described, run)?, run)?;
    for (i, j) in matched_pairs(&problem.nodes.fixed) {
        alike = alike && pair(&mut colouring, i, n + j, run)?;
    }
    let patience = (COLOURING_PATIENCE * (edges.total() + 2 * n)).clamp(1 << 22, 1 << 28);
    let Some(map) = alike.then(|| search(colouring, problem, patience, run)).transpose()?.flatten()
    else {
        return Ok(None);
    };
    // Hashes can collide.
    for (i, &j) in map.iter().enumerate() {
        run.check_at(i)?;
        if a.stored_row(i).any(|(k, entry)| entry != b.at(j as usize, map[k] as usize)) {
            return Ok(None);
        }
    }
    Ok(Some(map))
}

/// Pairs one source after another with a target of its colour, and backs out of dead ends.
fn search<I: Iterator<Item = (u32, u64)>>(
    mut colouring: Colouring<impl Fn(usize) -> I>,
    problem: &Problem,
    patience: usize,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    // Each choice is a source, how many targets it has passed over, and the state before it.
    let (n, mut choices, mut source, mut passed) = (problem.shape().0, Vec::new(), 0, 0);
    while colouring.work < patience {
        run.check()?;
        colouring.work += n / 8 + 1;
        let (colours, sizes) = (&colouring.colours, &colouring.sizes);
        if let Some(i) = (source..n).find(|&i| sizes[colours[i] as usize] > 2) {
            let first =
                problem.start.map(|start| start[i]).filter(|&j| j != UNMATCHED).unwrap_or(0);
            let targets = (first as usize..n).chain(0..first as usize).zip(1..).skip(passed);
            let mut fitting =
                targets.filter(|&(j, _)| colours[n + j] == colours[i] && problem.allows(i, j));
            if let Some((j, count)) = fitting.next() {
                choices.push((i, count, colouring.mark()));
                if pair(&mut colouring, i, n + j, run)? {
                    (source, passed) = (i, 0);
                    continue;
                }
            }
        } else {
            let mut target_of = vec![0; sizes.len()];
            (0..n).for_each(|j| target_of[colours[n + j] as usize] = j as u32);
            let map: Vec<u32> = (0..n).map(|i| target_of[colours[i] as usize]).collect();
            if matched_pairs(&map).all(|(i, j)| problem.allows(i, j)) {
                return Ok(Some(map));
            }
            colouring.work += 8 * n;
        }
        let Some((i, count, mark)) = choices.pop() else { break };
        colouring.back_to(mark);
        (source, passed) = (i, count);
    }
    Ok(None)
}

/// Gives `source` and `target` a colour of their own. False if the sides then differ.
fn pair<I: Iterator<Item = (u32, u64)>>(
    colouring: &mut Colouring<impl Fn(usize) -> I>,
    source: usize,
    target: usize,
    run: &Run,
) -> Result<bool> {
    let mut frontier = Vec::new();
    Ok(colouring.split(vec![(source as u32, 1), (target as u32, 1)], &mut frontier)
        && colouring.refine(frontier, run)?)
}

/// For the sources and then the targets, a hash of what each must share with its partner.
fn own_colours(problem: &Problem, described: bool, run: &Run) -> Result<Vec<u64>> {
    let (n, hints) = (problem.shape().0, &problem.hints);
    let listed = hints
        .candidates
        .iter()
        .flat_map(|lists| lists.entries().map(|(i, &j)| (i as usize, j as usize)));
    let pairs =
        listed.chain(matched_pairs(&problem.nodes.fixed)).map(|(i, j)| [i as u32, (n + j) as u32]);
    let groups = Pieces::new(2 * n, pairs, run)?.labels(run)?;
    let own = |v: usize| {
        let (side, i) = (v / n, v % n);
        let group = if hints.candidates.is_some() { groups[v].into() } else { 0 };
        let descriptor = if described { hints.descriptor_hash(side, i) } else { 0 };
        mix(label(problem.graphs[side].at(i, i)) ^ group) ^ descriptor
    };
    Ok((0..2 * n).map(own).collect())
}

/// The edges out of and into each source and then each target, with hashes of their entries. The
/// entry that most are is no edge. `None` if there are too many.
fn labelled_edges(graphs: [MatrixRef; 2], run: &Run) -> Result<Option<Lists<(u32, u64)>>> {
    let (n, absent) = match graphs {
        [MatrixRef::Dense(a), MatrixRef::Dense(_)] => (a.rows(), majority(a, run)?),
        [a, _] => (a.shape().0, 0.0),
    };
    let edges_of = |v: usize| {
        let (side, i) = (v / n, v % n);
        let edges = graphs[side].stored_row(i).filter(move |&(k, entry)| k != i && entry != absent);
        edges.map(move |(k, entry)| (v as u32, (side * n + k) as u32, label(entry)))
    };
    let edges = || (0..2 * n).flat_map(edges_of);
    let halves = || edges().flat_map(|(v, u, label)| [(v, (u, label)), (u, (v, mix(label)))]);
    edges().nth(MOST_COLOURED_EDGES).is_none().then(|| Lists::group(2 * n, halves, run)).transpose()
}

/// A hash of `entry` for which −0 is 0.
fn label(entry: f64) -> u64 {
    mix((entry + 0.0).to_bits() ^ 1)
}

/// A hash of the entries other than 0 that does not depend on their order.
fn fingerprint(matrix: MatrixRef, run: &Run) -> Result<u64> {
    (0..matrix.shape().0).try_fold(0, |sum: u64, i| {
        run.check_at(i)?;
        let labels = matrix.stored_row(i).map(|(_, entry)| label(entry).wrapping_sub(label(0.0)));
        Ok(labels.fold(sum, u64::wrapping_add))
    })
}

/// The entry that more than half of the entries are, if there is one.
fn majority(matrix: &Matrix, run: &Run) -> Result<f64> {
    let vote = |(leader, lead): (f64, usize), &entry: &f64| match lead {
        0 => (entry, 1),
        _ if entry == leader => (leader, lead + 1),
        _ => (leader, lead - 1),
    };
    let row = |tally, i| run.check_at(i).map(|()| matrix.row(i).iter().fold(tally, vote));
    (0..matrix.rows()).try_fold((0.0, 0), row).map(|(leader, _)| leader)
}
