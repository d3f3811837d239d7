use pcgm::{EnergyKind, Matching, Matrix, Options, frank_wolfe};

use crate::assignment::assert_certified;
use crate::reference::*;

#[test]
fn on_a_concave_energy_the_map_solves_the_assignment_of_its_gradient() {
    for (seed, (n, m)) in (0..).zip([(30, 30), (200, 200), (60, 90), (140, 150)]) {
        let random = &mut random(seed);
        let (a, b) = (cloud(n, 3, random), cloud(m, 3, random));
        let linear = uniform(n, m, random);
        for (kind, linear) in
            [(KINDS[0], None), (KINDS[0], Some(&linear)), (KINDS[1], Some(&linear))]
        {
            if n != m && kind == EnergyKind::Correlation {
                continue;
            }
            let options = options(Matching::Auto, kind, linear);
            let found = frank_wolfe(&a, &b, &options).unwrap();
            assert!(is_valid(&found.map, m, Matching::Injective));
            assert_close(found.energy, energy(&a, &b, &options, &found.map));
            let gradient = gradient(&a, &b, &options, &found.map);
            let held: f64 = pairs(&found.map).iter().map(|&pair| gradient[pair]).sum();
            assert!(
                held - assert_certified(&gradient, 1e-10) < 1e-12 * held.abs(),
                "{n} {m} {kind}"
            );
        }
    }
}

#[test]
fn gains_below_single_precision_are_taken() {
    // Pairs of points that all but coincide, which only double precision can tell apart.
    let random = &mut random(5);
    let (centres, jitter) = (uniform(20, 2, random), uniform(40, 2, random));
    let points =
        Matrix::from_fn(40, 2, |i, k| centres[(i / 2, k)] + 1e-5 * jitter[(i, k)]).unwrap();
    let a = distances(&points);
    let start = Some((0..40).map(|i| i ^ 1).collect());
    let found = frank_wolfe(&a, &a, &Options { start, ..plain() }).unwrap();
    let gradient = gradient(&a, &a, &plain(), &found.map);
    let held: f64 = pairs(&found.map).iter().map(|&pair| gradient[pair]).sum();
    assert!(held - assert_certified(&gradient, 1e-13) < 1e-12);
}

#[test]
fn the_energy_never_rises_above_the_start() {
    for seed in 0..60 {
        let random = &mut random(seed);
        let (n, m) =
            [(25, 25), (12, 30), (170, 170)][if seed < 56 { seed as usize % 2 } else { 2 }];
        let side = |n, random: &mut _| match seed % 3 {
            0 => cloud(n, 2, random),
            1 => symmetric(n, random),
            _ => uniform(n, n, random),
        };
        let (a, b) = (side(n, random), side(m, random));
        let matching = if seed % 5 == 0 { Matching::OneSided } else { Matching::Auto };
        let mut options =
            options(matching, KINDS[seed as usize / 2 % 2], Some(&uniform(n, m, random)));
        let mut map = permutation(m, random)[..n].to_vec();
        for _ in 0..2 {
            let before = energy(&a, &b, &options, &map);
            options.start = Some(map);
            let found = frank_wolfe(&a, &b, &options).unwrap();
            assert!(is_valid(&found.map, m, matching));
            assert!(found.energy <= before + 1e-9, "seed {seed}");
            map = found.map;
        }
    }
}

#[test]
fn the_line_search_recovers_a_graph_where_the_energy_is_not_concave() {
    let random = &mut random(6);
    let b = symmetric(60, random).map(|weight| f64::from(weight > 0.3)).unwrap();
    let truth = permutation(60, random);
    let a = b.select(&truth, &truth).unwrap();
    let fixed = (0..4).map(|i| [i, truth[i as usize]]).collect();
    assert_eq!(frank_wolfe(&a, &b, &Options { fixed, ..plain() }).unwrap().energy, 0.0);
}

#[test]
fn a_start_may_share_targets_and_leave_nodes_out() {
    let random = &mut random(7);
    let (b, truth) = (cloud(80, 3, random), permutation(80, random));
    let a = b.select(&truth, &truth).unwrap();
    let few = (0..80).map(|i| if i < 6 { truth[i] } else { pcgm::UNMATCHED }).collect();
    let shared = pcgm::internal::upsampled(&truth[..20], 80, |i, k| a[(i, k)]);
    for start in [few, shared] {
        let found = frank_wolfe(&a, &b, &Options { start: Some(start), ..plain() }).unwrap();
        assert_eq!(found.map, truth);
    }
}
