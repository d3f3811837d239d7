//! The caller's landmarks, as the distance of each node from each.
//!
//! Two shapes differ in those distances even under the right map. So a landmark costs nothing while
//! a map is as near to it as that allows, and it steers only a map that misses it.

use std::collections::HashMap;

use super::side::Side;
use crate::base::{Matrix, Result, Run, invalid};
use crate::shapes::tuning::{LANDMARK_FEATURES, LANDMARK_SLACK, MOST_FEATURES};

#[derive(Default)]
pub(crate) struct Landmarks {
    /// For each side, a row for each node and a column for each landmark.
    distances: [Matrix<f32>; 2],
}

impl Landmarks {
    pub fn new(sides: &[Side; 2], landmarks: &[[u32; 2]], run: &Run) -> Result<Self> {
        let mut nodes = landmark_nodes(sides, landmarks, run)?;
        // The lowest nodes are the best spread.
        nodes.sort_unstable();
        nodes.dedup();
        nodes.truncate(MOST_FEATURES);
        let of = |s: usize| {
            let own: Vec<u32> = nodes.iter().map(|pair| pair[s]).collect();
            sides[s].sampled.distances_from(&own, run)?.map(|distance| sides[s].scale * distance)
        };
        Ok(Self { distances: [of(0)?, of(1)?] })
    }

    pub fn count(&self) -> usize {
        self.distances[0].cols()
    }

    /// By how much two nodes differ in their distances from a landmark beyond the slack, as a mean
    /// square.
    pub fn cost(&self, source: u32, target: u32) -> f32 {
        if self.count() == 0 {
            return 0.0;
        }
        let (least, share) = LANDMARK_SLACK;
        let beyond =
            |(a, b): (&f32, &f32)| ((a - b).abs() - least - share * a.min(*b)).max(0.0).powi(2);
        let [own, other] =
            [(0, source), (1, target)].map(|(s, at)| self.distances[s].row(at as usize));
        own.iter().zip(other).map(beyond).sum::<f32>() / self.count().max(1) as f32
    }

    /// By how many times the slack a `map` of the source's leading nodes misses each landmark.
    pub fn misses(&self, map: &[u32]) -> impl Iterator<Item = f32> {
        let ([ours, theirs], (least, share)) = (&self.distances, LANDMARK_SLACK);
        let rounding = 0.5 / (map.len() as f32).sqrt();
        (0..self.count()).map(move |k| {
            let Some(node) = (0..map.len()).min_by_key(|&node| ours[(node, k)].to_bits()) else {
                return 0.0;
            };
            let (own, image) = (ours[(node, k)], map[node] as usize);
            let other = if image < theirs.rows() { theirs[(image, k)] } else { own + 0.5 };
            ((own - other).abs() / (least + rounding + share * own) - 1.0).max(0.0)
        })
    }

    /// Feature `which`, the near or the far one, of landmark `k` at a `node` of `side`.
    pub fn feature(&self, side: usize, node: usize, (k, which): (usize, usize)) -> f32 {
        let (reach, slope) = LANDMARK_FEATURES[which];
        // The far features all overlap, so they share their weight.
        let share = if which == 0 { 1.0 } else { (self.count() as f32).sqrt().recip() };
        share * slope * reach * (-self.distances[side][(node, k)] / reach).exp()
    }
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
