//! Methods of `Game` for the editor: inspecting schedules, profiling systems, switching them off,
//! and keeping a temporary history.

use quadrille_ecs::{Result, Schedule, Set, resource};

use super::Game;
use crate::History;
use crate::phase::{Phase, PhaseKind};

/// The keys of the `Tick` systems that do not run. It decides what a tick does, so it is in the
/// world, where saves, replays and the history find it. A world with none off does not have it.
#[resource(name = "quadrille:switched_off")]
#[derive(Default)]
struct SwitchedOff(Set<String>);

#[doc(hidden)]
impl Game {
    /// The systems of a phase.
    pub fn schedule(&self, phase: Phase) -> &Schedule {
        match phase.0 {
            PhaseKind::Start => &self.start,
            PhaseKind::Tick => &self.tick,
            PhaseKind::Frame => &self.frame,
            PhaseKind::Draw => &self.draw,
        }
    }

    /// Turns the timing of every system on or off.
    pub fn set_profiled(&mut self, is_profiled: bool) {
        for schedule in [&mut self.tick, &mut self.frame, &mut self.draw] {
            schedule.set_profiled(is_profiled);
        }
    }

    /// The keys of a phase's systems that are off.
    pub fn switched_off(&self, phase: Phase) -> Set<String> {
        match phase.0 {
            PhaseKind::Tick => (self.world.resource::<SwitchedOff>())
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
        match phase.0 {
            PhaseKind::Start => self.start.switch_off(|key| off.contains(key)),
            PhaseKind::Tick if off.is_empty() => {
                _ = self.world_mut().remove_resource::<SwitchedOff>()
            }
            PhaseKind::Tick => self.world_mut().insert_resource(SwitchedOff(off)),
            PhaseKind::Frame => self.frame.switch_off(|key| off.contains(key)),
            PhaseKind::Draw => self.draw.switch_off(|key| off.contains(key)),
        }
    }

    /// Like [`keep_history`](Self::keep_history), but the history starts with the ticks that
    /// [`record_recent`](Self::record_recent) has kept.
    pub fn keep_recent_history(&mut self, budget: usize) -> Result {
        let recent = self
            .recorder
            .as_ref()
            .and_then(|recorder| recorder.recent());
        let Some((start, journal)) = recent.filter(|it| it.1.ticks().end == self.tick_count) else {
            return self.keep_history(budget);
        };
        let mut history = History::resumed(budget, start, journal);
        history.offer(self.take_snapshot());
        self.history = Some(history);
        Ok(())
    }

    /// Stops keeping a history.
    pub fn drop_history(&mut self) {
        self.history = None;
    }

    /// Adds the changes made since the last tick to the history, as a seek would otherwise lose
    /// them. If there are any, the ticks after this one are forgotten.
    pub fn keep_changes(&mut self) -> Result {
        let before_change = self
            .history
            .as_ref()
            .and_then(|history| history.before_change);
        match before_change
            .is_some_and(|at| at != (self.tick_count, self.take_snapshot().checksum()))
        {
            true => self.record_external_changes(),
            false => Ok(()),
        }
    }

    /// Whether it is to end [after a number of ticks](Self::exit_after).
    pub fn has_tick_limit(&self) -> bool {
        self.ticks_left.is_some()
    }

    /// Whether ticks take their input from a replay, and are checked against it.
    pub fn is_replaying(&self) -> bool {
        self.playing.is_some()
    }

    /// Applies the `SwitchedOff` resource to the `Tick` schedule.
    #[inline]
    pub(super) fn follow_switches(&mut self) {
        if self.has_systems_off || self.world.has_resource::<SwitchedOff>() {
            let off = self.switched_off(crate::Tick);
            self.tick.switch_off(|key| off.contains(key));
            self.has_systems_off = !off.is_empty();
        }
    }
}
