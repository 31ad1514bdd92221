//! Keeps an emitter from bursting again when a rollback spawns it anew, under the same id or another.

use quadrille_ecs::Entity;

use crate::emitter::Emitter;

/// How long, in seconds of game time, and how many bursts are remembered. Both exceed what any
/// rollback covers.
const LONGEST: f64 = 10.0;
const MOST: usize = 1024;

#[derive(Default)]
pub(crate) struct ShownBursts {
    /// The emitters that have burst, each with the game time of the frame that last saw it appear.
    recent: Vec<(Entity, Emitter, f64)>,
}

impl ShownBursts {
    /// Filters `newcomers`, which is sorted, to the emitters whose burst has not been shown yet.
    pub fn new_bursts<'a>(
        &mut self,
        mut newcomers: Vec<Entity>,
        emitter: impl Fn(Entity) -> Option<&'a Emitter>,
        now: f64,
        rolled_back_to: Option<f64>,
    ) -> Vec<Entity> {
        let since = rolled_back_to.unwrap_or(f64::INFINITY);
        let undone = self.recent.extract_if(.., |&mut (entity, _, time)| {
            time > since && (emitter(entity).is_none() || newcomers.binary_search(&entity).is_ok())
        });
        let mut undone = Vec::from_iter(undone);
        let stale = self.recent.partition_point(|burst| burst.2 < now - LONGEST);
        self.recent.drain(..stale);
        newcomers.retain(|&entity| {
            let Some(emitter) = emitter(entity).filter(|emitter| emitter.burst > 0) else {
                return false;
            };
            self.recent.push((entity, *emitter, now));
            let twin = undone.iter().position(|burst| burst.1 == *emitter);
            twin.map(|twin| undone.swap_remove(twin)).is_none()
        });
        self.recent.drain(..self.recent.len().saturating_sub(MOST));
        newcomers
    }
}
