//! Stops and the limit on memory.

use std::sync::Arc;

use pcgm::{
    Error, Match, Matching, Matrix, Options, Progress, Result, StopReason, match_graphs, solve_qap,
};

use crate::networks::directed;
use crate::reference::*;

type Job = fn(&Matrix, &Matrix, &Options) -> Result<Match>;
const GRAPHS: Job = |a, b, options| match_graphs(a, b, options);
const QAP: Job = |a, b, options| solve_qap(a, b, options);

#[test]
fn a_cancel_in_any_stage_gives_a_valid_map() {
    let mut random = random(1);
    let (a, b) = (directed(200, 5.0, &mut random), directed(200, 5.0, &mut random));
    let (x, y) = (cloud(60, 2, &mut random), cloud(60, 2, &mut random));
    for (job, a, b, matching, stage) in [
        (GRAPHS, &a, &b, Matching::Bijective, "following the path"),
        (GRAPHS, &a, &b, Matching::Bijective, "exchanging pairs"),
        (GRAPHS, &x, &y, Matching::Partial, "matching"),
        (QAP, &x, &y, Matching::Bijective, "exchanging pairs"),
    ] {
        let watch = move |now: Progress| now.stage != stage;
        let options = Options { matching, progress: Some(Arc::new(watch)), ..plain() };
        let found = job(a, b, &options).unwrap();
        assert!(
            found.stop_reason == StopReason::Cancelled && is_valid(&found.map, b.rows(), matching)
        );
    }
}

#[test]
fn a_problem_above_the_memory_limit_is_refused() {
    let a = directed(300, 3.0, &mut random(2));
    for (job, matching) in
        [(GRAPHS, Matching::Auto), (GRAPHS, Matching::Partial), (QAP, Matching::Auto)]
    {
        let options = Options { matching, memory_limit: Some(1e5), ..plain() };
        assert!(matches!(job(&a, &a, &options), Err(Error::OutOfMemory(_))));
    }
}
