//! The loop, input, motion and drawing, with the game stepped by hand on a clock that the test moves.

mod actions;
mod animation;
mod arena;
mod assets;
mod cameras;
mod colors;
mod determinism;
mod drawing;
mod editing;
mod failed_ticks;
mod history;
mod input;
mod layers;
mod math;
mod motion;
mod pacing;
mod particles;
mod plugins;
mod polygons;
mod poses;
mod rebinding;
mod recording;
mod replays;
mod saves;
mod scenes;
mod scripts;
mod spawn_order;
mod tile_drawing;
mod tiles;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use quadrille_assets::Platform;
use quadrille_runtime::{Game, Time};

#[derive(Clone, Default)]
struct Clock(Arc<Mutex<Duration>>);

impl Clock {
    fn pass(&self, milliseconds: u64) {
        *self.0.lock().unwrap() += Duration::from_millis(milliseconds);
    }
}

impl Platform for Clock {
    fn now(&self) -> Duration {
        *self.0.lock().unwrap()
    }
}

/// A game that ticks every 20 ms of its clock.
fn new_game() -> (Game, Clock) {
    let (mut game, clock) = (quadrille_testing::game("test"), Clock::default());
    game.set_platform(clock.clone());
    time(&mut game).set_rate(50.0).unwrap();
    (game, clock)
}

fn time(game: &mut Game) -> &mut Time {
    game.world_mut().resource_mut().unwrap()
}

/// Runs a frame once this much time has passed, and returns how many ticks it ran.
fn frame_after(milliseconds: u64, game: &mut Game, clock: &Clock) -> u64 {
    let before = time(game).tick();
    clock.pass(milliseconds);
    game.frame().unwrap();
    time(game).tick() - before
}
