use std::borrow::Cow;
use std::sync::OnceLock;

use super::affinity::{Affinity, in_cost_units};
use super::cost::Energy;
use super::gradient::{Gradient, RankOnes};
use super::lines::{
    add_curvatures, add_squares, line_change, line_cost, long_dot, mapped_line, scaled_dot,
};
use super::low_rank::LowRank;
use super::shared_targets::SharedTargets;
use super::sketch::Sketch;
use super::split::Split;
use super::tuning::LOW_RANK_FROM;
use crate::assignment::{ScaledCosts, linear_term};
use crate::base::vector::add_scaled;
use crate::base::{
    Matching, Matrix, OuterProduct, OuterProducts, Result, Run, invalid, matched_pairs, moved,
};
use crate::options::EnergyKind;

/// The distortion or the correlation of two dense matrices, plus a linear term.
///
/// With a and b the entries in the cost's units, each pair of matched pairs costs
/// `weight` · b · (`square` · b − a).
pub struct Pairwise<'a> {
    matching: Matching,
    source: Affinity<'a>,
    target: Affinity<'a>,
    linear: Option<ScaledCosts<'a>>,
    weight: f64,
    /// ½ for the distortion, except on permutations, where Σ b² is constant; else 0.
    square: f64,
    /// On permutations, the gradient's terms that no map changes: products of a source and a
    /// target vector, which make up for the centring, and an offset for each column.
    steady_terms: RankOnes,
    column_offsets: Vec<f32>,
    sketches: OnceLock<Option<[Sketch; 2]>>,
    low_rank: Option<LowRank>,
    /// For rough updates of a one-sided gradient.
    source_sketch: Option<Sketch>,
}

impl<'a> Pairwise<'a> {
    /// The energy of the finite square matrices `a` and `b`, with an n×m `linear` term that may
    /// hold +infinity. `matching` is bijective, injective with n ≤ m, or one-sided.
    pub fn new(
        a: Cow<'a, Matrix>,
        b: Cow<'a, Matrix>,
        linear: Option<Cow<'a, Matrix>>,
        kind: EnergyKind,
        matching: Matching,
        run: &Run,
    ) -> Result<Self> {
        let (n, m) = (a.rows(), b.rows());
        let matching = match matching {
            Matching::Auto | Matching::Bijective | Matching::Injective if n == m => {
                Matching::Bijective
            }
            Matching::Auto | Matching::Injective if n < m => Matching::Injective,
            Matching::OneSided if m > 0 || n == 0 => Matching::OneSided,
            _ => return Err(invalid!("there is no {matching} matching of {n} nodes into {m}")),
        };
        let centred = matching == Matching::Bijective;
        let by_difference = kind == EnergyKind::Distortion && !centred;
        let [source, target] = in_cost_units([a, b], centred, by_difference, run)?;
        let (a_units, b_units) = (source.units, target.units);

        let weight = 0.5 / n.max(1) as f64;
        let share = if kind == EnergyKind::Distortion { 0.5 } else { 1.0 };
        let factor =
            share * weight * a_units.scale * b_units.scale * (a_units.shrink * b_units.shrink);
        let square = if by_difference { 0.5 } else { 0.0 };
        let steepest = steepest(&source, &target, square);
        let scaled = |costs| linear_term(costs, matching, factor, steepest, run);
        let (linear, common_weight) = linear.map(scaled).transpose()?.unzip();
        let mut energy = Self {
            matching,
            weight: weight * common_weight.unwrap_or(1.0),
            square,
            source,
            target,
            linear,
            steady_terms: Vec::new(),
            column_offsets: Vec::new(),
            sketches: OnceLock::new(),
            low_rank: None,
            source_sketch: None,
        };
        if centred {
            energy.steady_terms = energy.mean_terms();
            energy.column_offsets = match energy.sides() {
                [_] => energy.target.squares.iter().map(|sum| energy.weight as f32 * sum).collect(),
                _ => energy.squares_about(0..m, energy.weight, run)?,
            };
        }
        Ok(energy)
    }

