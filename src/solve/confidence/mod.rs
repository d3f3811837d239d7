//! The probability that an answer is right: that it is no accident, and that no rival is the truth.
//!
//! *Evidence* is the log of the odds that the sides are related, and do not just agree by chance. A
//! *lead* is the log of how many times likelier the answer is than one rival. A job whose scores are
//! in other units divides their differences by what noise alone makes them differ by.

mod coupling;
mod dense;
mod evidence;
mod network;

pub use coupling::{DISTINCT, Rivals};
pub use dense::of_dense;
pub use evidence::{
    Confidences, SIGNIFICANT, beyond_chance, confidence, log_choose, log_odds, share_among,
    weigh_signs,
};
pub use network::{fits, left_to_weights, of_network};
