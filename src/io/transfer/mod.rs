//! Landmarks for a whole folder of meshes, from files to files.

mod folder;
mod record;
mod upgrade;

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use folder::{BatchFolder, RECORDS, SPREAD_TABLE, record_of};
use record::TargetRecord;
use serde_json::{Value, json};

use super::file::{in_file, make_folder};
use super::landmarks::{Landmarks, read_landmarks_within};
use super::mesh::folder::{mesh_files, meshes_in};
use super::mesh::read_mesh_within;
use super::outputs::{Digest, FileSet, digest_of_bytes, folder_of, require_writable};
use crate::base::{Error, Result, Run, invalid};
use crate::collection::fingerprint::{self, Fingerprint};
use crate::geometry::Mesh;
use crate::landmarks::{LandmarkTransfer, Templates};
use crate::options::{Job, Options};

/// The endings of the landmark files that can be written.
pub const LANDMARK_FORMATS: [&str; 4] = ["mrk.json", "fcsv", "tps", "csv"];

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

impl TargetFiles {
    fn name(&self) -> String {
        self.mesh.file_name().unwrap_or_default().to_string_lossy().into()
    }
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
/// inputs are unchanged, so it goes on after a stop. Landmarks that a person has placed or
/// corrected always stay under their name.
pub fn transfer_files(files: &TransferFiles, options: &Options) -> Result<TransferBatch> {
    let work = TransferWork::new(files, options)?;
    let (templates, run) = (work.prepare(options)?, &work.run);
    let (finished, computed) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let place = |target: &TargetFiles, run: &Run| {
        let mesh = read_mesh_within(&target.mesh, run)?;
        let inputs = work.inputs(&mesh, run)?;
        if let Some(record) = work.recorded(target, &inputs) {
            return work.refresh(target, record);
        }
        let found = templates.transfer(&mesh, &target.mesh.display().to_string(), run)?;
        work.keep(target, inputs, found.clone())?;
        computed.fetch_add(1, Ordering::Relaxed);
        Ok(found)
    };
    let targets = templates.fitting(run).try_map(work.targets.len(), |at| {
        let share = finished.load(Ordering::Relaxed) as f64 / work.targets.len() as f64;
        run.report("placing landmarks", share);
        let outcome = place(&work.targets[at], &run.quiet());
        finished.fetch_add(1, Ordering::Relaxed);
        match outcome {
            Err(Error::Stopped(reason)) => Err(Error::Stopped(reason)),
            outcome => Ok((work.targets[at].name(), outcome)),
        }
    })?;
    work.folder.finish(&files.format)?;
    Ok(TransferBatch { labels: work.labels().to_vec(), targets, computed: computed.into_inner() })
}

/// The targets that [`transfer_files`] would work on. It refuses the same input.
pub fn missing_targets(files: &TransferFiles, options: &Options) -> Result<Vec<TargetFiles>> {
    let work = TransferWork::new(files, options)?;
    work.prepare(options)?;
    let is_missing = |target: &&TargetFiles| {
        let run = &work.run.quiet();
        let recorded = || {
            let inputs = work.inputs(&read_mesh_within(&target.mesh, run).ok()?, run).ok()?;
            work.recorded(target, &inputs)
        };
        !files.out.join(&target.record).is_file() || recorded().is_none()
    };
    let missing = work.targets.iter().filter(is_missing).cloned().collect();
    work.run.check().map(|()| missing)
}

/// Writes the files of the targets whose `records` were made elsewhere, from the same `files`.
pub fn keep_targets(files: &TransferFiles, records: &[u8], options: &Options) -> Result<()> {
    let work = TransferWork::new(files, options)?;
    make_folder(&files.out.join(RECORDS))?;
    for record in records.split(|&byte| byte == b'\n').filter_map(TargetRecord::parse) {
        let target = work.targets.iter().find(|target| target.name() == record.name);
        if let Some(target) = target.filter(|_| work.fits(&record)) {
            work.keep(target, record.inputs, record.found)?;
        }
    }
    Ok(())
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

fn target_files(TransferFiles { targets, format, .. }: &TransferFiles) -> Result<Vec<TargetFiles>> {
    if !LANDMARK_FORMATS.contains(&format.as_str()) {
        let formats = LANDMARK_FORMATS.join(", ");
        return Err(invalid!("format is {format:?}, but must be one of {formats}"));
    }
    let files_of = |mesh: PathBuf| {
        let landmarks = Path::new(mesh.file_name().unwrap_or("_".as_ref())).with_extension(format);
        TargetFiles { mesh, record: record_of(&landmarks), landmarks }
    };
    Ok(mesh_files(targets)?.into_iter().map(files_of).collect())
}

/// For the folder of each target, a digest of the names of its meshes.
fn siblings(targets: &[TargetFiles]) -> HashMap<PathBuf, Digest> {
    let folders: HashSet<_> = targets.iter().map(|target| folder_of(&target.mesh)).collect();
    let with_digest = |folder: PathBuf| {
        let meshes = meshes_in(&folder).unwrap_or_default();
        let names = meshes.iter().filter_map(|mesh| Some(mesh.file_name()?.as_encoded_bytes()));
        (folder, digest_of_bytes(&Vec::from_iter(names).join(&0)))
    };
    folders.into_iter().map(with_digest).collect()
}

/// A batch whose templates have been read.
struct TransferWork<'a> {
    files: &'a TransferFiles,
    run: Run,
    meshes: Vec<Mesh>,
    sets: Vec<Landmarks>,
    targets: Vec<TargetFiles>,
    siblings: HashMap<PathBuf, Digest>,
    sources: FileSet,
    folder: BatchFolder<'a>,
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
        let targets = target_files(files)?;
        let sources = files.templates.iter().flatten();
        let sources = FileSet::new(sources.chain(targets.iter().map(|target| &target.mesh)));
        let names = targets.iter().flat_map(|target| [&target.landmarks, &target.record]);
        let outputs = names.map(|name| files.out.join(name)).chain([files.out.join(SPREAD_TABLE)]);
        sources.require_apart(&Vec::from_iter(outputs))?;
        let (siblings, folder) = (siblings(&targets), BatchFolder::new(&files.out));
        Ok(Self { files, run, meshes, sets, targets, siblings, sources, folder, setup })
    }

