//! How two matched shapes are coloured, and from where they are seen.

use nalgebra::{Matrix3, Rotation3, Vector2};
use pcgm::internal::{Point, Repaired, View, heat, looking, viewpoints};
use pcgm::internal::{principal_axes, second_moment};
use pcgm::{Matrix, Mesh, Part, Result, Run, ShapeMatch};

const UNMATCHED_GREY: [u8; 3] = [170; 3];
/// Of scans that are drawn together, in turn.
const SCAN_COLOURS: [[u8; 3]; 7] = [
    [245, 160, 50],
    [70, 140, 230],
    [90, 190, 110],
    [220, 90, 90],
    [160, 120, 210],
    [230, 215, 90],
    [90, 200, 205],
];
/// Of all those together.
const DRAWN_POINTS: usize = 60_000;
/// The side of a square of the checkerboard, on a shape of area 1. It is small enough to show a
/// twisted limb, and large enough to be followed from one shape to the other.
const CHECK: f64 = 0.036;

/// The target has a checkerboard and is coloured by position, and the source has what lies at its
/// images. Both are upright, and seen from the same side.
pub fn views(
    meshes: [&Mesh; 2],
    found: &ShapeMatch,
    up: Option<Point>,
    run: &Run,
) -> Result<[View; 2]> {
    let source = Repaired::new(meshes[0], "source", run)?;
    let target = Repaired::new(meshes[1], "target", run)?;
    // Only a whole shows which way is up.
    let [source_turn, target_turn] = if found.part == Part::Source {
        let [whole, part] =
            viewpoints([&found.target, &found.source], &found.reverse.map, up, run)?;
        [part, whole]
    } else {
        viewpoints([&found.source, &found.target], &found.map, up, run)?
    };
    let place = |&point: &[f64; 3]| target.inward(point).map(|point| target_turn * point);
    let spreads =
        (target_turn * moment(&target) * target_turn.transpose()).diagonal().map(f64::sqrt);
    let colour = |point: Point| colour(point.component_div(&spreads.add_scalar(1e-3)));
    let colours: Vec<_> =
        found.target.vertices.iter().map(|at| place(at).map_or(UNMATCHED_GREY, colour)).collect();
    let carried = found.carry_labels(&colours)?.into_iter();
    let carried = carried.map(|colour| colour.unwrap_or(UNMATCHED_GREY)).collect();
    // It is cast along the line of sight, so that it is even all over the target.
    let board = |points: &[[f64; 3]]| -> Vec<_> {
        let on_board = |at| place(at).map(|at| at.xy() / CHECK);
        points.iter().map(|at| on_board(at).unwrap_or(Vector2::repeat(f64::NAN))).collect()
    };
    let (source_board, target_board) = (board(&found.images), board(&found.target.vertices));
    Ok([
        View { shape: source, colours: carried, board: source_board, turn: source_turn },
        View { shape: target, colours, board: target_board, turn: target_turn },
    ])
}

/// Colours the source by its `values` from 0 to 1, and the target by those at its images.
pub fn show_values(views: &mut [View; 2], found: &ShapeMatch, values: &[f64]) -> Result<()> {
    let carried = found.reversed().carry(&Matrix::from_vec(values.len(), 1, values.to_vec())?)?;
    for (view, values) in views.iter_mut().zip([values, carried.values()]) {
        let colour = |&value: &f64| if value.is_nan() { UNMATCHED_GREY } else { heat(value) };
        (view.colours, view.board) = (values.iter().map(colour).collect(), Vec::new());
    }
    Ok(())
}

/// The points of some scans as one cloud, each scan in its own colour, from two directions.
pub fn overlay(scans: &[&Mesh], run: &Run) -> Result<[View; 2]> {
    let (mut both, mut colours) = (Mesh::default(), Vec::new());
    for (scan, colour) in scans.iter().zip(SCAN_COLOURS.into_iter().cycle()) {
        let stride = (scans.len() * scan.vertices.len()).div_ceil(DRAWN_POINTS).max(1);
        both.vertices.extend(scan.vertices.iter().step_by(stride));
        colours.resize(both.vertices.len(), colour);
    }
    let view = |tilt: f64| -> Result<View> {
        let shape = Repaired::new(&both, "the scans", run)?;
        let turn = Rotation3::from_axis_angle(&Point::x_axis(), tilt) * face_on(&shape);
        Ok(View { shape, colours: colours.clone(), board: Vec::new(), turn })
    };
    Ok([view(0.25)?, view(1.2)?])
}

fn moment(shape: &Repaired) -> Matrix3<f64> {
    second_moment(&shape.positions, &shape.areas)
}

/// The turn that looks along the shape's thinnest axis, with y at the top unless that is the line
/// of sight.
fn face_on(shape: &Repaired) -> Matrix3<f64> {
    let axes = principal_axes(moment(shape));
    let near: Point = axes.column(2) * axes.m33.signum();
    let right = Point::y().cross(&near).try_normalize(0.5).unwrap_or(axes.column(0).into());
    looking(near, near.cross(&right))
}

/// A colour for a position in standard deviations. Each axis drives one channel, so mirror images
/// differ plainly.
fn colour(position: Point) -> [u8; 3] {
    [position.x, position.y, position.z].map(|x| (160.0 + 95.0 * (0.8 * x).tanh()) as u8)
}
