//! Gives a system the world's threads and its AVX2 setting, for loops over plain slices.
#![allow(unsafe_code)]

use super::{Binder, Claims, ParamItem, RawParam, SystemParam};
use crate::error::Result;
use crate::lock::Lock;
use crate::world::World;

/// A system parameter: the threads that `par_for_each` runs on, for work that is not a query.
///
/// ```
/// # use quadrille_ecs::{Workers, prelude::*};
/// World::new().run(|workers: Workers| {
///     let mut heights = [1; 64];
///     workers.for_each(heights.chunks_mut(16), |chunk| chunk.fill(2));
///     assert_eq!(heights, [2; 64]);
/// })?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Workers<'w>(&'w World);

impl Workers<'_> {
    /// The world's seed.
    pub fn seed(self) -> u64 {
        self.0.seed
    }

    /// How many threads there may be. No result may depend on it.
    pub fn threads(self) -> usize {
        self.0.threads.count()
    }

    /// Whether the CPU has AVX2 and [`World::set_vector_path`] allows it.
    pub fn has_avx2(self) -> bool {
        self.0.vector_path
    }

    /// Does each job once, in no set order. To stay deterministic, no job may depend on another.
    pub fn for_each<J>(
        self,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(J) + Sync,
    ) {
        let threads = &self.0.threads;
        let helpers = jobs.len().min(threads.count()).saturating_sub(1);
        let waiting = Lock::new(jobs);
        let next = || waiting.lock().next();
        threads.run_together(helpers, &|_| std::iter::from_fn(next).for_each(&work));
    }
}

impl SystemParam for Workers<'_> {
    type Item<'w> = Workers<'w>;
}

impl RawParam for Workers<'_> {
    type State = ();

    fn declare(_: &mut Claims) {}

    fn bind(_: &mut Binder) -> Result {
        Ok(())
    }

    unsafe fn fetch<'w>((): &'w mut Self::State, world: &'w World) -> Result<ParamItem<'w, Self>> {
        Ok(Workers(world))
    }
}
