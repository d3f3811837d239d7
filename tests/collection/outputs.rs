use std::fs;

use pcgm::io::Label;
use pcgm::io::write_collection;
use pcgm::{Options, match_collection};

use crate::lumps::series;

#[test]
fn names_stay_text_and_numbers_stay_exact() {
    let names = ["a,b \"c\"\nd", "=1+1", "<script>&\u{1}", "plain"];
    let label = |i: usize| Label {
        name: names[i].into(),
        group: ["@<g>", ""][i / 3].into(),
        time: Some([2.0, 3.0, 1.0, 0.0][i]),
    };
    let (found, folder) =
        (match_collection(&series(4), &Options::default()).unwrap(), tempfile::tempdir().unwrap());
    write_collection(&folder, &found, &[0, 1, 2, 3].map(label)).unwrap();
    let table = |name: &str| {
        let reader = csv::Reader::from_path(folder.path().join(name)).unwrap();
        reader.into_records().map(Result::unwrap).collect::<Vec<_>>()
    };

    for (i, row) in table("dissimilarity.csv").iter().enumerate() {
        assert_eq!(&row[0], [names[0], "'=1+1", names[2], names[3]][i]);
        let values: Vec<f64> = row.iter().skip(1).map(|cell| cell.parse().unwrap()).collect();
        assert_eq!(values, found.dissimilarity.row(i));
    }
    assert!(table("embedding.csv")[1].iter().skip(3).eq(["1", "'@<g>", "3"]));
    assert_eq!(table("points.csv")[205][2], found.correspondences[(1, 5)].to_string());

    let plot = fs::read_to_string(folder.path().join("embedding.svg")).unwrap();
    assert!(
        plot.contains(">&lt;script&gt;&amp;\u{FFFD}</text>") && plot.contains(">@&lt;g&gt;</text>")
    );
    assert!(!plot.contains("<script") && !plot.contains("NaN"));
    let marks = plot.lines().filter(|line| line.contains("<title>"));
    let places: Vec<_> =
        marks.map(|line| line.split(['M', 'm']).nth(1).unwrap().replace(' ', ",")).collect();
    assert_eq!(plot.matches("<polyline").count(), 1);
    assert!(plot.contains(&format!("points=\"{} {} {}\"", places[2], places[0], places[1])));
    assert!(write_collection(&folder, &found, &[label(0)]).is_err());
}

#[test]
fn a_plot_has_axes_and_no_words_over_each_other() {
    // Copies lie on one spot, which has no room for all their names.
    let mut shapes = series(3);
    shapes.extend(vec![shapes[1].clone(); 5]);
    let label = |i: usize| Label { name: format!("specimen {i}"), ..Label::default() };
    let (found, folder) =
        (match_collection(&shapes, &Options::default()).unwrap(), tempfile::tempdir().unwrap());
    write_collection(&folder, &found, &Vec::from_iter((0..8).map(label))).unwrap();
    let plot = fs::read_to_string(folder.path().join("embedding.svg")).unwrap();

    let (mut areas, mut ticks) = (Vec::new(), Vec::new());
    for line in plot.lines().filter(|line| line.starts_with("<text") && !line.contains("rotate")) {
        let value = |name: &str| line.split(&format!(" {name}=\"")).nth(1)?.split('"').next();
        let number = |name| value(name).map_or(12.0, |text| text.parse::<f64>().unwrap());
        let words = line.split(['>', '<']).nth(2).unwrap();
        let (x, y, font) = (number("x"), number("y"), number("font-size"));
        let width = 0.6 * font * words.len() as f64;
        let anchors = [Some("middle"), Some("end")];
        let halves = anchors.iter().position(|&a| a == value("text-anchor")).map_or(0, |at| at + 1);
        let left = x - width * halves as f64 / 2.0;
        areas.push([left, y - font, left + width, y]);
        ticks.extend(words.parse::<f64>().ok().filter(|_| halves == 1).map(|value| (x, value)));
    }
    for (at, a) in areas.iter().enumerate() {
        assert!(areas[..at].iter().all(|b| (0..2).any(|k| a[k] >= b[k + 2] || b[k] >= a[k + 2])));
    }
    assert!(plot.contains(">MDS 1<") && plot.contains(">MDS 2<") && ticks.len() > 3);
    assert!(plot.matches(r#"font-size="9""#).count() >= 6);
    let ((x0, at0), (x1, at1)) = (ticks[0], ticks[ticks.len() - 1]);
    for (i, mark) in plot.lines().filter(|line| line.contains("<title>")).enumerate() {
        let x: f64 = mark.split(['M', ' ']).nth(2).unwrap().parse().unwrap();
        let expected = x0 + (found.embedding[(i, 0)] - at0) / (at1 - at0) * (x1 - x0);
        assert!((x - expected).abs() < 0.5, "{x} {expected}");
    }
}
