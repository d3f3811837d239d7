//! Every job's estimate of its memory, against the peak that a counting allocator measures.

#[allow(unsafe_code)]
mod counting;
mod inputs;

use std::sync::{Arc, Mutex};

use inputs::*;
use pcgm::*;

/// What no estimate counts, and every limit leaves: small lists, and the buffers of a product.
const SMALL_CHANGE: f64 = 1e6;

type Job<'a> = &'a (dyn Fn(&Options) -> Result<()> + 'a);

/// The allocator counts for the whole process.
static ALONE: Mutex<()> = Mutex::new(());

/// A job must be refused under any limit below its peak, and be run under a few times as much.
fn assert_estimated(jobs: &[(&str, Options, Job)]) {
    let mut faults = Vec::new();
    for (name, options, job) in jobs {
        let under = |limit: Option<f64>| {
            let options = Options { memory_limit: limit, threads: Some(1), ..options.clone() };
            counting::peak_of(|| job(&options))
        };
        let (peak, outcome) = under(None);
        outcome.unwrap();
        assert!(peak > 2.0 * SMALL_CHANGE, "{name} is too small to tell: {peak} bytes");
        let (reached, outcome) = under(Some(peak - SMALL_CHANGE));
        println!("{name}: {peak} bytes; under less: {outcome:?}");
        // Some jobs do with less where they must.
        if reached > peak - 0.5 * SMALL_CHANGE {
            faults.push(format!("{name} took {reached} bytes, {SMALL_CHANGE} above its limit"));
        }
        let generous = Options { memory_limit: Some(6.0 * peak), ..options.clone() };
        let soon = Options { time_limit: Some(0.05), threads: Some(1), ..generous };
        if let Err(Error::OutOfMemory(refusal)) = job(&soon) {
            faults.push(format!("{name} takes {peak} bytes, but {refusal}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn plain() -> Options {
    Options::default()
}

fn few_starts() -> Options {
    Options { starts: Some(4), ..plain() }
}

#[test]
fn jobs_on_dense_matrices() {
    let _alone = ALONE.lock();
    let (a, b, small) = (distances(500, 0), distances(500, 1), distances(250, 2));
    let (costs, directed) = (Arc::new(noise(500, 500, 3)), noise(500, 500, 4));
    let graphs = |options: &Options| match_graphs(&a, &b, options).map(drop);
    let guided = Options { linear: Some(costs.clone()), fixed: vec![[0, 1]], ..few_starts() };
    let partial = Options { matching: Matching::Partial, ..few_starts() };
    let (quadratic, oblong) = (noise(900, 900, 5), noise(800, 700, 6));
    assert_estimated(&[
        ("match_graphs", few_starts(), &graphs),
        ("with linear and fixed", guided, &graphs),
        ("partial", partial, &graphs),
        ("into a smaller graph", few_starts(), &|o| match_graphs(&a, &small, o).map(drop)),
        ("frank_wolfe", plain(), &|o| frank_wolfe(&directed, &b, o).map(drop)),
        ("concave_search", plain(), &|o| concave_search(&a, &b, o).map(drop)),
        ("linear_assignment", plain(), &|o| linear_assignment(&oblong, o).map(drop)),
        ("convexity_bound", plain(), &|o| convexity_bound(&a, &b, 1, o).map(drop)),
        ("solve_qap", Options { time_limit: Some(2.0), ..plain() }, &|o| {
            solve_qap(&small, &small, o).map(drop)
        }),
        ("solve_quadratic", few_starts(), &|o| solve_quadratic(&quadratic, (30, 30), o).map(drop)),
    ]);
}

#[test]
fn jobs_on_sparse_matrices() {
    let _alone = ALONE.lock();
    let (a, b, quadratic) = (network(400, 5, 0), network(400, 5, 1), network(120 * 120, 6, 2));
    let (large, other) = (network(12_000, 5, 3), network(12_000, 5, 4));
    assert_estimated(&[
        ("large networks", plain(), &|o| match_graphs(&large, &other, o).map(drop)),
        ("a large copy", plain(), &|o| match_graphs(&large, &large, o).map(drop)),
        ("networks", few_starts(), &|o| match_graphs(&a, &b, o).map(drop)),
        ("solve_quadratic", few_starts(), &|o| {
            solve_quadratic(&quadratic, (120, 120), o).map(drop)
        }),
    ]);
}

#[test]
fn jobs_on_points() {
    let _alone = ALONE.lock();
    let (x, grid) = (noise(1500, 2, 0), lattice([10, 11, 12]));
    let (holed, features) = (grid.leading(1319, 3).unwrap(), Some(Arc::new(noise(1500, 8, 1))));
    let scattered = |options: &Options| match_points(&x, &x, options).map(drop);
    let body = creature(6000).unwrap();
    let sampling = |first: usize| {
        let vertices = &body.target.vertices;
        Matrix::from_fn(vertices.len() / 2, 3, |i, axis| vertices[2 * i + first][axis]).unwrap()
    };
    let pairs = (0..1500).flat_map(|i| (0..10).map(move |k| [i, (i + 37 * k) % 1500]));
    let described =
        Options { source_descriptors: features.clone(), target_descriptors: features, ..plain() };
    assert_estimated(&[
        ("match_points", plain(), &scattered),
        ("a lattice", plain(), &|o| match_points(&grid, &holed, o).map(drop)),
        (
            "with candidates",
            Options { candidates: Some(pairs.collect::<Vec<_>>().into()), ..plain() },
            &scattered,
        ),
        ("with descriptors", described, &scattered),
        ("bijective", Options { matching: Matching::Bijective, ..plain() }, &scattered),
        ("samplings", plain(), &|o| match_points(&sampling(0), &sampling(1), o).map(drop)),
        ("align_scans", plain(), &|o| align_scans(&body.source, &body.target, o).map(drop)),
    ]);
}

#[test]
fn jobs_on_shapes() {
    let _alone = ALONE.lock();
    let Creature { source, target, .. } = creature(20_000).unwrap();
    let cloud = Mesh { faces: Vec::new(), ..target.clone() };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("large.ply");
    let large = creature(60_000).unwrap().source;
    io::write_ply(&file, &large, &vec![[0; 3]; large.vertices.len()]).unwrap();
    let painted = folder.path().join("painted.ply");
    let (colours, uv) =
        (vec![[0.5; 3]; large.vertices.len()], vec![[[0.5; 2]; 3]; large.faces.len()]);
    io::write_mesh(&painted, &large, &io::Appearance { colours, uv, ..Default::default() })
        .unwrap();
    let shapes = [source.clone(), target.clone(), source.clone()];
    assert_estimated(&[
        ("match_shapes", few_starts(), &|o| match_shapes(&source, &target, o).map(drop)),
        ("onto a cloud", few_starts(), &|o| match_shapes(&source, &cloud, o).map(drop)),
        ("a prepared shape", plain(), &|o| PreparedShape::new(&large, o).map(drop)),
        ("sample_kernel", plain(), &|o| sample_kernel(&source, o).map(drop)),
        ("match_collection", plain(), &|o| match_collection(&shapes, o).map(drop)),
        ("transfer_landmarks", plain(), &|o| {
            transfer_landmarks(&[(&source, &source.vertices[..9])], &target, o).map(drop)
        }),
        ("onto a copy", few_starts(), &|o| match_shapes(&source, &source, o).map(drop)),
        ("with its paint", plain(), &|o| {
            io::read_painted_mesh_within(&painted, &o.begin()?).map(drop)
        }),
        ("read_mesh", plain(), &|o| io::read_mesh_within(&file, &o.begin()?).map(drop)),
    ]);
}

#[test]
fn couplings() {
    let _alone = ALONE.lock();
    let (a, b, directed) = (distances(500, 0), distances(400, 1), noise(400, 400, 2));
    let (x, y) = (noise(3000, 5, 3), noise(2500, 3, 4));
    let (g, h) = (network(3000, 3, 5), network(2500, 3, 6));
    let dense = |options: &Options| gromov_wasserstein(&a, &b, options).map(drop);
    let fused = Options { linear: Some(Arc::new(noise(500, 400, 7))), ..few_starts() };
    let points = Options { metric: Some(Metric::Euclidean), ..few_starts() };
    let smooth = Options { epsilon: Some(1.0), ..points.clone() };
    let (few, items) = (noise(500, 2, 8), [&a, &b, &b].map(Item::from));
    assert_estimated(&[
        ("gromov_wasserstein", plain(), &dense),
        ("fused", fused, &dense),
        ("with a share of the mass", Options { mass: Some(0.7), ..few_starts() }, &dense),
        ("smooth", Options { epsilon: Some(1.0), ..few_starts() }, &dense),
        ("directed", few_starts(), &|o| gromov_wasserstein(&directed, &b, o).map(drop)),
        ("of points", points, &|o| gromov_wasserstein(&x, &y, o).map(drop)),
        ("of points, smooth", smooth, &|o| gromov_wasserstein(&few, &y, o).map(drop)),
        ("of networks", few_starts(), &|o| gromov_wasserstein(&g, &h, o).map(drop)),
        ("distance_matrix", few_starts(), &|o| distance_matrix(&items, o).map(drop)),
    ]);
}

#[test]
fn labelled_graphs() {
    let _alone = ALONE.lock();
    let (small, other) = (network(70, 2, 0), network(80, 2, 1));
    let (large, larger) = (network(1500, 2, 2), network(1600, 2, 3));
    let connected = Options { connected: true, ..plain() };
    assert_estimated(&[
        ("edit_distance", plain(), &|o| edit_distance(&small, &other, o).map(drop)),
        ("of large graphs", plain(), &|o| edit_distance(&large, &larger, o).map(drop)),
        ("common_subgraph", connected, &|o| common_subgraph(&large, &larger, o).map(drop)),
    ]);
}

#[test]
fn many_inputs() {
    let _alone = ALONE.lock();
    let (points, graph) = (noise(600, 2, 0), distances(150, 1));
    let (graphs, scan) = ([MatrixRef::from(&graph); 4], creature(3000).unwrap().target);
    let scans = vec![scan; 5];
    assert_estimated(&[
        ("match_many_points", plain(), &|o| match_many_points(&[&points; 5], o).map(drop)),
        ("match_many_graphs", plain(), &|o| match_many_graphs(&graphs, o).map(drop)),
        ("align_many_scans", plain(), &|o| align_many_scans(&scans, o).map(drop)),
    ]);
}
