//! What a node looks like from its place in its own graph.

use super::graph::Graph;
use crate::base::{Result, Run, memory};

/// Logarithms of the degree, the triangles, the strengths out and in and the loop, and the means
/// and spreads of some over the neighbours.
pub type Features = [f32; 12];

pub fn features(graph: &Graph, run: &Run) -> Result<Vec<Features>> {
    let mut features: Vec<Features> = memory::zeroed(graph.nodes())?;
    for (i, triangles) in triangles(graph, run)?.into_iter().enumerate() {
        run.check_at(i)?;
        let size = (graph.degree(i) as f32).ln_1p();
        let strength =
            |way: usize| graph.of(i).map(|(_, link)| link[way].abs().sqrt()).sum::<f32>();
        let [out, into] = [0, 1].map(|way| strength(way).ln_1p() - size);
        let own = [size, 0.5 * triangles.ln_1p(), out, into, 0.5 * graph.loops[i].abs().ln_1p()];
        features[i][..5].copy_from_slice(&own);
    }
    // The last is of a mean, and so looks two edges far.
    for (from, to) in [(0, 5), (1, 7), (5, 9)] {
        let values: Vec<f32> = features.iter().map(|node| node[from]).collect();
        for (i, node) in features.iter_mut().enumerate() {
            run.check_at(i)?;
            let around = graph.ends(i).iter().map(|&k| f64::from(values[k as usize]));
            let (sum, squares) =
                around.fold((0.0, 0.0), |(sum, squares), x| (sum + x, squares + x * x));
            let count = graph.degree(i).max(1) as f64;
            node[to] = (sum / count) as f32;
            node[to + 1] = (squares / count - (sum / count).powi(2)).max(0.0).sqrt() as f32;
        }
    }
    centre(&mut features, graph);
    Ok(features)
}

/// Takes out the mean over the ends of the links. A graph that lacks some hubs, or a share of its
/// edges, differs in all features by about that.
fn centre(features: &mut [Features], graph: &Graph) {
    let (mut sums, mut ends) = ([0.0; 12], 0);
    for (i, node) in features.iter().enumerate() {
        ends += graph.degree(i);
        sums.iter_mut()
            .zip(node)
            .for_each(|(sum, &x)| *sum += graph.degree(i) as f64 * f64::from(x));
    }
    let means = sums.map(|sum| (sum / ends.max(1) as f64) as f32);
    features
        .iter_mut()
        .for_each(|node| node.iter_mut().zip(means).for_each(|(x, mean)| *x -= mean));
}

/// Each triangle is found once, from its node of lowest degree, so hubs cost little.
fn triangles(graph: &Graph, run: &Run) -> Result<Vec<f32>> {
    let higher = |i: usize| graph.ends(i).iter().map(|&k| k as usize).take_while(move |&k| k < i);
    let (mut counts, mut marks) = (vec![0_u64; graph.nodes()], vec![usize::MAX; graph.nodes()]);
    for i in 0..graph.nodes() {
        run.check_at(i)?;
        higher(i).for_each(|k| marks[k] = i);
        for k in higher(i) {
            for l in higher(k).filter(|&l| marks[l] == i) {
                [i, k, l].into_iter().for_each(|corner| counts[corner] += 1);
            }
        }
    }
    Ok(counts.into_iter().map(|count| count as f32).collect())
}
