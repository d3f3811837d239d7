//! What the caller knows: landmarks, descriptors, and a map to start from.
//!
//! Descriptors become features of each node, in units of length, that its partner should share.

use super::landmarks::Landmarks;
use super::side::Side;
use crate::base::{Matrix, Result, Run, UNMATCHED, invalid, multiply, random};
use crate::options::Options;
use crate::shapes::tuning::{DESCRIPTOR_SPREAD, MOST_FEATURES};

pub(crate) struct Guides {
    landmarks: Landmarks,
    /// For each side, a row for each node. There may be no columns.
    pub descriptors: [Matrix<f32>; 2],
}

pub(crate) fn gather(sides: &[Side; 2], options: &Options, run: &Run) -> Result<Guides> {
    let landmarks = Landmarks::new(sides, &options.landmarks, run)?;
    Ok(Guides { landmarks, descriptors: descriptor_features(sides, options, run)? })
}

impl Guides {
    pub fn without_landmarks(&self) -> Self {
        Self { landmarks: Landmarks::default(), descriptors: self.descriptors.clone() }
    }

    pub fn has_descriptors(&self) -> bool {
        self.descriptors[0].cols() > 0
    }

    /// What the caller's hints say against a pair of nodes, as a squared length.
    pub fn cost(&self, source: u32, target: u32) -> f32 {
        self.landmarks.cost(source, target) + self.unlikeness(source, target)
    }

    /// The squared difference between their descriptors.
    pub fn unlikeness(&self, source: u32, target: u32) -> f32 {
        let [own, other] =
            [(0, source), (1, target)].map(|(s, at)| self.descriptors[s].row(at as usize));
        own.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum()
    }

    /// How badly a `map` of the source's leading nodes misses the landmarks, as a logarithm.
    pub fn miss(&self, map: &[u32]) -> f32 {
        let sum: f32 = self.landmarks.misses(map).map(f32::ln_1p).sum();
        sum / (self.landmarks.count().max(1) as f32).sqrt()
    }

    /// The features of the first `sizes` nodes that steer a step from such a `map`: the descriptors,
    /// and those of the landmarks that it misses.
    pub fn steering(&self, map: &[u32], sizes: [usize; 2]) -> Result<[Matrix<f32>; 2]> {
        let missed = self.landmarks.misses(map).enumerate().filter(|(_, miss)| *miss > 0.0);
        let missed: Vec<_> = missed
            .flat_map(|(k, miss)| [0, 1].map(|which| ((k, which), miss.min(1.0).sqrt())))
            .collect();
        let of = |side: usize| {
            let described = &self.descriptors[side];
            Matrix::from_fn(sizes[side], missed.len() + described.cols(), |node, k| {
                match missed.get(k) {
                    Some(&(feature, weight)) => {
                        weight * self.landmarks.feature(side, node, feature)
                    }
                    None => described[(node, k - missed.len())],
                }
            })
        };
        Ok([of(0)?, of(1)?])
    }

    /// Costs on the first `sizes` samples that, for a random map, weigh as much as its distortion
    /// of the source's affinities `a`.
    pub fn linear_term(&self, a: &Matrix, sizes: [usize; 2], run: &Run) -> Result<Option<Matrix>> {
        if self.landmarks.count() == 0 && !self.has_descriptors() {
            return Ok(None);
        }
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let cost = |i: usize, j: usize| f64::from(self.cost(i as u32, j as u32));
        let mut costs = Matrix::from_fn_in((sizes[0], sizes[1]), run, cost)?;
        let centre = mean(a.values());
        let variation: f64 = a.values().iter().map(|value| (value - centre).powi(2)).sum();
        let weight = 2.0 * variation / (sizes[0] as f64 * mean(costs.values()).max(1e-30));
        costs.values_mut().iter_mut().for_each(|cost| *cost *= weight);
        Ok(Some(costs))
    }
}

fn descriptor_features(
    sides: &[Side; 2],
    options: &Options,
    run: &Run,
) -> Result<[Matrix<f32>; 2]> {
    let given = match (&options.source_descriptors, &options.target_descriptors) {
        (Some(source), Some(target)) => [&**source, &**target],
        (None, None) => {
            return Ok([
                Matrix::zeros(sides[0].nodes.len(), 0)?,
                Matrix::zeros(sides[1].nodes.len(), 0)?,
            ]);
        }
        _ => return Err(invalid!("source_descriptors and target_descriptors go together")),
    };
    let (width, mut largest) = (given[0].cols(), f64::MIN_POSITIVE);
    for (s, name) in ["source_descriptors", "target_descriptors"].into_iter().enumerate() {
        let (rows, cols, vertices) =
            (given[s].rows(), given[s].cols(), sides[s].prepared.vertex_count());
        if (rows, cols) != (vertices, width) {
            return Err(invalid!("{name} is {rows}×{cols}, but must be {vertices}×{width}"));
        }
        given[s].require_finite(name)?;
        largest = given[s].values().iter().fold(largest, |most, value| most.max(value.abs()));
    }
    let mut means = [
        cell_means(&sides[0], given[0], largest, run)?,
        cell_means(&sides[1], given[1], largest, run)?,
    ];
    if width > MOST_FEATURES {
        // A random projection keeps distances well enough to guide by.
        let mut random = random::stream(options.seed, u64::MAX);
        let projection = Matrix::from_fn(width, MOST_FEATURES, |_, _| random::normal(&mut random))?;
        means = [multiply(&means[0], &projection, run)?, multiply(&means[1], &projection, run)?];
    }
    as_lengths(&means)
}

