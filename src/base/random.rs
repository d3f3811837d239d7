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
