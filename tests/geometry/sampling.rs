use nalgebra::Rotation3;
use pcgm::internal::Point;
use pcgm::{Mesh, Metric, Options, SampledKernel, sample_kernel};

use crate::meshes::potato;

fn sampled(mesh: &Mesh, metric: Metric, samples: usize) -> SampledKernel {
    let options = Options { samples: Some(samples), metric: Some(metric), ..Options::default() };
    sample_kernel(mesh, &options).unwrap()
}

#[test]
fn fewer_samples_are_a_leading_block() {
    for metric in [Metric::Geodesic, Metric::Euclidean] {
        let [few, many] = [20, 70].map(|count| sampled(&potato(40), metric, count));
        assert_eq!(few.vertices, many.vertices[..20]);
        assert_eq!(few.matrix, many.matrix.leading(20, 20).unwrap());
        assert_eq!(many.matrix, many.matrix.transposed().unwrap());
    }
}

#[test]
fn each_euclidean_sample_is_the_farthest_from_those_before() {
    let matrix = sampled(&potato(20), Metric::Euclidean, 1000).matrix;
    assert_eq!(matrix.rows(), potato(20).vertices.len());
    let gap = |i: usize, before| matrix.row(i)[..before].iter().fold(f64::MAX, |a, &b| a.min(b));
    assert!((1..40).all(|next| (next..matrix.rows()).all(|i| gap(i, next) <= gap(next, next))));
}

#[test]
fn pose_units_and_vertex_order_do_not_matter() {
    let mesh = potato(60);
    let last = mesh.vertices.len() as u32 - 1;
    for (&metric, size) in Metric::ALL.iter().zip([1e-170, 1e200]) {
        let turn = Rotation3::from_euler_angles(0.4, 2.0, -1.0);
        let place = |&p: &[f64; 3]| ((turn * Point::from(p)).add_scalar(3.0) * size).into();
        let moved = Mesh {
            vertices: mesh.vertices.iter().rev().map(place).collect(),
            faces: mesh.faces.iter().map(|face| face.map(|corner| last - corner)).collect(),
        };
        let [before, after] = [&mesh, &moved].map(|mesh| sampled(mesh, metric, 100));
        assert!(before.vertices.iter().zip(&after.vertices).all(|(a, b)| a + b == last));
        let mut entries = before.matrix.values().iter().zip(after.matrix.values());
        assert!(entries.all(|(a, b)| (a - b).abs() < 1e-5));
    }
}
