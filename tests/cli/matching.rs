use std::fs::{self, File};
use std::io::BufReader;

use pcgm::{Options, match_shapes, read_mesh};

use crate::Desk;

fn indices(text: &str) -> Vec<u32> {
    text.lines().map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn the_demo_is_accurate_and_leaves_only_the_files_asked_for() {
    let desk = Desk::new();
    let report = desk.json("demo --picture demo.png");
    assert!(report["error"].as_f64().unwrap() < 0.03 && report["mirrored"] == false);
    assert_eq!(desk.names("."), [".pcgm-outputs", "demo.png"]);

    let file = BufReader::new(File::open(desk.path("demo.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let [left, right] = [0, 1].map(|half| {
        let inside =
            pixels.chunks(3).enumerate().filter(|(at, _)| 2 * (at % width) / width == half);
        let painted: Vec<_> =
            inside.map(|pixel| pixel.1).filter(|pixel| *pixel != [255; 3]).collect();
        assert!((0.1..0.6).contains(&(painted.len() as f64 * 6.0 / pixels.len() as f64)));
        [0, 1, 2].map(|channel| {
            painted.iter().map(|pixel| f64::from(pixel[channel])).sum::<f64>()
                / painted.len() as f64
        })
    });
    assert!(
        (0..3).all(|channel| (left[channel] - right[channel]).abs() < 15.0),
        "{left:?} {right:?}"
    );
}

#[test]
fn the_files_hold_what_the_library_gives() {
    let (desk, pair) = Desk::with_pair();
    let outputs = "--out map --reverse back --barycentric weights --ply a.ply b.PLY";
    let report = desk.json(&format!("match a.off b.off {outputs} --seed 3 --start-size 30"));
    let options = Options { seed: 3, start_size: Some(30), ..Options::default() };
    let expected = match_shapes(&pair.source, &pair.target, &options).unwrap();
    assert_eq!(indices(&desk.read("map")), expected.map);
    assert_eq!(indices(&desk.read("back")), expected.reverse.map);
    assert_eq!(indices(&desk.read("weights")), expected.faces);
    assert_eq!(report["source"]["vertices"], pair.source.vertices.len());
    assert_eq!(read_mesh(desk.path("b.PLY")).unwrap(), pair.target);

    let [source, target] = ["a.ply", "b.PLY"].map(|name| {
        let bytes = fs::read(desk.path(name)).unwrap();
        let body = bytes.windows(11).position(|word| word == b"end_header\n").unwrap() + 11;
        bytes[body..].chunks_exact(27).map(|vertex| vertex[24..].to_vec()).collect::<Vec<_>>()
    });
    assert!(
        expected.map.iter().zip(source).all(|(&image, colour)| target[image as usize] == colour)
    );
}

#[test]
fn a_part_is_reported_and_the_rest_of_the_whole_is_unmatched() {
    let (desk, pair) = Desk::with_pair();
    let mut front = pair.source.clone();
    front.faces.retain(|face| face.iter().all(|&v| front.vertices[v as usize][0] > 0.7));
    desk.save("front.off", &front);
    for (flag, part) in [("", "target"), (" --matching partial", "both")] {
        let report = desk.json(&format!("match a.off front.off --out map{flag}"));
        assert_eq!(report["part"], part);
        assert!((0.3..0.7).contains(&report["overlap"].as_f64().unwrap()), "{report}");
        for (line, [x, ..]) in desk.read("map").lines().zip(&front.vertices) {
            assert!((0.4..1.0).contains(x) || (line == "-1") == (*x < 0.7), "{line} at {x}");
        }
    }
    assert!(
        desk.text("match front.off a.off --out map")
            .contains("part        source; 100% of the source")
    );
}

#[test]
fn landmarks_are_read_as_people_save_them() {
    let (desk, pair) = Desk::with_pair();
    let [a, b] = [100, 900].map(|vertex| pair.truth[vertex]);
    let spellings = [
        format!("100 {a}\n900\t{b} # tail"),
        format!("\u{FEFF}Landmarks\r\n\r\nsource;target\r\n100;{a};\r\n\"900\";{b}.0\r\n;;\r\n"),
        format!("target,source\n(vertex),(vertex)\n{a},100\n{b},900\n"),
        format!(",0,1\n0,100,{a}\n1,900,{b}\n"),
        format!("\"\",\"note\",\"To\",\"From\"\n\"1\",\"tip, left\",{a},100\n\"2\",\"\",{b},900\n"),
        format!("\"V1\" \"V2\"\n\"1\" 100 {a}\n\"2\" 900 {b}\n"),
    ];
    for text in spellings {
        desk.write("marks", text);
        desk.text("match a.off b.off --out map --landmarks marks --starts 20");
        let map = indices(&desk.read("map"));
        assert_eq!([map[100], map[900]], [a, b]);
    }
    for (text, words) in [
        ("1 2\n3\n", "marks: line 2"),
        ("1;2,5", "\"2,5\""),
        ("1 2.5", "2.5"),
        ("#N/A,2\n3,4", "#N/A"),
        ("1 2 3", "must have 2"),
    ] {
        desk.write("marks", text);
        desk.assert_fails("match a.off b.off --out map --landmarks marks", words);
    }
}

#[test]
fn the_index_that_pandas_or_r_writes_is_no_descriptor() {
    let (desk, pair) = Desk::with_pair();
    let save = |header: &str, index: fn(usize) -> String, separator: &str| {
        for (name, mesh) in [("s", &pair.source), ("t", &pair.target)] {
            let row = |(at, [x, y, _]): (usize, &[f64; 3])| format!("{}{x},{y}\n", index(at));
            let rows: String = mesh.vertices.iter().enumerate().map(row).collect();
            desk.write(name, (header.to_owned() + &rows).replace(',', separator));
        }
    };
    let line =
        "match a.off b.off --out map --starts 5 --source-descriptors s --target-descriptors t";
    let matched = || (desk.text(line), desk.read("map")).1;
    let none: fn(usize) -> String = |_| String::new();
    let from_zero: fn(usize) -> String = |at| format!("{at},");
    let from_one: fn(usize) -> String = |at| format!("\"{}\",", at + 1);
    save("", none, " ");
    let expected = matched();
    for (header, index, separator) in [
        (",0,1\n", from_zero, ","),
        (",0,1\n", from_zero, "\t"),
        ("0,1\n", none, ","),
        ("Unnamed: 0,u,v\n", from_zero, ";"),
        ("\"\",\"V1\",\"V2\"\n", from_one, ","),
        ("\"V1\",\"V2\"\n", from_one, " "),
    ] {
        save(header, index, separator);
        assert!(matched() == expected, "{header:?}");
    }
    save("u,v\n", none, ",");
    let swapped = pair.target.vertices.iter().map(|[x, y, _]| format!("{y},{x}\n"));
    desk.write("t", "V,U\n".to_owned() + &swapped.collect::<String>());
    assert!(matched() == expected, "columns in another order");
    save("", from_zero, ",");
    desk.assert_fails(line, "the first column counts the rows");
}

#[test]
fn a_scan_with_faults_is_matched_drawn_and_reported() {
    let (desk, mut pair) = Desk::with_pair();
    pair.source.vertices.push([f64::NAN; 3]);
    pair.target.faces.clear();
    desk.save("a.off", &pair.source);
    desk.save("b.off", &pair.target);
    let text = desk.text("match a.off b.off --out map --starts 20 --picture p.png");
    assert!(text.contains("non finite vertices: 1"), "{text}");
    assert!(desk.read("map").ends_with("\n-1\n"));
}

#[test]
fn mistakes_are_named_and_cost_no_file() {
    let (desk, _) = Desk::with_pair();
    desk.write("cut.off", &desk.read("a.off")[..500]);
    desk.write("map", "an earlier result");
    let before = desk.read("b.off");
    for (line, words) in [
        ("match a.off b.off --out ./b.off", "is an input"),
        ("match a.off b.off --out map --reverse map", "two outputs"),
        ("match a.off b.off --out .", "is a folder"),
        ("match missing.off b.off --out nowhere/map", "nowhere/map: cannot be written"),
        ("match a.off b.off --out map --picture p.jpg", "must end in .png"),
        ("match missing.off b.off --out map", "missing.off"),
        ("match a.off cut.off --out map", "cut.off: line"),
        ("match a.off b.off --out map --mirror sometimes", "forbid, allow, require"),
        ("match a.off b.off --out map --threads -1", "threads"),
        ("match a.off b.off --out map --time-limit 0", "time_limit"),
        ("match a.off b.off --out map --memory-limit 1e6", "out of memory"),
        ("match a.off b.off --out map --draws 5", "--draws"),
    ] {
        desk.assert_fails(line, words);
    }
    assert_eq!((desk.read("b.off"), desk.read("map")), (before, "an earlier result".into()));
}
