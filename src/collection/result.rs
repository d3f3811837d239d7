use super::alignment::PairAlignment;
use super::specimen::Specimen;
use super::table::Table;
use crate::base::{Matrix, Result, StopReason, invalid, record};
use crate::geometry::{Point, RepairReport};

record! {
    /// The shape space of k shapes, with s points that correspond across all of them.
    pub struct Collection {
        /// k×k, symmetric, with a zero diagonal. For rigid shapes it is the root mean square distance
        /// between the two aligned surfaces, each at area 1, or in the input's units if size is kept.
        pub dissimilarity: Matrix,
        /// k×2: the classical multidimensional scaling of `dissimilarity`, in its units.
        pub embedding: Matrix,
        /// Whether each shape is the mirror image of most others.
        pub mirrored: Vec<bool>,
        /// The pairs that disagree with the maps through their neighbours, even after synchronisation.
        pub doubtful: Vec<[u32; 2]>,
        /// The shape whose samples are the corresponding points. Unless one was chosen, it is the
        /// first of `suggested_templates`.
        pub template_shape: u32,
        /// Up to five shapes with the least sum of dissimilarities, the best first, and none that
        /// is broken or a duplicate. They are the ones to landmark by hand.
        pub suggested_templates: Vec<u32>,
        /// k×s: the vertex nearest to each corresponding point, in the caller's numbering.
        pub correspondences: Matrix<u32>,
        /// k×3s (k×s×3 in Python): the x, y and z of each corresponding point, on its shape's
        /// surface and in its own coordinates.
        pub points: Matrix,
        /// The same points, mirrored back and moved as their surfaces are aligned with the
        /// template's, in the units of `dissimilarity`. For statistics use `procrustes`.
        pub aligned_points: Matrix,
        /// The same points after a generalised Procrustes analysis: mirrored back, centred, turned
        /// onto their mean and, unless size is kept, scaled to centroid size 1.
        pub procrustes: Matrix,
        /// s×3: the mean of `procrustes`.
        pub mean_shape: Vec<[f64; 3]>,
        /// c×3s (c×s×3 in Python): the leading principal components of `procrustes`, each of length
        /// 1. There are ten, or fewer than the shapes.
        pub components: Matrix,
        /// k×c: each shape's score on each component.
        pub scores: Matrix,
        /// The share of the variance that each component explains.
        pub variance_shares: Vec<f64>,
        /// The centroid size of each shape's points, in its own unit.
        pub sizes: Vec<f64>,
        /// For each shape, the root mean square gap to the fitted template, at area 1. For shapes
        /// that bend it is their dissimilarity.
        pub misfits: Vec<f64>,
        /// Whether each shape's misfit is far above the others', as when a part is missing.
        pub broken: Vec<bool>,
        /// For each shape, the estimated probability that its corresponding points lie, on average,
        /// within a tenth of the root of its area of where the template's belong. Alignments that fit
        /// equally well share it. The template has that of the surest other shape.
        pub confidence: Vec<f64>,
        /// For each shape, whether mirror images are forbidden and its mirror image fits the template
        /// far better. Its confidence is then low.
        pub mirror_fits_better: Vec<bool>,
        /// For each shape, an earlier one that it repeats, or [`UNMATCHED`](crate::UNMATCHED).
        pub duplicate_of: Vec<u32>,
        /// Whether each shape's size is so far from the others' that its unit must differ.
        pub other_unit: Vec<bool>,
        /// k×12k (k×k×3×4 in Python, 3×4×k×k in MATLAB): in row i, the 12 entries from 12j are the rows
        /// of the matrix that takes (x, y, z, 1) on shape i onto shape j.
        pub motions: Matrix,
        /// What was repaired in each shape.
        pub reports: Vec<RepairReport>,
        /// How many pairs were matched in this call. The others were known.
        pub computed: usize,
        /// How many pairs were replaced by a map through their neighbours.
        pub mended: usize,
        /// Whether the job was cut short. Then the embedding and the points are rough, every
        /// confidence is 0, and no pair or shape may be listed as doubtful or broken.
        pub stop_reason: StopReason,
        private:
        pub(super) table: Table,
        pub(super) shapes: Vec<Specimen>,
    }
}

impl Collection {
    /// The rows of the 3×4 matrix that takes (x, y, z, 1) on shape `source` onto shape `target`, in
    /// their own coordinates. It turns, shifts, perhaps mirrors, and scales if size is removed.
    pub fn motion(&self, source: usize, target: usize) -> Result<[[f64; 4]; 3]> {
        let motion = self.alignment(source, target)?.motion;
        let (from, to) = (&self.shapes[source], &self.shapes[target]);
        let linear = motion.linear * (to.scale / from.scale);
        let shift: Point = to.outward(&motion.shift) - linear * from.centre;
        Ok([0, 1, 2].map(|row| [linear[(row, 0)], linear[(row, 1)], linear[(row, 2)], shift[row]]))
    }

    /// The samples of shape `source`, each with its partner on shape `target`, as vertices.
    pub fn sample_pairs(&self, source: usize, target: usize) -> Result<Vec<[u32; 2]>> {
        let [images, _] = self.alignment(source, target)?.images;
        let partners = images.iter().map(|&node| self.shapes[target].vertices[usize::from(node)]);
        let samples = self.shapes[source].vertices.iter();
        Ok(samples.zip(partners).map(|(&from, to)| [from, to]).collect())
    }

    fn alignment(&self, source: usize, target: usize) -> Result<PairAlignment> {
        let count = self.shapes.len();
        if source >= count || target >= count {
            return Err(
                invalid!("there is no pair ({source}, {target}) among {count} shapes"; source, target),
            );
        }
        Ok(self.table.between(source, target, &self.shapes))
    }
}
