//! Splits again the polygons that a fan of triangles does not cover rightly.

use crate::base::{Error, Result, Run};
use crate::geometry::{Mesh, Point};

/// Cutting ears can take time that grows as the square of this.
const MOST_CONCAVE_CORNERS: usize = 20_000;

/// `polygons` has the first face, and the number of faces, of each fan.
pub(super) fn mend_fans(mesh: &mut Mesh, polygons: &[[u32; 2]], run: &Run) -> Result<()> {
    for (at, &[first, count]) in polygons.iter().enumerate() {
        run.check_at(at)?;
        let fan = &mut mesh.faces[first as usize..][..count as usize];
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
        let corners: Vec<u32> =
            [fan[0][0], fan[0][1]].into_iter().chain(fan.iter().map(|face| face[2])).collect();
        let along = normal.iamax();
        let flat = |&corner: &u32| [1, 2].map(|step| position(corner)[(along + step) % 3]);
        let mut ears: Vec<usize> = Vec::new();
        earcut::Earcut::new().earcut(corners.iter().map(flat), &[], &mut ears);
        // Corners on a line may leave fewer triangles, and later faces must keep their numbers.
        fan.fill([corners[0]; 3]);
        for (face, ear) in fan.iter_mut().zip(ears.as_chunks::<3>().0) {
            *face = ear.map(|corner| corners[corner]);
            if normal_of(face).dot(&normal) < 0.0 {
                face.swap(1, 2);
            }
        }
    }
    Ok(())
}
