//! Landmarks for a whole folder of meshes, from files to files.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, from_value, json};

use super::file::{in_file, load, write_file};
use super::landmarks::{Landmarks, read_landmarks_within, write_landmarks};
use super::mesh::folder::mesh_files;
use super::mesh::read_mesh_within;
use super::spreadsheet::{as_text, write_table};
use crate::base::{Error, Result, Run, invalid};
use crate::collection::fingerprint::{self, Fingerprint};
use crate::geometry::Mesh;
use crate::landmarks::{LandmarkTransfer, Templates};
use crate::options::{Job, Options};

/// The endings of the landmark files that can be written.
pub const LANDMARK_FORMATS: [&str; 4] = ["mrk.json", "fcsv", "tps", "csv"];
const SPREAD_TABLE: &str = "spread.csv";
/// The subfolder with a record for each finished target, by which a later run knows it.
const RECORDS: &str = "done";

/// The files of [`transfer_files`].
#[derive(Clone, Debug)]
pub struct TransferFiles {
    /// The mesh and the landmark file of each template.
    pub templates: Vec<[PathBuf; 2]>,
    /// Meshes, or folders of them.
    pub targets: Vec<PathBuf>,
    /// The folder that gets each target's landmarks, and `spread.csv`.
    pub out: PathBuf,
    /// The ending of the landmark files: `mrk.json`, `fcsv`, `tps` or `csv`.
    pub format: String,
}

/// What [`transfer_files`] did.
#[derive(Clone, Debug)]
pub struct TransferBatch {
    /// The landmarks' names, from the first template.
    pub labels: Vec<String>,
    /// Each target's file name, with its landmarks or with what was wrong.
    pub targets: Vec<(String, Result<LandmarkTransfer>)>,
    /// How many targets this call computed. An earlier one had done the others.
    pub computed: usize,
}

/// [`transfer_landmarks`](crate::transfer_landmarks) for many targets, each written as soon as it is
/// done. A target that fails does not hold up the others. A later call passes over those whose
/// inputs are unchanged, so it goes on after a stop, and keeps files that were corrected by hand.
pub fn transfer_files(files: &TransferFiles, options: &Options) -> Result<TransferBatch> {
    let run = Job::TransferLandmarks.begin(options)?;
    let (meshes, landmarks) = read_templates(&files.templates, &run)?;
    let targets = mesh_files(&files.targets)?;
    let outputs = outputs_of(&targets, files)?;
    let pairs: Vec<_> = meshes.iter().zip(landmarks.iter().map(|set| &set.points[..])).collect();
    let name = |at: usize| {
        let [mesh, landmarks] = &files.templates[at];
        format!("{} ({})", mesh.display(), landmarks.display())
    };
    let placer = Placer {
        templates: Templates::new(&pairs, name, options, &run.part(0.0, 0.0))?,
        setup: setup_of(&meshes, &landmarks, options, &run)?,
        labels: &landmarks[0].labels,
        computed: AtomicUsize::new(0),
    };
    let records = files.out.join(RECORDS);
    fs::create_dir_all(&records)
        .map_err(|error| in_file(&records, Error::Io(error.to_string())))?;

    let finished = AtomicUsize::new(0);
    let outcomes = placer.templates.fitting(&run).try_map(targets.len(), |at| {
        run.report(
            "placing landmarks",
            finished.load(Ordering::Relaxed) as f64 / targets.len() as f64,
        );
        let outcome = placer.place(&targets[at], &outputs[at], &run.quiet());
        finished.fetch_add(1, Ordering::Relaxed);
        match outcome {
            Err(Error::Stopped(reason)) => Err(Error::Stopped(reason)),
            outcome => {
                Ok((targets[at].file_name().unwrap_or_default().to_string_lossy().into(), outcome))
            }
        }
    })?;
    let computed = placer.computed.into_inner();
    let batch = TransferBatch { labels: landmarks[0].labels.clone(), targets: outcomes, computed };
    // An empty result must not replace that of an earlier run.
    if batch.spreads().next().is_some() {
        let number =
            |spread: f64| if spread.is_nan() { "NA".into() } else { format!("{spread:?}") };
        let rows =
            batch.spreads().map(|(name, label, x)| vec![as_text(name), as_text(label), number(x)]);
        write_table(&files.out.join(SPREAD_TABLE), &["name", "landmark", "spread"], rows)?;
    }
    Ok(batch)
}

impl TransferBatch {
    /// The target, the label and the spread of every landmark.
    pub fn spreads(&self) -> impl Iterator<Item = (&str, &str, f64)> {
        self.targets.iter().flat_map(|(name, outcome)| {
            let spreads = outcome.iter().flat_map(|found| &found.spread);
            self.labels.iter().zip(spreads).map(|(label, &spread)| (&name[..], &label[..], spread))
        })
    }
}

