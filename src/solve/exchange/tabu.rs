//! Tabu search over exchanges of two targets (after Taillard, 1991). It keeps the change of cost
//! of every exchange, takes the best that does not undo a recent one, and updates them all in n².

use rand::RngExt;

use crate::base::random::Random;
use crate::base::vector::sum_of;
use crate::base::{Matrix, Result, Run};
use crate::problem::Adjacencies;

const LANES: usize = 8;

/// A dense problem on permutations, in single precision. The cost is Σ a·b over its layers, plus
/// `alone`. If the source is smaller than the target, nodes without edges fill it up.
pub struct Tabu {
    size: usize,
    /// The matrices and, unless one of them is symmetric, their transposes. Rows are padded.
    layers: Vec<[Matrix<f32>; 2]>,
    alone: Option<Matrix<f32>>,
}

impl Tabu {
    /// The bytes of a problem on `m` targets, and of `searches` on it at once.
    pub fn bytes(m: usize, searches: usize) -> f64 {
        20.0 * (1 + searches) as f64 * ((m + LANES) as f64).powi(2)
    }

    /// The cost of `problem` must have no squares.
    pub fn new(problem: &Adjacencies, run: &Run) -> Result<Self> {
        let ((n, size), graphs) = (problem.shape(), [&problem.source, &problem.target]);
        let width = size.next_multiple_of(LANES);
        let entry = |side: usize, i: usize, k: usize| {
            let matrix = &graphs[side].matrix;
            let factor = if side == 0 { -problem.weight } else { 1.0 };
            if i.max(k) < matrix.rows() { factor * matrix[(i, k)] } else { 0.0 }
        };
        let layer = |entry: &dyn Fn(usize, usize, usize) -> f32| {
            let matrix = |side| Matrix::from_fn_in((size, width), run, |i, k| entry(side, i, k));
            Ok([matrix(0)?, matrix(1)?])
        };
        // Beside a symmetric matrix, only the symmetric part of the other counts.
        let layers = if graphs.iter().any(|graph| graph.is_symmetric) {
            let share = [1.0, 0.5];
            vec![layer(&|side, i, k| share[side] * (entry(side, i, k) + entry(side, k, i)))?]
        } else {
            vec![layer(&entry)?, layer(&|side, i, k| entry(side, k, i))?]
        };
        let own = |i, j| if i < n { problem.alone(i, j) } else { 0.0 };
        let alone = Some(Matrix::from_fn_in((size, size), run, own)?);
        Ok(Self { size, layers, alone: alone.filter(|a| a.values().iter().any(|&x| x != 0.0)) })
    }

    /// The best map that `steps` exchanges from the permutation `start` pass through. If the job
    /// stops, it is the best so far.
    pub fn search(
        &self,
        start: &[u32],
        steps: usize,
        random: &mut Random,
        run: &Run,
    ) -> Result<Vec<u32>> {
        let n = self.size;
        let width = n.next_multiple_of(LANES);
        let permuted = |[_, b]: &[Matrix<f32>; 2]| {
            let entry = |i: usize, k: usize| {
                start.get(k).map_or(0.0, |&l| b[(start[i] as usize, l as usize)])
            };
            Matrix::from_fn_in((n, width), run, entry)
        };
        let mut walk = Walk {
            problem: self,
            map: start.to_vec(),
            permuted: self.layers.iter().map(permuted).collect::<Result<_>>()?,
            changes: Matrix::from_fn(n, width, |_, _| f32::INFINITY)?,
            barred_until: Matrix::zeros(n, width)?,
            left_until: Matrix::zeros(n, n)?,
            differences: vec![[vec![0.0; width], vec![0.0; width]]; self.layers.len()],
        };
        for i in 0..n {
            run.check()?;
            refresh(&mut walk, i, i + 1);
        }
        let (mut best, mut above_best) = (start.to_vec(), 0.0);
        let tenure = (2 * n / 3 + 4) as i32;
        for now in 1..=steps as i32 {
            if (n > 256 || now % 16 == 0) && run.check().is_err() {
                break;
            }
            let Some((i, k)) = best_exchange(&walk, now, -above_best - 1e-6) else { continue };
            above_best += walk.changes[(i, k)];
            for node in [i, k] {
                walk.left_until[(node, walk.map[node] as usize)] =
                    now + random.random_range(2..=tenure);
            }
            exchange(&mut walk, i, k);
            if above_best < 0.0 {
                above_best = 0.0;
                best.clone_from(&walk.map);
            }
        }
        Ok(best)
    }
}

struct Walk<'a> {
    problem: &'a Tabu,
    map: Vec<u32>,
    /// Each layer's b in the order of the map.
    permuted: Vec<Matrix<f32>>,
    /// The change of cost of each exchange, kept from the diagonal's block of lanes rightward.
    changes: Matrix<f32>,
    /// Until which step each exchange is barred.
    barred_until: Matrix<i32>,
    /// Until which step a node may not return to a target.
    left_until: Matrix<i32>,
    /// For each layer, the differences of the rows that were last exchanged.
    differences: Vec<[Vec<f32>; 2]>,
}

