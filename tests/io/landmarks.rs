use pcgm::io::parse_landmarks;
use pcgm::{Error, Landmarks, Options, Result, read_landmarks, write_landmarks};

use crate::mutation::fuzz;

/// Each holds (1.5, -2, 3) in LPS, and a landmark that is not placed.
const FILES: [(&str, &str, [&str; 2]); 15] = [
    (
        "a.mrk.json",
        r#"{"markups": [{"coordinateSystem": "RAS", "controlPoints": [
            {"label": "nasion", "position": [-1.5, 2, 3], "positionStatus": "defined"},
            {"label": "bregma", "position": [0, 0, 0], "positionStatus": "missing"}]}]}"#,
        ["nasion", "bregma"],
    ),
    (
        "A.MRK.JSON",
        "\u{FEFF}{\"markups\": [{\"controlPoints\": [{\"position\": [1.5, -2, 3]},\r\n\
         {\"position\": \"\", \"positionStatus\": \"undefined\"}]}]}",
        ["1", "2"],
    ),
    (
        "a.fcsv",
        "# Markups fiducial file version = 5.2\n# CoordinateSystem = LPS\n# columns = id,x,y,z\n\
         1,1.5,-2,3,0,0,0,1,1,1,0,\"tip, left\",,,2,0\n2,0,0,0,0,0,0,1,1,1,0,b,,,0,0\n",
        ["tip, left", "b"],
    ),
    (
        "old.fcsv",
        "# CoordinateSystem = 0\r\nn0,-1.5,2,3,0,0,0,1,1,1,0,a,,\r\nn1,,,,0,0,0,1,1,1,0,b,,\r\n",
        ["a", "b"],
    ),
    ("oldest.fcsv", "# version = 2\na,-1.5,2,3,1,1\nb,nan,nan,nan,1,1", ["a", "b"]),
    (
        "a.tps",
        "lm3=2\r3,0 -4 6\rNA NA NA\rCURVES=1\rPOINTS=1\r7 7 7\rID=x\rSCALE=0,5\r",
        ["1", "2"],
    ),
    ("dig.tps", "LM3=2\n1.5 -2 3\n-1.00000 -1.00000 -1.00000\nID=a\nSCALE=\n", ["1", "2"]),
    ("scaled.tps", "LM3=2\n3 -4 6\n-1 -1 -1\nSCALE=0.5\n", ["1", "2"]),
    (
        "a.pts",
        "Version 1.0\r\n2\r\nS0000  1.5000000e+000 -2.0000000e+000  3.0000000e+000\r\n\
         C0000-000  9.9990000e+003  9.9990000e+003  9.9990000e+003\r\n",
        ["S0000", "C0000-000"],
    ),
    ("own.fcsv", "# columns = z,label,x,y\n3,a,-1.5,2\nNA,b,NA,NA\n", ["a", "b"]),
    ("bare.csv", "1.5,-2,3\nNA,NA,NA\n", ["1", "2"]),
    ("labelled.csv", "a\t1.5\t-2\t3\nb\t\t\t\n", ["a", "b"]),
    ("sheet.csv", "Skull 12;;;\r\n\r\nZ;Name;X;Y\r\n3;a;1,5;-2\r\n;b;;\r\n;;;\r\n", ["a", "b"]),
    ("slicer.csv", "label,r,a,s,defined\na,-1.5,2,3,1\nb,0,0,0,0\n", ["a", "b"]),
    ("r.csv", "\"\",\"X\",\"Y\",\"Z\"\n\"1\",1.5,-2,3\n\"2\",NA,NA,NA\n", ["1", "2"]),
];

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Landmarks> {
    let run = Options { memory_limit: Some(1e7), ..Options::default() }.begin()?;
    parse_landmarks(content.as_ref(), name, &run)
}

#[test]
fn frames_labels_and_unplaced_points_are_honoured() {
    for (name, content, labels) in FILES {
        let found = read(name, content).unwrap();
        assert_eq!(found.labels, labels, "{name}");
        assert_eq!(found.points[0], [1.5, -2.0, 3.0], "{name}");
        assert!(found.points[1].iter().all(|x| x.is_nan()), "{name}");
    }
}

