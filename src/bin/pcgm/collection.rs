//! `pcgm collection`.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use pcgm::internal::{CollectionJob, Specimen, StudyFolder, all_pairs};
use pcgm::io::{Label, mesh_files, read_mesh_within};
use pcgm::{Collection, Error, Result, Run, StopReason, UNMATCHED};
use serde_json::{Value, json};

use crate::doubt::{OTHER_SIDE, SURE};
use crate::errors::file_error;
use crate::labels::labels;
use crate::session::{Report, Session, repairs_as_json};

pub fn study(session: &Session) -> Result<Report> {
    let (files, folder) = (mesh_files(&session.paths("files"))?, session.paths("out")[0]);
    let table = session.paths("labels").pop();
    let labels = labels(&files, table)?;
    let template = session.paths("template").pop();
    template.map(|template| position_of(template, &files)).transpose()?;
    let mut job = CollectionJob::for_all_pairs(files.len(), &session.options(0.0, 1.0))?;
    let inputs = session.inputs(files.iter().map(PathBuf::as_path).chain(table));
    let study = StudyFolder::open(folder, &labels, inputs)?;
    let store = study.pairs(&mut job)?;

    let Readable { shapes, files, labels, skipped, failures } =
        Readable::among(files, labels, &job)?;
    job.template = template.map(|template| position_of(template, &files)).transpose()?;
    let (text, mut json) = match session.arguments.get_one::<(usize, usize)>("part") {
        Some(&(part, parts)) => {
            let pairs: Vec<_> =
                all_pairs(shapes.len())?.into_iter().skip(part - 1).step_by(parts).collect();
            store.match_pairs(&mut job, &shapes, &pairs)?;
            let (pairs, computed) = (pairs.len(), job.computed);
            let text =
                format!("part {part} of {parts}: {pairs} pairs, {computed} of them computed now");
            (text, json!({"pairs": pairs, "computed": computed}))
        }
        None => {
            let meshes = |at: usize, run: &Run| read_mesh_within(&files[at], run).map(Cow::Owned);
            let found = store.finish(job, shapes, &meshes)?;
            session.require_uninterrupted()?;
            let mut text = summary(&found, &labels);
            if study.write(&found, &labels, &meshes, &session.options(1.0, 1.0))? {
                text +=
                    &format!("wrote     pca.svg, specimens.csv and more in {}\n", folder.display());
            }
            (text + &checks(&found, &labels), as_json(&found, &labels))
        }
    };
    json["skipped"] = skipped.into();
    json["seconds"] = session.seconds().into();
    Ok(Report { text, json, failures })
}

/// Which of `files` is `template`, by its path or else by its name.
fn position_of(template: &Path, files: &[PathBuf]) -> Result<usize> {
    let same_path = fs::canonicalize(template).ok().and_then(|path| {
        files.iter().position(|file| fs::canonicalize(file).is_ok_and(|file| file == path))
    });
    let same_name = || files.iter().position(|file| file.file_name() == Some(template.as_os_str()));
    let cause = "is the template, but is not among the shapes that can be read";
    same_path.or_else(same_name).ok_or_else(|| file_error(template, cause))
}

/// The shapes that could be prepared, and what was wrong with the others.
#[derive(Default)]
struct Readable {
    shapes: Vec<Specimen>,
    files: Vec<PathBuf>,
    labels: Vec<Label>,
    skipped: Vec<Value>,
    failures: Vec<String>,
}

impl Readable {
    fn among(files: Vec<PathBuf>, labels: Vec<Label>, job: &CollectionJob) -> Result<Self> {
        let prepared = job.prepare(files.len(), |at, run| {
            Ok((files[at].display().to_string(), Cow::Owned(read_mesh_within(&files[at], run)?)))
        })?;
        let mut all = Self::default();
        for ((shape, file), label) in prepared.into_iter().zip(files).zip(labels) {
            match shape {
                Ok(shape) => {
                    all.shapes.push(shape);
                    all.files.push(file);
                    all.labels.push(label);
                }
                Err(error) => {
                    all.skipped.push(json!({"name": label.name, "error": error.to_string()}));
                    all.failures.push(format!("left out {}: {error}", label.name));
                }
            }
        }
        // An empty result must not replace that of an earlier run.
        match all.shapes.is_empty() {
            true => Err(Error::Io(format!("no shape could be read\n{}", all.failures.join("\n")))),
            false => Ok(all),
        }
    }
}

