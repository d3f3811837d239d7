//! Wavefront OBJ. Only `v` and `f` lines make the mesh, so texture seams and normals split no vertex.

use super::builder::Builder;
use super::material::name_in;
use super::paint::{Paint, numbers_left};
use crate::base::{Error, Result, UNMATCHED, memory};
use crate::io::text::{self, Text};

pub(super) fn parse(bytes: &[u8], mesh: &mut Builder) -> Result<()> {
    let mut text = Text::new(bytes, mesh.run)?;
    // A face may come before its vertices, so the highest such index waits for the end.
    let mut ahead = (0.0, String::new());
    let (mut material, mut points) = (UNMATCHED, Vec::new());
    while text.next_line()? {
        let keyword = text.word().unwrap_or_default();
        let name = |text: &Text| name_in(&bytes[text.passed().len()..]);
        match keyword {
            b"v" | b"V" => {
                mesh.read_frame(text.passed());
                let vertex = mesh.vertex_count();
                mesh.add_vertex(text.position()?)?;
                mesh.paint(|paint| {
                    paint.colour_vertex(vertex, numbers_left(&text, &mut [0.0; 5]))
                })?;
            }
            b"f" | b"F" => {
                let (first, line) = (mesh.face_count(), text.clone());
                read_face(&mut text, mesh, &mut ahead)?;
                let faces = first..mesh.face_count();
                mesh.paint(|paint| {
                    read_points(line, paint.point_count(), &mut points)?;
                    if material != UNMATCHED {
                        paint.set_material(faces.clone(), material)?;
                    }
                    paint.set_polygon_points(faces, &points)
                })?;
            }
            [b'v' | b'V', b't' | b'T'] => mesh.paint(|paint| {
                paint.add_point(match *numbers_left(&text, &mut [0.0; 2]) {
                    [u, v] => [u, v],
                    [u] => [u, 0.0],
                    _ => [f64::NAN; 2],
                })
            })?,
            _ if keyword.eq_ignore_ascii_case(b"usemtl") => mesh.paint(|paint| {
                material = paint.material(name(&text));
                Ok(())
            })?,
            _ if keyword.eq_ignore_ascii_case(b"mtllib") => mesh.paint(|paint| {
                paint.add_library(name(&text));
                Ok(())
            })?,
            // Passing over a damaged vertex would shift the number of every later one.
            word @ [b'v' | b'V' | b'f' | b'F', second, ..] if !second.is_ascii_alphabetic() => {
                return Err(text.expected("a space after the keyword", Some(word)));
            }
            word if !word.is_ascii() || word.contains(&0) => {
                return Err(text.expected("a keyword of OBJ", Some(word)));
            }
            _ => {}
        }
    }
    let (count, (index, place)) = (mesh.vertex_count(), ahead);
    if index > count as f64 {
        let cause = format!("a face uses vertex {index}, but there are {count}, counted from 1");
        return Err(Error::Format(format!("{place}: {cause}")));
    }
    match count {
        0 => Err(text.error("the file ends without a vertex (a line \"v x y z\")")),
        _ => mesh.paint(|paint| read_polypaint(bytes, count, paint)),
    }
}

/// The point in the atlas of each corner on `line`, such as the 3 of `7/3/5`, or [`UNMATCHED`].
fn read_points(mut line: Text, known: usize, points: &mut Vec<u32>) -> Result<()> {
    points.clear();
    while let Some(word) = line.word() {
        let index = word.split(|&byte| byte == b'/').nth(1).and_then(text::number);
        let index = index.map(|index| if index < 0.0 { known as f64 + index } else { index - 1.0 });
        let index = index.filter(|&index| index >= 0.0 && index.fract() == 0.0);
        memory::reserve(points, 1)?;
        points.push(index.map_or(UNMATCHED, |index| index as u32));
    }
    Ok(())
}

/// ZBrush keeps colours in comments, with eight hexadecimal digits for each of the `vertices`: a
/// mask, red, green and blue.
fn read_polypaint(bytes: &[u8], vertices: usize, paint: &mut Paint) -> Result<()> {
    if paint.has_colours() {
        return Ok(());
    }
    let lines = bytes.split(|&byte| byte == b'\n' || byte == b'\r');
    let blocks = lines.filter_map(|line| line.strip_prefix(b"#MRGB "));
    let codes = blocks.flat_map(|block| block.trim_ascii().chunks_exact(8));
    for (vertex, code) in codes.take(vertices).enumerate() {
        if let Some(code) = str::from_utf8(code).ok().and_then(|x| u32::from_str_radix(x, 16).ok())
        {
            let [_, colour @ ..] = code.to_be_bytes();
            paint.colour_vertex(vertex, &colour.map(|byte| f64::from(byte) / 255.0))?;
        }
    }
    Ok(())
}

/// `ahead` has the highest index so far of a vertex that had not come yet, and its place.
fn read_face(text: &mut Text, mesh: &mut Builder, ahead: &mut (f64, String)) -> Result<()> {
    let (known, mut corners) = (mesh.vertex_count() as f64, 0);
    mesh.start_polygon();
    while let Some(word) = text.word() {
        let index = index_from_one(word, known, text)?;
        if index > known.max(ahead.0) {
            *ahead = (index, text.place());
        }
        mesh.add_corner((index - 1.0) as u32)?;
        corners += 1;
    }
    if corners < 3 && text.is_at_end() {
        Err(text.expected("a vertex of a face", None))
    } else {
        Ok(())
    }
}

/// The vertex of a corner such as `7/3/5`. A negative one counts back from the `known` vertices.
fn index_from_one(word: &[u8], known: f64, text: &Text) -> Result<f64> {
    let first = word.split(|&byte| byte == b'/').next().and_then(text::number);
    match first.filter(|index| index.fract() == 0.0) {
        Some(index) if index > 0.0 => Ok(index),
        Some(index) if index < 0.0 && -index <= known => Ok(known + 1.0 + index),
        Some(index) => Err(text.error(format_args!(
            "a face uses vertex {index}, but there are {known} so far, counted from 1"
        ))),
        None => Err(text.expected("a vertex of a face", Some(word))),
    }
}
