//! Timers, and entities that last for a time.

use quadrille_ecs::prelude::*;
use quadrille_math as math;
use quadrille_runtime::Time;

use crate::laps::{advance, has_reached};

/// Counts game time. As a component it runs by itself, and sends [`TimerFired`]. As a field of another
/// type, [`tick`](Self::tick) runs it.
#[component(name = "quadrille:timer")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Timer=seconds", deny_unknown_fields)]
pub struct Timer {
    seconds: f32,
    #[serde(default)]
    repeat: bool,
    #[serde(default)]
    elapsed: f64,
    #[serde(default)]
    finished: bool,
}

impl Timer {
    /// Fires once, after this long.
    pub const fn once(seconds: f32) -> Self {
        Self {
            seconds,
            repeat: false,
            elapsed: 0.0,
            finished: false,
        }
    }

    /// Fires each time that this long has passed.
    pub const fn every(seconds: f32) -> Self {
        Self {
            repeat: true,
            ..Self::once(seconds)
        }
    }

    /// Lets `delta` seconds pass, and returns how many times it fired.
    pub fn tick(&mut self, delta: f32) -> u32 {
        if self.finished {
            return 0;
        }
        let laps = advance(&mut self.elapsed, delta, self.seconds.into());
        self.finished = laps > 0 && !self.repeat;
        if self.finished { 1 } else { laps }
    }

    /// Whether it has fired and does not repeat.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// The seconds until it fires, or 0 once it has finished.
    pub fn remaining(&self) -> f32 {
        match self.finished {
            true => 0.0,
            false => math::max((f64::from(self.seconds) - self.elapsed) as f32, 0.0),
        }
    }

    /// The share of its time that has passed, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        match self.finished {
            true => 1.0,
            false => math::max((self.elapsed / f64::from(self.seconds)) as f32, 0.0),
        }
    }

    /// Starts it again.
    pub fn restart(&mut self) {
        (self.elapsed, self.finished) = (0.0, false);
    }
}

/// An entity's [`Timer`] has fired.
#[event(name = "quadrille:timer_fired")]
#[derive(Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TimerFired {
    /// The timer's holder.
    pub entity: Entity,
    /// How often in this tick: more than once if its period is shorter than a tick.
    pub times: u32,
}

impl TimerFired {
    /// One for a test to send, of a timer that has fired once.
    pub const fn new(entity: Entity) -> Self {
        Self { entity, times: 1 }
    }
}

/// Despawns its entity after some game time.
#[component(name = "quadrille:lifetime")]
#[derive(Clone, Copy, PartialEq)]
#[serde(rename = "Lifetime=seconds", deny_unknown_fields)]
pub struct Lifetime {
    seconds: f32,
    #[serde(default)]
    elapsed: f64,
}

impl Lifetime {
    /// Lasts this long, counting the tick in which it is added.
    pub const fn new(seconds: f32) -> Self {
        let elapsed = 0.0;
        Self { seconds, elapsed }
    }

    /// The seconds that are left.
    pub fn remaining(&self) -> f32 {
        math::max((f64::from(self.seconds) - self.elapsed) as f32, 0.0)
    }

    fn is_over(&self) -> bool {
        has_reached(self.elapsed, self.seconds.into())
    }
}

pub(crate) fn run_timers(
    entity: Entity,
    mut timer: Mut<Timer>,
    time: Res<Time>,
    mut fired: EventWriter<TimerFired>,
) {
    if !timer.finished {
        let times = timer.tick(time.delta());
        fired.extend((times > 0).then_some(TimerFired { entity, times }));
    }
}

pub(crate) fn end_lifetimes(
    entity: Entity,
    life: &mut Lifetime,
    time: Res<Time>,
    commands: &mut CommandQueue,
) {
    life.elapsed += f64::from(time.delta());
    if life.is_over() {
        commands.run(move |world| despawn_unless_an_ancestor_ends(world, entity));
    }
}

/// A child whose ancestor ends in the same tick is despawned with that, now or a moment later.
fn despawn_unless_an_ancestor_ends(world: &mut World, entity: Entity) {
    let ends = |above| world.get(above).is_some_and(Lifetime::is_over);
    if !world.tree().ancestors(entity).any(ends) {
        // It fails only for an entity that has gone already, with another that ended.
        _ = world.despawn(entity);
    }
}
