//! A game's schedules: adding systems to them, timing those, and switching them off.

use quadrille_ecs::{During, Error, IntoSystems, Result, Schedule, Set, State, States, resource};

use super::Game;
use crate::phase::{Phase, ScheduleKind};

pub(super) struct Schedules {
    pub start: Schedule,
    pub tick: Schedule,
    pub frame: Schedule,
    pub draw: Schedule,
    pub local_start: Schedule,
    pub local_input: Schedule,
    pub local_frame: Schedule,
    pub local_draw: Schedule,
    /// Whether `Frame` or `Draw` systems are running. It stays set if one of them panics.
    pub is_presenting: bool,
    /// Whether any `Tick` system was off in the last tick.
    has_systems_off: bool,
}

impl Schedules {
    pub fn new() -> Self {
        Self {
            start: Schedule::named("start"),
            tick: Schedule::named("tick"),
            frame: Schedule::presentation("frame"),
            draw: Schedule::presentation("draw"),
            local_start: Schedule::named("local start"),
            local_input: Schedule::named("local input"),
            local_frame: Schedule::named("local frame"),
            local_draw: Schedule::named("local draw"),
            is_presenting: false,
            has_systems_off: false,
        }
    }

    pub fn of(&mut self, phase: Phase) -> &mut Schedule {
        match phase.schedule {
            ScheduleKind::Start => &mut self.start,
            ScheduleKind::Tick => &mut self.tick,
            ScheduleKind::Frame => &mut self.frame,
            ScheduleKind::Draw => &mut self.draw,
            ScheduleKind::LocalStart => &mut self.local_start,
            ScheduleKind::LocalInput => &mut self.local_input,
            ScheduleKind::LocalFrame => &mut self.local_frame,
            ScheduleKind::LocalDraw => &mut self.local_draw,
        }
    }
}

/// The keys of the `Tick` systems that do not run. It decides what a tick does, so it is in the
/// world, where saves, replays and the history find it. A world with none off does not have it.
#[resource(name = "quadrille:switched_off")]
#[derive(Default)]
struct SwitchedOff(Set<String>);

/// Systems.
impl Game {
    /// Adds one system or a tuple of them, to run in the order added.
    pub fn add_systems<M>(&mut self, phase: Phase, systems: impl IntoSystems<M>) -> Result {
        self.add_to_phase(phase, systems.into_systems())
    }

    fn add_to_phase(&mut self, phase: Phase, systems: quadrille_ecs::Systems) -> Result {
        if phase.schedule == ScheduleKind::Start && self.has_started {
            return Err(Error::new(
                "a `Start` system was added to a game that has started already",
            ));
        }
        let is_the_engines = self
            .plugins
            .building
            .is_some_and(|it| it.starts_with("quadrille:"));
        if phase == phase.in_local_world() && !is_the_engines {
            self.local_world_mut();
        }
        (self.schedules.of(phase)).add_to_section(&phase.section(), self.plugins.building, systems)
    }

    /// Adds a state machine, which changes state at the start of a tick. Its enter and exit systems
    /// go in `Tick`.
    pub fn add_state<S: State>(&mut self, initial: S) -> Result {
        // A level may name these before the schedule has met the world.
        self.world.register::<During<S>>()?;
        self.world.register_resource::<States<S>>()?;
        self.schedules.tick.add_state(initial)
    }

    /// The whole schedule that a phase is in, such as that of `Tick`.
    pub fn schedule(&self, phase: Phase) -> &Schedule {
        match phase.schedule {
            ScheduleKind::Start => &self.schedules.start,
            ScheduleKind::Tick => &self.schedules.tick,
            ScheduleKind::Frame => &self.schedules.frame,
            ScheduleKind::Draw => &self.schedules.draw,
            ScheduleKind::LocalStart => &self.schedules.local_start,
            ScheduleKind::LocalInput => &self.schedules.local_input,
            ScheduleKind::LocalFrame => &self.schedules.local_frame,
            ScheduleKind::LocalDraw => &self.schedules.local_draw,
        }
    }

    /// Turns the timing of every system on or off.
    pub fn set_profiled(&mut self, is_profiled: bool) {
        for schedule in [
            &mut self.schedules.tick,
            &mut self.schedules.frame,
            &mut self.schedules.draw,
        ] {
            schedule.set_profiled(is_profiled);
        }
    }

    /// The keys of a phase's systems that are off.
    pub fn switched_off(&self, phase: Phase) -> Set<String> {
        match phase.schedule {
            ScheduleKind::Tick => (self.world.resource::<SwitchedOff>())
                .map_or_else(|_| Set::new(), |off| off.0.clone()),
            _ => Set::from_iter(self.schedule(phase).switched_off().map(str::to_owned)),
        }
    }

    /// Switches a system on or off. In `Tick`, that is a change to the world.
    pub fn switch_system(&mut self, phase: Phase, key: &str, is_on: bool) {
        let mut off = self.switched_off(phase);
        match is_on {
            true => off.remove(key),
            false => off.insert(key.to_owned()),
        };
        match phase.schedule {
            ScheduleKind::Tick if off.is_empty() => {
                _ = self.world_mut().remove_resource::<SwitchedOff>()
            }
            ScheduleKind::Tick => self.world_mut().insert_resource(SwitchedOff(off)),
            _ => self.schedules.of(phase).switch_off(|key| off.contains(key)),
        }
    }

    /// Applies the `SwitchedOff` resource to the `Tick` schedule.
    #[inline]
    pub(super) fn follow_switches(&mut self) {
        if self.schedules.has_systems_off || self.world.has_resource::<SwitchedOff>() {
            let off = self.switched_off(crate::phase::Tick);
            self.schedules.tick.switch_off(|key| off.contains(key));
            self.schedules.has_systems_off = !off.is_empty();
        }
    }
}
