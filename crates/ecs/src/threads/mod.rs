//! The one place where the library starts threads. With one thread it starts none, and reads no
//! clock.

mod pool;

pub use pool::Crew;

use pool::Pool;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};

/// More would only cost memory.
const MOST_THREADS: usize = 256;

#[derive(Clone)]
pub struct Threads {
    count: usize,
    /// Started by the first work that needs it. Worlds that keep the default count share one.
    pool: Arc<OnceLock<Pool>>,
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
        // A browser can start no thread, and has no `Instant` for the scheduler to time them with.
        let most = if cfg!(target_os = "unknown") {
            1
        } else {
            MOST_THREADS
        };
        let (count, pool) = (count.clamp(1, most), Arc::default());
        Self { count, pool }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    /// Runs `work` on this thread and on each helper that it [calls](Crew::call_helper), and waits
    /// for all of them. Its second argument is 0 here, and on a helper that thread's own number.
    pub fn run_with_crew(&self, work: &(dyn Fn(&Crew, usize) + Sync)) {
        // One more than a crew needs: a helper can then have a crew of its own while the thread that
        // called it waits.
        let pool = self.pool.get_or_init(|| Pool::start(self.count));
        pool.run(self.count, work);
    }

    /// Runs `work` here and, if they come in time, on `helpers` more threads. It is given the
    /// thread's number, which is 0 here. The same threads tend to come each time.
    pub fn run_together(&self, helpers: usize, work: &(dyn Fn(usize) + Sync)) {
        if helpers == 0 {
            return work(0);
        }
        let called = AtomicUsize::new(0);
        self.run_with_crew(&|crew, thread| {
            // Each calls two more, as waking a thread takes the one who does it microseconds.
            for _ in 0..2 {
                if called.fetch_add(1, Relaxed) < helpers {
                    crew.call_helper();
                }
            }
            work(thread);
        });
    }
}
