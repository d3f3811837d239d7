//! The body of a PLY file, as text or in either byte order.

use std::ops::Range;

use super::builder::{Builder, vertex_among};
use super::paint::Paint;
use super::ply_header::{Element, Encoding, PlyHeader, Role};
use super::scalar::Scalar;
use crate::base::{Error, Result, UNMATCHED, memory};
use crate::io::text::{Text, check_now_and_then};

pub(super) fn parse(bytes: &[u8], mesh: &mut Builder) -> Result<()> {
    let mut text = Text::new(bytes, mesh.run)?;
    let header = PlyHeader::parse(&mut text, bytes)?;
    mesh.paint(|paint| {
        header.textures.iter().for_each(|name| paint.add_texture(name.clone()));
        Ok(())
    })?;
    mesh.read_frame(text.passed());
    let Encoding::Binary { big_endian } = header.encoding else {
        return read_elements(&header, &mut text, mesh);
    };
    let rest = text.binary_body();
    read_elements(&header, &mut Binary { rest, size: bytes.len(), big_endian }, mesh)
}

trait PlyBody {
    fn start_item(&mut self, element: &Element, item: u64) -> Result<()>;
    fn value(&mut self, scalar: Scalar) -> Result<f64>;
    fn has_more(&mut self) -> Result<bool>;
    fn fault(&self, cause: &str) -> Error;
}

fn read_elements(header: &PlyHeader, body: &mut impl PlyBody, mesh: &mut Builder) -> Result<()> {
    let vertices = header.vertex_count();
    let (mut values_read, mut extras) = (0, Extras::default());
    // Every other item uses up some of the file, so no count can keep this loop going.
    for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
        for item in 0..element.count {
            body.start_item(element, item)?;
            let (mut position, first_face) = ([0.0; 3], mesh.face_count());
            extras.clear();
            for property in &element.properties {
                let length = property.length.map_or(Ok(1.0), |scalar| body.value(scalar))?;
                if !(length >= 0.0 && length == (length as u64) as f64) {
                    return Err(body.fault(&format!("a list has the length {length}")));
                }
                let mut strip = Strip::default();
                mesh.start_polygon();
                for _ in 0..length as u64 {
                    let value = body.value(property.scalar)?;
                    let vertex = || vertex_among(value, vertices).map_err(|why| body.fault(&why));
                    match property.role {
                        Role::Coordinate(axis) => position[axis] = value,
                        Role::Polygon => mesh.add_corner(vertex()?)?,
                        Role::Strips if value == -1.0 => strip = Strip::default(),
                        Role::Strips => strip.add_corner(vertex()?, mesh)?,
                        Role::Unused => {}
                        role => {
                            mesh.paint(|paint| extras.add(role, property.scalar, value, paint))?
                        }
                    }
                    values_read += 1;
                    check_now_and_then(values_read, mesh.run)?;
                }
            }
            if element.name == "vertex" {
                mesh.add_vertex(position)?;
                mesh.paint(|paint| extras.paint_vertex(item as usize, paint))?;
            } else {
                let faces = first_face..mesh.face_count();
                mesh.paint(|paint| extras.paint_faces(faces, paint))?;
            }
            check_now_and_then(item as usize, mesh.run)?;
        }
    }
    match body.has_more()? {
        true => Err(body.fault("more data than the header lists")),
        false => Ok(()),
    }
}

/// What the vertex or the face in hand has beside its geometry.
#[derive(Default)]
struct Extras {
    /// The fourth stands in for an alpha, and gives the least scale.
    colour: [Option<f64>; 4],
    uv: [Option<f64>; 2],
    texture: Option<f64>,
    /// The points in the atlas of its corners.
    points: Vec<u32>,
}

impl Extras {
    fn clear(&mut self) {
        (self.colour, self.uv, self.texture) = Default::default();
        self.points.clear();
    }

    fn add(&mut self, role: Role, scalar: Scalar, value: f64, paint: &mut Paint) -> Result<()> {
        match role {
            Role::Colour(channel) => {
                self.colour[channel] = Some(value);
                // Whole numbers go up to 255 at least, however dark the mesh is.
                self.colour[3] = Some(if matches!(scalar, Scalar::Float(_)) { 1.0 } else { 255.0 });
            }
            Role::Uv(axis) => self.uv[axis] = Some(value),
            Role::TextureNumber => self.texture = Some(value),
            _ => match self.uv[0].take() {
                None => self.uv[0] = Some(value),
                Some(u) => {
                    memory::reserve(&mut self.points, 1)?;
                    self.points.push(paint.point_count().try_into().unwrap_or(UNMATCHED));
                    paint.add_point([u, value])?;
                }
            },
        }
        Ok(())
    }

    fn paint_vertex(&self, vertex: usize, paint: &mut Paint) -> Result<()> {
        if let [Some(u), Some(v)] = self.uv {
            paint.set_vertex_point(vertex, [u, v])?;
        }
        paint.colour_vertex(vertex, &self.colour.map(|x| x.unwrap_or(f64::NAN)))
    }

    fn paint_faces(&self, faces: Range<usize>, paint: &mut Paint) -> Result<()> {
        if let Some(number) = self.texture {
            paint.set_material(
                faces.clone(),
                if number >= 0.0 { number as u32 } else { UNMATCHED },
            )?;
        }
        paint.colour_faces(faces.clone(), &self.colour.map(|x| x.unwrap_or(f64::NAN)))?;
        paint.set_polygon_points(faces, &self.points)
    }
}

#[derive(Default)]
struct Strip {
    latest: [u32; 2],
    corners: usize,
}

impl Strip {
    fn add_corner(&mut self, c: u32, mesh: &mut Builder) -> Result<()> {
        let [a, b] = self.latest;
        *self = Self { latest: [b, c], corners: self.corners + 1 };
        // Strips turn by repeating a vertex, and every other triangle is listed clockwise.
        match self.corners >= 3 && a != b && b != c && a != c {
            true => mesh.add_triangle(if self.corners % 2 == 1 { [a, b, c] } else { [b, a, c] }),
            false => Ok(()),
        }
    }
}

impl PlyBody for Text<'_> {
    fn start_item(&mut self, element: &Element, item: u64) -> Result<()> {
        self.require_line(format_args!("{} {} of {}", element.name, item + 1, element.count))
    }

    fn value(&mut self, _: Scalar) -> Result<f64> {
        self.number("a number")
    }

    fn has_more(&mut self) -> Result<bool> {
        self.next_line()
    }

    fn fault(&self, cause: &str) -> Error {
        self.error(cause)
    }
}

struct Binary<'a> {
    rest: &'a [u8],
    size: usize,
    big_endian: bool,
}

impl PlyBody for Binary<'_> {
    fn start_item(&mut self, _: &Element, _: u64) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn value(&mut self, scalar: Scalar) -> Result<f64> {
        let Some((bytes, rest)) = self.rest.split_at_checked(scalar.size()) else {
            return Err(self.fault("the file ends before all that its header lists"));
        };
        self.rest = rest;
        Ok(scalar.decode(bytes, self.big_endian))
    }

    fn has_more(&mut self) -> Result<bool> {
        // Some programs end the file with a line end or padding.
        Ok(self.rest.iter().any(|&byte| byte > b' '))
    }

    fn fault(&self, cause: &str) -> Error {
        Error::Format(format!("byte {}: {cause}", self.size - self.rest.len()))
    }
}
