//! Colour refinement: nodes are told apart by the colours of their neighbours, until no colour
//! splits. Symmetric graphs, on which a gradient cannot tell nodes apart, are the easy case here.

mod isomorphism;
mod lookalikes;
mod refinement;

pub use isomorphism::{isomorphism, isomorphism_bytes};
pub use lookalikes::lookalikes;
pub use refinement::class_sizes;
