//! What the caller knows: landmarks, descriptors, and a map to start from.
//!
//! Landmarks and descriptors both become features of each node, in units of length, that its
//! partner should share.

use std::collections::HashMap;

use super::side::Side;
use crate::base::{Matrix, Result, Run, UNMATCHED, invalid, multiply, random};
use crate::options::Options;
use crate::shapes::tuning::{DESCRIPTOR_SPREAD, LANDMARK_FEATURES, MOST_FEATURES};

pub(crate) struct Guides {
    /// For each side, a row for each node. There may be no columns.
    pub features: [Matrix<f32>; 2],
}

pub(crate) fn gather(sides: &[Side; 2], options: &Options, run: &Run) -> Result<Guides> {
    let near = landmark_features(sides, &options.landmarks, run)?;
    let described = descriptor_features(sides, options, run)?;
    let join = |s: usize| {
        let (first, second) = (&near[s], &described[s]);
        Matrix::from_fn(first.rows(), first.cols() + second.cols(), |node, k| {
            k.checked_sub(first.cols()).map_or_else(|| first[(node, k)], |k| second[(node, k)])
        })
    };
    Ok(Guides { features: [join(0)?, join(1)?] })
}

impl Guides {
    pub fn count(&self) -> usize {
        self.features[0].cols()
    }

    /// The squared difference between the features of a source and a target node.
    pub fn cost(&self, source: u32, target: u32) -> f32 {
        let [own, other] =
            [(0, source), (1, target)].map(|(s, at)| self.features[s].row(at as usize));
        own.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum()
    }

    /// Costs on the first `sizes` samples that, for a random map, weigh as much as its distortion
    /// of the source's affinities `a`.
    pub fn linear_term(&self, a: &Matrix, sizes: [usize; 2], run: &Run) -> Result<Option<Matrix>> {
        if self.count() == 0 {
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

fn landmark_features(
    sides: &[Side; 2],
    landmarks: &[[u32; 2]],
    run: &Run,
) -> Result<[Matrix<f32>; 2]> {
    let mut nodes = landmark_nodes(sides, landmarks, run)?;
    // The lowest nodes are the best spread.
    nodes.sort_unstable();
    nodes.dedup();
    nodes.truncate(MOST_FEATURES);
    let features = |s: usize| {
        let table = sides[s]
            .sampled
            .distances_from(&nodes.iter().map(|pair| pair[s]).collect::<Vec<_>>(), run)?;
        Matrix::from_fn(table.rows(), 2 * nodes.len(), |node, k| {
            let (reach, slope) = LANDMARK_FEATURES[k % 2];
            // The far features all overlap, so they share their weight.
            let share = if k % 2 == 0 { 1.0 } else { (nodes.len() as f32).sqrt().recip() };
            share * slope * reach * (-sides[s].scale * table[(node, k / 2)] / reach).exp()
        })
    };
    Ok([features(0)?, features(1)?])
}

/// The pair of nodes of each landmark, or an error that names a bad one.
fn landmark_nodes(sides: &[Side; 2], landmarks: &[[u32; 2]], run: &Run) -> Result<Vec<[u32; 2]>> {
    let (mut partners, mut nodes) = (HashMap::new(), Vec::new());
    for (at, pair @ &[source, target]) in landmarks.iter().enumerate() {
        run.check_at(at)?;
        let node = |s: usize, name: &str| {
            let (shape, vertex) = (sides[s].prepared, pair[s]);
            let problem = match vertex as usize >= shape.vertex_count() {
                true => format!("{name} has only {} vertices", shape.vertex_count()),
                false => format!("its {name} vertex is not finite"),
            };
            shape
                .node_of(vertex)
                .ok_or_else(|| invalid!("landmarks{at} is ({source}, {target}), but {problem}"; at = [at], source, target))
        };
        nodes.push([node(0, "source")?, node(1, "target")?]);
        let earlier = *partners.entry(source).or_insert(target);
        if earlier != target {
            return Err(invalid!(
                "landmarks{at} is ({source}, {target}), but an earlier one is ({source}, {earlier})"; at = [at], source, target, earlier
            ));
        }
    }
    Ok(nodes)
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
