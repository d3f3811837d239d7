//! Maps that differ from the answer in many nodes at once, and fit as well.
//!
//! A few pairs stand for the map as its *anchors*. One after another is tried on every other target,
//! with those before it held, and the rest follow by a search with forward checking. That counts
//! the symmetries along a chain of stabilisers, so the 120 of a dodecahedron take 19 + 2 + 1 maps.

use super::lines::{Lines, squared_distance};
use crate::base::{Result, Run, quantile};
use crate::geometry::{farthest_by, spread_nodes};
use crate::solve::tuning::{ANCHORS, SYMMETRY_PATIENCE, TIE_DEVIATIONS};
use crate::solve::{SIGNIFICANT, share_among};

/// Beyond so many rivals, a share is too small to matter.
const MOST_ALTERNATIVES: usize = 1000;

/// A target that is still open to an anchor, and its misfit with the anchors placed so far.
type Choice = (f32, u32);
/// The choices of each anchor that is not placed yet.
type Domains = Vec<(usize, Vec<Choice>)>;

/// The share that each pair keeps among such maps, and that of the whole. `misfits` are the pairs'.
pub fn symmetries(lines: &Lines, misfits: &[f64], run: &Run) -> Result<(Vec<f64>, f64)> {
    let anchors = anchors(lines, misfits, run)?;
    let mut search = Search::new(lines, anchors.iter().map(|&pair| lines.pairs[pair]).collect());
    let (mut leads, mut whole) = (vec![Vec::new(); anchors.len()], 1.0);
    let mut domains = search.first_domains();
    while domains.len() > 1 {
        let (anchor, choices) = domains.remove(0);
        let mut of_whole = Vec::new();
        for (lead, images) in search.alternatives(anchor, &choices, &domains, run)? {
            let moved = (0..images.len()).filter(|&at| images[at] != search.own[at][1]);
            moved.clone().for_each(|at| leads[at].push(lead));
            of_whole.extend((2 * moved.count() >= images.len()).then_some(lead));
        }
        whole *= share_among(of_whole);
        domains = search.narrowed(&domains, anchor, search.own[anchor][1]).unwrap_or_default();
    }
    if leads.iter().all(Vec::is_empty) {
        return Ok((vec![1.0; misfits.len()], whole));
    }
    let shares: Vec<f64> = leads.into_iter().map(share_among).collect();
    let of_nearest_anchor = |pair: usize| {
        let gaps = anchors.iter().map(|&other| (other != pair, separation(lines, pair, other)));
        let nearest =
            gaps.zip(&shares).min_by(|x, y| x.0.0.cmp(&y.0.0).then(x.0.1.total_cmp(&y.0.1)));
        nearest.map_or(1.0, |nearest| *nearest.1)
    };
    Ok(((0..misfits.len()).map(of_nearest_anchor).collect(), whole))
}

fn separation(lines: &Lines, pair: usize, other: usize) -> f64 {
    let line = |pair: usize| lines.source.hashed.row(lines.pairs[pair][0]);
    squared_distance(line(pair), line(other)).into()
}

/// Pairs that fit: those that hints hold most firmly, some far apart, and, as far ones say nothing
/// under a narrow kernel, some beside the first of those.
fn anchors(lines: &Lines, misfits: &[f64], run: &Run) -> Result<Vec<usize>> {
    let usual = quantile(&mut misfits.to_vec(), 0.5).unwrap_or(0.0).max(lines.rounding());
    let mut sound: Vec<usize> =
        (0..misfits.len()).filter(|&t| misfits[t] <= 6.0 * usual || lines.is_fixed(t)).collect();
    let hold = |pair: usize| {
        let ([i, j], targets) = (lines.pairs[pair], spread_nodes(lines.target.nodes(), 8));
        let dearer = |l| (lines.own_cost(i, l as usize) - lines.own_cost(i, j)).min(1e100);
        targets.map(dearer).sum::<f64>()
    };
    let holds: Vec<f64> = (0..misfits.len()).map(hold).collect();
    let mut held: Vec<usize> =
        sound.iter().copied().filter(|&t| holds[t] > lines.rounding()).collect();
    held.sort_by(|&x, &y| holds[y].total_cmp(&holds[x]));
    held.truncate(ANCHORS / 8);

    let remoteness = (0..sound.len()).map(|at| separation(lines, sound[at], sound[0]));
    let apart = |x: usize, y: usize| separation(lines, sound[x], sound[y]);
    let far = farthest_by(remoteness, ANCHORS * 5 / 8, apart, run)?;
    let far: Vec<usize> = far.into_iter().map(|at| sound[at as usize]).collect();
    sound.sort_by_cached_key(|&pair| separation(lines, pair, far[0]).to_bits());
    let mut anchors = Vec::new();
    for pair in held.into_iter().chain(far).chain(sound) {
        if anchors.len() < ANCHORS && !anchors.contains(&pair) {
            anchors.push(pair);
        }
    }
    Ok(anchors)
}

