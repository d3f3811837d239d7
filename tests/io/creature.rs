//! The generated creature, which the demo and many tests stand on.

use std::collections::HashSet;

use pcgm::internal::Point;
use pcgm::{Mesh, creature};

fn corners(mesh: &Mesh, face: [u32; 3]) -> [Point; 3] {
    face.map(|corner| mesh.vertices[corner as usize].into())
}

#[test]
fn both_poses_are_closed_spheres_wound_outwards() {
    for pair in [0, 5000].map(|vertices| creature(vertices).unwrap()) {
        for mesh in [&pair.source, &pair.target] {
            let sides = mesh.faces.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
            let sides: HashSet<_> = sides.collect();
            assert_eq!(sides.len(), 3 * mesh.faces.len());
            assert!(sides.iter().all(|&(a, b)| sides.contains(&(b, a))));
            assert_eq!(mesh.vertices.len() + mesh.faces.len() - sides.len() / 2, 2);
            let cones = mesh.faces.iter().map(|&face| corners(mesh, face));
            assert!(cones.map(|[a, b, c]| a.dot(&b.cross(&c))).sum::<f64>() > 0.0);
        }
    }
}

#[test]
fn the_true_map_keeps_neighbours_close() {
    let pair = creature(5000).unwrap();
    assert!(pair.source.vertices.len().abs_diff(5000) < 1000);
    assert_ne!(pair.source.vertices.len(), pair.target.vertices.len());
    for &face in &pair.source.faces {
        let [a, b, _] = corners(&pair.target, face.map(|corner| pair.truth[corner as usize]));
        assert!((a - b).norm() < 0.25);
    }
}
