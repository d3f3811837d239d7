use super::by_warp::ByWarp;
use super::cloud::{Cloud, SPACE};
use super::completion::complete;
use super::descriptors::pair_costs;
use super::similarity::Similarity;
use super::warp::{Basis, FEWEST_PAIRS};
use super::whole::whole;
use crate::base::{
    Error, Matching, Matrix, Result, Run, StopReason, invalid, matched_pairs, record,
};
use crate::descent::Reduction;
use crate::energy::{AllowedPairs, PairCosts, PairScore};
use crate::options::{Job, Mirror, Options, Scale};
use crate::partial::Neighbourhoods;
use crate::partial::{ByPairs, Finding, Judge, Pair, Search, Setting, map_of, pairs_of};

/// The most points on one side.
const MOST_POINTS: usize = 100_000;
/// Pairs of points that take a few milliseconds to go through.
const FRAME_PAIRS: usize = 300_000;
/// With `scale` = keep, the sizes of the matched points differ by at most this factor.
const SAME_SIZE: f64 = 1.25;

record! {
    /// The answer of [`match_points`].
    #[derive(Clone, Debug, PartialEq)]
    pub struct PointMatch {
        /// For each source point its target, or [`UNMATCHED`](crate::UNMATCHED).
        pub map: Vec<u32>,
        /// For each source point, the estimated probability that its match is right; 0 if it has none.
        pub confidence: Vec<f64>,
        /// The pair score of `map` on the distances, at `scale` and `tolerance`.
        pub energy: f64,
        /// How many times larger the target is.
        pub scale: f64,
        /// The difference, in the source's units, at which two distances stop agreeing.
        pub tolerance: f64,
        /// Whether the matched points are a mirror image.
        pub mirrored: bool,
        /// Why the job ended.
        pub stop_reason: StopReason,
    }
}

/// Matches the rows of `x` (n×d) to those of `y` (m×d), whatever their position, turn and size.
/// Points without a partner stay unmatched, unless the option `matching` says otherwise.
pub fn match_points(x: &Matrix, y: &Matrix, options: &Options) -> Result<PointMatch> {
    let run = Job::MatchPoints.begin(options)?;
    let nodes = check(x, y, options, &run)?;
    match solve(x, y, &nodes, options, &run) {
        // Matching nothing is a valid answer.
        Err(Error::Stopped(_))
            if nodes.matching == Matching::Partial && options.fixed.is_empty() =>
        {
            let (map, confidence) = (nodes.fixed, vec![0.0; x.rows()]);
            let (tolerance, stop_reason) = (options.tolerance.unwrap_or(0.0), run.stop_reason());
            Ok(PointMatch {
                map,
                confidence,
                energy: 0.0,
                scale: 1.0,
                tolerance,
                mirrored: false,
                stop_reason,
            })
        }
        outcome => outcome,
    }
}

fn check(x: &Matrix, y: &Matrix, options: &Options, run: &Run) -> Result<Reduction> {
    let (n, m) = (x.rows(), y.rows());
    if n.max(m) > MOST_POINTS {
        return Err(Error::TooLarge(format!("{} points, of at most {MOST_POINTS}", n.max(m))));
    }
    if n.min(m) > 0 && (x.cols() != y.cols() || x.cols() == 0) {
        let (here, there) = (x.cols(), y.cols());
        return Err(invalid!(
            "X is {n}×{here} and Y is {m}×{there}, but each point must be a row of the same length"
        ));
    }
    let matching =
        if options.matching == Matching::Auto { Matching::Partial } else { options.matching };
    let dense = usize::from(options.linear.is_some() || options.source_descriptors.is_some())
        + usize::from(matches!(matching, Matching::Bijective | Matching::Injective));
    let bytes = Cloud::bytes(n, x.cols())
        + Cloud::bytes(m, y.cols())
        + (n + m) as f64 * (Neighbourhoods::BYTES + Basis::BYTES)
        + 20.0 * (dense * n) as f64 * m as f64
        + 40.0 * options.candidates.as_ref().map_or(0, Vec::len) as f64;
    run.require_memory(&format!("matching {n} points to {m}"), bytes)?;
    x.require_finite("X")?;
    y.require_finite("Y")?;
    Reduction::new(n, m, matching, options)
}

