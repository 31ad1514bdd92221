//! A log of the events that were sent, for a tool to show. It is off unless one asks for it.

use super::{Event, EventType};
use crate::value::{Value, to_value};
use crate::world::World;
use crate::world::reflect::ValueRef;

/// The most events of one type that are kept between two looks.
const MOST_LOGGED: usize = 1000;

/// An event from [`World::take_logged_events`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoggedEvent {
    /// The full name of its type.
    pub name: &'static str,
    /// How many runs of the simulation have ended since it was sent. It is 1 for the last run.
    pub runs_ago: u64,
    /// Its fields, unless its type is transient.
    pub value: Option<Value>,
}

/// One type's events, each with the run that sent it.
#[derive(Default)]
pub struct EventLog {
    is_on: bool,
    sent: Vec<(u64, Option<Value>)>,
}

impl EventLog {
    #[inline]
    pub fn add<E: Event>(&mut self, run: u64, events: &[E]) {
        if self.is_on {
            for event in events.iter().take(MOST_LOGGED - self.sent.len()) {
                let data = EventType::of::<E>().data();
                let value = ValueRef::new(data, event);
                self.push(run, value);
            }
        }
    }

    #[cold]
    fn push(&mut self, run: u64, value: Option<ValueRef>) {
        (self.sent).push((run, value.and_then(|it| to_value(&it).ok())));
    }
}

impl World {
    /// The events sent since the last call, by run and then by type, and at most 1,000 of a type.
    /// Later ones are logged only if `goes_on`. The log changes no result.
    pub fn take_logged_events(&mut self, goes_on: bool) -> Vec<LoggedEvent> {
        let mut events = Vec::new();
        for (ty, log) in self.channels.logs() {
            log.is_on = goes_on;
            events.extend(log.sent.drain(..).map(|(run, value)| LoggedEvent {
                name: ty.name(),
                runs_ago: self.runs.saturating_sub(run),
                value,
            }));
        }
        events.sort_by_key(|event| std::cmp::Reverse(event.runs_ago));
        events
    }
}
