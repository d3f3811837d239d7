//! The Object File Format: counts, then the vertices, then the faces.

use super::builder::{Builder, require_claim, vertex_among};
use super::paint::{Paint, numbers_left};
use crate::base::{Error, Result};
use crate::io::text::{self, Text};

/// Where a record ends. The format is free, but most files have a record on each line, and many of
/// those add colours that their keyword does not announce.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    RecordPerLine,
    /// Line ends mean nothing.
    Free,
    /// The same, but a face's colour runs to the end of its line.
    FreeWithFaceColours,
}

/// What the keyword announces for each vertex.
#[derive(Default)]
struct Record {
    dimension: usize,
    /// How many numbers follow for its normal, its colour and its UV, in this order.
    extras: [usize; 3],
}

impl Record {
    /// Takes the colour and the UV of `vertex` from the `numbers` after its position.
    fn paint(&self, vertex: usize, numbers: &[f64], paint: &mut Paint) -> Result<()> {
        let mut colour = numbers.get(self.extras[0]..).unwrap_or_default();
        if self.extras[2] > 0 {
            let Some((before, &point)) = colour.split_last_chunk() else { return Ok(()) };
            paint.set_vertex_point(vertex, point)?;
            colour = before;
        }
        paint.colour_vertex(vertex, colour)
    }
}

struct OffReader<'a> {
    text: Text<'a>,
    layout: Layout,
}

pub(super) fn parse(bytes: &[u8], mesh: &mut Builder) -> Result<()> {
    let mut attempt = |layout| {
        mesh.clear();
        OffReader { text: Text::new(bytes, mesh.run)?, layout }.read(mesh)
    };
    let by_lines = attempt(Layout::RecordPerLine);
    if matches!(by_lines, Err(Error::Format(_))) {
        for layout in [Layout::Free, Layout::FreeWithFaceColours] {
            match attempt(layout) {
                Err(Error::Format(_)) => {}
                outcome => return outcome,
            }
        }
    }
    by_lines
}

impl OffReader<'_> {
    fn read(&mut self, mesh: &mut Builder) -> Result<()> {
        let (record, vertices) = self.keyword_and_vertex_count()?;
        let faces = self.count("the number of faces")?;
        require_claim(&self.text.place(), vertices, faces)?;
        if self.layout != Layout::RecordPerLine {
            self.count("the number of edges")?;
        }
        for vertex in 1..=vertices {
            self.start_record(format_args!("vertex {vertex} of {vertices}"))?;
            let mut position = [0.0; 3];
            for (coordinate, name) in position[..record.dimension].iter_mut().zip(text::COORDINATES)
            {
                *coordinate = self.number(name)?;
            }
            mesh.add_vertex(position)?;
            let (at, mut numbers) = (vertex as usize - 1, [0.0; 10]);
            if self.layout == Layout::RecordPerLine {
                mesh.paint(|paint| {
                    record.paint(at, numbers_left(&self.text, &mut numbers), paint)
                })?;
            } else {
                let numbers = &mut numbers[..record.extras.iter().sum()];
                numbers.iter_mut().try_for_each(|to| self.number("a number").map(|x| *to = x))?;
                mesh.paint(|paint| record.paint(at, numbers, paint))?;
            }
        }
        for face in 1..=faces {
            self.start_record(format_args!("face {face} of {faces}"))?;
            self.read_face(vertices, mesh)?;
        }
        self.require_end(vertices, faces)
    }

    fn read_face(&mut self, vertices: u64, mesh: &mut Builder) -> Result<()> {
        let corners = self.count("the number of corners of a face")?;
        if corners < 3 && self.layout != Layout::RecordPerLine {
            return Err(self.text.error("a face has too few corners"));
        }
        let first = mesh.face_count();
        mesh.start_polygon();
        for _ in 0..corners {
            let vertex = vertex_among(self.number("a vertex of a face")?, vertices);
            mesh.add_corner(vertex.map_err(|cause| self.text.error(cause))?)?;
        }
        if self.layout != Layout::Free {
            let faces = first..mesh.face_count();
            mesh.paint(|paint| paint.colour_faces(faces, numbers_left(&self.text, &mut [0.0; 5])))?;
        }
        if self.layout == Layout::FreeWithFaceColours {
            while self.text.word().is_some() {}
        }
        Ok(())
    }

    /// Only edges may follow the faces, each on a line.
    fn require_end(&mut self, vertices: u64, faces: u64) -> Result<()> {
        let mut has_more = self.layout != Layout::RecordPerLine && self.text.reach_word()?;
        while !has_more && self.text.next_line()? {
            has_more = (0..3).all(|_| self.text.word().and_then(text::number).is_some());
        }
        let claim = format!("{vertices} vertices and {faces} faces");
        match has_more {
            true => Err(self.text.error(format_args!("more data than the header's {claim}"))),
            false => Ok(()),
        }
    }

    /// What a vertex has, and the number of vertices. The keyword
    /// may be missing, or have the first number joined to it.
    fn keyword_and_vertex_count(&mut self) -> Result<(Record, u64)> {
        self.text.require_line("the keyword OFF")?;
        let first = self.text.word().unwrap_or_default();
        let Some(at) = first.windows(3).position(|word| word.eq_ignore_ascii_case(b"OFF")) else {
            let expected = || self.text.expected("the keyword OFF", Some(first));
            let record = Record { dimension: 3, ..Record::default() };
            return Ok((record, text::count(first).ok_or_else(expected)?));
        };
        let mut joined = Some(&first[at + 3..]).filter(|joined| !joined.is_empty());
        let mut next_count = |what: &str| {
            let word =
                joined.take().map_or_else(|| self.text.word_on_any_line(), |w| Ok(Some(w)))?;
            if word.is_some_and(|word| word.eq_ignore_ascii_case(b"BINARY")) {
                return Err(self.text.error("binary OFF is not read; save it as text or as PLY"));
            }
            word.and_then(text::count).ok_or_else(|| self.text.expected(what, word))
        };
        // Beside an upper-case OFF, a lower-case n announces the dimension, and N normals.
        let has_dimension = first[..at + 3].ends_with(b"nOFF");
        let prefix = first[..at - usize::from(has_dimension)].to_ascii_uppercase();
        let dimension = if has_dimension { next_count("the dimension")? } else { 3 };
        let vertices = next_count("the number of vertices")?;
        if prefix.contains(&b'4') || !(2..=3).contains(&dimension) {
            return Err(self.text.error("only two- and three-dimensional OFF files are read"));
        }
        let announced = [(b'N', dimension as usize), (b'C', 4), (b'T', 2)];
        let extras =
            announced.map(|(letter, count)| if prefix.contains(&letter) { count } else { 0 });
        Ok((Record { dimension: dimension as usize, extras }, vertices))
    }

    fn start_record(&mut self, what: std::fmt::Arguments) -> Result<()> {
        if self.layout == Layout::RecordPerLine { self.text.require_line(what) } else { Ok(()) }
    }

    fn number(&mut self, what: &str) -> Result<f64> {
        self.reach_word()?;
        self.text.number(what)
    }

    fn count(&mut self, what: &str) -> Result<u64> {
        self.reach_word()?;
        self.text.count(what)
    }

    fn reach_word(&mut self) -> Result<()> {
        if self.layout == Layout::RecordPerLine { Ok(()) } else { self.text.reach_word().map(drop) }
    }
}
