//! Writes a slot on another thread, while the game goes on.
//!
//! Whatever needs to know how a write went waits for it. So every tick, checksum and replay has what
//! it would have had if the write had been made at once, however long that takes.

use std::panic::{AssertUnwindSafe, UnwindSafe};
use std::sync::{Arc, LazyLock};
use std::thread;

use quadrille_ecs::Result;

/// No bytes, or the text of an error, as a tick records it.
type Answer = Result<Arc<[u8]>, String>;
type Job = Box<dyn FnOnce() -> Answer + Send + UnwindSafe>;

/// A write that may not have ended yet.
#[derive(Clone)]
pub struct SlotWrite(Arc<LazyLock<Answer, Job>>);

impl SlotWrite {
    /// Waits until it has ended. If no thread has begun it, this one does it.
    pub fn wait(&self) -> &Answer {
        &self.0
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn has_ended(&self) -> bool {
        LazyLock::get(&self.0).is_some()
    }

    /// Whether the two are the same write.
    pub fn is(&self, other: &SlotWrite) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Has one write going at most, which keeps writes in order and bounds their memory. Dropping it
/// waits for that one, also after a panic.
#[derive(Default)]
pub struct SlotWriter {
    running: Option<SlotWrite>,
    /// Whether the present tick may end before its write has.
    pub may_outlast_tick: bool,
}

impl SlotWriter {
    /// Starts `write` once the one before has ended. Its error is logged. It must not panic.
    pub fn start(&mut self, write: impl FnOnce() -> Result + Send + 'static) -> SlotWrite {
        self.wait();
        let log = tracing::dispatcher::get_default(Clone::clone);
        let job = move || {
            let written = write().inspect_err(|error| tracing::warn!("{error}"));
            written
                .map(|()| Arc::default())
                .map_err(|error| error.to_string())
        };
        let job = AssertUnwindSafe(move || tracing::dispatcher::with_default(&log, job));
        let write = SlotWrite(Arc::new(LazyLock::new(Box::new(job))));
        let (own, thread) = (write.clone(), thread::Builder::new());
        // As much stack as a main thread has. A thread that waits before this one has begun does the
        // job instead, on its own stack.
        let thread = thread.name("quadrille-save".into()).stack_size(8 << 20);
        match thread.spawn(move || _ = own.wait()) {
            Ok(_) => self.running = Some(write.clone()),
            Err(_) => _ = write.wait(),
        }
        write
    }

    /// Whether a write is going on.
    pub fn is_busy(&self) -> bool {
        (self.running.as_ref()).is_some_and(|write| !write.has_ended())
    }

    /// Waits for the write that is going on, if any.
    pub fn wait(&self) {
        self.running.iter().for_each(|write| _ = write.wait());
    }
}

impl Drop for SlotWriter {
    fn drop(&mut self) {
        self.wait();
    }
}
