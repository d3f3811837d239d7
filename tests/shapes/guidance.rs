use std::sync::Arc;

use pcgm::internal::Point;
use pcgm::{Matrix, Mesh, Options, match_shapes};

use crate::truth::*;

/// A closed cigar with an oval section, which half a turn about any axis leaves as it is.
fn cigar() -> Mesh {
    let (mut mesh, rings, spokes) = (Mesh::default(), 50u32, 30u32);
    for (ring, spoke) in (0..=rings).flat_map(|ring| (0..spokes).map(move |spoke| (ring, spoke))) {
        let along = std::f64::consts::PI * (f64::from(ring) + 0.1) / (f64::from(rings) + 0.2);
        let around = std::f64::consts::TAU * f64::from(spoke) / f64::from(spokes);
        mesh.vertices.push([
            3.0 * along.cos(),
            along.sin() * around.cos(),
            0.6 * along.sin() * around.sin(),
        ]);
        let [a, b] = [spoke, (spoke + 1) % spokes].map(|spoke| ring * spokes + spoke);
        mesh.faces.extend(
            [[a, a + spokes, b], [b, a + spokes, b + spokes]].iter().filter(|_| ring < rings),
        );
    }
    mesh
}

fn half_turn(mesh: &Mesh, signs: [f64; 3]) -> Vec<u32> {
    let vertices = || 0..mesh.vertices.len() as u32;
    let nearest =
        |p: Point| vertices().min_by_key(|&v| (position(mesh, v) - p).norm().to_bits()).unwrap();
    vertices().map(|v| nearest(position(mesh, v).component_mul(&Point::from(signs)))).collect()
}

#[test]
fn one_landmark_picks_among_symmetries_and_is_kept() {
    let mesh = cigar();
    for signs in [[1.0, -1.0, -1.0], [-1.0, 1.0, -1.0]] {
        let truth = half_turn(&mesh, signs);
        let options = Options { landmarks: vec![[453, truth[453]]], ..Options::default() };
        let found = match_shapes(&mesh, &mesh, &options).unwrap();
        assert!(error_on(&mesh, &found.map, &truth) < 0.02);
        assert_eq!((found.map[453], found.reverse.map[truth[453] as usize]), (truth[453], 453));
    }
}

#[test]
fn descriptors_of_any_width_and_unit_pick_among_symmetries() {
    let mesh = cigar();
    for (signs, width, unit) in [([-1.0, -1.0, 1.0], 3, 1e200), ([1.0, -1.0, -1.0], 50, 1e-3)] {
        let describe = |signs: [f64; 3]| {
            let entry = |v: usize, k: usize| unit * signs[k % 3] * mesh.vertices[v][k % 3];
            Some(Arc::new(Matrix::from_fn(mesh.vertices.len(), width, entry).unwrap()))
        };
        let options = Options {
            source_descriptors: describe(signs),
            target_descriptors: describe([1.0; 3]),
            ..Options::default()
        };
        let found = match_shapes(&mesh, &mesh, &options).unwrap();
        let error = error_on(&mesh, &found.map, &half_turn(&mesh, signs));
        assert!(error < 0.02, "{width}: {error}");
    }
}

#[test]
fn runners_up_are_different_maps_that_can_be_refined() {
    let found = &*DEFAULT_MATCH;
    assert!(found.confidence > 0.8 && found.runners_up.is_sorted_by_key(|rival| rival.misfit));
    let second = &found.runners_up[0];
    assert!(second.misfit > 1.0 && error(&second.map) > 2.0 * error(&found.map));
    let mesh = cigar();
    let second = match_shapes(&mesh, &mesh, &Options::default()).unwrap().runners_up.remove(0);
    let refined = match_shapes(
        &mesh,
        &mesh,
        &Options { start: Some(second.map.clone()), ..Options::default() },
    )
    .unwrap();
    assert!(error_on(&mesh, &refined.map, &second.map) < 0.04);
}

#[test]
fn a_sparse_start_is_filled_in() {
    let sparse =
        PAIR.truth.iter().enumerate().map(|(v, &t)| if v % 40 == 0 { t } else { pcgm::UNMATCHED });
    let found = match_creature(&Options { start: Some(sparse.collect()), ..Options::default() });
    assert!(error(&found.map) < 0.02);
}
