use pcgm::internal::Point;
use pcgm::{Mesh, Metric, Options, StopReason, match_shapes};

use crate::truth::*;

#[test]
fn the_creature_is_matched_across_poses_and_meshings() {
    let found = &*DEFAULT_MATCH;
    assert!(error(&found.map) < 0.02, "{}", error(&found.map));
    assert!(!found.mirrored && found.stop_reason == StopReason::Converged);
    assert!(found.source_report.is_clean() && found.target_report.is_clean());
    assert!(
        found.sample_pairs.len() == 120
            && found.sample_pairs.iter().all(|&[s, t]| found.map[s as usize] == t)
    );
}

#[test]
fn the_reverse_map_leads_back() {
    let back: Vec<u32> =
        PAIR.truth.iter().map(|&t| DEFAULT_MATCH.reverse.map[t as usize]).collect();
    let identity: Vec<u32> = (0..back.len() as u32).collect();
    assert!(error_on(&PAIR.source, &back, &identity) < 0.02);
}

#[test]
fn barycentric_images_lie_by_their_vertex_and_vary_smoothly() {
    let found = &*DEFAULT_MATCH;
    let image = |vertex: u32| {
        let (face, weights) = (
            PAIR.target.faces[found.faces[vertex as usize] as usize],
            found.barycentric[vertex as usize],
        );
        assert!(face.contains(&found.map[vertex as usize]));
        assert!(
            weights.iter().all(|&w| w >= 0.0) && (weights.iter().sum::<f64>() - 1.0).abs() < 1e-9
        );
        face.iter()
            .zip(weights)
            .map(|(&corner, w)| position(&PAIR.target, corner) * w)
            .sum::<Point>()
    };
    let growth = size(&PAIR.target) / size(&PAIR.source);
    let stretch = |&[a, b, _]: &[u32; 3]| {
        (image(a) - image(b)).norm()
            / (growth * (position(&PAIR.source, a) - position(&PAIR.source, b)).norm())
    };
    let even = PAIR
        .source
        .faces
        .iter()
        .map(stretch)
        .filter(|stretch| (0.5..2.0).contains(stretch))
        .count();
    assert!(even as f64 > 0.95 * PAIR.source.faces.len() as f64, "{even}");
}

#[test]
fn hardly_any_triangle_is_turned_over() {
    let normal = |[a, b, c]: [Point; 3]| (b - a).cross(&(c - a));
    let is_flipped = |face: &&[u32; 3]| {
        let image = normal(face.map(|v| DEFAULT_MATCH.images[v as usize].into()));
        let landed = face.map(|v| PAIR.target.faces[DEFAULT_MATCH.faces[v as usize] as usize]);
        let outward =
            landed.map(|face| normal(face.map(|v| position(&PAIR.target, v))).normalize());
        image.dot(&outward.iter().sum()) < 0.0
    };
    let flipped = PAIR.source.faces.iter().filter(is_flipped).count();
    assert!(flipped as f64 <= 0.002 * PAIR.source.faces.len() as f64, "{flipped}");
}

#[test]
fn a_turned_and_renumbered_copy_is_recovered_exactly() {
    let (source, copy, truth) = lopsided_copies(&PAIR.source);
    for metric in [Metric::Geodesic, Metric::Euclidean] {
        let options = Options { metric: Some(metric), ..Options::default() };
        let found = match_shapes(&source, &moved(&copy, |p| p * 1e-9), &options).unwrap();
        let wrong = |map: &[u32]| map.iter().zip(&truth).filter(|(a, b)| a != b).count();
        assert_eq!([wrong(&found.map), wrong(&found.reverse.map)], [0, 0], "{metric}");
        assert!(
            found.energy.abs() < 1e-6 && found.confidence > 0.99,
            "{metric}: {}",
            found.confidence
        );
    }
}

#[test]
fn a_point_cloud_is_matched_to_a_mesh() {
    let cloud = Mesh { faces: Vec::new(), ..PAIR.target.clone() };
    let found = match_shapes(&PAIR.source, &cloud, &Options::default()).unwrap();
    assert!(error(&found.map) < 0.04, "{}", error(&found.map));
    assert!(found.faces.iter().all(|&face| face == pcgm::UNMATCHED));
}

#[test]
fn a_box_of_twelve_faces_is_matched_corner_to_corner_with_no_confidence() {
    let corner = |k: u32| [1.0, 2.0, 3.5].map(|side| side * f64::from(k >> (side as u32 - 1) & 1));
    let quads =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let faces = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    let mesh = Mesh { vertices: (0..8).map(corner).collect(), faces };
    let found =
        match_shapes(&mesh, &moved(&mesh, |p| p + Point::z() * 0.2 * p.z), &Options::default())
            .unwrap();
    assert!((0..8).all(|k| found.map[k as usize] == found.map[0] ^ k), "{:?}", found.map);
    assert!(found.confidence < 0.5 && found.runners_up[0].misfit < 1.05, "{}", found.confidence);
}

#[test]
fn a_model_in_pieces_goes_exactly_onto_its_copy_with_specks_and_repeated_vertices() {
    let mut model = Mesh::default();
    let boards = [[2.0, 1.5, 0.0], [0.2, 1.0, 0.7], [1.1, 0.3, -0.4], [0.02, 0.03, 0.3]];
    for (at, [width, depth, slope]) in (0..).zip(boards) {
        // The boards share a corner, and the last is a speck.
        let board = grid((2 + at, 3), false, |u, v| {
            [width * u, depth * v, slope * (width * u + v * v * depth)]
        });
        let first = model.vertices.len() as u32;
        model.faces.extend(board.faces.iter().map(|face| face.map(|corner| corner + first)));
        model
            .vertices
            .extend(board.vertices.iter().map(|&[x, y, z]| [x, y, z + f64::from(at / 3)]));
    }
    let (source, copy, truth) = lopsided_copies(&model);
    let found = match_shapes(&source, &copy, &Options::default()).unwrap();
    assert!(found.source_report.repeated_vertices > 0 && found.source_report.ignored_pieces > 0);
    assert_eq!((&found.map, &found.reverse.map), (&truth, &truth));
}

#[test]
fn the_two_sides_of_a_doubled_board_go_each_onto_its_own_copy() {
    let mut board = grid((4, 3), false, |u, v| [2.0 * u, v + 0.4 * u * v, 0.5 * u * u]);
    let count = board.vertices.len() as u32;
    board.vertices.extend_from_within(..);
    let backs: Vec<_> = board.faces.iter().map(|&[a, b, c]| [c, b, a].map(|v| v + count)).collect();
    board.faces.extend(backs);
    let (source, copy, truth) = lopsided_copies(&board);
    let found = match_shapes(&source, &copy, &Options::default()).unwrap();
    assert_eq!((&found.map, &found.reverse.map), (&truth, &truth));
}
