//! The rule for outputs, through every command.

use std::fs::{self, File};

use pcgm::{read_landmarks, read_mesh, write_landmarks};

use crate::Desk;

pub const BATCH: &str = "transfer bones --out out --metric euclidean --template ring0.off a.fcsv";
pub const STUDY: &str = "collection bones --out out --samples 20";

/// With four small rings in the folder "bones", and the first as a template beside it.
pub fn desk_with_rings() -> Desk {
    let desk = Desk::new();
    desk.copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/collection/stored/shapes"), "bones");
    fs::rename(desk.path("bones/ring0.off"), desk.path("ring0.off")).unwrap();
    let vertices = read_mesh(desk.path("ring0.off")).unwrap().vertices;
    for (name, second) in [("a.fcsv", 70), ("b.fcsv", 71)] {
        write_landmarks(desk.path(name), &[vertices[3], vertices[second]], None).unwrap();
    }
    desk
}

pub fn with_second_template(line: &str) -> String {
    format!("{line} --template ring0.off b.fcsv")
}

fn spread_names(desk: &Desk) -> Vec<String> {
    let table = desk.read("out/spread.csv");
    table.lines().skip(1).step_by(2).map(|row| row[..5].to_owned()).collect()
}

#[test]
fn a_command_replaces_its_own_file_and_keeps_any_other() {
    let desk = desk_with_rings();
    let line =
        |ring| format!("align ring0.off bones/ring{ring}.off --samples 50 --transform motion");
    desk.write("motion", "notes");
    assert!(desk.text(&line(1)).ends_with("is kept as motion.1.bak\n"));
    assert_eq!(desk.notices(&line(2)), "");
    let corrected = desk.read("motion") + "# checked\n";
    desk.write("motion", &corrected);
    assert!(desk.notices(&line(2)).ends_with("motion.2.bak"));
    assert_eq!([desk.read("motion.1.bak"), desk.read("motion.2.bak")], ["notes", &corrected]);
}

#[test]
fn a_picture_needs_no_map() {
    let desk = desk_with_rings();
    desk.text("match ring0.off bones/ring1.off --picture p.png --starts 4");
    assert!(desk.path("p.png").is_file());
    desk.assert_fails("match ring0.off bones/ring1.off", "--out");
}

#[test]
#[cfg(unix)]
fn an_input_is_known_through_links() {
    use std::os::unix::fs::symlink;
    let desk = desk_with_rings();
    fs::create_dir_all(desk.path("out/aligned")).unwrap();
    symlink("../../bones/ring2.off", desk.path("out/aligned/ring2.ply")).unwrap();
    fs::hard_link(desk.path("bones/ring3.off"), desk.path("out/ring1.mrk.json")).unwrap();
    symlink(".", desk.path("here")).unwrap();
    symlink("map", desk.path("ahead")).unwrap();
    desk.assert_fails(STUDY, "ring2.ply is an input");
    desk.assert_fails(BATCH, "ring1.mrk.json is an input");
    desk.assert_fails("match ring0.off ring0.off --out here/bones/../ring0.off", "is an input");
    desk.assert_fails("match ring0.off ring0.off --out map --reverse ahead", "two outputs");
    desk.text("align ring0.off ring0.off --samples 50 --transform ahead");
    assert!(desk.path("ahead").is_symlink() && desk.read("map").lines().count() == 4);
}

#[test]
fn a_persons_landmarks_keep_their_name_and_all_others_follow_a_new_template() {
    let desk = desk_with_rings();
    desk.write("out/ring1.mrk.json", "placed by hand");
    assert!(desk.notices(BATCH).ends_with("out/ring1.mrk.json.new"));
    desk.write("out/ring2.mrk.json", "corrected");
    let (before, line) = (desk.files("out"), with_second_template(BATCH));
    assert_eq!(desk.notices(&line).lines().count(), 2);
    desk.text(&line.replace("--out out", "--out fresh"));
    let (after, fresh) = (desk.files("out"), desk.files("fresh"));
    for name in ["ring1.mrk.json", "ring2.mrk.json"] {
        assert!(after[name] == before[name] && after[&format!("{name}.new")] == fresh[name]);
    }
    let name = "ring3.mrk.json";
    assert!(after[name] != before[name] && after[name] == fresh[name]);

    // One is deleted, and one replaced by its result.
    desk.remove("out/ring1.mrk.json");
    fs::rename(desk.path("out/ring2.mrk.json.new"), desk.path("out/ring2.mrk.json")).unwrap();
    assert_eq!(desk.notices(BATCH), "");
    desk.text(&line);
    assert_eq!(desk.files("out"), fresh);
}

#[test]
fn a_copied_folder_still_knows_its_own_files() {
    let desk = desk_with_rings();
    for (first, second) in
        [(BATCH, with_second_template(BATCH)), (STUDY, format!("{STUDY} --scale keep"))]
    {
        desk.text(first);
        desk.copy("out", "copy");
        assert_eq!(desk.notices(&second.replace("--out out", "--out copy")), "");
        assert_ne!(desk.files("copy"), desk.files("out"));
    }
}

