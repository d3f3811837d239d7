//! `pcgm align`.

use pcgm::internal::{Caption, write_file, write_picture};
use pcgm::io::{mesh_files, read_mesh_within, write_ply};
use pcgm::{Alignment, Mesh, Result, align_scans};
use serde_json::json;

use crate::doubt::check_line;
use crate::many;
use crate::outputs::require_ending;
use crate::session::{Report, Session, duration, wrote};
use crate::transforms::{move_by, rows_of, write_rows};
use crate::view::overlay;

const OUTPUTS: [&str; 3] = ["out", "transform", "picture"];

pub fn scans(session: &Session) -> Result<Report> {
    require_ending(&session.paths("out"), "ply")?;
    require_ending(&session.paths("picture"), "png")?;
    let outputs = OUTPUTS.map(|name| session.paths(name)).concat();
    let (given, run) = (session.paths("files"), session.options(0.0, 0.0).begin()?);
    let files = mesh_files(&given)?;
    session.check_outputs(&outputs, &Vec::from_iter(files.iter().map(AsRef::as_ref)))?;
    let (&[source, target], false) = (&given[..], given.iter().any(|path| path.is_dir())) else {
        return many::scans(session, &files, &outputs);
    };
    run.report("reading", 0.0);
    let [mut source, target] = [read_mesh_within(source, &run)?, read_mesh_within(target, &run)?];
    let found = align_scans(&source, &target, &session.options(0.0, 1.0))?;
    let seconds = session.seconds();
    session.require_uninterrupted()?;

    let rows = rows_of(&found.transform);
    move_by(&mut source, &found.transform);
    write_outputs(session, [&source, &target], &found)?;

    let mut text = String::new();
    for (label, row) in ["transform", "", "", ""].iter().zip(&rows) {
        let entries: String = row.iter().map(|entry| format!(" {entry:13.8}")).collect();
        text += &format!("{label:9}{entries}\n");
    }
    if found.scale != 1.0 {
        text += &format!("scale       {:.6}\n", found.scale);
    }
    text += &format!("overlap     {:.1}% of the source\n", 100.0 * found.overlap);
    text += &format!("rmse        {:.3e}\nconfidence  {:.2}\n", found.rmse, found.confidence);
    let advice = match found.mirror_fits_better {
        true => "the mirror image fits far better, so one file may have an axis reversed",
        false => {
            "the scans may overlap too little, look alike in several poses, or differ in units"
        }
    };
    text += &check_line(found.confidence, advice);
    text += &format!("aligned     {}\n", duration(seconds, found.stop_reason));
    text += &wrote(&outputs);
    let json = json!({
        "transform": rows,
        "scale": found.scale,
        "overlap": found.overlap,
        "rmse": found.rmse,
        "confidence": found.confidence,
        "mirror_fits_better": found.mirror_fits_better,
        "spacing": found.spacing,
        "stop_reason": found.stop_reason.name(),
        "seconds": seconds,
    });
    Ok(Report { text, json, failures: Vec::new() })
}

fn write_outputs(session: &Session, [moved, target]: [&Mesh; 2], found: &Alignment) -> Result<()> {
    for path in session.paths("transform") {
        write_file(path, |file| write_rows(file, &found.transform))?;
    }
    session.paths("out").iter().try_for_each(|path| write_ply(path, moved, &[]))?;
    for path in session.paths("picture") {
        let run = session.drawing()?;
        let (confidence, percent) = (found.confidence, 100.0 * found.overlap);
        let caption = Caption {
            titles: ["the source in orange, the target in blue", "from higher up"].map(Into::into),
            text: format!("confidence {confidence:.2}, overlap {percent:.0}%"),
            has_scale: false,
        };
        write_picture(path, &overlay(&[moved, target], &run)?, &caption, &run)?;
    }
    Ok(())
}
