//! Farthest-point samples of a shape, and their distances and affinities.

use crate::base::{Matrix, Result, Run, record};
use crate::geometry::{Graph, Mesh, Repaired, Spectrum, Surface, geodesic_distances};
use crate::options::{Job, Kernel, Metric, Options};
use crate::shapes::tuning::{MOST_FUNCTIONS, NODES};

const DEFAULT_SAMPLES: usize = 100;

record! {
    /// The graph that stands for a shape.
    #[derive(Clone, Debug, PartialEq)]
    pub struct SampledKernel {
        /// The affinity of each two samples.
        pub matrix: Matrix,
        /// The vertex of each sample, in the caller's numbering.
        pub vertices: Vec<u32>,
    }
}

/// The affinities of farthest-point samples of `mesh`, scaled to area 1.
///
/// It reads the options `samples` (100, or every vertex if there are fewer), `metric` (geodesic)
/// and `kernel` (distance). A leading block of the matrix is the matrix of fewer samples.
pub fn sample_kernel(mesh: &Mesh, options: &Options) -> Result<SampledKernel> {
    let run = &Job::SampleKernel.begin(options)?;
    let count = options.samples.unwrap_or(DEFAULT_SAMPLES).min(mesh.vertices.len());
    run.require_memory("sampling the mesh", Repaired::memory(mesh) + Sampled::memory(count))?;
    let shape = Repaired::new(mesh, "mesh", run)?;
    let sampled = Sampled::new(&shape, options.metric.unwrap_or(Metric::Geodesic), count, run)?;
    let vertices = &sampled.surface.vertices[..sampled.count()];
    Ok(SampledKernel {
        matrix: sampled.kernel(options.kernel.unwrap_or(Kernel::Distance), count, 1.0, run)?,
        vertices: vertices.iter().map(|&vertex| shape.origins[vertex as usize]).collect(),
    })
}

/// A surface whose first nodes are its samples.
#[derive(Clone, Debug)]
pub(crate) struct Sampled {
    pub surface: Surface,
    pub metric: Metric,
    /// To each node (a row) from each sample (a column).
    pub distances: Matrix<f32>,
    /// The Laplacian's eigenfunctions at each node. A rigid shape has none.
    pub functions: Matrix<f32>,
}

impl Sampled {
    /// The peak in bytes, with one kernel matrix.
    pub fn memory(count: usize) -> f64 {
        (NODES.max(count) as f64 * 4.0 + count as f64 * 12.0) * (count as f64 + 500.0)
    }

    pub fn new(shape: &Repaired, metric: Metric, count: usize, run: &Run) -> Result<Self> {
        let mut surface = Surface::new(shape, NODES.max(count), run)?;
        if metric == Metric::Euclidean {
            surface = surface.in_spatial_order(run)?;
        }
        let samples: Vec<u32> = (0..count.min(surface.count()) as u32).collect();
        let functions = Matrix::zeros(surface.count(), 0)?;
        let bare = Self { surface, metric, distances: Matrix::default(), functions };
        Ok(Self { distances: bare.distances_from(&samples, run)?, ..bare })
    }

    pub fn with_functions(mut self, run: &Run) -> Result<Self> {
        if self.metric == Metric::Geodesic {
            self.functions = Spectrum::new(&self.surface, MOST_FUNCTIONS, run)?.functions;
        }
        Ok(self)
    }

    /// The same nodes and samples, measured along `graph`.
    pub fn along(&self, graph: Graph, run: &Run) -> Result<Self> {
        let samples: Vec<u32> = (0..self.count() as u32).collect();
        let distances = geodesic_distances(&graph, &samples, run)?;
        let surface = Surface { graph, ..self.surface.clone() };
        let bare = Self { surface, metric: self.metric, distances, functions: Matrix::default() };
        bare.with_functions(run)
    }

    /// The number of samples.
    pub fn count(&self) -> usize {
        self.distances.cols()
    }

    /// The affinities of at most `count` samples, once the shape is enlarged by `scale`.
    pub fn kernel(&self, kernel: Kernel, count: usize, scale: f64, run: &Run) -> Result<Matrix> {
        let samples: Vec<u32> = (0..count.min(self.count()) as u32).collect();
        kernel.matrix(&self.surface, &samples, self.between(&samples, &self.distances), scale, run)
    }

    /// As [`Self::kernel`] for any `nodes`, which may repeat.
    pub fn kernel_of(
        &self,
        kernel: Kernel,
        nodes: &[u32],
        scale: f64,
        run: &Run,
    ) -> Result<Matrix> {
        if nodes.len() <= self.count() && nodes.iter().copied().eq(0..nodes.len() as u32) {
            return self.kernel(kernel, nodes.len(), scale, run);
        }
        let table = self.distances_from(nodes, run)?;
        kernel.matrix(&self.surface, nodes, self.between(nodes, &table), scale, run)
    }

    /// The distance between two of `nodes`, given the `table` of distances from them.
    fn between(&self, nodes: &[u32], table: &Matrix<f32>) -> impl Fn(usize, usize) -> f64 {
        let position = |i: usize| self.surface.positions[nodes[i] as usize];
        move |i, k| match self.metric {
            // The two ways along a path round differently, so one of them serves for both.
            Metric::Geodesic => table[(nodes[i.max(k)] as usize, i.min(k))].into(),
            // The table's rounding would spoil the certificate of concavity.
            _ => (position(i) - position(k)).norm(),
        }
    }

    /// For each node, the nearest of the first `count`.
    pub fn nearest_samples(&self, count: usize) -> Vec<u32> {
        let nearest = |node: usize| {
            if node < count {
                return node as u32;
            }
            let Some(row) = self.distances.row(node).get(..count) else {
                // Beyond the samples, one of the first is always within two rings.
                let edges =
                    self.surface.graph[node].iter().filter(|edge| (edge.0 as usize) < count);
                return edges
                    .min_by_key(|edge| edge.1.to_bits())
                    .map_or_else(|| nearest_in(self.distances.row(node)), |edge| edge.0);
            };
            nearest_in(row)
        };
        (0..self.surface.count()).map(nearest).collect()
    }

    /// The distance to each node (a row) from each of the nodes `sources` (a column).
    pub fn distances_from(&self, sources: &[u32], run: &Run) -> Result<Matrix<f32>> {
        let positions = &self.surface.positions;
        let straight = |node: usize, k: usize| {
            (positions[node] - positions[sources[k] as usize]).norm() as f32
        };
        match self.metric {
            Metric::Geodesic => geodesic_distances(&self.surface.graph, sources, run),
            _ => Matrix::from_fn_in((positions.len(), sources.len()), run, straight),
        }
    }
}

/// The first place of the least of `distances`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn nearest_in(distances: &[f32]) -> u32 {
    // Two minima of integers vectorise, and one of pairs does not.
    let least = distances.iter().fold(u32::MAX, |least, d| least.min(d.to_bits()));
    let mut first = u32::MAX;
    for (place, distance) in distances.iter().enumerate() {
        first = first.min(if distance.to_bits() == least { place as u32 } else { u32::MAX });
    }
    if distances.is_empty() { 0 } else { first }
}
