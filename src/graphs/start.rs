//! A map for another job to start from: the first searches of `match_graphs`, without those that
//! back them up. A network is never made dense.

use super::confidence::{network_confidences, network_fits};
use super::matching::{compressed, copy_or, peak_bytes};
use super::settings::{GraphSettings, NAMES};
use super::{search, sparse};
use crate::base::{Matching, MatrixRef, Result, Run};
use crate::options::Options;
use crate::problem::{Network, Problem};

/// The map between the square matrices `given`, and for networks the probability that it is right.
/// `held` bytes are taken already.
pub fn likely_map(
    given: [MatrixRef; 2],
    options: &Options,
    held: f64,
    run: &Run,
) -> Result<(Vec<u32>, Option<f64>)> {
    let entries = [given[0].filled(run)?, given[1].filled(run)?];
    let nodes = given[0].shape().0.max(given[1].shape().0) as f64;
    let is_network = entries[0].max(entries[1]) as f64 <= 0.5 * nodes * nodes;
    let (bytes, _) = peak_bytes(given, entries[0] + entries[1], is_network, options);
    run.require_memory("a start", held + bytes)?;
    let problem = Problem::new(given, NAMES, Matching::Auto, options, run)?;
    if !is_network {
        let [a, b] = [given[0].to_dense()?, given[1].to_dense()?];
        let problem = Problem { graphs: [(&*a).into(), (&*b).into()], ..problem };
        let settings = GraphSettings::new(&Options { starts: Some(1), ..options.clone() });
        let search = |_: Option<&[u32]>| search::dense_first(&problem, &settings, run);
        return Ok((copy_or(&problem, search, run)?, None));
    }
    let [a, b] = [compressed(given[0])?, compressed(given[1])?];
    let problem = &Problem { graphs: [(&*a).into(), (&*b).into()], ..problem };
    let network = &Network::new(problem, problem.graphs, options.seed, run)?;
    let search =
        |_: Option<&[u32]>| Ok(network.named(&sparse::search(network, options.seed, run)?.map));
    let map = copy_or(problem, search, run)?;
    let sure = network_confidences(network, &map, &network_fits(network, &map, run)?, run)?;
    Ok((map, Some(sure.whole)))
}
