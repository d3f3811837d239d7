//! The one table of option names, defaults and help, which every front end reads.

use std::sync::Arc;

use super::{Metric, Mirror, Options, Protocol, Scale, Strategy};
use crate::base::{Matching, Matrix, Result, invalid};
use crate::energy::EnergyKind;
use crate::geometry::Kernel;

/// A value for [`Options::set`].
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
    /// A target, or [`UNMATCHED`](crate::UNMATCHED), for each source node.
    Map(Vec<u32>),
}

/// What an option takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OptionKind {
    /// One of these names.
    Choice(&'static [&'static str]),
    /// A whole number.
    Count,
    /// A real number.
    Number,
    /// True or false.
    Flag,
    /// A matrix of reals.
    Matrix,
    /// k×2 indices.
    Pairs,
    /// An index for each source node.
    Map,
}

/// One row of [`OPTIONS`].
pub struct OptionSpec {
    /// The name in every front end.
    pub name: &'static str,
    /// What it takes.
    pub kind: OptionKind,
    /// The default, in words.
    pub default: &'static str,
    /// What it does.
    pub help: &'static str,
    assign: fn(&mut Options, OptionValue) -> Option<()>,
}

/// A type that a field of [`Options`] has.
trait Field: Sized {
    const KIND: OptionKind;
    fn parse(value: OptionValue) -> Option<Self>;
}

macro_rules! field {
    ($($type:ty: $kind:expr, $($pattern:pat => $result:expr),+;)+) => {$(
        impl Field for $type {
            const KIND: OptionKind = $kind;
            fn parse(value: OptionValue) -> Option<Self> {
                match value {
                    $($pattern => $result,)+
                    _ => None,
                }
            }
        }
    )+};
}

macro_rules! choice_fields {
    ($($type:ty),+) => {
        field! {$(
            $type: OptionKind::Choice(<$type>::NAMES),
                OptionValue::Text(text) => Self::ALL.iter().copied().find(|c| c.name() == text);
        )+}
    };
}

fn whole(number: f64) -> Option<u64> {
    (number >= 0.0 && number.fract() == 0.0 && number < u64::MAX as f64).then_some(number as u64)
}

choice_fields!(Matching, EnergyKind, Strategy, Metric, Kernel, Mirror, Scale, Protocol);
field! {
    f64: OptionKind::Number,
        OptionValue::Number(number) => Some(number),
        OptionValue::Text(text) => text.parse().ok();
    u64: OptionKind::Count,
        OptionValue::Number(number) => whole(number),
        OptionValue::Text(text) => text.parse().ok();
    usize: OptionKind::Count,
        OptionValue::Number(number) => whole(number)?.try_into().ok(),
        OptionValue::Text(text) => text.parse().ok();
    bool: OptionKind::Flag,
        OptionValue::Number(number) => (number == 0.0 || number == 1.0).then_some(number == 1.0),
        OptionValue::Text(text) => text.parse().ok();
    Arc<Matrix>: OptionKind::Matrix, OptionValue::Matrix(matrix) => Some(Arc::new(matrix));
    Vec<[u32; 2]>: OptionKind::Pairs, OptionValue::Pairs(pairs) => Some(pairs);
    Vec<u32>: OptionKind::Map, OptionValue::Map(map) => Some(map);
}

impl<T: Field> Field for Option<T> {
    const KIND: OptionKind = T::KIND;
    fn parse(value: OptionValue) -> Option<Self> {
        match value {
            OptionValue::Text(text) if text == "auto" => Some(None),
            value => T::parse(value).map(Some),
        }
    }
}

const fn kind_of<T: Field>(_: fn(&Options) -> &T) -> OptionKind {
    T::KIND
}

macro_rules! table {
    ($($name:ident = $default:literal: $help:literal,)+) => {
        &[$(OptionSpec {
            name: stringify!($name),
            kind: kind_of(|options| &options.$name),
            default: $default,
            help: $help,
            assign: |options, value| {
                options.$name = match value {
                    OptionValue::Default => Options::default().$name,
                    value => Field::parse(value)?,
                };
                Some(())
            },
        }),+]
    };
}

