//! STL, as text or binary. It lists each triangle's corners, so equal ones are welded.

use std::collections::HashMap;

use super::builder::{Builder, require_claim};
use crate::base::{Error, Result};
use crate::io::text::{Text, plain_bytes};

const HEADER_BYTES: usize = 84;
const TRIANGLE_BYTES: usize = 50;

pub(super) fn parse(bytes: &[u8], mesh: &mut Builder) -> Result<()> {
    let mut welder = Welder::new(mesh);
    // Binary files may start with "solid" too. But they have zero bytes, which text has only in
    // UTF-16, and that is left to the text reader to name.
    let is_text = |text: &[u8]| !text.iter().take(4096).any(|&byte| byte == 0);
    let ends_as_text =
        |text: &[u8]| text.windows(8).any(|word| word.eq_ignore_ascii_case(b"endsolid"));
    let has_zero = !is_text(bytes)
        && !plain_bytes(bytes).is_ok_and(|text| is_text(text) && ends_as_text(text));
    match has_zero && !matches!(bytes, [0xFF, 0xFE, _, 0, ..] | [0xFE, 0xFF, 0, ..]) {
        true => parse_binary(bytes, &mut welder),
        false => parse_text(bytes, &mut welder),
    }
}

fn parse_binary(bytes: &[u8], welder: &mut Welder) -> Result<()> {
    let size = bytes.len();
    let Some((&[.., a, b, c, d], body)) = bytes.split_first_chunk::<HEADER_BYTES>() else {
        return Err(Error::Format(format!("byte {size}: the file ends inside its header")));
    };
    welder.mesh.read_frame(&bytes[..HEADER_BYTES]);
    let claimed = u32::from_le_bytes([a, b, c, d]);
    require_claim("byte 80", 0, claimed.into())?;
    let (mut triangles, rest) = body.as_chunks::<TRIANGLE_BYTES>();
    let is_padding = |bytes: &[u8]| bytes.iter().all(|&byte| byte == bytes[0] || byte <= b' ');
    while let [before @ .., last] = triangles
        && triangles.len() > claimed as usize
        && is_padding(last)
    {
        triangles = before;
    }
    // A program that streams its triangles leaves the count at 0. Then only a cut triangle shows.
    if triangles.len() != claimed as usize && (claimed > 0 || !is_padding(rest)) {
        let cause = format!("the file ends after {} triangles", triangles.len());
        return Err(Error::Format(format!("byte {size}: {cause}, but its header has {claimed}")));
    }
    for triangle in triangles {
        let (numbers, _) = triangle.as_chunks::<4>();
        welder.mesh.start_polygon();
        // The first three numbers are the normal.
        for &corner in &numbers.as_chunks::<3>().0[1..] {
            welder.add_corner(corner.map(|number| f32::from_le_bytes(number).into()))?;
        }
    }
    Ok(())
}

fn parse_text(bytes: &[u8], welder: &mut Welder) -> Result<()> {
    let mut text = Text::new(bytes, welder.mesh.run)?;
    let (mut closed, mut corners) = (false, 0);
    while text.next_line()? {
        while let Some(word) = text.word() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            let starts = |keyword: &str| {
                word.get(..keyword.len())
                    .is_some_and(|w| w.eq_ignore_ascii_case(keyword.as_bytes()))
            };
            closed = starts("endsolid");
            if is("vertex") {
                welder.mesh.read_frame(text.passed());
                welder.add_corner(text.position()?)?;
                corners += 1;
            } else if is("endloop") && corners < 3 {
                return Err(text.error(format_args!("a facet has {corners} vertices")));
            } else if is("facet") || is("loop") {
                welder.mesh.start_polygon();
                corners = 0;
            } else if is("normal") {
                (0..3).for_each(|_| _ = text.word());
            } else if closed || starts("solid") || is("color") {
                break;
            } else if !(is("outer") || is("endloop") || is("endfacet")) {
                return Err(text.expected("a keyword of STL", Some(word)));
            }
        }
    }
    if closed { Ok(()) } else { Err(text.error("the file ends before \"endsolid\"")) }
}

struct Welder<'a, 'b> {
    mesh: &'a mut Builder<'b>,
    /// Many tables, since growing a single one would keep a cancel waiting.
    numbers: Vec<HashMap<[u64; 3], u32>>,
}

impl<'a, 'b> Welder<'a, 'b> {
    fn new(mesh: &'a mut Builder<'b>) -> Self {
        mesh.extra_vertex_bytes = 40;
        Self { mesh, numbers: vec![HashMap::new(); 256] }
    }

    fn add_corner(&mut self, position: [f64; 3]) -> Result<()> {
        // Adding 0 turns −0 into 0.
        let key = position.map(|coordinate| (coordinate + 0.0).to_bits());
        let mix = |hash: u64, bits: u64| {
            (hash.rotate_left(29) ^ bits).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        let table = &mut self.numbers[(key.into_iter().fold(0, mix) >> 56) as usize];
        table.try_reserve(1).map_err(|error| Error::OutOfMemory(error.to_string()))?;
        let next = self.mesh.vertex_count() as u32;
        let vertex = *table.entry(key).or_insert(next);
        if vertex == next {
            self.mesh.add_vertex(position)?;
        }
        self.mesh.add_corner(vertex)
    }
}
