//! Games for tests, and a clock by which a test steps their frames.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use quadrille_assets::Platform;
use quadrille_level::Level;
use quadrille_runtime::{Game, Time};

/// A game that has motion, drawing, tile maps, animation and particles.
pub fn game(title: &str) -> Game {
    let mut game = Game::new(title);
    (game.add_plugin(quadrille_space::MotionPlugin))
        .and_then(|()| game.add_plugin(quadrille_tiles::TilesPlugin))
        .and_then(|()| game.add_plugin(quadrille_animation::AnimationPlugin))
        .and_then(|()| game.add_plugin(quadrille_particles::ParticlesPlugin))
        .expect("the engine's plug-ins fit together");
    game
}

/// A platform whose time passes only when the test says so.
#[derive(Clone, Default)]
pub struct TestClock(Arc<Mutex<Duration>>);

impl TestClock {
    /// Moves it on.
    pub fn pass(&self, milliseconds: u64) {
        *self.0.lock().unwrap() += Duration::from_millis(milliseconds);
    }
}

impl Platform for TestClock {
    fn now(&self) -> Duration {
        *self.0.lock().unwrap()
    }
}

/// A game that ticks every 20 ms of its clock.
pub fn new_game() -> (Game, TestClock) {
    let (mut game, clock) = (game("test"), TestClock::default());
    game.set_platform(clock.clone());
    time(&mut game).set_rate(50.0).unwrap();
    (game, clock)
}

/// The game's `Time`.
pub fn time(game: &mut Game) -> &mut Time {
    game.world_mut().resource_mut().unwrap()
}

/// Runs a frame once this much time has passed, and returns how many ticks it ran.
pub fn frame_after(milliseconds: u64, game: &mut Game, clock: &TestClock) -> u64 {
    let before = time(game).tick();
    clock.pass(milliseconds);
    game.frame().unwrap();
    time(game).tick() - before
}

/// Spawns a level, and asserts that [`Game::check`] then finds one problem, which names `file`.
#[track_caller]
pub fn assert_check_reports(mut game: Game, level: &str, file: &str) {
    let level = Level::parse("level.json", level).unwrap();
    level.spawn(game.world_mut()).unwrap();
    assert_eq!(game.problems(), [""; 0]);
    game.check().unwrap();
    let problems = game.problems();
    assert!(
        matches!(&problems[..], [only] if only.contains(file)),
        "{problems:?}"
    );
}
