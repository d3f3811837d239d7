//! Plants a wrong pair among the raw results, following the documented format.

use pcgm::internal::Point;
use pcgm::{Mesh, Metric, Mirror, Options, creature, match_collection, match_pairs, merge_pairs};

use crate::fuzz::{DISTANCE, IMAGES, LINEAR, sealed};
use crate::lumps::*;

/// The record of the pair (0, 5), half a turn off, with its distance multiplied by `factor`.
fn wrong_record(meshes: &[Mesh], factor: f64) -> Vec<u8> {
    let mut record = match_pairs(meshes, &[[0, 5]], &Options::default()).unwrap();
    let mut multiply = |at: usize, factor: f64| {
        let real = f64::from_le_bytes(record[at..at + 8].try_into().unwrap());
        record[at..at + 8].copy_from_slice(&(real * factor).to_le_bytes());
    };
    multiply(DISTANCE, factor);
    (0..6).for_each(|entry| multiply(LINEAR + 8 * entry, -1.0));
    sealed(&record)
}

#[test]
fn a_wrong_pair_is_mended_even_if_it_fits_a_little_better() {
    let meshes = series(6);
    let clean = match_collection(&meshes, &Options::default()).unwrap();
    for factor in [3.0, 0.9] {
        let found =
            merge_pairs(&meshes, &wrong_record(&meshes, factor), &Options::default()).unwrap();
        assert_eq!((found.computed, found.mended, found.doubtful.len()), (14, clean.mended + 1, 0));
        assert!((found.dissimilarity[(0, 5)] / clean.dissimilarity[(0, 5)] - 1.0).abs() < 0.03);
    }
}

#[test]
fn a_pair_that_contradicts_its_neighbours_but_fits_far_better_stays_in_doubt() {
    let meshes = series(6);
    let found = merge_pairs(&meshes, &wrong_record(&meshes, 0.6), &Options::default()).unwrap();
    assert_eq!(found.doubtful, [[0, 5]]);
}

#[test]
fn a_wrong_map_between_bending_shapes_is_mended_through_a_third() {
    let (coarse, fine) = (creature(2400).unwrap(), creature(3700).unwrap());
    let meshes = [coarse.source, coarse.target, fine.source];
    let (metric, mirror) = (Some(Metric::Geodesic), Some(Mirror::Forbid));
    let options = Options { metric, mirror, ..Options::default() };
    let mut record = match_pairs(&meshes, &[[0, 1]], &options).unwrap();
    record[DISTANCE..LINEAR].copy_from_slice(&1f64.to_le_bytes());
    // Each of the 200 samples a side gets its neighbour's image in the list.
    for first in [IMAGES + 2, IMAGES + 404] {
        record[first..first + 400].rotate_left(2);
    }
    let found = merge_pairs(&meshes, &sealed(&record), &options).unwrap();
    assert_eq!((found.computed, found.mended, found.doubtful.len()), (2, 1, 0));
    let at = |vertex: u32| Point::from(meshes[1].vertices[vertex as usize]);
    let pairs = found.sample_pairs(0, 1).unwrap();
    let gaps = pairs.iter().map(|&[from, to]| (at(coarse.truth[from as usize]) - at(to)).norm());
    assert!(gaps.sum::<f64>() < 0.12 * pairs.len() as f64);
}
