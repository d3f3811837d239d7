use pcgm::{Mesh, creature, read_landmarks, write_landmarks};

use crate::Desk;

const LINE: &str = "transfer bones --template a.off a.fcsv --template a.off b.csv --out out";
const VERTICES: [usize; 3] = [10, 400, 900];

fn enlarged(mesh: &Mesh, factor: f64) -> Mesh {
    let vertices = mesh.vertices.iter().map(|vertex| vertex.map(|x| factor * x + 1.0)).collect();
    Mesh { vertices, faces: mesh.faces.clone() }
}

/// With one template whose landmarks stand in two orders, and two targets.
fn desk() -> (Desk, Mesh) {
    let (desk, mesh) = (Desk::new(), creature(1400).unwrap().source);
    desk.save("a.off", &mesh);
    desk.save("bones/one.off", &enlarged(&mesh, 2.0));
    desk.save("bones/two.v2.off", &enlarged(&mesh, 3.0));
    let (mut points, mut labels) =
        (VERTICES.map(|v| mesh.vertices[v]), ["p", "q", "r"].map(String::from));
    write_landmarks(desk.path("a.fcsv"), &points, Some(&labels)).unwrap();
    points.reverse();
    labels.reverse();
    write_landmarks(desk.path("b.csv"), &points, Some(&labels)).unwrap();
    (desk, mesh)
}

#[test]
fn a_batch_names_a_bad_file_goes_on_and_resumes() {
    let (desk, mesh) = desk();
    desk.write("bones/cut.off", "OFF\n5 5 0\n");
    desk.assert_fails(LINE, "left out cut.off");
    let found = read_landmarks(desk.path("out/two.v2.mrk.json")).unwrap();
    assert_eq!(found.labels, ["p", "q", "r"]);
    let truth = VERTICES.map(|vertex| enlarged(&mesh, 3.0).vertices[vertex]);
    assert!(
        found
            .points
            .as_flattened()
            .iter()
            .zip(truth.as_flattened())
            .all(|(a, b)| (a - b).abs() < 0.02)
    );
    assert_eq!(desk.read("out/spread.csv").lines().count(), 1 + 2 * 3);

    desk.save("bones/cut.off", &mesh);
    desk.write("out/one.mrk.json", "corrected by hand");
    assert_eq!(desk.json(LINE)["computed"], 1);
    assert_eq!(desk.read("out/one.mrk.json"), "corrected by hand");
    assert_eq!(desk.read("out/spread.csv").lines().count(), 1 + 3 * 3);
    desk.save("bones/cut.off", &enlarged(&mesh, 4.0));
    assert_eq!(desk.json(LINE)["computed"], 1);
    assert_eq!(desk.json(&format!("{LINE} --mirror forbid --format tps"))["computed"], 3);
    assert!(desk.read("out/one.tps").starts_with("LM3=3"));
}

#[test]
fn mistakes_are_named_before_any_work() {
    let (desk, _) = desk();
    let with = |template: &str| format!("transfer bones --template {template} --out out");
    desk.assert_fails(&with("bones/two.v2.off a.fcsv"), "bones/two.v2.off (a.fcsv)");
    desk.assert_fails(&with("a.off gone.tps"), "gone.tps");
    desk.assert_fails("transfer a.off --template a.off a.fcsv --format fcsv --out .", "an input");
    desk.assert_fails("transfer bones bones --template a.off a.fcsv --out out", "two outputs");
}

#[test]
fn a_batch_and_a_study_end_with_what_to_look_at_also_when_they_resume() {
    let (desk, _) = desk();
    let corners = vec![[0.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 0.0, 1.0], [0.0, 1.0, 1.0]];
    let faces = vec![[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]];
    desk.save("bones/stranger.off", &Mesh { vertices: corners, faces });
    let line = "transfer bones --template a.off a.fcsv --out out";
    for computed in ["3 were computed", "0 were computed"] {
        let text = desk.text(line);
        let last = text.lines().last().unwrap();
        assert!(text.contains(computed) && !text.contains("one.off"), "{text}");
        assert!(last.starts_with("check     stranger.off: "), "{text}");
    }
    let table = desk.read("out/spread.csv");
    assert!(table.starts_with("name,landmark,spread,confidence,mirror_fits_better\n"));
    for row in table.lines().skip(1) {
        let confidence: f64 = row.split(',').nth(3).unwrap().parse().unwrap();
        assert_eq!(confidence < 0.5, row.starts_with("stranger"), "{table}");
    }
    let text = desk.text("collection bones --out study");
    assert_eq!(text.matches("has a low confidence").count(), 1, "{text}");
    assert!(text.contains("check     stranger.off has a low confidence"), "{text}");
    assert!(desk.read("study/specimens.csv").contains(",time,confidence,mirror_fits_better\n"));
}
