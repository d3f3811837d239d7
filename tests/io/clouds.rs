use pcgm::Mesh;

use crate::samples::*;

fn points() -> Mesh {
    Mesh { faces: Vec::new(), ..pyramid() }
}

#[test]
fn every_format_of_points_keeps_their_order() {
    for (name, bytes) in cloud_files(&points()) {
        assert_eq!(parse(&bytes, name), Ok(points()), "{}", bytes.escape_ascii());
    }
}

#[test]
fn lists_of_points_are_read_as_people_save_them() {
    type Line = fn(usize, [f64; 3]) -> String;
    let spellings: [(&str, Line); 7] = [
        ("", |_, [x, y, z]| format!("{x},{y},{z}\r\n")),
        ("# a scan\n5\n", |_, [x, y, z]| format!("{x}\t{y}\t{z}\t255\t0\t0\n")),
        ("//X;Y;Z;Nx;Ny;Nz\n", |_, [x, y, z]| format!("{x};{y};{z};0;0;1;\n")),
        ("\u{FEFF}Room 2\n\n", |_, [x, y, z]| format!("{x}, {y}, {z} # m\n")),
        ("#,X,Y,Z\n", |at, [x, y, z]| format!("{at},{x},{y},{z}\n")),
        (",z,x,y\n", |at, [x, y, z]| format!("{at},{z},{x},{y}\n")),
        ("\"\",\"x\",\"y\",\"z\"\n", |at, [x, y, z]| format!("\"{at}\",{x},{y},{z}\n")),
    ];
    for (header, line) in spellings {
        let lines = points().vertices.into_iter().enumerate().map(|(at, point)| line(at, point));
        let text = lines.fold(header.to_owned(), |text, line| text + &line);
        assert_eq!(parse(&text, "scan.xyz"), Ok(points()), "{text}");
    }
}

#[test]
fn the_x_of_a_wide_grid_is_not_taken_for_an_id() {
    let grid = (0..600).map(|at| [f64::from(at % 300), f64::from(at / 300), 0.5]);
    let text: String = grid.clone().map(|[x, y, z]| format!("{x} {y} {z} 255\n")).collect();
    assert_eq!(parse(text, "m.xyz").unwrap().vertices, Vec::from_iter(grid));
}

#[test]
fn a_damaged_list_of_points_is_refused() {
    assert_refused("1,5 2,5 3,5\n", "m.xyz", "decimal point");
    assert_refused("1,5;2,5;3,5\n", "m.xyz", "decimal point");
    assert_refused("1 2 3 0 0 1\n4 5 6 0\n", "m.xyz", "line 2: 4 numbers");
    assert_refused("1 2\n3 4\n", "m.xyz", "a z coordinate");
    assert_refused("1,2,3\n#DIV/0!,5,6\n", "m.xyz", "line 2: expected an x coordinate");
    assert_refused("1 x 3\n4 5 6\n", "m.xyz", "line 1");
    assert_refused("3\n1 2 3\n4 5 6\n", "m.xyz", "2 points, but the first line has 3");
    assert_refused("7 1.5 2 3\n8 4 5 6\n", "m.xyz", "line 1: the column that would be x could");
    assert_refused("7 1.5 2.5 3.5\n2 4 5 6\n", "m.xyz", "could number the rows");
    assert_refused("# x y z\n1 1.5 2 3\n2 4 5 6\n", "m.xyz", "could number the rows");
    assert_refused("Point ID X Y Z I\n1 2 3 4 5\n", "m.xyz", "line 2: fewer cells");
    assert_refused("<html>Not found</html>", "m.xyz", "without a point");
}

#[test]
fn the_gaps_of_a_depth_image_keep_their_numbers() {
    let text =
        "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH 1\nHEIGHT 2\nDATA ascii\nnan nan nan\n1 2 3";
    let cloud = parse(text, "m.pcd").unwrap();
    assert!(cloud.vertices[0][0].is_nan() && cloud.vertices[1] == [1.0, 2.0, 3.0]);
}

#[test]
fn a_cut_or_boastful_pcd_file_is_refused() {
    for (name, bytes) in cloud_files(&points()).into_iter().filter(|file| file.0 == "m.pcd") {
        // A cut inside the last number of a text cannot be seen.
        (1..bytes.len() - 5).for_each(|length| assert_refused(&bytes[..length], name, ": "));
        let at = bytes.windows(8).position(|word| word == b"POINTS 5").unwrap() + 8;
        let claiming = |zeros: &[u8]| [&bytes[..at], zeros, &bytes[at..]].concat();
        assert_refused(claiming(b"000000000"), name, "the header claims 5000000000");
        assert!(matches!(parse(claiming(b"000000"), name), Err(pcgm::Error::Format(_))));
    }
}
