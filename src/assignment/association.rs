//! The probability of each pair when pairs compete for their points.

use super::offers::{Offer, cheapest_offers};
use crate::base::{Result, Run};

const SWEEPS: usize = 6;

/// The likeliest matching among `offers`, with the [`probabilities`] of its pairs.
pub fn likeliest_offers(
    offers: &[Offer],
    targets: usize,
    run: &Run,
) -> Result<Vec<([u32; 2], f64)>> {
    let chosen = cheapest_offers(offers, targets, run)?;
    let mut chosen = chosen.iter().peekable();
    let all = offers.iter().map(|offer| offer.pair).zip(probabilities(offers, targets));
    Ok(all.filter(|(pair, _)| chosen.next_if(|offer| offer.pair == *pair).is_some()).collect())
}

/// For offers whose cost is minus the log of their odds, the probability of each. It passes
/// beliefs between sources and targets. The offers of one source must follow one another.
fn probabilities(offers: &[Offer], targets: usize) -> Vec<f64> {
    let odds: Vec<f64> = offers.iter().map(|offer| (-offer.cost).min(30.0).exp()).collect();
    // How free each offer's target is of the other sources, and how much each offer claims it.
    let (mut free, mut claims) = (vec![1.0; offers.len()], vec![0.0; offers.len()]);
    for _ in 0..SWEEPS {
        let (mut totals, mut first) = (vec![1.0; targets], 0);
        for row in offers.chunk_by(|x, y| x.pair[0] == y.pair[0]) {
            let range = first..first + row.len();
            let total: f64 = range.clone().map(|at| odds[at] * free[at]).sum();
            for at in range {
                claims[at] = odds[at] / (1.0 + (total - odds[at] * free[at]).max(0.0));
                totals[offers[at].pair[1] as usize] += claims[at];
            }
            first += row.len();
        }
        for ((free, claim), offer) in free.iter_mut().zip(&claims).zip(offers) {
            *free = (totals[offer.pair[1] as usize] - claim).max(1.0).recip();
        }
    }
    claims.iter().zip(free).map(|(claim, free)| 1.0 - 1.0 / (1.0 + claim * free)).collect()
}
