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
