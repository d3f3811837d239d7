//! UVs along maps that are known exactly.

use std::f64::consts::TAU;

use pcgm::{FaceUv, Mesh, Options, ShapeMatch, UNMATCHED, creature, match_shapes};

/// An open tube of radius 1, `turn` of the way round from the start, with u round it and v along it.
/// Its one chart meets itself at a seam.
fn tube(round: u32, along: u32, turn: f64) -> (Mesh, Vec<FaceUv>) {
    let (mut mesh, mut uv) = (Mesh::default(), Vec::new());
    let point = |[i, j]: [u32; 2]| {
        [f64::from(i) / f64::from(round) + turn, f64::from(j) / f64::from(along)]
    };
    for (j, i) in (0..=along).flat_map(|j| (0..round).map(move |i| (j, i))) {
        let [u, v] = point([i, j]);
        mesh.vertices.push([(TAU * u).cos(), (TAU * u).sin(), 6.0 * v]);
        let halves = [[[i, j], [i + 1, j], [i + 1, j + 1]], [[i, j], [i + 1, j + 1], [i, j + 1]]];
        for corners in halves.into_iter().filter(|_| j < along) {
            mesh.faces.push(corners.map(|[i, j]| j * round + i % round));
            uv.push(corners.map(point));
        }
    }
    (mesh, uv)
}

/// The match that takes each source vertex to the point of the target with its own u and v.
fn by_parameters(
    (source, ours): &(Mesh, Vec<FaceUv>),
    (target, theirs): &(Mesh, Vec<FaceUv>),
) -> ShapeMatch {
    static ANY: std::sync::OnceLock<ShapeMatch> = std::sync::OnceLock::new();
    let any = ANY.get_or_init(|| {
        let (pair, options) =
            (creature(1400).unwrap(), Options { starts: Some(4), ..Options::default() });
        match_shapes(&pair.source, &pair.target, &options).unwrap()
    });
    let count = source.vertices.len();
    let (mut map, mut faces, mut barycentric) =
        (vec![0; count], vec![0; count], vec![[0.0; 3]; count]);
    for (&vertex, &[u, v]) in source.faces.as_flattened().iter().zip(ours.as_flattened()) {
        let weights = |corners: &FaceUv| {
            let [a, b, c] = corners.map(|[x, y]| [x - u.fract(), y - v]);
            let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| p[0] * q[1] - p[1] * q[0]);
            areas.map(|area| area / areas.iter().sum::<f64>())
        };
        let face = theirs.iter().position(|uv| weights(uv).iter().all(|&w| w > -1e-12)).unwrap();
        let at = vertex as usize;
        (map[at], faces[at]) = (target.faces[face][0], face as u32);
        barycentric[at] = weights(&theirs[face]);
    }
    ShapeMatch {
        source: source.clone(),
        target: target.clone(),
        map,
        faces,
        barycentric,
        ..any.clone()
    }
}

fn assert_close(found: &[FaceUv], expected: &[FaceUv], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
        assert!(pairs.all(|(a, b)| (a - b).abs() < tolerance), "{found:?} for {expected:?}");
    }
}

#[test]
fn a_copy_gets_the_same_uvs_on_both_sides_of_a_seam() {
    let both = tube(12, 5, 0.0);
    assert_close(&by_parameters(&both, &both).carry_uv(&both.1).unwrap(), &both.1, 1e-9);
}

#[test]
fn a_face_on_a_seam_stays_on_the_side_of_its_middle_at_any_resolution() {
    for (ours, theirs) in [(20, 23), (9, 150), (60, 8)] {
        for lead in [0.15, 0.85] {
            let source = tube(ours, ours / 2, lead / f64::from(ours));
            let target = tube(theirs, theirs / 2, 0.0);
            let found = by_parameters(&source, &target).carry_uv(&target.1).unwrap();
            let clamped = |uv: &FaceUv| {
                let turns = (uv.iter().map(|point| point[0]).sum::<f64>() / 3.0).floor();
                uv.map(|[u, v]| [(u - turns).clamp(0.0, 1.0), v])
            };
            assert_close(&found, &Vec::from_iter(source.1.iter().map(clamped)), 1e-6);
        }
    }
}

#[test]
fn repeated_vertices_are_no_seam() {
    let (source, (target, uv)) = (tube(9, 4, 0.02), tube(31, 9, 0.0));
    let mut found = by_parameters(&source, &(target.clone(), uv.clone()));
    let expected = found.carry_uv(&uv).unwrap();
    let corners = target.faces.as_flattened().iter();
    found.target.vertices = corners.map(|&v| target.vertices[v as usize]).collect();
    found.target.faces = (0..uv.len() as u32).map(|face| [0, 1, 2].map(|k| 3 * face + k)).collect();
    assert_close(&found.carry_uv(&uv).unwrap(), &expected, 1e-12);
}

#[test]
fn a_vertex_with_no_image_leaves_gaps_and_a_broken_map_is_refused() {
    let both = tube(12, 5, 0.0);
    let mut found = by_parameters(&both, &both);
    (found.map[20], found.faces[20]) = (UNMATCHED, UNMATCHED);
    for (uv, face) in found.carry_uv(&both.1).unwrap().iter().zip(&both.0.faces) {
        assert!(uv.as_flattened().iter().all(|x| x.is_nan() == face.contains(&20)));
    }
    assert_eq!(found.carry_labels(&["leg"; 72]).unwrap()[19..21], [Some("leg"), None]);
    found.faces[3] = 120;
    assert!(found.carry_uv(&both.1).unwrap_err().to_string().contains("faces[3] is 120"));
}
