//! Growth from seeds: a map gains one pair at a time, the least doubtful first. Where symmetries or
//! ties leave a choice, each is made once and binds the rest; a gradient makes them all at once, and
//! they clash.

mod afresh;
mod greedy;
mod guided;
mod regrow;
mod seeds;

pub use afresh::{grow_afresh, grown_rivals};
pub use greedy::grow;
pub use guided::Regrowth;
pub use regrow::regrow;
