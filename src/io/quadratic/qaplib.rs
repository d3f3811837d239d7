//! QAPLIB's files: a size, and two or three square matrices, in lines of any length.

use super::{QuadraticFile, finite};
use crate::base::{Matrix, Result, memory};
use crate::io::text::Text;

pub fn parse(mut text: Text, length: usize) -> Result<QuadraticFile> {
    let n = text.count("the size")? as usize;
    // Some copies have the optimum, or a bound and the best value, after the size.
    let mut ahead = text.clone();
    if n > 2 && std::iter::from_fn(|| ahead.word()).count() <= 2 {
        text = ahead;
    }
    let mut matrix = |name: &str, is_needed: bool| {
        if !is_needed && !text.reach_word()? {
            return Ok(None);
        }
        let (count, mut values) =
            (n.saturating_mul(n), memory::with_capacity(n.saturating_mul(n).min(length))?);
        while values.len() < count {
            if !text.reach_word()? {
                let read = values.len();
                return Err(text.error(format_args!(
                    "the file ends after {read} of the {n}×{n} entries of its {name} matrix"
                )));
            }
            values.push(finite(&mut text, "an entry")?);
        }
        Matrix::from_vec(n, n, values).map(Some)
    };
    let (flows, distances, linear) =
        (matrix("first", true)?, matrix("second", true)?, matrix("third", false)?);
    match (flows, distances) {
        (Some(flows), Some(distances)) if !text.reach_word()? => {
            Ok(QuadraticFile::Assignment { flows, distances, linear })
        }
        _ => Err(text.error(format_args!("there is more than matrices of {n}×{n} entries"))),
    }
}
