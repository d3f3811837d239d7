//! `pcgm match` and `pcgm demo`.

use std::path::Path;

use pcgm::internal::{Repaired, geodesic_distances, write_file, write_picture};
use pcgm::io::write_ply;
use pcgm::{Creature, Mesh, Part, Result, Run, ShapeMatch, creature, match_shapes};
use serde_json::json;

use crate::numbers;
use crate::outputs::require_ending;
use crate::session::{Report, Session, duration, repairs_as_json, wrote};
use crate::view::views;

const OUTPUTS: [&str; 5] = ["out", "reverse", "barycentric", "ply", "picture"];
const DEMO_VERTICES: usize = 5000;
/// The demo's error is measured at every so many vertices.
const DEMO_STRIDE: usize = 10;

pub fn files(session: &Session) -> Result<Report> {
    let paths = session.pair_paths();
    check_outputs(session, &paths)?;
    let [source, target] = session.read_pair()?;
    let names = paths.map(|path| path.display().to_string());
    Ok(solve(session, [&source, &target], names)?.1)
}

pub fn demo(session: &Session) -> Result<Report> {
    check_outputs(session, &[])?;
    let pair = creature(DEMO_VERTICES)?;
    let names = ["a creature, standing", "the creature, leaping"].map(String::from);
    let (found, mut report) = solve(session, [&pair.source, &pair.target], names)?;
    let error = mean_error(&pair, &found.map)?;
    report.text +=
        &format!("error       {error:.4} (mean geodesic distance from the truth, at area 1)\n");
    report.json["error"] = error.into();
    if session.paths("picture").is_empty() {
        report.text += "Add --picture demo.png to see the match.\n";
    }
    Ok(report)
}

fn check_outputs(session: &Session, meshes: &[&Path]) -> Result<()> {
    require_ending(&session.paths("picture"), "png")?;
    require_ending(&session.paths("ply"), "ply")?;
    session.check_outputs(&OUTPUTS.map(|name| session.paths(name)).concat(), meshes)
}

fn solve(
    session: &Session,
    meshes: [&Mesh; 2],
    names: [String; 2],
) -> Result<(ShapeMatch, Report)> {
    let mut options = session.options(0.0, 1.0);
    numbers::drop_numbered_headers(&mut options, meshes.map(|mesh| mesh.vertices.len()))?;
    let found = match_shapes(meshes[0], meshes[1], &options)?;
    let seconds = session.seconds();
    session.require_uninterrupted()?;
    write_outputs(session, meshes, &found)?;

    let runners_up =
        found.runners_up.iter().map(|map| json!({"misfit": map.misfit, "mirrored": map.mirrored}));
    let mut json = json!({
        "energy": found.energy,
        "mirrored": found.mirrored,
        "confidence": found.confidence,
        "part": found.part.name(),
        "overlap": found.overlap,
        "runners_up": runners_up.collect::<Vec<_>>(),
        "stop_reason": found.stop_reason.name(),
        "seconds": seconds,
    });
    let mut text = String::new();
    for (side, (role, repairs)) in
        [("source", found.source_report), ("target", found.target_report)].iter().enumerate()
    {
        let (name, vertices, faces) =
            (&names[side], meshes[side].vertices.len(), meshes[side].faces.len());
        json[role] = json!({"name": name, "vertices": vertices, "faces": faces, "repairs": repairs_as_json(repairs)});
        text += &format!("{role:11} {name}: {vertices} vertices, {faces} faces\n");
        if !repairs.is_clean() {
            text += &format!("  repaired  {repairs}\n");
        }
    }
    text += &format!("matched     {}\n", duration(seconds, found.stop_reason));
    if found.part != Part::Neither {
        let (part, percent) = (found.part, 100.0 * found.overlap);
        text += &format!("part        {part}; {percent:.0}% of the source is matched\n");
    }
    text += &format!("mirrored    {}\n", if found.mirrored { "yes" } else { "no" });
    text += &format!("confidence  {:.2}\nenergy      {:.6}\n", found.confidence, found.energy);
    text += &wrote(&OUTPUTS.map(|name| session.paths(name)).concat());
    Ok((found, Report { text, json, failures: Vec::new() }))
}

fn write_outputs(session: &Session, meshes: [&Mesh; 2], found: &ShapeMatch) -> Result<()> {
    for (name, map) in [("out", &found.map), ("reverse", &found.reverse.map)] {
        for path in session.paths(name) {
            write_file(path, |file| {
                map.iter().try_for_each(|image| writeln!(file, "{}", image.cast_signed()))
            })?;
        }
    }
    for path in session.paths("barycentric") {
        let mut rows = found.faces.iter().zip(&found.barycentric);
        write_file(path, |file| {
            rows.try_for_each(|(face, [a, b, c])| {
                writeln!(file, "{} {a} {b} {c}", face.cast_signed())
            })
        })?;
    }
    let (coloured, pictures) = (session.paths("ply"), session.paths("picture"));
    if coloured.is_empty() && pictures.is_empty() {
        return Ok(());
    }
    let run = session.drawing()?;
    let views = views(meshes, &found.map, &run)?;
    for (side, path) in coloured.iter().enumerate() {
        write_ply(path, meshes[side], &views[side].colours)?;
    }
    pictures.iter().try_for_each(|path| write_picture(path, &views, &run))
}

/// The mean length of the shortest path along the target's edges from an image to the true one.
fn mean_error(pair: &Creature, map: &[u32]) -> Result<f64> {
    let run = Run::serial();
    let target = Repaired::new(&pair.target, "target", &run)?;
    let [images, truths]: [Vec<u32>; 2] = [map, &pair.truth].map(|map| {
        map.iter().step_by(DEMO_STRIDE).map(|&vertex| target.vertex_of[vertex as usize]).collect()
    });
    let distances = geodesic_distances(&target.graph, &truths, &run)?;
    let errors =
        images.iter().enumerate().map(|(k, &image)| f64::from(distances[(image as usize, k)]));
    Ok(errors.sum::<f64>() / images.len() as f64)
}