/// The descriptors `means` of each side's nodes, centred and scaled by their spread on the target.
fn as_lengths(means: &[Matrix; 2]) -> Result<[Matrix<f32>; 2]> {
    let (whole, count) = (&means[1], means[1].rows() as f64);
    let column = |k: usize| (0..whole.rows()).map(move |node| whole[(node, k)]);
    let centres: Vec<f64> = (0..whole.cols()).map(|k| column(k).sum::<f64>() / count).collect();
    let squares = centres
        .iter()
        .enumerate()
        .flat_map(|(k, centre)| column(k).map(move |v| (v - centre).powi(2)));
    let spread = (2.0 * squares.sum::<f64>() / count).sqrt();
    // Descriptors that are the same all over say nothing.
    let scale = if spread > 1e-12 { DESCRIPTOR_SPREAD / spread } else { 0.0 };
    let scaled = |s: usize| {
        let entry =
            |node, k| ((means[s][(node, k)] - centres[k]) * scale).clamp(-10.0, 10.0) as f32;
        Matrix::from_fn(means[s].rows(), centres.len(), entry)
    };
    Ok([scaled(0)?, scaled(1)?])
}

/// The mean of the rows of each node's vertices, in units of `unit`.
fn cell_means(side: &Side, rows: &Matrix, unit: f64, run: &Run) -> Result<Matrix> {
    let (prepared, nodes) = (side.prepared, side.nodes.len());
    let (mut means, mut counts) = (Matrix::zeros(nodes, rows.cols())?, vec![0.0; nodes]);
    for (&origin, &node) in prepared.shape.origins.iter().zip(&side.sampled.surface.node_of) {
        run.check()?;
        counts[node as usize] += 1.0;
        for (mean, value) in means.row_mut(node as usize).iter_mut().zip(rows.row(origin as usize))
        {
            *mean += (value / unit - *mean) / counts[node as usize];
        }
    }
    Ok(means)
}

/// The option `start` as a map of all nodes. One whose vertices have no image is unmatched.
pub(crate) fn start_on_nodes(sides: &[Side; 2], start: &[u32], run: &Run) -> Result<Vec<u32>> {
    let [source, target] = sides.each_ref().map(|side| side.prepared);
    let (n, m) = (source.vertex_count(), target.vertex_count());
    if start.len() != n {
        return Err(invalid!("start has {} entries, but source has {n} vertices", start.len()));
    }
    let mut images = vec![UNMATCHED; sides[0].nodes.len()];
    for (vertex, &image) in start.iter().enumerate().filter(|(_, image)| **image != UNMATCHED) {
        run.check_at(vertex)?;
        if image as usize >= m {
            return Err(invalid!(
                "start{at} is vertex {image}, but target has only {m} vertices"; at = [vertex], image
            ));
        }
        if let (Some(node), Some(image)) = (source.node_of(vertex as u32), target.node_of(image)) {
            images[node as usize] = image;
        }
    }
    if images.iter().all(|&image| image == UNMATCHED) {
        return Err(invalid!("start matches no vertex"));
    }
    Ok(images)
}

/// The option `start` as a map from the first `sizes[0]` samples to the first `sizes[1]`. A sample
/// takes the image of the nearest vertex that has one.
pub(crate) fn own_start(
    sides: &[Side; 2],
    start: &[u32],
    sizes: [usize; 2],
    run: &Run,
) -> Result<Vec<u32>> {
    let images = start_on_nodes(sides, start, run)?;
    let snapped = sides[1].sampled.nearest_samples(sizes[1]);
    let image = |sample: u32| {
        let known = (0..).zip(&images).filter(|(_, image)| **image != UNMATCHED);
        let nearest = known.min_by_key(|&(node, _)| sides[0].distance(node, sample).to_bits());
        nearest.map_or(0, |(_, &image)| snapped[image as usize])
    };
    Ok((0..sizes[0] as u32).map(image).collect())
}
