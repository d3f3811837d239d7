//! A result as a list of named arrays, which a front end can read without knowing the job.

use super::choice::NamedChoice;
use super::matrix::Matrix;

/// What the entries of an array are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Real,
    Count,
    Index,
    Flag,
    Byte,
}

/// The type of a result's field, from which its C++ and Python types are generated.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldType {
    Scalar(Entry),
    Vector(Entry),
    /// A list of rows of this length.
    Rows(Entry, usize),
    Matrix(Entry),
    /// A list of square real matrices of one size, which cross as a row each.
    Matrices,
    /// A list of vectors, which cross one after another. The field `sizes` has their lengths.
    Lists(Entry),
    /// The name of an enum, and of its variants.
    Choice(&'static str, &'static [&'static str]),
    Part(Schema),
    /// A list of structs.
    Parts(Schema),
}

/// A struct of [`record!`].
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    pub name: &'static str,
    pub help: &'static str,
    pub fields: Vec<SchemaField>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SchemaField {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: FieldType,
}

/// The entries of an array, row by row.
pub enum Values {
    Reals(Vec<f64>),
    Counts(Vec<u64>),
    Indices(Vec<u32>),
    Flags(Vec<bool>),
    Bytes(Vec<u8>),
    Text(String),
}

/// A scalar, a vector or a matrix.
pub struct NamedArray {
    /// Such as "map", or "reverse.map" in a part.
    pub name: String,
    pub shape: Vec<usize>,
    pub values: Values,
}

/// A type that a result, or a field of one, can have.
pub trait Recorded {
    fn field_type() -> FieldType;

    /// The arrays of a field called `name`, which is empty for the result itself.
    fn into_arrays(self, name: &str) -> Vec<NamedArray>;
}

/// The name of `field` in the part called `part`.
pub fn field_name(part: &str, field: &str) -> String {
    if part.is_empty() { field.into() } else { format!("{part}.{field}") }
}

fn one(name: &str, shape: &[usize], values: Values) -> Vec<NamedArray> {
    vec![NamedArray { name: name.into(), shape: shape.to_vec(), values }]
}

macro_rules! recorded {
    ($([$($generics:tt)*] $type:ty: $field_type:expr, |$value:ident, $name:ident| $arrays:expr;)+) => {$(
        impl<$($generics)*> Recorded for $type {
            fn field_type() -> FieldType {
                $field_type
            }

            fn into_arrays(self, $name: &str) -> Vec<NamedArray> {
                let $value = self;
                $arrays
            }
        }
    )+};
}

macro_rules! recorded_entries {
    ($($type:ty: $entry:ident in $values:ident),+) => {$(recorded! {
        [] $type: FieldType::Scalar(Entry::$entry),
            |value, name| one(name, &[], Values::$values(vec![value]));
        [] Vec<$type>: FieldType::Vector(Entry::$entry),
            |all, name| one(name, &[all.len()], Values::$values(all));
        [] Vec<Vec<$type>>: FieldType::Lists(Entry::$entry),
            |lists, name| lists.concat().into_arrays(name);
        [const N: usize] Vec<[$type; N]>: FieldType::Rows(Entry::$entry, N),
            |rows, name| one(name, &[rows.len(), N], Values::$values(rows.into_flattened()));
        [] Matrix<$type>: FieldType::Matrix(Entry::$entry),
            |all, name| one(name, &[all.rows(), all.cols()], Values::$values(all.into_values()));
    })+};
}

recorded_entries!(
    f64: Real in Reals, u64: Count in Counts, u32: Index in Indices, bool: Flag in Flags,
    u8: Byte in Bytes
);

recorded! {
    [] usize: u64::field_type(), |count, name| (count as u64).into_arrays(name);
    [] Option<f64>: f64::field_type(), |value, name| value.unwrap_or(f64::NAN).into_arrays(name);
    [] Vec<Matrix>: FieldType::Matrices, |all, name| {
        let shape = [all.len(), all.first().map_or(0, |first| first.values().len())];
        one(name, &shape, Values::Reals(all.into_iter().flat_map(Matrix::into_values).collect()))
    };
    [T: NamedChoice] T: FieldType::Choice(T::TYPE_NAME, T::VARIANT_NAMES),
        |choice, name| one(name, &[], Values::Text(choice.to_string()));
}

/// A struct of [`record!`] that results hold lists of. Its fields are scalars, choices, or vectors of
/// one length, and each becomes one array with an entry or a row for each struct, or a text with a line.
pub trait Listed: Recorded + Default {}

impl<T: Listed> Recorded for Vec<T> {
    fn field_type() -> FieldType {
        let FieldType::Part(schema) = T::field_type() else { unreachable!("a list of structs") };
        FieldType::Parts(schema)
    }

    fn into_arrays(self, name: &str) -> Vec<NamedArray> {
        let count = self.len();
        // An empty list still has the names and the types of its columns.
        let mut columns = T::default().into_arrays(name);
        for (row, item) in self.into_iter().enumerate() {
            for (column, array) in columns.iter_mut().zip(item.into_arrays(name)) {
                if row == 0 {
                    *column = array;
                } else {
                    column.values.append(array.values);
                }
            }
        }
        for column in &mut columns {
            column.shape.insert(0, count);
            column.values.truncate(column.shape.iter().product());
        }
        columns
    }
}

impl Values {
    fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Reals(all), Self::Reals(more)) => all.extend(more),
            (Self::Counts(all), Self::Counts(more)) => all.extend(more),
            (Self::Indices(all), Self::Indices(more)) => all.extend(more),
            (Self::Flags(all), Self::Flags(more)) => all.extend(more),
            (Self::Text(all), Self::Text(more)) => all.extend(["\n", &more]),
            _ => unreachable!("the fields of a listed struct are numbers and choices"),
        }
    }

    fn truncate(&mut self, length: usize) {
        match self {
            Self::Reals(all) => all.truncate(length),
            Self::Counts(all) => all.truncate(length),
            Self::Indices(all) => all.truncate(length),
            Self::Flags(all) => all.truncate(length),
            Self::Text(lines) if length == 0 => lines.clear(),
            Self::Bytes(_) | Self::Text(_) => {}
        }
    }
}

