//! Open surfaces, whose volume does not tell their two sides apart.

use pcgm::{Mesh, Options, match_shapes};

use crate::truth::*;

/// A lopsided quadrilateral on a grid, rolled up with `curvature`, with a `bulge` in its middle.
fn sheet((rows, columns): (u32, u32), curvature: f64, bulge: f64) -> Mesh {
    grid((rows, columns), false, |u, v| {
        let (x, y) = (1.6 * u, v * (0.6 + 0.5 * u) + 0.4 * u * u);
        let lift = bulge * u * (1.0 - u) * v * (1.0 - v);
        [(curvature * x).sin() / curvature, y, (1.0 - (curvature * x).cos()) / curvature + lift]
    })
}

fn rewound(mut mesh: Mesh) -> Mesh {
    mesh.faces.iter_mut().for_each(|face| face.reverse());
    mesh
}

fn identity(mesh: &Mesh) -> Vec<u32> {
    (0..mesh.vertices.len() as u32).collect()
}

#[test]
fn a_sheet_is_matched_however_it_is_curled_or_wound() {
    let of = |curvature| sheet((41, 30), curvature, 0.0);
    let cloud = |curvature| Mesh { faces: Vec::new(), ..of(curvature) };
    let cases = [
        (of(1.2), of(-0.8), Some(false)),
        (of(3.0), of(-3.0), Some(false)),
        (of(1.2), rewound(of(0.8)), Some(false)),
        (of(1.2), rewound(of(-0.8)), Some(true)),
        (of(1e-6), rewound(of(1e-6)), Some(true)),
        (cloud(1.0), cloud(-1.0), None),
    ];
    for (at, (source, target, mirrored)) in cases.into_iter().enumerate() {
        let found = match_shapes(&source, &target, &Options::default()).unwrap();
        let error = error_on(&target, &found.map, &identity(&source));
        assert!(error < 0.03, "{at}: {error}");
        assert!(mirrored.is_none_or(|mirrored| mirrored == found.mirrored), "{at}");
    }
}

#[test]
fn a_dome_goes_to_a_dent_that_is_wound_alike_but_not_to_its_mirror_image() {
    let [dome, dent] = [16.0, -16.0].map(|bulge| sheet((36, 36), 1e-6, bulge));
    let found = match_shapes(&dome, &dent, &Options::default()).unwrap();
    assert!(error_on(&dent, &found.map, &identity(&dome)) < 0.03 && !found.mirrored);
    let mirror_image = rewound(dent);
    let found = match_shapes(&dome, &mirror_image, &Options::default()).unwrap();
    assert!(error_on(&mirror_image, &found.map, &identity(&dome)) > 0.1 && !found.mirrored);
}
