use super::cost::Energy;
use crate::assignment::ExactCosts;
use crate::base::Matching;

/// The gradient at a map in double precision, as the costs of an assignment. For a partial
/// matching its positive entries are 0, since such a pair is as good as none.
pub struct ExactGradient<'a> {
    energy: &'a dyn Energy,
    map: &'a [u32],
    rounding: f64,
}

impl<'a> ExactGradient<'a> {
    /// The gradient of `energy` at `map`. Entries are computed when they are asked for.
    pub fn new(energy: &'a dyn Energy, map: &'a [u32]) -> Self {
        Self { energy, map, rounding: energy.gradient_rounding() }
    }

    /// One entry.
    pub fn at(&self, i: usize, j: usize) -> f64 {
        let mut entries = Vec::new();
        self.column(j, &[i as u32], &mut entries);
        entries[0]
    }
}

impl ExactCosts for ExactGradient<'_> {
    fn rounding(&self) -> f64 {
        self.rounding
    }

    fn column(&self, j: usize, rows: &[u32], costs: &mut Vec<f64>) {
        let first = costs.len();
        self.energy.exact_gradient(self.map, j, rows, costs);
        if self.energy.matching() == Matching::Partial {
            costs[first..].iter_mut().for_each(|cost| *cost = cost.min(0.0));
        }
    }
}
