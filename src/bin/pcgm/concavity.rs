//! `pcgm concavity`.

use pcgm::internal::Job;
use pcgm::{ConvexityBound, Kernel, Options, Result, convexity_bound, sample_kernel};
use serde_json::{Value, json};

use crate::session::{Report, Session};

pub fn table(session: &Session) -> Result<Report> {
    let meshes = session.read_pair()?;
    let dimension = session.arguments.get_one("dimension").copied().unwrap_or(1);
    let kernels =
        session.options(0.0, 0.0).kernel.map_or(Kernel::ALL.to_vec(), |kernel| vec![kernel]);
    let (mut lines, mut rows, mut samples, mut last_column) = (String::new(), Vec::new(), 0, "");
    for (number, &kernel) in kernels.iter().enumerate() {
        let at = |share: f64| (number as f64 + share) / kernels.len() as f64;
        let options = |job: Job, from, to| {
            job.own(&Options { kernel: Some(kernel), ..session.options(at(from), at(to)) })
        };
        let a = sample_kernel(&meshes[0], &options(Job::SampleKernel, 0.0, 0.25))?.matrix;
        let b = sample_kernel(&meshes[1], &options(Job::SampleKernel, 0.25, 0.5))?.matrix;
        samples = a.rows().min(b.rows());
        let (a, b) = (a.leading(samples, samples)?, b.leading(samples, samples)?);
        let found = convexity_bound(&a, &b, dimension, &options(Job::ConvexityBound, 0.5, 1.0))?;
        session.require_uninterrupted()?;

        let [bound, probability] = [found.log_bound, found.log_probability].map(from_logarithm);
        let estimate = found.estimate.map_or(String::new(), |share| from_logarithm(share.ln()));
        last_column = if found.estimate.is_some() { "estimate" } else { last_column };
        let concave = if found.concave { "yes" } else { "no" };
        lines += &row([kernel.name(), concave, &bound, &probability, &estimate]);
        rows.push(as_json(kernel, &found));
    }
    Ok(Report {
        text: row(["kernel", "concave", "bound", "probability", last_column]) + &lines,
        json: json!({"samples": samples, "dimension": dimension, "kernels": rows}),
        failures: Vec::new(),
    })
}

fn row([kernel, concave, bound, probability, estimate]: [&str; 5]) -> String {
    let cells = format!("{kernel:<13} {concave:<8} {bound:>12} {probability:>12} {estimate:>10}");
    format!("{}\n", cells.trim_end())
}

fn as_json(kernel: Kernel, found: &ConvexityBound) -> Value {
    json!({
        "kernel": kernel.name(),
        "concave": found.concave,
        "bound": found.bound,
        "log_bound": found.log_bound,
        "t": found.t,
        "epsilon": found.epsilon,
        "probability": found.probability,
        "log_probability": found.log_probability,
        "estimate": found.estimate,
        "positive": found.positive,
        "negative": found.negative,
        "zero": found.zero,
    })
}

/// A probability to two or three digits, however far below the smallest double it is.
fn from_logarithm(logarithm: f64) -> String {
    let power = logarithm / std::f64::consts::LN_10;
    if power == f64::NEG_INFINITY {
        "0".into()
    } else if power >= -3.0 {
        format!("{:.4}", logarithm.exp())
    } else {
        // What would round to 10.0 belongs to the next power.
        let exponent = (power - 0.995f64.log10()).floor();
        format!("{:.1}e{exponent}", 10f64.powf(power - exponent))
    }
}
