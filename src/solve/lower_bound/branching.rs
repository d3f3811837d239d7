//! Branch and bound. Each pass goes depth first and proves that no map is below its *ceiling*, which
//! rises from pass to pass, so that the bound rises with time and little memory is held.

use std::rc::Rc;

use super::bracket::Bracket;
use super::dual::Dual;
use super::rounding::round;
use crate::base::{Result, Run, UNMATCHED};
use crate::problem::Terms;
use crate::solve::tuning::{
    COLDEST, COOLING, NODE_COOLING, NODE_STEPS, ROOT_COOLING, ROOT_TEMPERATURE,
};

/// Works to close `bracket`, for at most so much `work`, in the units of [`Dual::work`].
pub fn branch(root: Dual, bracket: &mut Bracket, work: usize, seed: u64, run: &Run) -> Result<()> {
    if bracket.is_closed() {
        return Ok(());
    }
    let mut tree = Tree { bracket, left: work, ceiling: f64::INFINITY, seed, run, nodes: 0 };
    let Some(root) = tree.deepen_root(root)? else { return Ok(()) };
    let (root, mut rise, mut before) = (Rc::new(root), 0.0_f64, 0_usize);
    while !tree.bracket.is_closed() {
        let (bound, cutoff) = (tree.bracket.lower_bound(), tree.bracket.cutoff());
        rise = rise.max(tree.bracket.grain).max(0.1 * (cutoff - bound).min(root.unit));
        tree.ceiling = bound + rise - 0.5 * tree.bracket.grain;
        let left = tree.left;
        if !tree.pass(&root)? {
            break;
        }
        tree.bracket.raise(tree.limit().next_up());
        // Passes that grow quickly repeat little.
        if left - tree.left < before.saturating_mul(3) {
            rise *= 2.0;
        }
        before = left - tree.left;
    }
    Ok(())
}

struct Tree<'a, 'b> {
    bracket: &'a mut Bracket<'b>,
    left: usize,
    ceiling: f64,
    seed: u64,
    run: &'a Run,
    nodes: u64,
}

/// What is known of a part of the tree.
enum Verdict {
    /// It holds no map that is looked for.
    Empty,
    /// Only these pairs can be in such a map.
    Open(Vec<bool>),
    OutOfWork,
}

impl Tree<'_, '_> {
    fn limit(&self) -> f64 {
        self.ceiling.min(self.bracket.cutoff())
    }

    /// The root, cooled slowly, without the pairs that are in no better map.
    fn deepen_root(&mut self, mut root: Dual) -> Result<Option<Dual>> {
        let mut sweeps = 0;
        loop {
            let to = (ROOT_COOLING * root.temperature).max(ROOT_TEMPERATURE);
            let cooling = (root.temperature, if sweeps == 0 { root.temperature } else { to });
            match self.judge(&mut root, cooling, sweeps)? {
                (Verdict::Open(kept), bound) => {
                    self.bracket.raise(bound.min(self.limit().next_up()));
                    root = root.restricted(&kept, self.run)?;
                }
                (Verdict::Empty, _) => {
                    self.bracket.raise(self.limit().next_up());
                    return Ok(None);
                }
                (Verdict::OutOfWork, _) => return Ok(None),
            }
            if root.temperature <= 1.01 * ROOT_TEMPERATURE {
                return Ok(Some(root));
            }
            // Prices move by about the temperature in each sweep.
            sweeps = root.temperature.recip() as usize;
        }
    }

    /// Whether the whole tree was searched.
    fn pass(&mut self, root: &Rc<Dual>) -> Result<bool> {
        let (mut open, mut held) =
            (vec![(root.clone(), vec![true; root.terms.pairs.len()], 0.0)], 0.0);
        while let Some((parent, mut kept, above)) = open.pop() {
            self.nodes += 1;
            self.run.report("branching", 0.0);
            let bytes = above
                + Terms::bytes(parent.terms.pairs.len() as f64, parent.terms.terms.total() as f64);
            if bytes > held {
                held = 2.0 * bytes;
                if !self.run.has_room(held + bytes) {
                    return Ok(false);
                }
            }
            if !propagate(&parent.terms, &mut kept) {
                continue;
            }
            let mut node = parent.restricted(&kept, self.run)?;
            drop(parent);
            match self.settle(&mut node)? {
                Verdict::Empty => (),
                Verdict::OutOfWork => return Ok(false),
                Verdict::Open(kept) => {
                    round(&node, self.bracket, NODE_STEPS, self.seed ^ self.nodes, self.run)?;
                    let (halves, node) = (split(&node, &kept), Rc::new(node));
                    open.extend(halves.map(|half| (node.clone(), half, bytes)));
                }
            }
        }
        Ok(true)
    }

