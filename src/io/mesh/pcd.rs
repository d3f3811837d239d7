//! The Point Cloud Library's format: text, binary or compressed. The crate pcd-rs allocates whatever
//! a header claims, which would let a damaged file abort the host.

use super::builder::{Builder, require_claim};
use super::scalar::Scalar;
use crate::base::{Error, Result, Run, memory};
use crate::io::text::{self, Text, check_now_and_then};

const MOST_FIELDS: usize = 10_000;
/// LZF turns 3 bytes into at most 264.
const MOST_EXPANSION: usize = 88;

struct PcdHeader {
    points: usize,
    /// The type of each field, and how many values it has.
    fields: Vec<(Scalar, usize)>,
    /// The fields x, y and z.
    axes: [usize; 3],
    encoding: Vec<u8>,
}

pub(super) fn parse(bytes: &[u8], mesh: &mut Builder) -> Result<()> {
    let mut text = Text::new(bytes, mesh.run)?;
    let header = PcdHeader::parse(&mut text)?;
    let fault = |cause: &str| Error::Format(format!("byte {}: {cause}", bytes.len()));
    let (body, size) =
        (text.binary_body(), header.points.saturating_mul(header.bytes_before(None)));
    let ends_early = || fault("the file ends before all that its header lists");
    match &header.encoding[..] {
        b"ascii" => read_text(&header, &mut text, mesh),
        b"binary" => read_binary(&header, body.get(..size).ok_or_else(ends_early)?, false, mesh),
        b"binary_compressed" => {
            let (&[a, b, c, d, ..], rest) = body.split_first_chunk::<8>().ok_or_else(ends_early)?;
            let packed = rest.get(..u32::from_le_bytes([a, b, c, d]) as usize);
            let unpacked = unpack(packed.ok_or_else(ends_early)?, size, mesh.run)?;
            let unpacked = unpacked.ok_or_else(|| fault("the compressed data are damaged"))?;
            mesh.held_bytes += size;
            read_binary(&header, &unpacked, true, mesh)
        }
        other => Err(text.expected("ascii, binary or binary_compressed", Some(other))),
    }
}

impl PcdHeader {
    fn parse(text: &mut Text) -> Result<Self> {
        let (mut names, mut sizes, mut types, mut counts) = (vec![], vec![], vec![], vec![]);
        let (mut width, mut height, mut points) = (0, 1, None);
        let encoding = loop {
            text.require_line("the keyword DATA")?;
            let keyword = text.word().unwrap_or_default();
            let mut words = || std::iter::from_fn(|| text.word()).take(MOST_FIELDS).collect();
            match &keyword[..keyword.len().min(16)].to_ascii_uppercase()[..] {
                b"FIELDS" | b"COLUMNS" => names = words(),
                b"SIZE" => sizes = words(),
                b"TYPE" => types = words(),
                b"COUNT" => counts = words(),
                b"WIDTH" => width = text.count("the width")?,
                b"HEIGHT" => height = text.count("the height")?,
                b"POINTS" => points = Some(text.count("the number of points")?),
                b"VERSION" | b"VIEWPOINT" => {}
                b"DATA" => break text.word().unwrap_or_default().to_ascii_lowercase(),
                _ => return Err(text.expected("a keyword of PCD", Some(keyword))),
            }
        };
        let points = points.unwrap_or(width.saturating_mul(height));
        require_claim(&text.place(), points, 0)?;
        let field = |at: usize| {
            let count = counts.get(at).map_or(Some(1), |count| text::count(count))?;
            let size = text::count(sizes.get(at)?).filter(|size| [1, 2, 4, 8].contains(size))?;
            let scalar = match (&types.get(at)?.to_ascii_uppercase()[..], size as usize) {
                (b"F", size @ (4 | 8)) => Scalar::Float(size),
                (b"I", size) => Scalar::Signed(size),
                (b"U", size) => Scalar::Unsigned(size),
                _ => return None,
            };
            (1..=MOST_FIELDS as u64).contains(&count).then_some((scalar, count as usize))
        };
        let fields = (0..names.len()).map(field).collect::<Option<_>>();
        let fields = fields.ok_or_else(|| text.error("SIZE, TYPE and COUNT do not fit FIELDS"))?;
        let axis = |name: &[u8]| names.iter().position(|field| field.eq_ignore_ascii_case(name));
        let [Some(x), Some(y), Some(z)] = [axis(b"x"), axis(b"y"), axis(b"z")] else {
            return Err(text.error("FIELDS must have x, y and z"));
        };
        Ok(Self { points: points as usize, fields, axes: [x, y, z], encoding })
    }

    /// The bytes of one point that come before `field`, or all of them.
    fn bytes_before(&self, field: Option<usize>) -> usize {
        let before = &self.fields[..field.unwrap_or(self.fields.len())];
        before.iter().map(|(scalar, count)| scalar.size() * count).sum()
    }
}

fn read_text(header: &PcdHeader, text: &mut Text, mesh: &mut Builder) -> Result<()> {
    for point in 1..=header.points {
        text.require_line(format_args!("point {point} of {}", header.points))?;
        let mut position = [0.0; 3];
        for (field, &(_, count)) in header.fields.iter().enumerate() {
            for _ in 0..count {
                let value = text.number("a number")?;
                if let Some(axis) = header.axes.iter().position(|&axis| axis == field) {
                    position[axis] = value;
                }
            }
        }
        mesh.add_vertex(position)?;
    }
    if text.next_line()? { Err(text.error("more data than the header lists")) } else { Ok(()) }
}

/// Compressed files hold all of one field, and then all of the next.
fn read_binary(header: &PcdHeader, body: &[u8], by_field: bool, mesh: &mut Builder) -> Result<()> {
    let columns = header.axes.map(|field| {
        let ((scalar, count), before) = (header.fields[field], header.bytes_before(Some(field)));
        match by_field {
            true => (scalar, before * header.points, scalar.size() * count),
            false => (scalar, before, header.bytes_before(None)),
        }
    });
    (0..header.points).try_for_each(|point| {
        check_now_and_then(point, mesh.run)?;
        mesh.add_vertex(columns.map(|(scalar, first, step)| {
            scalar.decode(&body[first + point * step..][..scalar.size()], false)
        }))
    })
}

/// The `size` bytes that LZF has packed, unless they are damaged.
fn unpack(mut packed: &[u8], size: usize, run: &Run) -> Result<Option<Vec<u8>>> {
    if size / MOST_EXPANSION > packed.len() {
        return Ok(None);
    }
    run.require_memory("reading it", (packed.len() + size) as f64)?;
    let mut bytes = memory::with_capacity(size)?;
    let copy_piece = |packed: &mut &[u8], bytes: &mut Vec<u8>| {
        let mut next = || packed.split_off_first().map(|&byte| usize::from(byte));
        let control = next()?;
        let length = match control >> 5 {
            0 => control + 1,
            7 => 9 + next()?,
            short => 2 + short,
        };
        (bytes.len() + length <= size).then_some(())?;
        if control < 32 {
            bytes.extend_from_slice(packed.split_off(..length)?);
        } else {
            let from = bytes.len().checked_sub(((control & 31) << 8) + next()? + 1)?;
            (from..from + length).for_each(|at| bytes.push(bytes[at]));
        }
        Some(())
    };
    for piece in 0.. {
        check_now_and_then(piece, run)?;
        if copy_piece(&mut packed, &mut bytes).is_none() {
            break;
        }
    }
    Ok((bytes.len() == size).then_some(bytes))
}
