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
fn a_map_from_listed_pairs_solves_the_assignment_of_the_whole_gradient() {
    let (n, random) = (403, &mut random(8));
    let mut linear =
        uniform(n, n, random).map(|x| if x > 0.9 { f64::INFINITY } else { x }).unwrap();
    (0..n).for_each(|i| linear[(i, i)] = 0.0);
    let twins = |random: &mut _| {
        let nodes = Vec::from_iter((0..n as u32).map(|i| i / 2));
        cloud(n, 2, random).select(&nodes, &nodes).unwrap()
    };
    let from_a_start = Options { start: Some(permutation(n, random)), ..plain() };
    let cases = [
        (cloud(n, 2, random), cloud(n, 2, random), plain()),
        (cloud(n, 3, random), cloud(n, 2, random), from_a_start),
        (
            cloud(n, 2, random),
            cloud(n, 2, random),
            options(Matching::Auto, KINDS[1], Some(&linear)),
        ),
        (twins(random), twins(random), plain()),
        (cloud(n, 16, random), cloud(n, 16, random), plain()),
    ];
    for (case, (a, b, options)) in cases.into_iter().enumerate() {
        let found = frank_wolfe(&a, &b, &options).unwrap();
        assert!(is_valid(&found.map, n, Matching::Bijective));
        let gradient = gradient(&a, &b, &options, &found.map);
        let held: f64 = pairs(&found.map).iter().map(|&pair| gradient[pair]).sum();
        assert!(held - assert_certified(&gradient, 1e-9) < 1e-11 * held.abs(), "case {case}");
    }
}

#[test]
fn a_large_run_finds_a_copy_and_is_the_same_at_any_thread_count() {
    let (n, random) = (2101, &mut random(9));
    let skewed = uniform(n, 2, random).map(f64::exp).unwrap();
    let points = Matrix::from_fn(n, 2, |i, k| skewed[(i, k)].powi(1 + k as i32)).unwrap();
    let (b, truth) = (distances(&points), permutation(n, random));
    let a = b.select(&truth, &truth).unwrap();
    let other = cloud(n, 2, random);
    let [one, two] = [1, 2].map(|threads| Options { threads: Some(threads), ..plain() });
    assert_eq!(frank_wolfe(&a, &b, &one).unwrap().map, truth);
    assert_eq!(frank_wolfe(&a, &other, &one).unwrap(), frank_wolfe(&a, &other, &two).unwrap());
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
