//! Landmarks for a whole folder of meshes, from files to files.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, from_value, json};

use super::file::{in_file, load, make_folder, write_file};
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

/// A target, and the two files that it gets below the folder `out`.
#[derive(Clone)]
pub struct TargetFiles {
    pub mesh: PathBuf,
    pub landmarks: PathBuf,
    /// It is written last.
    pub record: PathBuf,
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
    let work = TransferWork::new(files, options)?;
    let (templates, run) = (work.prepare(options)?, &work.run);
    let (finished, computed) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let place = |target: &TargetFiles, run: &Run| {
        let mesh = read_mesh_within(&target.mesh, run)?;
        let inputs = work.inputs(&mesh, run)?;
        if let Some(found) = work.recorded(target, &inputs, run) {
            return Ok(found);
        }
        let found = templates.transfer(&mesh, &target.mesh.display().to_string(), run)?;
        work.keep(target, &inputs, &found)?;
        computed.fetch_add(1, Ordering::Relaxed);
        Ok(found)
    };
    let targets = templates.fitting(run).try_map(work.targets.len(), |at| {
        let share = finished.load(Ordering::Relaxed) as f64 / work.targets.len() as f64;
        run.report("placing landmarks", share);
        let outcome = place(&work.targets[at], &run.quiet());
        finished.fetch_add(1, Ordering::Relaxed);
        let name = work.targets[at].mesh.file_name().unwrap_or_default();
        match outcome {
            Err(Error::Stopped(reason)) => Err(Error::Stopped(reason)),
            outcome => Ok((name.to_string_lossy().into(), outcome)),
        }
    })?;
    let labels = work.labels().to_vec();
    let batch = TransferBatch { labels, targets, computed: computed.into_inner() };
    batch.write_spreads(&files.out.join(SPREAD_TABLE)).map(|()| batch)
}

/// The targets that [`transfer_files`] would work on. It refuses the same input.
pub fn missing_targets(files: &TransferFiles, options: &Options) -> Result<Vec<TargetFiles>> {
    let work = TransferWork::new(files, options)?;
    work.prepare(options)?;
    let is_missing = |target: &&TargetFiles| {
        let run = &work.run.quiet();
        let recorded = || {
            let inputs = work.inputs(&read_mesh_within(&target.mesh, run).ok()?, run).ok()?;
            work.recorded(target, &inputs, run)
        };
        !files.out.join(&target.record).is_file() || recorded().is_none()
    };
    let missing = work.targets.iter().filter(is_missing).cloned().collect();
    work.run.check().map(|()| missing)
}

impl TransferBatch {
    /// The target, the label and the spread of every landmark.
    pub fn spreads(&self) -> impl Iterator<Item = (&str, &str, f64)> {
        self.targets.iter().flat_map(|(name, outcome)| {
            let spreads = outcome.iter().flat_map(|found| &found.spread);
            self.labels.iter().zip(spreads).map(|(label, &spread)| (&name[..], &label[..], spread))
        })
    }

