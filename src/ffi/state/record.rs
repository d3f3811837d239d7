//! The result that a solver holds.

use std::ffi::CString;
use std::path::PathBuf;
use std::sync::Arc;

use crate::base::{NamedArray, Recorded, Values};
use crate::ffi::pointers::c_string;
use crate::shapes::PreparedShape;

#[derive(Default)]
pub struct Record {
    /// Each with its name for C.
    pub fields: Vec<(CString, NamedArray)>,
    pub shape: Option<Arc<PreparedShape>>,
}

impl Record {
    /// A result whose only field, or part, is called `name`.
    pub fn named(name: &str, value: impl Recorded) -> Self {
        let arrays = value.into_arrays(name).into_iter();
        let fields = arrays.map(|array| (c_string(array.name.as_str()), array)).collect();
        Self { fields, shape: None }
    }

    /// With one more field, which is a text.
    pub fn with_text(mut self, name: &str, text: String) -> Self {
        let array = NamedArray { name: name.into(), shape: Vec::new(), values: Values::Text(text) };
        self.fields.push((c_string(name), array));
        self
    }

    /// The bytes `paths`, in which each ends with a NUL. A file's name may hold any other byte.
    pub fn of_paths(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let ended = |path: PathBuf| [path.as_os_str().as_encoded_bytes(), b"\0"].concat();
        Self::named("paths", paths.into_iter().flat_map(ended).collect::<Vec<u8>>())
    }

    pub fn of_prepared(shape: PreparedShape) -> Self {
        let record = Self::named("report", shape.report());
        Self { shape: Some(Arc::new(shape)), ..record }
    }
}

impl<T: Recorded> From<T> for Record {
    fn from(result: T) -> Self {
        Self::named("", result)
    }
}
