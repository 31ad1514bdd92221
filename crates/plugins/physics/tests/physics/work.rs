//! Counts work by the events that the engine traces as it does it.

use std::cell::Cell;
use std::fmt::Debug;
use std::sync::Once;

use tracing::field::Field;
use tracing::subscriber::Interest;
use tracing::{Event, Metadata, Subscriber, span};

/// How often `action` traces this message on this thread.
pub fn times(message: &'static str, action: impl FnOnce()) -> usize {
    static START: Once = Once::new();
    START.call_once(|| tracing::subscriber::set_global_default(Counter).unwrap());
    // Another test may have reached an event while the counter was being installed.
    tracing::callsite::rebuild_interest_cache();
    COUNTED.set(Some((message, 0)));
    action();
    COUNTED.take().unwrap().1
}

thread_local!(static COUNTED: Cell<Option<(&'static str, usize)>> = Cell::default());

struct Counter;

impl Subscriber for Counter {
    fn register_callsite(&self, _: &'static Metadata) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() && COUNTED.get().is_some()
    }

    fn event(&self, event: &Event) {
        event.record(&mut |_: &Field, text: &dyn Debug| {
            let add = |(message, n)| (message, n + usize::from(format!("{text:?}") == message));
            COUNTED.set(COUNTED.get().map(add));
        });
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
}
