//! Colours, UVs and materials, as programs save them.

use std::fs;

use pcgm::io::parse_painted_mesh;
use pcgm::{Appearance, Mesh, Run, UNMATCHED, read_painted_mesh};

use crate::samples::*;

/// One square with a red, a green, a blue and a white corner, whose UVs are half its x and y.
pub const PAINTED: [(&str, &str); 8] = [
    (
        "blender.obj",
        "mtllib m.mtl\nv 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 1 1 0 0 0 1\nv 0 1 0 1 1 1\nvn 0 0 1\n\
         vt .5 .5\nvt 0 0\nvt 0 .5\nvt .5 0\nusemtl skin\nf 1/2/1 2/4/1 3/1/1 4/3/1\n",
    ),
    (
        "bytes.obj",
        "v 0 0 0 255 0 0\r\nv 1 0 0 0 255 0\r\nv 1 1 0 0 0 255\r\nv 0 1 0 255 255 255 # white\r\n\
         VT 0 0 0\r\nvt 0.5\r\nf 1/-2 2/-1 \\\r\n 3/3 4/4\r\nvt 0.5 \\\r\n0.5\r\nvt 0 0.5 0",
    ),
    (
        "zbrush.obj",
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n#MRGB ffff0000ff00ff00ff0000ff\n#MRGB 00FFFFFF\n\
         vt 0 0\nvt .5 0\nvt .5 .5\nvt 0 .5\nf 1/1 2/2 3/3\nf 1/1 3/3 4/4\n",
    ),
    (
        "meshlab.ply",
        "ply\nformat ascii 1.0\ncomment TextureFile skin.png\nelement vertex 4\nproperty float x\n\
         property float y\nproperty float z\nproperty uchar red\nproperty uchar green\n\
         property uchar blue\nproperty uchar alpha\nelement face 1\n\
         property list uchar float texcoord\nproperty list uchar int vertex_indices\n\
         property int texnumber\nend_header\n0 0 0 255 0 0 255\n1 0 0 0 255 0 255\n\
         1 1 0 0 0 255 255\n0 1 0 255 255 255 255\n8 0 0 .5 0 .5 .5 0 .5 4 0 1 2 3 0\n",
    ),
    (
        "blender.ply",
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n\
         property float z\nproperty float s\nproperty float t\nproperty float b\n\
         property float g\nproperty float r\nelement face 1\nproperty list uchar uint vertex_indices\n\
         property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n\
         0 0 0 0 0 0 0 1\n1 0 0 .5 0 0 1 0\n1 1 0 .5 .5 1 0 0\n0 1 0 0 .5 1 1 1\n4 0 1 2 3 99 99 99\n",
    ),
    (
        "scanner.ply",
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n\
         property float z\nproperty ushort diffuse_red\nproperty ushort diffuse_green\n\
         property ushort diffuse_blue\nproperty float texture_u\nproperty float texture_v\n\
         element face 1\nproperty list uchar int vertex_index\nend_header\n0 0 0 65535 0 0 0 0\n\
         1 0 0 0 65535 0 .5 0\n1 1 0 0 0 65535 .5 .5\n0 1 0 65535 65535 65535 0 .5\n4 0 1 2 3\n",
    ),
    (
        "lines.off",
        "STCNOFF\n4 1 0\n0 0 0 0 0 -1 255 0 0 0 0\n1 0 0 0 0 -1 0 255 0 .5 0\n\
         1 1 0 0 0 -1 0 0 255 .5 .5\n0 1 0 0 0 -1 255 255 255 0 .5\n4 0 1 2 3\n",
    ),
    (
        "free.off",
        "STCOFF 4 1 0 0 0 0 1 0 0 1 0 0 1 0 0 0 1 0 1\n.5 0 1 1 0 0 0 1 1 .5 .5\n\
         0 1 0 1 1 1 1 0 .5 4 0 1 2 3",
    ),
];

fn read(text: &str, name: &str) -> (Mesh, Appearance) {
    let found = parse_painted_mesh(text.as_bytes(), name, &Run::serial()).unwrap();
    assert_eq!(found.0, parse(text, name).unwrap());
    found
}

