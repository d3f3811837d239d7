//! One mesh written in every format, by code that shares nothing with the readers.

use pcgm::{Mesh, Result, Run};

pub fn parse(bytes: impl AsRef<[u8]>, name: &str) -> Result<Mesh> {
    pcgm::io::parse_mesh(bytes.as_ref(), name, &Run::serial())
}

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, name: &str, words: &str) {
    let message = parse(bytes, name).unwrap_err().to_string();
    assert!(message.contains(&format!("{name}: ")) && message.contains(words), "{message}");
}

/// Its vertices are in order of first use and exact in single precision, so STL keeps them too.
pub fn pyramid() -> Mesh {
    let vertices = vec![
        [0.0, 0.0, 0.0],
        [0.0, 1.5, 0.0],
        [2.0, 1.5, 0.0],
        [2.0, 0.0, 0.0],
        [1.0, 0.75, -3.25],
    ];
    Mesh { vertices, faces: vec![[0, 1, 2], [0, 2, 3], [1, 0, 4], [2, 1, 4], [3, 2, 4], [0, 3, 4]] }
}

fn lines<T>(items: &[T], line: impl Fn(&T) -> String) -> String {
    items.iter().map(|item| line(item) + "\n").collect()
}

fn indexed_body(mesh: &Mesh) -> String {
    lines(&mesh.vertices, |[x, y, z]| format!("{x} {y} {z}"))
        + &lines(&mesh.faces, |[a, b, c]| format!("3 {a} {b} {c}"))
}

pub fn off(mesh: &Mesh) -> String {
    format!("OFF\n{} {} 0\n{}", mesh.vertices.len(), mesh.faces.len(), indexed_body(mesh))
}

pub fn obj(mesh: &Mesh) -> String {
    lines(&mesh.vertices, |[x, y, z]| format!("v {x} {y} {z}"))
        + &lines(&mesh.faces, |[a, b, c]| format!("f {} {} {}", a + 1, b + 1, c + 1))
}

fn ply_header(mesh: &Mesh, format: &str, extra: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\nelement vertex {}\nproperty float x\n{extra}property double y\n\
         property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
        mesh.vertices.len(),
        mesh.faces.len()
    )
}

pub fn ascii_ply(mesh: &Mesh) -> String {
    ply_header(mesh, "ascii", "") + &indexed_body(mesh)
}

/// Has a property and a list that mean nothing between x and y.
pub fn binary_ply(mesh: &Mesh, big_endian: bool, line_end: &str) -> Vec<u8> {
    let format = if big_endian { "binary_big_endian" } else { "binary_little_endian" };
    let extra = "property short quality\nproperty list ushort uchar tags\n";
    let mut file = ply_header(mesh, format, extra).replace('\n', line_end).into_bytes();
    let mut put = |little: &[u8]| match big_endian {
        true => file.extend(little.iter().rev()),
        false => file.extend(little),
    };
    for &[x, y, z] in &mesh.vertices {
        put(&(x as f32).to_le_bytes());
        put(&(-7i16).to_le_bytes());
        put(&2u16.to_le_bytes());
        put(b"\r\n");
        put(&y.to_le_bytes());
        put(&(z as f32).to_le_bytes());
    }
    for face in &mesh.faces {
        put(&[3]);
        face.iter().for_each(|corner| put(&corner.to_le_bytes()));
    }
    file
}

pub fn ascii_stl(mesh: &Mesh) -> String {
    let facets = lines(&mesh.faces, |face| {
        let corners = face.map(|corner| mesh.vertices[corner as usize]);
        let corners = lines(&corners, |[x, y, z]| format!("  vertex {x:e} {y:e} {z:e}"));
        format!("facet normal 0 0 0\n outer loop\n{corners} endloop\nendfacet")
    });
    format!("solid a vertex test\n{facets}endsolid a vertex test\n")
}

/// Starts with "solid", as many binary files do.
pub fn binary_stl(mesh: &Mesh) -> Vec<u8> {
    let mut file = format!("{:80}", "solid but binary").into_bytes();
    file.extend((mesh.faces.len() as u32).to_le_bytes());
    for face in &mesh.faces {
        file.extend([0; 12]);
        let numbers = face.iter().flat_map(|&corner| mesh.vertices[corner as usize]);
        file.extend(numbers.flat_map(|number| (number as f32).to_le_bytes()));
        file.extend([0; 2]);
    }
    file
}

