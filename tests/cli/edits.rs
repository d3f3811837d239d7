use serde_json::json;

use crate::Desk;

/// Ethanol with a lone ion, and acetaldehyde.
fn with_molecules() -> Desk {
    let desk = Desk::new();
    desk.write("a.txt", "c1 c2 1\nc2 o 1\n");
    desk.write("b.txt", "x y 2\ny z 1\n");
    desk.write("a.csv", "name,element\nc1,C\nc2,C\no,O\nthe ion,Na\n");
    desk.write("b.csv", "z C\r\ny C\r\nx O\r\n");
    desk
}

const LABELS: &str = "--source-labels a.csv --target-labels b.csv";

#[test]
fn edits_go_by_the_names_of_the_nodes() {
    let desk = with_molecules();
    let command = format!("edit-distance a.txt b.txt {LABELS} --edit-costs 4,2,0.5,1");
    let report = desk.json(&format!("{command} --out map.txt --edits edits.txt"));
    assert_eq!((&report["distance"], &report["optimal"]), (&json!(2.5), &json!(true)));
    assert_eq!(desk.read("map.txt"), "c1 z\nc2 y\no x\n");
    assert_eq!(desk.read("edits.txt"), "substitute_edge 0.5 c2 o y x\ndelete_node 2 \"the ion\"\n");
    assert!(desk.text(&command).contains("optimal     proven"));

    let common = desk.json(&format!("common-subgraph a.txt b.txt {LABELS} --connected"));
    assert_eq!(common["common_edges"], json!([["c1", "c2"]]));
    let matched = desk.json(&format!("graphs a.txt b.txt {LABELS} --energy agreement"));
    assert_eq!(matched["energy"], -5.0);
    let all = "distances a.txt b.txt --graphs --labels a.csv b.csv --job edit_distance";
    assert_eq!(desk.json(all)["distances"][0][1], 2.0);
    assert!(desk.json(&format!("{all} --at-most 1"))["distances"][0][1].is_null());
}

#[test]
fn bad_labels_are_named() {
    let desk = with_molecules();
    let command = format!("ged a.txt b.txt {LABELS}");
    desk.assert_fails(&format!("{command} --edits a.csv"), "is an input");
    for (text, cause) in [
        ("x O\ny C\n", "no line begins with the node \"z\""),
        ("x O\ny C\nz C\nx N\n", "line 4: a second label"),
        ("x O 1\n", "line 1: 3 cells"),
    ] {
        desk.write("b.csv", text);
        desk.assert_fails(&command, cause);
    }
}

const DD: &str = "c two of three\np 3 2 4 2\na 0 0 0 -1\na 1 1 1 -1\na 2 2 1 -2.5\na 3 0 1 -3\n\
                  e 0 1 -2\ne 2 0 0.25\ni0 0 1.5 2\n";

#[test]
fn problems_in_files_are_solved() {
    let desk = Desk::new();
    desk.write("p.dd", DD);
    let report = desk.json("solve p.dd --out map.txt");
    assert_eq!((&report["energy"], &report["optimal"]), (&json!(-4.0), &json!(true)));
    assert_eq!(desk.read("map.txt"), "0\n1\n-1\n");
    // The heavy flow takes the short way: 2 · (5 · 1 + 1 · 2).
    for head in ["3", "\u{feff} 3 14\r\n"] {
        desk.write("q.dat", format!("{head}\n\n0 5 0 5 0\n1 0 1 0\n\n0 9 2\n9 0 1\n2 1 0"));
        assert_eq!(desk.json("solve q.dat")["energy"], 14.0);
    }
}

#[test]
fn a_file_that_is_cut_or_inconsistent_gets_its_line() {
    let desk = Desk::new();
    for (text, cause) in [
        (
            DD.replace("e 2 0 0.25\ni0 0 1.5 2\n", ""),
            "line 8: the file ends after 1 of its 2 edges",
        ),
        (DD.replace(" 0.25\ni0 0 1.5 2\n", ""), "line 8: expected the cost"),
        (DD.replace("a 3 0 1", "a 3 0 2"), "line 6: the target is 2"),
        (
            DD.replace("a 3 0 1", "a 3 1 1"),
            "line 6: assignment 3, or the pair (1, 1), is listed twice",
        ),
        (DD.replace("e 0 1", "e 0 4"), "line 7: the assignment is 4"),
        (DD.replace("4 2\n", "4 1\n"), "line 8: there are more than the 1 edges"),
        (DD.replace("-2.5", "nan"), "line 5: the cost is NaN"),
        (DD.repeat(2), "line 11: a second problem"),
        ("2\n0 1\n1 0\n0 3\n3".into(), "line 5: the file ends after 3 of the 2×2 entries"),
        ("2\n0 1\n1 0\n0 3\n3 0 7\n".into(), "of its third matrix"),
        ("99999999999 1".into(), "line 1: the file ends"),
    ] {
        desk.write("p.txt", text);
        desk.assert_fails("solve p.txt", cause);
    }
}
