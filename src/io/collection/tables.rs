//! A collection's results as files that a spreadsheet, MATLAB or R reads.

use std::path::Path;

use super::label::Label;
use super::plot::{Captions, write_plot};
use crate::base::{Matrix, Result, invalid};
use crate::collection::Collection;
use crate::io::file::{make_folder, write_file};
use crate::io::landmarks::tps::write_specimen;
use crate::io::spreadsheet::{as_text, write_table};

type Writer = fn(&Path, &Collection, &[Label]) -> Result<()>;

const FILES: [(&str, Writer); 12] = [
    ("specimens.csv", specimens),
    ("dissimilarity.csv", dissimilarity),
    ("doubtful_pairs.csv", doubtful_pairs),
    ("embedding.csv", embedding),
    ("embedding.svg", embedding_plot),
    ("motions.csv", motions),
    ("points.csv", points),
    ("points.tps", points_for_geomorph),
    ("procrustes.csv", procrustes),
    ("components.csv", components),
    ("pca.csv", scores),
    ("pca.svg", scores_plot),
];

/// The names of the files that [`write_collection`] writes.
pub fn collection_files() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|file| file.0)
}

/// Writes the tables and the plots of `collection` into `folder`, with a label for each shape.
pub fn write_collection(
    folder: impl AsRef<Path>,
    collection: &Collection,
    labels: &[Label],
) -> Result<()> {
    let (folder, count) = (folder.as_ref(), collection.mirrored.len());
    if labels.len() != count {
        return Err(invalid!("there are {} labels for {count} shapes", labels.len()));
    }
    let is_untimely = |label: &Label| label.time.is_some_and(|time| !time.is_finite());
    if let Some(at) = labels.iter().position(is_untimely) {
        return Err(invalid!("times{at} must be finite"; at = [at]));
    }
    make_folder(folder)?;
    FILES.iter().try_for_each(|(name, write)| write(&folder.join(name), collection, labels))
}

fn specimens(path: &Path, found: &Collection, labels: &[Label]) -> Result<()> {
    let columns = "size,misfit,mirrored,broken,duplicate_of,other_unit,template,suggested,group,time,\
                   confidence,mirror_fits_better";
    by_shape(path, columns.split(',').map(Into::into), labels, |i| {
        let original = labels.get(found.duplicate_of[i] as usize);
        let rank = found.suggested_templates.iter().position(|&shape| shape as usize == i);
        let flags = vec![
            flag(found.mirrored[i]),
            flag(found.broken[i]),
            original.map_or(String::new(), |label| as_text(&label.name)),
            flag(found.other_unit[i]),
            flag(found.template_shape as usize == i),
            rank.map_or(String::new(), |rank| (rank + 1).to_string()),
        ];
        let sure =
            [numbers(&[found.confidence[i]]), vec![flag(found.mirror_fits_better[i])]].concat();
        [numbers(&[found.sizes[i], found.misfits[i]]), flags, group_and_time(&labels[i]), sure]
            .concat()
    })
}

fn dissimilarity(path: &Path, found: &Collection, labels: &[Label]) -> Result<()> {
    let names = labels.iter().map(|label| as_text(&label.name));
    by_shape(path, names, labels, |i| numbers(found.dissimilarity.row(i)))
}

fn doubtful_pairs(path: &Path, found: &Collection, labels: &[Label]) -> Result<()> {
    let name = |shape: u32| as_text(&labels[shape as usize].name);
    write_table(path, &["first", "second"], found.doubtful.iter().map(|pair| pair.map(name).into()))
}

fn embedding(path: &Path, found: &Collection, labels: &[Label]) -> Result<()> {
    by_shape(path, ["x", "y", "mirrored", "group", "time"].map(Into::into), labels, |i| {
        let mirrored = vec![flag(found.mirrored[i])];
        [numbers(found.embedding.row(i)), mirrored, group_and_time(&labels[i])].concat()
    })
}

fn embedding_plot(path: &Path, found: &Collection, labels: &[Label]) -> Result<()> {
    let captions = Captions {
        title: "Shape space (classical MDS), in units of dissimilarity",
        axes: ["MDS 1", "MDS 2"].map(Into::into),
    };
    write_file(path, |file| write_plot(file, &found.embedding, labels, &captions))
}

fn motions(path: &Path, found: &Collection, labels: &[Label]) -> Result<()> {
    let columns = (0..12).map(|at| format!("m{}{}", at / 4 + 1, at % 4 + 1));
    let onto_template = 12 * found.template_shape as usize;
    by_shape(path, columns, labels, |i| numbers(&found.motions.row(i)[onto_template..][..12]))
}

