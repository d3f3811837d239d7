//! Partial matching of bare matrices.

use std::borrow::Cow;
use std::sync::Arc;

use super::outcome::Match;
use super::strategy::whole_start;
use super::tuning::LOCAL_ANCHORS;
use crate::base::{Matching, Matrix, Result, Run, invalid};
use crate::descent::{Reduction, isomorphism};
use crate::energy::{Affinities, AllowedPairs, PairCosts, PairScore};
use crate::options::{EnergyKind, Options, Scale};
use crate::partial::{ByPairs, Search, Setting, map_of, pairs_of};

/// The partial matching of the finite square matrices `a` and `b`.
pub fn match_partially(a: &Matrix, b: &Matrix, options: &Options, run: &Run) -> Result<Match> {
    if options.energy != EnergyKind::Distortion {
        return Err(invalid!(
            "energy is {}, but partial matching compares differences",
            options.energy
        ));
    }
    let (n, m) = (a.rows(), b.rows());
    let nodes = Reduction::new(n, m, Matching::Partial, options)?;
    let linear = options.linear.as_deref();
    let costs = linear.map_or(PairCosts::Free, |linear| PairCosts::Dense(Cow::Borrowed(linear)));
    let allowed = AllowedPairs::new((n, m), costs, &options.fixed);
    let sides = [Affinities::Stored(a), Affinities::Stored(b)];
    let score = PairScore::new(sides, &allowed, run)?;
    // A caller's tolerance says that the units are known.
    let fitted = options.scale.map_or(options.tolerance.is_none(), |scale| scale == Scale::Remove);
    let setting = Setting::new(sides, (1.0, fitted), options.tolerance, run)?;
    let whole = |run: &Run| {
        if let Some(copy) = isomorphism(a, b, &options.fixed, run)? {
            return Ok(pairs_of(&copy));
        }
        let unit = setting.profile.spread;
        let a = Matrix::from_fn_in((n, n), run, |i, k| a[(i, k)] / unit)?;
        let entry = |j, l| (b[(j, l)] / unit / setting.overall_scale).clamp(-1e100, 1e100);
        let b = Matrix::from_fn_in((m, m), run, entry)?;
        // This start places every node, so no pair may be quite forbidden.
        let linear =
            linear.map(|linear| linear.map(|cost| cost.min(4.0 * n as f64))).transpose()?;
        let (linear, fixed) = (linear.map(Arc::new), options.fixed.clone());
        let Options { seed, strategy, .. } = *options;
        whole_start(&a, &b, &Options { linear, fixed, seed, strategy, ..Options::default() }, run)
    };
    let judge = ByPairs { score, setting: &setting, admits: &|_| true };
    let search = Search { setting: &setting, score, shortlist: None, judge: &judge, whole: &whole };
    let findings = if n.min(m) > 0 { search.run(options, run)? } else { Vec::new() };
    let best = judge.lowest(&findings, &nodes, run)?.trial;
    Ok(Match {
        map: map_of(&best.pairs, n),
        energy: score.energy(&best.pairs, best.gauge, &run.unstoppable())?,
        scale: Some(best.gauge.scale),
        tolerance: Some(best.gauge.tolerance),
        stop_reason: run.stop_reason(),
    })
}

/// A few pairs around which `a` is found in `b`, in the same units. It finds a part inside a whole
/// where far nodes say nothing of each other, as under a narrow kernel.
pub fn local_start(a: &Matrix, b: &Matrix, seed: u64, run: &Run) -> Result<Option<Vec<u32>>> {
    let allowed = AllowedPairs::new((a.rows(), b.rows()), PairCosts::Free, &[]);
    let sides = [Affinities::Stored(a), Affinities::Stored(b)];
    let (score, setting) =
        (PairScore::new(sides, &allowed, run)?, Setting::new(sides, (1.0, false), None, run)?);
    let judge = ByPairs { score, setting: &setting, admits: &|_| true };
    let search = Search {
        setting: &setting,
        score,
        shortlist: None,
        judge: &judge,
        whole: &|_| Ok(Vec::new()),
    };
    let findings =
        search.run(&Options { seed, starts: Some(LOCAL_ANCHORS), ..Options::default() }, run)?;
    Ok(findings.first().map(|best| map_of(&best.trial.pairs, a.rows())))
}