    /// The bytes that an energy of this shape holds, if both matrices are symmetric and it has no
    /// linear term. Each matrix that is not symmetric counts twice.
    pub fn bytes(n: usize, m: usize) -> f64 {
        4.0 * ((n as f64).powi(2) + (m as f64).powi(2))
    }

    /// The source's and the target's matrix in the cost's units.
    pub fn scaled_matrices(&self) -> [&Matrix<f32>; 2] {
        [&self.source.single, &self.target.single]
    }

    /// Low-rank sketches of the source and the target, made at the first call. `None` if the
    /// matrices do not compress, as adjacency matrices do not.
    pub fn sketches(&self, run: &Run) -> Result<Option<&[Sketch; 2]>> {
        if self.sketches.get().is_none() {
            let both = match Sketch::new(&self.source, run)? {
                Some(source) => Sketch::new(&self.target, run)?.map(|target| [source, target]),
                None => None,
            };
            self.sketches.get_or_init(|| both);
        }
        Ok(self.sketches.get().and_then(Option::as_ref))
    }

    /// Lets descents take their early steps on low-rank factors, where that pays.
    pub fn accelerated(mut self, run: &Run) -> Result<Self> {
        if self.sides().len() > 1 || self.source.size() < LOW_RANK_FROM {
            return Ok(self);
        }
        if self.matching == Matching::OneSided {
            self.source_sketch = Sketch::new(&self.source, run)?;
        } else if self.source.centred
            && let Some(sketches) = self.sketches(run)?
        {
            let means = [&self.source.row_means[..], &self.target.row_means];
            self.low_rank = LowRank::new(sketches, means, &self.column_offsets, self.weight)?;
        }
        Ok(self)
    }

    /// Whether each of the gradient's products is of transposes. Symmetric matrices need only one,
    /// which then counts twice.
    fn sides(&self) -> &'static [bool] {
        let symmetric = self.source.is_symmetric() && self.target.is_symmetric();
        if symmetric { &[false] } else { &[false, true] }
    }

    fn side_weight(&self) -> f64 {
        2.0 * self.weight / self.sides().len() as f64
    }

    /// The products of row means that make up the gradient at the barycentre.
    fn mean_terms(&self) -> RankOnes {
        let factor = -self.side_weight() * self.source.size() as f64;
        let term = |&side: &bool| {
            let source = self.source.means(side).0.iter().map(|mean| (factor * mean) as f32);
            (source.collect(), self.target.means(side).0.iter().map(|&mean| mean as f32).collect())
        };
        self.sides().iter().map(term).collect()
    }

    /// For each target j, `weight` times the mean over both sides of Σ b_jl², for l in `targets`.
    fn squares_about(
        &self,
        targets: impl Iterator<Item = usize>,
        weight: f64,
        run: &Run,
    ) -> Result<Vec<f32>> {
        let mut sums = vec![0.0; self.target.size()];
        for (count, l) in targets.enumerate() {
            run.check_at(count)?;
            self.add_squares(l, weight, &mut sums);
        }
        Ok(sums)
    }

    fn add_squares(&self, l: usize, weight: f64, sums: &mut [f32]) {
        let weight = (weight / self.sides().len() as f64) as f32;
        for &side in self.sides() {
            add_squares(sums, weight, self.target.oriented(side).row(l));
        }
    }

    /// Adds to `gradient` how the move of `nodes` changes the sums of squares in it.
    fn update_squares(
        &self,
        nodes: &[usize],
        [old, new]: [&[u32]; 2],
        gradient: &mut Gradient,
        run: &Run,
    ) -> Result<()> {
        if self.square == 0.0 {
            return Ok(());
        }
        let weight = 2.0 * self.square * self.weight;
        let mut offsets =
            self.squares_about(nodes.iter().map(|&k| new[k] as usize), weight, run)?;
        let left = self.squares_about(nodes.iter().map(|&k| old[k] as usize), weight, run)?;
        add_scaled(&mut offsets, -1.0, &left);
        (0..new.len()).try_for_each(|i| {
            add_scaled(gradient.values.row_mut(i), 1.0, &offsets);
            run.check_at(i)
        })
    }

    /// Sets `gradient` to the part that is the same at every permutation.
    fn begin_steady(&self, gradient: &mut Gradient, run: &Run) -> Result<()> {
        gradient.begin(self.linear(), &self.steady_terms, &self.column_offsets, run)
    }

    /// Takes `weight` · Σ a_·k ⊗ (b_·new(k) − b_·old(k)) from the gradient, over the `nodes` k.
    fn subtract_products(
        &self,
        nodes: &[usize],
        (old, new): (Option<&[u32]>, &[u32]),
        weight: f64,
        Gradient { values, products }: &mut Gradient,
        run: &Run,
    ) -> Result<()> {
        let shared = SharedTargets::new(nodes, (old, new), self.matching);
        self.sides().iter().try_for_each(|&side| {
            let (a, b) = (self.source.oriented(!side), self.target.oriented(!side));
            if let Some(shared) = &shared {
                return shared.add_products([a, b], -weight as f32, values, products, run);
            }
            let term = |index: usize| {
                let k = nodes[index];
                let minus = old.map(|old| b.row(old[k] as usize));
                OuterProduct { column: a.row(k), row: b.row(new[k] as usize), minus }
            };
            products.add(values, -weight as f32, nodes.len(), term, run)
        })
    }

    #[inline]
    fn pair(&self, a: f64, b: f64) -> f64 {
        b * (self.square * b - a)
    }
}

