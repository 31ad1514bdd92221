//! Turns Ctrl-C, and other signals that would end the process, into a request to close the game.
//!
//! A game that has hung cannot respond. A second Ctrl-C, or the time limit, then ends the process
//! as if there were no handler.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use system::Signal;

/// Signals this close together are one request. `timeout`, for one, sends each of its signals twice.
const DEBOUNCE: Duration = Duration::from_millis(200);
/// How long a game's loop has to return after a signal, before the process is ended.
const TIME_LIMIT: Duration = Duration::from_secs(10);

static LISTENERS: Mutex<Vec<Weak<Subscription>>> = Mutex::new(Vec::new());

/// Receives signals until it is dropped. While there is no listener, a signal ends the process.
pub(crate) struct SignalListener(Arc<Subscription>);

struct Subscription {
    on_signal: Box<dyn Fn() + Send + Sync>,
    is_notified: AtomicBool,
    has_time_limit: AtomicBool,
}

impl SignalListener {
    /// `on_signal` is called on another thread, at most once.
    pub fn new(on_signal: impl Fn() + Send + Sync + 'static) -> Self {
        let state = Arc::new(Subscription {
            on_signal: Box::new(on_signal),
            is_notified: AtomicBool::new(false),
            has_time_limit: AtomicBool::new(true),
        });
        let mut listeners = listeners();
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Arc::downgrade(&state));

        static INSTALL: Once = Once::new();
        INSTALL.call_once(|| {
            let mut last_request = None;
            if let Err(cause) = system::listen(move |signal| receive(signal, &mut last_request)) {
                tracing::warn!("Ctrl-C will not close the game in good order: {cause}");
            }
        });
        Self(state)
    }

    /// Says that the game has not hung, so that its files may take as long as they need.
    pub fn lift_time_limit(&self) {
        self.0.has_time_limit.store(false, Ordering::Relaxed);
    }
}

fn listeners() -> MutexGuard<'static, Vec<Weak<Subscription>>> {
    LISTENERS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn receive(signal: Signal, last_request: &mut Option<Instant>) {
    if last_request.is_some_and(|last| last.elapsed() < DEBOUNCE) {
        return;
    }
    let live = Vec::from_iter(listeners().iter().filter_map(Weak::upgrade));
    let (old, new): (Vec<_>, Vec<_>) =
        (live.iter()).partition(|it| it.is_notified.swap(true, Ordering::Relaxed));
    // Only a repeated Ctrl-C forces an exit. Other signals may repeat by themselves: a closing
    // terminal sends several.
    if live.is_empty() || !old.is_empty() && signal.is_ctrl_c() {
        signal.end_process();
    }
    for listener in new {
        (listener.on_signal)();
        *last_request = Some(Instant::now());
        let listener = Arc::downgrade(listener);
        // If the thread cannot be started, a second Ctrl-C still ends the process.
        _ = thread::Builder::new().spawn(move || end_if_hung(&listener, signal));
    }
}

fn end_if_hung(listener: &Weak<Subscription>, signal: Signal) {
    thread::sleep(TIME_LIMIT);
    if (listener.upgrade()).is_some_and(|it| it.has_time_limit.load(Ordering::Relaxed)) {
        let seconds = TIME_LIMIT.as_secs();
        tracing::error!(
            "the game was asked to close {seconds} seconds ago, and is ended as it has not\n  \
             help: look for a system that never returns, or a runner that does not ask `Game::is_over`"
        );
        signal.end_process();
    }
}
