//! The convexity bound as a job.

use crate::base::{Matching, Matrix, MatrixRef, Result, Run, invalid};
use crate::concavity::{ConvexityBound, Directions, Eigenvalues, Hessian};
use crate::options::{EnergyKind, Job, Options};
use crate::problem::coupling::Weighted;

/// How likely the energy of matching `a` to `b` is to be convex on a random subspace of
/// `dimension` (Theorem 2), and whether it is concave (Theorem 1).
///
/// It reads the options `matching`, `energy`, `draws` and `seed`. Two cases need the dense Hessian,
/// and n·m of at most [`Hessian::MOST_DENSE`]: the distortion on maps that are not permutations,
/// and two asymmetric matrices.
///
/// With any of `source_weights`, `target_weights` and `mass`, it is the bound for the loss
/// of [`gromov_wasserstein`](crate::gromov_wasserstein) on its couplings.
pub fn convexity_bound<'a>(
    a: impl Into<MatrixRef<'a>>,
    b: impl Into<MatrixRef<'a>>,
    dimension: usize,
    options: &Options,
) -> Result<ConvexityBound> {
    let (a, b) = (a.into(), b.into());
    bound(dimension, options, |run| {
        if coupling_option(options).is_some() {
            return on_couplings([a, b], options, run);
        }
        let (n, m) = (a.require_square("A")?, b.require_square("B")?);
        if options.matching == Matching::Partial {
            return Err(invalid!("matching is partial, whose energy has no convexity bound"));
        }
        let directions = directions(n, m, options)?;
        let entries = (n as f64).powi(2) + (m as f64).powi(2);
        run.require_memory("the convexity bound", 16.0 * entries)?;
        a.require_finite("A")?;
        b.require_finite("B")?;
        let (a, b) = (a.to_dense()?, b.to_dense()?);
        hessian(&a, &b, options).eigenvalues(directions, run)
    })
}

/// The first option given that only couplings have.
fn coupling_option(options: &Options) -> Option<&'static str> {
    let given = [
        ("source_weights", options.source_weights.is_some()),
        ("target_weights", options.target_weights.is_some()),
        ("mass", options.mass.is_some()),
    ];
    given.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
}

fn require_maps(options: &Options) -> Result<()> {
    coupling_option(options)
        .map_or(Ok(()), |name| Err(invalid!("{name} needs the matrices A and B")))
}

/// Weights move the polytope, but leave its linear space as it is, unless they are 0.
fn on_couplings(given: [MatrixRef; 2], options: &Options, run: &Run) -> Result<Eigenvalues> {
    if options.matching != Matching::Auto {
        return Err(invalid!(
            "matching is {}, but weights and mass are for couplings",
            options.matching
        ));
    } else if options.mass == Some(0.0) {
        return Err(invalid!("mass is 0, but must be positive"));
    }
    let sides = Weighted::both(given, options, run)?;
    let supports = sides.each_ref().map(Weighted::support);
    let [rows, cols] = supports.each_ref().map(Vec::len);
    run.require_memory(
        "the convexity bound",
        24.0 * ((rows as f64).powi(2) + (cols as f64).powi(2)),
    )?;
    let [a, b] = [0, 1].map(|at| sides[at].space.block(&supports[at], &supports[at], run));
    let (a, b, moves_all) = (a?, b?, options.mass.is_none_or(|mass| mass == 1.0));
    let directions = Directions {
        rows,
        cols,
        rows_balance: moves_all,
        cols_balance: moves_all,
        total_balances: !moves_all,
    };
    hessian(&a, &b, options).eigenvalues(directions, run)
}

fn hessian<'a>(a: &'a Matrix, b: &'a Matrix, options: &Options) -> Hessian<'a> {
    match options.energy {
        EnergyKind::Distortion => Hessian::Distortion(a, b),
        _ => Hessian::Correlation(a, b),
    }
}

/// [`convexity_bound`] for the energy xᵀMx, where x stacks the columns of a map of `shape` (n, m).
/// n·m may be at most [`Hessian::MOST_DENSE`].
pub fn convexity_bound_from_hessian<'a>(
    hessian: impl Into<MatrixRef<'a>>,
    (n, m): (usize, usize),
    dimension: usize,
    options: &Options,
) -> Result<ConvexityBound> {
    let hessian = hessian.into();
    bound(dimension, options, |run| {
        require_maps(options)?;
        let size = hessian.require_square("M")?;
        if n.checked_mul(m) != Some(size) {
            return Err(invalid!(
                "M is {size}×{size}, but the shape is {n}×{m}: its side must be n·m"
            ));
        }
        let directions = directions(n, m, options)?;
        hessian.require_finite("M")?;
        Hessian::General(hessian).eigenvalues(directions, run)
    })
}

/// [`convexity_bound`] for a Hessian that has these eigenvalues on its polytope's linear space.
pub fn convexity_bound_from_eigenvalues(
    values: &[f64],
    dimension: usize,
    options: &Options,
) -> Result<ConvexityBound> {
    bound(dimension, options, |run| {
        require_maps(options).and_then(|()| Eigenvalues::from_list(values, run))
    })
}

fn bound(
    dimension: usize,
    options: &Options,
    eigenvalues: impl FnOnce(&Run) -> Result<Eigenvalues>,
) -> Result<ConvexityBound> {
    let run = Job::ConvexityBound.begin(options)?;
    if dimension == 0 {
        return Err(invalid!("dimension is 0, but must be at least 1"));
    }
    let draws = options.draws.unwrap_or(0);
    let split = if draws > 0 { 0.5 } else { 1.0 };
    let eigenvalues = eigenvalues(&run.part(0.0, split))?;
    ConvexityBound::new(&eigenvalues, dimension, draws, options.seed, &run.part(split, 1.0))
}

fn directions(rows: usize, cols: usize, options: &Options) -> Result<Directions> {
    let (rows_balance, cols_balance) = match options.matching {
        Matching::Bijective if rows != cols => {
            return Err(invalid!("matching is bijective, but the sizes are {rows} and {cols}"));
        }
        Matching::Auto | Matching::Bijective | Matching::Injective => (rows <= cols, cols <= rows),
        Matching::OneSided => (true, false),
        Matching::Partial => (false, false),
    };
    Ok(Directions { rows, cols, rows_balance, cols_balance, total_balances: false })
}