/// Where two files have the same labels, the later one is put in the order of the first.
fn read_templates(files: &[[PathBuf; 2]], run: &Run) -> Result<(Vec<Mesh>, Vec<Landmarks>)> {
    let (mut meshes, mut sets) = (Vec::new(), Vec::<Landmarks>::new());
    for [mesh, landmarks] in files {
        meshes.push(read_mesh_within(mesh, run)?);
        let set = read_landmarks_within(landmarks, run)?;
        if set.points.is_empty() {
            return Err(in_file(landmarks, Error::Format("holds no landmark".into())));
        }
        sets.push(sets.first().and_then(|first| in_order_of(first, &set)).unwrap_or(set));
    }
    Ok((meshes, sets))
}

fn in_order_of(first: &Landmarks, set: &Landmarks) -> Option<Landmarks> {
    let mut left: HashMap<_, _> = set.labels.iter().zip(&set.points).collect();
    let points =
        first.labels.iter().map(|label| left.remove(label).copied()).collect::<Option<_>>()?;
    (first.points.len() == set.points.len())
        .then(|| Landmarks { points, labels: first.labels.clone() })
}

/// The landmark file of each target. None may be another's, or a template's.
fn outputs_of(targets: &[PathBuf], files: &TransferFiles) -> Result<Vec<PathBuf>> {
    let TransferFiles { templates, out, format, .. } = files;
    if !LANDMARK_FORMATS.contains(&format.as_str()) {
        return Err(invalid!(
            "format is {format:?}, but must be one of {}",
            LANDMARK_FORMATS.join(", ")
        ));
    }
    let inputs: Vec<_> =
        templates.iter().filter_map(|[_, file]| fs::canonicalize(file).ok()).collect();
    let mut taken = HashSet::from([out.join(SPREAD_TABLE)]);
    let output_of = |target: &PathBuf| {
        let output = out.join(target.file_name().unwrap_or("_".as_ref())).with_extension(format);
        if fs::canonicalize(&output).is_ok_and(|output| inputs.contains(&output)) {
            return Err(invalid!("{} is an input, and would be overwritten", output.display()));
        } else if !taken.insert(output.clone()) {
            return Err(invalid!("{} is named for two outputs", output.display()));
        }
        Ok(output)
    };
    targets.iter().map(output_of).collect()
}

/// Stands for everything but the target that a result depends on.
fn setup_of(
    meshes: &[Mesh],
    sets: &[Landmarks],
    options: &Options,
    run: &Run,
) -> Result<Fingerprint> {
    let meshes = meshes.iter().map(|mesh| fingerprint::of_mesh(mesh, run));
    let sets: Vec<_> = sets.iter().map(|set| json!([set.points, set.labels])).collect();
    let choices = [options.metric.map(|x| x.name()), options.mirror.map(|x| x.name())];
    let all = json!([meshes.collect::<Result<Vec<_>>>()?, sets, choices, options.seed]);
    Ok(fingerprint::of_text(&all.to_string()))
}

struct Placer<'a> {
    templates: Templates<'a>,
    setup: Fingerprint,
    labels: &'a [String],
    computed: AtomicUsize,
}

impl Placer<'_> {
    /// Writes the landmarks of `target` to `output`, unless an earlier run has.
    fn place(&self, target: &Path, output: &Path, run: &Run) -> Result<LandmarkTransfer> {
        let mesh = read_mesh_within(target, run)?;
        let inputs = json!([self.setup, fingerprint::of_mesh(&mesh, run)?]);
        let mut path = output.with_file_name(RECORDS).join(output.file_name().unwrap_or_default());
        path.as_mut_os_string().push(".record");
        let earlier = load(&path, run).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let is_current = |record: &Value| record["inputs"] == inputs && output.is_file();
        if let Some(found) = earlier.filter(is_current).and_then(|record| self.recorded(record)) {
            return Ok(found);
        }
        let found = self.templates.transfer(&mesh, &target.display().to_string(), run)?;
        write_landmarks(output, &found.points, Some(self.labels))?;
        let LandmarkTransfer { points, spread, mirrored, bent } = &found;
        let record = json!({"inputs": inputs, "result": [points, spread, mirrored, bent]});
        write_file(path, |file| writeln!(file, "{record}"))?;
        self.computed.fetch_add(1, Ordering::Relaxed);
        Ok(found)
    }

    fn recorded(&self, mut record: Value) -> Option<LandmarkTransfer> {
        // JSON has null for NaN.
        let real = |x: Option<f64>| x.unwrap_or(f64::NAN);
        let (points, spread, mirrored, bent): (Vec<[_; 3]>, Vec<_>, _, _) =
            from_value(record["result"].take()).ok()?;
        let is_whole = [points.len(), spread.len()] == [self.labels.len(); 2];
        let points = points.into_iter().map(|point| point.map(real)).collect();
        is_whole.then(|| LandmarkTransfer {
            points,
            spread: spread.into_iter().map(real).collect(),
            mirrored,
            bent,
        })
    }
}
