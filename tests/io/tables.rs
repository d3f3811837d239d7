//! Tables of points, which are read alike as clouds and as landmarks.

use pcgm::io::parse_landmarks;
use pcgm::{Options, Result};

use crate::samples::parse;

const BOTH: [[f64; 3]; 2] = [[10.5, 20.0, 30.0], [40.0, 50.0, 60.0]];

/// The points of a table as a cloud under three separators, and as landmarks under three.
fn readings(table: &str) -> Vec<(String, Result<Vec<[f64; 3]>>)> {
    let run = Options::default().begin().unwrap();
    let with = |separator| table.replace(',', separator);
    let cloud = |text: String| (format!("cloud {text}"), parse(&text, "a.xyz").map(|m| m.vertices));
    let landmarks = |text: String| {
        let found = parse_landmarks(text.as_bytes(), "a.csv", &run);
        (format!("landmarks {text}"), found.map(|found| found.points))
    };
    [[",", "\t", " "].map(with).map(cloud), [",", "\t", ";"].map(with).map(landmarks)].concat()
}

#[test]
fn the_header_says_where_the_points_are() {
    for table in [
        "\"x\",\"y\",\"z\"\n\"7\",10.5,20,30\n\"3\",40,50,60\n",
        "x,y,z\n1,10.5,20,30\n2,40,50,60\n",
        "x,y,z\nnasion,10.5,20,30\nbregma,40,50,60\n",
        "x,y,z\n10.5,20,30\n40,50,60\n",
        "\"V1\",\"V2\",\"V3\"\n10.5,20,30\n40,50,60\n",
        "\"V1\",\"V2\",\"V3\"\n\"1\",10.5,20,30\n\"2\",40,50,60\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",10.5,20,30\n\"2\",40,50,60\n",
        "\"X\",\"V1\",\"V2\",\"V3\"\n1,10.5,20,30\n2,40,50,60\n",
        "\"X\",\"x\",\"y\",\"z\"\n1,10.5,20,30\n2,40,50,60\n",
        ",0,1,2\n0,10.5,20,30\n1,40,50,60\n",
        "# id,x,y,z\n1,10.5,20,30\n2,40,50,60\n",
        "# made today\n# columns: z,x,y\n30,10.5,20\n60,40,50\n",
        "# id x y z\n7,10.5,20,30\n3,40,50,60\n",
        "# the points are in x y z\n10.5,20,30\n40,50,60\n",
        "//X,Y,Z,Intensity\n2\n10.5,20,30,1\n40,50,60,1\n",
        "Id,X [m],Y [m],Z [m]\n1,10.5,20,30\n2,40,50,60\n",
        "time_s,z_mm,x_mm,y_mm\n0.1,30,10.5,20\n0.2,60,40,50\n",
        "x,y,z\n(mm),(mm),(mm)\n10.5,20,30\n40,50,60\n",
        "point_id,east,north,up\n17,10.5,20,30\n4,40,50,60\n",
        "\"left tip\",10.5,20,30\n\"right tip\",40,50,60\n",
        "Point cloud data\n10.5,20,30\n40,50,60\n",
    ] {
        for (text, found) in readings(table) {
            assert_eq!(found.as_deref(), Ok(&BOTH[..]), "{text}");
        }
    }
}

#[test]
fn a_table_with_two_readings_is_refused() {
    for (table, words) in [
        ("0,1,2\n10.5,20,30\n40,50,60\n", "line 1: 0, 1, 2 could be a point or the header"),
        ("x,y,z\n3,10.5,20,30\n8,40,50,60\n", "line 1: the header has 3 names for 4 columns"),
        ("x [m],y [m],z [mm]\n10.5,20,30\n", "line 1: one axis is in m and another in mm"),
        ("y,x,height\n10.5,20,30\n", "line 1: the header must call one column each"),
        ("id,x,y\n1,10.5,20\n2,40,50\n", "line 1: the header must call one column each"),
        ("x,y,z\nabout 10.5,20,30\n40,50,60\n", "line 2"),
        ("name,x,y,z\na,1,2,3\nTotal,1,2,3\n", "line 3: a row of totals"),
        ("about 10.5,20,30\n40,50,60\n", "line 1"),
    ] {
        for (text, found) in readings(table) {
            let error = found.expect_err(&text).to_string();
            assert!(error.contains(words), "{text}: {error}");
        }
    }
}
