//! Files with a line for each node: its name and its label.

use std::collections::HashMap;
use std::path::Path;

use pcgm::internal::{Rows, node_name};
use pcgm::io::NamedGraph;
use pcgm::{Matrix, Result, Run, SparseMatrix};

use crate::errors::{file_error, read_file};

/// What heads the column of the names.
const TITLES: [&str; 7] = ["", "id", "name", "node", "vertex", "atom", "node_id"];

/// The number of each label that is none itself. They lie below all that a person would write.
#[derive(Default)]
pub struct NodeLabels(HashMap<String, f64>);

impl NodeLabels {
    /// The labels of the nodes of `graph`. It gains those that have a label and no edge.
    pub fn read(&mut self, path: &Path, graph: &mut NamedGraph, run: &Run) -> Result<Matrix> {
        let mut numbers: HashMap<String, usize> = graph.names.iter().cloned().zip(0..).collect();
        let (mut labels, mut is_above, mut is_turned) =
            (vec![None; graph.names.len()], true, false);
        let take = |_, cells: &[&str]| {
            let is_node = |cell: &str| numbers.contains_key(&*node_name(cell));
            let is_title =
                |cell: &str| TITLES.contains(&&*node_name(cell).to_lowercase()) && !is_node(cell);
            let (name, label) = match *cells {
                [title] if is_above && !is_node(title) => return Ok(true),
                [first, second]
                    if std::mem::take(&mut is_above)
                        && !is_node(first)
                        && (is_title(first) || is_title(second)) =>
                {
                    is_turned = !is_title(first);
                    return Ok(true);
                }
                [label, name] if is_turned => (name, label),
                [name, label] => (name, label),
                _ => {
                    return Err(format!(
                        "{} cells, but a line has a name and a label",
                        cells.len()
                    ));
                }
            };
            let name = node_name(name).into_owned();
            let node = *numbers.entry(name).or_insert_with_key(|name| {
                graph.names.push(name.clone());
                labels.push(None);
                labels.len() - 1
            });
            match labels[node].replace(self.number(label)) {
                Some(_) => Err(format!("a second label for {:?}", graph.names[node])),
                None => Ok(true),
            }
        };
        read_file(path, |bytes| Rows::of_names(bytes, run)?.for_each(run, take))?;
        if let Some(node) = labels.iter().position(Option::is_none) {
            let name = &graph.names[node];
            return Err(file_error(path, format_args!("no line begins with the node {name:?}")));
        }
        let n = labels.len();
        graph.matrix = SparseMatrix::from_entries(n, n, graph.matrix.entries().collect())?;
        Matrix::from_vec(n, 1, labels.into_iter().flatten().collect())
    }

    fn number(&mut self, label: &str) -> f64 {
        let next = -1e15 - self.0.len() as f64;
        match label.parse::<f64>() {
            Ok(number) if number.abs() < 1e15 => number,
            _ => *self.0.entry(label.to_owned()).or_insert(next),
        }
    }
}