/// Computes the exchanges of node `i` with the nodes from `first` on.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn refresh(walk: &mut Walk, i: usize, first: usize) {
    let Walk { problem, map, permuted, changes, barred_until, left_until, .. } = walk;
    let share = 0.5 * problem.layers.len() as f32;
    for k in (first..problem.size).filter(|&k| k != i) {
        let (a, b) = (&problem.layers[0][0], &permuted[0]);
        let mut change = share * (a[(i, k)] + a[(k, i)]) * (b[(i, k)] + b[(k, i)]);
        let mut sums = [0.0; LANES];
        for ([a, _], b) in problem.layers.iter().zip(&*permuted) {
            let [a_i, a_k, b_i, b_k] =
                [a.row(i), a.row(k), b.row(i), b.row(k)].map(|r| r.as_chunks::<LANES>().0);
            for ((a_i, a_k), (b_i, b_k)) in a_i.iter().zip(a_k).zip(b_i.iter().zip(b_k)) {
                for lane in 0..LANES {
                    sums[lane] += (a_i[lane] - a_k[lane]) * (b_k[lane] - b_i[lane]);
                }
            }
        }
        change += ((sums[0] + sums[4]) + (sums[2] + sums[6]))
            + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
        let (j, l) = (map[i] as usize, map[k] as usize);
        if let Some(alone) = &problem.alone {
            change += (alone[(i, l)] - alone[(i, j)]) + (alone[(k, j)] - alone[(k, l)]);
        }
        // Exchanging twins changes nothing, and the search would do nothing else.
        let change = if change == 0.0 && sum_of(a.row(i), a.row(k), |x, y| (x - y).abs()) == 0.0 {
            f32::INFINITY
        } else {
            change
        };
        let until = left_until[(i, l)].min(left_until[(k, j)]);
        for pair in [(i, k), (k, i)] {
            (changes[pair], barred_until[pair]) = (change, until);
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn exchange(walk: &mut Walk, r: usize, s: usize) {
    let Walk { problem, permuted, changes, differences, .. } = walk;
    for (([a, _], b), [u, v]) in problem.layers.iter().zip(permuted).zip(differences) {
        u.iter_mut().zip(a.row(r).iter().zip(a.row(s))).for_each(|(u, (x, y))| *u = x - y);
        v.iter_mut().zip(b.row(s).iter().zip(b.row(r))).for_each(|(v, (x, y))| *v = x - y);
        let width = b.cols();
        for i in 0..problem.size {
            let (u_i, v_i, first) = (u[i], v[i], i / LANES);
            let row = &mut changes.row_mut(i).as_chunks_mut::<LANES>().0[first..];
            let (u, v) = (&u.as_chunks::<LANES>().0[first..], &v.as_chunks::<LANES>().0[first..]);
            for (change, (u, v)) in row.iter_mut().zip(u.iter().zip(v)) {
                *change =
                    std::array::from_fn(|lane| change[lane] + (u_i - u[lane]) * (v[lane] - v_i));
            }
            b.row_mut(i).swap(r, s);
        }
        let (upper, lower) = b.values_mut().split_at_mut(r.max(s) * width);
        upper[r.min(s) * width..][..width].swap_with_slice(&mut lower[..width]);
    }
    walk.map.swap(r, s);
    refresh(walk, r, 0);
    refresh(walk, s, 0);
}

/// The best exchange that is not barred, or that changes the cost by less than `record`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn best_exchange(walk: &Walk, now: i32, record: f32) -> Option<(usize, usize)> {
    let open = |change: f32, until: i32| {
        if (until <= now) | (change < record) { change } else { f32::INFINITY }
    };
    let (mut least, mut rows) = ([f32::INFINITY; LANES], [0; LANES]);
    for i in 0..walk.problem.size {
        let changes = &walk.changes.row(i).as_chunks::<LANES>().0[i / LANES..];
        let barred = &walk.barred_until.row(i).as_chunks::<LANES>().0[i / LANES..];
        let before = least;
        for (changes, barred) in changes.iter().zip(barred) {
            for lane in 0..LANES {
                let change = open(changes[lane], barred[lane]);
                least[lane] = if change < least[lane] { change } else { least[lane] };
            }
        }
        rows = std::array::from_fn(
            |lane| if least[lane] < before[lane] { i as u32 } else { rows[lane] },
        );
    }
    let lane = (0..LANES).min_by(|&x, &y| least[x].total_cmp(&least[y]))?;
    let (i, least) = (rows[lane] as usize, Some(least[lane]).filter(|&least| least < 1e20)?);
    let mut columns = (i / LANES * LANES + lane..walk.problem.size).step_by(LANES);
    columns
        .find(|&k| open(walk.changes[(i, k)], walk.barred_until[(i, k)]) == least)
        .map(|k| (i, k))
}
