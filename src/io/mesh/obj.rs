//! Wavefront OBJ. Only `v` and `f` lines count, so texture seams and normals split no vertex.

use super::builder::Builder;
use crate::base::{Error, Result};
use crate::io::text::{self, Text};

pub(super) fn parse(bytes: &[u8], mesh: &mut Builder) -> Result<()> {
    let mut text = Text::new(bytes, mesh.run)?;
    // A face may come before its vertices, so the highest such index waits for the end.
    let mut ahead = (0.0, String::new());
    while text.next_line()? {
        match text.word().unwrap_or_default() {
            b"v" | b"V" => {
                mesh.read_frame(text.passed());
                mesh.add_vertex(text.position()?)?;
            }
            b"f" | b"F" => read_face(&mut text, mesh, &mut ahead)?,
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
        _ => Ok(()),
    }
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
