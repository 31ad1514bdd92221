//! Gives the engine's own systems the world's threads and its AVX2 setting, for loops over plain
//! slices.
#![allow(unsafe_code)]

use super::{Binder, Claims, SystemParam};
use crate::lock::Lock;
use crate::{Result, World};

/// What `par_for_each` runs on, for work that is not a query. Unlike an `Rng`, it keeps no state in
/// the world.
#[derive(Clone, Copy)]
pub struct Workers<'w>(&'w World);

impl Workers<'_> {
    /// The world's seed.
    pub fn seed(self) -> u64 {
        self.0.seed
    }

    /// Whether loops may use more than the target's baseline instructions.
    pub fn has_avx2(self) -> bool {
        self.0.vector_path
    }

    /// Does each job once, in no set order.
    pub fn for_each<J>(
        self,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(J) + Sync,
    ) {
        let threads = &self.0.threads;
        let helpers = jobs.len().min(threads.count()).saturating_sub(1);
        let waiting = Lock::new(jobs);
        let next = || waiting.lock().next();
        threads.run_together(helpers, &|| std::iter::from_fn(next).for_each(&work));
    }
}

impl SystemParam for Workers<'_> {
    type Item<'w> = Workers<'w>;
    type State = ();

    fn declare(_: &mut Claims) {}

    fn bind(_: &mut Binder) -> Result {
        Ok(())
    }

    unsafe fn fetch<'w>((): &'w mut (), world: &'w World) -> Result<Workers<'w>> {
        Ok(Workers(world))
    }
}
