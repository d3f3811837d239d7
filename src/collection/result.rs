use super::alignment::Alignment;
use super::embedding::classical_scaling;
use super::specimen::Specimen;
use super::table::Table;
use crate::base::{Matrix, Result, Run, StopReason, invalid, record};
use crate::geometry::{Motion, Point, RepairReport};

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
        /// The pairs that disagree with the maps through their neighbours, even after mending.
        pub doubtful: Vec<[u32; 2]>,
        /// The shape nearest to all others. Its samples are the corresponding points.
        pub template_shape: u32,
        /// k×s: the vertex nearest to each corresponding point, in the caller's numbering.
        pub correspondences: Matrix<u32>,
        /// k×3s (k×s×3 in Python): the x, y and z of each corresponding point, in its shape's
        /// own coordinates.
        pub points: Matrix,
        /// The same points moved onto the template, mirrored back, in the units of
        /// `dissimilarity`.
        pub aligned_points: Matrix,
        /// k×12k (k×k×3×4 in Python, 3×4×k×k in MATLAB): in row i, the 12 entries from 12j are the rows
        /// of the matrix that takes (x, y, z, 1) on shape i onto shape j.
        pub motions: Matrix,
        /// What was repaired in each shape.
        pub reports: Vec<RepairReport>,
        /// How many pairs were matched in this call. The others were known.
        pub computed: usize,
        /// How many pairs were replaced by a map through their neighbours.
        pub mended: usize,
        /// Whether the job was cut short. Then the embedding is rough, and no pair may be listed as
        /// doubtful.
        pub stop_reason: StopReason,
        private:
        table: Table,
        shapes: Vec<Specimen>,
    }
}

impl Collection {
    pub(super) fn new(shapes: Vec<Specimen>, table: Table, run: &Run) -> Result<Self> {
        let count = shapes.len();
        let dissimilarity = Matrix::from_fn(count, count, |i, j| table.distance(i, j))?;
        let template = table.medoid();
        let samples = shapes.get(template).map_or(0, |shape| shape.samples);
        let mut collection = Self {
            embedding: classical_scaling(&dissimilarity, run)?,
            dissimilarity,
            mirrored: Vec::new(),
            doubtful: Vec::new(),
            template_shape: template as u32,
            motions: Matrix::zeros(count, 12 * count)?,
            correspondences: Matrix::zeros(count, samples)?,
            points: Matrix::zeros(count, 3 * samples)?,
            aligned_points: Matrix::zeros(count, 3 * samples)?,
            reports: shapes.iter().map(|shape| shape.report).collect(),
            computed: 0,
            mended: 0,
            stop_reason: run.stop_reason(),
            table,
            shapes,
        };
        collection.carry_template(template)?;
        for (i, j) in (0..count).flat_map(|i| (0..count).map(move |j| (i, j))) {
            let motion = collection.motion(i, j)?;
            collection.motions.row_mut(i)[12 * j..][..12].copy_from_slice(motion.as_flattened());
        }
        Ok(collection)
    }

    /// Carries the template's samples to every shape.
    fn carry_template(&mut self, template: usize) -> Result<()> {
        let all = (0..self.shapes.len()).map(|i| self.alignment(template, i));
        let alignments = all.collect::<Result<Vec<_>>>()?;
        let mirrored = || alignments.iter().map(|alignment| alignment.motion.is_mirrored());
        // In a tie, the first shape counts as not mirrored.
        let votes =
            2 * mirrored().filter(|&is| is).count() + usize::from(mirrored().next() == Some(true));
        let flip = votes > alignments.len();
        self.mirrored = mirrored().map(|is| is != flip).collect();
        for (i, (shape, alignment)) in self.shapes.iter().zip(&alignments).enumerate() {
            let size = self.shapes[template].size * if flip { -1.0 } else { 1.0 };
            let back = alignment.motion.inverse();
            for (sample, &node) in alignment.images[0].iter().enumerate() {
                let (position, at) =
                    (shape.positions[usize::from(node)], 3 * sample..3 * sample + 3);
                self.correspondences[(i, sample)] = shape.vertices[usize::from(node)];
                let (own, aligned) =
                    (shape.centre + shape.scale * position, size * back.apply(&position));
                self.points.row_mut(i)[at.clone()].copy_from_slice(own.as_slice());
                self.aligned_points.row_mut(i)[at].copy_from_slice(aligned.as_slice());
            }
        }
        Ok(())
    }

    fn alignment(&self, source: usize, target: usize) -> Result<Alignment> {
        let count = self.shapes.len();
        if source >= count || target >= count {
            return Err(
                invalid!("there is no pair ({source}, {target}) among {count} shapes"; source, target),
            );
        } else if source != target {
            return Ok(self.table.get(source, target));
        }
        let own: Vec<u16> = (0..self.shapes[source].samples as u16).collect();
        Ok(Alignment { distance: 0.0, motion: Motion::identity(), images: [own.clone(), own] })
    }

    /// The rows of the 3×4 matrix that takes (x, y, z, 1) on shape `source` onto shape `target`, in
    /// their own coordinates. It turns, shifts, perhaps mirrors, and scales if size is removed.
    pub fn motion(&self, source: usize, target: usize) -> Result<[[f64; 4]; 3]> {
        let motion = self.alignment(source, target)?.motion;
        let (from, to) = (&self.shapes[source], &self.shapes[target]);
        let linear = motion.linear * (to.scale / from.scale);
        let shift: Point = to.centre + to.scale * motion.shift - linear * from.centre;
        Ok([0, 1, 2].map(|row| [linear[(row, 0)], linear[(row, 1)], linear[(row, 2)], shift[row]]))
    }

    /// The samples of shape `source`, each with its partner on shape `target`, as vertices.
    pub fn sample_pairs(&self, source: usize, target: usize) -> Result<Vec<[u32; 2]>> {
        let [images, _] = self.alignment(source, target)?.images;
        let partners = images.iter().map(|&node| self.shapes[target].vertices[usize::from(node)]);
        Ok(self.shapes[source]
            .vertices
            .iter()
            .zip(partners)
            .map(|(&from, to)| [from, to])
            .collect())
    }
}
