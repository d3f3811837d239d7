use std::fs;

use pcgm::internal::write_file;
use pcgm::io::write_ply;
use pcgm::{Appearance, Material, Mesh, UNMATCHED, read_mesh, read_painted_mesh, write_mesh};

use crate::samples::pyramid;

#[test]
fn a_coloured_ply_file_holds_the_mesh_and_its_colours() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("coloured.ply");
    let colours: Vec<_> = (0..5).map(|vertex| [vertex, 100, 200]).collect();
    write_ply(&path, &pyramid(), &colours).unwrap();
    assert_eq!(read_mesh(&path).unwrap(), pyramid());
    let bytes = fs::read(&path).unwrap();
    assert!(bytes[..bytes.len() - 6 * 13].ends_with(&[4, 100, 200]));
    assert!(write_ply(&path, &pyramid(), &colours[1..]).is_err());
}

#[test]
fn ply_is_not_written_under_the_name_of_another_format() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["x.obj", "x.STL", "x.off", "x.xyz"] {
        let error = write_ply(folder.path().join(name), &pyramid(), &[]).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains("must end in .ply"), "{error}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    for name in ["x.PLY", "x", "x.tmp"] {
        write_ply(folder.path().join(name), &pyramid(), &[]).unwrap();
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.txt");
    fs::write(&path, "old").unwrap();
    let error = write_file(&path, |file| {
        file.write_all(&[0; 100_000])?;
        Err(std::io::Error::other("disk full"))
    });
    assert!(error.unwrap_err().to_string().ends_with("map.txt: disk full"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

fn painted() -> Appearance {
    let uv = |face: u8| [0.0, 0.25, 0.5].map(|u| [u, f64::from(face) / 8.0]);
    Appearance {
        colours: (0..5).map(|vertex| [f64::from(vertex) / 255.0, 0.0, 1.0 / 255.0]).collect(),
        uv: (0..6).map(uv).collect(),
        ..Appearance::default()
    }
}

#[test]
fn each_format_keeps_what_it_holds_and_says_its_frame() {
    let (folder, mesh) = (tempfile::tempdir().unwrap(), pyramid());
    let flat = |face: &[u32; 3]| face.map(|v| [f64::from(v) / 4.0, -1.5]);
    let seamless = Appearance { uv: mesh.faces.iter().map(flat).collect(), ..painted() };
    let plain = Appearance::default();
    for (name, look) in
        [("a.ply", painted()), ("a.OBJ", painted()), ("a.off", seamless), ("a.stl", plain)]
    {
        let path = folder.path().join(name);
        write_mesh(&path, &mesh, &look).unwrap();
        assert_eq!(read_painted_mesh(&path).unwrap(), (mesh.clone(), look), "{name}");
        assert!(String::from_utf8_lossy(&fs::read(path).unwrap()[..80]).contains("SPACE=LPS"));
    }
}

#[test]
fn what_a_format_cannot_hold_is_an_error_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let cloud = Mesh { faces: Vec::new(), ..pyramid() };
    let textured = |name| Appearance { materials: vec![Material::textured(name)], ..painted() };
    for (name, mesh, look, words) in [
        ("a.stl", pyramid(), painted(), "STL cannot hold colours"),
        ("a.stl", cloud.clone(), Appearance::default(), "points without faces"),
        ("a.off", pyramid(), painted(), "OFF cannot hold UVs that have seams"),
        ("a.off", pyramid(), textured("a.png"), "OFF cannot hold a texture"),
        ("a.obj", cloud, painted(), "6 rows of uv for 0 faces"),
        ("a.obj", pyramid(), textured("a\nv 1 2 3"), "a name of one line"),
        ("a.glb", pyramid(), painted(), "must end in .ply, .obj, .off or .stl"),
    ] {
        let error = write_mesh(folder.path().join(name), &mesh, &look).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn textures_are_found_from_another_folder_and_a_library_of_yours_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("out")).unwrap();
    for name in ["my skin.png", "eye.png", "out/a.mtl"] {
        fs::write(path(name), name).unwrap();
    }
    let materials = ["my skin.png", "eye.png"].map(|name| Material::textured(path(name))).into();
    let look =
        Appearance { materials, face_materials: vec![1, 0, UNMATCHED, 0, 1, 1], ..painted() };
    for name in ["out/a.obj", "out/a.ply"] {
        write_mesh(path(name), &pyramid(), &look).unwrap();
        let (_, read) = read_painted_mesh(path(name)).unwrap();
        let shown =
            |&at: &u32| fs::read_to_string(read.materials.get(at as usize)?.texture()?).ok();
        let shown = read.face_materials.iter().map(|at| shown(at).unwrap_or_default());
        assert!(
            shown.eq(["eye.png", "my skin.png", "", "my skin.png", "eye.png", "eye.png"]),
            "{name}"
        );
    }
    assert!(fs::read_to_string(path("out/a.mtl")).unwrap().contains("map_Kd a_my skin.png\n"));
    assert_eq!(fs::read_to_string(path("out/a.mtl.1.bak")).unwrap(), "out/a.mtl");
}

#[test]
fn only_images_are_copied_and_two_of_one_name_stay_apart() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let names = ["a/skin.png", "b/skin.png", "b/notes.txt"];
    for name in names {
        fs::create_dir_all(path(name).parent().unwrap()).unwrap();
        fs::write(path(name), name).unwrap();
    }
    fs::create_dir(path("out")).unwrap();
    let materials = names.map(|name| Material::textured(path(name))).into();
    let look = Appearance { materials, face_materials: vec![0, 1, 2, 0, 1, 2], ..painted() };
    write_mesh(path("out/m.obj"), &pyramid(), &look).unwrap();
    fs::rename(path("out"), path("a/moved")).unwrap();
    let (_, read) = read_painted_mesh(path("a/moved/m.obj")).unwrap();
    let shown = read.materials.iter().map(|own| fs::read_to_string(own.texture().unwrap()).ok());
    assert!(shown.eq([Some(names[0].into()), Some(names[1].into()), None]));
}