fn assert_uv_is_half_the_position(mesh: &Mesh, look: &Appearance, name: &str) {
    let halved = |v: u32| [0, 1].map(|axis| mesh.vertices[v as usize][axis] / 2.0);
    assert_eq!(look.uv, Vec::from_iter(mesh.faces.iter().map(|face| face.map(halved))), "{name}");
}

#[test]
fn every_spelling_gives_the_same_colours_and_uvs() {
    for (name, text) in PAINTED {
        let (mesh, look) = read(text, name);
        assert_eq!(mesh.faces, [[0, 1, 2], [0, 2, 3]], "{name}");
        assert_eq!(look.colours, [[1., 0., 0.], [0., 1., 0.], [0., 0., 1.], [1.; 3]], "{name}");
        assert_uv_is_half_the_position(&mesh, &look, name);
    }
    for (name, bytes) in all_files(&pyramid()) {
        let (_, look) = parse_painted_mesh(&bytes, name, &Run::serial()).unwrap();
        assert_eq!(look, Appearance::default(), "{name}");
    }
}

#[test]
fn uvs_stay_with_the_corners_of_a_concave_polygon() {
    let text =
        "v 4 0 0\nv 2 1 0\nv 0 0 0\nv 2 4 0\nvt 2 0\nvt 1 .5\nvt 0 0\nvt 1 2\nf 1/1 2/2 3/3 4/4";
    let (mesh, look) = read(text, "a.obj");
    assert!(mesh.faces.iter().all(|face| face.contains(&1) && face.contains(&3)));
    assert_uv_is_half_the_position(&mesh, &look, "a.obj");
}

#[test]
fn what_is_missing_or_damaged_is_nan_and_no_error() {
    let (_, look) = read(RICH_OBJ, "a.obj");
    assert!(
        look.uv.iter().map(|uv| uv[0][0].is_nan()).eq([false, false, true, false, true, false])
    );
    assert!(look.colours.iter().map(|rgb| rgb[0].is_nan()).eq([true, false, true, true, true]));
    let damaged = "v 0 0 0 1 x 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 0,5 1\nf 1/1 2/1 3/9\nf 1/1 2/2 3/1";
    let normals = "OFF\n3 1 0\n0 0 0 0 0 1\n1 0 0 0 0 -1\n0 1 0 0 0 1\n3 0 1 2";
    for (text, name) in [(damaged, "a.obj"), (normals, "a.off"), (RICH_PLY, "a.ply")] {
        assert_eq!(read(text, name).1, Appearance::default(), "{name}");
    }
}

#[test]
fn a_vertex_with_no_colour_has_the_mean_of_its_faces() {
    let text = "OFF\n4 2 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 255 0 0\n3 0 2 3 0 0 255 255\n";
    let mixed = [0.5, 0.0, 0.5];
    assert_eq!(read(text, "a.off").1.colours, [mixed, [1.0, 0.0, 0.0], mixed, [0.0, 0.0, 1.0]]);
}

#[test]
fn textures_are_found_as_libraries_name_them() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("maps")).unwrap();
    let library = "\u{FEFF}# made\r\nnewmtl Material #25\r\n\tKd 1 1 1\r\n\
        \tmap_Kd -s 2 2 1 -clamp on maps\\the skin.png\r\nnewmtl unused\r\nmap_Kd other.png\r\n\
        newmtl eye\r\nmap_bump -bm 0.5 bumps.png\r\nMAP_KD C:\\Users\\me\\eye.png # old\r\n";
    let mesh = "mtllib my cat.mtl\nmtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n\
        usemtl Material #25\nf 1 2 3\nusemtl eye\nf 1 2 3\nusemtl Material #25\nf 1 2 3\n";
    for (name, text) in
        [("my cat.mtl", library), ("a.obj", mesh), ("eye.png", ""), ("maps/the skin.png", "")]
    {
        fs::write(path(name), text).unwrap();
    }
    let (_, look) = read_painted_mesh(path("a.obj")).unwrap();
    assert_eq!(look.face_materials, [UNMATCHED, 0, 1, 0]);
    let textures = look.materials.iter().map(|material| material.texture().unwrap());
    assert!(textures.eq([path("maps/the skin.png"), path("eye.png")].iter()));
    assert_eq!((look.materials[0].name(), look.texture()), ("Material #25", None));
}
