//! The lower bound that the numbers of each label and the degrees give.

use super::costs::{EditCosts, LabelCosts};
use super::graph::{LabelledGraph, Tally, count_of};

/// No edit path costs less. One between a graph and another that contains it may cost just this.
pub fn counting_bound([a, b]: [&LabelledGraph; 2], costs: &EditCosts) -> f64 {
    let kept_edges = a.degrees.iter().zip(&b.degrees).map(|(ours, theirs)| ours.min(theirs)).sum();
    let of = |at: usize, costs, most| least_cost([&a.tallies[at], &b.tallies[at]], costs, most);
    let each_entry = if costs.directed { 1.0 } else { 0.5 };
    of(0, costs.nodes, usize::MAX)
        + of(1, costs.edges, usize::MAX)
        + each_entry * of(2, costs.edges, kept_edges)
}

/// If at most `most` pairs are made. It is summed so that nothing cancels where the labels agree.
fn least_cost([ours, theirs]: [&Tally; 2], costs: LabelCosts, most: usize) -> f64 {
    let total = |tally: &Tally| tally.iter().map(|entry| entry.1).sum::<usize>();
    let most = most.min(total(ours)).min(total(theirs));
    // No two different labels save more. Among flat costs any two will do.
    let tried = if matches!(costs, LabelCosts::Flat { .. }) { 2 } else { usize::MAX };
    let pairs = ours.iter().take(tried).flat_map(|x| theirs.iter().take(tried).map(|y| (x.0, y.0)));
    let mixed = pairs.filter(|(x, y)| x != y).map(|(x, y)| costs.saving(x, y)).fold(0.0, f64::max);

    let (mut cost, mut alike, mut least_lead) = (0.0, 0, f64::INFINITY);
    for (side, [own, other]) in [[ours, theirs], [theirs, ours]].into_iter().enumerate() {
        for &(label, count) in own {
            let shared = count.min(count_of(other, label));
            cost += (count - shared) as f64 * costs.alone(side, label);
            if side == 0 && shared > 0 {
                let replaced = costs.alone(0, label) + costs.alone(1, label) - mixed;
                cost += shared as f64 * costs.substitute(label, label).min(replaced);
                least_lead = least_lead.min((costs.saving(label, label) - mixed).max(0.0));
                alike += shared;
            }
        }
    }
    let rest = match alike > most {
        true => (alike - most) as f64 * (mixed + least_lead),
        false => -((most - alike) as f64) * mixed,
    };
    (cost + rest - 1e-14 * (cost.abs() + rest.abs())).max(0.0)
}
