//! The header of a PLY file: how its body is encoded, and what it lists.

use super::builder::require_claim;
use super::material::name_in;
use super::scalar::Scalar;
use crate::base::Result;
use crate::io::text::Text;

/// Real headers have tens of lines. Gaussian splats, the longest, have under a hundred.
const MOST_DECLARATIONS: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Ascii,
    Binary { big_endian: bool },
}

/// What a property means to a mesh.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Coordinate(usize),
    Polygon,
    /// Triangle strips, with −1 between them.
    Strips,
    /// Red, green or blue, of a vertex or a face.
    Colour(usize),
    /// A vertex's u or v.
    Uv(usize),
    /// The u and v of each corner of a face.
    CornerUvs,
    /// Which of the textures a face has.
    TextureNumber,
    Unused,
}

pub(super) struct Property {
    /// The type of the length, if this is a list.
    pub length: Option<Scalar>,
    pub scalar: Scalar,
    pub role: Role,
}

pub(super) struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

pub(super) struct PlyHeader {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The names of the images.
    pub textures: Vec<String>,
}

impl PlyHeader {
    /// Reads up to the word `end_header`. `bytes` are all that `text` is made of.
    pub fn parse(text: &mut Text, bytes: &[u8]) -> Result<Self> {
        text.require_line("the keyword ply")?;
        choose(text, "the keyword ply", |word| (word == "ply").then_some(()))?;
        let (mut encoding, mut elements) = (None, Vec::<Element>::new());
        let mut textures = Vec::new();
        for _ in 0..MOST_DECLARATIONS {
            text.require_line("\"end_header\"")?;
            let word = text.word();
            match name(word).as_str() {
                "format" => encoding = Some(choose(text, "a format of PLY", encoding_named)?),
                "element" => elements.push(element(text)?),
                "property" => {
                    let before = || text.error("a property comes before any element");
                    let element = elements.last_mut().ok_or_else(before)?;
                    element.properties.push(property(text, &element.name)?);
                }
                "comment" => {
                    let mut ahead = text.clone();
                    if name(ahead.word()) == "texturefile" {
                        textures.push(name_in(&bytes[ahead.passed().len()..]));
                    }
                }
                "end_header" => {
                    let encoding =
                        encoding.ok_or_else(|| text.error("the header has no format"))?;
                    let header = Self { encoding, elements, textures };
                    return header.require_mesh().map(|()| header).map_err(|why| text.error(why));
                }
                // Passing over a damaged declaration would shift the columns after it.
                escaped if escaped.contains('\\') => {
                    return Err(text.expected("a keyword of PLY", word));
                }
                _ => {}
            }
        }
        Err(text.error(format_args!("no \"end_header\" within {MOST_DECLARATIONS} lines")))
    }

    pub fn vertex_count(&self) -> u64 {
        self.elements.iter().find(|e| e.name == "vertex").map_or(0, |element| element.count)
    }

    fn require_mesh(&self) -> std::result::Result<(), &'static str> {
        if self.elements.iter().filter(|element| element.name == "vertex").count() != 1 {
            return Err("the header must have one element \"vertex\"");
        }
        for element in self.elements.iter().filter(|element| element.count > 0) {
            let has = |role| element.properties.iter().any(|property| property.role == role);
            if element.name == "vertex" && !(0..3).all(|axis| has(Role::Coordinate(axis))) {
                return Err("the element \"vertex\" must have the properties x, y and z");
            } else if element.name == "face" && !has(Role::Polygon) {
                return Err("the element \"face\" must have the list \"vertex_indices\"");
            }
        }
        Ok(())
    }
}

fn element(text: &mut Text) -> Result<Element> {
    let name = name(text.word());
    let count = text.count("the number of items of an element")?;
    let count_of = |wanted| if name == wanted { count } else { 0 };
    require_claim(&text.place(), count_of("vertex"), count_of("face"))?;
    Ok(Element { name, count, properties: Vec::new() })
}

fn property(text: &mut Text, element: &str) -> Result<Property> {
    const WHAT: &str = "a type of PLY";
    let list_or_scalar = |word: &str| match word {
        "list" => Some(None),
        _ => scalar_named(word).map(Some),
    };
    let (length, scalar) = match choose(text, WHAT, list_or_scalar)? {
        Some(scalar) => (None, scalar),
        None => (Some(choose(text, WHAT, scalar_named)?), choose(text, WHAT, scalar_named)?),
    };
    let role = match (element, name(text.word()).as_str(), length) {
        ("vertex", "x", None) => Role::Coordinate(0),
        ("vertex", "y", None) => Role::Coordinate(1),
        ("vertex", "z", None) => Role::Coordinate(2),
        ("face", "vertex_indices" | "vertex_index", Some(_)) => Role::Polygon,
        ("tristrips", "vertex_indices" | "vertex_index", Some(_)) => Role::Strips,
        ("vertex" | "face", "red" | "r" | "diffuse_red", None) => Role::Colour(0),
        ("vertex" | "face", "green" | "g" | "diffuse_green", None) => Role::Colour(1),
        ("vertex" | "face", "blue" | "b" | "diffuse_blue", None) => Role::Colour(2),
        ("vertex", "s" | "u" | "texture_s" | "texture_u", None) => Role::Uv(0),
        ("vertex", "t" | "v" | "texture_t" | "texture_v", None) => Role::Uv(1),
        ("face", "texcoord" | "texcoords", Some(_)) => Role::CornerUvs,
        ("face", "texnumber", None) => Role::TextureNumber,
        _ => Role::Unused,
    };
    Ok(Property { length, scalar, role })
}

fn encoding_named(name: &str) -> Option<Encoding> {
    match name {
        "ascii" => Some(Encoding::Ascii),
        "binary_little_endian" => Some(Encoding::Binary { big_endian: false }),
        "binary_big_endian" => Some(Encoding::Binary { big_endian: true }),
        _ => None,
    }
}

fn scalar_named(name: &str) -> Option<Scalar> {
    Some(match name {
        "char" | "int8" => Scalar::Signed(1),
        "short" | "int16" => Scalar::Signed(2),
        "int" | "int32" => Scalar::Signed(4),
        "int64" => Scalar::Signed(8),
        "uchar" | "uint8" => Scalar::Unsigned(1),
        "ushort" | "uint16" => Scalar::Unsigned(2),
        "uint" | "uint32" => Scalar::Unsigned(4),
        "uint64" => Scalar::Unsigned(8),
        "float" | "float32" => Scalar::Float(4),
        "double" | "float64" => Scalar::Float(8),
        _ => return None,
    })
}

/// What `meaning` makes of the next word, in lower case.
fn choose<T>(text: &mut Text, what: &str, meaning: impl Fn(&str) -> Option<T>) -> Result<T> {
    let word = text.word();
    meaning(&name(word)).ok_or_else(|| text.expected(what, word))
}

/// A word in lower case, short and safe enough to show.
fn name(word: Option<&[u8]>) -> String {
    let word = word.unwrap_or_default();
    word[..word.len().min(40)].to_ascii_lowercase().escape_ascii().to_string()
}
