//! `pcgm label`, and `pcgm align` on other than two scans.

use std::path::{Path, PathBuf};

use pcgm::internal::{Caption, write_file, write_picture};
use pcgm::io::{read_mesh_within, write_ply};
use pcgm::{Error, Mesh, Result, ScanPoses, UNMATCHED};
use pcgm::{MatrixRef, align_many_scans, match_many_graphs, match_many_points};
use serde_json::{Value, json};

use crate::couplings::read;
use crate::doubt::SURE;
use crate::errors::file_error;
use crate::named::quoted;
use crate::numbers::read_matrix;
use crate::session::{Report, Session, duration, wrote};
use crate::transforms::{move_by, rows_of, write_rows};
use crate::view::overlay;

pub fn labels(session: &Session) -> Result<Report> {
    let (paths, outputs) = (session.paths("files"), session.paths("out"));
    session.check_outputs(&outputs, &paths)?;
    let (run, mut nodes) = (session.options(0.0, 0.0).begin()?, Vec::new());
    let found = if session.arguments.get_flag("points") {
        let sets = paths.iter().map(|path| read_matrix(path)).collect::<Result<Vec<_>>>()?;
        nodes.extend(sets.iter().map(|set| (0..set.rows()).map(|i| i.to_string()).collect()));
        match_many_points(&Vec::from_iter(&sets), &session.options(0.0, 1.0))
    } else {
        let graphs: Vec<_>;
        (graphs, nodes) =
            paths.iter().map(|path| read(session, path, &run)).collect::<Result<_>>()?;
        let graphs = Vec::from_iter(graphs.iter().map(MatrixRef::from));
        match_many_graphs(&graphs, &session.options(0.0, 1.0))
    };
    let (found, seconds) = (found.map_err(|error| about_file(error, &paths))?, session.seconds());
    session.require_uninterrupted()?;

    let names = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
    let mut lines = Vec::new();
    for (at, name) in names.iter().map(|name| quoted(name)).enumerate() {
        let all = nodes[at].iter().zip(&found.labels[at]).zip(&found.confidence[at]);
        let held = all.filter(|((_, label), _)| **label != UNMATCHED);
        lines.extend(
            held.map(|((node, label), sure)| format!("{name} {} {label} {sure:.4}", quoted(node))),
        );
    }
    for path in &outputs {
        write_file(path, |file| lines.iter().try_for_each(|line| writeln!(file, "{line}")))?;
    }
    let (time, total) = (duration(seconds, found.stop_reason), found.sizes.iter().sum::<u64>());
    let mut text =
        format!("labelled    {} of {total} nodes in {} files {time}\n", lines.len(), names.len());
    text += &format!("labels      {}\n", found.count);
    text += &(doubted(&names, &found.match_confidence, |_| true) + &wrote(&outputs));
    let json = json!({
        "names": names,
        "nodes": nodes,
        "labels": Vec::from_iter(found.labels.iter().map(|own| signed(own))),
        "confidence": found.confidence,
        "match_confidence": found.match_confidence,
        "count": found.count,
        "stop_reason": found.stop_reason.name(),
        "seconds": seconds,
    });
    Ok(Report { text, json, failures: Vec::new() })
}

/// For scans in these `files`. The `outputs` have been checked.
pub fn scans(session: &Session, files: &[PathBuf], outputs: &[&Path]) -> Result<Report> {
    let run = session.options(0.0, 0.0).begin()?;
    run.report("reading", 0.0);
    let mut scans =
        files.iter().map(|file| read_mesh_within(file, &run)).collect::<Result<Vec<_>>>()?;
    let found = align_many_scans(&scans, &session.options(0.0, 1.0));
    let (found, seconds) = (found.map_err(|error| about_file(error, files))?, session.seconds());
    session.require_uninterrupted()?;
    scans.iter_mut().zip(&found.transforms).for_each(|(scan, transform)| move_by(scan, transform));
    let names = Vec::from_iter(files.iter().map(|file| file.display().to_string()));
    write_scans(session, &scans, &names, &found)?;

    let mut text = "group  confidence  scan\n".to_owned();
    for ((name, &group), confidence) in names.iter().zip(&found.groups).zip(&found.confidence) {
        text += &match group {
            UNMATCHED => format!("alone              {name}\n"),
            _ => format!("{group:5}  {confidence:10.2}  {name}\n"),
        };
    }
    let (joined, time) = (largest(&found).len(), duration(seconds, found.stop_reason));
    text += &format!("aligned     {joined} of {} scans in the largest group {time}\n", names.len());
    text += &doubted(&names, &found.confidence, |scan| found.groups[scan] != UNMATCHED);
    text += &wrote(outputs);
    let json = json!({
        "names": names,
        "transforms": Vec::from_iter(found.transforms.iter().map(rows_of)),
        "groups": signed(&found.groups),
        "confidence": found.confidence,
        "spacing": found.spacing,
        "stop_reason": found.stop_reason.name(),
        "seconds": seconds,
    });
    Ok(Report { text, json, failures: Vec::new() })
}

/// The scans of the largest group, or the first if each stands alone.
fn largest(found: &ScanPoses) -> Vec<usize> {
    let scans = Vec::from_iter((0..found.groups.len()).filter(|&scan| found.groups[scan] == 0));
    if scans.is_empty() { vec![0] } else { scans }
}

fn write_scans(
    session: &Session,
    moved: &[Mesh],
    names: &[String],
    found: &ScanPoses,
) -> Result<()> {
    for path in session.paths("transform") {
        write_file(path, |file| {
            names.iter().enumerate().try_for_each(|(scan, name)| {
                let (group, confidence) = (found.groups[scan] as i32, found.confidence[scan]);
                writeln!(file, "# {name:?} group {group} confidence {confidence:.4}")?;
                write_rows(file, &found.transforms[scan])
            })
        })?;
    }
    let group = Vec::from_iter(largest(found).into_iter().map(|scan| &moved[scan]));
    for path in session.paths("out") {
        let points = group.iter().flat_map(|scan| &scan.vertices).copied();
        let vertices = points.filter(|point| point.iter().all(|c| c.is_finite())).collect();
        write_ply(path, &Mesh { vertices, faces: Vec::new() }, &[])?;
    }
    for path in session.paths("picture") {
        let run = session.drawing()?;
        let caption = Caption {
            titles: ["the largest group, a colour for each scan", "from higher up"].map(Into::into),
            text: format!("{} of {} scans", group.len(), moved.len()),
            has_scale: false,
        };
        write_picture(path, &overlay(&group, &run)?, &caption, &run)?;
    }
    Ok(())
}

/// A line for each input that `counts` and has a low `confidence`.
fn doubted(names: &[String], confidence: &[f64], counts: impl Fn(usize) -> bool) -> String {
    let doubted = (0..names.len()).filter(|&at| confidence[at] < SURE && counts(at));
    doubted.map(|at| format!("check       low confidence in {}\n", names[at])).collect()
}

/// With −1 for none.
fn signed(indices: &[u32]) -> Value {
    indices.iter().map(|&index| index as i32).collect()
}

/// `error`, with the file's name if it is about one of the inputs.
fn about_file(error: Error, paths: &[impl AsRef<Path>]) -> Error {
    match &error {
        Error::Invalid(cause)
            if ["graphs[", "sets[", "scans["].iter().any(|x| cause.starts_with(x)) =>
        {
            file_error(paths[cause.indices()[0]].as_ref(), &error)
        }
        _ => error,
    }
}