fn points(path: &Path, found: &Collection, labels: &[Label]) -> Result<()> {
    let header = ["name", "point", "vertex", "x", "y", "z", "aligned_x", "aligned_y", "aligned_z"];
    let row = |(i, point): (usize, usize)| {
        let vertex = found.correspondences[(i, point)];
        let first = vec![as_text(&labels[i].name), point.to_string(), vertex.to_string()];
        let position = |all: &Matrix| numbers(&all.row(i)[3 * point..][..3]);
        [first, position(&found.points), position(&found.aligned_points)].concat()
    };
    let samples = found.correspondences.cols();
    let all = (0..labels.len()).flat_map(|i| (0..samples).map(move |point| (i, point)));
    write_table(path, &header, all.map(row))
}

/// geomorph's Procrustes analysis does not mirror, so mirror images have x negated.
fn points_for_geomorph(path: &Path, found: &Collection, labels: &[Label]) -> Result<()> {
    write_file(path, |file| {
        labels.iter().enumerate().try_for_each(|(i, label)| {
            let side = if found.mirrored[i] { -1.0 } else { 1.0 };
            let points = found.points.row(i).as_chunks().0.iter();
            let points: Vec<_> = points.map(|&[x, y, z]| [side * x, y, z]).collect();
            write_specimen(file, &points, &label.name)
        })
    })
}

fn procrustes(path: &Path, found: &Collection, labels: &[Label]) -> Result<()> {
    by_shape(path, coordinate_names(found), labels, |i| numbers(found.procrustes.row(i)))
}

/// The mean shape, and then each component.
fn components(path: &Path, found: &Collection, _: &[Label]) -> Result<()> {
    let header =
        ["name".into(), "variance_share".into()].into_iter().chain(coordinate_names(found));
    let mean = [vec!["mean".into(), String::new()], numbers(found.mean_shape.as_flattened())];
    let rows = component_names(found).zip(&found.variance_shares).enumerate();
    let rows = rows.map(|(at, (name, &share))| {
        [vec![name], numbers(&[share]), numbers(found.components.row(at))].concat()
    });
    write_table(path, &Vec::from_iter(header), [mean.concat()].into_iter().chain(rows))
}

fn scores(path: &Path, found: &Collection, labels: &[Label]) -> Result<()> {
    by_shape(path, component_names(found), labels, |i| numbers(found.scores.row(i)))
}

fn scores_plot(path: &Path, found: &Collection, labels: &[Label]) -> Result<()> {
    let score = |i: usize, axis: usize| found.scores.row(i).get(axis).copied().unwrap_or(0.0);
    let plane = Matrix::from_fn(labels.len(), 2, score)?;
    let percent = |at: usize| 100.0 * found.variance_shares.get(at).unwrap_or(&0.0);
    let axes = [0, 1].map(|at| format!("PC{} ({:.0}% of the variance)", at + 1, percent(at)));
    let captions = Captions { title: "Principal components, in Procrustes distance", axes };
    write_file(path, |file| write_plot(file, &plane, labels, &captions))
}

/// A table with a row for each shape: its name, and its `cells` under `columns`.
fn by_shape(
    path: &Path,
    columns: impl IntoIterator<Item = String>,
    labels: &[Label],
    cells: impl Fn(usize) -> Vec<String>,
) -> Result<()> {
    let header: Vec<String> = ["name".into()].into_iter().chain(columns).collect();
    let row = |(i, label): (usize, &Label)| [vec![as_text(&label.name)], cells(i)].concat();
    write_table(path, &header, labels.iter().enumerate().map(row))
}

fn coordinate_names(found: &Collection) -> impl Iterator<Item = String> {
    (0..found.mean_shape.len())
        .flat_map(|point| ["x", "y", "z"].map(|axis| format!("{axis}{point}")))
}

fn component_names(found: &Collection) -> impl Iterator<Item = String> {
    (1..=found.variance_shares.len()).map(|number| format!("PC{number}"))
}

fn group_and_time(label: &Label) -> Vec<String> {
    vec![as_text(&label.group), label.time.map_or(String::new(), |time| time.to_string())]
}

fn flag(is_set: bool) -> String {
    u8::from(is_set).to_string()
}

fn numbers(values: &[f64]) -> Vec<String> {
    values.iter().map(|value| format!("{value:?}")).collect()
}
