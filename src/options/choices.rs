//! The values of the options that are a choice of names.

use crate::base::{Matching, choice};

choice! {
    /// How the affinities of matched pairs are compared.
    EnergyKind {
        /// Σ (A_ik − B_p(i)p(k))²
        Distortion = "distortion",
        /// −Σ A_ik B_p(i)p(k)
        Correlation = "correlation",
        /// Less the number of nodes, and of entries other than 0, whose labels are equal.
        Agreement = "agreement",
    }
}

choice! {
    /// How the many starts of a graph match are made.
    Strategy {
        /// Chosen from the matrices.
        Auto = "auto",
        /// Sampled starts with full steps, raced from coarse to fine.
        Race = "race",
        /// The path from a convex energy to a concave one.
        Path = "path",
    }
}

choice! {
    /// How distance on a shape, or between points, is measured.
    Metric {
        /// Along the surface, for things that bend.
        Geodesic = "geodesic",
        /// Through space, for rigid things.
        Euclidean = "euclidean",
        /// Its square, for the points of a coupling.
        Sqeuclidean = "sqeuclidean",
    }
}

choice! {
    /// Whether a map may turn left into right.
    Mirror {
        /// The map keeps orientation.
        Forbid = "forbid",
        /// Whichever fits better.
        Allow = "allow",
        /// The map is a mirror image.
        Require = "require",
    }
}

choice! {
    /// Whether a difference in size counts.
    Scale {
        /// Both sides are in the same units.
        Keep = "keep",
        /// Size is ignored.
        Remove = "remove",
    }
}

choice! {
    /// Which method matches two shapes.
    Protocol {
        /// With orientation, a choice among candidates and refinement.
        Full = "full",
        /// The lowest energy, as Maron and Lipman describe it.
        Paper = "paper",
    }
}

choice! {
    /// The affinity of two samples at distance r, on a shape of area 1.
    Kernel {
        /// r
        Distance = "distance",
        /// r²
        Squared = "squared",
        /// (1 + r²)^0.1
        Multiquadric = "multiquadric",
        /// exp(−τ²r²), with τ = 3
        Gaussian = "gaussian",
        /// Wendland's (1 − r)₊²
        C30 = "c30",
        /// Wendland's (1 − r)₊⁴(4r + 1)
        C31 = "c31",
        /// The heat kernel of the surface's Laplacian at time 1/36, scaled to peak near 1.
        Heat = "heat",
    }
}

choice! {
    /// How the points of one object move. Up to smooth, each holds those before it.
    #[derive(PartialOrd, Ord)]
    Model {
        /// A turn and a shift.
        Rigid = "rigid",
        /// Also a change of size.
        Similarity = "similarity",
        /// Also stretch and shear.
        Affine = "affine",
        /// Also perspective, as between two photos of a plane.
        Homography = "homography",
        /// Any smooth bend.
        Smooth = "smooth",
        /// Two photos of a still scene with depth.
        Epipolar = "epipolar",
    }
}

choice! {
    /// What a distance matrix holds for two items.
    PairJob {
        /// The energy of their coupling.
        GromovWasserstein = "gromov_wasserstein",
        /// Their edit distance.
        EditDistance = "edit_distance",
        /// The number of edges that only one of them has.
        CommonSubgraph = "common_subgraph",
    }
}

impl EnergyKind {
    /// Whether no map is better than one under which the graphs are equal.
    pub(crate) fn rewards_copies(self, matching: Matching) -> bool {
        self == Self::Distortion || matching == Matching::Bijective
    }
}
