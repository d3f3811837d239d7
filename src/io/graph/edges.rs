//! Collects the edges of a graph whose nodes have names.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::base::{Error, Result, Run, SparseMatrix, memory};

pub struct NamedEdges {
    numbers: HashMap<String, u32>,
    entries: Vec<(u32, u32, f64)>,
    is_weighted: bool,
}

impl NamedEdges {
    /// With room for the `most` edges that a file can hold.
    pub fn new(most: usize) -> Result<Self> {
        let entries = memory::with_capacity(most)?;
        Ok(Self { numbers: HashMap::new(), entries, is_weighted: false })
    }

    /// The number of the node in `cell`. Nodes are numbered in order of first use.
    pub fn node(&mut self, cell: &str) -> u32 {
        let name = node_name(cell);
        match self.numbers.get(&*name) {
            Some(&known) => known,
            None => {
                let next = self.numbers.len() as u32;
                *self.numbers.entry(name.into_owned()).or_insert(next)
            }
        }
    }

    pub fn node_count(&self) -> usize {
        self.numbers.len()
    }

    pub fn add(&mut self, [i, k]: [u32; 2], weight: Option<f64>) {
        self.is_weighted |= weight.is_some();
        self.entries.push((i, k, weight.unwrap_or(1.0)));
    }

    pub fn finish(self, directed: bool, run: &Run) -> Result<(Vec<String>, SparseMatrix)> {
        if self.numbers.is_empty() {
            return Err(Error::Format("no line has an edge".into()));
        }
        let mut names = vec![String::new(); self.numbers.len()];
        self.numbers.into_iter().for_each(|(name, number)| names[number as usize] = name);
        let listed = SparseMatrix::from_entries_in((names.len(), names.len()), self.entries, run)?;
        let matrix = completed(&listed, &names, self.is_weighted, directed, run)?;
        Ok((names, matrix))
    }
}

/// Without weights, a repeated edge counts once. So does an undirected one that is listed both ways.
fn completed(
    listed: &SparseMatrix,
    names: &[String],
    is_weighted: bool,
    directed: bool,
    run: &Run,
) -> Result<SparseMatrix> {
    let mut entries = memory::with_capacity(2 * listed.stored())?;
    for (count, (i, k, sum)) in listed.entries().enumerate() {
        run.check_at(count)?;
        let weight = if is_weighted { sum } else { 1.0 };
        entries.push((i, k, weight));
        let back = if directed { sum } else { listed.get(k as usize, i as usize) };
        if back == 0.0 && sum != 0.0 {
            entries.push((k, i, weight));
        } else if is_weighted && back != sum && sum != 0.0 {
            let (from, to) = (&names[i as usize], &names[k as usize]);
            return Err(Error::Format(format!(
                "the edge from {from} to {to} weighs {sum}, and the one back {back}; read the graph as directed"
            )));
        }
    }
    SparseMatrix::from_entries_in((names.len(), names.len()), entries, run)
}

/// A node's name. NumPy and MATLAB save whole numbers as reals, such as 1.7e+01.
pub fn node_name(cell: &str) -> Cow<'_, str> {
    let is_real = cell.ends_with(".0") || cell.contains("e+") || cell.ends_with(".000000");
    match is_real.then(|| cell.parse::<f64>()) {
        Some(Ok(value)) if value.fract() == 0.0 && value.abs() < 1e15 => value.to_string().into(),
        _ => cell.into(),
    }
}
