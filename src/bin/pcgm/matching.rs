//! `pcgm match` and `pcgm demo`.

use std::path::{Path, PathBuf};

use pcgm::internal::{Caption, MeshFormat, Point, Repaired, geodesic_distances};
use pcgm::internal::{write_file, write_picture};
use pcgm::io::write_ply;
use pcgm::{Appearance, Creature, Mesh, Part, Result, Run, ShapeMatch, creature, match_shapes};
use serde_json::json;

use crate::doubt::check_line;
use crate::outputs::require_ending;
use crate::session::{Report, Session, duration, repairs_as_json, wrote};
use crate::view::{show_values, views};
use crate::{carrying, numbers};

const OUTPUTS: [&str; 7] =
    ["out", "reverse", "barycentric", "ply", "picture", "remeshed", "textured"];
const DEMO_VERTICES: usize = 5000;
/// The demo's error is measured at every so many vertices.
const DEMO_STRIDE: usize = 10;

pub fn files(session: &Session) -> Result<Report> {
    let paths = session.pair_paths();
    check_outputs(session, &paths, &[])?;
    let [(source, source_look), (target, target_look)] = carrying::read_pair(session)?;
    let looks = [&source_look, &target_look];
    carrying::require_room(session, &source, &target_look)?;
    let inputs: Vec<_> = carrying::material_files(looks).chain(paths).collect();
    check_outputs(session, &inputs, &carrying::files_beside(session, &source, looks)?)?;
    let names = paths.map(|path| path.display().to_string());
    Ok(solve(session, [&source, &target], looks, names)?.1)
}

pub fn demo(session: &Session) -> Result<Report> {
    check_outputs(session, &[], &[])?;
    let pair = creature(DEMO_VERTICES)?;
    let names = ["a creature, standing", "the creature, leaping"].map(String::from);
    let plain = &Appearance::default();
    let (found, mut report) = solve(session, [&pair.source, &pair.target], [plain; 2], names)?;
    let error = mean_error(&pair, &found.map)?;
    report.text +=
        &format!("error       {error:.4} (mean geodesic distance from the truth, at area 1)\n");
    report.json["error"] = error.into();
    if session.paths("picture").is_empty() {
        report.text += "Add --picture demo.png to see the match.\n";
    }
    Ok(report)
}

fn check_outputs(session: &Session, inputs: &[&Path], beside: &[PathBuf]) -> Result<()> {
    require_ending(&session.paths("picture"), "png")?;
    require_ending(&session.paths("ply"), "ply")?;
    let meshes = carrying::FLAGS.map(|name| session.paths(name)).concat();
    meshes.into_iter().try_for_each(|path| MeshFormat::of(path).map(drop))?;
    let mut outputs = OUTPUTS.map(|name| session.paths(name)).concat();
    outputs.extend(beside.iter().map(PathBuf::as_path));
    session.check_outputs(&outputs, inputs)
}

fn solve(
    session: &Session,
    meshes: [&Mesh; 2],
    looks: [&Appearance; 2],
    names: [String; 2],
) -> Result<(ShapeMatch, Report)> {
    let mut options = session.options(0.0, 1.0);
    numbers::drop_numbered_headers(&mut options, meshes.map(|mesh| mesh.vertices.len()))?;
    let found = match_shapes(meshes[0], meshes[1], &options)?;
    let seconds = session.seconds();
    session.require_uninterrupted()?;
    write_maps(session, &found)?;
    let carried = carrying::write(session, meshes[0], looks, &found)?;
    draw(session, meshes, &names, &found)?;

    let runners_up =
        found.runners_up.iter().map(|map| json!({"misfit": map.misfit, "mirrored": map.mirrored}));
    let mut json = json!({
        "energy": found.energy,
        "mirrored": found.mirrored,
        "mirror_fits_better": found.mirror_fits_better,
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
    let advice = match found.mirror_fits_better {
        true => {
            "the mirror image fits far better, so the shapes may be of opposite sides; try --mirror allow"
        }
        false => {
            "the shapes may be unlike, or look alike in several ways; look at a --picture, or give --landmarks"
        }
    };
    text += &check_line(found.confidence, advice);
    text += &(carried + &wrote(&OUTPUTS.map(|name| session.paths(name)).concat()));
    let beside = carrying::files_beside(session, meshes[0], looks)?;
    text += &wrote(&Vec::from_iter(beside.iter().map(PathBuf::as_path)));
    Ok((found, Report { text, json, failures: Vec::new() }))
}

fn write_maps(session: &Session, found: &ShapeMatch) -> Result<()> {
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
    Ok(())
}

fn draw(
    session: &Session,
    meshes: [&Mesh; 2],
    names: &[String; 2],
    found: &ShapeMatch,
) -> Result<()> {
    let (coloured, pictures) = (session.paths("ply"), session.paths("picture"));
    if coloured.is_empty() && pictures.is_empty() {
        return Ok(());
    }
    let run = session.drawing()?;
    let up = session.arguments.get_one::<String>("up").map(|name| {
        let axis = ['x', 'y', 'z'].iter().position(|&axis| name.ends_with(axis)).unwrap_or(1);
        Point::ith(axis, if name.starts_with('-') { -1.0 } else { 1.0 })
    });
    let mut views = views(meshes, found, up, &run)?;
    let shown = shown_values(session, found);
    if let Some(values) = shown {
        show_values(&mut views, found, values)?;
    }
    for (side, path) in coloured.iter().enumerate() {
        write_ply(path, meshes[side], &views[side].colours)?;
    }
    let caption = caption(names, found, shown.is_some());
    pictures.iter().try_for_each(|path| write_picture(path, &views, &caption, &run))
}

/// A value from 0 to 1 for each source vertex, which is shown in place of the map.
fn shown_values<'a>(session: &Session, found: &'a ShapeMatch) -> Option<&'a [f64]> {
    let show = session.arguments.get_one::<String>("show");
    show.is_some_and(|name| name == "confidence").then_some(&found.vertex_confidence)
}

fn caption(names: &[String; 2], found: &ShapeMatch, has_scale: bool) -> Caption {
    let mut text = format!("confidence {:.2}", found.confidence);
    if found.mirrored {
        text += ", mirrored";
    }
    if found.part != Part::Neither {
        text += &format!(", {:.0}% of the source matched", 100.0 * found.overlap);
    }
    if has_scale {
        text += "; coloured by each vertex's confidence";
    }
    let titles = [format!("source: {}", names[0]), format!("target: {}", names[1])];
    Caption { titles, text, has_scale }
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
