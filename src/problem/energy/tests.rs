use std::borrow::Cow;

use super::*;
use crate::assignment::{Auction, Costs};
use crate::base::random::{normal, stream};
use crate::base::{Matching, Matrix, Run};
use crate::options::EnergyKind;

const N: usize = 301;

fn distances(seed: u64) -> Cow<'static, Matrix> {
    let mut random = stream(seed, 0);
    let points = Matrix::from_fn(N, 2, |_, _| normal(&mut random)).unwrap();
    let apart = |i, k| (points[(i, 0)] - points[(k, 0)]).hypot(points[(i, 1)] - points[(k, 1)]);
    Cow::Owned(Matrix::from_fn(N, N, apart).unwrap())
}

#[test]
fn lists_hold_every_pair_within_their_limits_at_its_true_cost() {
    let (run, kind) = (&Run::serial(), EnergyKind::Distortion);
    let energy = Pairwise::new(distances(1), distances(2), None, kind, Matching::Auto, run);
    let energy = energy.unwrap().accelerated(run).unwrap();
    let (low_rank, split) = energy.low_rank().unwrap();
    let (mut whole, mut auction) = (Gradient::default(), Auction::default());
    whole.fit((N, N)).unwrap();

    let mut map = low_rank.sorted_by_means();
    let (factors, _) = low_rank.gradient(&low_rank.overlap(&map, run).unwrap(), None, run).unwrap();
    let pairs = factors.cheapest(&map, &[0.0; N], 2, run).unwrap().unwrap();
    let mut listed = ListedGradient::new(split, pairs, &map, run).unwrap();
    let mut listings = 0;
    for _ in 0..12 {
        energy.gradient(&map, &mut whole, run).unwrap();
        auction.solve(&whole.values, Auction::FINEST, run).unwrap();
        let (next, prices) = (auction.map(), auction.prices());
        let limits: Vec<f32> = auction.outlays().iter().map(|outlay| outlay + 1e-3).collect();
        let is_listed = listed.relist([&map, next], prices, &limits, run).unwrap();
        for (i, j) in (0..N).flat_map(|i| (0..N).map(move |j| (i, j))) {
            match listed.pairs.get(i, j as u32) {
                Some(cost) => assert!((cost - whole.values.at(i, j)).abs() < 1e-5),
                None => assert!(!is_listed || whole.values.at(i, j) + prices[j] > limits[i] - 1e-5),
            }
        }
        listings += usize::from(is_listed && listed.pairs.costs.len() < 10 * N);
        listed.update(&map, next, run).unwrap();
        map = next.to_vec();
    }
    assert!(listings >= 6, "only {listings} lists were short");
}

#[test]
fn the_low_rank_cost_follows_the_true_one() {
    let (run, kind) = (&Run::serial(), EnergyKind::Distortion);
    let energy = Pairwise::new(distances(3), distances(4), None, kind, Matching::Auto, run);
    let energy = energy.unwrap().accelerated(run).unwrap();
    let (low_rank, _) = energy.low_rank().unwrap();
    let maps = [low_rank.sorted_by_means(), (0..N as u32).collect()];
    let [sorted, unsorted] = maps.map(|map| {
        let (_, rough) =
            low_rank.gradient(&low_rank.overlap(&map, run).unwrap(), None, run).unwrap();
        (rough, energy.cost(&map, run).unwrap())
    });
    let (rough, exact) = (sorted.0 - unsorted.0, sorted.1 - unsorted.1);
    assert!(exact < 0.0 && (rough / exact - 1.0).abs() < 0.01, "{rough} for {exact}");
}
