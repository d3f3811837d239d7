use crate::base::{Listed, StopReason, choice, record};
use crate::geometry::{Mesh, RepairReport};

choice! {
    /// Which of two shapes show only a part of the surface.
    Part {
        /// Each is matched to all of the other.
        Neither = "neither",
        /// The source lies inside the target.
        Source = "source",
        /// The target lies inside the source.
        Target = "target",
        /// They overlap somewhere.
        Both = "both",
    }
}

record! {
    /// Where each vertex of one shape goes on the other, in the caller's numbering.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct VertexMap {
        /// The vertex nearest to each image, or [`UNMATCHED`](crate::UNMATCHED) where there is none.
        pub map: Vec<u32>,
        /// The face that holds each image. It is `UNMATCHED` on a point cloud.
        pub faces: Vec<u32>,
        /// The weights of that face's three corners.
        pub barycentric: Vec<[f64; 3]>,
    }
}

record! {
    /// A clearly different map that was not chosen.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct RunnerUp {
        /// A rough image of each source vertex. Pass it as the option `start` to have it refined.
        pub map: Vec<u32>,
        /// Whether it turns left into right.
        pub mirrored: bool,
        /// How well it fits, as a multiple of the chosen map's misfit: 1 is as well, and more is worse.
        pub misfit: f64,
    }
}

impl Listed for RunnerUp {}

record! {
    /// The correspondence of two shapes.
    #[derive(Clone, Debug, PartialEq)]
    pub struct ShapeMatch {
        /// The target vertex of each source vertex. One outside the overlap, or one that is not
        /// finite and has no finite neighbour, is [`UNMATCHED`](crate::UNMATCHED).
        pub map: Vec<u32>,
        /// The target face that holds each source vertex's image. It is `UNMATCHED` on a point cloud.
        pub faces: Vec<u32>,
        /// The weights of that face's three corners.
        pub barycentric: Vec<[f64; 3]>,
        /// The same from the target to the source.
        pub reverse: VertexMap,
        /// The source's matched samples, each with its entry of `map`.
        pub sample_pairs: Vec<[u32; 2]>,
        /// The energy of `sample_pairs`, with the target scaled to area 1.
        pub energy: f64,
        /// Why the search ended.
        pub stop_reason: StopReason,
        /// Whether the map turns left into right.
        pub mirrored: bool,
        /// Whether a mirror image, which the option `mirror` rules out, fits far better: the shapes are
        /// of opposite sides. `confidence` is then low.
        pub mirror_fits_better: bool,
        /// The estimated probability that the map is right. Maps that fit equally well share it.
        pub confidence: f64,
        /// For each source vertex, the estimated probability that its image is within 0.05 of the
        /// truth, with the target scaled to area 1. It is 0 for one with no image.
        pub vertex_confidence: Vec<f64>,
        /// Which shapes were matched as parts, because the caller said so or because that fits.
        pub part: Part,
        /// The share of the source's area that has an image.
        pub overlap: f64,
        /// The next best maps, the best first.
        pub runners_up: Vec<RunnerUp>,
        /// What was repaired in the source.
        pub source_report: RepairReport,
        /// What was repaired in the target.
        pub target_report: RepairReport,
        /// The position of each source vertex's image, or NaN.
        pub images: Vec<[f64; 3]>,
        /// The source, for `transfer`. A vertex that was set aside is where its stand-in is.
        pub source: Mesh,
        /// The target, likewise.
        pub target: Mesh,
    }
}
