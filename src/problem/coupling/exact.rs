//! The gradient on stored matrices as they are: −2 (A T Bᵀ + Aᵀ T B).

use super::description::CouplingProblem;
use super::gradient::{Gradient, Linearisation, Offsets, Quadratic};
use super::space::Space;
use crate::assignment::{Flow, merge_flows};
use crate::base::vector::add_scaled;
use crate::base::{
    AnyMatrix, Lists, Matrix, MatrixRef, OuterProduct, OuterProducts, Result, Run, SparseMatrix,
};

pub struct Exact<'a> {
    problem: &'a CouplingProblem<'a>,
    matrices: [MatrixRef<'a>; 2],
    /// Unless both are symmetric.
    transposes: Option<[AnyMatrix; 2]>,
    /// If both are dense: each of [`Self::terms`], scaled and in single precision.
    singles: Vec<[Matrix<f32>; 2]>,
}

impl<'a> Exact<'a> {
    /// `None` for points.
    pub fn new(problem: &'a CouplingProblem<'a>, run: &Run) -> Result<Option<Self>> {
        let sides = &problem.sides;
        let [Space::Stored(a), Space::Stored(b)] = sides.each_ref().map(|side| side.space) else {
            return Ok(None);
        };
        let transposed = |matrix| match matrix {
            MatrixRef::Dense(matrix) => matrix.transposed_in(run).map(AnyMatrix::Dense),
            MatrixRef::Sparse(matrix) => matrix.transposed().map(AnyMatrix::Sparse),
        };
        let transposes = match sides.iter().all(|side| side.is_symmetric) {
            true => None,
            false => Some([transposed(a)?, transposed(b)?]),
        };
        let mut exact = Self { problem, matrices: [a, b], transposes, singles: Vec::new() };
        let mut singles = Vec::new();
        for term in exact.terms() {
            if let [MatrixRef::Dense(a), MatrixRef::Dense(b)] = term {
                let single = |matrix: &Matrix, side: usize| {
                    let entry = |i, k| sides[side].scaled(matrix[(i, k)]);
                    Matrix::from_fn_in((matrix.rows(), matrix.cols()), run, entry)
                };
                singles.push([single(a, 0)?, single(b, 1)?]);
            }
        }
        exact.singles = singles;
        Ok(Some(exact))
    }

    pub fn gradient(&self) -> Box<dyn Linearisation + '_> {
        let problem = self.problem;
        let (linear, marginals) =
            (problem.linear.as_ref().map(|term| &term.costs), &problem.marginals);
        if self.singles.is_empty() {
            let sparse = Sparse { exact: self, carried: Vec::new() };
            return Box::new(Gradient::new(sparse, linear, problem.shape(), marginals));
        }
        let dense = Dense { exact: self, values: Matrix::default(), flows: Lists::default() };
        Box::new(Gradient::new(dense, linear, problem.shape(), marginals))
    }

    /// The pairs (A, B) whose AᵀTB add up to the gradient, but for [`Self::factor`].
    fn terms(&self) -> Vec<[MatrixRef<'_>; 2]> {
        let transposes = self.transposes.iter().map(|both| both.each_ref().map(MatrixRef::from));
        [self.matrices].into_iter().chain(transposes).collect()
    }

    fn factor(&self) -> f32 {
        self.problem.weight as f32 * if self.transposes.is_some() { -2.0 } else { -4.0 }
    }

    /// The free `flows` and the fixed ones, by source.
    fn by_source(&self, mut flows: Vec<Flow>, run: &Run) -> Result<Lists<Flow>> {
        flows.extend(self.problem.marginals.coupling(&[]));
        merge_flows(&mut flows);
        Lists::group(self.problem.shape().0, || flows.iter().map(|&flow| (flow.source, flow)), run)
    }

    /// The weighted loss of `flows`, at which `gradient` is.
    fn loss(
        &self,
        gradient: &impl Quadratic,
        flows: &Lists<Flow>,
        run: &Run,
    ) -> Result<(f64, Offsets)> {
        let CouplingProblem { sides, marginals, weight, .. } = self.problem;
        let mut loss = 0.0;
        for (step, (_, flow)) in flows.entries().enumerate() {
            run.check_at(step)?;
            loss += 0.5 * flow.mass * f64::from(gradient.at(flow.pair().0, flow.pair().1));
        }
        if !marginals.has_reservoirs() {
            return Ok((loss + weight * (sides[0].mean_square() + sides[1].mean_square()), None));
        }
        let mut offsets = sides.each_ref().map(|side| vec![0.0; side.space.size()]);
        for (at, (side, offsets)) in sides.iter().zip(&mut offsets).enumerate() {
            let mut masses = vec![0.0; offsets.len()];
            for (_, flow) in flows.entries() {
                masses[[flow.source, flow.target][at] as usize] += flow.mass;
            }
            for (i, offset) in offsets.iter_mut().enumerate() {
                run.check_at(i)?;
                let entries = self.terms().into_iter().flat_map(|term| term[at].stored_row(i));
                let square = |x| f64::from(side.scaled(x)).powi(2);
                let squares: f64 = entries.map(|(k, x)| masses[k] * square(x)).sum();
                *offset = -0.5 * self.factor() * squares as f32;
                loss += 0.5 * masses[i] * f64::from(*offset);
            }
        }
        Ok((loss, Some(offsets)))
    }
}

