//! Which labels one more input is likely to hold, and how many outliers, before its nodes are looked at.
//!
//! Labels that the same witnesses hold come and go together, as those of one side of an object do. So
//! each such class has a share of its own, with a beta distribution around that of its holders.

use super::tuning::{CLASS_BELIEF, COMPLETE, FEWEST_OUTLIERS};
use crate::base::Order;
use crate::problem::partial::Pair;
use crate::solve::confidence::SIGNIFICANT;

pub struct Presence {
    /// For each label its class, and for each class its number of labels and its expected share.
    class_of: Vec<usize>,
    classes: Vec<(usize, f64)>,
    /// The probability of any number of outliers, over that of one less.
    fading: f64,
}

/// What that says of one labelling.
pub struct Expectation {
    /// The log of its probability, over that of its number of nodes by chance.
    pub prior: f64,
    /// For each label, the log odds that it is held, going by the others.
    pub odds: Vec<f64>,
    /// The log of the odds of one more outlier.
    pub crowd: f64,
}

impl Presence {
    /// For labels with these `holders`, a bit for each of the `witnesses`. Those have so many `single`
    /// nodes. If the group `is_complete`, nearly all inputs hold what most do, as with marked landmarks.
    pub fn new(holders: &[u32], witnesses: usize, single: usize, is_complete: bool) -> Self {
        let mut kinds = holders.to_vec();
        kinds.sort_unstable();
        kinds.dedup();
        let class = |own: &u32| kinds.partition_point(|kind| kind < own);
        let share = |kind: &u32| {
            let count = f64::from(kind.count_ones());
            let odds = count / (witnesses as f64 + 1.0 - count);
            let odds = if is_complete && odds > 1.0 { odds.powf(COMPLETE) } else { odds };
            (0, odds / (1.0 + odds))
        };
        let (class_of, mut classes) =
            (Vec::from_iter(holders.iter().map(class)), Vec::from_iter(kinds.iter().map(share)));
        class_of.iter().for_each(|&class| classes[class].0 += 1);
        let outliers = single as f64 / witnesses.max(1) as f64 + FEWEST_OUTLIERS;
        Self { class_of, classes, fading: outliers / (1.0 + outliers) }
    }

    /// The `labels`, the commonest first. Each has the log odds that an input of `size` nodes holds it,
    /// and so has one outlier less.
    pub fn worths(&self, labels: &[u32], size: usize) -> Vec<(u32, f64)> {
        let share = |&label: &u32| (label, self.classes[self.class_of[label as usize]].1);
        let mut all = Vec::from_iter(labels.iter().map(share));
        all.sort_falling(|x| x.1);
        let outliers = (size as f64 - all.iter().map(|x| x.1).sum::<f64>()).max(1.0);
        let worth = |share: f64| (share / (1.0 - share) / (outliers * self.fading)).ln();
        all.into_iter().map(|(label, share)| (label, worth(share))).collect()
    }

    /// That just these of `size` nodes hold just these labels. The input may show only a part of the whole.
    pub fn of(&self, pairs: &[Pair], size: usize) -> Expectation {
        let mut held = vec![0; self.classes.len()];
        pairs.iter().for_each(|pair| held[self.class_of[pair[0] as usize]] += 1);
        let rising =
            |from: f64, steps: usize| (0..steps).map(|t| (from + t as f64).ln()).sum::<f64>();
        let of_labels = |visible: f64| -> f64 {
            let of_class = |(&(count, share), &held): (&(usize, f64), &usize)| {
                let kept = CLASS_BELIEF * visible * share;
                rising(kept, held) + rising(CLASS_BELIEF - kept, count - held)
                    - rising(CLASS_BELIEF, count)
            };
            self.classes.iter().zip(&held).map(of_class).sum()
        };
        let expected: f64 = self.classes.iter().map(|&(count, share)| count as f64 * share).sum();
        let shown = (pairs.len() as f64 / expected).min(1.0);
        let (whole, part) = (of_labels(1.0), of_labels(shown) - expected.ln_1p() - SIGNIFICANT);
        let visible = if whole < part { shown } else { 1.0 };
        let mut is_held = vec![false; self.class_of.len()];
        pairs.iter().for_each(|pair| is_held[pair[0] as usize] = true);
        let odds = self.class_of.iter().zip(is_held).map(|(&class, is_held)| {
            let ((count, share), others) =
                (self.classes[class], held[class] - usize::from(is_held));
            let kept = CLASS_BELIEF * visible * share + others as f64;
            (kept / (CLASS_BELIEF + (count - 1) as f64 - kept)).ln()
        });

        let outliers = size - pairs.len();
        // An input may also be unusually cluttered.
        let of_count =
            ((1.0 - self.fading) * self.fading.powi(outliers as i32)).max(0.01 / size as f64);
        let of_nodes = (of_count * size as f64).ln() - rising(outliers as f64 + 1.0, pairs.len());
        let crowd = ((outliers + 1) as f64 * self.fading).ln();
        Expectation { prior: whole.max(part) + of_nodes, odds: odds.collect(), crowd }
    }
}
