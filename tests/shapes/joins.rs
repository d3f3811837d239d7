use pcgm::internal::Point;
use pcgm::{Mesh, Options, Part, match_shapes};

use crate::truth::*;

/// The standing creature with its feet drawn together, and welded where left meets right.
fn fused_at_the_feet() -> Mesh {
    const WELD: f64 = 0.08;
    let mut fused = moved(&PAIR.source, |p| {
        let inward = 0.65 * (-0.35 - p.y).max(0.0);
        let snap = |x: f64| (x / WELD).round() * WELD;
        match inward < p.z.abs() || inward == 0.0 {
            true => Point::new(p.x, p.y, p.z - inward.copysign(p.z)),
            false => Point::new(snap(p.x), snap(p.y), 0.0),
        }
    });
    fused.faces.retain(|face| face.iter().any(|&v| fused.vertices[v as usize][2] != 0.0));
    fused
}

#[test]
fn legs_that_are_fused_at_the_feet_keep_their_partners_either_way_round() {
    let (fused, options) = (fused_at_the_feet(), Options::default());
    let forth = match_shapes(&fused, &PAIR.target, &options).unwrap();
    let back = match_shapes(&PAIR.target, &fused, &options).unwrap();
    assert_eq!([forth.part, back.part], [Part::Neither; 2]);
    let is_of_a_leg = |&v: &usize| fused.vertices[v][1] < -0.5 && fused.vertices[v][2] != 0.0;
    let legs: Vec<usize> = (0..fused.vertices.len()).filter(is_of_a_leg).collect();
    let on_legs = |map: &[u32]| legs.iter().map(|&vertex| map[vertex]).collect::<Vec<_>>();
    // Matched as if they were not fused, they are off by more than 0.08.
    for map in [&forth.map, &back.reverse.map] {
        let error = error_on(&PAIR.target, &on_legs(map), &on_legs(&PAIR.truth));
        assert!(error < 0.06, "{error}");
    }
}