pub fn text_files(mesh: &Mesh) -> [(&'static str, String); 4] {
    let (ply, stl) = (ascii_ply(mesh), ascii_stl(mesh));
    [("m.off", off(mesh)), ("m.obj", obj(mesh)), ("m.ply", ply), ("m.stl", stl)]
}

pub fn all_files(mesh: &Mesh) -> Vec<(&'static str, Vec<u8>)> {
    let mut files = text_files(mesh).map(|(name, text)| (name, text.into_bytes())).to_vec();
    files.extend([false, true].map(|big| ("m.ply", binary_ply(mesh, big, "\n"))));
    files.push(("m.stl", binary_stl(mesh)));
    files
}

/// LZF that only packs runs of one byte.
fn packed(bytes: &[u8]) -> Vec<u8> {
    let runs = bytes.chunk_by(u8::eq).flat_map(|run| run.chunks(200));
    let pack = |run: &[u8]| match run.len() as u8 {
        length @ 1..4 => [&[length - 1], run].concat(),
        length @ 4..10 => vec![0, run[0], (length - 3) << 5, 0],
        length => vec![0, run[0], 7 << 5, length - 10, 0],
    };
    runs.flat_map(pack).collect()
}

/// The vertices alone, each with values that mean nothing.
pub fn cloud_files(mesh: &Mesh) -> Vec<(&'static str, Vec<u8>)> {
    let (points, count) = (&mesh.vertices, mesh.vertices.len());
    let pcd = |encoding: &str, body: &[u8]| {
        let header = format!(
            "# .PCD v0.7\nVERSION 0.7\nFIELDS x label y z\nSIZE 4 2 8 4\nTYPE F U F F\n\
             COUNT 1 3 1 1\nWIDTH {count}\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS {count}\n\
             DATA {encoding}\n"
        );
        ("m.pcd", [header.as_bytes(), body].concat())
    };
    let field = |&[x, y, z]: &[f64; 3], field: usize| match field {
        0 => (x as f32).to_le_bytes().to_vec(),
        1 => vec![9; 6],
        2 => y.to_le_bytes().to_vec(),
        _ => (z as f32).to_le_bytes().to_vec(),
    };
    let by_point = points.iter().flat_map(|point| (0..4).flat_map(move |at| field(point, at)));
    let by_field = (0..4).flat_map(|at| points.iter().flat_map(move |point| field(point, at)));
    let lzf = packed(&Vec::from_iter(by_field));
    let sizes = [lzf.len(), 22 * count].map(|size| (size as u32).to_le_bytes());
    let with_normals = lines(points, |[x, y, z]| format!("{x} {y} {z} 0 0.6 0.8"));
    let ply = format!("ply\nformat ascii 1.0\nelement vertex {count}\n")
        + &lines(&["x", "y", "z", "nx", "ny", "nz"], |name| format!("property float {name}"));
    vec![
        ("m.ply", format!("{ply}end_header\n{with_normals}").into_bytes()),
        ("m.xyz", with_normals.into_bytes()),
        pcd("ascii", lines(points, |[x, y, z]| format!("{x} 9 9 9 {y} {z}")).as_bytes()),
        pcd("binary", &Vec::from_iter(by_point)),
        pcd("binary_compressed", &[sizes.as_flattened(), &lzf].concat()),
    ]
}

/// The pyramid with a square base, colours, comments, and its counts joined to the keyword.
pub const RICH_OFF: &str = "# made by hand\nCOFF5 5 8\n\n0 0 0 255 0 0 255\n0 1.5 0 1 1 1 1 # two\n\
    +2 15e-1 0 0 0 0 0\n# between\n2. 0 0 0 0 0 0\n1 .75 -3.25 0 0 0 0\n\
    4 0 1 2 3 0.5 0.5 0.5\n3 1 0 4#side\n3 2 1 4 255 0 0\n3 3 2 4\n3.0e0 0.0 3.0 4.0";

/// The pyramid with texture seams, normals, groups, a square, and relative and early indices.
pub const RICH_OBJ: &str = "mtllib a.mtl\no base\nv 0 0 0 1\nv 0 1.5 0 0.2 0.3 0.4\nv 2 1.5 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvn 0 0 1\nv 2 0 0\ng base\nusemtl red\ns off\n\
    f -4/1/1 -3/2/1 \\\n -2/3/1 -1/1/1\nf 2//1 1//1 5//1\nv 1 0.75 -3.25\ng sides\nl 1 2\n\
    f 3/3 2/1 -1/2\nf 4 3 5 # last but one\nvp 0.5\nf 1/2/1 4/3/1 5/1/1\n";

/// The pyramid with its faces first, as a square and strips, and elements that mean nothing.
pub const RICH_PLY: &str = "ply\nformat ascii 1.0\ncomment element vertex 9\nobj_info x\n\
    element face 1\nproperty uint8 flags\nproperty list uint8 int32 vertex_index\n\
    property list uchar float texcoord\nelement nothing 99999999999\n\
    element tristrips 1\nproperty list int int vertex_indices\n\
    element vertex 5\nproperty float nx\nproperty float z\nproperty float y\nproperty float x\n\
    element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n\
    7 4 0 1 2 3 2 0.5 0.5\n16 1 0 4 -1 2 1 4 -1 3 2 4 -1 3 3 0 4\n\
    9 0 0 0\n9 0 1.5 0\n9 0 1.5 2\n9 0 0 2\n9 -3.25 0.75 1\n0 1\n";
