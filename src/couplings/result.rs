use crate::assignment::Flow;
use crate::base::{Matrix, Result, Run, StopReason, UNMATCHED, gather, invalid, record};

record! {
    /// How much of each source node's weight goes to each target node.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Coupling {
        /// The source and the target of each entry that is not 0, in sorted order.
        pub pairs: Vec<[u32; 2]>,
        /// The mass of each of those.
        pub mass: Vec<f64>,
        /// The square loss, or with `linear` the fused one, computed from the input in double precision. It holds no entropy.
        pub energy: f64,
        /// For each source node the target that gets most of it, or [`UNMATCHED`](crate::UNMATCHED) if none of it moves.
        pub map: Vec<u32>,
        /// The mass that each source node sends.
        pub source_mass: Vec<f64>,
        /// The mass that each target node gets.
        pub target_mass: Vec<f64>,
        /// The probability that the coupling lays the sides on each other the right way round, if any does. Couplings that fit equally well share it.
        pub confidence: f64,
        /// Why the job ended.
        pub stop_reason: StopReason,
    }
}

impl Coupling {
    pub(super) fn new(
        flows: &[Flow],
        (n, m): (usize, usize),
        energy: f64,
        confidence: f64,
        run: &Run,
    ) -> Result<Self> {
        let (mut map, mut heaviest) = (vec![UNMATCHED; n], vec![0.0; n]);
        let (mut source_mass, mut target_mass) = (vec![0.0; n], vec![0.0; m]);
        for flow in flows {
            let (i, j) = flow.pair();
            source_mass[i] += flow.mass;
            target_mass[j] += flow.mass;
            if flow.mass > heaviest[i] {
                (map[i], heaviest[i]) = (flow.target, flow.mass);
            }
        }
        let (stop_reason, run) = (run.stop_reason(), &run.unstoppable());
        let pairs = gather(flows.iter().map(|flow| [flow.source, flow.target]), run)?;
        let mass = gather(flows.iter().map(|flow| flow.mass), run)?;
        Ok(Self { pairs, mass, energy, map, source_mass, target_mass, confidence, stop_reason })
    }

    fn shape(&self) -> [usize; 2] {
        [self.source_mass.len(), self.target_mass.len()]
    }

    /// The n×m matrix.
    pub fn coupling(&self) -> Result<Matrix> {
        let mut dense = Matrix::zeros(self.shape()[0], self.shape()[1])?;
        for (&[i, j], &mass) in self.pairs.iter().zip(&self.mass) {
            dense[(i as usize, j as usize)] = mass;
        }
        Ok(dense)
    }

    /// The barycentric projection: for each source node, the mean of the rows of `values` at its
    /// targets, weighted by mass. It is NaN for a node that sends none.
    pub fn project(&self, values: &Matrix) -> Result<Matrix> {
        project((&self.pairs, &self.mass), self.shape(), values, false, &Run::serial())
    }

    /// The same from a row for each source node to one for each target node.
    pub fn project_back(&self, values: &Matrix) -> Result<Matrix> {
        project((&self.pairs, &self.mass), self.shape(), values, true, &Run::serial())
    }
}

/// [`Coupling::project`], or in `reverse` [`Coupling::project_back`], on entries that a host has kept.
pub fn project(
    (pairs, masses): (&[[u32; 2]], &[f64]),
    shape: [usize; 2],
    values: &Matrix,
    reverse: bool,
    run: &Run,
) -> Result<Matrix> {
    let (to, from) = (usize::from(reverse), usize::from(!reverse));
    if values.rows() != shape[from] {
        let (rows, count, side) = (values.rows(), shape[from], ["source", "target"][from]);
        return Err(invalid!(
            "values has {rows} rows, but must have one for each of the {count} {side} nodes"
        ));
    } else if pairs.len() != masses.len() {
        return Err(invalid!("there are {} pairs, but {} masses", pairs.len(), masses.len()));
    }
    run.require_memory("the projection", 8.0 * shape[to] as f64 * (1.0 + values.cols() as f64))?;
    let mut sums = Matrix::zeros(shape[to], values.cols())?;
    let mut totals = Matrix::<f64>::zeros(shape[to], 1)?.into_values();
    for (at, (&[i, j], mass)) in pairs.iter().zip(masses).enumerate() {
        run.check_at(at)?;
        let ends = [i as usize, j as usize];
        if ends[0] >= shape[0] || ends[1] >= shape[1] {
            let [n, m] = shape;
            return Err(invalid!("pair ({i}, {j}) is out of range for {n} and {m} nodes"; i, j));
        }
        totals[ends[to]] += mass;
        let row = sums.row_mut(ends[to]).iter_mut().zip(values.row(ends[from]));
        row.for_each(|(sum, value)| *sum += mass * value);
    }
    for (i, total) in totals.into_iter().enumerate() {
        sums.row_mut(i).iter_mut().for_each(|sum| *sum /= total);
    }
    Ok(sums)
}
