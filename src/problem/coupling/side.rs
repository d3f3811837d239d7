use super::space::Space;
use super::tuning::LANDMARKS;
use super::weighted::Weighted;
use crate::base::vector::sum_of;
use crate::base::{MatrixRef, Order, Result, Run};

/// The rows whose distances to the landmarks are held at once.
pub const BAND: usize = 128;
/// Only a node with next to no weight has larger scaled affinities, which must not overflow.
const LARGEST: f32 = 1e6;
/// Mirrored entries that differ by this share of one entry do so by rounding.
const ROUNDING: f64 = 1e-9;

/// A space with weights.
pub struct Side<'a> {
    pub space: Space<'a>,
    /// They sum to 1.
    pub weights: Vec<f64>,
    pub is_symmetric: bool,
    /// The weighted mean of each node's affinities.
    pub eccentricities: Vec<f64>,
    /// The nodes that have weight, the most eccentric first. What is done in this order does not
    /// depend on the caller's numbering.
    pub order: Vec<u32>,
    /// The mean and the variance of all affinities.
    pub mean: f64,
    pub variance: f64,
    /// The energies see each affinity less `shift`, over `unit`.
    pub shift: f64,
    pub unit: f64,
}

impl<'a> Side<'a> {
    pub fn new(given: &Weighted<'a>, run: &Run) -> Result<Self> {
        let (space, n) = (given.space, given.space.size());
        let mut side = Self {
            space,
            order: given.support(),
            weights: given.weights.clone(),
            is_symmetric: true,
            eccentricities: vec![0.0; n],
            mean: 0.0,
            variance: 0.0,
            shift: 0.0,
            unit: 1.0,
        };
        let (origin, squares) = match space {
            Space::Stored(matrix) => side.survey_matrix(matrix, run)?,
            Space::Points { coordinates, .. } => (0.0, side.survey_points(coordinates, run)?),
        };
        side.sort();
        let mean = sum_of(&side.weights, &side.eccentricities, |weight, own| weight * own);
        side.eccentricities.iter_mut().for_each(|own| *own += origin);
        (side.mean, side.variance) = (origin + mean, (squares - mean * mean).max(0.0));
        Ok(side)
    }

    fn sort(&mut self) {
        let key = |&i: &u32| self.eccentricities[i as usize];
        self.order.sort_falling(key);
    }

    /// Finds the eccentricities less some entry, and returns that and the mean square about it.
    fn survey_matrix(&mut self, matrix: MatrixRef, run: &Run) -> Result<(f64, f64)> {
        let (weights, mut squares) = (&self.weights, 0.0);
        let origin = match matrix {
            MatrixRef::Dense(dense) => {
                let origin =
                    dense[(self.order[0] as usize, self.order[self.order.len() - 1] as usize)];
                self.is_symmetric = dense.is_symmetric(ROUNDING * origin.abs(), run)?;
                origin
            }
            MatrixRef::Sparse(sparse) => {
                let is_mirrored = |(i, k, x)| sparse.get(k as usize, i as usize) == x;
                self.is_symmetric = sparse.entries().all(is_mirrored);
                0.0
            }
        };
        for (i, &weight) in weights.iter().enumerate() {
            run.check_at(i)?;
            let (mut sum, mut square) = (0.0, 0.0);
            matrix.stored_row(i).for_each(|(k, value)| {
                let value = value - origin;
                (sum, square) = (sum + weights[k] * value, square + weights[k] * value * value);
                self.eccentricities[k] += 0.5 * weight * value;
            });
            self.eccentricities[i] += 0.5 * sum;
            squares += weight * square;
        }
        Ok((origin, squares))
    }

    /// Finds the eccentricities on the landmarks, and returns the mean square.
    fn survey_points(&mut self, coordinates: MatrixRef, run: &Run) -> Result<f64> {
        let centre = self.centre(coordinates);
        for (i, own) in self.eccentricities.iter_mut().enumerate() {
            run.check_at(i)?;
            let offsets = centre.iter().enumerate().map(|(axis, c)| coordinates.at(i, axis) - c);
            *own = offsets.map(|offset| offset * offset).sum();
        }
        self.sort();
        let (landmarks, shares) = self.landmarks();
        let bands = Vec::from_iter(self.order.chunks(BAND));
        let moments = run.try_map(bands.len(), |band| {
            let block = self.space.block(bands[band], &landmarks, run)?;
            let moments = |row| {
                (sum_of(row, &shares, |x, share| x * share), sum_of(row, &shares, |x, s| x * x * s))
            };
            Ok(Vec::from_iter(block.values().chunks(landmarks.len()).map(moments)))
        })?;
        let mut squares = 0.0;
        for (&i, (mean, square)) in self.order.iter().zip(moments.into_iter().flatten()) {
            self.eccentricities[i as usize] = mean;
            squares += self.weights[i as usize] * square;
        }
        Ok(squares)
    }

    /// The weighted mean of its points.
    pub(super) fn centre(&self, coordinates: MatrixRef) -> Vec<f64> {
        let mut centre = vec![0.0; self.space.dimension()];
        for (i, weight) in self.weights.iter().enumerate() {
            coordinates.stored_row(i).for_each(|(axis, x)| centre[axis] += weight * x);
        }
        centre
    }

    /// Nodes that stand for all, and their weights: of each run of nodes in `order`, the heaviest.
    pub(super) fn landmarks(&self) -> (Vec<u32>, Vec<f64>) {
        let (size, weight) = (self.order.len(), |&i: &u32| self.weights[i as usize]);
        let count = if self.space.is_sparse() { size } else { size.min(LANDMARKS) };
        let landmark = |at: usize| {
            let nodes = &self.order[at * size / count..(at + 1) * size / count];
            let heaviest = nodes.iter().max_by(|i, k| weight(i).total_cmp(&weight(k)));
            (*heaviest.unwrap_or(&nodes[0]), nodes.iter().map(weight).sum::<f64>())
        };
        (0..count).map(landmark).unzip()
    }

    /// An affinity as the energies see it.
    #[inline]
    pub(super) fn scaled(&self, affinity: f64) -> f32 {
        (((affinity - self.shift) * self.unit.recip()) as f32).clamp(-LARGEST, LARGEST)
    }

    /// The sum of the eigenvalues of the affinities less their mean, over their norm.
    pub(super) fn lean(&self) -> f64 {
        let own = |i| if let Space::Stored(matrix) = self.space { matrix.at(i, i) } else { 0.0 };
        let trace: f64 = self.weights.iter().enumerate().map(|(i, weight)| weight * own(i)).sum();
        (trace - self.mean) / self.variance.sqrt()
    }

    /// The mean square of the scaled affinities.
    pub(super) fn mean_square(&self) -> f64 {
        (self.variance + (self.mean - self.shift).powi(2)) / self.unit / self.unit
    }
}
