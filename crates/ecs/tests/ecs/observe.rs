//! Ways for a test to see what happened: notes from systems, errors, panics and warnings.

use quadrille_ecs::Systems;
use quadrille_ecs::prelude::*;
use std::cell::RefCell;
use std::fmt::{Debug, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;
use tracing::{Event, Metadata, Subscriber, field::Field, span};

/// What systems have noted, in order.
#[resource(transient)]
#[derive(Default)]
pub struct Log(Vec<String>);

impl Log {
    pub fn note(&mut self, text: impl Display) {
        self.0.push(text.to_string());
    }
}

/// A system, named `word`, that notes that word.
pub fn say(word: &'static str) -> Systems {
    (move |mut log: ResMut<Log>| log.note(word)).named(word)
}

/// A world with a [`Log`], and a schedule that is prepared for it.
pub struct Game {
    pub world: World,
    pub schedule: Schedule,
}

impl Game {
    pub fn new<M>(systems: impl IntoSystems<M>) -> Game {
        Game::of(Schedule::new(), systems)
    }

    pub fn of<M>(mut schedule: Schedule, systems: impl IntoSystems<M>) -> Game {
        let mut world = World::new();
        world.insert_resource(Log::default());
        schedule.add(systems).unwrap();
        schedule.prepare(&mut world).unwrap();
        Game { world, schedule }
    }

    /// Runs the schedule, and returns what was noted.
    #[track_caller]
    pub fn tick(&mut self) -> String {
        self.schedule.run(&mut self.world).unwrap();
        self.notes()
    }

    /// The notes since the last call, with spaces between them.
    pub fn notes(&mut self) -> String {
        std::mem::take(&mut self.world.resource_mut::<Log>().unwrap().0).join(" ")
    }
}

#[track_caller]
pub fn error_of<T>(result: Result<T>) -> String {
    result.map(drop).expect_err("it should fail").to_string()
}

/// Why a schedule refuses these systems.
#[track_caller]
pub fn refusal_of<M>(systems: impl IntoSystems<M>) -> String {
    error_of(Schedule::new().add(systems))
}

#[track_caller]
pub fn panic_of<T>(action: impl FnOnce() -> T) -> String {
    let outcome = catch_unwind(AssertUnwindSafe(|| drop(action())));
    match outcome.expect_err("it should panic").downcast::<String>() {
        Ok(text) => *text,
        Err(other) => other.downcast_ref::<&str>().unwrap().to_string(),
    }
}

/// What `action` logs on this thread.
pub fn warnings_of(action: impl FnOnce()) -> Vec<String> {
    static START: Once = Once::new();
    START.call_once(|| tracing::subscriber::set_global_default(Recorder).unwrap());
    // Another test may have reached a warning while the recorder was being installed.
    tracing::callsite::rebuild_interest_cache();
    WARNINGS.take();
    action();
    WARNINGS.take()
}

/// The fields of the spans that `action` opens on this thread.
pub fn spans_of(action: impl FnOnce()) -> Vec<String> {
    SPANS.set(Some(Vec::new()));
    warnings_of(action);
    SPANS.take().unwrap()
}

thread_local!(static SPANS: RefCell<Option<Vec<String>>> = RefCell::default());
thread_local!(static WARNINGS: RefCell<Vec<String>> = RefCell::default());

struct Recorder;

impl Subscriber for Recorder {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() || SPANS.with_borrow(Option::is_some)
    }

    fn register_callsite(&self, _: &'static Metadata) -> tracing::subscriber::Interest {
        tracing::subscriber::Interest::sometimes()
    }

    fn event(&self, event: &Event) {
        event.record(&mut |_: &Field, text: &dyn Debug| {
            WARNINGS.with_borrow_mut(|warnings| warnings.push(format!("{text:?}")));
        });
    }

    fn new_span(&self, span: &span::Attributes) -> span::Id {
        let fields = span.values().to_string();
        SPANS.with_borrow_mut(|spans| spans.get_or_insert_default().push(fields));
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

pub fn slot(entity: Entity) -> u32 {
    entity.to_bits() as u32
}