/// Every option that can be set by name.
pub const OPTIONS: &[OptionSpec] = table! {
    matching = "auto": "Which maps are allowed. For graphs, auto is bijective for equal sizes, else injective",
    energy = "distortion": "How the affinities of matched pairs are compared",
    linear = "none": "n×m cost of sending each source node to each target; +infinity forbids the pair",
    fixed = "none": "k×2 pairs of nodes that the map must hold",
    start = "none": "A map to start from, which may leave nodes unmatched or share targets",
    strategy = "auto": "How a graph match starts: sampled starts in a race, or the convex-to-concave path",
    starts = "auto": "How many starts are tried",
    start_size = "auto": "How many nodes the first round of the race has",
    seed = "0": "Seed of the random starts. One seed gives one result at any thread count",
    threads = "one for each core": "The most threads that work at once. With 1, none is started",
    time_limit = "none": "Seconds after which the best answer so far comes back",
    memory_limit = "what the machine has": "Bytes above which a job is refused",
    tolerance = "from the data": "For partial matching: the difference of affinities at which two pairs stop agreeing",
    candidates = "all pairs": "For points: k×2 pairs of points, the only ones that may be matched",
    candidate_costs = "none": "For points: the descriptor distance of each of the k candidates",
    scale = "auto": "Whether a difference in size counts. auto removes it, except from part to whole",
    protocol = "full": "For shapes: the full method, or the paper's plain one",
    metric = "auto": "For shapes: auto is geodesic for a pair and euclidean for a collection",
    kernel = "auto": "For shapes: the affinity of two samples as a function of their distance",
    samples = "auto": "For shapes: how many points a side the concave solver matches",
    mirror = "auto": "Whether the map may be a mirror image. auto forbids it for a pair of shapes and allows it in a collection",
    landmarks = "none": "For shapes: k×2 pairs of vertices known to correspond",
    part_to_whole = "false": "For shapes: the source is a part of the target, in the same units",
    source_descriptors = "none": "A row of features for each source vertex or point",
    target_descriptors = "none": "A row of features for each target vertex or point",
    draws = "0": "For the convexity bound: how many random directions the sampled estimate draws",
};

impl OptionSpec {
    /// The option called `name`, or an error that lists the names.
    pub fn find(name: &str) -> Result<&'static Self> {
        OPTIONS.iter().find(|spec| spec.name == name).ok_or_else(|| {
            let names: Vec<_> = OPTIONS.iter().map(|spec| spec.name).collect();
            invalid!("unknown option {name:?}; the options are {}", names.join(", "))
        })
    }
}

impl OptionKind {
    /// What the option takes, in words.
    pub fn describe(self) -> String {
        match self {
            Self::Choice(names) => format!("one of {}", names.join(", ")),
            Self::Count => "a whole number, not negative".into(),
            Self::Number => "a number".into(),
            Self::Flag => "true or false".into(),
            Self::Matrix => "a matrix".into(),
            Self::Pairs => "k×2 indices".into(),
            Self::Map => "an index for each source node".into(),
        }
    }
}

impl Options {
    /// Sets the option called `name`. After an error the options are as they were.
    pub fn set(&mut self, name: &str, value: OptionValue) -> Result<()> {
        let spec = OptionSpec::find(name)?;
        let given = match &value {
            OptionValue::Default => "the default".into(),
            OptionValue::Number(number) => number.to_string(),
            OptionValue::Text(text) => format!("{text:?}"),
            OptionValue::Matrix(_) => "a matrix".into(),
            OptionValue::Pairs(_) | OptionValue::Map(_) => "a list of indices".into(),
        };
        let mut changed = self.clone();
        (spec.assign)(&mut changed, value)
            .ok_or_else(|| invalid!("{name} is {given}, but must be {}", spec.kind.describe()))?;
        changed.validate()?;
        *self = changed;
        Ok(())
    }
}
