//! Almost-copies of sets in which every patch fits everywhere.

use nalgebra::Point3;
use pcgm::internal::normal;
use pcgm::{Options, UNMATCHED, match_points};

use crate::reference::{pairs, permutation, plain, random};
use crate::shapes::{Cloud, any_pose, as_matrix, posed};

/// The voxels of a block, less those from `notch` on.
fn block([a, b, c]: [usize; 3], notch: [usize; 3]) -> Cloud {
    let voxels = (0..a * b * c).map(|at| [at % a, at / a % b, at / (a * b)]);
    let kept = voxels.filter(|voxel| (0..3).any(|c| voxel[c] < notch[c]));
    kept.map(|voxel| Point3::from(voxel.map(|c| c as f64))).collect()
}

#[test]
fn a_lattice_less_some_voxels_is_matched_either_way_round() {
    let cases = [
        (block([11, 9, 7], [7, 4, 5]), 1, 0.0),
        (block([8, 8, 8], [7, 6, 4]), 3, 0.02),
        (block([31, 24, 1], [20, 21, 0]), 40, 0.01),
    ];
    for (seed, (all, missing, noise)) in (0..).zip(cases) {
        let mut random = random(seed);
        let order = permutation(all.len(), &mut random).split_off(missing);
        let most: Cloud = order
            .iter()
            .map(|&i| all[i as usize].map(|c| c + noise * normal(&mut random)))
            .collect();
        let (all, most) = (as_matrix(&all), as_matrix(&posed(&most, &any_pose(&mut random))));
        let (there, back) = (
            match_points(&most, &all, &plain()).unwrap(),
            match_points(&all, &most, &plain()).unwrap(),
        );
        assert!(there.map == order && !there.mirrored, "{seed}");
        assert!(pairs(&order).iter().all(|&(j, i)| back.map[i] == j as u32), "{seed}");
    }
}

#[test]
fn a_lattice_less_a_whole_layer_is_matched() {
    let all = block([12, 9, 7], [7, 4, 3]);
    let kept: Vec<u32> = (0..all.len() as u32).filter(|&i| all[i as usize].z < 6.0).collect();
    let most: Cloud = kept.iter().map(|&i| all[i as usize]).collect();
    let most = as_matrix(&posed(&most, &any_pose(&mut random(4))));
    assert_eq!(match_points(&most, &as_matrix(&all), &plain()).unwrap().map, kept);
}

#[test]
fn a_start_that_is_off_by_one_row_is_not_believed() {
    let all = block([12, 9, 5], [8, 4, 3]);
    let beside = |x: &Point3<f64>| all.iter().position(|y| *y == Point3::new(x.x + 1.0, x.y, x.z));
    let start = all.iter().map(|x| beside(x).map_or(UNMATCHED, |j| j as u32)).collect();
    let found = match_points(
        &as_matrix(&all),
        &as_matrix(&all),
        &Options { start: Some(start), ..plain() },
    );
    assert_eq!(found.unwrap().map, (0..all.len() as u32).collect::<Vec<_>>());
}
