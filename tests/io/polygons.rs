use pcgm::internal::{Point, stream};
use rand::RngExt;

use crate::samples::parse;

/// Asserts that the triangles of a polygon in a tilted plane cover it once, and face as it does.
fn assert_covered(corners: &[[f64; 2]]) {
    let count = corners.len();
    let (u, v) = (Point::new(0.6, 0.0, 0.8), Point::new(0.0, -1.0, 0.0));
    let face: String = (1..=count).map(|corner| format!(" {corner}")).collect();
    let mut text = format!("f 1 2 3\nf{face}\nf 3 2 1\n");
    for point in corners.iter().map(|&[x, y]| x * u + y * v) {
        text += &format!("v {} {} {}\n", point.x, point.y, point.z);
    }
    let mesh = parse(text, "m.obj").unwrap();
    assert_eq!(
        (mesh.faces.len(), mesh.faces[0], mesh.faces[count - 1]),
        (count, [0, 1, 2], [2, 1, 0])
    );

    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let shoelace = sides.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0;
    let mut covered = 0.0;
    for face in &mesh.faces[1..count - 1] {
        let [a, b, c] = face.map(|corner| Point::from(mesh.vertices[corner as usize]));
        let area = (b - a).cross(&(c - a)).dot(&u.cross(&v)) / 2.0 * shoelace.signum();
        assert!(area > -1e-12, "{corners:?}");
        covered += area;
    }
    assert!((covered - shoelace.abs()).abs() < 1e-9, "{corners:?}");
}

#[test]
fn a_concave_polygon_is_covered_once_from_whichever_corner_it_starts() {
    let dart = vec![[0.0, 0.0], [1.0, 1.0], [2.0, 0.0], [1.0, 2.0]];
    let ell = [[0, 0], [1, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2], [0, 1]];
    let mut polygons = vec![dart, ell.map(|corner| corner.map(f64::from)).to_vec()];
    let random = &mut stream(0, 0);
    for count in [5, 9, 30, 120] {
        let corner = |at: u32| {
            let (y, x) = (f64::from(at) * std::f64::consts::TAU / f64::from(count)).sin_cos();
            let radius = random.random_range(0.1..1.0);
            [radius * x, radius * y]
        };
        polygons.push((0..count).map(corner).collect());
    }
    for mut polygon in polygons {
        for _ in 0..polygon.len() {
            polygon.rotate_left(1);
            assert_covered(&polygon);
            assert_covered(&Vec::from_iter(polygon.iter().rev().copied()));
        }
    }
}
