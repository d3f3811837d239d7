//! Folders that version 0.1.0 wrote. Never regenerate them.

use crate::Desk;
use crate::outputs::{BATCH, desk_with_rings, with_second_template};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/collection/stored");

/// `stored/batch/out` is from `BATCH` on ring1 in each format, and then on ring2 and ring3.
fn desk_with_batch() -> Desk {
    let desk = desk_with_rings();
    desk.remove("bones/ring4.off");
    desk.copy(&format!("{STORED}/batch"), ".");
    desk
}

#[test]
fn a_batch_of_version_1_goes_on_and_gets_its_lost_rows_back() {
    let desk = desk_with_batch();
    let before = desk.files("out");
    let report = desk.json(BATCH);
    assert!(report["computed"] == 0 && report["notices"] == serde_json::json!([]));
    let after = desk.files("out");
    assert!(before.iter().all(|(name, bytes)| name.contains("record")
        || name == "spread.csv"
        || after[name] == *bytes));
    let table = desk.read("out/spread.csv");
    let former = std::str::from_utf8(&before["spread.csv"]).unwrap().split_once('\n').unwrap().1;
    // Those records hold no confidence.
    let former = former.replace('\n', ",NA,0\n");
    assert!(desk.text(BATCH).contains("ring2.off: an earlier version placed it"));
    assert!(table.ends_with(&former) && table.matches("ring1.off,").count() == 3, "{table}");
}

#[test]
fn its_records_tell_its_own_landmarks_from_corrected_ones() {
    let desk = desk_with_batch();
    let corrected = desk.read("out/ring2.mrk.json").replace("tip", "apex");
    desk.write("out/ring2.mrk.json", &corrected);
    let before = desk.files("out");
    for format in ["tps", "fcsv", "csv", "mrk.json"] {
        let notices = desk.notices(&with_second_template(&format!("{BATCH} --format {format}")));
        assert_eq!(notices.lines().count(), usize::from(format == "mrk.json"), "{notices}");
        let name = format!("ring1.{format}");
        assert_ne!(desk.files("out")[&name], before[&name]);
    }
    assert_eq!(desk.read("out/ring2.mrk.json"), corrected);
}

/// `stored/aligned_study` holds some files of `collection bones --out out --samples 4` on three rings.
#[test]
fn a_study_of_version_1_goes_on_and_loses_no_file_that_it_cannot_vouch_for() {
    let desk = desk_with_rings();
    desk.copy(&format!("{STORED}/aligned_study"), "out");
    desk.remove("bones/ring3.off");
    desk.remove("bones/ring4.off");
    desk.write("out/aligned/ring2.ply", "cleaned");
    let before = desk.files("out");
    assert_eq!(
        desk.json("collection bones --out out --samples 4 --template ring1.off")["computed"],
        0
    );
    let names = ["ring1.ply", "ring2.ply", "ring2.ply.1.bak", "ring3.ply.1.bak"];
    assert_eq!(desk.names("out/aligned")[1..], names);
    let after = desk.files("out");
    assert_ne!(after["aligned/ring1.ply"], before["aligned/ring1.ply"]);
    for name in ["aligned/ring2.ply", "aligned/ring3.ply", "motions.csv"] {
        assert_eq!(after[&format!("{name}.1.bak")], before[name]);
    }
}

#[test]
fn a_target_of_version_1_gets_a_confidence_once_its_file_is_removed() {
    let desk = desk_with_batch();
    desk.json(BATCH);
    desk.remove("out/ring2.mrk.json");
    let report = desk.json(BATCH);
    let confidence = |target: usize| &report["targets"][target]["confidence"][0];
    assert!(report["computed"] == 1 && confidence(0).is_null() && confidence(1).is_f64());
}
