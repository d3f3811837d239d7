//! Bones as a study brings them: of the other side, cut, hollow, nearly round, or from voxels.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use pcgm::internal::Point;
use pcgm::{LandmarkTransfer, Mesh, Mirror, Options, match_collection, transfer_landmarks};

use crate::lumps::*;

const AROUND: u32 = 28;
/// How far along the bone each knob is, its angle about it, and its height.
const KNOBS: [[f64; 3]; 5] =
    [[0.06, 0.0, 1.5], [0.1, 2.0, 1.0], [0.2, 4.0, 0.7], [0.93, 1.0, 1.2], [0.88, 3.6, 0.8]];

/// A point of a bone that is 30 long. A higher `build` makes it stouter, and changes its knobs.
fn on_bone(along: f64, angle: f64, build: f64) -> Point {
    let knob = |(k, &[at, about, height]): (usize, &[f64; 3])| {
        let fading = ((along - at) / 0.04).powi(2) + 4.0 * (1.0 - (angle - about).cos());
        height * (1.0 + build * (2.0 * k as f64).cos()) * (-fading).exp()
    };
    let flare =
        1.1 * (-(along / 0.14).powi(2)).exp() + 0.5 * (-((1.0 - along) / 0.1).powi(2)).exp();
    let radius = (1.0 + build + flare + KNOBS.iter().enumerate().map(knob).sum::<f64>())
        * (along.min(1.0 - along) / 0.025).clamp(1e-3, 1.0).sqrt();
    Point::new(radius * angle.cos(), radius * angle.sin(), 30.0 * along)
}

/// The surface of `point`, on a grid of `rings` from 0 to 1 along and a full turn around.
fn tube(rings: u32, point: impl Fn(f64, f64) -> Point) -> Mesh {
    let grid = |rings| (0..rings).flat_map(|ring| (0..AROUND).map(move |step| (ring, step)));
    let vertex = |(ring, step): (u32, u32)| {
        point(f64::from(ring) / f64::from(rings - 1), TAU * f64::from(step) / f64::from(AROUND))
    };
    let faces = grid(rings - 1).flat_map(|(ring, step)| {
        let (a, b) = (ring * AROUND + step, ring * AROUND + (step + 1) % AROUND);
        [[a, b, a + AROUND], [b, b + AROUND, a + AROUND]]
    });
    Mesh { vertices: grid(rings).map(|at| vertex(at).into()).collect(), faces: faces.collect() }
}

/// The first `share` of a bone, and its landmarks, of which those beyond are NaN.
fn bone(build: f64, share: f64, is_capped: bool) -> (Mesh, Mesh) {
    let mut mesh =
        tube((110.0 * share) as u32, |along, angle| on_bone(share * along, angle, build));
    if is_capped {
        let middle = mesh.vertices.len() as u32;
        mesh.vertices.push([0.0, 0.0, 30.0 * share]);
        let rim = |step: u32| middle - AROUND + step % AROUND;
        mesh.faces.extend((0..AROUND).map(|step| [rim(step), rim(step + 1), middle]));
    }
    let mark = |[at, about, _]: [f64; 3]| match at < share {
        true => on_bone(at, about, build).into(),
        false => [f64::NAN; 3],
    };
    (mesh, Mesh { vertices: KNOBS.map(mark).into(), faces: Vec::new() })
}

/// The landmarks of `template` on `target`, once that is scaled by `factor`, and their errors.
fn transfer(
    template: &(Mesh, Mesh),
    target: &(Mesh, Mesh),
    factor: f64,
    mirror: Option<Mirror>,
) -> (LandmarkTransfer, Vec<f64>) {
    let [mesh, truth] = [&target.0, &target.1].map(|own| moved(own, factor, 5));
    let options = Options { mirror, ..Options::default() };
    let found =
        transfer_landmarks(&[(&template.0, &template.1.vertices)], &mesh, &options).unwrap();
    let error = |(&a, &b): (&[f64; 3], _)| (Point::from(a) - Point::from(b)).norm() / factor.abs();
    let errors = found.points.iter().zip(&truth.vertices).map(error).collect();
    (found, errors)
}

#[track_caller]
fn assert_right_and_sure((found, errors): &(LandmarkTransfer, Vec<f64>), count: usize) {
    let is_right = |at: usize| errors[at] < 0.35 && found.confidence[at] > 0.9;
    assert!((0..count).all(is_right), "{errors:?} {found:?}");
}

