//! Checksums that depend on every bit of every value, and not on the order of iteration.

use crate::components::Value;
use crate::library::Read;

/// A value that can be hashed by its bits.
pub trait Digest {
    /// The hash.
    fn digest(&self) -> u64;
}

impl Digest for u64 {
    fn digest(&self) -> u64 {
        fastrand::Rng::with_seed(*self).u64(..)
    }
}

impl Digest for u32 {
    fn digest(&self) -> u64 {
        u64::from(*self).digest()
    }
}

impl Digest for f32 {
    fn digest(&self) -> u64 {
        self.to_bits().digest()
    }
}

impl<T: Digest, const N: usize> Digest for [T; N] {
    fn digest(&self) -> u64 {
        self.iter()
            .fold(0, |hash, item| (hash ^ item.digest()).digest())
    }
}

/// The checksum of all the values of `T`.
pub fn digest_column<T: Value<Raw>, Raw: Digest>(world: &mut impl Read<T>) -> u64 {
    let mut sum = 0_u64;
    world.each(|value| sum = sum.wrapping_add(value.digest()));
    sum
}
