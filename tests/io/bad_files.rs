use pcgm::internal::{Limits, MOST_FILE_BYTES};
use pcgm::io::parse_mesh;
use pcgm::{Error, Run, StopReason, read_mesh};

use crate::samples::*;

#[test]
fn a_truncated_file_is_refused_with_a_place() {
    // OBJ has no counts, so only a cut inside a line shows.
    for (name, bytes) in all_files(&pyramid()).into_iter().filter(|file| file.0 != "m.obj") {
        let end = if bytes.starts_with(b"solid a") { "solid a vertex test\n".len() } else { 1 };
        for length in 1..bytes.len() - end {
            let message = parse(&bytes[..length], name).unwrap_err().to_string();
            let placed = ["line", "byte"].map(|unit| format!("{name}: {unit} "));
            assert!(placed.iter().any(|start| message.starts_with(start)), "{message}");
        }
    }
    assert_refused("v 0 0 0\nv 1 0", "m.obj", "line 2: expected a z coordinate, but the file ends");
    assert_refused("v 0 0 0\nv 1 0 0\nf 1 2", "m.obj", "line 3");
    assert_refused("", "m.off", "empty");
}

#[test]
fn a_face_index_out_of_range_is_named() {
    let mut mesh = pyramid();
    mesh.faces[1][2] = 5;
    assert_refused(off(&mesh), "m.off", "line 9: a face uses vertex 5, but there are 5");
    assert_refused(obj(&mesh), "m.obj", "line 7: a face uses vertex 6, but there are 5");
    assert_refused(ascii_ply(&mesh), "m.ply", "line 16: a face uses vertex 5");
    assert_refused(binary_ply(&mesh, true, "\n"), "m.ply", "a face uses vertex 5");
    for index in ["0", "-4", "4294967297", "1.5"] {
        assert_refused(format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 {index}\n"), "m.obj", index);
    }
}

#[test]
fn a_header_that_claims_billions_is_refused() {
    assert_refused(
        "OFF\n4000000000 1 0\n",
        "m.off",
        "line 2: the header claims 4000000000 vertices",
    );
    let ply = ascii_ply(&pyramid()).replace("face 6", "face 7000000000");
    assert_refused(ply, "m.ply", "line 7: the header claims 7000000000 faces");
    let mut stl = binary_stl(&pyramid());
    stl[80..84].fill(0xFF);
    assert_refused(stl, "m.stl", "byte 80: the header claims 4294967295 faces");
}

#[test]
fn a_claim_within_the_limits_takes_no_memory() {
    let run = Run::new(&Limits { memory_limit: Some(1e5), ..Limits::default() });
    let error = parse_mesh(b"OFF\n40000000 0 0\n0 0 0\n", "m.off", &run).unwrap_err();
    assert_eq!(error.to_string(), "m.off: line 4: the file ends before vertex 2 of 40000000");
}

#[test]
fn counts_that_are_too_low_lose_nothing_silently() {
    assert_refused(off(&pyramid()).replace("5 6 0", "5 4 0"), "m.off", "line 12: more data");
    assert_refused(ascii_ply(&pyramid()).replace("face 6", "face 5"), "m.ply", "more data");
    let mut stl = binary_stl(&pyramid());
    stl[80] = 4;
    assert_refused(stl, "m.stl", "after 6 triangles, but its header has 4");
}

#[test]
fn ambiguous_text_is_refused_with_its_cause() {
    for (name, text) in text_files(&pyramid()) {
        assert_refused(text.replace("1.5", "1,5"), name, "decimal point");
        let wide: Vec<u8> =
            format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_refused(wide, name, "UTF-16");
    }
    assert_refused("v 0 0 0\nv\u{A0}1 0 0\nv 0 1 0\n", "m.obj", "line 2");
    assert_refused("<html>Not found</html>", "m.obj", "without a vertex");
    assert_refused("4OFF\n1 0 0\n0 0 0 1\n", "m.off", "three-dimensional");
    assert_refused(off(&pyramid()), "m.txt", ".off, .obj, .ply, .stl, .pcd or .xyz");
}

#[test]
fn what_is_no_readable_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.off");
    assert!(matches!(read_mesh(&path), Err(Error::Io(text)) if text.contains("m.off")));
    let inner = folder.path().join("folder.off");
    std::fs::create_dir(&inner).unwrap();
    assert!(matches!(read_mesh(&inner), Err(Error::Io(text)) if text.contains("regular")));
    // Only here is a file this long known to take no room.
    if cfg!(target_os = "linux") {
        std::fs::File::create(&path).unwrap().set_len(MOST_FILE_BYTES + 1).unwrap();
        assert!(matches!(read_mesh(&path), Err(Error::TooLarge(_))));
    }
}

#[test]
fn every_reader_obeys_a_cancel_and_the_memory_limit() {
    let cancelled = Limits::default();
    cancelled.cancel.cancel();
    let mesh = pcgm::creature(2000).unwrap().source;
    for (name, bytes) in [all_files(&mesh), cloud_files(&mesh)].concat() {
        let stopped = parse_mesh(&bytes, name, &Run::new(&cancelled));
        assert_eq!(stopped, Err(Error::Stopped(StopReason::Cancelled)), "{name}");
        let tight = Limits { memory_limit: Some(bytes.len() as f64 + 2e4), ..Limits::default() };
        let refused = parse_mesh(&bytes, name, &Run::new(&tight));
        assert!(matches!(refused, Err(Error::OutOfMemory(_))), "{name}");
    }
}
