//! The one place where the library starts threads. With one thread it never touches rayon.

use rayon_core::{Scope, ThreadPool, ThreadPoolBuilder};
use std::num::NonZero;
use std::sync::{Arc, LazyLock, OnceLock};

/// More would only cost memory.
const MOST_THREADS: usize = 256;

#[derive(Clone)]
pub struct Threads {
    count: usize,
    /// Started by the first work that needs it. Worlds that keep the default count share one.
    pool: Arc<OnceLock<Option<ThreadPool>>>,
}

impl Default for Threads {
    fn default() -> Self {
        static ALL_CORES: LazyLock<Threads> = LazyLock::new(|| {
            Threads::new(std::thread::available_parallelism().map_or(1, NonZero::get))
        });
        ALL_CORES.clone()
    }
}

impl Threads {
    pub fn new(count: usize) -> Self {
        let (count, pool) = (count.clamp(1, MOST_THREADS), Arc::default());
        Self { count, pool }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// Runs `work` on this thread, with a scope to start more in if there is a pool, and waits for
    /// all of it.
    pub fn scope<'scope>(&self, work: impl FnOnce(Option<&Scope<'scope>>)) {
        match self.pool() {
            Some(pool) => pool.in_place_scope(|scope| work(Some(scope))),
            None => work(None),
        }
    }

    /// Runs `work` here and, if they can be had, on `helpers` more threads.
    pub fn run_together(&self, helpers: usize, work: &(dyn Fn() + Sync)) {
        if helpers == 0 {
            return work();
        }
        self.scope(|scope| {
            if let Some(scope) = scope {
                (0..helpers).for_each(|_| scope.spawn(|_| work()));
            }
            work();
        });
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let builder = ThreadPoolBuilder::new().thread_name(|n| format!("quadrille-{n}"));
            let pool = builder.num_threads(self.count).build();
            pool.inspect_err(|error| {
                tracing::warn!("cannot start threads, so running on one: {error}")
            })
            .ok()
        };
        (self.count > 1).then(|| self.pool.get_or_init(start).as_ref())?
    }
}
