//! Maps that differ from the answer in many nodes at once, and fit as well.
//!
//! A few pairs stand for the map as its *anchors*. One after another is tried on every other target,
//! with those before it held, and the rest follow by a search with forward checking. That counts
//! the symmetries along a chain of stabilisers, so the 120 of a dodecahedron take 19 + 2 + 1 maps.

use super::lines::{Lines, squared_distance};
use crate::base::{Order, Result, Run, quantile};
use crate::geometry::{farthest_by, spread_nodes};
use crate::solve::tuning::{ANCHORS, SYMMETRY_PATIENCE, TIE_DEVIATIONS};
use crate::solve::{SIGNIFICANT, share_among};

/// Beyond so many rivals, a share is too small to matter.
const MOST_ALTERNATIVES: usize = 1000;

/// A target that is still open to an anchor, and its misfit with the anchors placed so far.
type Choice = (f32, u32);
/// The choices of each anchor that is not placed yet.
type Domains = Vec<(usize, Vec<Choice>)>;

/// The target of each anchor, if it has one.
type Images = Vec<Option<usize>>;

/// The share that each pair keeps among such maps, and that of the whole. `misfits` are the pairs',
/// and `noise` is the variance of a line in one direction.
pub fn symmetries(
    lines: &Lines,
    misfits: &[f64],
    noise: f64,
    run: &Run,
) -> Result<(Vec<f64>, f64)> {
    let usual = quantile(&mut misfits.to_vec(), 0.5).unwrap_or(0.0).max(lines.rounding());
    let is_sound = |&pair: &usize| misfits[pair] <= 6.0 * usual || lines.is_fixed(pair);
    let sound: Vec<usize> = (0..misfits.len()).filter(is_sound).collect();
    // Where nodes have no partner, another map leaves others without one.
    let lacking = 1.0
        - sound.len() as f64 / lines.sources().min(lines.target.nodes()).max(misfits.len()) as f64;
    let anchors = anchors(lines, sound, run)?;
    let spare = ((2.5 * lacking).min(0.4) * anchors.len() as f64).round() as usize;
    let mut search =
        Search::new(lines, anchors.iter().map(|&pair| lines.pairs[pair]).collect(), spare);
    // Points that move make noise in a few directions, and errors of their own in every entry.
    search.freedom *= (usual / noise).min(anchors.len() as f64 / 2.0).max(3.0);
    let (mut leads, mut whole) = (vec![Vec::new(); anchors.len()], 1.0);
    let mut domains = search.first_domains();
    while domains.len() > 1 {
        let (anchor, choices) = domains.remove(0);
        let mut of_whole = Vec::new();
        for (lead, images) in search.alternatives(anchor, &choices, &domains, run)? {
            let moved = (0..images.len()).filter(|&at| images[at] != Some(search.own[at][1]));
            moved.clone().for_each(|at| leads[at].push(lead));
            of_whole.extend((2 * moved.count() >= images.len()).then_some(lead));
        }
        whole *= share_among(of_whole);
        domains = search.narrowed(&domains, (anchor, search.own[anchor][1]), 0).unwrap_or_default();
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

/// Of the `sound` pairs: those that hints hold most firmly, some far apart, and, as far ones say nothing
/// under a narrow kernel, some beside the first of those.
fn anchors(lines: &Lines, mut sound: Vec<usize>, run: &Run) -> Result<Vec<usize>> {
    let hold = |pair: usize| {
        let ([i, j], targets) = (lines.pairs[pair], spread_nodes(lines.target.nodes(), 8));
        let own = lines.own_cost(i, j);
        let dearer = |l| (lines.own_cost(i, l as usize) - own).min(1e100);
        targets.map(dearer).sum::<f64>()
    };
    let holds: Vec<f64> = (0..lines.pairs.len()).map(hold).collect();
    let mut held: Vec<usize> =
        sound.iter().copied().filter(|&t| holds[t] > lines.rounding()).collect();
    held.sort_falling(|&x| holds[x]);
    held.truncate(ANCHORS / 8);

    let remoteness = (0..sound.len()).map(|at| separation(lines, sound[at], sound[0]));
    let apart = |x: usize, y: usize| separation(lines, sound[x], sound[y]);
    let far = farthest_by(remoteness, ANCHORS * 5 / 8, apart, run)?;
    let far: Vec<usize> = far.into_iter().map(|at| sound[at as usize]).collect();
    sound.sort_rising(|&pair| separation(lines, pair, far[0]));
    let mut anchors = Vec::with_capacity(ANCHORS);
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
    /// How many of them another map may leave out.
    spare: usize,
    /// The most by which two affinities may differ.
    tolerance: f32,
    /// The anchors' energy in the answer.
    energy: f64,
    /// The independent terms in that.
    freedom: f64,
    /// The choices that have been looked at.
    work: usize,
    /// How many more may be looked at in vain.
    patience: usize,
    source_moments: Vec<[f32; 2]>,
    target_moments: Vec<[f32; 2]>,
    /// For one domain while it is narrowed.
    room: Vec<Choice>,
}

impl<'a> Search<'a> {
    fn new(lines: &'a Lines, own: Vec<[usize; 2]>, spare: usize) -> Self {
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
            spare,
            freedom: own.len() as f64,
            work: 0,
            patience: SYMMETRY_PATIENCE
                * (lines.pairs.len() + ANCHORS)
                * (target.nodes() + ANCHORS),
            source_moments: (0..source.nodes()).map(|i| source.moments(i)).collect(),
            target_moments: (0..target.nodes()).map(|j| target.moments(j)).collect(),
            room: vec![(0.0, 0); target.nodes()],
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
        let limit = if lines.pairs.len() == targets && self.spare == 0 {
            self.tolerance
        } else {
            f32::INFINITY
        };
        let choices = |anchor: usize| {
            let is_open = |&l: &usize| {
                lines.allows(self.own[anchor][0], l) && self.unlikeness(anchor, l) <= limit
            };
            (anchor, (0..targets).filter(is_open).map(|l| (0.0, l as u32)).collect())
        };
        (0..self.own.len()).map(choices).collect()
    }

    /// The squared differences between anchor `at` on target `j` and `other` on `l`, if they agree.
    fn misfit(&self, pair: (usize, usize), (other, l): (usize, usize)) -> Option<f32> {
        let (squares, agrees) = self.misfits(pair, other)(l);
        agrees.then_some(squares)
    }

    /// The same for any `l`, with no branch that depends on it.
    #[inline(always)]
    fn misfits(
        &self,
        (at, j): (usize, usize),
        other: usize,
    ) -> impl Fn(usize) -> (f32, bool) + use<'a> {
        let (Lines { source, target, halves, .. }, i, k) =
            (self.lines, self.own[at][0], self.own[other][0]);
        let (wanted, tolerance) = ([source.at(i, k), source.at(k, i)], self.tolerance);
        let is_shared = !self.lines.is_exclusive();
        move |l| {
            let outward = wanted[0] - target.at(j, l);
            let inward = if *halves == 1 { outward } else { wanted[1] - target.at(l, j) };
            let agrees = (outward.abs() <= tolerance) & (inward.abs() <= tolerance);
            (outward * outward + inward * inward, agrees & ((j != l) | is_shared))
        }
    }

    /// What is left of `domains` once `anchor` is on target `j`, without the empty ones. `None` if
    /// there are more of those than can be spared.
    fn narrowed(
        &mut self,
        domains: &Domains,
        (anchor, j): (usize, usize),
        mut spare: usize,
    ) -> Option<Domains> {
        let mut left = Vec::with_capacity(domains.len());
        // The last anchors are the near ones, which most often have no place.
        for (other, choices) in domains.iter().rev() {
            self.work += choices.len();
            let (misfits, mut count) = (self.misfits((anchor, j), *other), 0);
            for &(sum, l) in choices {
                let (squares, agrees) = misfits(l as usize);
                self.room[count] = (sum + squares, l);
                count += usize::from(agrees);
            }
            match count {
                0 => spare = spare.checked_sub(1)?,
                _ => left.push((*other, self.room[..count].to_vec())),
            }
        }
        left.reverse();
        Some(left)
    }

    /// Whether an anchor cannot go to target `l` unless others move too. A move or an exchange that
    /// they allow is among the near rivals already.
    fn is_far(&self, anchor: usize, l: usize) -> bool {
        let others = self.own.iter().enumerate().filter(|&(at, own)| at != anchor && own[1] != l);
        let mut clashes =
            others.filter(|&(at, own)| self.misfit((anchor, l), (at, own[1])).is_none());
        clashes.nth(self.spare / 2).is_some()
    }

    /// Whether `images` are more than the answer with a few anchors astray.
    fn is_another_map(&self, images: &Images) -> bool {
        let far =
            images.iter().enumerate().filter(|&(at, l)| l.is_some_and(|l| self.is_far(at, l)));
        let lost = images.iter().filter(|image| image.is_none()).count();
        far.count() >= (images.len() / 8).max(2).max(lost)
    }

    /// For each other one of its `choices` that `anchor` can take, a lead and the anchors' images.
    fn alternatives(
        &mut self,
        anchor: usize,
        choices: &[Choice],
        rest: &Domains,
        run: &Run,
    ) -> Result<Vec<(f64, Images)>> {
        let mut targets: Vec<usize> = choices
            .iter()
            .map(|choice| choice.1 as usize)
            .filter(|&l| self.is_far(anchor, l))
            .collect();
        targets.sort_rising(|&l| self.unlikeness(anchor, l));
        let mut found = Vec::new();
        for l in targets {
            run.check()?;
            if self.patience == 0 || found.len() == MOST_ALTERNATIVES {
                break;
            }
            let held = self.own.iter().take(anchor).map(|own| Some(own[1]));
            let mut images: Images =
                held.chain(std::iter::repeat(None)).take(self.own.len()).collect();
            self.work = 0;
            let is_placed = self.place((anchor, l), rest, self.spare, &mut images);
            let is_rival = is_placed && self.is_another_map(&images);
            match is_rival.then(|| self.lead(&images)).filter(|&lead| lead < SIGNIFICANT) {
                Some(lead) => found.push((lead, images)),
                None => self.patience = self.patience.saturating_sub(self.work),
            }
        }
        Ok(found)
    }

    /// Puts an anchor on a target, and then the `rest`: first that with the fewest choices, on the
    /// best of them.
    fn place(
        &mut self,
        pair: (usize, usize),
        rest: &Domains,
        spare: usize,
        images: &mut Images,
    ) -> bool {
        let most_work = ANCHORS * ANCHORS * (self.lines.target.nodes() / 2 + 4);
        let Some(mut left) = self.narrowed(rest, pair, spare) else { return false };
        let spare = spare - (rest.len() - left.len());
        let is_placed = (0..left.len()).min_by_key(|&at| left[at].1.len()).is_none_or(|at| {
            let (anchor, mut choices) = left.remove(at);
            choices.sort_rising(|x| x.0);
            let mut tries = choices.into_iter().map(|choice| (anchor, choice.1 as usize));
            tries.any(|next| self.work < most_work && self.place(next, &left, spare, images))
        });
        images[pair.0] = is_placed.then_some(pair.1);
        is_placed
    }

    /// The answer's lead over the map with these `images`. Both graphs are noisy, so the energies
    /// of two maps that are equally true differ by a share.
    fn lead(&self, images: &Images) -> f64 {
        let placed: Vec<(usize, usize)> =
            images.iter().enumerate().filter_map(|(at, &l)| Some((at, l?))).collect();
        let (lines, count) = (self.lines, placed.len() as f64);
        let with_earlier = |at: usize| {
            placed[..at].iter().filter_map(|&other| self.misfit(placed[at], other)).sum::<f32>()
        };
        let pairs: f64 = (0..placed.len()).map(with_earlier).map(f64::from).sum();
        let dearer = |&(at, l): &(usize, usize)| {
            let [i, j] = self.own[at];
            lines.own_cost(i, l) - lines.own_cost(i, j)
        };
        let hinted = placed.iter().map(dearer).sum::<f64>() * count / lines.pairs.len() as f64;
        let energy = (pairs + hinted) * (images.len() as f64 / count).powi(2);
        let deviations =
            (energy / self.energy).max(1.0).ln() * self.freedom.sqrt() / TIE_DEVIATIONS.0;
        0.5 * (deviations - TIE_DEVIATIONS.1).max(0.0).powi(2)
    }
}
