//! Passes a request to end `dev` on to the game and the build that it is running.

use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A request to end `dev`, which any thread may make.
#[derive(Clone, Default)]
pub struct Stop(Arc<Mutex<StopState>>);

#[derive(Default)]
struct StopState {
    is_requested: bool,
    children: Vec<u32>,
}

/// While this lives, a [`Stop`] request terminates the process that it was made for.
pub(crate) struct StopGuard(Stop, u32);

impl Stop {
    fn state(&self) -> MutexGuard<'_, StopState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Asks the game to close, and the build to stop.
    pub fn request(&self) {
        let mut state = self.state();
        state.is_requested = true;
        state.children.iter().copied().for_each(terminate);
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.state().is_requested
    }

    pub(crate) fn watch(&self, child: &Child) -> StopGuard {
        let mut state = self.state();
        state.children.push(child.id());
        if state.is_requested {
            terminate(child.id());
        }
        StopGuard(self.clone(), child.id())
    }
}

impl Drop for StopGuard {
    fn drop(&mut self) {
        self.0.state().children.retain(|&id| id != self.1);
    }
}

#[cfg(unix)]
fn terminate(id: u32) {
    use rustix::process::{Pid, Signal, kill_process};
    // It may have ended already.
    _ = Pid::from_raw(id.cast_signed()).map(|id| kill_process(id, Signal::TERM));
}

/// Windows itself sends Ctrl+C to every process of the console.
#[cfg(not(unix))]
fn terminate(_: u32) {}
