//! The ends of a surface: fingertips, toes, the tips of ears.

use super::geodesic::{Graph, spread};
use crate::base::{Order, Result, Run, UNMATCHED, memory};

/// The distance from a centre, and its local maxima.
pub struct Relief {
    pub heights: Vec<f32>,
    /// The highest first.
    pub tips: Vec<u32>,
}

impl Relief {
    /// A maximum is a tip if it stands out by `persistence` above its way to any higher one.
    pub fn new(graph: &Graph, centre: u32, persistence: f32, run: &Run) -> Result<Self> {
        let (mut heights, mut order) = (memory::filled(graph.count(), f32::INFINITY)?, Vec::new());
        spread(graph, centre, (&mut heights, f32::INFINITY), run, |vertex| order.push(vertex))?;
        // From the top down, each vertex joins the highest peak that it touches.
        let mut peaks = memory::filled(graph.count(), UNMATCHED)?;
        let (height, mut tips) = (|vertex: u32| heights[vertex as usize], Vec::new());
        for &vertex in order.iter().rev() {
            peaks[vertex as usize] = vertex;
            for &(other, _) in &graph[vertex as usize] {
                if peaks[other as usize] == UNMATCHED {
                    continue;
                }
                let (own, other) = (peak_of(&mut peaks, vertex), peak_of(&mut peaks, other));
                let [low, high] =
                    if height(own) <= height(other) { [own, other] } else { [other, own] };
                peaks[low as usize] = high;
                tips.extend(
                    (low != high && height(low) - height(vertex) >= persistence).then_some(low),
                );
            }
        }
        tips.push(peak_of(&mut peaks, centre));
        tips.sort_falling(|&x| height(x));
        Ok(Self { heights, tips })
    }

    /// The vertices above `level` that `start` is joined to through such vertices.
    pub fn above(&self, graph: &Graph, start: u32, level: f32) -> Vec<u32> {
        let (mut found, mut is_found) = (vec![start], vec![false; graph.count()]);
        is_found[start as usize] = true;
        for next in 0.. {
            let Some(&vertex) = found.get(next) else { break };
            let higher = graph[vertex as usize]
                .iter()
                .map(|edge| edge.0 as usize)
                .filter(|&other| self.heights[other] > level);
            found.extend(
                higher
                    .filter(|&other| !std::mem::replace(&mut is_found[other], true))
                    .map(|other| other as u32),
            );
        }
        found
    }
}

fn peak_of(peaks: &mut [u32], mut vertex: u32) -> u32 {
    while peaks[vertex as usize] != vertex {
        peaks[vertex as usize] = peaks[peaks[vertex as usize] as usize];
        vertex = peaks[vertex as usize];
    }
    vertex
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Lists;

    #[test]
    fn the_tips_of_a_tree_are_the_leaves_of_its_long_branches() {
        // A trunk 0 to 10, with branches of 4, 1 and 3 edges at 2, 5 and 6.
        let trunk = (0..10).map(|v| [v, v + 1]);
        let branches =
            [[2, 11], [11, 12], [12, 13], [13, 14], [5, 15], [6, 16], [16, 17], [17, 18]];
        let edges =
            || trunk.clone().chain(branches).flat_map(|[a, b]| [(a, (b, 1.0)), (b, (a, 1.0))]);
        let graph = Lists::group(19, edges, &Run::serial()).unwrap();
        let relief = Relief::new(&graph, 0, 2.0, &Run::serial()).unwrap();
        assert_eq!(relief.tips, [10, 18, 14]);
        assert_eq!(relief.above(&graph, 10, 6.5), [10, 9, 8, 7]);
    }
}
