//! Things to scan.

use nalgebra::{Isometry3, Point3, Vector2, Vector3};
use pcgm::Matrix;
use pcgm::internal::{Random, normal};
use rand::RngExt;

pub type Cloud = Vec<Point3<f64>>;

/// A floor plan with no symmetry.
pub const FLAT: &[[f64; 2]] = &[
    [0., 0.],
    [9., 0.],
    [9., 2.5],
    [6.5, 2.5],
    [6.5, 5.],
    [4., 7.],
    [2., 7.],
    [2., 4.5],
    [0., 4.5],
];

/// Where `beams` rays from `eye` meet the walls between the `corners`, with a centimetre of noise.
pub fn range_scan(
    corners: &[[f64; 2]],
    eye: [f64; 2],
    beams: usize,
    random: &mut Random,
) -> Matrix {
    let (eye, heading) = (Vector2::from(eye), random.random::<f64>());
    let hit = |beam: usize| {
        let angle = heading + std::f64::consts::TAU * beam as f64 / beams as f64;
        let ray = Vector2::new(angle.cos(), angle.sin());
        let reach = |wall: usize| {
            let [from, to] =
                [wall, (wall + 1) % corners.len()].map(|at| Vector2::from(corners[at]) - eye);
            let (reach, along) =
                (from.perp(&to) / ray.perp(&(to - from)), from.perp(&ray) / ray.perp(&(to - from)));
            (reach > 0.0 && (0.0..=1.0).contains(&along)).then_some(reach)
        };
        let reach = (0..corners.len()).filter_map(reach).fold(f64::INFINITY, f64::min);
        <[f64; 2]>::from(eye + ray * (reach + 0.01 * normal(random)))
    };
    Matrix::from_vec(beams, 2, (0..beams).flat_map(hit).collect()).unwrap()
}

/// Random points of the hilly ground of number `land`, from x = `from` to 4 further, and 3 wide.
pub fn ground(land: u64, from: f64, count: usize, random: &mut Random) -> Cloud {
    let mut maker = crate::reference::random(land);
    let hills: Vec<[f64; 4]> = (0..70).map(|_| maker.random()).collect();
    let point = |_| {
        let (x, y) = (from + 4.0 * random.random::<f64>(), 3.0 * random.random::<f64>());
        let hill = |[u, v, height, width]: &[f64; 4]| {
            let squared = (x - 10.0 * u).powi(2) + (y - 3.0 * v).powi(2);
            (height - 0.5) * (-squared / (0.03 + 0.2 * width)).exp()
        };
        Point3::new(x, y, hills.iter().map(hill).sum::<f64>() + 0.003 * normal(random))
    };
    (0..count).map(point).collect()
}

/// Random points on those faces of a box that lie across the `axes`.
pub fn walls(sides: [f64; 3], axes: &[usize], count: usize, random: &mut Random) -> Cloud {
    let point = |_| {
        let mut shares: [f64; 3] = random.random();
        shares[axes[random.random_range(0..axes.len())]] = f64::from(random.random::<bool>());
        Vector3::from_fn(|c, _| shares[c] * sides[c] + 0.003 * normal(random)).into()
    };
    (0..count).map(point).collect()
}

pub fn any_pose(random: &mut Random) -> Isometry3<f64> {
    let mut draw = || Vector3::from_fn(|_, _| 2.0 * normal(random));
    Isometry3::new(draw(), draw())
}

pub fn posed(cloud: &Cloud, pose: &Isometry3<f64>) -> Cloud {
    cloud.iter().map(|point| pose * point).collect()
}

pub fn as_matrix(cloud: &Cloud) -> Matrix {
    Matrix::from_fn(cloud.len(), 3, |i, c| cloud[i][c]).unwrap()
}
