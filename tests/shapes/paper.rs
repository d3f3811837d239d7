use std::collections::BTreeSet;

use pcgm::{Kernel, Matching, Options, Protocol, match_shapes, sample_kernel};

use crate::truth::*;

fn paper() -> Options {
    Options {
        protocol: Protocol::Paper,
        starts: Some(1000),
        start_size: Some(40),
        samples: Some(200),
        ..Options::default()
    }
}

#[test]
fn it_gives_a_bijection_of_the_samples_and_its_distortion() {
    let pair = pcgm::creature(12_000).unwrap();
    let found = match_shapes(&pair.source, &pair.target, &paper()).unwrap();
    let sampling = Options { samples: paper().samples, ..Options::default() };
    let [a, b] = [&pair.source, &pair.target].map(|mesh| sample_kernel(mesh, &sampling).unwrap());
    assert!(found.sample_pairs.iter().map(|pair| pair[0]).eq(a.vertices.iter().copied()));
    let place = |pair: &[u32; 2]| b.vertices.iter().position(|&vertex| vertex == pair[1]).unwrap();
    let map: Vec<usize> = found.sample_pairs.iter().map(place).collect();
    assert_eq!(map.iter().collect::<BTreeSet<_>>().len(), 200);
    let change = |n: usize| a.matrix[(n / 200, n % 200)] - b.matrix[(map[n / 200], map[n % 200])];
    let distortion: f64 = (0..200 * 200).map(|n| change(n).powi(2)).sum();
    assert!((found.energy / distortion - 1.0).abs() < 1e-5);
    assert_eq!(found.mirrored, error_on(&pair.target, &found.map, &pair.truth) > 0.07);
}

#[test]
fn every_kernel_of_distance_and_the_one_sided_variant_find_most_of_a_copy() {
    let (source, copy, truth) = lopsided_copies(&pcgm::creature(12_000).unwrap().source);
    let shapes = [source, copy].map(|mesh| pcgm::PreparedShape::new(&mesh, &paper()).unwrap());
    let of_distance = Kernel::ALL.iter().filter(|&&kernel| kernel != Kernel::Heat);
    let kernels = of_distance.map(|&kernel| Options { kernel: Some(kernel), ..paper() });
    for options in kernels.chain([Options { matching: Matching::OneSided, ..paper() }]) {
        let kernel = options.kernel;
        let found =
            pcgm::match_prepared(&shapes[0], &shapes[1], &Options { samples: Some(40), ..options })
                .unwrap();
        let kept = found.sample_pairs.iter().filter(|pair| truth[pair[0] as usize] == pair[1]);
        assert!(kept.count() >= 32 && !found.mirrored, "{kernel:?}");
    }
}
