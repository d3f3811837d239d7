//! An injective map under construction, and what it costs.

use super::gradient::GradientRow;
use super::graph::Weights;
use super::pair::Network;
use crate::base::{Result, Run, UNMATCHED, matched_pairs};

/// A difference of fewer links than this is rounding.
const ROUNDING: f64 = 0.01;

#[derive(Clone)]
pub struct NetworkMap<'a> {
    pub network: &'a Network<'a>,
    pub map: Vec<u32>,
    pub owners: Vec<u32>,
    /// How many matched neighbours each source and each target has.
    pub attached: [Vec<u32>; 2],
    pub pairs: usize,
    /// The links between matched nodes that it keeps, and those that it breaks.
    pub kept_links: f64,
    pub broken_links: f64,
    /// The sum of what the pairs cost by themselves, in links.
    costs: f64,
}

/// What maps are ranked by: the most pairs, and then the least cost.
#[derive(Clone, Copy)]
pub struct Standing(usize, f64);

impl Standing {
    pub fn beats(self, other: Self) -> bool {
        self.0 > other.0 || (self.0 == other.0 && self.1 < other.1 - ROUNDING)
    }
}

impl<'a> NetworkMap<'a> {
    /// The fixed pairs, and then those of `pairs` that are open and whose nodes are still free.
    pub fn new(network: &'a Network, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let (n, m) = network.shape();
        let mut map = Self {
            network,
            map: vec![UNMATCHED; n],
            owners: vec![UNMATCHED; m],
            attached: [vec![0; n], vec![0; m]],
            pairs: 0,
            kept_links: 0.0,
            broken_links: 0.0,
            costs: 0.0,
        };
        matched_pairs(&network.fixed).for_each(|(i, j)| map.join(i, j as u32));
        for (i, j) in pairs.into_iter().map(|(i, j)| (i, j as u32)) {
            if map.map[i] == UNMATCHED && map.is_free(j) && network.is_open(i, j) {
                map.join(i, j);
            }
        }
        map
    }

    pub fn is_free(&self, j: u32) -> bool {
        self.owners[j as usize] == UNMATCHED
    }

    /// How many of its links `i` keeps at `j`.
    pub fn kept(&self, i: usize, j: u32) -> f32 {
        GradientRow::entry(self.network, (i, j), |k| (self.map[k], 1.0))
    }

    /// The links that are at stake in a pair: those that it breaks unless it keeps them.
    pub fn at_stake(&self, i: usize, j: u32) -> f32 {
        let [ours, theirs] = self.network.breakage;
        ours * self.attached[0][i] as f32 + theirs * self.attached[1][j as usize] as f32
    }

    /// Whether source `i` is matched, and breaks a link.
    pub fn is_misfit(&self, i: usize) -> bool {
        let j = self.map[i];
        j != UNMATCHED && f64::from(self.at_stake(i, j) - self.kept(i, j)) > ROUNDING
    }

    /// Whether it matches all nodes of a side and breaks no link, so that no map keeps more.
    pub fn is_perfect(&self) -> bool {
        self.pairs == self.map.len().min(self.owners.len()) && self.broken_links < ROUNDING
    }

    /// How much matched weights differ, as a share of what any two do: of the links or of the loops,
    /// whichever is more. It is 0 if all weigh the same.
    pub fn unexplained(&self) -> f64 {
        let (source, target) = (&self.network.source, &self.network.target);
        let loops =
            matched_pairs(&self.map).map(|(i, j)| [[source.loops[i], 0.0], [target.loops[j], 0.0]]);
        let links = matched_pairs(&self.map).filter(|_| !source.is_plain()).flat_map(|(i, j)| {
            source.of(i).filter_map(move |(k, ours)| Some([ours, target.between(j, self.map[k])?]))
        });
        unexplained(loops).max(unexplained(links))
    }

    pub fn standing(&self) -> Standing {
        Standing(self.pairs, self.broken_links + self.costs)
    }

    /// Matches two free nodes.
    pub fn join(&mut self, i: usize, j: u32) {
        self.count(i, j, 1);
        (self.map[i], self.owners[j as usize], self.pairs) = (j, i as u32, self.pairs + 1);
    }

    /// Unmatches source `i`, and returns its target.
    pub fn release(&mut self, i: usize) -> u32 {
        let j = std::mem::replace(&mut self.map[i], UNMATCHED);
        if j != UNMATCHED {
            (self.owners[j as usize], self.pairs) = (UNMATCHED, self.pairs - 1);
            self.count(i, j, -1);
        }
        j
    }

    fn count(&mut self, i: usize, j: u32, sign: i32) {
        let (network, kept) = (self.network, f64::from(self.kept(i, j)));
        self.kept_links += f64::from(sign) * kept;
        self.broken_links += f64::from(sign) * (f64::from(self.at_stake(i, j)) - kept);
        self.costs += f64::from(sign) * f64::from(network.cost(i, j));
        let ends = [network.source.ends(i), network.target.ends(j as usize)];
        for (attached, ends) in self.attached.iter_mut().zip(ends) {
            for &k in ends {
                attached[k as usize] = attached[k as usize].wrapping_add_signed(sign);
            }
        }
    }

    /// The results of `task` for each source, computed on all threads.
    pub fn for_each_source<T: Clone + Default + Send>(
        &self,
        task: impl Fn(&mut GradientRow, usize) -> T + Sync,
        run: &Run,
    ) -> Result<Vec<T>> {
        let mut results = vec![T::default(); self.map.len()];
        let task = |row: &mut GradientRow, i: usize, result: &mut T| {
            if run.check().is_ok() {
                *result = task(row, i);
            }
        };
        run.for_each_in_bands(&mut results, || GradientRow::new(self.network), task)?;
        Ok(results)
    }
}

fn unexplained(pairs: impl Iterator<Item = [Weights; 2]>) -> f64 {
    // One less the agreement, which would round a small difference away.
    let apart = |[a, b]: Weights, [c, d]: Weights| {
        f64::from(((a - c).powi(2) + (b - d).powi(2)) / (a * a + b * b + c * c + d * d).max(1e-30))
    };
    let (mut matched, mut any, mut earlier) = (0.0, 0.0, None);
    for [ours, theirs] in pairs {
        matched += apart(ours, theirs);
        any += earlier.replace(ours).map_or(0.0, |earlier| apart(ours, earlier));
    }
    if any > 0.0 { (matched / any).min(1.0) } else { 0.0 }
}
