//! `pcgm transfer`.

use std::path::PathBuf;

use pcgm::io::{TransferBatch, TransferFiles, transfer_files};
use pcgm::{LandmarkTransfer, Result};
use serde_json::json;

use crate::session::{Report, Session};

/// How many landmarks the summary names as the first to check.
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
            Ok(LandmarkTransfer { points, spread, mirrored, bent }) => done.push(json!({
                "name": name, "points": points, "spread": spread, "mirrored": mirrored, "bent": bent,
            })),
            Err(error) => {
                skipped.push(json!({"name": name, "error": error.to_string()}));
                failures.push(format!("left out {name}: {error}"));
            }
        }
    }

    let mut text = format!("targets   {}, of which {computed} were computed now\n", done.len());
    text += &format!("landmarks {} each, in {}\n", labels.len(), files.out.display());
    let mut spreads: Vec<_> = batch.spreads().filter(|row| !row.2.is_nan()).collect();
    spreads.sort_by(|a, b| b.2.total_cmp(&a.2));
    for (name, label, spread) in spreads.iter().take(NAMED) {
        text += &format!("check     landmark {label} of {name}: spread {spread:.3}\n");
    }
    let json = json!({
        "labels": labels,
        "targets": done,
        "computed": computed,
        "skipped": skipped,
        "seconds": session.seconds(),
    });
    Ok(Report { text, json, failures })
}
