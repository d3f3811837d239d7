use crate::base::{
    AnyMatrix, Matching, Matrix, MatrixRef, Result, Run, SparseMatrix, UNMATCHED, inverse_map,
    matched_pairs, memory,
};
use crate::problem::{
    General, LongSum, Magnitudes, Narrowing, Reduction, general_value, linear_value,
};

/// The caller's energy.
pub struct Quadratic<'a> {
    pub matrix: MatrixRef<'a>,
    pub linear: Option<&'a Matrix>,
    pub reduction: &'a Reduction,
}

impl Quadratic<'_> {
    /// Whether two variables share a node. Off the diagonal no map holds both, and users of other
    /// solvers put penalties there.
    fn share_a_node(&self, x: usize, y: usize) -> bool {
        let n = self.reduction.fixed.len();
        x % n == y % n || (x / n == y / n && self.reduction.matching != Matching::OneSided)
    }

    pub fn magnitudes(&self, run: &Run) -> Result<Magnitudes> {
        let line = |x| match self.matrix {
            MatrixRef::Dense(matrix) => [matrix.row(x), &[]],
            MatrixRef::Sparse(matrix) => [matrix.row(x).1, &[]],
        };
        Magnitudes::new(self.matrix.shape().0, line, run)
    }

    pub fn value(&self, map: &[u32]) -> f64 {
        general_value(self.matrix, map) + linear_value(self.linear, map)
    }

    pub fn long_energy(&self, map: &[u32]) -> LongSum {
        let variables = matched_pairs(map).map(|(i, j)| i + j * map.len());
        let quadratic =
            variables.clone().flat_map(|x| variables.clone().map(move |y| self.matrix.at(x, y)));
        LongSum::default()
            .plus(quadratic.chain(matched_pairs(map).filter_map(|pair| Some(self.linear?[pair]))))
    }

    /// The energy on the pairs that are left. What they share with the fixed ones is linear. So is
    /// the diagonal, which keeps its size, if there is a `narrowing`.
    pub fn energy(&self, narrowing: Option<Narrowing>, run: &Run) -> Result<General> {
        // Halves cannot overflow when added, so the whole energy is halved.
        let half = |x: usize, y: usize, value: f64| match &narrowing {
            Some(_) if self.share_a_node(x, y) => 0.0,
            Some(narrowing) => 0.5 * narrowing.apply(value),
            None => 0.5 * value,
        };
        let both = |x, y| half(x, y, self.matrix.at(x, y)) + half(y, x, self.matrix.at(y, x));
        let variables = self.variables();
        let shape = (variables.len(), variables.len());
        let hessian = match self.matrix {
            MatrixRef::Dense(_) => {
                let entry = |x: usize, y: usize| both(variables[x] as usize, variables[y] as usize);
                AnyMatrix::Dense(Matrix::from_fn_in(shape, run, entry)?)
            }
            MatrixRef::Sparse(matrix) => {
                let places = inverse_map(&variables, matrix.rows());
                let mut entries = memory::with_capacity(2 * matrix.stored())?;
                for (count, (x, y, value)) in matrix.entries().enumerate() {
                    run.check_at(count)?;
                    let value = half(x as usize, y as usize, value);
                    let (x, y) = (places[x as usize], places[y as usize]);
                    if x != UNMATCHED && y != UNMATCHED {
                        entries.extend([(x, y, value), (y, x, value)]);
                    }
                }
                AnyMatrix::Sparse(SparseMatrix::from_entries_in(shape, entries, run)?)
            }
        };
        let linear = self.beside_fixed(0.5, narrowing.is_some(), half, run)?;
        General::new(hessian, linear, self.reduction.matching, run)
    }

    /// What each pair that is left adds to the fixed ones: `scale` times its own cost, perhaps
    /// `with_diagonal`, and the `term` of each entry that it shares with them.
    pub fn beside_fixed(
        &self,
        scale: f64,
        with_diagonal: bool,
        term: impl Fn(usize, usize, f64) -> f64,
        run: &Run,
    ) -> Result<Matrix> {
        let (n, entry) = (self.reduction.fixed.len(), |x, y| term(x, y, self.matrix.at(x, y)));
        let fixed: Vec<_> = matched_pairs(&self.reduction.fixed).map(|(k, l)| k + l * n).collect();
        let of_pair = |i: usize, j: usize| {
            let (x, own) = (i + j * n, self.linear.map_or(0.0, |linear| scale * linear[(i, j)]));
            let diagonal = if with_diagonal { scale * self.matrix.at(x, x) } else { 0.0 };
            own + diagonal + fixed.iter().map(|&y| entry(x, y) + entry(y, x)).sum::<f64>()
        };
        self.reduction.pair_matrix(of_pair, run)
    }

    /// The caller's variable of each pair that is left, row by row.
    pub fn variables(&self) -> Vec<u32> {
        let (reduction, (rows, cols)) = (self.reduction, self.reduction.shape());
        let variable = |reduced: usize| {
            let (i, j) = reduction.ordered(reduced / cols, reduced % cols);
            reduction.sources[i] + reduction.targets[j] * reduction.fixed.len() as u32
        };
        (0..rows * cols).map(variable).collect()
    }
}