    /// Cools a node for as long as its bound may still pass the limit.
    fn settle(&mut self, node: &mut Dual) -> Result<Verdict> {
        let (((mut from, mut temperature), mut sweeps), mut before) =
            (NODE_COOLING, f64::NEG_INFINITY);
        loop {
            let (verdict, bound) = self.judge(node, (from, temperature), sweeps)?;
            let Verdict::Open(kept) = verdict else { return Ok(verdict) };
            // The bound loses in proportion to the temperature.
            let hoped = bound + f64::from(COOLING / (1.0 - COOLING)) * (bound - before);
            if hoped < self.limit() || temperature < COLDEST {
                return Ok(Verdict::Open(kept));
            }
            if kept.iter().filter(|&&is_kept| !is_kept).count() > kept.len() / 7 {
                *node = node.restricted(&kept, self.run)?;
            }
            (from, temperature, sweeps, before) =
                (temperature, COOLING * temperature, sweeps + sweeps / 5, bound);
        }
    }

    /// Makes so many `sweeps`, and gives the verdict with the bound.
    fn judge(
        &mut self,
        node: &mut Dual,
        cooling: (f32, f32),
        sweeps: usize,
    ) -> Result<(Verdict, f64)> {
        // The bound and a smaller copy take as long as some sweeps.
        let Some(left) = self.left.checked_sub(node.work() * (sweeps + 12)) else {
            return Ok((Verdict::OutOfWork, f64::NEG_INFINITY));
        };
        self.left = left;
        node.anneal(cooling, sweeps, self.run)?;
        let ((bound, losses), limit) = (node.bound(self.run)?, self.limit());
        let mut kept = Vec::from_iter(losses.iter().map(|loss| bound + loss <= limit));
        if !propagate(&node.terms, &mut kept) {
            return Ok((Verdict::Empty, bound));
        }
        let mut left =
            node.terms.pairs.iter().zip(&kept).filter(|pair| *pair.1).map(|pair| pair.0.1);
        let map = Vec::from_iter(left.by_ref().take(node.terms.sources()));
        if left.next().is_some() {
            return Ok((Verdict::Open(kept), bound));
        }
        self.bracket.offer(&map);
        Ok((Verdict::Empty, bound))
    }
}

/// Takes from `kept` the rivals of each pair that is its source's last. False if a source has none.
fn propagate(terms: &Terms, kept: &mut [bool]) -> bool {
    let mut owners = vec![UNMATCHED; terms.exclusive];
    loop {
        let mut is_settled = true;
        for i in 0..terms.sources() {
            let (mut count, mut last) = (0, UNMATCHED);
            for pair in terms.of(i) {
                let j = terms.pairs[pair].1;
                kept[pair] &= owners
                    .get(j as usize)
                    .is_none_or(|&owner| owner == UNMATCHED || owner == i as u32);
                if kept[pair] {
                    (count, last) = (count + 1, j);
                }
            }
            match (count, owners.get_mut(last as usize)) {
                (0, _) => return false,
                (1, Some(owner @ &mut UNMATCHED)) => (*owner, is_settled) = (i as u32, false),
                _ => (),
            }
        }
        if is_settled {
            return true;
        }
    }
}

/// The `kept` pairs without and with the likeliest of the doubtful source on which most terms hang.
fn split(node: &Dual, kept: &[bool]) -> [Vec<bool>; 2] {
    let terms = &node.terms;
    let share = |pair: usize| f64::from((node.beliefs[pair] / node.temperature).exp());
    let own = |i: usize| terms.of(i).filter(|&pair| kept[pair]);
    let weight = |i: usize| {
        let support = |pair: usize| {
            let mut total = 0.0;
            for same in terms.terms[pair]
                .chunk_by(|x, y| terms.pairs[x.0 as usize].0 == terms.pairs[y.0 as usize].0)
            {
                total += same
                    .iter()
                    .map(|term| term.1 * share(term.0 as usize))
                    .sum::<f64>()
                    .min(share(pair) * node.unit);
            }
            total
        };
        let doubt = 1.0 - own(i).map(share).fold(0.0, f64::max);
        doubt.clamp(1e-9, 0.5) * (1e-9 + own(i).map(support).sum::<f64>() / node.unit).powi(2)
    };
    let open = (0..terms.sources()).filter(|&i| own(i).nth(1).is_some());
    let source =
        open.map(|i| (weight(i), i)).max_by(|x, y| x.0.total_cmp(&y.0)).map_or(0, |best| best.1);
    let likeliest = own(source).max_by(|&x, &y| node.beliefs[x].total_cmp(&node.beliefs[y]));
    let [mut without, mut with] = [kept.to_vec(), kept.to_vec()];
    for pair in own(source) {
        (without[pair], with[pair]) = (Some(pair) != likeliest, Some(pair) == likeliest);
    }
    [without, with]
}
