//! What each edit costs.

use super::graph::LabelledGraph;
use crate::base::{Matrix, Result, invalid};
use crate::options::Options;

/// No cost is higher, so that no sum of them overflows.
const DEAREST: f64 = 1e250;

/// The costs of nodes, or those of edges.
#[derive(Clone, Copy)]
pub enum LabelCosts<'a> {
    /// To give one another label, and to insert or delete one.
    Flat { substitute: f64, insert: f64 },
    /// From the label of the row to that of the column, where 0 is nothing.
    Table(&'a Matrix),
}

impl LabelCosts<'_> {
    #[inline]
    pub fn substitute(self, from: f64, to: f64) -> f64 {
        match self {
            Self::Flat { .. } if from == to => 0.0,
            Self::Flat { substitute, .. } => substitute,
            Self::Table(table) => table[(from as usize, to as usize)],
        }
    }

    /// To delete a `label` of the source, which is `side` 0, or to insert one of the target.
    #[inline]
    pub fn alone(self, side: usize, label: f64) -> f64 {
        match self {
            Self::Flat { insert, .. } => insert,
            Self::Table(table) if side == 0 => table[(label as usize, 0)],
            Self::Table(table) => table[(0, label as usize)],
        }
    }

    /// What substituting saves over deleting and inserting. It may be negative.
    #[inline]
    pub fn saving(self, from: f64, to: f64) -> f64 {
        self.alone(0, from) + self.alone(1, to) - self.substitute(from, to)
    }

    /// Every cost is a sum of multiples of these.
    pub fn values(self) -> Vec<f64> {
        match self {
            Self::Flat { substitute, insert } => vec![substitute, 2.0 * insert],
            Self::Table(table) => table.values().to_vec(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct EditCosts<'a> {
    pub nodes: LabelCosts<'a>,
    pub edges: LabelCosts<'a>,
    /// Whether the edges there and back are two.
    pub directed: bool,
}

impl<'a> EditCosts<'a> {
    /// From (substitute a node, insert or delete one, substitute an edge, insert or delete one).
    pub fn flat(costs: [f64; 4], directed: bool) -> Self {
        let of = |at: usize| LabelCosts::Flat { substitute: costs[at], insert: costs[at + 1] };
        Self { nodes: of(0), edges: of(2), directed }
    }

    /// Those of the options, checked.
    pub fn new(options: &'a Options, directed: bool) -> Result<Self> {
        let given = options.edit_costs.as_deref().map_or(&[1.0; 4][..], Matrix::values);
        let four: [f64; 4] = given
            .try_into()
            .map_err(|_| invalid!("edit_costs has {} numbers, but must have 4", given.len()))?;
        if let Some(k) = (0..4).find(|&k| !is_cost(four[k], k % 2 == 0)) {
            return Err(invalid!("edit_costs{at} is {}, but {COST_RULE}", four[k]; at = [k]));
        }
        let flat = Self::flat(four, directed);
        Ok(Self {
            nodes: table(options.node_costs.as_deref(), "node_costs")?.unwrap_or(flat.nodes),
            edges: table(options.edge_costs.as_deref(), "edge_costs")?.unwrap_or(flat.edges),
            directed,
        })
    }

    /// Fails if a table lacks a label of `graph`. Errors call its matrix and labels by these `names`.
    pub fn require_listed(&self, graph: &LabelledGraph, names: [&str; 2]) -> Result<()> {
        let lacks = |table: &Matrix, label: f64| {
            !(label >= 1.0 && label.fract() == 0.0 && label < table.rows() as f64)
        };
        if let LabelCosts::Table(table) = self.nodes
            && let Some(i) = graph.labels.iter().position(|&label| lacks(table, label))
        {
            let (name, label, most) = (names[1], graph.labels[i], table.rows() - 1);
            return Err(
                invalid!("{name}{at} is {label}, but node_costs has the labels 1 to {most}"; at = [i]),
            );
        }
        if let LabelCosts::Table(table) = self.edges
            && let Some((ends, label)) = graph.edges(true).find(|edge| lacks(table, edge.1))
        {
            let (name, most) = (names[0], table.rows() - 1);
            return Err(
                invalid!("{name}{at} is {label}, but edge_costs has the labels 1 to {most}"; at = ends),
            );
        }
        Ok(())
    }

    /// What is saved by matching two entries, of which 0 is no edge.
    #[inline]
    pub fn edge_saving(&self, from: f64, to: f64) -> f64 {
        if from == 0.0 || to == 0.0 { 0.0 } else { self.edges.saving(from, to).max(0.0) }
    }
}

const COST_RULE: &str = "a cost must be from 0 to 1e250, or +infinity to forbid a substitution";

fn is_cost(cost: f64, substitutes: bool) -> bool {
    (0.0..=DEAREST).contains(&cost) || (substitutes && cost == f64::INFINITY)
}

fn table<'a>(given: Option<&'a Matrix>, name: &str) -> Result<Option<LabelCosts<'a>>> {
    let Some(table) = given else { return Ok(None) };
    let (rows, cols) = (table.rows(), table.cols());
    if rows != cols || rows == 0 {
        return Err(invalid!(
            "{name} is {rows}×{cols}, but must be square, with a row for nothing and one for each label"
        ));
    }
    let mut places = (1..rows * cols).map(|at| (at / cols, at % cols));
    match places.find(|&(a, b)| !is_cost(table[(a, b)], a > 0 && b > 0)) {
        Some((a, b)) => {
            Err(invalid!("{name}{at} is {}, but {COST_RULE}", table[(a, b)]; at = [a, b]))
        }
        None => Ok(Some(LabelCosts::Table(table))),
    }
}
