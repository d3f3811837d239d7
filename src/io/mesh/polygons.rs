//! Splits again the polygons that a fan of triangles does not cover rightly.

use crate::base::{Error, Result, Run};
use crate::geometry::{Mesh, Point};

/// Cutting ears can take time that grows as the square of this.
const MOST_CONCAVE_CORNERS: usize = 20_000;

/// `polygons` has the first face, and the number of faces, of each fan. The faces' `points` in the
/// atlas, where they have any, stay with their corners.
pub(super) fn mend_fans(
    mesh: &mut Mesh,
    points: &mut [[u32; 3]],
    polygons: &[[u32; 2]],
    run: &Run,
) -> Result<()> {
    for (at, &[first, count]) in polygons.iter().enumerate() {
        run.check_at(at)?;
        let faces = first as usize..first as usize + count as usize;
        let fan = &mut mesh.faces[faces.clone()];
        let position = |corner: u32| Point::from(mesh.vertices[corner as usize]);
        let normal_of = |face: &[u32; 3]| {
            let [a, b, c] = face.map(position);
            (b - a).cross(&(c - a))
        };
        let normal: Point = fan.iter().map(normal_of).sum();
        let rounding = 1e-9 * normal.norm_squared();
        if !rounding.is_normal() || fan.iter().all(|face| normal_of(face).dot(&normal) > -rounding)
        {
            continue;
        }
        if fan.len() + 2 > MOST_CONCAVE_CORNERS {
            return Err(Error::TooLarge(format!(
                "a concave polygon has {} corners, and the limit is {MOST_CONCAVE_CORNERS}",
                fan.len() + 2
            )));
        }
        let corners = rim_of(fan);
        let along = normal.iamax();
        let flat = |&corner: &u32| [1, 2].map(|step| position(corner)[(along + step) % 3]);
        let mut ears: Vec<usize> = Vec::new();
        earcut::Earcut::new().earcut(corners.iter().map(flat), &[], &mut ears);
        let ears = ears.as_chunks_mut::<3>().0;
        for ear in ears.iter_mut() {
            if normal_of(&ear.map(|corner| corners[corner])).dot(&normal) < 0.0 {
                ear.swap(1, 2);
            }
        }
        recut(fan, ears);
        points.get_mut(faces).into_iter().for_each(|fan| recut(fan, ears));
    }
    Ok(())
}

fn rim_of(fan: &[[u32; 3]]) -> Vec<u32> {
    [fan[0][0], fan[0][1]].into_iter().chain(fan.iter().map(|face| face[2])).collect()
}

fn recut(fan: &mut [[u32; 3]], ears: &[[usize; 3]]) {
    let corners = rim_of(fan);
    // Corners on a line may leave fewer triangles, and later faces must keep their numbers.
    fan.fill([corners[0]; 3]);
    fan.iter_mut().zip(ears).for_each(|(face, ear)| *face = ear.map(|corner| corners[corner]));
}