#[test]
fn the_spreads_of_several_batches_add_up_even_at_once() {
    let desk = desk_with_rings();
    let alone = |ring| BATCH.replace("bones", &format!("bones/ring{ring}.off"));
    desk.text(&alone(3));
    desk.write("out/spread.csv", "sorted in a spreadsheet");
    let children = [1, 2, 4].map(|ring| {
        desk.command(&alone(ring)).stdout(std::process::Stdio::null()).spawn().unwrap()
    });
    assert!(children.map(|mut child| child.wait().unwrap().success()) == [true; 3]);
    assert_eq!(spread_names(&desk), ["ring1", "ring2", "ring3", "ring4"]);
    assert_eq!(desk.read("out/spread.csv.1.bak"), "sorted in a spreadsheet");
    desk.remove("out/spread.csv.1.bak");
    desk.text(&BATCH.replace("--out out", "--out whole"));
    assert_eq!(desk.files("out"), desk.files("whole"));
}

#[test]
fn a_result_or_record_that_is_empty_or_cut_short_is_not_done() {
    let desk = desk_with_rings();
    desk.text(BATCH);
    let whole = desk.files("out");
    desk.write("out/ring1.mrk.json", "");
    desk.write("out/done/ring2.mrk.json.record", "");
    desk.write("out/ring3.mrk.json", &whole["ring3.mrk.json"][..200]);
    assert_eq!(desk.json(BATCH)["computed"], 3);
    desk.remove("out/ring3.mrk.json.1.bak");
    assert_eq!(desk.files("out"), whole);
}

#[test]
fn a_removed_target_takes_its_files_along_but_no_persons_and_no_other_batchs() {
    let desk = desk_with_rings();
    desk.text(BATCH);
    desk.write("out/ring2.mrk.json", "corrected");
    desk.remove("bones/ring1.off");
    desk.remove("bones/ring2.off");
    assert!(desk.notices(BATCH).starts_with("out/ring1.mrk.json was"));
    assert_eq!(desk.names("out")[2..5], ["ring2.mrk.json", "ring3.mrk.json", "ring4.mrk.json"]);
    assert_eq!(desk.names("out/done").len(), 2);

    // The next batch arrives in the same folder.
    fs::rename(desk.path("bones/ring3.off"), desk.path("bones/ring5.off")).unwrap();
    desk.remove("bones/ring4.off");
    for _ in 0..2 {
        assert_eq!(desk.notices(BATCH), "");
    }
    assert_eq!(spread_names(&desk), ["ring3", "ring4", "ring5"]);
    assert_eq!(read_landmarks(desk.path("out/ring4.mrk.json")).unwrap().points.len(), 2);
}

#[test]
fn a_study_drops_what_was_removed_and_keeps_what_was_changed() {
    let desk = desk_with_rings();
    desk.text(STUDY);
    desk.text("align ring0.off ring0.off --samples 50 --out out/aligned/other.ply");
    desk.write("out/aligned/ring2.ply", "cleaned");
    desk.write("out/specimens.csv", "with remarks");
    desk.remove("bones/ring1.off");
    desk.remove("bones/ring2.off");
    assert!(desk.notices(STUDY).contains("out/aligned/ring1.ply was"));
    assert_eq!(
        desk.names("out/aligned")[1..],
        ["other.ply", "ring2.ply", "ring3.ply", "ring4.ply"]
    );
    assert!(desk.path("out/pc1.png").exists() && !desk.path("out/pc2.png").exists());
    assert_eq!(desk.read("out/specimens.csv.1.bak"), "with remarks");
}

#[test]
fn a_study_may_lie_among_its_specimens_but_replaces_none() {
    let (desk, line) = (desk_with_rings(), STUDY.replace("--out out", "--out bones"));
    let first = desk.json(&line);
    let second = desk.json(&line);
    assert!(second["names"] == first["names"] && second["computed"] == 0);
    assert_eq!(desk.json(BATCH)["computed"], 4);
    fs::copy(desk.path("bones/aligned/ring1.ply"), desk.path("bones/mean_shape.ply")).unwrap();
    desk.assert_fails(&line, "mean_shape.ply is an input");
}

#[test]
fn no_time_limit_changes_a_finished_study() {
    let desk = desk_with_rings();
    desk.text(STUDY);
    let finished = desk.files("out");
    for step in 0.. {
        let line = format!("{STUDY} --threads 1 --time-limit {}", 0.004 * 1.5_f64.powi(step));
        let text = String::from_utf8(desk.command(&line).output().unwrap().stdout).unwrap();
        assert!(desk.files("out") == finished, "{text}");
        assert_eq!(text.contains("until the time limit"), text.contains("cut short"));
        if text.contains("wrote") {
            break;
        }
    }
}

#[test]
fn drafts_are_swept_unless_they_are_being_written() {
    let desk = desk_with_rings();
    let left =
        ["", "/done", "/pairs", "/aligned"].map(|folder| format!("out{folder}/.pcgm-x.part"));
    let others = ["out/.pcgm-live.part", "out/download.part"];
    left.iter().map(String::as_str).chain(others).for_each(|name| desk.write(name, "half"));
    let live = File::open(desk.path(others[0])).unwrap();
    live.lock().unwrap();
    desk.text(BATCH);
    desk.text(STUDY);
    assert!(left.iter().all(|name| !desk.path(name).exists()));
    assert!(others.iter().all(|name| desk.path(name).exists()));
}
