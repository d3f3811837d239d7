//! A copy of one graph inside another (subgraph isomorphism), by backtracking with conflict-directed
//! backjumping, begun anew in another order whenever it runs out of patience.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::random::mix;
use crate::base::{Lists, Order, Result, Run, UNMATCHED, inverse_map};
use crate::problem::labelled::{LabelledGraph, Link};
use crate::solve::tuning::EMBEDDING_PATIENCE;

/// A map that `allows`, and that takes each node and edge of the first graph onto one with its label,
/// if one is found. If `is_induced`, there are no further edges among its targets.
pub fn embedding(
    graphs @ [a, b]: [&LabelledGraph; 2],
    is_induced: bool,
    allows: &dyn Fn(usize, usize) -> bool,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    if !a.may_lie_in(b) {
        return Ok(None);
    }
    let mut by_label = Vec::from_iter(0..b.nodes() as u32);
    by_label.sort_rising(|&j| b.labels[j as usize]);
    let views = [views(a, run)?, views(b, run)?];
    let search = Search { graphs, is_induced, allows, views, by_label };
    let (size, (least, each)) = (a.size() + b.size(), EMBEDDING_PATIENCE);
    let (mut patience, mut left, mut attempt) = (8 * size + 64, least + each * size, 0);
    while let Some(rest) = left.checked_sub(patience) {
        if let Some(outcome) = search.attempt(attempt, patience, run)? {
            return Ok(outcome);
        }
        (left, patience, attempt) = (rest, patience + patience / 2, attempt + 1);
    }
    Ok(None)
}

/// For each node, a hash of each edge and of the label at its other end, in order.
fn views(graph: &LabelledGraph, run: &Run) -> Result<Lists<u64>> {
    let view = |i: usize, view: &mut Vec<u64>| {
        for &(k, labels) in &graph.links[i] {
            let end = mix(graph.labels[k as usize].to_bits());
            let edges = (0..).zip(labels).filter(|edge| edge.1 != 0.0);
            view.extend(edges.map(|(way, label)| mix(end ^ label.to_bits()) ^ way));
        }
        view.sort_unstable();
    };
    Lists::from_fn(graph.nodes(), view, run)
}

struct Search<'a> {
    graphs: [&'a LabelledGraph<'a>; 2],
    is_induced: bool,
    allows: &'a dyn Fn(usize, usize) -> bool,
    views: [Lists<u64>; 2],
    by_label: Vec<u32>,
}

