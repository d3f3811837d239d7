//! What a batch stores of each finished target, as a line of JSON.

use std::path::Path;

use serde_json::{Value, from_value, json};

use crate::base::{Result, Run};
use crate::io::file::{failure_at, load};
use crate::io::outputs::{Digest, Outputs};
use crate::landmarks::LandmarkTransfer;

/// Version 0.1.0 stored only `inputs` and `found`, so there the rest is empty. Where a record
/// has no confidence, that is NaN.
#[derive(Clone)]
pub struct TargetRecord {
    /// The fingerprints of all else that the result depends on, and of the target.
    pub inputs: Value,
    pub found: LandmarkTransfer,
    /// The target's file name.
    pub name: String,
    pub labels: Vec<String>,
    /// That of the landmark file, as it was written.
    pub digest: Digest,
    /// The same for the targets that were last seen in one folder. A path would not outlive a move.
    pub siblings: Digest,
}

impl TargetRecord {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let record: Value = serde_json::from_slice(bytes).ok()?;
        let (points, spread, mirrored, bent): (Vec<[_; 3]>, Vec<_>, Vec<_>, _) =
            from_value(record["result"].clone()).ok()?;
        // JSON has null for NaN.
        let real = |x: Option<f64>| x.unwrap_or(f64::NAN);
        let points: Vec<_> = points.into_iter().map(|point| point.map(real)).collect();
        let spread: Vec<_> = spread.into_iter().map(real).collect();
        let confidence = from_value::<Vec<_>>(record["confidence"].clone()).unwrap_or_default();
        let confidence = (0..points.len()).map(|at| real(confidence.get(at).copied().flatten()));
        let mirror_fits_better = from_value(record["mirror_fits_better"].clone());
        let mirror_fits_better = mirror_fits_better.unwrap_or(vec![false; mirrored.len()]);
        let confidence = confidence.collect();
        let text = |key: &str| record[key].as_str().unwrap_or_default().to_owned();
        (points.len() == spread.len()).then(|| Self {
            inputs: record["inputs"].clone(),
            found: LandmarkTransfer {
                points,
                spread,
                mirrored,
                bent,
                confidence,
                mirror_fits_better,
            },
            name: text("name"),
            labels: from_value(record["labels"].clone()).unwrap_or_default(),
            digest: text("digest"),
            siblings: text("siblings"),
        })
    }

    pub fn read(path: &Path) -> Option<Self> {
        Self::parse(&load(path, &Run::serial()).ok()?)
    }

    pub fn write(&self, path: &Path, outputs: &Outputs) -> Result<()> {
        let Self { inputs, found, name, labels, digest, siblings } = self;
        let record = json!({
            "inputs": inputs,
            "result": [found.points, found.spread, found.mirrored, found.bent],
            "confidence": found.confidence,
            "mirror_fits_better": found.mirror_fits_better,
            "name": name,
            "labels": labels,
            "digest": digest,
            "siblings": siblings,
        });
        let is_sound = Self::read(path).is_some();
        outputs
            .write_store(path, is_sound, |file| writeln!(file, "{record}"))
            .map_err(failure_at(path))
    }
}
