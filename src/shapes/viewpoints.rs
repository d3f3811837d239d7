//! From where two matched shapes are seen: upright, and from the same side.

use nalgebra::{Matrix3, Rotation3};

use crate::base::{Result, Run, gather, invalid, memory};
use crate::geometry::{Mesh, Point, direction, principal_axes, second_moment};
use crate::registration::Procrustes;

/// A shape is flat across y if its spread along y is under this share of that along x and z.
const FLAT: f64 = 0.8;
/// A shape stands on what is within this share of its height from the bottom.
const SOLE: f64 = 0.04;
/// By how much a footing must be firmer, as a share of the shape's radius, to show that z is up.
const FIRMER: f64 = 0.15;
/// A shape that is this many times as long one way may stand on its end, as people do.
const TALL: f64 = 2.0;
/// The second shape has the first one's up, if the map agrees with that to within this cosine.
const ALIKE: f64 = 0.7;

/// For each mesh, the turn after which x is to the right, y is up and z is towards the viewer.
///
/// The first shows its broadest side. The second is turned as `map` lays it on the first, so a map
/// that is upside down shows as such. A given `up` holds for both.
pub fn viewpoints(
    meshes: [&Mesh; 2],
    map: &[u32],
    up: Option<Point>,
    run: &Run,
) -> Result<[Matrix3<f64>; 2]> {
    if map.len() != meshes[0].vertices.len() {
        return Err(invalid!("map must have {} rows", meshes[0].vertices.len()));
    }
    let (first, second) = (Body::new(meshes[0], run)?, Body::new(meshes[1], run)?);
    let top = up.unwrap_or_else(|| first.up());
    let near = first.broadside(top);
    let onto_second = first.turn_onto(&second, map);
    let carried = onto_second * top;
    let second_top = if up.is_some() || carried.dot(&top) > ALIKE { top } else { carried };
    // A little from above and from the side, so that limbs do not hide their partners.
    let tilt = Rotation3::from_axis_angle(&Point::x_axis(), 0.25)
        * Rotation3::from_axis_angle(&Point::y_axis(), -0.35);
    Ok([tilt * looking(near, top), tilt * looking(onto_second * near, second_top)])
}

/// The turn that has `up` at the top, and the side of `near` towards the viewer.
pub fn looking(near: Point, up: Point) -> Matrix3<f64> {
    let any = || direction(up.cross(&Point::ith(up.iamin(), 1.0)));
    let right = up.cross(&near).try_normalize(1e-6).unwrap_or_else(any);
    Matrix3::from_columns(&[right, up, right.cross(&up)]).transpose()
}

/// A shape's vertices about their centroid, at a mean square radius of 1.
struct Body {
    points: Vec<Point>,
    /// They sum to 1. A vertex that is unused or not finite has none.
    weights: Vec<f64>,
    moment: Matrix3<f64>,
}

impl Body {
    fn new(mesh: &Mesh, run: &Run) -> Result<Self> {
        mesh.require_corners()?;
        let finite = mesh.vertices.as_flattened().iter().filter(|x| x.is_finite());
        let unit = finite.fold(f64::MIN_POSITIVE, |most, x| most.max(x.abs()));
        let mut points = gather(mesh.vertices.iter().map(|&p| Point::from(p) / unit), run)?;
        let mut weights = memory::filled(points.len(), f64::from(mesh.faces.is_empty()))?;
        for (step, face) in mesh.faces.iter().enumerate() {
            run.check_at(step)?;
            let [a, b, c] = face.map(|corner| points[corner as usize]);
            let area = (b - a).cross(&(c - a)).norm();
            face.iter().filter(|_| area.is_finite()).for_each(|&v| weights[v as usize] += area);
        }
        for (point, weight) in points.iter_mut().zip(&mut weights) {
            if !point.sum().is_finite() {
                (*point, *weight) = (Point::zeros(), 0.0);
            }
        }
        let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        weights.iter_mut().for_each(|weight| *weight /= total);
        let centre: Point = points.iter().zip(&weights).map(|(p, &weight)| p * weight).sum();
        points.iter_mut().for_each(|point| *point -= centre);
        let moment = second_moment(&points, &weights);
        let square = moment.trace().max(1e-100);
        points.iter_mut().for_each(|point| *point /= square.sqrt());
        Ok(Self { points, weights, moment: moment / square })
    }

    /// Files have y or z up, and do not say which. It is z if the shape would lie flat on its side
    /// otherwise, or if it stands more firmly so.
    fn up(&self) -> Point {
        let [x, y, z]: [f64; 3] = self.moment.diagonal().map(f64::sqrt).into();
        let [on_y, on_z] = [Point::y(), Point::z()].map(|up| self.footing(up));
        let stands = on_z > if z > TALL * x.max(y) { 0.0 } else { on_y.max(0.0) + FIRMER };
        let would_lie = z < FLAT * x.min(y) || y > TALL * z;
        if y < FLAT * x.min(z) || (stands && !would_lie) { Point::z() } else { Point::y() }
    }

    /// How far inside its soles the centroid is, as seen from the broad side.
    fn footing(&self, up: Point) -> f64 {
        let turn = looking(self.broadside(up), up);
        let used = self.points.iter().zip(&self.weights).filter(|(_, weight)| **weight > 0.0);
        let seen = used.map(|(point, _)| turn * point);
        let (bottom, top) = range(seen.clone().map(|point| point.y));
        let soles = seen.filter(|point| point.y <= bottom + SOLE * (top - bottom));
        let (left, right) = range(soles.map(|point| point.x));
        right.min(-left)
    }

    /// The level direction in which the shape is thinnest, on the side where files have the front.
    fn broadside(&self, up: Point) -> Point {
        let level = Matrix3::identity() - up * up.transpose();
        let axes = principal_axes(level * self.moment * level + 2.0 * up * up.transpose());
        axes.column(2) * axes.column(2).dot(&Point::new(0.6, -0.7, 0.8)).signum()
    }

    /// The rotation that brings the points nearest to their images under `map`.
    fn turn_onto(&self, other: &Self, map: &[u32]) -> Matrix3<f64> {
        let (mut products, mut sums, mut total) = (Matrix3::zeros(), [Point::zeros(); 2], 0.0);
        for ((from, &weight), &image) in self.points.iter().zip(&self.weights).zip(map) {
            if let Some(to) = other.points.get(image as usize) {
                products += weight * to * from.transpose();
                (sums, total) = ([sums[0] + weight * from, sums[1] + weight * to], total + weight);
            }
        }
        if total == 0.0 {
            return Matrix3::identity();
        }
        Procrustes::in_space(products - sums[1] * sums[0].transpose() / total, Some(false))
    }
}

fn range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), x| (low.min(x), high.max(x)))
}
