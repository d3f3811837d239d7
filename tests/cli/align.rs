//! `pcgm align`.

use pcgm::{Mesh, creature, read_mesh};

use crate::Desk;

#[test]
fn a_part_is_laid_on_its_turned_whole_and_written() {
    let (desk, whole) = (Desk::new(), creature(6000).unwrap().target);
    let turned = |&[x, y, z]: &[f64; 3]| [y + 3.0, z, x];
    let mut part = whole.vertices.clone();
    part.sort_by(|a, b| a[0].total_cmp(&b[0]));
    part.truncate(2 * part.len() / 3);
    desk.write(
        "part.xyz",
        part.iter().map(|[x, y, z]| format!("{x} {y} {z}\n")).collect::<String>(),
    );
    desk.save(
        "whole.off",
        &Mesh { vertices: whole.vertices.iter().map(turned).collect(), ..whole },
    );

    let found =
        desk.json("align part.xyz whole.off --out moved.ply --transform t.txt --picture p.png");
    assert!(found["confidence"].as_f64() > Some(0.9) && found["overlap"].as_f64() > Some(0.99));
    let expected = [0., 1., 0., 3., 0., 0., 1., 0., 1., 0., 0., 0., 0., 0., 0., 1.];
    let written: Vec<f64> =
        desk.read("t.txt").split_whitespace().map(|x| x.parse().unwrap()).collect();
    let printed = (0..16).map(|at| found["transform"][at / 4][at % 4].as_f64().unwrap());
    for ((written, printed), expected) in written.iter().zip(printed).zip(expected) {
        assert!((written - expected).abs() < 1e-3 && (printed - written).abs() < 1e-12);
    }
    let moved = read_mesh(desk.path("moved.ply")).unwrap().vertices;
    assert_eq!(moved.len(), part.len());
    for (moved, expected) in moved.iter().zip(part.iter().map(turned)) {
        assert!((0..3).all(|c| (moved[c] - expected[c]).abs() < 3e-3));
    }
    assert!(std::fs::read(desk.path("p.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(desk.text("align part.xyz whole.off --samples 800").contains("overlap     100.0%"));

    desk.assert_fails("align part.xyz whole.off --out moved.off", "must end in .ply");
    desk.assert_fails("align part.xyz whole.off --transform part.xyz", "is an input");
}

#[test]
fn other_units_are_doubted_in_words_or_else_removed() {
    let (desk, mut body) = (Desk::new(), creature(6000).unwrap().target);
    desk.save("metres.off", &body);
    body.vertices.iter_mut().flatten().for_each(|c| *c *= 40.0);
    desk.save("inches.off", &body);
    assert!(desk.text("align inches.off metres.off").contains("low confidence"));
    let command = "align metres.off inches.off --scale remove";
    let text = desk.text(command);
    assert!(text.contains("\nscale ") && !text.contains("low confidence"), "{text}");
    assert!((desk.json(command)["scale"].as_f64().unwrap() - 40.0).abs() < 0.05);
}