/// A bound on the entries of the quadratic part's gradient, at full weight.
fn steepest(source: &Affinity, target: &Affinity, square: f64) -> f64 {
    1.0 + target.largest * (source.longest + square * target.largest)
}

impl Energy for Pairwise<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.source.size(), self.target.size())
    }

    fn matching(&self) -> Matching {
        self.matching
    }

    fn linear(&self) -> Option<&ScaledCosts<'_>> {
        self.linear.as_ref()
    }

    fn pair_cost(&self, map: &[u32], run: &Run) -> Result<f64> {
        let (units, symmetric) = ([self.source.units, self.target.units], self.sides().len() == 1);
        let mut total = 0.0;
        for (i, j) in matched_pairs(map) {
            run.check_at(i)?;
            let (a, b) = (self.source.original.row(i), self.target.original.row(j));
            total += if symmetric {
                let own = self.pair(self.source.at(i, i), self.target.at(j, j));
                own + 2.0 * line_cost(&a[..i], b, map, units, self.square)
            } else {
                line_cost(a, b, map, units, self.square)
            };
        }
        Ok(self.weight * total)
    }

    fn pair_change(&self, map: &[u32], i: usize, j: u32) -> f64 {
        let (from, to) = (map[i] as usize, j as usize);
        let units = [self.source.units, self.target.units];
        let own = |j, l| self.pair(self.source.at(i, i), self.target.at(j, l));
        let lines = self.sides().iter().map(|&side| {
            let (old, new) = (self.target.line(from, side), self.target.line(to, side));
            line_change(&self.source.line(i, side), [&old, &new], map, units, self.square)
        });
        let curvature = own(to, to) + own(from, from) - own(to, from) - own(from, to);
        self.side_weight() * lines.sum::<f64>() + self.weight * curvature
    }

    fn as_distortion(&self) -> Result<Option<(f64, [Matrix; 2])>> {
        let matrix =
            |side: &Affinity| Matrix::from_fn(side.size(), side.size(), |i, k| side.at(i, k));
        let applies = self.source.centred || self.square > 0.0;
        applies
            .then(|| Ok((0.5 * self.weight, [matrix(&self.source)?, matrix(&self.target)?])))
            .transpose()
    }

    fn change_scale(&self) -> f64 {
        let spread = 1.0 + self.square * self.target.largest.powi(2);
        2.0 * self.weight * self.source.size() as f64 * spread
    }

    fn gradient(&self, map: &[u32], gradient: &mut Gradient, run: &Run) -> Result<()> {
        let nodes: Vec<usize> = matched_pairs(map).map(|(i, _)| i).collect();
        if nodes.is_empty() {
            return self.barycentre_gradient(gradient, run);
        }
        let spread = map.len() as f64 / nodes.len() as f64;
        if self.source.centred && nodes.len() == map.len() {
            self.begin_steady(gradient, run)?;
        } else {
            let square = if self.source.centred { 0.5 } else { self.square };
            let targets = matched_pairs(map).map(|(_, j)| j);
            let offsets = self.squares_about(targets, 2.0 * square * spread * self.weight, run)?;
            gradient.begin(self.linear(), &self.steady_terms, &offsets, run)?;
        }
        self.subtract_products(&nodes, (None, map), spread * self.side_weight(), gradient, run)
    }

    fn barycentre_gradient(&self, gradient: &mut Gradient, run: &Run) -> Result<()> {
        let (n, m) = self.shape();
        if self.source.centred {
            return self.begin_steady(gradient, run);
        }
        let weight = 2.0 * self.square * self.weight * n as f64 / m as f64;
        gradient.begin(
            self.linear(),
            &self.mean_terms(),
            &self.squares_about(0..m, weight, run)?,
            run,
        )
    }

    fn update(&self, old: &[u32], new: &[u32], gradient: &mut Gradient, run: &Run) -> Result<()> {
        let nodes: Vec<usize> = moved(old, new).collect();
        if 10 * nodes.len() > 9 * new.len() {
            return self.gradient(new, gradient, run);
        }
        self.update_squares(&nodes, [old, new], gradient, run)?;
        self.subtract_products(&nodes, (Some(old), new), self.side_weight(), gradient, run)
    }

    fn update_roughly(
        &self,
        old: &[u32],
        new: &[u32],
        gradient: &mut Gradient,
        run: &Run,
    ) -> Result<bool> {
        let Some(sketch) = &self.source_sketch else { return Ok(false) };
        let (nodes, rank) = (Vec::from_iter(moved(old, new)), sketch.core.rows());
        let b = |map: &[u32], k: usize| self.target.single.row(map[k] as usize);
        let term = |t: usize| {
            let k = nodes[t];
            OuterProduct { column: sketch.basis.row(k), row: b(new, k), minus: Some(b(old, k)) }
        };
        let seen = OuterProducts::sum((rank, self.target.size()), 1.0, nodes.len(), term, run)?;
        self.update_squares(&nodes, [old, new], gradient, run)?;
        let term = |r| OuterProduct::new(sketch.image.row(r), seen.row(r));
        gradient.products.add(&mut gradient.values, -self.side_weight() as f32, rank, term, run)?;
        Ok(true)
    }

    fn exact_gradient(&self, map: &[u32], j: usize, rows: &[u32], entries: &mut Vec<f64>) {
        let first = entries.len();
        let offset = self.column_offsets.get(j).map_or(0.0, |&offset| f64::from(offset));
        entries.extend(rows.iter().map(|&i| offset + self.linear_cost(i as usize, j as u32)));
        for &side in self.sides() {
            let line = self.target.line(j, side);
            // With the column means taken from a alone, both are as good as centred.
            let means = self.source.centred.then(|| self.target.means(side).1);
            let b = mapped_line(&line, self.target.units, means, map);
            let constant = match means {
                Some(_) => long_dot(self.source.means(side).1, &b),
                None => self.square * long_dot(&b, &b),
            };
            for (entry, &i) in entries[first..].iter_mut().zip(rows) {
                let a = self.source.line(i as usize, side);
                *entry += self.side_weight() * (constant - scaled_dot(&a, self.source.units, &b));
            }
        }
    }

    fn gradient_rounding(&self) -> f64 {
        let n = self.source.size() as f64;
        8e-6 * self.weight * n * steepest(&self.source, &self.target, self.square)
    }

    fn add_move_curvatures(&self, i: usize, from: usize, changes: &mut [f32]) {
        let [out, back] = [false, true].map(|side| self.target.oriented(side).row(from));
        let terms = [self.source.single[(i, i)], self.square as f32, self.weight as f32];
        add_curvatures(changes, [out, back, &self.target.diagonal], from, terms);
    }

    fn low_rank(&self) -> Option<(&LowRank, Split<'_>)> {
        let split = Split {
            matrices: self.scaled_matrices(),
            sketches: self.sketches.get()?.as_ref()?,
            linear: self.linear(),
            steady: (&self.steady_terms, &self.column_offsets),
            factor: -self.side_weight() as f32,
        };
        Some((self.low_rank.as_ref()?, split))
    }
}
