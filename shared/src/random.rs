//! Reproducible randomness.
//!
//! burn's generator is shared by the whole process, so threads and resumed runs would draw
//! different numbers from it. Each use here has a generator of its own instead.

use rand::{Rng, SeedableRng};

/// The generator behind initial weights, shuffles and dropout masks.
pub type Generator = rand::rngs::Xoshiro256PlusPlus;

/// A generator that depends on nothing but the keys, such as a seed, an epoch and a batch.
pub fn generator(keys: &[u64]) -> Generator {
    keys.iter()
        .fold(Generator::seed_from_u64(0), |mut previous, key| {
            Generator::seed_from_u64(previous.next_u64() ^ key)
        })
}
