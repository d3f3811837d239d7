//! What this package's own command line, benchmarks and tests need of the inside. It is no part of
//! the API, and changes without notice.

pub use crate::assignment::{Auction, make_exact, solve};
pub use crate::base::random::{Random, normal, stream};
pub use crate::base::vector::{LANES, best_two, zero_prices};
pub use crate::base::{Entry, FieldType, Recorded, Schema};
pub use crate::base::{Limits, OuterProduct, OuterProducts, inverse_map, multiply};
pub use crate::collection::{CollectionJob, PairResults, Specimen, all_pairs};
pub use crate::geometry::geodesic_distances;
pub use crate::geometry::{Point, PointTree, Repaired, Spectrum, Surface};
pub use crate::geometry::{principal_axes, second_moment};
pub use crate::io::collection::StudyFolder;
pub use crate::io::file::{MOST_FILE_BYTES, write_file};
pub use crate::io::graph::node_name;
pub use crate::io::mesh::write::MeshFormat;
pub use crate::io::outputs::{Author, FileSet, Outputs, require_writable};
pub use crate::io::picture::{Caption, View, heat, write_picture};
pub use crate::io::rows::{Row, Rows};
pub use crate::io::text::plain_text;
pub use crate::options::{Job, OPTIONS, OptionKind, OptionSpec};
pub use crate::problem::{Adjacencies, Energy, ExactGradient, Gradient, Pairwise, pairwise_value};
pub use crate::registration::Procrustes;
pub use crate::shapes::{looking, viewpoints};
pub use crate::solve::race::starts::{shuffled, upsampled};
