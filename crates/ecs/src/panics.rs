//! Lets a clean-up finish although a user's `Drop` panics in the middle of it.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

pub type Payload = Box<dyn Any + Send>;

/// Holds the first panic of several steps until all of them have run.
#[derive(Default)]
pub struct Panics(Option<Payload>);

impl Panics {
    #[inline]
    pub fn catch(&mut self, step: impl FnOnce()) {
        if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(step)) {
            self.hold(payload);
        }
    }

    #[cold]
    fn hold(&mut self, payload: Payload) {
        match self.0 {
            None => self.0 = Some(payload),
            Some(_) => discard(payload),
        }
    }

    /// Goes on with the held panic, unless that would abort the process.
    #[inline]
    pub fn resume(self) {
        if let Some(payload) = self.0
            && !std::thread::panicking()
        {
            panic::resume_unwind(payload);
        }
    }
}

/// Gets rid of a panic's payload without unwinding, which dropping one of a user's type could do.
pub fn discard(payload: Payload) {
    if !(payload.is::<String>() || payload.is::<&str>()) {
        std::mem::forget(payload);
    }
}
