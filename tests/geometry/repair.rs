use pcgm::internal::{Point, Repaired};
use pcgm::{Kernel, Mesh, Options, RepairReport, Run, sample_kernel};

use crate::meshes::{append, plane, potato, repaired};

fn faces_outward(shape: &Repaired) -> bool {
    shape.positions.iter().zip(&shape.normals).all(|(position, normal)| position.dot(normal) > 0.0)
}

#[test]
fn a_clean_mesh_is_only_centred_and_scaled() {
    let shape = repaired(&potato(20));
    assert!(shape.report.is_clean() && faces_outward(&shape), "{}", shape.report);
    for (&original, &kept) in potato(20).vertices.iter().zip(&shape.vertex_of) {
        let restored = shape.positions[kept as usize] * shape.scale + shape.centre;
        assert!((restored - Point::from(original)).norm() < 1e-12);
    }
    let square = repaired(&plane(5));
    assert!((square.scale - 1.0).abs() < 1e-12 && square.report.boundary_edges == 20);
}

#[test]
fn any_winding_gives_the_same_faces() {
    let clean = repaired(&potato(20));
    for step in [1, 3] {
        let mut mesh = potato(20);
        mesh.faces.iter_mut().step_by(step).for_each(|face| face.swap(0, 1));
        let shape = repaired(&mesh);
        assert_eq!((&shape.faces, &shape.normals), (&clean.faces, &clean.normals));
        assert_eq!(shape.report.flipped_faces, mesh.faces.len().div_ceil(step));
    }
}

#[test]
fn an_open_cap_far_from_the_origin_is_turned_outward_but_a_flat_sheet_is_trusted() {
    let mut cap = potato(20);
    cap.faces.retain(|face| cap.vertices[face[0] as usize][2] > 0.0);
    cap.vertices.iter_mut().for_each(|position| position[2] -= 100.0);
    assert_eq!(repaired(&cap).report.flipped_faces, 0);
    cap.faces.iter_mut().for_each(|face| face.reverse());
    assert_eq!(repaired(&cap).report.flipped_faces, cap.faces.len());
    let mut sheet = plane(4);
    sheet.faces[1..].iter_mut().for_each(|face| face.reverse());
    assert!(repaired(&sheet).normals.iter().all(|normal| normal.z < -0.99));
}

#[test]
fn every_fault_is_counted_and_every_vertex_has_a_stand_in() {
    let mut mesh = potato(20);
    let (first_new, [a, b, c]) = (mesh.vertices.len() as u32, mesh.faces[100]);
    let fin = mesh.vertices[a as usize].map(|x| 1.05 * x);
    mesh.vertices.extend([mesh.vertices[a as usize], [5.0; 3], [f64::NAN; 3], fin]);
    mesh.faces[100][0] = first_new;
    mesh.faces.extend([[a, a, b], [c, b, a], [a, b, first_new + 2], [a, b, first_new + 3]]);
    append(&mut mesh, &potato(8), |p| (p * 0.01).add_scalar(2.0));
    let shape = repaired(&mesh);
    let expected = RepairReport {
        non_finite_vertices: 1,
        repeated_vertices: 1,
        unused_vertices: 1,
        degenerate_faces: 1,
        repeated_faces: 1,
        boundary_edges: 2,
        non_manifold_edges: 1,
        ignored_pieces: 1,
        ..RepairReport::default()
    };
    assert_eq!(shape.report, expected);
    assert_eq!(shape.vertex_of[first_new as usize], shape.vertex_of[a as usize]);
    assert!(shape.vertex_of.iter().all(|&vertex| (vertex as usize) < shape.positions.len()));
}

#[test]
fn pieces_are_never_nearer_than_they_are_in_space() {
    let mut mesh = Mesh::default();
    for shift in [0.0, 1.0, 5.0, 6.0] {
        append(&mut mesh, &potato(12), |p| p + Point::x() * shift);
    }
    let shape = repaired(&mesh);
    assert_eq!(shape.report.bridged_pieces, 3);
    let sampled = sample_kernel(&mesh, &Options::default()).unwrap();
    let at = |i: usize| Point::from(mesh.vertices[sampled.vertices[i] as usize]) / shape.scale;
    for (i, k) in (0..100).flat_map(|i| (0..i).map(move |k| (i, k))) {
        let (found, straight) = (sampled.matrix[(i, k)], (at(i) - at(k)).norm());
        assert!(found > 0.999 * straight && found < straight + 2.0);
    }
}

#[test]
fn a_point_cloud_gets_outward_normals_and_its_area() {
    let mesh = potato(70);
    let cloud = repaired(&Mesh { faces: Vec::new(), ..mesh.clone() });
    let outward = cloud.positions.iter().zip(&cloud.normals).filter(|(p, n)| p.dot(n) > 0.0);
    assert!(outward.count() * 100 > 99 * mesh.vertices.len());
    assert!((cloud.scale / repaired(&mesh).scale - 1.0).abs() < 0.1);
}

#[test]
fn subdivision_keeps_the_surface_and_shortens_its_edges() {
    let shape = Repaired::subdivided(&plane(1), "mesh", 0.05, &Run::serial()).unwrap();
    assert!(shape.graph.entries().all(|(_, edge)| edge.1 <= 0.05));
    assert!((shape.scale - 1.0).abs() < 1e-12 && shape.normals.iter().all(|n| n.z > 0.99));
    let edges = shape.graph.entries().count() / 2;
    assert_eq!(shape.positions.len() + shape.faces.len() - edges, 1, "still a disc");
}

#[test]
fn the_smallest_shapes_have_every_kernel() {
    let line = |count: u32| (0..count).map(|i| [f64::from(i), 0.0, 0.0]).collect();
    for (count, faces) in [(1, vec![]), (2, vec![]), (3, vec![[0, 1, 2]]), (300, vec![])] {
        let mesh = Mesh { vertices: line(count), faces };
        for &kernel in Kernel::ALL {
            let options = Options { kernel: Some(kernel), ..Options::default() };
            let matrix = sample_kernel(&mesh, &options).unwrap().matrix;
            assert_eq!(matrix.rows(), count.min(100) as usize);
            assert!(matrix.values().iter().all(|value| value.is_finite()));
        }
    }
}

#[test]
fn what_cannot_be_repaired_is_named() {
    let message =
        |mesh: Mesh| Repaired::new(&mesh, "target", &Run::serial()).unwrap_err().to_string();
    assert_eq!(message(Mesh::default()), "target has no vertices");
    let past_the_end = Mesh { faces: vec![[0, 1, 2], [0, 9, 1]], ..plane(1) };
    assert_eq!(message(past_the_end), "target: face 1 has vertex 9, but there are only 4 vertices");
    let lost = Mesh { vertices: vec![[0.0; 3], [f64::NAN; 3], [f64::INFINITY; 3]], faces: vec![] };
    assert!(message(lost).contains("the first is vertex 1"));
}