#[test]
fn a_long_bone_of_the_other_side_is_mirrored_or_else_doubted() {
    let (left, other) = (bone(0.0, 1.0, false), bone(0.15, 1.0, false));
    for factor in [1.0, -1.0] {
        let free = transfer(&left, &other, factor, None);
        assert_right_and_sure(&free, 5);
        assert!(free.0.mirrored == [factor < 0.0] && free.0.mirror_fits_better == [false]);
        let (held, _) = transfer(&left, &other, factor, Some(Mirror::Forbid));
        assert!(held.mirrored == [false] && held.mirror_fits_better == [factor < 0.0]);
        assert!(held.confidence.iter().all(|&sure| (sure < 0.3) == (factor < 0.0)), "{held:?}");
    }
}

#[test]
fn a_landmark_on_a_part_that_the_target_lacks_is_nan() {
    let whole = bone(0.0, 1.0, false);
    for (share, is_capped, factor) in [(0.5, false, 1.0), (0.75, true, -1e-3)] {
        let result = transfer(&whole, &bone(0.1, share, is_capped), factor, None);
        assert_right_and_sure(&result, 3);
        assert!((3..5).all(|at| result.0.points[at][0].is_nan() && result.0.confidence[at] == 0.0));
    }
}

#[test]
fn a_cut_template_serves_a_whole_bone_and_yields_to_a_whole_template() {
    let (cut, whole) = (bone(0.0, 0.45, true), bone(0.1, 1.0, false));
    assert_right_and_sure(&transfer(&cut, &whole, 1.0, None), 3);
    let other = bone(0.05, 1.0, false);
    let templates = [&cut, &other].map(|(mesh, marks)| (mesh, &marks.vertices[..]));
    let found = transfer_landmarks(&templates, &whole.0, &Options::default()).unwrap();
    assert!(found.confidence.iter().all(|&sure| sure > 0.9), "{found:?}");
}

/// A bone with the wall of its cavity, which a canal at one end joins to the outer surface.
fn hollow(build: f64) -> Mesh {
    tube(220, |along, angle| match along < 0.5 {
        true => on_bone(2.0 * along, angle, build),
        false => on_wall(2.0 - 2.0 * along, angle, build),
    })
}

fn on_wall(along: f64, angle: f64, build: f64) -> Point {
    on_bone(along, angle, build).component_mul(&Point::new(0.7, 0.7, 0.96)) + 0.6 * Point::z()
}

#[test]
fn an_inner_wall_is_left_out_unless_a_landmark_lies_on_it() {
    let (outer, marks) = (bone(0.0, 1.0, false), bone(0.1, 1.0, false).1);
    assert_right_and_sure(&transfer(&outer, &(hollow(0.1), marks), 1.0, None), 5);

    let study = match_collection(&[outer.0, hollow(0.0)], &Options::default()).unwrap();
    assert!(study.reports[0].inner_faces == 0 && study.reports[1].inner_faces > 5000);
    assert!(study.dissimilarity[(0, 1)] < 0.005, "{}", study.dissimilarity[(0, 1)]);

    let inside = |build| {
        let vertices = KNOBS.map(|[at, about, _]| on_wall(at, about, build).into()).into();
        (hollow(build), Mesh { vertices, faces: Vec::new() })
    };
    let (_, errors) = transfer(&inside(0.0), &inside(0.03), 1.0, None);
    assert!(errors.iter().all(|&error| error < 0.2), "{errors:?}");
}

#[test]
fn a_collection_of_both_sides_is_sure_of_all_but_a_stranger_and_a_stump() {
    let sided = |(build, factor)| moved(&bone(build, 1.0, false).0, factor, 2);
    let mut meshes = Vec::from([(0.0, 1.0), (0.08, -1.0), (0.16, 1.0), (0.24, 1.0)].map(sided));
    let forbidden = Options { mirror: Some(Mirror::Forbid), ..Options::default() };
    let held = match_collection(&meshes, &forbidden).unwrap();
    assert_eq!(held.mirror_fits_better, [false, true, false, false]);
    assert!((0..4).all(|i| (held.confidence[i] < 0.3) == (i == 1)), "{:?}", held.confidence);

    meshes.extend([lump(0.3), bone(0.1, 0.7, true).0]);
    let study = match_collection(&meshes, &Options::default()).unwrap();
    assert!((0..4).all(|i| (study.mirrored[i] != study.mirrored[0]) == (i == 1)));
    let is_fair =
        |i: usize| if i < 4 { study.confidence[i] > 0.9 } else { study.confidence[i] < 0.3 };
    assert!((0..6).all(is_fair), "{:?}", study.confidence);
    assert_eq!(study.mirror_fits_better, [false; 6]);
}

