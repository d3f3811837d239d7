//! The items of a distance matrix, and a coupling that a host has kept.

use std::sync::Arc;

use super::record::Record;
use crate::base::{AnyMatrix, Matrix, Result, Run};
use crate::collection::{Item, distance_matrix, pair_distances};
use crate::couplings::project;
use crate::options::{Options, PairJob};

#[derive(Clone)]
pub struct HeldItem {
    pub matrix: Arc<AnyMatrix>,
    pub weights: Option<Arc<Matrix>>,
    pub labels: Option<Arc<Matrix>>,
}

/// For these `pairs` of `items`, or else for all.
pub fn distances(
    items: &[HeldItem],
    pairs: Option<&[[u32; 2]]>,
    options: &Options,
) -> Result<Record> {
    let items = Vec::from_iter(items.iter().map(|HeldItem { matrix, weights, labels }| Item {
        matrix: (&**matrix).into(),
        weights: weights.as_deref(),
        labels: labels.as_deref(),
    }));
    Ok(match pairs {
        Some(pairs) => {
            let mut record = Record::named("distances", pair_distances(&items, pairs, options)?);
            // A host that shares the items out must tell each share how the whole counts edges.
            let directed = options.job != PairJob::GromovWasserstein
                && pairs.is_empty()
                && items.iter().any(|item| !item.matrix.is_symmetric());
            record.fields.extend(Record::named("directed", directed).fields);
            record
        }
        None => Record::named("distances", distance_matrix(&items, options)?),
    })
}

pub struct Entries {
    pub pairs: Vec<[u32; 2]>,
    pub mass: Vec<f64>,
    pub shape: [usize; 2],
}

impl Entries {
    pub fn project(&self, values: &Matrix, reverse: bool, run: &Run) -> Result<Record> {
        let projected = project((&self.pairs, &self.mass), self.shape, values, reverse, run)?;
        Ok(Record::named("values", projected))
    }
}
