use std::f64::consts::PI;

use pcgm::internal::{Point, geodesic_distances};
use pcgm::{Mesh, Options, Run, sample_kernel};

use crate::meshes::{append, grid, plane, potato, sphere, surface};

/// The mean and the greatest relative error of the distances between 60 samples.
fn errors(mesh: &Mesh, truth: impl Fn(Point, Point) -> f64) -> (f64, f64) {
    let sampled =
        sample_kernel(mesh, &Options { samples: Some(60), ..Options::default() }).unwrap();
    let at = |i: usize| Point::from(mesh.vertices[sampled.vertices[i] as usize]);
    let pairs = (0..60).flat_map(|i| (0..i).map(move |k| (i, k)));
    let error = |(i, k)| (sampled.matrix[(i, k)] / truth(at(i), at(k)) - 1.0).abs();
    let errors: Vec<f64> = pairs.map(error).collect();
    (errors.iter().sum::<f64>() / errors.len() as f64, errors.iter().fold(0.0, |a, &b| b.max(a)))
}

fn great_circle(a: Point, b: Point) -> f64 {
    a.angle(&b) / (4.0 * PI).sqrt()
}

#[test]
fn on_a_plane_they_are_straight_lines() {
    let (mean, worst) = errors(&plane(120), |a, b| (a - b).norm());
    assert!(mean < 0.015 && worst < 0.08, "{mean} {worst}");
}

#[test]
fn on_a_sphere_they_are_great_circles() {
    let (mean, worst) = errors(&sphere(130), great_circle);
    assert!(mean < 0.015 && worst < 0.08, "{mean} {worst}");
}

#[test]
fn a_point_cloud_has_them_too() {
    let spiral = |i: i32| {
        let (z, turn) =
            ((f64::from(i) + 0.5) / 3000.0 - 1.0, f64::from(i) * PI * (3.0 - 5f64.sqrt()));
        [(1.0 - z * z).sqrt() * turn.cos(), (1.0 - z * z).sqrt() * turn.sin(), z]
    };
    let cloud = Mesh { vertices: (0..6000).map(spiral).collect(), faces: Vec::new() };
    let (mean, worst) = errors(&cloud, great_circle);
    assert!(mean < 0.04 && worst < 0.08, "{mean} {worst}");
}

#[test]
fn sheets_that_almost_touch_stay_apart() {
    let folded = grid(150, |u, v| [(u - 0.5).abs(), v, 1e-3 * u]);
    let unfolded = |p: Point| Point::new(p.z * 1e3, p.y, 0.0);
    let (mean, _) = errors(&folded, |a, b| (unfolded(a) - unfolded(b)).norm());
    assert!(mean < 0.03, "{mean}");
}

#[test]
fn a_crack_is_closed_along_its_length() {
    let mut halves = Mesh::default();
    for shift in [0.0, 0.5001] {
        append(&mut halves, &plane(80), |p| Point::new(p.x / 2.0 + shift, p.y, 0.0));
    }
    let (mean, worst) = errors(&halves, |a, b| (a - b).norm());
    assert!(mean < 0.02 && worst < 0.08, "{mean} {worst}");
}

#[test]
fn the_batched_sweeps_agree_with_floyd_warshall() {
    let graph = surface(&potato(30), 150).graph;
    let mut truth = vec![[f32::INFINITY; 150]; 150];
    (0..150).for_each(|i| truth[i][i] = 0.0);
    graph.entries().for_each(|(i, &(j, length))| truth[i as usize][j as usize] = length);
    for (via, i, j) in (0..150usize.pow(3)).map(|n| (n / 22_500, n / 150 % 150, n % 150)) {
        truth[i][j] = truth[i][j].min(truth[i][via] + truth[via][j]);
    }
    let sources: Vec<u32> = (0..150).rev().step_by(2).collect();
    let table = geodesic_distances(&graph, &sources, &Run::serial()).unwrap();
    for (column, &source) in sources.iter().enumerate() {
        assert!((0..150).all(|i| (table[(i, column)] - truth[source as usize][i]).abs() < 1e-5));
    }
}