struct Search<'a> {
    lines: &'a Lines<'a>,
    /// The source and the target of each anchor.
    own: Vec<[usize; 2]>,
    /// The most by which two affinities may differ.
    tolerance: f32,
    /// The anchors' energy in the answer.
    energy: f64,
    /// The choices that have been looked at.
    work: usize,
    /// How many more may be looked at in vain.
    patience: usize,
    source_moments: Vec<[f32; 2]>,
    target_moments: Vec<[f32; 2]>,
}

impl<'a> Search<'a> {
    fn new(lines: &'a Lines, own: Vec<[usize; 2]>) -> Self {
        let (source, target) = (&lines.source, &lines.target);
        let gap = |&[i, j]: &[usize; 2], &[k, l]: &[usize; 2]| {
            if i == k { 0.0 } else { source.at(i, k) - target.at(j, l) }
        };
        let gaps = || own.iter().flat_map(|x| own.iter().map(move |y| gap(x, y)));
        Self {
            lines,
            tolerance: 2.0 * gaps().map(f32::abs).fold(1e-5, f32::max),
            energy: gaps().map(|gap| f64::from(gap * gap)).sum::<f64>()
                + 1e-11 * own.len().pow(2) as f64,
            work: 0,
            patience: SYMMETRY_PATIENCE
                * (lines.pairs.len() + ANCHORS)
                * (target.nodes() + ANCHORS),
            source_moments: (0..source.nodes()).map(|i| source.moments(i)).collect(),
            target_moments: (0..target.nodes()).map(|j| target.moments(j)).collect(),
            own,
        }
    }

    /// How far target `l` is from being the image of an anchor under a symmetry of either graph.
    fn unlikeness(&self, anchor: usize, l: usize) -> f32 {
        let apart = |x: [f32; 2], y: [f32; 2]| (x[0] - y[0]).abs().max((x[1] - y[1]).abs());
        let [i, j] = self.own[anchor];
        let of_source = |pair: usize| {
            apart(self.source_moments[i], self.source_moments[self.lines.pairs[pair][0]])
        };
        apart(self.target_moments[j], self.target_moments[l])
            .min(self.lines.holder(l).map_or(f32::MAX, of_source))
    }

    fn first_domains(&self) -> Domains {
        let (lines, targets) = (self.lines, self.lines.target.nodes());
        // A part may also fit where no symmetry takes it.
        let limit = if lines.pairs.len() == targets { self.tolerance } else { f32::INFINITY };
        let choices = |anchor: usize| {
            let is_open = |&l: &usize| {
                lines.allows(self.own[anchor][0], l) && self.unlikeness(anchor, l) <= limit
            };
            (anchor, (0..targets).filter(is_open).map(|l| (0.0, l as u32)).collect())
        };
        (0..self.own.len()).map(choices).collect()
    }

    /// The squared differences between anchor `at` on target `j` and `other` on `l`, if they agree.
    #[inline]
    fn misfit(&self, (at, j): (usize, usize), (other, l): (usize, usize)) -> Option<f32> {
        let (Lines { source, target, halves, .. }, i, k) =
            (self.lines, self.own[at][0], self.own[other][0]);
        let agreeing = |gap: f32| (gap.abs() <= self.tolerance).then_some(gap * gap);
        let outward = agreeing(source.at(i, k) - target.at(j, l))?;
        let inward =
            if *halves == 1 { outward } else { agreeing(source.at(k, i) - target.at(l, j))? };
        (j != l || !self.lines.is_exclusive()).then_some(outward + inward)
    }

