//! Meshes that 3D Slicer has marked with their frame.

use std::fs;

use pcgm::io::{TransferFiles, transfer_files, write_ply};
use pcgm::{Mesh, Options, read_landmarks, write_landmarks};

use crate::samples::*;

fn half_turned(mesh: &Mesh) -> Mesh {
    let vertices = mesh.vertices.iter().map(|&[x, y, z]| [-x, -y, z]).collect();
    Mesh { vertices, faces: mesh.faces.clone() }
}

/// A PLY file with `comment` just above its first element.
fn with_comment(ply: &[u8], comment: &str) -> Vec<u8> {
    let at = ply.windows(8).position(|word| word == b"element ").unwrap();
    [&ply[..at], format!("comment {comment}\n").as_bytes(), &ply[at..]].concat()
}

/// `mesh` in each format that Slicer marks, as it does so.
fn marked_files(mesh: &Mesh, frame: &str) -> [(&'static str, Vec<u8>); 5] {
    let title = format!("3D Slicer output. SPACE={frame}");
    let (text_stl, mut binary_stl) = (ascii_stl(mesh), binary_stl(mesh));
    binary_stl[..title.len()].copy_from_slice(title.as_bytes());
    [
        ("m.ply", with_comment(ascii_ply(mesh).as_bytes(), &format!("SPACE={frame}"))),
        ("m.ply", with_comment(&binary_ply(mesh, false, "\n"), &format!("SPACE={frame}"))),
        ("m.obj", format!("# {title}\n\nmtllib m.mtl\n{}", obj(mesh)).into()),
        ("m.stl", format!("solid {title}\n{}", text_stl.split_once('\n').unwrap().1).into()),
        ("m.stl", binary_stl),
    ]
}

#[test]
fn a_mesh_in_ras_is_read_into_lps() {
    let in_lps = marked_files(&pyramid(), "LPS");
    for ((name, lps), (_, ras)) in in_lps.iter().zip(marked_files(&half_turned(&pyramid()), "RAS"))
    {
        assert_eq!(parse(lps, name), Ok(pyramid()), "{name}");
        assert_eq!(parse(ras, name), Ok(pyramid()), "{name}");
    }
    assert_eq!(parse(obj(&pyramid()) + "# not SPACE=RAS\n", "m.obj"), Ok(pyramid()));
}

#[test]
fn landmarks_follow_the_frame_that_a_target_is_marked_with() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let mut bone = pcgm::creature(1000).unwrap().source;
    bone.vertices.iter_mut().for_each(|vertex| vertex[0] += 50.0);
    let known = [0, 300, 600].map(|vertex| bone.vertices[vertex]);
    write_ply(path("template.ply"), &bone, &[]).unwrap();
    write_landmarks(path("template.mrk.json"), &known, None).unwrap();
    write_ply(path("target.ply"), &half_turned(&bone), &[]).unwrap();
    let in_lps = fs::read(path("target.ply")).unwrap();
    assert!(in_lps.starts_with(b"ply\nformat binary_little_endian 1.0\ncomment SPACE=LPS\n"));
    let files = TransferFiles {
        templates: vec![[path("template.ply"), path("template.mrk.json")]],
        targets: vec![path("target.ply")],
        out: path("out"),
        format: "mrk.json".into(),
    };
    // The numbers in the file stay the same, so the record of the first run must not be reused.
    for (bytes, sign) in [(in_lps.clone(), -1.0), (with_comment(&in_lps, "SPACE=RAS"), 1.0)] {
        fs::write(path("target.ply"), bytes).unwrap();
        assert_eq!(transfer_files(&files, &Options::default()).unwrap().computed, 1);
        let found = read_landmarks(path("out/target.mrk.json")).unwrap().points;
        for (found, [x, y, z]) in found.into_iter().zip(known) {
            let gaps = [found[0] - sign * x, found[1] - sign * y, found[2] - z];
            assert!(gaps.iter().all(|gap| gap.abs() < 0.01), "{gaps:?}");
        }
    }
}
