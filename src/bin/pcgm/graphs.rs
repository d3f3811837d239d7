//! `pcgm graphs`.

use std::path::Path;

use pcgm::internal::write_file;
use pcgm::io::{NamedGraph, read_graph_within};
use pcgm::{Match, Options, Result, UNMATCHED, match_graphs};
use serde_json::{Value, json};

use crate::arguments::by_name;
use crate::doubt::check_line;
use crate::named::{quoted, with_named_options};
use crate::node_labels::NodeLabels;
use crate::session::{Report, Session, duration, wrote};

/// The confidence from which the summary calls a pair sure.
const SURE: f64 = 0.9;

pub fn files(session: &Session) -> Result<Report> {
    let outputs = [session.paths("out"), session.paths("confidence")].concat();
    let (graphs, options) = read_pair(session, &outputs)?;
    let found = match_graphs(&graphs[0].matrix, &graphs[1].matrix, &options)?;
    let seconds = session.seconds();
    session.require_uninterrupted()?;
    for (flag, with_confidence) in [("out", false), ("confidence", true)] {
        for path in session.paths(flag) {
            write_pairs(path, &graphs, &found, with_confidence)?;
        }
    }

    let matched = found.map.iter().filter(|&&j| j != UNMATCHED).count();
    let sure = found.confidence.iter().filter(|&&c| c >= SURE).count();
    let confidence = found.match_confidence.unwrap_or(0.0);
    let mut json = json!({
        "matched": matched,
        "sure": sure,
        "match_confidence": confidence,
        "energy": found.energy,
        "stop_reason": found.stop_reason.name(),
        "seconds": seconds,
    });
    let mut text = described_pair(session, &graphs, &mut json);
    text += &format!("matched     {matched} nodes {}\n", duration(seconds, found.stop_reason));
    text += &format!("sure        {sure} of them, at a confidence of {SURE} or more\n");
    text += &format!("confidence  {confidence:.2}\nenergy      {}\n", found.energy);
    let advice = "the graphs may be unrelated, or look alike in many places; give --fixed pairs";
    text += &(check_line(confidence, advice) + &wrote(&outputs));
    Ok(Report { text, json, failures: Vec::new() })
}

/// The two graphs and the options, once it is clear that the `outputs` can be written.
pub fn read_pair(session: &Session, outputs: &[&Path]) -> Result<([NamedGraph; 2], Options)> {
    let paths = session.pair_paths();
    session.check_outputs(outputs, &[&paths[..], &session.named_paths()].concat())?;
    let run = session.options(0.0, 0.0).begin()?;
    run.report("reading", 0.0);
    let read = |path| read_graph_within(path, session.arguments.get_flag("directed"), &run);
    let (mut graphs, mut labels) = ([read(paths[0])?, read(paths[1])?], NodeLabels::default());
    let mut of_side = [None, None];
    for (side, option) in ["source_labels", "target_labels"].into_iter().enumerate() {
        for path in session.paths(&by_name(option)) {
            of_side[side] = Some(labels.read(path, &mut graphs[side], &run)?.into());
        }
    }
    let [source_labels, target_labels] = of_side;
    let options = with_named_options(session, [&graphs[0].names, &graphs[1].names], &run)?;
    Ok((graphs, Options { source_labels, target_labels, ..options }))
}

/// The lines of a summary on the two graphs, whose facts are added to `json`.
pub fn described_pair(session: &Session, graphs: &[NamedGraph; 2], json: &mut Value) -> String {
    let mut text = String::new();
    for (side, role) in ["source", "target"].into_iter().enumerate() {
        let (words, facts) = described(session.pair_paths()[side], &graphs[side]);
        text += &format!("{role:11} {words}\n");
        json[role] = facts;
    }
    text
}

/// What was read from `path`, in words and as JSON.
fn described(path: &Path, NamedGraph { names, matrix }: &NamedGraph) -> (String, Value) {
    let (name, nodes) = (path.display().to_string(), names.len());
    let directed =
        matrix.entries().any(|(i, k, weight)| matrix.get(k as usize, i as usize) != weight);
    let weighted = matrix.entries().any(|edge| edge.2 != 1.0);
    let edges = matrix.entries().filter(|&(i, k, _)| directed || i <= k).count();
    let direction = if directed { "directed" } else { "undirected" };
    let weights = if weighted { ", weighted" } else { "" };
    let words = format!("{name}: {nodes} nodes, {edges} edges, {direction}{weights}");
    let facts = json!({
        "name": name, "nodes": nodes, "edges": edges, "directed": directed, "weighted": weighted,
    });
    (words, facts)
}

fn write_pairs(
    path: &Path,
    [source, target]: &[NamedGraph; 2],
    found: &Match,
    with_confidence: bool,
) -> Result<()> {
    write_file(path, |file| {
        for (i, &j) in found.map.iter().enumerate().filter(|(_, j)| **j != UNMATCHED) {
            write!(file, "{} {}", quoted(&source.names[i]), quoted(&target.names[j as usize]))?;
            if with_confidence {
                write!(file, " {:.4}", found.confidence[i])?;
            }
            writeln!(file)?;
        }
        Ok(())
    })
}
