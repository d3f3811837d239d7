//! `pcgm collection`.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use pcgm::internal::{COLLECTION_FILES, CollectionJob, PairStore, all_pairs, is_mesh_name};
use pcgm::io::Label;
use pcgm::io::read_mesh_within;
use pcgm::io::write_collection;
use pcgm::{Collection, Error, Result};
use serde_json::json;

use crate::errors::file_error;
use crate::labels::labels;
use crate::outputs::require_writable;
use crate::session::{Report, Session, repairs_as_json};

pub fn study(session: &Session) -> Result<Report> {
    let (files, folder, table) =
        (mesh_files(session)?, session.paths("out")[0], session.paths("labels").pop());
    let all_labels = labels(&files, table)?;
    let mut job = CollectionJob::for_all_pairs(files.len(), &session.options(0.0, 1.0))?;
    let store = PairStore::open(folder.join("pairs"), &mut job)?;
    let outputs = COLLECTION_FILES.map(|name| folder.join(name));
    require_writable(
        &outputs.each_ref().map(PathBuf::as_path),
        files.iter().map(PathBuf::as_path).chain(table),
    )?;

    let prepared = job.prepare(files.len(), |at, run| {
        Ok((files[at].display().to_string(), Cow::Owned(read_mesh_within(&files[at], run)?)))
    })?;
    let (mut shapes, mut labels, mut skipped, mut failures) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (shape, label) in prepared.into_iter().zip(all_labels) {
        match shape {
            Ok(shape) => {
                shapes.push(shape);
                labels.push(label);
            }
            Err(error) => {
                skipped.push(json!({"name": label.name, "error": error.to_string()}));
                failures.push(format!("left out {}: {error}", label.name));
            }
        }
    }
    // An empty result must not replace that of an earlier run.
    if shapes.is_empty() {
        return Err(Error::Io(format!("no shape could be read\n{}", failures.join("\n"))));
    }

    let (text, mut json) =
        if let Some(&(part, parts)) = session.arguments.get_one::<(usize, usize)>("part") {
            let pairs: Vec<_> =
                all_pairs(shapes.len())?.into_iter().skip(part - 1).step_by(parts).collect();
            store.match_pairs(&mut job, &shapes, &pairs)?;
            let text = format!(
                "part {part} of {parts}: {} pairs, {} of them computed now",
                pairs.len(),
                job.computed
            );
            (text, json!({"pairs": pairs.len(), "computed": job.computed}))
        } else {
            let found = store.finish(job, shapes)?;
            session.require_uninterrupted()?;
            write_collection(folder, &found, &labels)?;
            summary(&found, &labels, folder)
        };
    json["skipped"] = skipped.into();
    json["seconds"] = session.seconds().into();
    Ok(Report { text, json, failures })
}

/// The files that were named, and the meshes directly inside the folders that were.
fn mesh_files(session: &Session) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in session.paths("files") {
        if !path.is_dir() {
            files.push(path.to_owned());
            continue;
        }
        let entries =
            fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut inside: Vec<PathBuf> = entries.map_err(|error| file_error(path, error))?;
        // macOS leaves a hidden "._name.ply" beside each file that it copies to another system.
        let is_hidden = |file: &Path| {
            file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        inside.retain(|file| is_mesh_name(file) && !is_hidden(file));
        if inside.is_empty() {
            return Err(file_error(path, "holds no OFF, OBJ, PLY or STL file"));
        }
        inside.sort();
        files.extend(inside);
    }
    Ok(files)
}

fn summary(found: &Collection, labels: &[Label], folder: &Path) -> (String, serde_json::Value) {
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
        pcgm::StopReason::Converged => {
            format!("mended    {mended}, and {} stay in doubt\n", doubtful.len())
        }
        _ => format!("mended    {mended}, until the time limit; run again to finish\n"),
    };
    text += &format!("wrote     {} in {}\n", COLLECTION_FILES.join(", "), folder.display());
    let json = json!({
        "names": (0..count).map(name).collect::<Vec<_>>(),
        "dissimilarity": (0..count).map(|i| found.dissimilarity.row(i)).collect::<Vec<_>>(),
        "embedding": (0..count).map(|i| found.embedding.row(i)).collect::<Vec<_>>(),
        "mirrored": found.mirrored,
        "repairs": found.reports.iter().map(repairs_as_json).collect::<Vec<_>>(),
        "doubtful": doubtful,
        "template": found.template_shape,
        "template_shape": found.template_shape,
        "pairs": pairs,
        "computed": computed,
        "mended": mended,
        "stop_reason": stop_reason.name(),
    });
    (text, json)
}
