//! Random numbers that are part of the world's state.
#![allow(unsafe_code)]

use super::{Binder, Claims, Local, ParamItem, RawParam, SystemParam};
use crate::entity::Entity;
use crate::error::Result;
use crate::world::World;
use crate::world::storage::CellId;
use std::ops::{Bound, RangeBounds};

/// A system's own stream of random numbers, made from the world's seed and the system's key.
///
/// Adding other systems leaves it as it is, and a save resumes it. It is the same on every
/// platform and in every release. It is not for secrets.
///
/// In a [rule](crate::RuleParam) each entity has a stream of its own in each run, so what one draws
/// does not depend on the others.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// #[resource] struct Die(u32);
/// fn roll(mut rng: Rng, mut die: ResMut<Die>) { die.0 = rng.range(1..=6); }
///
/// let mut world = World::new();
/// world.insert_resource(Die(0));
/// world.run(roll)?;
/// assert!((1..=6).contains(&world.resource::<Die>()?.0));
/// # Ok::<(), Error>(())
/// ```
//
// SplitMix64: the nth number is a hash of `start + n * GAMMA`, so the count is the whole state.
pub struct Rng<'w> {
    start: u64,
    drawn: &'w mut u64,
}

const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline]
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl Rng<'_> {
    /// An entity's stream in the run of a rule that has this seed. `drawn` starts at 0.
    #[inline]
    pub(crate) fn of_entity(seed: u64, entity: Entity, drawn: &mut u64) -> Rng<'_> {
        let start = mix(seed ^ mix(entity.to_bits()));
        Rng { start, drawn }
    }

    /// 64 random bits.
    #[inline]
    pub fn u64(&mut self) -> u64 {
        *self.drawn = self.drawn.wrapping_add(1);
        mix(self.start.wrapping_add(self.drawn.wrapping_mul(GAMMA)))
    }

    /// A number from 0 up to, and without, 1.
    #[inline]
    pub fn f32(&mut self) -> f32 {
        (self.u64() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number in the range, such as `1..=6` or `-1.0..1.0`. An empty range gives its start.
    ///
    /// # Panics
    /// If the range lacks a start or an end.
    #[inline]
    pub fn range<T: Uniform>(&mut self, range: impl RangeBounds<T>) -> T {
        match (range.start_bound(), range.end_bound()) {
            (Bound::Included(&low), Bound::Excluded(&high)) => T::between(self, low, high, false),
            (Bound::Included(&low), Bound::Included(&high)) => T::between(self, low, high, true),
            _ => panic!("`Rng::range` needs a start and an end, as in `0..10`"),
        }
    }

    /// `true` with this probability, from 0 to 1.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.f32() < probability
    }

    /// One of the items, if there are any.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.range(0..items.len()))
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.range(0..=last));
        }
    }
}

/// A number that [`Rng::range`] can draw: an integer of up to 64 bits, or a float.
pub trait Uniform: Copy + Between {}

/// The part of [`Uniform`] that is not exported.
pub trait Between {
    fn between(rng: &mut Rng, low: Self, high: Self, with_high: bool) -> Self;
}

macro_rules! uniform_integers {
    ($($Integer:ty)*) => {$(
        impl Uniform for $Integer {}

        impl Between for $Integer {
            #[inline]
            fn between(rng: &mut Rng, low: Self, high: Self, with_high: bool) -> Self {
                let span = (high as i128 - low as i128 + i128::from(with_high)).max(0) as u128;
                (low as i128 + ((u128::from(rng.u64()) * span) >> 64) as i128) as Self
            }
        }
    )*};
}

macro_rules! uniform_floats {
    ($($Float:ty)*) => {$(
        impl Uniform for $Float {}

        impl Between for $Float {
            #[inline]
            fn between(rng: &mut Rng, low: Self, high: Self, with_high: bool) -> Self {
                let digits = Self::MANTISSA_DIGITS;
                let share = (rng.u64() >> (64 - digits)) as Self / (1u64 << digits) as Self;
                let drawn = low * (1.0 - share) + high * share;
                // Rounding can land on the end, or just outside.
                let inside = low <= drawn && (drawn < high || (with_high && drawn == high));
                if inside { drawn } else { low }
            }
        }
    )*};
}

uniform_integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
uniform_floats!(f32 f64);

impl SystemParam for Rng<'_> {
    type Item<'w> = Rng<'w>;
}

impl RawParam for Rng<'_> {
    /// The count of numbers drawn, and the hash of the key.
    type State = (CellId, u64);

    fn declare(_: &mut Claims) {}

    fn bind(binder: &mut Binder) -> Result<Self::State> {
        let drawn = binder.local::<u64>("rng")?;
        let key = binder.world.locals.key(drawn);
        let name = format!("{}/{}", key.system, key.part);
        Ok((drawn, xxhash_rust::xxh3::xxh3_64(name.as_bytes())))
    }

    #[inline]
    unsafe fn fetch<'w>(
        (drawn, key): &'w mut Self::State,
        world: &'w World,
    ) -> Result<ParamItem<'w, Self>> {
        // SAFETY: `bind` made the cell with `Binder::local`, as a `Local<u64>` does, in the world
        // that the caller passes. A `Local` needs no claim.
        let Local(drawn) = unsafe { Local::<u64>::fetch(drawn, world) }?;
        let start = mix(mix(world.seed) ^ *key);
        Ok(Rng { start, drawn })
    }
}
