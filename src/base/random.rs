//! Seeded randomness that does not depend on the order in which threads run.

use rand::SeedableRng;

/// The generator that all randomness comes from.
pub type Random = rand_chacha::ChaCha8Rng;

/// The generator of task number `task` under `seed`.
pub fn stream(seed: u64, task: u64) -> Random {
    let mut random = Random::seed_from_u64(seed);
    random.set_stream(task);
    random
}

/// One draw from the standard normal distribution.
pub fn normal(random: &mut Random) -> f64 {
    rand::RngExt::sample(random, rand_distr::StandardNormal)
}

/// Scrambles `bits`, for hashes that must be the same in every run.
pub fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (bits ^ bits >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// A hash of `values` that is the same in every run.
pub fn hash(values: &[f32]) -> u64 {
    values.iter().fold(0, |hash, x| mix(hash ^ u64::from((x + 0.0).to_bits()) ^ 1 << 40))
}