/// The whole gradient, to which each source whose flows change adds one outer product.
struct Dense<'a> {
    exact: &'a Exact<'a>,
    values: Matrix<f32>,
    flows: Lists<Flow>,
}

impl Quadratic for Dense<'_> {
    const IS_DENSE: bool = true;

    fn at(&self, i: usize, j: usize) -> f32 {
        self.values[(i, j)]
    }

    fn among(&self, sources: &[u32], targets: &[u32], run: &Run) -> Result<Matrix<f32>> {
        let mut block = Matrix::zeros(sources.len(), targets.len())?;
        for (at, &i) in sources.iter().enumerate() {
            run.check_at(at)?;
            let row = self.values.row(i as usize);
            block.row_mut(at).iter_mut().zip(targets).for_each(|(to, &j)| *to = row[j as usize]);
        }
        Ok(block)
    }

    fn move_to(&mut self, flows: Vec<Flow>, run: &Run) -> Result<(f64, Offsets)> {
        let ((n, m), flows) = (self.exact.problem.shape(), self.exact.by_source(flows, run)?);
        if self.flows.count() == 0 {
            self.values = Matrix::zeros(n, m)?;
        }
        let before = |i: usize| if self.flows.count() == 0 { &[][..] } else { &self.flows[i] };
        let changed = Vec::from_iter((0..n).filter(|&i| *before(i) != flows[i]));
        for [a, b] in &self.exact.singles {
            let mut carried = Matrix::zeros(changed.len(), m)?;
            for (at, &i) in changed.iter().enumerate() {
                run.check_at(at)?;
                for (sign, flows) in [(1.0, &flows[i]), (-1.0, before(i))] {
                    for Flow { target, mass, .. } in flows {
                        add_scaled(
                            carried.row_mut(at),
                            sign * *mass as f32,
                            b.row(*target as usize),
                        );
                    }
                }
            }
            let term = |at: usize| OuterProduct::new(a.row(changed[at]), carried.row(at));
            let factor = self.exact.factor();
            OuterProducts::default().add(&mut self.values, factor, changed.len(), term, run)?;
        }
        self.flows = flows;
        self.exact.loss(self, &self.flows, run)
    }
}

/// The gradient entry by entry, from the sparse rows of T·B.
struct Sparse<'a> {
    exact: &'a Exact<'a>,
    /// For each term: the matrix whose rows are the columns of its A, and its T·B.
    carried: Vec<(MatrixRef<'a>, SparseMatrix)>,
}

impl Sparse<'_> {
    /// The sparse rows that add up to row `i` of the gradient, each with its factor.
    fn rows(&self, i: usize) -> impl Iterator<Item = (f64, (&[u32], &[f64]))> {
        let (side, factor) = (&self.exact.problem.sides[0], self.exact.factor());
        self.carried.iter().flat_map(move |(a, carried)| {
            a.stored_row(i).map(move |(k, x)| (f64::from(factor * side.scaled(x)), carried.row(k)))
        })
    }
}

impl Quadratic for Sparse<'_> {
    fn at(&self, i: usize, j: usize) -> f32 {
        let entry = |(factor, (cols, values)): (f64, (&[u32], &[f64]))| {
            cols.binary_search(&(j as u32)).map_or(0.0, |at| factor * values[at])
        };
        self.rows(i).map(entry).sum::<f64>() as f32
    }

    fn among(&self, sources: &[u32], targets: &[u32], run: &Run) -> Result<Matrix<f32>> {
        let mut block = Matrix::zeros(sources.len(), targets.len())?;
        let mut row = vec![0.0; self.exact.problem.shape().1];
        for (at, &i) in sources.iter().enumerate() {
            run.check_at(at)?;
            targets.iter().for_each(|&j| row[j as usize] = 0.0);
            for (factor, (cols, values)) in self.rows(i as usize) {
                cols.iter().zip(values).for_each(|(&j, value)| row[j as usize] += factor * value);
            }
            let entries = block.row_mut(at).iter_mut().zip(targets);
            entries.for_each(|(to, &j)| *to = row[j as usize] as f32);
        }
        Ok(block)
    }

    fn move_to(&mut self, flows: Vec<Flow>, run: &Run) -> Result<(f64, Offsets)> {
        let (exact, terms) = (self.exact, self.exact.terms());
        let ((n, m), flows) = (exact.problem.shape(), exact.by_source(flows, run)?);
        self.carried.clear();
        for (&[_, b], &[columns, _]) in terms.iter().zip(terms.iter().rev()) {
            let carry = |i: usize, row: &mut Vec<(u32, f64)>| {
                for flow in &flows[i] {
                    let scaled = |x| flow.mass * f64::from(exact.problem.sides[1].scaled(x));
                    row.extend(b.stored_row(flow.pair().1).map(|(l, x)| (l as u32, scaled(x))));
                }
            };
            let carried = SparseMatrix::from_rows(Lists::from_fn(n, carry, run)?, m, run)?;
            self.carried.push((columns, carried));
        }
        exact.loss(self, &flows, run)
    }
}
