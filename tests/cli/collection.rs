use std::fs;
use std::process::{Child, Stdio};

use pcgm::creature;

use crate::Desk;

/// With ever longer creatures in the folder "bones".
fn desk_with(count: usize) -> Desk {
    let (desk, mut mesh) = (Desk::new(), creature(0).unwrap().source);
    for number in 0..count {
        mesh.vertices.iter_mut().for_each(|vertex| vertex[0] *= 1.02);
        desk.save(&format!("bones/{number:02}.off"), &mesh);
    }
    desk.write("bones/notes.txt", "no mesh");
    desk
}

/// Starts a run into "out", and waits until it has kept a pair in a file of its own.
fn started(desk: &Desk) -> Child {
    let kept = || {
        let files = fs::read_dir(desk.path("out/pairs")).into_iter().flatten().flatten();
        files.filter(|file| file.metadata().is_ok_and(|about| about.len() > 0)).count()
    };
    let before = kept();
    let mut child = desk
        .command("collection bones --out out --threads 1")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while kept() == before {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    child
}

#[test]
fn a_killed_or_interrupted_run_resumes_to_the_same_files() {
    let desk = desk_with(20);
    desk.text("collection bones --out unbroken");
    let mut killed = started(&desk);
    killed.kill().unwrap();
    killed.wait().unwrap();
    if cfg!(unix) {
        let mut child = started(&desk);
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
    assert!(!desk.path("out/dissimilarity.csv").exists());
    let computed = desk.json("collection bones --out out")["computed"].as_u64().unwrap();
    assert!(0 < computed && computed < 190);
    assert_eq!(desk.files("out"), desk.files("unbroken"));
}

#[test]
fn parts_from_other_folders_merge() {
    let desk = desk_with(4);
    assert_eq!(desk.json("collection bones --out out --part 1/2")["computed"], 3);
    desk.text("collection bones --out elsewhere --part 2/2");
    desk.copy("elsewhere", "out");
    assert_eq!(desk.json("collection bones --out out")["computed"], 0);
    desk.assert_fails("collection bones --out out --part 0/2", "2/8");
}

#[test]
fn an_unreadable_file_is_named_and_loses_nothing_else() {
    let desk = desk_with(3);
    desk.write("bones/cut.off", "OFF\n5 5 0\n");
    desk.assert_fails("collection bones gone.ply --out out", "cut.off: line 3");
    assert_eq!(
        desk.read("out/dissimilarity.csv").lines().next(),
        Some("name,00.off,01.off,02.off")
    );
    desk.assert_fails("collection gone.ply --out out", "gone.ply");
    assert_eq!(desk.read("out/dissimilarity.csv").lines().count(), 4);
}

#[test]
fn labels_are_read_as_spreadsheets_save_them() {
    let desk = desk_with(3);
    let spellings = [
        "name,group,time\n00,\"tibia, left\",1.5\n01.off,\"tibia, left\",NA\nother,x,1\n",
        "\u{FEFF}Bones of 2020;;\r\n\r\nTime ; NAME;Group\r\n1.5;00;tibia, left\r\n;;\r\n;01;tibia, left",
    ];
    for text in spellings {
        desk.write("labels.csv", text);
        assert!(
            desk.text("collection bones --out out --labels labels.csv").contains("such as 02.off")
        );
        let table = desk.read("out/embedding.csv");
        let ends = [",0,\"tibia, left\",1.5", ",0,\"tibia, left\",", ",0,,"];
        assert!(table.lines().skip(1).zip(ends).all(|(line, end)| line.ends_with(end)), "{table}");
    }
    for (text, words) in [
        ("name;time\n00;1,5", "line 2: the time \"1,5\""),
        ("name,time\n00,1,5", "line 2: 3 cells"),
        ("name,group\n00,a\n00,b", "line 3"),
        ("name,group\nother,a", "none of the files"),
        ("00,a", "no header"),
    ] {
        desk.write("labels.csv", text);
        desk.assert_fails("collection bones --out out --labels labels.csv", words);
    }
    desk.write("labels.csv", b"name,group\n00,f\xE9mur\n");
    desk.assert_fails(
        "collection bones --out out --labels labels.csv",
        "line 2: the encoding is not UTF-8",
    );
    desk.assert_fails("collection bones --out out --labels out/embedding.csv", "is an input");
}

#[test]
fn a_study_has_its_meshes_pictures_and_tables() {
    let desk = desk_with(4);
    let mut twin = pcgm::read_mesh(desk.path("bones/01.off")).unwrap();
    twin.vertices.iter_mut().for_each(|v| *v = [100.0 * v[1], 100.0 * v[2], 100.0 * v[0] + 7.0]);
    desk.save("bones/twin.off", &twin);
    let text = desk.text("collection bones --out out --template 01.off");
    assert!(text.contains("twin.off repeats 01.off") && text.contains("twin.off seems to be in"));
    assert!(desk.read("out/specimens.csv").lines().last().unwrap().contains(",0,0,01.off,1,0,"));
    assert_eq!(desk.read("out/points.tps").matches("LM3=200\n").count(), 5);
    assert_eq!(desk.read("out/procrustes.csv").lines().last().unwrap().split(',').count(), 601);
    assert!(fs::read(desk.path("out/pc1.png")).unwrap().starts_with(b"\x89PNG"));

    let widest_gap = |names: [&str; 2]| {
        let [a, b] = names.map(|name| pcgm::read_mesh(desk.path(name)).unwrap().vertices);
        let gaps = a.as_flattened().iter().zip(b.as_flattened()).map(|(x, y)| (x - y).abs());
        gaps.fold(0.0, f64::max)
    };
    assert!(widest_gap(["out/aligned/twin.ply", "bones/01.off"]) < 0.01);
    // The mean is longer than the template, and shorter than the next shape.
    let from_template = |name| widest_gap([name, "bones/01.off"]);
    let (mean, next) = (from_template("out/mean_shape.ply"), from_template("out/aligned/02.ply"));
    assert!(0.1 * next < mean && mean < next, "{mean} {next}");
    desk.assert_fails("collection bones --out out --template other.off", "is the template");
}