/// Declares the struct of a result. Its `pub` fields reach every front end under their names, with
/// their documentation. Private fields come last, after `private:`.
macro_rules! record {
    (
        $(#[doc = $summary:literal])+
        $(#[derive($($derived:ident),+)])?
        pub struct $name:ident {
            $($(#[doc = $help:literal])+ pub $field:ident: $type:ty,)+
            $(private: $($visibility:vis $hidden:ident: $hidden_type:ty,)+)?
        }
    ) => {
        $(#[doc = $summary])+
        $(#[derive($($derived),+)])?
        pub struct $name {
            $($(#[doc = $help])+ pub $field: $type,)+
            $($($visibility $hidden: $hidden_type,)+)?
        }

        impl $crate::base::Recorded for $name {
            fn field_type() -> $crate::base::FieldType {
                $crate::base::FieldType::Part($crate::base::Schema {
                    name: stringify!($name),
                    help: concat!($($summary),+).trim(),
                    fields: vec![$($crate::base::SchemaField {
                        name: stringify!($field),
                        help: concat!($($help),+).trim(),
                        kind: <$type as $crate::base::Recorded>::field_type(),
                    }),+],
                })
            }

            fn into_arrays(self, name: &str) -> Vec<$crate::base::NamedArray> {
                let mut arrays = Vec::new();
                $(let field = $crate::base::field_name(name, stringify!($field));
                arrays.extend($crate::base::Recorded::into_arrays(self.$field, &field));)+
                arrays
            }
        }
    };
}
pub(crate) use record;
