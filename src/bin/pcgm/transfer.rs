//! `pcgm transfer`.

use std::path::PathBuf;

use pcgm::io::{TransferBatch, TransferFiles, transfer_files};
use pcgm::{LandmarkTransfer, Result};
use serde_json::json;

use crate::doubt::{OTHER_SIDE, SURE};
use crate::session::{Report, Session};

/// How many landmarks of one target the summary names.
const NAMED: usize = 5;

pub fn batch(session: &Session) -> Result<Report> {
    let templates = session.paths("template");
    let files = TransferFiles {
        templates: templates.as_chunks().0.iter().map(|pair| pair.map(PathBuf::from)).collect(),
        targets: session.paths("targets").into_iter().map(PathBuf::from).collect(),
        out: session.paths("out")[0].into(),
        format: session.arguments.get_one("format").cloned().expect("it has a default"),
    };
    let batch = transfer_files(&files, &session.options(0.0, 1.0))?;
    let TransferBatch { labels, targets, computed } = &batch;
    let (mut done, mut skipped, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (name, outcome) in targets {
        match outcome {
            Ok(found) => done.push(json!({
                "name": name,
                "points": found.points,
                "spread": found.spread,
                "confidence": found.confidence,
                "mirrored": found.mirrored,
                "mirror_fits_better": found.mirror_fits_better,
                "bent": found.bent,
            })),
            Err(error) => {
                skipped.push(json!({"name": name, "error": error.to_string()}));
                failures.push(format!("left out {name}: {error}"));
            }
        }
    }

    let mut text = format!("targets   {}, of which {computed} were computed now\n", done.len());
    text += &format!("landmarks {} each, in {}\n", labels.len(), files.out.display());
    let found = targets.iter().filter_map(|(name, outcome)| Some((name, outcome.as_ref().ok()?)));
    let of_target =
        |(name, found)| doubts(found, labels).into_iter().map(move |doubt| (name, doubt));
    let checks: Vec<_> = found.flat_map(of_target).collect();
    for (name, doubt) in &checks {
        text += &format!("check     {name}: {doubt}\n");
    }
    if checks.is_empty() && !done.is_empty() {
        text += &format!("check     nothing: every landmark has a confidence of {SURE} or more\n");
    }
    let json = json!({
        "check": Vec::from_iter(checks.iter().map(|(name, why)| json!({"name": name, "why": why}))),
        "labels": labels,
        "targets": done,
        "computed": computed,
        "skipped": skipped,
        "seconds": session.seconds(),
    });
    Ok(Report { text, json, failures })
}

/// What to look at on one target, in words.
fn doubts(found: &LandmarkTransfer, labels: &[String]) -> Vec<String> {
    let (missing, placed): (Vec<_>, Vec<_>) =
        (0..labels.len()).partition(|&at| found.points[at][0].is_nan());
    let mut unsure: Vec<_> =
        placed.iter().copied().filter(|&at| found.confidence[at] < SURE).collect();
    unsure.sort_by(|&a, &b| found.confidence[a].total_cmp(&found.confidence[b]));
    let list = |landmarks: &[usize], describe: &dyn Fn(usize) -> String| {
        let named = Vec::from_iter(landmarks.iter().take(NAMED).map(|&at| describe(at))).join(", ");
        let more = if landmarks.len() > NAMED { ", …" } else { "" };
        format!("{} of {} landmarks: {named}{more}", landmarks.len(), labels.len())
    };
    let with_confidence = |at: usize| format!("{} ({:.2})", labels[at], found.confidence[at]);
    let doubts = [
        found.mirror_fits_better.contains(&true).then(|| OTHER_SIDE.into()),
        (!unsure.is_empty())
            .then(|| format!("low confidence in {}", list(&unsure, &with_confidence))),
        (!missing.is_empty())
            .then(|| format!("no place for {}", list(&missing, &|at| labels[at].clone()))),
        placed.iter().any(|&at| found.confidence[at].is_nan()).then(|| {
            "an earlier version placed it, with no confidence; remove its file to place it anew"
                .into()
        }),
    ];
    doubts.into_iter().flatten().collect()
}