/// A ball with dents and bumps of this `height`.
fn ball(height: f64) -> Mesh {
    tube(30, |along, angle| {
        let down = PI * (0.01 + 0.98 * along);
        let way = Point::new(down.sin() * angle.cos(), down.sin() * angle.sin(), -down.cos());
        let bump = |k: f64| {
            let middle = Point::new(2.3, 3.7, 5.9).map(|x| (x * k).sin()).normalize();
            (PI * k).cos() * (12.0 * (way.dot(&middle) - 1.0)).exp()
        };
        way * (1.0 + height * (1..10).map(|k| bump(k.into())).sum::<f64>())
    })
}

#[test]
fn round_specimens_are_aligned_by_their_bumps_and_not_by_their_axes() {
    let stretched = |seed: u64| {
        let mut mesh = moved(&ball(0.1), 1.0, seed);
        mesh.vertices.iter_mut().for_each(|vertex| vertex[0] *= 1.05);
        mesh
    };
    let study = match_collection(&[1, 2, 3, 4, 5].map(stretched), &Options::default()).unwrap();
    let (plain, template) = (ball(0.0), study.template_shape as usize);
    let at = |vertex: &u32| Point::from(plain.vertices[*vertex as usize]);
    for i in 0..5 {
        let pairs = study.correspondences.row(i).iter().zip(study.correspondences.row(template));
        let gap = pairs.map(|(a, b)| (at(a) - at(b)).norm()).sum::<f64>() / 200.0;
        assert!(gap < 0.15 && study.confidence[i] > 0.9, "{gap} {:?}", study.confidence);
    }
}

/// The faces between the voxels whose middles are `inside` and the others.
fn voxels(reach: i32, inside: impl Fn(Point) -> bool) -> Mesh {
    let (mut mesh, mut numbers) = (Mesh::default(), HashMap::new());
    let range = || -reach..reach;
    let cells = range().flat_map(|x| range().flat_map(move |y| range().map(move |z| [x, y, z])));
    let is_inside = |cell: [i32; 3]| inside(Point::from(cell.map(|x| f64::from(x) + 0.5)));
    for (cell, axis) in cells.flat_map(|cell| (0..3).map(move |axis| (cell, axis))) {
        let step = |[along, u, v]: [i32; 3]| -> [i32; 3] {
            std::array::from_fn(|k| cell[k] + [along, u, v][(k + 3 - axis) % 3])
        };
        if is_inside(cell) != is_inside(step([1, 0, 0])) {
            let [a, b, c, d] = [[1, 0, 0], [1, 1, 0], [1, 1, 1], [1, 0, 1]].map(|corner| {
                *numbers.entry(step(corner)).or_insert_with(|| {
                    mesh.vertices.push(step(corner).map(f64::from));
                    mesh.vertices.len() as u32 - 1
                })
            });
            mesh.faces.extend([[a, b, c], [a, c, d]]);
        }
    }
    mesh
}

#[test]
fn a_staircase_of_voxels_is_nearer_to_its_own_form_than_to_another() {
    let egg = |length: f64| {
        let stretch = |&[x, y, z]: &[f64; 3]| [length * x, 12.0 * y, 9.0 * z];
        Mesh { vertices: ball(0.0).vertices.iter().map(stretch).collect(), ..ball(0.0) }
    };
    let stairs = voxels(18, |at| at.component_div(&Point::new(16.0, 12.0, 9.0)).norm() < 1.0);
    let study = match_collection(&[egg(16.0), egg(18.0), stairs], &Options::default()).unwrap();
    assert!(3.0 * study.dissimilarity[(0, 2)] < study.dissimilarity[(0, 1)]);
    assert!(study.reports[0].smoothed_vertices == 0 && study.reports[2].smoothed_vertices > 0);
}

#[test]
fn the_symmetries_of_a_solid_share_the_confidence_and_a_stranger_has_none() {
    let confidence = |template: &Mesh, target: &Mesh| {
        let marks = [template.vertices[template.vertices.len() / 3]];
        let found = transfer_landmarks(&[(template, &marks)], target, &Options::default());
        found.unwrap().confidence[0]
    };
    let cube = voxels(2, |at| at.amax() < 1.0);
    let cylinder = tube(9, |along, angle| Point::new(angle.cos(), angle.sin(), 3.0 * along));
    for solid in [ball(0.0), cube, cylinder] {
        let copy = moved(&solid, 1.0, 3);
        assert!(confidence(&solid, &copy) < 0.25);
        let study = match_collection(&[solid, copy], &Options::default()).unwrap();
        assert!(study.confidence.iter().all(|&sure| sure < 0.15), "{:?}", study.confidence);
    }
    assert!(confidence(&lump(0.4), &lump(0.3)) > 0.9);
    assert!(confidence(&lump(0.4), &ball(0.3)) < 0.3);
    assert!(confidence(&lump(0.4), &bone(0.0, 1.0, false).0) < 0.5);
}
