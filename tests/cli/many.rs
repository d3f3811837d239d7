//! `pcgm label`, and `pcgm align` on many scans.

use pcgm::{Mesh, creature, read_mesh};
use serde_json::json;

use crate::Desk;

#[test]
fn a_folder_of_scans_is_merged_without_its_stranger() {
    let (desk, body) = (Desk::new(), creature(6000).unwrap().target);
    let mut sorted = body.vertices.clone();
    sorted.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (third, count) = (sorted.len() / 3, sorted.len());
    let cloud = |vertices| Mesh { vertices, faces: Vec::new() };
    desk.save("scans/a.off", &cloud(body.vertices.clone()));
    desk.save(
        "scans/b.off",
        &cloud(sorted[third..].iter().map(|&[x, y, z]| [y + 3.0, z, x]).collect()),
    );
    desk.save(
        "scans/c.off",
        &cloud(sorted[..2 * third].iter().map(|&[x, y, z]| [z, x, y]).collect()),
    );
    let wave = |k: i32| [f64::from(k % 60) / 60.0, f64::from(k / 60) / 60.0];
    let waves = (0..3600).map(wave).map(|[x, y]| [x, y, 0.1 * (9.0 * x * y).sin()]);
    desk.save("scans/d.off", &cloud(waves.collect()));

    let found =
        desk.json("align scans --samples 1200 --out all.ply --transform t.txt --picture p.png");
    assert_eq!(found["groups"], json!([0, 0, 0, -1]));
    let merged = read_mesh(desk.path("all.ply")).unwrap().vertices;
    let expected = [&body.vertices, &sorted[third..], &sorted[..2 * third]].concat();
    assert_eq!(merged.len(), 2 * count + third);
    assert!(merged.iter().zip(expected).all(|(x, y)| (0..3).all(|c| (x[c] - y[c]).abs() < 0.01)));
    let written = desk.read("t.txt");
    let rows = written.lines().filter(|line| !line.starts_with('#'));
    let rows = Vec::from_iter(
        rows.map(|row| Vec::from_iter(row.split(' ').map(|x| x.parse::<f64>().unwrap()))),
    );
    assert_eq!(json!(Vec::from_iter(rows.chunks(4))), found["transforms"]);
    assert!(std::fs::read(desk.path("p.png")).unwrap().starts_with(b"\x89PNG"));

    assert!(desk.text("align scans/d.off").contains("alone              scans/d.off"));
    desk.assert_fails("align scans --transform scans/a.off", "is an input");
    desk.assert_fails("align scans --scale remove", "scale");
}

#[test]
fn the_nodes_of_networks_are_labelled_by_name() {
    let desk = Desk::new();
    let edges = (0..14)
        .flat_map(|i| (0..i).map(move |k| (i, k, 1 + (i * i * 7 + k * k * k * 3 + i * k) % 23)));
    for name in ["a", "b", "c"] {
        let mut lines =
            Vec::from_iter(edges.clone().map(|(i, k, x)| format!("{name}{i} {name}{k} {x}\n")));
        lines.rotate_left(20 * usize::from(name.as_bytes()[0] - b'a'));
        desk.write(&format!("{name}.txt"), lines.concat());
    }
    assert!(desk.text("label --graphs a.txt b.txt c.txt --out l.txt").contains("42 of 42 nodes"));
    let written = desk.read("l.txt");
    let rows = written.lines().map(|line| Vec::from_iter(line.split(' ')));
    let kinds = std::collections::BTreeSet::from_iter(rows.map(|row| (&row[1][1..], row[2])));
    assert_eq!(kinds.len(), 14);
}

#[test]
fn points_are_labelled_and_a_bad_file_is_named() {
    let desk = Desk::new();
    let points = (1..=12).map(|k| [f64::from(k * k).sin(), f64::from(k * k * k).cos()]);
    let table = |rows: &mut dyn Iterator<Item = [f64; 2]>| {
        String::from_iter(rows.map(|[x, y]| format!("{x},{y}\n")))
    };
    desk.write("a.csv", table(&mut points.clone()));
    desk.write("b.csv", table(&mut points.clone().rev().map(|[x, y]| [-y, x])));
    desk.write("c.csv", table(&mut points.skip(2).chain([[5.0, 5.0]])));
    let labels = json!([
        Vec::from_iter(0..12),
        Vec::from_iter((0..12).rev()),
        Vec::from_iter((2..12).chain([-1]))
    ]);
    assert_eq!(desk.json("label --points a.csv b.csv c.csv")["labels"], labels);
    desk.write("d.csv", "1,2,3\n4,5,6\n");
    desk.assert_fails("label --points a.csv d.csv --json", "d.csv");
    desk.assert_fails("label a.csv b.csv --json", "a.csv");
}