fn solve(
    x: &Matrix,
    y: &Matrix,
    nodes: &Reduction,
    options: &Options,
    run: &Run,
) -> Result<PointMatch> {
    let shape @ (n, m) = (x.rows(), y.rows());
    // A frame's preparation and completion are too short to be worth losing the answer for.
    let steady = &if n * m <= FRAME_PAIRS { run.unstoppable() } else { run.clone() };
    let (costs, shortlist) = pair_costs(shape, options, steady)?;
    let allowed = AllowedPairs::new(shape, costs, &options.fixed);
    let shortlist = shortlist.map(|costs| AllowedPairs::new(shape, costs, &options.fixed));
    let clouds @ [source, target] = [&Cloud::new(x, steady)?, &Cloud::new(y, steady)?];
    let sides = clouds.map(Cloud::affinities);
    let score = PairScore::new(sides, &allowed, steady)?;
    // Distances are divided by this ratio, and must stay finite.
    let ratio = (source.unit / target.unit).clamp(1e-100, 1e100);
    let scale = (ratio, options.scale != Some(Scale::Keep));
    let setting = Setting::new(sides, scale, options.tolerance.map(|t| t / source.unit), steady)?;

    let similarity =
        |pairs: &[Pair]| Similarity::new(clouds.map(|c| &c.coordinates), pairs, |_| 1.0);
    let mirror = options.mirror.unwrap_or(Mirror::Allow);
    let admits = |pairs: &[Pair]| {
        (mirror == Mirror::Allow && setting.scale.is_none()) || {
            let fit = similarity(pairs);
            let resized = |scale: f64| (fit.scale / scale).ln().abs() > SAME_SIZE.ln();
            fit.obeys(mirror) && !(pairs.len() > 2 && setting.scale.is_some_and(resized))
        }
    };
    let whole = |run: &Run| whole(clouds, setting.overall_scale, options.seed, run);
    let shortlist = shortlist.as_ref().map(|allowed| score.restricted_to(allowed));
    let search = |judge: &dyn Judge| {
        Search { setting: &setting, score, shortlist, judge, whole: &whole }.run(options, run)
    };
    let mut findings = Vec::new();
    if x.cols() <= SPACE && n.min(m) >= 2 * FEWEST_PAIRS {
        findings = search(&ByWarp::new(score, &setting, clouds, &admits, steady)?)?;
    }
    if findings.is_empty() {
        let judge = ByPairs { score, setting: &setting, admits: &admits };
        findings = if n.min(m) > 0 { search(&judge)? } else { Vec::new() };
        let best = judge.lowest(&findings, nodes, run)?;
        findings.retain(|other| !best.covers(&other.trial.pairs));
        findings.insert(0, best);
    }

    if matches!(allowed.costs(), PairCosts::Listed(_)) {
        add_other_objects(&mut findings, &allowed);
    }
    let best = &findings[0].trial;
    let map = match nodes.matching {
        Matching::Partial => map_of(&best.pairs, n),
        matching => complete(&score, best, matching, steady)?,
    };
    let (pairs, mut confidence) = (pairs_of(&map), vec![0.0; n]);
    for (i, j) in matched_pairs(&map) {
        let pair = [i as u32, j as u32];
        confidence[i] = if allowed.is_fixed(pair) { 1.0 } else { probability(pair, &findings) };
    }
    let linear: f64 = pairs.iter().map(|&pair| allowed.cost(pair)).sum();
    Ok(PointMatch {
        map,
        confidence,
        energy: score.energy(&pairs, best.gauge, &run.unstoppable())? - linear,
        scale: best.gauge.scale * target.unit / source.unit,
        tolerance: best.gauge.tolerance * source.unit,
        mirrored: similarity(&best.pairs).mirrored.unwrap_or(mirror == Mirror::Require),
        stop_reason: run.stop_reason(),
    })
}

/// Adds to the best finding the real ones on other points: things that move in their own way.
fn add_other_objects(findings: &mut Vec<Finding>, allowed: &AllowedPairs) {
    let mut best = findings.remove(0);
    findings.retain(|other| {
        let apart = best.clashes(&other.trial.pairs) < 0.15 && !best.covers(&other.trial.pairs);
        if apart && other.is_significant() {
            let pairs = allowed.repair([&best.trial.pairs[..], &other.trial.pairs].concat());
            let confidence = |&pair: &Pair| best.confidence_in(pair).or(other.confidence_in(pair));
            best.confidence = pairs.iter().filter_map(confidence).collect();
            best.trial.pairs = pairs;
        }
        !(apart && other.is_significant())
    });
    findings.insert(0, best);
}

/// The probability of `pair`, where the findings compete with each other and with chance.
fn probability(pair: Pair, findings: &[Finding]) -> f64 {
    let most = findings.iter().fold(0.0, |most, finding| finding.evidence.max(most));
    let weight = |finding: &Finding| (finding.evidence - most).exp();
    let support = |finding: &Finding| Some(weight(finding) * finding.confidence_in(pair)?);
    findings.iter().filter_map(support).sum::<f64>()
        / ((-most).exp() + findings.iter().map(weight).sum::<f64>())
}
