//! An option's value as a front end gives it, and the types that it can become.

use std::sync::Arc;

use crate::base::{Matrix, NamedChoice};

/// A value for [`Options::set`](crate::Options::set).
#[derive(Clone, Debug)]
pub enum OptionValue {
    /// Back to the default.
    Default,
    /// A number, a count, or 0 or 1 for a flag.
    Number(f64),
    /// A choice, or a number or flag as typed on a command line.
    Text(String),
    /// A matrix of reals.
    Matrix(Matrix),
    /// Pairs of a source and a target node.
    Pairs(Vec<[u32; 2]>),
    /// A target, or `UNMATCHED`, for each source node.
    Map(Vec<u32>),
    /// A row of targets for each source node, padded with `UNMATCHED`.
    Nearest(Matrix<u32>),
}

/// The only pairs of points that may be matched.
#[derive(Clone, Debug, PartialEq)]
pub enum Candidates {
    /// A source and a target each. One whose target is [`UNMATCHED`](crate::UNMATCHED) is skipped.
    Pairs(Vec<[u32; 2]>),
    /// A row of targets for each source, as a k-nearest search gives them, padded with
    /// [`UNMATCHED`](crate::UNMATCHED).
    Nearest(Matrix<u32>),
}

impl Candidates {
    pub(crate) fn count(&self) -> usize {
        match self {
            Self::Pairs(pairs) => pairs.len(),
            Self::Nearest(table) => table.values().len(),
        }
    }
}

impl From<Vec<[u32; 2]>> for Candidates {
    fn from(pairs: Vec<[u32; 2]>) -> Self {
        Self::Pairs(pairs)
    }
}

/// What an option takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OptionKind {
    /// The name of an enum, and of its variants.
    Choice(&'static str, &'static [&'static str]),
    Count,
    /// A count that may need all 64 bits.
    Seed,
    Number,
    Flag,
    Matrix,
    /// Pairs that are known. An empty list is the default.
    Pairs,
    /// The only pairs that are allowed. An empty list allows none.
    Candidates,
    Map,
}

impl OptionKind {
    /// What the option takes, in words.
    pub fn describe(self) -> String {
        match self {
            Self::Choice(_, names) => format!("one of {}", names.join(", ")),
            Self::Count | Self::Seed => "a whole number, not negative".into(),
            Self::Number => "a number".into(),
            Self::Flag => "true or false".into(),
            Self::Matrix => "a matrix".into(),
            Self::Pairs => "k×2 indices".into(),
            Self::Candidates => "k×2 indices, or a row of targets for each source".into(),
            Self::Map => "an index for each source node".into(),
        }
    }
}

impl OptionValue {
    pub(super) fn describe(&self) -> String {
        match self {
            Self::Default => "the default".into(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => format!("{text:?}"),
            Self::Matrix(_) => "a matrix".into(),
            Self::Pairs(_) | Self::Map(_) | Self::Nearest(_) => "a list of indices".into(),
        }
    }
}

/// A type that an option has.
pub(super) trait OptionType: PartialEq + Sized {
    const KIND: OptionKind;
    fn unset() -> Self;
    fn parse(value: OptionValue) -> Option<Self>;
}

macro_rules! option_types {
    ($($type:ty: $kind:ident, $($pattern:pat => $result:expr),+;)+) => {$(
        impl OptionType for $type {
            const KIND: OptionKind = OptionKind::$kind;

            fn unset() -> Self {
                Self::default()
            }

            fn parse(value: OptionValue) -> Option<Self> {
                match value {
                    $($pattern => $result,)+
                    _ => None,
                }
            }
        }
    )+};
}

fn whole(number: f64) -> Option<u64> {
    (number >= 0.0 && number.fract() == 0.0 && number < u64::MAX as f64).then_some(number as u64)
}

option_types! {
    f64: Number,
        OptionValue::Number(number) => Some(number),
        OptionValue::Text(text) => text.parse().ok();
    u64: Seed,
        OptionValue::Number(number) => whole(number),
        OptionValue::Text(text) => text.parse().ok();
    usize: Count,
        OptionValue::Number(number) => whole(number)?.try_into().ok(),
        OptionValue::Text(text) => text.parse().ok();
    bool: Flag,
        OptionValue::Number(number) => (number == 0.0 || number == 1.0).then_some(number == 1.0),
        OptionValue::Text(text) => text.parse().ok();
    Arc<Matrix>: Matrix, OptionValue::Matrix(matrix) => Some(Arc::new(matrix));
    Vec<[u32; 2]>: Pairs, OptionValue::Pairs(pairs) => Some(pairs);
    Vec<u32>: Map, OptionValue::Map(map) => Some(map);
}

impl OptionType for Option<Candidates> {
    const KIND: OptionKind = OptionKind::Candidates;

    fn unset() -> Self {
        None
    }

    fn parse(value: OptionValue) -> Option<Self> {
        match value {
            OptionValue::Pairs(pairs) => Some(Some(Candidates::Pairs(pairs))),
            OptionValue::Nearest(table) => Some(Some(Candidates::Nearest(table))),
            _ => None,
        }
    }
}

impl<T: NamedChoice> OptionType for T {
    const KIND: OptionKind = OptionKind::Choice(T::TYPE_NAME, T::VARIANT_NAMES);

    fn unset() -> Self {
        T::VARIANTS[0]
    }

    fn parse(value: OptionValue) -> Option<Self> {
        let OptionValue::Text(text) = value else { return None };
        let at = T::VARIANT_NAMES.iter().position(|name| name.eq_ignore_ascii_case(&text))?;
        Some(T::VARIANTS[at])
    }
}

impl<T: OptionType> OptionType for Option<T> {
    const KIND: OptionKind = T::KIND;

    fn unset() -> Self {
        None
    }

    fn parse(value: OptionValue) -> Option<Self> {
        match value {
            OptionValue::Text(text) if text.eq_ignore_ascii_case("auto") => Some(None),
            value => T::parse(value).map(Some),
        }
    }
}
