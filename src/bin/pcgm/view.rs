//! How two matched shapes are coloured, and from where they are seen.

use nalgebra::{Matrix3, Rotation3};
use pcgm::internal::{Point, Procrustes, Repaired, View, second_moment};
use pcgm::{Mesh, Result, Run};

const UNMATCHED_GREY: [u8; 3] = [170; 3];
/// Of the source and the target, where two scans are drawn together.
const SCAN_COLOURS: [[u8; 3]; 2] = [[245, 160, 50], [70, 140, 230]];
const DRAWN_POINTS: usize = 30_000;

/// The target is coloured by position, and each source vertex has the colour of its image. Each
/// shape shows its broadest side, and the target follows the source in which side is near and up.
pub fn views(meshes: [&Mesh; 2], map: &[u32], run: &Run) -> Result<[View; 2]> {
    let source = Repaired::new(meshes[0], "source", run)?;
    let target = Repaired::new(meshes[1], "target", run)?;
    let position =
        |vertex: u32| target.positions.get(*target.vertex_of.get(vertex as usize)? as usize);

    let mut products = Matrix3::zeros();
    for ((from, &origin), area) in source.positions.iter().zip(&source.origins).zip(&source.areas) {
        products += position(map[origin as usize])
            .map_or_else(Matrix3::zeros, |to| *area * to * from.transpose());
    }
    let onto_target = Procrustes::in_space(products, None);
    let source_turn = facing(&source, Point::new(0.6, 0.1, 0.8), Point::y());
    let carried = |row: usize| onto_target * source_turn.row(row).transpose();
    let target_turn = facing(&target, carried(2), carried(1));

    let spreads =
        (target_turn * moment(&target) * target_turn.transpose()).diagonal().map(f64::sqrt);
    let colour =
        |point: &Point| colour((target_turn * point).component_div(&spreads.add_scalar(1e-3)));
    let target_colours: Vec<_> = (0..target.vertex_of.len() as u32)
        .map(|vertex| position(vertex).map_or(UNMATCHED_GREY, colour))
        .collect();
    let colours = map
        .iter()
        .map(|&image| *target_colours.get(image as usize).unwrap_or(&UNMATCHED_GREY))
        .collect();
    // A little from above and from the side, so that limbs do not hide their partners.
    let tilt = Rotation3::from_axis_angle(&Point::x_axis(), 0.25)
        * Rotation3::from_axis_angle(&Point::y_axis(), -0.35);
    Ok([
        View { shape: source, colours, turn: tilt * source_turn },
        View { shape: target, colours: target_colours, turn: tilt * target_turn },
    ])
}

/// The points of two scans as one cloud, each scan in its own colour, from two directions.
pub fn overlay(scans: [&Mesh; 2], run: &Run) -> Result<[View; 2]> {
    let (mut both, mut colours) = (Mesh::default(), Vec::new());
    for (scan, colour) in scans.into_iter().zip(SCAN_COLOURS) {
        let stride = scan.vertices.len().div_ceil(DRAWN_POINTS).max(1);
        both.vertices.extend(scan.vertices.iter().step_by(stride));
        colours.resize(both.vertices.len(), colour);
    }
    let view = |tilt: f64| -> Result<View> {
        let shape = Repaired::new(&both, "the two scans", run)?;
        let tilt = Rotation3::from_axis_angle(&Point::x_axis(), tilt);
        let turn = tilt * facing(&shape, Point::z(), Point::y());
        Ok(View { shape, colours: colours.clone(), turn })
    };
    Ok([view(0.25)?, view(1.2)?])
}

fn moment(shape: &Repaired) -> Matrix3<f64> {
    second_moment(&shape.positions, &shape.areas)
}

/// The turn that looks along the shape's thinnest axis, from the side of `near`, and with `up` at
/// the top unless that is the line of sight.
fn facing(shape: &Repaired, near: Point, up: Point) -> Matrix3<f64> {
    let axes = moment(shape).try_svd(true, false, 1e-12, 200).and_then(|svd| svd.u);
    let axes = axes.unwrap_or_else(Matrix3::identity);
    let towards: Point = axes.column(2) * axes.column(2).dot(&near).signum();
    let right = up.cross(&towards).try_normalize(0.5).unwrap_or(axes.column(0).into());
    Matrix3::from_columns(&[right, towards.cross(&right), towards]).transpose()
}

/// A colour for a position in standard deviations. Each axis drives one channel, so mirror images
/// differ plainly.
fn colour(position: Point) -> [u8; 3] {
    [position.x, position.y, position.z].map(|x| (150.0 + 105.0 * (0.8 * x).tanh()) as u8)
}
