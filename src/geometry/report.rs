use std::fmt;

use crate::base::{Listed, record};

macro_rules! report {
    ($($(#[doc = $help:literal])+ $name:ident,)+) => {
        record! {
            /// What was wrong with a mesh. Each fault has been dealt with, and the caller's own mesh
            /// and numbering are untouched.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct RepairReport {
                $($(#[doc = $help])+ pub $name: usize,)+
            }
        }

        impl RepairReport {
            /// The name and the value of every field.
            pub fn counts(&self) -> Vec<(&'static str, usize)> {
                vec![$((stringify!($name), self.$name)),+]
            }
        }
    };
}

report! {
    /// Vertices with a NaN or an infinity, left out with their faces. Each follows a neighbour.
    non_finite_vertices,
    /// Vertices at the very position of an earlier one, and welded to it.
    repeated_vertices,
    /// Vertices in no usable face. Each follows the nearest vertex that is in one.
    unused_vertices,
    /// Vertices thrown off a mesh, left out with their faces, and points of a cloud that lie on no
    /// surface. Each follows a neighbour.
    stray_vertices,
    /// Faces with no area.
    degenerate_faces,
    /// Faces with the corners of an earlier one, left out.
    repeated_faces,
    /// Faces whose winding was reversed, to agree with their neighbours and face outward.
    flipped_faces,
    /// Edges of one face only. Paths go round the holes.
    boundary_edges,
    /// Edges of more than two faces. Paths cross them.
    non_manifold_edges,
    /// Pieces beyond the first, each joined to the rest across its narrowest gap.
    bridged_pieces,
    /// Specks, together under 1% of the area, and small pieces that float far from the rest, left
    /// out. Their vertices follow the nearest other.
    ignored_pieces,
    /// Faces of walls inside a bone, such as that of the marrow cavity, left out. Only landmarks and
    /// collections of rigid shapes look for them.
    inner_faces,
    /// Vertices of a bone that were moved to smooth the steps of voxels, or noise. The same jobs do
    /// that.
    smoothed_vertices,
}

impl Listed for RepairReport {}

impl RepairReport {
    /// Whether nothing was found.
    pub fn is_clean(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for RepairReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_clean() {
            return formatter.write_str("nothing to repair");
        }
        let found = self.counts().into_iter().filter(|&(_, count)| count > 0);
        let describe = |(name, count): (&str, _)| format!("{}: {count}", name.replace('_', " "));
        formatter.write_str(&found.map(describe).collect::<Vec<_>>().join(", "))
    }
}
