//! Every result as a list of named fields, which a wrapper can read without knowing the job.

use std::ffi::CString;
use std::sync::Arc;

use super::pointers::c_string;
use crate::base::{Error, Matrix, Result, StopReason};
use crate::collection::Collection;
use crate::concavity::ConvexityBound;
use crate::geometry::{Mesh, RepairReport};
use crate::graphs::Match;
use crate::points::PointMatch;
use crate::shapes::{CreaturePair, PreparedShape, RunnerUp, SampledKernel, ShapeMatch, VertexMap};

pub enum Values {
    Reals(Vec<f64>),
    Counts(Vec<u64>),
    Indices(Vec<u32>),
    Flags(Vec<bool>),
    /// With its NUL.
    Text(Vec<u8>),
    Bytes(Vec<u8>),
}

/// A scalar, a vector or a matrix, row by row.
pub struct Array {
    pub shape: Vec<usize>,
    pub values: Values,
}

#[derive(Default)]
pub struct Record {
    pub fields: Vec<(CString, Array)>,
    pub shape: Option<Arc<PreparedShape>>,
}

impl Record {
    fn with(mut self, name: &str, array: impl Into<Array>) -> Self {
        self.fields.push((c_string(name), array.into()));
        self
    }

    /// Adds the fields of `part` as `name.field`.
    fn with_part(self, name: &str, part: impl Into<Self>) -> Self {
        part.into().fields.into_iter().fold(self, |record, (field, array)| {
            record.with(&format!("{name}.{}", field.to_string_lossy()), array)
        })
    }
}

macro_rules! arrays {
    ($($type:ty: $variant:ident),+) => {$(
        impl From<$type> for Array {
            fn from(value: $type) -> Self {
                Self { shape: Vec::new(), values: Values::$variant(vec![value]) }
            }
        }

        impl From<Vec<$type>> for Array {
            fn from(values: Vec<$type>) -> Self {
                Self { shape: vec![values.len()], values: Values::$variant(values) }
            }
        }

        impl<const N: usize> From<Vec<[$type; N]>> for Array {
            fn from(rows: Vec<[$type; N]>) -> Self {
                Self { shape: vec![rows.len(), N], values: Values::$variant(rows.into_flattened()) }
            }
        }

        impl From<Matrix<$type>> for Array {
            fn from(matrix: Matrix<$type>) -> Self {
                let shape = vec![matrix.rows(), matrix.cols()];
                Self { shape, values: Values::$variant(matrix.into_values()) }
            }
        }
    )+};
}

arrays!(f64: Reals, u64: Counts, u32: Indices, bool: Flags, u8: Bytes);

impl From<StopReason> for Array {
    fn from(reason: StopReason) -> Self {
        let values = Values::Text(c_string(reason.name()).into_bytes_with_nul());
        Self { shape: Vec::new(), values }
    }
}

/// A record of a struct's plain fields, under their own names.
macro_rules! record {
    ($result:ident: $($field:ident),+) => {
        Record::default()$(.with(stringify!($field), $result.$field))+
    };
}

impl From<Match> for Record {
    fn from(found: Match) -> Self {
        let gauge = found.gauge.map_or([f64::NAN; 2], |gauge| [gauge.scale, gauge.tolerance]);
        record!(found: map, energy, stop_reason).with("scale", gauge[0]).with("tolerance", gauge[1])
    }
}

impl From<PointMatch> for Record {
    fn from(found: PointMatch) -> Self {
        record!(found: map, energy, stop_reason, scale, tolerance, confidence, mirrored)
    }
}

impl From<ConvexityBound> for Record {
    fn from(bound: ConvexityBound) -> Self {
        record!(bound: bound, log_bound, concave, t, epsilon, probability, log_probability,
            positive, negative, zero, stop_reason)
        .with("estimate", bound.estimate.unwrap_or(f64::NAN))
    }
}

impl From<Mesh> for Record {
    fn from(mesh: Mesh) -> Self {
        record!(mesh: vertices, faces)
    }
}

impl From<SampledKernel> for Record {
    fn from(kernel: SampledKernel) -> Self {
        record!(kernel: matrix, vertices)
    }
}

impl From<CreaturePair> for Record {
    fn from(pair: CreaturePair) -> Self {
        record!(pair: truth).with_part("source", pair.source).with_part("target", pair.target)
    }
}

impl From<RepairReport> for Record {
    fn from(report: RepairReport) -> Self {
        let counts = report.counts().into_iter();
        counts.fold(Self::default(), |record, (name, count)| record.with(name, count as u64))
    }
}

impl From<PreparedShape> for Record {
    fn from(shape: PreparedShape) -> Self {
        let record = Self::default().with_part("report", shape.report());
        Self { shape: Some(Arc::new(shape)), ..record }
    }
}

impl From<VertexMap> for Record {
    fn from(found: VertexMap) -> Self {
        record!(found: map, faces, barycentric)
    }
}

/// A row, or an entry, for each runner-up.
impl From<Vec<RunnerUp>> for Record {
    fn from(all: Vec<RunnerUp>) -> Self {
        let shape = vec![all.len(), all.first().map_or(0, |first| first.map.len())];
        let values = Values::Indices(all.iter().flat_map(|one| &one.map).copied().collect());
        Self::default()
            .with("map", Array { shape, values })
            .with("mirrored", Vec::from_iter(all.iter().map(|one| one.mirrored)))
            .with("misfit", Vec::from_iter(all.iter().map(|one| one.misfit)))
    }
}

impl From<ShapeMatch> for Record {
    fn from(found: ShapeMatch) -> Self {
        record!(found: map, energy, stop_reason, faces, barycentric, sample_pairs, mirrored,
            confidence)
        .with_part("reverse", found.reverse)
        .with_part("runners_up", found.runners_up)
        .with_part("source_report", found.source_report)
        .with_part("target_report", found.target_report)
    }
}

impl From<Vec<[u32; 2]>> for Record {
    fn from(pairs: Vec<[u32; 2]>) -> Self {
        Self::default().with("pairs", pairs)
    }
}

/// The raw results of pairs.
impl From<Vec<u8>> for Record {
    fn from(results: Vec<u8>) -> Self {
        Self::default().with("results", results)
    }
}

/// An entry for each shape.
impl From<Vec<RepairReport>> for Record {
    fn from(reports: Vec<RepairReport>) -> Self {
        let faults = RepairReport::default().counts().into_iter().enumerate();
        faults.fold(Self::default(), |record, (at, (name, _))| {
            record.with(name, Vec::from_iter(reports.iter().map(|one| one.counts()[at].1 as u64)))
        })
    }
}

impl TryFrom<Collection> for Record {
    type Error = Error;

    fn try_from(found: Collection) -> Result<Self> {
        let count = found.mirrored.len();
        let mut motions = Matrix::zeros(count, 12 * count)?;
        for i in 0..count {
            for (j, motion) in motions.row_mut(i).chunks_mut(12).enumerate() {
                motion.copy_from_slice(found.motion(i, j)?.as_flattened());
            }
        }
        let record = record!(found: dissimilarity, embedding, mirrored, doubtful, correspondences,
            points, aligned_points, stop_reason);
        Ok(record
            .with("motions", motions)
            .with("template_shape", found.template as u32)
            .with("computed", found.computed as u64)
            .with("mended", found.mended as u64)
            .with_part("reports", found.reports))
    }
}