    /// What is left of `domains` once `anchor` is on target `j`. `None` if one is empty.
    fn narrowed(
        &mut self,
        domains: &[(usize, Vec<Choice>)],
        anchor: usize,
        j: usize,
    ) -> Option<Domains> {
        // The last anchors are the near ones, which most often have no place.
        let narrow = |(other, choices): &(usize, Vec<Choice>)| {
            self.work += choices.len();
            let fits = |&(sum, l): &Choice| {
                Some((sum + self.misfit((anchor, j), (*other, l as usize))?, l))
            };
            Some((*other, Vec::from_iter(choices.iter().filter_map(fits))))
                .filter(|left| !left.1.is_empty())
        };
        let mut left: Domains = domains.iter().rev().map(narrow).collect::<Option<_>>()?;
        left.reverse();
        Some(left)
    }

    /// For each other one of its `choices` that `anchor` can take, a lead and the anchors' images.
    fn alternatives(
        &mut self,
        anchor: usize,
        choices: &[Choice],
        rest: &Domains,
        run: &Run,
    ) -> Result<Vec<(f64, Vec<usize>)>> {
        // A move or an exchange that the other anchors allow is among the near rivals already.
        let is_near = |l: usize| {
            let agrees = |(at, own): (usize, &[usize; 2])| {
                at == anchor || own[1] == l || self.misfit((anchor, l), (at, own[1])).is_some()
            };
            self.own.iter().enumerate().all(agrees)
        };
        let mut targets: Vec<usize> = choices
            .iter()
            .map(|choice| choice.1 as usize)
            .filter(|&l| l != self.own[anchor][1] && !is_near(l))
            .collect();
        targets.sort_by_cached_key(|&l| self.unlikeness(anchor, l).to_bits());
        let mut found = Vec::new();
        for l in targets {
            run.check()?;
            if self.patience == 0 || found.len() == MOST_ALTERNATIVES {
                break;
            }
            let mut images: Vec<usize> = self.own.iter().map(|own| own[1]).collect();
            (self.work, images[anchor]) = (0, l);
            let is_placed =
                self.narrowed(rest, anchor, l).is_some_and(|left| self.place(left, &mut images));
            match is_placed.then(|| self.lead(&images)).filter(|&lead| lead < SIGNIFICANT) {
                Some(lead) => found.push((lead, images)),
                None => self.patience = self.patience.saturating_sub(self.work),
            }
        }
        Ok(found)
    }

    /// Places the anchor with the fewest choices, the best first, and then the others.
    fn place(&mut self, mut domains: Domains, images: &mut [usize]) -> bool {
        let Some(at) = (0..domains.len()).min_by_key(|&at| domains[at].1.len()) else {
            return true;
        };
        let (anchor, mut choices) = domains.remove(at);
        choices.sort_by(|x, y| x.0.total_cmp(&y.0));
        let most_work = 2 * ANCHORS * (self.lines.target.nodes() + 2 * ANCHORS);
        choices.into_iter().any(|(_, l)| {
            images[anchor] = l as usize;
            self.work < most_work
                && self
                    .narrowed(&domains, anchor, l as usize)
                    .is_some_and(|left| self.place(left, images))
        })
    }

    /// The answer's lead over the map with these `images`. Both graphs are noisy, so the energies
    /// of two maps that are equally true differ by a share.
    fn lead(&self, images: &[usize]) -> f64 {
        let (lines, count) = (self.lines, images.len() as f64);
        let with_earlier = |at: usize| {
            (0..at).filter_map(move |other| self.misfit((at, images[at]), (other, images[other])))
        };
        let pairs: f64 = (0..images.len()).flat_map(with_earlier).map(f64::from).sum();
        let dearer =
            |(&[i, j], &l): (&[usize; 2], &usize)| lines.own_cost(i, l) - lines.own_cost(i, j);
        let hinted: f64 = self.own.iter().zip(images).map(dearer).sum();
        let energy = pairs + hinted * count / lines.pairs.len() as f64;
        let deviations = (energy / self.energy).max(1.0).ln() * count.sqrt() / TIE_DEVIATIONS.0;
        0.5 * (deviations - TIE_DEVIATIONS.1).max(0.0).powi(2)
    }
}