#[test]
fn what_is_written_is_read_back_exactly() {
    let points = [[0.1 + 0.2, -1e-300, 123456.789e20], [f64::NAN; 3], [-1.0; 3], [0.0; 3]];
    let labels = ["=cmd()", "a;b;c, \"d\"", "#3 Höcker", "'-x"].map(String::from);
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.mrk.json", "a.fcsv", "a.csv", "a.tps", "a.pts"] {
        let path = folder.path().join(name);
        write_landmarks(&path, &points, Some(&labels)).unwrap();
        let found = read_landmarks(&path).unwrap();
        assert_eq!(format!("{:?}", found.points), format!("{points:?}"));
        match name {
            "a.tps" => assert_eq!(found.labels, ["1", "2", "3", "4"]),
            "a.pts" => assert_eq!(found.labels, ["=cmd()", "a;b;c,__d_", "_3_Höcker", "_-x"]),
            _ => assert_eq!(found.labels, labels, "{name}"),
        }
        write_landmarks(&path, &[], None).unwrap();
        assert_eq!(read_landmarks(&path).unwrap(), Landmarks::default());
        assert!(write_landmarks(&path, &points, Some(&labels[1..])).is_err());
    }
}

#[test]
fn what_is_written_has_what_the_r_packages_look_for() {
    let folder = tempfile::tempdir().unwrap();
    let written = |name: &str| {
        let (path, labels) = (folder.path().join(name), ["=1+1", "b"].map(String::from));
        write_landmarks(&path, &[[1.5, 2.0, 3.0], [f64::NAN; 3]], Some(&labels)).unwrap();
        std::fs::read_to_string(path).unwrap()
    };
    assert_eq!(written("SCALE=3.tps"), "LM3=2\n1.5 2.0 3.0\nNA NA NA\nSCALE=1\nID=SCALE_3\n");
    assert_eq!(written("a.pts"), "Version 1.0\n2\n=1+1 1.5 2.0 3.0\nb 9999 9999 9999\n");
    let fcsv = written("a.fcsv");
    assert!(fcsv.contains(",'=1+1,") && fcsv.contains("\n2,NA,NA,NA,"), "{fcsv}");
    let json: serde_json::Value = serde_json::from_str(&written("a.mrk.json")).unwrap();
    let points = &json["markups"][0]["controlPoints"];
    assert_eq!(points[1]["position"], "");
    let orientation = serde_json::json!([-1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0]);
    assert!(points[0]["orientation"] == orientation && points[1]["orientation"] == orientation);
}

#[test]
fn a_bad_file_is_named_with_its_fault() {
    for (name, content, words) in [
        ("a.txt", "1,2,3", "must end in"),
        ("a.mrk.json", "{\"markups\": [", "line 1"),
        ("a.mrk.json", r#"{"markups": [{"controlPoints": [{"position": [1, 2]}]}]}"#, "point 1"),
        ("a.fcsv", "# CoordinateSystem = IJK\n", "not LPS or RAS"),
        ("a.fcsv", "#\na,1,two,3\n", "line 2: \"two\""),
        ("a.tps", "LM=2\n1 2\n3 4\n", "three coordinates"),
        ("a.tps", "LM3=99999999999\n1 2 3\n", "there are 1 landmarks"),
        ("a.tps", "LM3=1\n1 2 3\nLM3=1\n1 2 3\n", "line 3"),
        ("a.csv", "x,y,z\n1,5,2,5,3,5\n", "line 2: 6 cells"),
        ("a.csv", "1.5,2,3,4\n", "no header"),
        ("a.csv", "name,x,y,z\na,1,2,3\nTotal,1,2,3\n", "totals"),
        ("a.json", r#"{"markups": [{"controlPoints": [{"positionStatus": "ok"}]}]}"#, "unknown"),
        ("a.fcsv", "", "empty"),
        ("a.csv", "x,y,z\n1,2,3\n,,\n4,5,6\n", "line 3: an empty row"),
        ("a.csv", "Skull,,,\n\na,1,2,3\n", "line 1: this could be a title"),
        ("a.csv", "1,2,3,4\n0.5,2,3,4\n", "no header"),
        ("a.pts", "2\n1 2 3 255\n4 5 6 255\n", "Version 1.0"),
        ("a.pts", "Version 1.0\n2\nS0000 1 2 3\n", "1 points, but the header has 2"),
    ] {
        let error = read(name, content).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(words), "{error}");
    }
}

#[test]
fn fuzzed_bytes_give_landmarks_or_an_error() {
    let seeds = FILES.map(|(name, content, _)| (name, content.into()));
    fuzz(seeds.into(), |name, bytes| match read(name, bytes) {
        Ok(found) => {
            assert_eq!(found.points.len(), found.labels.len());
            assert!(found.labels.iter().all(|label| !label.is_empty() && !label.contains('\n')));
            true
        }
        Err(Error::Format(_)) => false,
        Err(other) => panic!("{other}"),
    });
}
