//! The named places in the loop where systems run.

// These read as labels, `.systems(Tick, …)`. As constants they leave the names free for types, so
// that `Draw` is also the system parameter that draws.
#![allow(non_upper_case_globals)]

/// When a system runs: [`Start`], [`Tick`], [`Frame`] or [`Draw`], one of the engine's own places
/// in those, or a place that a plug-in has named [`before`](Self::before) or [`after`](Self::after)
/// any other.
///
/// A tick runs [`INPUT`](Self::INPUT), `Tick`, [`STEERING`](Self::STEERING),
/// [`MOTION`](Self::MOTION), [`PHYSICS`](Self::PHYSICS), [`ANIMATION`](Self::ANIMATION) and
/// [`CAMERAS`](Self::CAMERAS). Each exists whether or not the build has its subsystem. Within a phase,
/// systems run in the order added.
///
/// ```
/// # use quadrille_runtime::Phase;
/// pub const WEATHER: Phase = Phase::PHYSICS.after("weather");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    pub(crate) schedule: ScheduleKind,
    place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScheduleKind {
    Start,
    Tick,
    Frame,
    Draw,
    LocalStart,
    LocalInput,
    LocalFrame,
    LocalDraw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    /// One of the engine's, by a digit that gives their order.
    Fixed(char),
    Before(&'static Phase, &'static str),
    After(&'static Phase, &'static str),
}

impl Phase {
    /// The start of a tick, before the game's own systems. Widgets take their input here.
    pub const INPUT: Self = Self::fixed(ScheduleKind::Tick, '0');
    /// Where velocities are chosen.
    pub const STEERING: Self = Self::fixed(ScheduleKind::Tick, '2');
    /// Where velocities and tweens move what physics does not.
    pub const MOTION: Self = Self::fixed(ScheduleKind::Tick, '3');
    /// The step of bodies and characters.
    pub const PHYSICS: Self = Self::fixed(ScheduleKind::Tick, '4');
    /// Where clips play, and timers and lifetimes run.
    pub const ANIMATION: Self = Self::fixed(ScheduleKind::Tick, '5');
    /// The end of a tick, where cameras follow their targets.
    pub const CAMERAS: Self = Self::fixed(ScheduleKind::Tick, '6');
    /// After the game's own `Frame` systems. Sounds and particles start here.
    pub const LATE_FRAME: Self = Self::fixed(ScheduleKind::Frame, '2');
    /// After the game's own `Draw` systems. Particles and widgets are drawn here.
    pub const LATE_DRAW: Self = Self::fixed(ScheduleKind::Draw, '2');
    /// In the local world, before a tick takes its input. Local widgets keep what is meant for them here.
    pub const LOCAL_INPUT: Self = Self::fixed(ScheduleKind::LocalInput, '1');

    /// The same place in the local world, where a frame stands for a tick: `Tick` gives [`LocalFrame`].
    #[must_use]
    pub const fn in_local_world(self) -> Self {
        let schedule = match self.schedule {
            ScheduleKind::Start => ScheduleKind::LocalStart,
            ScheduleKind::Tick | ScheduleKind::Frame => ScheduleKind::LocalFrame,
            ScheduleKind::Draw => ScheduleKind::LocalDraw,
            local => local,
        };
        Self { schedule, ..self }
    }

    const fn fixed(schedule: ScheduleKind, digit: char) -> Self {
        let place = Place::Fixed(digit);
        Self { schedule, place }
    }

    /// A phase that runs just before this one. Several run in the order of their names, so the order
    /// in which plug-ins are added does not matter.
    pub const fn before(&'static self, name: &'static str) -> Self {
        let place = Place::Before(self, name);
        Self { place, ..*self }
    }

    /// A phase that runs just after this one. Several run in the order of their names.
    pub const fn after(&'static self, name: &'static str) -> Self {
        let place = Place::After(self, name);
        Self { place, ..*self }
    }

    /// The section of its schedule. Sections run in the order in which they compare, and `<`, `=`
    /// and `>` compare in that order.
    pub(crate) fn section(self) -> Vec<String> {
        let mut section = self.path();
        section.push("=".into());
        section
    }

    fn path(self) -> Vec<String> {
        match self.place {
            Place::Fixed(digit) => vec![digit.into()],
            Place::Before(other, name) => [other.path(), vec!["<".into(), name.into()]].concat(),
            Place::After(other, name) => [other.path(), vec![">".into(), name.into()]].concat(),
        }
    }
}

/// Once, after the level is spawned and before the first tick.
pub const Start: Phase = Phase::fixed(ScheduleKind::Start, '1');

/// The simulation, at a fixed rate.
pub const Tick: Phase = Phase::fixed(ScheduleKind::Tick, '1');

/// Once a frame, for presentation that needs real time. Only transient data may be written.
pub const Frame: Phase = Phase::fixed(ScheduleKind::Frame, '1');

/// Once a picture, to draw on top of the entities. Only transient data may be written.
pub const Draw: Phase = Phase::fixed(ScheduleKind::Draw, '1');

/// Once, in the local world, after `Start` or the first load.
pub const LocalStart: Phase = Start.in_local_world();

/// Once a frame, in the local world, after the frame's ticks. With no frames, it runs after each tick.
pub const LocalFrame: Phase = Tick.in_local_world();

/// Once a picture, in the local world, after `Draw`.
pub const LocalDraw: Phase = Draw.in_local_world();
