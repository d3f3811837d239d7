use rand::RngExt;

use super::*;
use crate::base::random::stream;

/// Small whole numbers, so that there are ties and every sum is exact.
fn numbers(count: usize, seed: u64) -> Vec<f32> {
    let mut random = stream(seed, count as u64);
    (0..count).map(|_| random.random_range(-40..40) as f32).collect()
}

fn padded(mut prices: Vec<f32>) -> Vec<f32> {
    prices.resize(prices.len().next_multiple_of(LANES), f32::INFINITY);
    prices
}

#[test]
fn scans_agree_with_the_portable_one_and_with_sorting() {
    for width in 2..150 {
        let (costs, prices) = (numbers(width, 1), padded(numbers(width, 2)));
        let found = best_two(&costs, &prices, None);
        assert_eq!(found, portable::best_two(&costs, &prices, None));
        let mut sums: Vec<f32> = costs.iter().zip(&prices).map(|(c, p)| c + p).collect();
        assert_eq!(sums[found.column as usize], found.best);
        let mut below = Vec::new();
        columns_up_to(&costs, &prices, -20.0, &mut below);
        assert!(below.into_iter().eq((0..width as u32).filter(|&j| sums[j as usize] <= -20.0)));
        let lane =
            |lane| sums.iter().skip(lane).step_by(LANES).fold(f32::INFINITY, |x, &y| x.min(y));
        assert_eq!(least_of_lanes(&costs, &prices), std::array::from_fn(lane));
        sums.sort_by(f32::total_cmp);
        assert_eq!([found.best, found.second], sums[..2]);
    }
}

#[test]
fn shortlists_agree_with_the_portable_ones_as_prices_rise() {
    for width in LANES..150 {
        let (costs, mut prices) = (numbers(width, 3), padded(numbers(width, 4)));
        let (mut list, mut plain) = (Shortlist::default(), Shortlist::default());
        best_two(&costs, &prices, Some(&mut list));
        portable::best_two(&costs, &prices, Some(&mut plain));
        for _ in 0..10 {
            let listed = best_two_listed(&list, &prices);
            assert_eq!(listed, portable::best_two_listed(&plain, &prices));
            let scanned = best_two(&costs, &prices, None);
            assert!(listed.second <= scanned.second);
            assert!(listed.best == scanned.best || listed.best > listed.second);
            prices[scanned.column as usize] += 7.0;
        }
    }
}

#[test]
fn tiles_agree_with_the_portable_one() {
    for size in [(TILE_ROWS, LANES), (1, 1), (5, 9), (TILE_ROWS, 15), (TILE_ROWS, 40)] {
        let (left, right) = (numbers(33 * TILE_ROWS, 5), numbers(3 * 33 * LANES, 6));
        let (mut sum, mut plain) = (numbers(300, 7), numbers(300, 7));
        add_tiles(left.as_chunks().0, right.as_chunks().0, &mut sum, 50, size);
        portable::add_tiles(left.as_chunks().0, right.as_chunks().0, &mut plain, 50, size);
        assert_eq!(sum, plain);
        assert_ne!(sum, numbers(300, 7));
    }
}

#[test]
fn sums_agree_with_plain_loops() {
    for length in 0..70 {
        let (mut x, y) = (numbers(length, 8), numbers(length, 9));
        assert_eq!(dot(&x, &y), x.iter().zip(&y).map(|(x, y)| x * y).sum::<f32>());
        let expected: Vec<f32> = x.iter().zip(&y).map(|(x, y)| x + 3.0 * y).collect();
        add_scaled(&mut x, 3.0, &y);
        assert_eq!(x, expected);
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn narrower_registers_give_the_same_bits() {
    let Some(simd) = pulp::x86::V3::try_new() else { return };
    let thirds = |count, seed| Vec::from_iter(numbers(count, seed).iter().map(|x| x / 3.0));
    for width in 2..50 {
        let (costs, prices) = (thirds(width, 1), padded(thirds(width, 2)));
        assert_eq!(
            best_two(&costs, &prices, None),
            wide::best_two::<_, 2>(simd, &costs, &prices, None)
        );
        let (left, right) = (thirds(33 * TILE_ROWS, 5), thirds(4 * 33 * LANES, 6));
        let (left, right, size) = (left.as_chunks().0, right.as_chunks().0, (TILE_ROWS, width));
        let (mut sum, mut narrow) = (thirds(300, 7), thirds(300, 7));
        add_tiles(left, right, &mut sum, 50, size);
        wide::add_tiles::<_, 2>(simd, left, right, &mut narrow, 50, size);
        assert_eq!(sum, narrow);
    }
}