fn summary(found: &Collection, labels: &[Label]) -> String {
    let Collection { computed, mended, doubtful, stop_reason, .. } = found;
    let (count, name) = (labels.len(), |shape: usize| &labels[shape].name);
    let pairs = count * (count - 1) / 2;
    let mirrored = found.mirrored.iter().filter(|&&is| is).count();
    let mut text = format!("shapes    {count}, of which {mirrored} are mirror images\n");
    let ungrouped = labels.iter().filter(|label| label.group.is_empty() && label.time.is_none());
    if let ungrouped @ [first, ..] = &ungrouped.collect::<Vec<_>>()[..]
        && ungrouped.len() < count
    {
        text += &format!("no label  {}, such as {}\n", ungrouped.len(), first.name);
    }
    text += &format!("pairs     {pairs}, of which {computed} were computed now\n");
    text += &match stop_reason {
        StopReason::Converged => {
            format!("mended    {mended}, and {} stay in doubt\n", doubtful.len())
        }
        _ => format!("mended    {mended}, until the time limit; run again to finish\n"),
    };
    let suggested = found.suggested_templates.iter().map(|&shape| name(shape as usize).as_str());
    text += &format!("template  {}\n", name(found.template_shape as usize));
    text + &format!("landmark  {}, if any by hand\n", suggested.collect::<Vec<_>>().join(", "))
}

/// A line for each thing that a person should look at.
fn checks(found: &Collection, labels: &[Label]) -> String {
    let mut text = String::new();
    for (shape, label) in labels.iter().enumerate() {
        let (original, sure) =
            (labels.get(found.duplicate_of[shape] as usize), found.confidence[shape]);
        let is_unsure = sure < SURE && found.stop_reason == StopReason::Converged;
        let faults = [
            is_unsure
                .then(|| format!("has a low confidence ({sure:.2}), so its points may be wrong")),
            found.mirror_fits_better[shape]
                .then(|| format!("is unlike the template: {OTHER_SIDE}")),
            found.broken[shape].then(|| "fits the template badly; is it broken?".into()),
            original.map(|original| format!("repeats {}", original.name)),
            found.other_unit[shape].then(|| "seems to be in another unit".into()),
        ];
        for fault in faults.into_iter().flatten() {
            text += &format!("check     {} {fault}\n", label.name);
        }
    }
    text
}

fn as_json(found: &Collection, labels: &[Label]) -> Value {
    let count = labels.len();
    let rows = |matrix: &pcgm::Matrix| json!((0..count).map(|i| matrix.row(i)).collect::<Vec<_>>());
    let originals = found.duplicate_of.iter().map(|&shape| (shape != UNMATCHED).then_some(shape));
    json!({
        "names": labels.iter().map(|label| &label.name).collect::<Vec<_>>(),
        "dissimilarity": rows(&found.dissimilarity),
        "embedding": rows(&found.embedding),
        "scores": rows(&found.scores),
        "variance_shares": found.variance_shares,
        "mirrored": found.mirrored,
        "confidence": found.confidence,
        "mirror_fits_better": found.mirror_fits_better,
        "sizes": found.sizes,
        "misfits": found.misfits,
        "broken": found.broken,
        "duplicate_of": originals.collect::<Vec<_>>(),
        "other_unit": found.other_unit,
        "repairs": found.reports.iter().map(repairs_as_json).collect::<Vec<_>>(),
        "doubtful": found.doubtful,
        "template": found.template_shape,
        "template_shape": found.template_shape,
        "suggested_templates": found.suggested_templates,
        "pairs": count * (count - 1) / 2,
        "computed": found.computed,
        "mended": found.mended,
        "stop_reason": found.stop_reason.name(),
    })
}
