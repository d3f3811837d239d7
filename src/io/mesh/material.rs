//! Materials, and the `.mtl` files in which OBJ keeps them.

use std::io::{self, Write};
use std::path::{Path, PathBuf, absolute};

use crate::base::{Result, Run, invalid};
use crate::io::file::load;
use crate::io::outputs::folder_of;
use crate::io::text;

/// Libraries of thousands of materials are smaller, so a larger file is something else.
const MOST_LIBRARY_BYTES: u64 = 4 << 20;
const TEXTURE: &str = "map_Kd";
/// Beside those that start with `map_`, these statements name a file.
const OTHER_MAPS: [&str; 5] = ["bump", "disp", "decal", "refl", "norm"];

/// What some faces are made of: a material of OBJ, or a texture of PLY.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Material {
    pub(super) name: String,
    library: Option<PathBuf>,
    /// The lines of its definition, each apart from the file that it ends with.
    statements: Vec<(String, Option<PathBuf>)>,
}

impl Material {
    /// The material that shows the image at `texture`.
    pub fn textured(texture: impl Into<PathBuf>) -> Self {
        let statements = vec![("Kd 1 1 1".into(), None), (TEXTURE.into(), Some(texture.into()))];
        Self { name: "texture".into(), library: None, statements }
    }

    pub(super) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Its name in an OBJ file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The image that gives its colour, if there is one.
    pub fn texture(&self) -> Option<&Path> {
        let is_texture = |words: &str| first_word(words).0.eq_ignore_ascii_case(TEXTURE);
        self.statements.iter().find(|(words, _)| is_texture(words))?.1.as_deref()
    }

    /// The `.mtl` file that defines it, and the images that it uses.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.library.as_deref().into_iter().chain(self.images())
    }

    pub(super) fn images(&self) -> impl Iterator<Item = &Path> {
        self.statements.iter().filter_map(|(_, file)| file.as_deref())
    }

    /// Fails if the name of an image cannot stand on a line of text.
    pub(super) fn require_plain_names(&self) -> Result<()> {
        let is_plain = |name: &str| !name.is_empty() && !name.contains(char::is_control);
        match self.images().find(|file| !file.to_str().is_some_and(is_plain)) {
            Some(file) => Err(invalid!("the texture {file:?} needs a name of one line, in UTF-8")),
            None => Ok(()),
        }
    }

    /// Writes its definition into a library, which calls each image by its `name_of`.
    pub(super) fn write(
        &self,
        file: &mut dyn Write,
        name_of: impl Fn(&Path) -> String,
    ) -> io::Result<()> {
        writeln!(file, "newmtl {}", self.name)?;
        if self.statements.is_empty() {
            writeln!(file, "Kd 0.67 0.67 0.67")?;
        }
        self.statements.iter().try_for_each(|(words, image)| match image {
            Some(image) => writeln!(file, "{words} {}", name_of(image)),
            None => writeln!(file, "{words}"),
        })
    }
}

/// Fills in `materials` from the library or libraries that the mesh at `mesh` calls `names`. A mesh
/// is often passed on without them, so one that cannot be read is no error.
pub(super) fn define(
    materials: &mut [Material],
    names: &str,
    mesh: &Path,
    run: &Run,
) -> Result<()> {
    let whole = find(names, mesh);
    let libraries = match whole.is_file() {
        true => vec![whole],
        false => names.split_whitespace().map(|name| find(name, mesh)).collect(),
    };
    for library in libraries {
        run.check()?;
        if library.metadata().is_ok_and(|about| about.len() <= MOST_LIBRARY_BYTES)
            && let Ok(bytes) = load(&library, run)
            && let Ok(bytes) = text::plain_bytes(&bytes)
        {
            read_library(materials, bytes, &library, run)?;
        }
    }
    run.check()
}

fn read_library(materials: &mut [Material], bytes: &[u8], path: &Path, run: &Run) -> Result<()> {
    let mut current = None;
    for (step, line) in bytes.split(|byte| b"\r\n".contains(byte)).enumerate() {
        text::check_now_and_then(step, run)?;
        let line = name_in(line);
        let (keyword, rest) = first_word(&line);
        let keyword = keyword.to_ascii_lowercase();
        if keyword == "newmtl" {
            current = materials.iter().position(|own| own.name == rest && own.library.is_none());
            current.into_iter().for_each(|at| materials[at].library = Some(path.into()));
        } else if let Some(at) = current.filter(|_| keyword.starts_with(char::is_alphabetic)) {
            let is_map = keyword.starts_with("map_") || OTHER_MAPS.contains(&keyword.as_str());
            let name = if is_map { after_options(rest) } else { "" };
            if !(is_map && name.is_empty()) {
                let words = line[..line.len() - name.len()].trim_end().into();
                materials[at].statements.push((words, is_map.then(|| find(name, path))));
            }
        }
    }
    Ok(())
}

/// What follows options such as `-s 2 2 1 -clamp on`.
fn after_options(mut words: &str) -> &str {
    while words.starts_with('-') && words.contains(char::is_whitespace) {
        words = first_word(first_word(words).1).1;
        while let (word, rest) = first_word(words)
            && word.parse::<f64>().is_ok()
        {
            words = rest;
        }
    }
    words
}

fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

/// The name at the start of `rest`. It ends with the line, and may hold blanks, or a `#` as in
/// 3ds Max's "Material #25".
pub(super) fn name_in(rest: &[u8]) -> String {
    let line = rest.split(|byte| b"\r\n\0\x1A".contains(byte)).next().unwrap_or_default();
    let line = String::from_utf8_lossy(line).replace(char::is_control, " ");
    line.split(" # ").next().unwrap_or_default().trim().into()
}

/// The file that the one at `holder` calls `name`. Files name others by where they lay on their
/// author's machine, so one that is not there is looked for beside `holder`.
pub(super) fn find(name: &str, holder: &Path) -> PathBuf {
    let (name, folder) = (name.trim_matches('"').replace('\\', "/"), folder_of(holder));
    let named = folder.join(&name);
    let beside = folder.join(name.rsplit('/').next().unwrap_or_default());
    let found = if !named.is_file() && beside.is_file() { beside } else { named };
    absolute(&found).unwrap_or(found)
}
