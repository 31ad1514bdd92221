//! Threads that join in another thread's work within a microsecond.
//!
//! A tick has many short stretches of parallel work, and waking a sleeping thread takes longer than
//! most of them. So a helper stays awake for a while after each, and so does a thread that waits for
//! its helpers. Work is only *offered*: the caller starts on it at once, and takes back any offer
//! that is still open when it has finished, so a helper that is slow to wake holds nobody up.
#![allow(unsafe_code)]

use crate::lock::Lock;
use crate::panics::Payload;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

/// How long a thread with nothing to do stays awake.
const STAYS_AWAKE: Duration = Duration::from_micros(250);

const IDLE: *mut () = ptr::null_mut();
const BUSY: *mut () = ptr::dangling_mut();

pub struct Pool {
    helpers: Vec<(Thread, Arc<Mailbox>)>,
}

/// What a helper watches. It has its cache lines to itself.
#[derive(Default)]
#[repr(align(128))]
struct Mailbox {
    /// `IDLE`, `BUSY`, or the address of the [`Crew`] that offers it work.
    offer: AtomicPtr<()>,
    is_closed: AtomicBool,
}

/// The threads that share one piece of work.
pub struct Crew<'a> {
    pool: &'a Pool,
    work: &'a (dyn Fn(&Crew, usize) + Sync),
    most: usize,
    /// The threads that are at work, and the offers that are open. [`Pool::run`] returns only at 0.
    size: AtomicUsize,
    caller: Thread,
    panic: Lock<Option<Payload>>,
}

impl Pool {
    pub fn start(count: usize) -> Self {
        let start = |number: usize| {
            let mailbox = Arc::<Mailbox>::default();
            let own = mailbox.clone();
            let builder = thread::Builder::new().name(format!("quadrille-{number}"));
            let started = builder.spawn(move || own.serve(number));
            let started = started.inspect_err(|error| {
                tracing::warn!("cannot start more threads, so running on {number}: {error}")
            });
            Some((started.ok()?.thread().clone(), mailbox))
        };
        let helpers = (1..=count).map_while(start).collect();
        Self { helpers }
    }

    /// Runs `work` here and on the helpers that it calls, on no more than `most` threads at once.
    pub fn run(&self, most: usize, work: &(dyn Fn(&Crew, usize) + Sync)) {
        let crew = Crew {
            pool: self,
            work,
            most,
            size: AtomicUsize::new(1),
            caller: thread::current(),
            panic: Lock::default(),
        };
        crew.take_part(0);
        let mut size = crew.size.fetch_sub(1, Relaxed) - 1;
        for (_, mailbox) in &self.helpers {
            if size > 0 && mailbox.replace(crew.address(), IDLE).is_some() {
                size = crew.size.fetch_sub(1, Relaxed) - 1;
            }
        }
        wait_until(|| crew.size.load(Acquire) == 0);
        if let Some(payload) = crew.panic.into_inner() {
            resume_unwind(payload);
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        for (thread, mailbox) in &self.helpers {
            mailbox.is_closed.store(true, Relaxed);
            thread.unpark();
        }
    }
}

impl Crew<'_> {
    /// Offers the work to one more thread, if the crew is not full and one is idle.
    pub fn call_helper(&self) {
        if self.size.fetch_add(1, Relaxed) < self.most {
            for (thread, mailbox) in &self.pool.helpers {
                if mailbox.replace(IDLE, self.address()).is_some() {
                    return thread.unpark();
                }
            }
        }
        // This thread is still counted, so the size stays above 0.
        self.size.fetch_sub(1, Relaxed);
    }

    fn address(&self) -> *mut () {
        ptr::from_ref(self).cast_mut().cast()
    }

    /// Does not unwind, as other threads may still be using the crew.
    fn take_part(&self, thread: usize) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| (self.work)(self, thread))) {
            let mut first = self.panic.lock();
            match *first {
                None => *first = Some(payload),
                Some(_) => crate::panics::discard(payload),
            }
        }
    }
}

impl Mailbox {
    /// Replaces the offer if it is `expected`, and then returns it.
    fn replace(&self, expected: *mut (), new: *mut ()) -> Option<*mut ()> {
        // The load spares a helper's cache line a write that would fail.
        if self.offer.load(Relaxed) != expected {
            return None;
        }
        let ordering = std::sync::atomic::Ordering::AcqRel;
        (self
            .offer
            .compare_exchange(expected, new, ordering, Relaxed))
        .ok()
    }

    /// The life of a helper.
    fn serve(&self, number: usize) {
        while !self.is_closed.load(Relaxed) {
            wait_until(|| self.offer.load(Relaxed) != IDLE || self.is_closed.load(Relaxed));
            let offer = self.offer.load(Relaxed);
            let Some(offer) = (offer != IDLE).then(|| self.replace(offer, BUSY)).flatten() else {
                continue;
            };
            // SAFETY: only `call_helper` leaves an address here, that of a crew which is `Sync` and
            // counts the offer in its size. This thread took the offer, so only it takes that count
            // back, with its last use of the crew. Until then `Pool::run` does not return or unwind,
            // so the crew and all that it borrows are alive.
            let crew = unsafe { &*offer.cast::<Crew>() };
            crew.take_part(number);
            let caller = crew.caller.clone();
            self.offer.store(IDLE, Release);
            if crew.size.fetch_sub(1, Release) == 1 {
                caller.unpark();
            }
        }
    }
}

/// Spins for a while and then sleeps. Whoever makes `is_ready` true must then unpark this thread.
fn wait_until(is_ready: impl Fn() -> bool) {
    let mut since = None;
    loop {
        for _ in 0..64 {
            if is_ready() {
                return;
            }
            std::hint::spin_loop();
        }
        match since.get_or_insert_with(Instant::now).elapsed() < STAYS_AWAKE {
            // Any other thread that wants this core gets it.
            true => thread::yield_now(),
            false => {
                thread::park();
                // The offer that woke it may be gone already, but more work is likely to follow.
                since = None;
            }
        }
    }
}

const _: () = {
    const fn is_sync<T: Sync>() {}
    is_sync::<Crew>();
};
