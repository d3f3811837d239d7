//! A collection's results as files that a spreadsheet, MATLAB or R reads.

use std::fs;
use std::path::Path;

use super::label::Label;
use super::plot::write_plot;
use crate::base::{Error, Result, invalid};
use crate::collection::Collection;
use crate::io::file::in_file;
use crate::io::file::write_file;

/// The files that [`write_collection`] writes.
pub const COLLECTION_FILES: [&str; 5] =
    ["dissimilarity.csv", "embedding.csv", "points.csv", "doubtful_pairs.csv", "embedding.svg"];

/// Writes the tables and the plot of `collection` into `folder`, with a label for each shape.
pub fn write_collection(
    folder: impl AsRef<Path>,
    collection: &Collection,
    labels: &[Label],
) -> Result<()> {
    let Collection { dissimilarity, embedding, correspondences, points, aligned_points, .. } =
        collection;
    let (folder, count) = (folder.as_ref(), collection.mirrored.len());
    if labels.len() != count {
        return Err(invalid!("there are {} labels for {count} shapes", labels.len()));
    }
    if let Some(at) =
        labels.iter().position(|label| label.time.is_some_and(|time| !time.is_finite()))
    {
        return Err(invalid!("times{at} must be finite"; at = [at]));
    }
    fs::create_dir_all(folder).map_err(|error| in_file(folder, Error::Io(error.to_string())))?;
    let [matrix_path, embedding_path, points_path, doubtful_path, plot_path] =
        COLLECTION_FILES.map(|name| folder.join(name));
    let name = |shape: usize| as_text(&labels[shape].name);

    let header = ["name".into()].into_iter().chain((0..count).map(name)).collect::<Vec<_>>();
    let rows = (0..count).map(|i| [vec![name(i)], numbers(dissimilarity.row(i))].concat());
    write_table(&matrix_path, &header, rows)?;

    let rows = labels.iter().enumerate().map(|(i, label)| {
        let time = label.time.map_or(String::new(), |time| time.to_string());
        let mirrored = u8::from(collection.mirrored[i]).to_string();
        [vec![name(i)], numbers(embedding.row(i)), vec![mirrored, as_text(&label.group), time]]
            .concat()
    });
    write_table(&embedding_path, &["name", "x", "y", "mirrored", "group", "time"], rows)?;

    let header = ["name", "point", "vertex", "x", "y", "z", "aligned_x", "aligned_y", "aligned_z"];
    let rows = (0..count).flat_map(|i| (0..correspondences.cols()).map(move |point| (i, point)));
    let rows = rows.map(|(i, point)| {
        let first = vec![name(i), point.to_string(), correspondences[(i, point)].to_string()];
        let [own, aligned] =
            [points, aligned_points].map(|all| numbers(&all.row(i)[3 * point..][..3]));
        [first, own, aligned].concat()
    });
    write_table(&points_path, &header, rows)?;

    let rows =
        collection.doubtful.iter().map(|pair| pair.map(|shape| name(shape as usize)).to_vec());
    write_table(&doubtful_path, &["first", "second"], rows)?;
    write_file(plot_path, |file| write_plot(file, embedding, labels))
}

fn write_table(
    path: &Path,
    header: &[impl AsRef<[u8]>],
    mut rows: impl Iterator<Item = Vec<String>>,
) -> Result<()> {
    write_file(path, |file| {
        let mut table = csv::Writer::from_writer(file);
        table.write_record(header)?;
        rows.try_for_each(|row| table.write_record(row))?;
        table.flush()
    })
}

fn numbers(values: &[f64]) -> Vec<String> {
    values.iter().map(|value| format!("{value:?}")).collect()
}

/// Puts an apostrophe before what a spreadsheet would run as a formula.
fn as_text(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text.into() }
}