    fn write_spreads(&self, path: &Path) -> Result<()> {
        // An empty result must not replace that of an earlier run.
        if self.spreads().next().is_none() {
            return Ok(());
        }
        let number = |x: f64| if x.is_nan() { "NA".into() } else { format!("{x:?}") };
        let row = |(name, label, spread)| vec![as_text(name), as_text(label), number(spread)];
        write_table(path, &["name", "landmark", "spread"], self.spreads().map(row))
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

/// The files of each target. Its landmarks must not replace another's, or a template's.
fn target_files(files: &TransferFiles) -> Result<Vec<TargetFiles>> {
    let TransferFiles { templates, targets, out, format } = files;
    if !LANDMARK_FORMATS.contains(&format.as_str()) {
        let formats = LANDMARK_FORMATS.join(", ");
        return Err(invalid!("format is {format:?}, but must be one of {formats}"));
    }
    let inputs: Vec<_> =
        templates.iter().filter_map(|[_, file]| fs::canonicalize(file).ok()).collect();
    let mut taken = HashSet::from([out.join(SPREAD_TABLE)]);
    let files_of = |mesh: PathBuf| {
        let landmarks = Path::new(mesh.file_name().unwrap_or("_".as_ref())).with_extension(format);
        let output = out.join(&landmarks);
        if fs::canonicalize(&output).is_ok_and(|output| inputs.contains(&output)) {
            return Err(invalid!("{} is an input, and would be overwritten", output.display()));
        } else if !taken.insert(output.clone()) {
            return Err(invalid!("{} is named for two outputs", output.display()));
        }
        let mut record = Path::new(RECORDS).join(&landmarks);
        record.as_mut_os_string().push(".record");
        Ok(TargetFiles { mesh, landmarks, record })
    };
    mesh_files(targets)?.into_iter().map(files_of).collect()
}

/// A batch whose templates have been read.
struct TransferWork<'a> {
    files: &'a TransferFiles,
    run: Run,
    meshes: Vec<Mesh>,
    sets: Vec<Landmarks>,
    targets: Vec<TargetFiles>,
    /// Stands for everything but the target that a result depends on.
    setup: Fingerprint,
}

impl<'a> TransferWork<'a> {
    fn new(files: &'a TransferFiles, options: &Options) -> Result<Self> {
        let run = Job::TransferLandmarks.begin(options)?;
        let (meshes, sets) = read_templates(&files.templates, &run)?;
        let shapes = meshes.iter().map(|mesh| fingerprint::of_mesh(mesh, &run));
        let points: Vec<_> = sets.iter().map(|set| json!([set.points, set.labels])).collect();
        let choices = [options.metric.map(|x| x.name()), options.mirror.map(|x| x.name())];
        let setup = json!([shapes.collect::<Result<Vec<_>>>()?, points, choices, options.seed]);
        let setup = fingerprint::of_text(&setup.to_string());
        Ok(Self { files, run, meshes, sets, targets: target_files(files)?, setup })
    }

    /// Checks and prepares the templates, and makes the folders.
    fn prepare(&self, options: &Options) -> Result<Templates<'_>> {
        let points = self.sets.iter().map(|set| &set.points[..]);
        let pairs: Vec<_> = self.meshes.iter().zip(points).collect();
        let name = |at: usize| {
            let [mesh, landmarks] = &self.files.templates[at];
            format!("{} ({})", mesh.display(), landmarks.display())
        };
        let templates = Templates::new(&pairs, name, options, &self.run.part(0.0, 0.0))?;
        make_folder(&self.files.out.join(RECORDS)).map(|()| templates)
    }

    fn labels(&self) -> &[String] {
        &self.sets[0].labels
    }

    /// Stands for everything that the result on `target` depends on.
    fn inputs(&self, target: &Mesh, run: &Run) -> Result<Value> {
        Ok(json!([self.setup, fingerprint::of_mesh(target, run)?]))
    }

    fn keep(&self, target: &TargetFiles, inputs: &Value, found: &LandmarkTransfer) -> Result<()> {
        let (out, LandmarkTransfer { points, spread, mirrored, bent }) = (&self.files.out, found);
        write_landmarks(out.join(&target.landmarks), points, Some(self.labels()))?;
        let record = json!({"inputs": inputs, "result": [points, spread, mirrored, bent]});
        write_file(out.join(&target.record), |file| writeln!(file, "{record}"))
    }

    /// What an earlier run has kept of the same `inputs`.
    fn recorded(
        &self,
        target: &TargetFiles,
        inputs: &Value,
        run: &Run,
    ) -> Option<LandmarkTransfer> {
        let bytes = load(&self.files.out.join(&target.record), run).ok()?;
        let record: Value = serde_json::from_slice(&bytes).ok()?;
        let (points, spread, mirrored, bent): (Vec<[_; 3]>, Vec<_>, _, _) =
            from_value(record["result"].clone()).ok()?;
        let is_current = record["inputs"] == *inputs
            && self.files.out.join(&target.landmarks).is_file()
            && [points.len(), spread.len()] == [self.labels().len(); 2];
        // JSON has null for NaN.
        let real = |x: Option<f64>| x.unwrap_or(f64::NAN);
        let points = points.into_iter().map(|point| point.map(real)).collect();
        let spread = spread.into_iter().map(real).collect();
        is_current.then_some(LandmarkTransfer { points, spread, mirrored, bent })
    }
}
