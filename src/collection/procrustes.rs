//! Generalised Procrustes analysis: the turns that bring sets of points nearest to their mean.

use crate::geometry::Point;
use crate::registration::Procrustes;

const MOST_ROUNDS: usize = 50;

/// The root of the summed squared distances of `points` from their centroid.
pub(super) fn centroid_size(points: &[Point]) -> f64 {
    let centre = centroid(points);
    points.iter().map(|point| (point - centre).norm_squared()).sum::<f64>().sqrt()
}

/// Centres and turns each of `sets`, which are roughly aligned, and gives their mean. Unless
/// `keep_size`, each is also scaled to centroid size 1.
pub(super) fn superimpose(sets: &mut [Vec<Point>], keep_size: bool) -> Vec<Point> {
    for set in sets.iter_mut() {
        let size = Some(centroid_size(set)).filter(|size| size.is_normal() && !keep_size);
        let centre = centroid(set);
        set.iter_mut().for_each(|point| *point = (*point - centre) / size.unwrap_or(1.0));
    }
    let mut mean = mean_of(sets);
    for _ in 0..MOST_ROUNDS {
        for set in sets.iter_mut() {
            let covariance = set.iter().zip(&mean).map(|(from, to)| to * from.transpose()).sum();
            let turn = Procrustes::in_space(covariance, Some(false));
            set.iter_mut().for_each(|point| *point = turn * *point);
        }
        let before = std::mem::replace(&mut mean, mean_of(sets));
        let change: f64 = before.iter().zip(&mean).map(|(a, b)| (a - b).norm_squared()).sum();
        if change.sqrt() <= 1e-12 * centroid_size(&mean) {
            break;
        }
    }
    mean
}

fn centroid(points: &[Point]) -> Point {
    points.iter().sum::<Point>() / points.len() as f64
}

fn mean_of(sets: &[Vec<Point>]) -> Vec<Point> {
    let mean = |at: usize| sets.iter().map(|set| set[at]).sum::<Point>() / sets.len() as f64;
    (0..sets.first().map_or(0, Vec::len)).map(mean).collect()
}
