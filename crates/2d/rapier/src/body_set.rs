//! A set of rapier's bodies, as a bit for each index.

use rapier2d::prelude::{RigidBody, RigidBodyHandle, RigidBodySet};

/// A set of bodies. One that takes the index of a removed one takes its place in the set too.
#[derive(Clone, Default)]
pub struct BodySet(Vec<u64>);

impl BodySet {
    /// Adds a body.
    #[inline]
    pub fn insert(&mut self, handle: RigidBodyHandle) {
        let index = handle.into_raw_parts().0 as usize;
        self.0.resize(self.0.len().max(index / 64 + 1), 0);
        self.0[index / 64] |= 1 << (index % 64);
    }

    /// Adds the bodies of another set.
    #[inline]
    pub fn add_all(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        (self.0.iter_mut().zip(&other.0)).for_each(|(own, other)| *own |= other);
    }

    /// Whether it has the body.
    pub fn contains(&self, handle: RigidBodyHandle) -> bool {
        let index = handle.into_raw_parts().0 as usize;
        (self.0.get(index / 64)).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// Those that still exist, in the order of their indices.
    #[inline]
    pub fn iter<'a>(
        &self,
        bodies: &'a RigidBodySet,
    ) -> impl Iterator<Item = (&'a RigidBody, RigidBodyHandle)> {
        let indices = self.0.iter().zip(0..).flat_map(|(&word, number)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            (rests.take_while(|&rest| rest != 0)).map(move |it| number * 64 + it.trailing_zeros())
        });
        indices.filter_map(|index| bodies.get_unknown_gen(index))
    }
}

impl Extend<RigidBodyHandle> for BodySet {
    fn extend<I: IntoIterator<Item = RigidBodyHandle>>(&mut self, handles: I) {
        handles.into_iter().for_each(|handle| self.insert(handle));
    }
}
