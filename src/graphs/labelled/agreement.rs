//! `match_graphs` with the energy `agreement`.

use super::jobs::checked_pair;
use super::networks::as_network;
use super::search::{Wish, cheapest_edits};
use crate::base::{Matching, MatrixRef, Result, Run, invalid, matched_pairs, or_if_stopped};
use crate::graphs::confidence::{network_confidences, network_fits};
use crate::graphs::outcome::Match;
use crate::graphs::settings::NAMES;
use crate::options::Options;
use crate::problem::labelled::{EditCosts, Labelled};
use crate::problem::{Network, Problem};
use crate::solve::Confidences;

/// The map under which most nodes and entries have equal labels.
pub fn by_agreement(matrices: [MatrixRef; 2], options: &Options, run: &Run) -> Result<Match> {
    if matches!(options.matching, Matching::OneSided | Matching::Partial) {
        let matching = options.matching;
        return Err(invalid!(
            "matching is {matching}, but agreement gives each node a partner of its own; common_subgraph leaves nodes out"
        ));
    }
    let [a, b] = &checked_pair(matrices, options, run)?;
    let problem = Problem::new(matrices, NAMES, options.matching, options, run)?;
    // Leaving a node out must cost more than any pair.
    let finite =
        problem.linear.iter().flat_map(|linear| linear.values()).filter(|cost| cost.is_finite());
    let dearest = finite.fold(0.0, |most: f64, &cost| most.max(cost));
    let costs = EditCosts::flat([1.0, 1.0 + dearest.ceil(), 1.0, 0.5], true);
    let pair = &Labelled::new(&problem, [a, b], costs, run)?;
    let found = cheapest_edits(pair, Wish::new(options), &run.part(0.0, 0.9))?;

    let map = pair.named(&found.map);
    let weigh = |network: &Network| {
        network_confidences(network, &map, &network_fits(network, &map, run)?, run)
    };
    let unsure = Confidences::of_fixed(&problem.nodes.fixed, &map);
    let sure = or_if_stopped(as_network(pair, options.seed, weigh, run), Some(unsure))?;
    let is_alike =
        |&(i, j): &(usize, usize)| options.source_labels.is_some() && a.labels[i] == b.labels[j];
    let energy = problem.value(&map, run) - matched_pairs(&map).filter(is_alike).count() as f64;
    let is_whole = matched_pairs(&map).count() == a.nodes().min(b.nodes());
    Ok(Match {
        lower_bound: is_whole.then_some(energy - (found.distance - found.lower_bound)),
        optimal: is_whole && found.is_optimal,
        ..Match::new(map, energy, run).with(sure)
    })
}
