//! `pcgm edit-distance` and `pcgm common-subgraph`.

use pcgm::internal::write_file;
use pcgm::{Edit, EditKind, EditPath, Options, Result, SparseMatrix, UNMATCHED};
use serde_json::{Value, json};

use crate::doubt::proof_line;
use crate::graphs::{described_pair, read_pair};
use crate::named::quoted;
use crate::session::{Report, Session, duration, wrote};

pub fn distance(session: &Session) -> Result<Report> {
    compare(session, |a, b, options| pcgm::edit_distance(a, b, options))
}

pub fn subgraph(session: &Session) -> Result<Report> {
    compare(session, |a, b, options| pcgm::common_subgraph(a, b, options))
}

fn compare(
    session: &Session,
    job: impl Fn(&SparseMatrix, &SparseMatrix, &Options) -> Result<EditPath>,
) -> Result<Report> {
    let outputs = [session.paths("out"), session.paths("edits")].concat();
    let (graphs, options) = read_pair(session, &outputs)?;
    let options = Options { directed: session.arguments.get_flag("directed"), ..options };
    let found = job(&graphs[0].matrix, &graphs[1].matrix, &options)?;
    let seconds = session.seconds();
    session.require_uninterrupted()?;

    let name = |side: usize, node: u32| graphs[side].names[node as usize].as_str();
    let pairs = (0..).zip(&found.map).filter(|(_, j)| **j != UNMATCHED);
    let pairs = Vec::from_iter(pairs.map(|(i, &j)| [name(0, i), name(1, j)]));
    let ends = |edit: &Edit, side: usize| {
        let is_node = matches!(
            edit.kind,
            EditKind::SubstituteNode | EditKind::DeleteNode | EditKind::InsertNode
        );
        let ends = [&edit.source, &edit.target][side].iter().filter(|&&node| node != UNMATCHED);
        Vec::from_iter(ends.skip(is_node.into()).map(|&node| name(side, node)))
    };
    for path in session.paths("out") {
        write_file(path, |file| {
            pairs.iter().try_for_each(|pair| writeln!(file, "{}", pair.map(quoted).join(" ")))
        })?;
    }
    for path in session.paths("edits") {
        let line = |edit: &Edit| {
            let names =
                Vec::from_iter([0, 1].into_iter().flat_map(|side| ends(edit, side)).map(quoted));
            format!("{} {} {}", edit.kind, edit.cost, names.join(" "))
        };
        write_file(path, |file| {
            found.edits.iter().try_for_each(|edit| writeln!(file, "{}", line(edit)))
        })?;
    }

    let edit = |edit: &Edit| json!({"kind": edit.kind.name(), "source": ends(edit, 0), "target": ends(edit, 1), "cost": edit.cost});
    let mut json = json!({
        "distance": found.distance,
        "lower_bound": found.lower_bound,
        "optimal": found.optimal,
        "pairs": pairs,
        "edits": Value::from_iter(found.edits.iter().map(edit)),
        "common_edges": Vec::from_iter(found.common_edges.iter().map(|edge| edge.map(|i| name(0, i)))),
        "stop_reason": found.stop_reason.name(),
        "seconds": seconds,
    });
    let mut text = described_pair(session, &graphs, &mut json);
    text +=
        &format!("matched     {} nodes {}\n", pairs.len(), duration(seconds, found.stop_reason));
    text += &format!("in common   {} edges\n", found.common_edges.len());
    text += &format!("distance    {}, by {} edits\n", found.distance as f32, found.edits.len());
    text += &(proof_line(found.lower_bound, found.optimal) + &wrote(&outputs));
    Ok(Report { text, json, failures: Vec::new() })
}
