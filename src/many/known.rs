//! The results of pairs as lists of numbers, which may have been computed elsewhere.
//!
//! As bytes, each is a fingerprint of its inputs and options, a length and the numbers. They are only
//! passed between the parts of one run, and never stored.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::{Result, Run, invalid, or_if_stopped};
use crate::collection::fingerprint::{Fingerprint, of_text};

/// Matches one pair.
type Task<'a> = Box<dyn Fn([usize; 2], &Run) -> Result<Vec<f64>> + Sync + 'a>;

/// How the pairs of some inputs are matched.
pub struct PairWork<'a> {
    /// Of each input.
    pub fingerprints: Vec<Fingerprint>,
    /// All else that a result depends on.
    pub settings: String,
    pub task: Task<'a>,
    /// The bytes that the job holds, and those of one task.
    pub bytes: (f64, f64),
}

impl PairWork<'_> {
    /// The results of `pairs`, from `known` where that has them. If the job stops, those so far.
    pub fn results(
        &self,
        pairs: &[[u32; 2]],
        known: &[u8],
        run: &Run,
    ) -> Result<Vec<([usize; 2], Vec<f64>)>> {
        let known = read(known).ok_or_else(|| invalid!("known is not what matching pairs gave"))?;
        let look_up = |&pair: &[u32; 2]| {
            let pair = pair.map(|input| input as usize);
            (pair, known.get(&self.key(pair)[..]).map(|bytes| numbers(bytes)))
        };
        let mut all = Vec::from_iter(pairs.iter().map(look_up));
        let (done, quiet) = (AtomicUsize::new(0), run.quiet());
        let outcome = run.fitting(self.bytes.0, self.bytes.1).try_for_each(&mut all, |_, slot| {
            if slot.1.is_none() {
                slot.1 = Some((self.task)(slot.0, &quiet)?);
            }
            let done = done.fetch_add(1, Ordering::Relaxed);
            run.report("matching pairs", done as f64 / pairs.len() as f64);
            Ok(())
        });
        or_if_stopped(outcome, Some(()))?;
        Ok(all.into_iter().filter_map(|(pair, result)| Some((pair, result?))).collect())
    }

    /// Those results as bytes.
    pub fn to_bytes(&self, pairs: &[[u32; 2]], run: &Run) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for (pair, result) in self.results(pairs, &[], run)? {
            bytes.extend(self.key(pair));
            bytes.extend((result.len() as u32).to_le_bytes());
            bytes.extend(result.iter().flat_map(|number| number.to_le_bytes()));
        }
        Ok(bytes)
    }

    fn key(&self, pair: [usize; 2]) -> Fingerprint {
        let inputs = pair.map(|input| self.fingerprints[input]);
        of_text(&format!("{} {} {inputs:?}", env!("CARGO_PKG_VERSION"), self.settings))
    }
}

/// The bytes of each result, by its fingerprint.
fn read(mut bytes: &[u8]) -> Option<HashMap<&[u8], &[u8]>> {
    let mut all = HashMap::new();
    while !bytes.is_empty() {
        let (key, rest) = bytes.split_at_checked(size_of::<Fingerprint>())?;
        let (length, rest) = rest.split_first_chunk()?;
        let result;
        (result, bytes) =
            rest.split_at_checked((u32::from_le_bytes(*length) as usize).checked_mul(8)?)?;
        all.insert(key, result);
    }
    Some(all)
}

fn numbers(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&number| f64::from_le_bytes(number)).collect()
}
