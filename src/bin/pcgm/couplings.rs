//! `pcgm gromov-wasserstein` and `pcgm distances`.

use std::path::Path;

use pcgm::internal::write_file;
use pcgm::io::{NamedGraph, read_graph_within};
use pcgm::{
    AnyMatrix, Item, Matrix, PairJob, Result, Run, UNMATCHED, distance_matrix, gromov_wasserstein,
};
use serde_json::json;

use crate::doubt::check_line;
use crate::errors::file_error;
use crate::named::{quoted, with_named_options};
use crate::node_labels::NodeLabels;
use crate::numbers::read_matrix;
use crate::session::{Report, Session, duration, wrote};

pub fn coupling(session: &Session) -> Result<Report> {
    let (paths, projection) = (session.pair_paths(), session.paths("project"));
    let (values, projected) = projection.split_at(projection.len() / 2);
    let outputs = [&session.paths("out"), &session.paths("map"), projected].concat();
    session.check_outputs(&outputs, &[&paths, values, &session.named_paths()].concat())?;

    let run = session.options(0.0, 0.0).begin()?;
    let [(a, sources), (b, targets)] =
        [read(session, paths[0], &run)?, read(session, paths[1], &run)?];
    let values =
        values.iter().map(|path| read_values(path, targets.len())).collect::<Result<Vec<_>>>()?;
    let found =
        gromov_wasserstein(&a, &b, &with_named_options(session, [&sources, &targets], &run)?)?;
    let seconds = session.seconds();
    session.require_uninterrupted()?;
    let pair =
        |i: usize, j: u32| format!("{} {}", quoted(&sources[i]), quoted(&targets[j as usize]));
    for path in session.paths("out") {
        let mut entries = found.pairs.iter().zip(&found.mass);
        write_file(path, |file| {
            entries
                .try_for_each(|(&[i, j], mass)| writeln!(file, "{} {mass:e}", pair(i as usize, j)))
        })?;
    }
    for path in session.paths("map") {
        let mut moved = found.map.iter().enumerate().filter(|(_, j)| **j != UNMATCHED);
        write_file(path, |file| moved.try_for_each(|(i, &j)| writeln!(file, "{}", pair(i, j))))?;
    }
    for (values, path) in values.iter().zip(projected) {
        write_table(path, &found.project(values)?)?;
    }

    let (n, m, entries) = (sources.len(), targets.len(), found.mass.len());
    let json = json!({
        "source_nodes": n,
        "target_nodes": m,
        "entries": entries,
        "energy": found.energy,
        "confidence": found.confidence,
        "stop_reason": found.stop_reason.name(),
        "seconds": seconds,
    });
    let time = duration(seconds, found.stop_reason);
    let mut text = format!("coupled     {n} nodes to {m} by {entries} pairs {time}\n");
    text += &format!("confidence  {:.2}\nenergy      {}\n", found.confidence, found.energy);
    let advice = "other couplings fit about as well; give --fixed pairs or --linear costs";
    text += &(check_line(found.confidence, advice) + &wrote(&outputs));
    Ok(Report { text, json, failures: Vec::new() })
}

pub fn distances(session: &Session) -> Result<Report> {
    let (paths, weights, outputs) =
        (session.paths("files"), session.paths("weights"), session.paths("out"));
    let labels = session.paths("labels");
    for (flag, given) in [("weights", weights.len()), ("labels", labels.len())] {
        if given != 0 && given != paths.len() {
            let cause = format!("--{flag} has {given} files, for {} items", paths.len());
            return Err(pcgm::Error::Invalid(cause.into()));
        }
    }
    session.check_outputs(&outputs, &[&paths[..], &weights, &labels].concat())?;
    let run = session.options(0.0, 0.0).begin()?;
    let (mut matrices, mut of_nodes, mut known) = (Vec::new(), Vec::new(), NodeLabels::default());
    for (at, path) in paths.iter().enumerate() {
        matrices.push(match (read(session, path, &run)?, labels.get(at)) {
            ((AnyMatrix::Sparse(matrix), names), Some(labels)) => {
                let mut graph = NamedGraph { names, matrix };
                of_nodes.push(known.read(labels, &mut graph, &run)?);
                AnyMatrix::Sparse(graph.matrix)
            }
            ((matrix, _), _) => matrix,
        });
    }
    let weights = weights.into_iter().map(read_matrix).collect::<Result<Vec<_>>>()?;
    let mut items = Vec::from_iter(matrices.iter().map(Item::from));
    items.iter_mut().zip(&weights).for_each(|(item, weights)| item.weights = Some(weights));
    items.iter_mut().zip(&of_nodes).for_each(|(item, labels)| item.labels = Some(labels));
    let mut options = session.options(0.0, 1.0);
    options.directed =
        session.arguments.get_flag("directed") && options.job != PairJob::GromovWasserstein;
    let found = distance_matrix(&items, &options).map_err(|error| match &error {
        pcgm::Error::Invalid(cause) if cause.starts_with("items") => {
            file_error(paths[cause.indices()[0]], &error)
        }
        _ => error,
    })?;
    let seconds = session.seconds();
    outputs.iter().try_for_each(|path| write_table(path, &found))?;
    let names = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
    let rows = Vec::from_iter((0..found.rows()).map(|i| found.row(i)));
    Ok(Report {
        text: format!("compared    {} items in {seconds:.2} s\n{}", paths.len(), wrote(&outputs)),
        json: json!({"names": names, "distances": rows, "seconds": seconds}),
        failures: Vec::new(),
    })
}

/// A matrix and the names of its nodes. Those of a table are its rows, counted from 0.
pub fn read(session: &Session, path: &Path, run: &Run) -> Result<(AnyMatrix, Vec<String>)> {
    run.report("reading", 0.0);
    if session.arguments.get_flag("graphs") {
        let graph = read_graph_within(path, session.arguments.get_flag("directed"), run)?;
        return Ok((AnyMatrix::Sparse(graph.matrix), graph.names));
    }
    let matrix = read_matrix(path)?;
    let names = (0..matrix.rows()).map(|i| i.to_string()).collect();
    Ok((AnyMatrix::Dense(matrix), names))
}

fn read_values(path: &Path, targets: usize) -> Result<Matrix> {
    let values = read_matrix(path)?;
    match values.rows() {
        rows if rows == targets => Ok(values),
        rows => {
            Err(file_error(path, format_args!("{rows} rows, but the target has {targets} nodes")))
        }
    }
}

fn write_table(path: &Path, table: &Matrix) -> Result<()> {
    let line = |i| Vec::from_iter(table.row(i).iter().map(|value| format!("{value:?}"))).join(",");
    write_file(path, |file| (0..table.rows()).try_for_each(|i| writeln!(file, "{}", line(i))))
}
