//! Assignment with a way out, on a short list of pairs.

use crate::base::{Result, Run, UNMATCHED};

/// The auction's ε, as a share of the bidder's greatest gain, so that a huge one drowns no other.
const PRECISION: f64 = 1e-3;

/// A pair that may be chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    /// The source and the target.
    pub pair: [u32; 2],
    /// What choosing it costs. Leaving a node out costs nothing, so only negative costs tempt.
    pub cost: f64,
}

/// Nearly the cheapest choice of `offers` that uses no node twice. The offers of one source must
/// follow one another.
pub fn cheapest_offers(offers: &[Offer], targets: usize, run: &Run) -> Result<Vec<Offer>> {
    let rows: Vec<&[Offer]> = offers.chunk_by(|x, y| x.pair[0] == y.pair[0]).collect();
    // A forward auction is right here, as it starts from zero prices and never changes ε.
    let mut prices = vec![0.0; targets];
    let mut owners = vec![UNMATCHED; targets];
    let mut held: Vec<Option<Offer>> = vec![None; rows.len()];
    let mut bids = 0;
    for first in 0..rows.len() {
        let mut bidder = first as u32;
        while let Some(row) = rows.get(bidder as usize) {
            bids += 1;
            run.check_at(bids)?;
            let (mut choice, mut best, mut second) = (None, 0.0, 0.0_f64);
            for offer in *row {
                let outlay = offer.cost + prices[offer.pair[1] as usize];
                second = second.min(outlay.max(best));
                if outlay < best {
                    (choice, best) = (Some(*offer), outlay);
                }
            }
            held[bidder as usize] = choice;
            let Some(Offer { pair: [_, j], .. }) = choice else { break };
            let gain = row.iter().fold(0.0, |gain: f64, offer| gain.max(-offer.cost));
            prices[j as usize] += second - best + PRECISION * gain;
            bidder = std::mem::replace(&mut owners[j as usize], bidder);
        }
    }
    Ok(held.into_iter().flatten().collect())
}
