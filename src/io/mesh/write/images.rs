//! What a written mesh calls its images. Some readers do not look outside the mesh's folder, so an
//! image that lies elsewhere is copied there.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf, absolute};

use crate::base::Result;
use crate::io::file::{failure_at, write_file};
use crate::io::outputs::folder_of;

/// A mesh from a stranger may name any file, and only images are to travel with the result.
const ENDINGS: [&str; 13] =
    ["bmp", "dds", "exr", "gif", "hdr", "jpeg", "jpg", "png", "ppm", "tga", "tif", "tiff", "webp"];

pub(super) struct Images<'a> {
    mesh: &'a Path,
    /// The path of the copy of each that gets one.
    pub copies: BTreeMap<&'a Path, PathBuf>,
}

impl<'a> Images<'a> {
    /// For the mesh file at `mesh`. A copy's name starts with the mesh's, as "diffuse.png" is often taken.
    pub fn new(mesh: &'a Path, images: impl Iterator<Item = &'a Path>) -> Self {
        let (mut copies, mut taken) = (BTreeMap::new(), HashSet::new());
        for image in BTreeSet::from_iter(images) {
            let ending = image.extension().unwrap_or_default();
            let way = way_to(image, mesh);
            let is_outside = way.starts_with("../") || Path::new(&way).is_absolute();
            if is_outside
                && image.is_file()
                && ENDINGS.iter().any(|x| ending.eq_ignore_ascii_case(x))
            {
                let stem = mesh.file_stem().unwrap_or_default().display();
                let mut name = image.file_name().unwrap_or_default().display().to_string();
                while !taken.insert(name.to_lowercase()) {
                    name = format!("{}_{name}", taken.len());
                }
                copies.insert(image, mesh.with_file_name(format!("{stem}_{name}")));
            }
        }
        Self { mesh, copies }
    }

    pub fn copy(&self) -> Result<()> {
        self.copies.iter().try_for_each(|(image, copy)| {
            let mut content = File::open(image).map_err(failure_at(image))?;
            write_file(copy, |file| io::copy(&mut content, file).map(drop))
        })
    }

    pub fn name_of(&self, image: &Path) -> String {
        way_to(self.copies.get(image).map_or(image, |copy| copy), self.mesh)
    }
}

/// What the file at `holder` must call `file`: the way from its folder, so that the two can be
/// moved together.
fn way_to(file: &Path, holder: &Path) -> String {
    let real_folder = |path: &Path| {
        let folder = folder_of(path);
        folder.canonicalize().or_else(|_| absolute(&folder)).unwrap_or(folder)
    };
    let (from, to) = (real_folder(holder), real_folder(file));
    let to = to.join(file.file_name().unwrap_or_default());
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return absolute(file).unwrap_or(to).to_string_lossy().into();
    }
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let steps = up.chain(to.components().skip(shared));
    steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