    /// Checks and prepares the templates, and then the folder.
    fn prepare(&self, options: &Options) -> Result<Templates<'_>> {
        let points = self.sets.iter().map(|set| &set.points[..]);
        let pairs: Vec<_> = self.meshes.iter().zip(points).collect();
        let name = |at: usize| {
            let [mesh, landmarks] = &self.files.templates[at];
            format!("{} ({})", mesh.display(), landmarks.display())
        };
        let templates = Templates::new(&pairs, name, options, &self.run.part(0.0, 0.0))?;
        make_folder(&self.files.out.join(RECORDS))?;
        require_writable(&[self.files.out.join(SPREAD_TABLE)])?;
        let names: Vec<_> = self.targets.iter().map(TargetFiles::name).collect();
        upgrade::complete_records(&self.folder, &names, self.labels())?;
        self.forget_removed().map(|()| templates)
    }

    /// A target was removed if it is no longer beside an unchanged one that it was last seen with.
    /// Any other that is not in this batch belongs to another.
    fn forget_removed(&self) -> Result<()> {
        let records = self.folder.records()?;
        let by_name: HashMap<_, _> = self.targets.iter().map(|x| (x.name(), &x.mesh)).collect();
        let current: HashSet<_> = self.targets.iter().map(|target| &target.landmarks).collect();
        let mut witnesses = HashMap::<_, Vec<_>>::new();
        for (_, record) in records.iter().filter(|(_, record)| !record.siblings.is_empty()) {
            let mesh = by_name.get(&record.name).map(|mesh| (mesh, &record.inputs[1]));
            witnesses.entry(&record.siblings).or_default().extend(mesh);
        }
        // A name that was not Unicode cannot be looked up.
        let is_gone = |mesh: &Path| {
            !mesh.to_string_lossy().contains(char::REPLACEMENT_CHARACTER)
                && mesh.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound)
        };
        let is_unchanged = |mesh: &Path, fingerprint: &Value| {
            let inputs = read_mesh_within(mesh, &self.run).and_then(|x| self.inputs(&x, &self.run));
            inputs.is_ok_and(|inputs| inputs[1] == *fingerprint)
        };
        for (landmarks, record) in records.iter().filter(|(file, _)| !current.contains(file)) {
            let shows_it_gone = |(mesh, fingerprint): &(&&PathBuf, &Value)| {
                is_gone(&mesh.with_file_name(&record.name)) && is_unchanged(mesh, fingerprint)
            };
            if witnesses.get(&record.siblings).is_some_and(|all| all.iter().any(shows_it_gone)) {
                self.folder.forget(landmarks, record, &self.sources)?;
            }
        }
        self.run.check()
    }

    fn labels(&self) -> &[String] {
        &self.sets[0].labels
    }

    /// Stands for everything that the result on `target` depends on.
    fn inputs(&self, target: &Mesh, run: &Run) -> Result<Value> {
        Ok(json!([self.setup, fingerprint::of_mesh(target, run)?]))
    }

    fn siblings_of(&self, target: &TargetFiles) -> &Digest {
        &self.siblings[&folder_of(&target.mesh)]
    }

    fn keep(&self, target: &TargetFiles, inputs: Value, found: LandmarkTransfer) -> Result<()> {
        let (name, labels, siblings) =
            (target.name(), self.labels().to_vec(), self.siblings_of(target).clone());
        let record = TargetRecord { inputs, found, name, labels, siblings, digest: Digest::new() };
        self.folder.keep(&target.landmarks, record)
    }

    /// The result in `record`, which learns what its target is now called and lies beside.
    fn refresh(&self, target: &TargetFiles, mut record: TargetRecord) -> Result<LandmarkTransfer> {
        let now = (target.name(), self.siblings_of(target).clone(), self.labels().to_vec());
        if (&record.name, &record.siblings, &record.labels) != (&now.0, &now.1, &now.2) {
            (record.name, record.siblings, record.labels) = now;
            self.folder.write_record(&target.landmarks, &record)?;
        }
        Ok(record.found)
    }

    /// Whether `record` is from these templates and options.
    fn fits(&self, record: &TargetRecord) -> bool {
        record.inputs[0] == json!(self.setup) && record.found.points.len() == self.labels().len()
    }

    /// What an earlier run has kept of the same `inputs`.
    fn recorded(&self, target: &TargetFiles, inputs: &Value) -> Option<TargetRecord> {
        self.folder.record(&target.landmarks).filter(|record| {
            record.inputs == *inputs
                && self.fits(record)
                && self.folder.holds(&target.landmarks, record)
        })
    }
}
