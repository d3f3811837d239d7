//! The confidences in a map, in the caller's numbering. A job that was stopped trusts only the
//! fixed pairs.

use crate::base::{Result, Run, UNMATCHED, matched_pairs, or_if_stopped};
use crate::problem::{Network, NetworkMap, Problem};
use crate::solve::{Confidences, fits, of_dense, of_network};

pub fn dense_confidences(problem: &Problem, map: &[u32], run: &Run) -> Result<Confidences> {
    let weighed = run.check().and_then(|()| of_dense(problem, map, &run.quiet()));
    or_if_stopped(weighed, Some(Confidences::of_fixed(&problem.nodes.fixed, map)))
}

/// For each source, the probability that it belongs at its target or at one that fits as well.
pub fn network_fits(network: &Network, map: &[u32], run: &Run) -> Result<Vec<f64>> {
    let weighed = run.check().and_then(|()| fits(&placed(network, map), run));
    let fixed = Confidences::of_fixed(&network.problem.nodes.fixed, map);
    or_if_stopped(weighed.map(|fits| by_name(network, &fits)), Some(fixed.nodes))
}

/// `fits` are those of [`network_fits`], for `map` or for one with more pairs.
pub fn network_confidences(
    network: &Network,
    map: &[u32],
    fits: &[f64],
    run: &Run,
) -> Result<Confidences> {
    let of_source = |&i: &u32| if map[i as usize] == UNMATCHED { 0.0 } else { fits[i as usize] };
    let fits: Vec<f64> = network.source.names.iter().map(of_source).collect();
    let weighed = run.check().and_then(|()| of_network(&placed(network, map), &fits, run));
    let named = weighed.map(|sure| Confidences { nodes: by_name(network, &sure.nodes), ..sure });
    or_if_stopped(named, Some(Confidences::of_fixed(&network.problem.nodes.fixed, map)))
}

fn placed<'a>(network: &'a Network, map: &[u32]) -> NetworkMap<'a> {
    NetworkMap::new(network, matched_pairs(&network.placed(map)))
}

fn by_name(network: &Network, values: &[f64]) -> Vec<f64> {
    network.source.places.iter().map(|&i| values[i as usize]).collect()
}