impl Search<'_> {
    fn alike(&self, i: usize) -> &[u32] {
        let (label, theirs) = (self.graphs[0].labels[i], &self.graphs[1].labels);
        let first = self.by_label.partition_point(|&j| theirs[j as usize] < label);
        &self.by_label[first..self.by_label.partition_point(|&j| theirs[j as usize] <= label)]
    }

    /// The sources, each after as many of its neighbours as can be. Leaves decide nothing, and come last.
    fn order(&self, attempt: u64, run: &Run) -> Result<Vec<u32>> {
        let graph = self.graphs[0];
        let rank = |i: usize, placed: u32| {
            let (degree, luck) = (graph.links[i].len(), mix(attempt << 32 | i as u64));
            let choices =
                self.alike(i).len() as u64 * (256 + if attempt == 0 { 0 } else { luck % 2048 });
            (degree.min(2), placed, Reverse(choices / (1 + degree * degree) as u64), luck, i)
        };
        let mut queue = BinaryHeap::from_iter((0..graph.nodes()).map(|i| rank(i, 0)));
        let (mut order, mut placed) = (Vec::new(), vec![0; graph.nodes()]);
        while let Some((.., i)) = queue.pop() {
            if std::mem::replace(&mut placed[i], UNMATCHED) != UNMATCHED {
                run.check_at(order.len())?;
                order.push(i as u32);
                for k in graph.links[i].iter().map(|link| link.0 as usize) {
                    if placed[k] != UNMATCHED {
                        placed[k] += 1;
                        queue.push(rank(k, placed[k]));
                    }
                }
            }
        }
        Ok(order)
    }

    /// Whether the two nodes fit, as far as they and their edges show.
    fn may_hold(&self, i: usize, j: usize) -> bool {
        let ([a, b], mut theirs) = (self.graphs, self.views[1][j].iter());
        a.labels[i] == b.labels[j]
            && a.links[i].len() <= b.links[j].len()
            && self.agree([a.loops[i]; 2], [b.loops[j]; 2])
            && self.views[0][i].iter().all(|ours| theirs.find(|&hash| hash >= ours) == Some(ours))
            && (self.allows)(i, j)
    }

    fn agree(&self, ours: [f64; 2], theirs: [f64; 2]) -> bool {
        (0..2).all(|way| ours[way] == theirs[way] || (ours[way] == 0.0 && !self.is_induced))
    }

    /// A source of `map` that keeps `i` from `j`.
    fn obstacle(&self, (i, j): (usize, usize), map: &[u32], owners: &[u32]) -> Option<u32> {
        let [a, b] = self.graphs;
        let is_broken = |&&(k, ours): &&Link| {
            map[k as usize] != UNMATCHED && !self.agree(ours, b.between(j, map[k as usize]))
        };
        let is_extra = |&k: &u32| k != UNMATCHED && a.between(i, k) == [0.0; 2];
        let extra = || b.links[j].iter().map(|link| owners[link.0 as usize]).find(is_extra);
        (Some(owners[j]).filter(|&k| k != UNMATCHED))
            .or_else(|| a.links[i].iter().find(is_broken).map(|link| link.0))
            .or_else(|| self.is_induced.then(extra).flatten())
    }

    /// The map, or that there is none, unless `patience` ends first.
    fn attempt(
        &self,
        attempt: u64,
        patience: usize,
        run: &Run,
    ) -> Result<Option<Option<Vec<u32>>>> {
        let ([a, b], order) = (self.graphs, self.order(attempt, run)?);
        let depths = inverse_map(&order, a.nodes());
        let (mut map, mut owners) = (vec![UNMATCHED; a.nodes()], vec![UNMATCHED; b.nodes()]);
        // For each depth, how many targets it has tried, and the depths that are to blame.
        let (mut tried, mut blamed) = (vec![0; a.nodes()], vec![Vec::new(); a.nodes()]);
        let (mut depth, mut work) = (0, 0);
        while let Some(i) = order.get(depth).map(|&i| i as usize) {
            if work > patience {
                return Ok(None);
            }
            let anchors =
                a.links[i].iter().map(|link| link.0 as usize).filter(|&k| map[k] != UNMATCHED);
            let anchor = anchors.min_by_key(|&k| b.links[map[k] as usize].len());
            let (around, alike) = (anchor.map(|k| &b.links[map[k] as usize]), self.alike(i));
            let count = around.map_or(alike.len(), <[Link]>::len);
            let first = (mix(attempt << 32 | i as u64) >> 33) as usize;
            while tried[depth] < count && map[i] == UNMATCHED {
                let at = (first + tried[depth]) % count;
                let j = around.map_or_else(|| alike[at], |links| links[at].0) as usize;
                run.check_at(work)?;
                (tried[depth], work) = (tried[depth] + 1, work + 1);
                if self.may_hold(i, j) {
                    work += 32 * (a.links[i].len() / 32);
                    match self.obstacle((i, j), &map, &owners) {
                        Some(k) => blamed[depth].push(depths[k as usize]),
                        None => (map[i], owners[j]) = (j as u32, i as u32),
                    }
                }
            }
            if map[i] != UNMATCHED {
                depth += 1;
                continue;
            }
            let mut blame = std::mem::take(&mut blamed[depth]);
            blame.extend(anchor.map(|k| depths[k]));
            blame.sort_unstable();
            blame.dedup();
            let Some(back) = blame.pop().map(|back| back as usize) else { return Ok(Some(None)) };
            for at in back..depth {
                owners[std::mem::replace(&mut map[order[at] as usize], UNMATCHED) as usize] =
                    UNMATCHED;
                tried[at + 1] = 0;
                blamed[at + 1].clear();
            }
            (depth, work) = (back, work + 32 * (blame.len() / 128));
            blamed[back].extend(blame);
        }
        Ok(Some(Some(map)))
    }
}
