use pcgm::Mesh;

use crate::samples::*;

#[test]
fn every_format_gives_the_same_mesh() {
    for (name, bytes) in all_files(&pyramid()) {
        assert_eq!(parse(&bytes, name).unwrap(), pyramid(), "{name}");
        assert_eq!(parse(&bytes, &name.to_uppercase()).unwrap(), pyramid(), "{name}");
    }
}

#[test]
fn polygons_colours_seams_and_extra_properties_are_read() {
    for (name, text) in [("m.off", RICH_OFF), ("m.obj", RICH_OBJ), ("m.ply", RICH_PLY)] {
        assert_eq!(parse(text, name).unwrap(), pyramid(), "{name}");
    }
}

#[test]
fn off_counts_may_stand_anywhere_after_the_keyword_or_without_it() {
    for header in ["OFF5 6 0", "OFF 5 6 0", "OFF\n\n# c\n5 6", "5 6 0", "STCNOFF\n5 6 9"] {
        let text = off(&pyramid()).replace("OFF\n5 6 0", header);
        assert_eq!(parse(text, "m.off").unwrap(), pyramid(), "{header}");
    }
}

#[test]
fn the_records_of_off_may_span_lines_or_share_one() {
    let text = off(&pyramid());
    let words: Vec<&str> = text.split_whitespace().collect();
    for width in 1..=words.len() {
        let lines: Vec<String> = words.chunks(width).map(|line| line.join(" ")).collect();
        assert_eq!(parse(lines.join("\n"), "m.off"), Ok(pyramid()), "{width} words a line");
    }
    let coloured =
        "COFF 3 2 0 0 0 0 9 9 9 9 0 1\n0 9 9 9 9 1 0 0 9 9 9 9\n3 0 1\n2 0.5 0.5 0.5\n3 2 1 0 7";
    assert_eq!(parse(coloured, "m.off").unwrap().faces, [[0, 1, 2], [2, 1, 0]]);
}

#[test]
fn off_may_state_its_dimension() {
    for header in ["nOFF\n3\n", "nOFF 3 ", "NnOFF 3\n"] {
        assert_eq!(parse(off(&pyramid()).replace("OFF\n", header), "m.off"), Ok(pyramid()));
    }
    let flat = parse("nOFF\n2\n3 1 0\n0 0\n1 0\n0 2\n3 0 1 2\n", "m.off").unwrap();
    assert_eq!(flat.vertices, [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]]);
    assert_refused("nOFF\n5\n0 0 0\n", "m.off", "three-dimensional");
}

#[test]
fn binary_stl_may_be_padded_or_leave_its_count_at_zero() {
    for padding in [&[][..], b"\r\n", &[0; 128], &[0x1A; 77], &[b' '; 512]] {
        let mut stl = [&binary_stl(&pyramid()), padding].concat();
        assert_eq!(parse(&stl, "m.stl"), Ok(pyramid()));
        stl[80] = 0;
        assert_eq!(parse(&stl, "m.stl"), Ok(pyramid()));
        assert_refused(&stl[..84 + 130], "m.stl", "ends after 2 triangles");
    }
}

#[test]
fn files_from_windows_and_old_editors_are_read() {
    for (name, text) in text_files(&pyramid()) {
        let (first, rest) = text.split_once('\n').unwrap();
        let variants = [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace('\n', " \r\r\n").into_bytes(),
            text.replace(' ', " \t").into_bytes(),
            text.trim_end().into(),
            text.to_uppercase().into_bytes(),
            format!("\u{FEFF}{text}").into_bytes(),
            format!("{text}\x1A").into_bytes(),
            format!("{text}\0").into_bytes(),
            format!("{}\0\0", text.trim_end()).into_bytes(),
            [first.as_bytes(), b"\n# caf\xE9 \x85 \xFF C:\\scans\\\n", rest.as_bytes()].concat(),
        ];
        for (number, variant) in variants.iter().enumerate() {
            assert_eq!(parse(variant, name), Ok(pyramid()), "{name}, variant {number}");
        }
    }
}

#[test]
fn a_binary_body_may_start_with_the_bytes_of_a_line_end() {
    let mut mesh = pyramid();
    mesh.vertices[0][0] = f32::from_le_bytes([b'\n', b'\r', b' ', 0x3F]).into();
    for line_end in ["\n", "\r\n", "\r"] {
        assert_eq!(parse(binary_ply(&mesh, false, line_end), "m.ply").unwrap(), mesh);
    }
}

#[test]
fn unused_and_repeated_vertices_keep_their_numbers() {
    let mut mesh = pyramid();
    mesh.vertices.extend([[9.0; 3], [0.0; 3]]);
    mesh.faces.insert(0, [6, 4, 4]);
    for (name, bytes) in all_files(&mesh).into_iter().filter(|file| file.0 != "m.stl") {
        assert_eq!(parse(bytes, name).unwrap(), mesh, "{name}");
    }
}

#[test]
fn a_file_of_points_has_no_faces() {
    let points = Mesh { faces: Vec::new(), ..pyramid() };
    for (name, bytes) in all_files(&points).into_iter().filter(|file| file.0 != "m.stl") {
        assert_eq!(parse(bytes, name).unwrap(), points, "{name}");
    }
}

#[test]
fn stl_welds_both_zeros_and_several_solids() {
    let text = ascii_stl(&pyramid());
    let mesh = parse(text.clone() + &text.replace("vertex 0e0", "vertex -0e0"), "m.stl").unwrap();
    assert_eq!(mesh, Mesh { faces: pyramid().faces.repeat(2), ..pyramid() });
}

#[test]
fn vertices_that_are_not_finite_are_kept_for_the_repair() {
    let mesh =
        parse("v nan -inf 1.#QNAN\nv -1.#IND00 -nan(ind) 1e999\nv 1 2 1.# c", "m.obj").unwrap();
    assert!(mesh.vertices[..2].as_flattened().iter().all(|value| !value.is_finite()));
    assert_eq!(mesh.vertices[2], [1.0, 2.0, 1.0]);
}
