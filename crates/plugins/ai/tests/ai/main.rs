//! The grid, steering and paths, mostly against slow and obvious ways to get the same answers.
#![allow(clippy::disallowed_methods, reason = "these only measure a world")]

mod caches;
mod crowds;
mod grid;
mod paths;
mod steering;
mod walkers;
#[path = "../../../physics/tests/physics/work.rs"]
mod work;

use glam::Vec2;
use quadrille_ecs::Entity;
use quadrille_level::Level;
use quadrille_runtime::Game;
use quadrille_space::{Position, Velocity};

/// Seeded random numbers.
struct Dice(u64);

impl Dice {
    /// From 0 to `high`.
    fn roll(&mut self, high: f32) -> f32 {
        self.0 = (self.0.wrapping_mul(6364136223846793005)).wrapping_add(1442695040888963407);
        (self.0 >> 40) as f32 / (1 << 24) as f32 * high
    }

    fn point(&mut self, sides: Vec2) -> Vec2 {
        Vec2::new(self.roll(sides.x), self.roll(sides.y))
    }

    /// Crowds that are even, thin, far out, in far clusters, or with strays.
    fn crowds(&mut self, count: usize) -> Vec<Vec<Vec2>> {
        let mut spread = |x, y, shift: fn(usize) -> Vec2| {
            Vec::from_iter((0..count).map(|n| self.point(Vec2::new(x, y)) + shift(n)))
        };
        let strays = [1e30, f32::MIN, f32::NAN, f32::INFINITY].map(Vec2::splat);
        let mut crowds = vec![
            spread(300.0, 300.0, |_| Vec2::splat(-150.0)),
            spread(20.0, 20.0, |_| Vec2::ZERO),
            spread(4000.0, 10.0, |_| Vec2::ZERO),
            spread(10.0, 4000.0, |_| Vec2::ZERO),
            spread(300.0, 300.0, |_| Vec2::new(-3e7, 1e8)),
            spread(90.0, 90.0, |n| Vec2::new(7e4, -3e5) * (n % 5) as f32),
            spread(300.0, 300.0, |_| Vec2::ZERO),
        ];
        crowds[6][..4].copy_from_slice(&strays);
        crowds
    }
}

fn bare_game() -> Game {
    let mut game = quadrille_testing::game("test");
    game.add_plugin(quadrille_ai::AiPlugin).unwrap();
    game
}

fn spawn(game: &mut Game, level: &str) {
    let level = Level::parse("test.json", level).unwrap();
    level.spawn(game.world_mut()).unwrap();
}

fn game_of(level: &str) -> Game {
    let mut game = bare_game();
    spawn(&mut game, level);
    game
}

fn named(game: &Game, path: &str) -> Entity {
    game.world().tree().lookup(path).unwrap()
}

fn position(game: &Game, path: &str) -> Vec2 {
    game.world().get::<Position>(named(game, path)).unwrap().0
}

fn velocity(game: &Game, path: &str) -> Vec2 {
    game.world().get::<Velocity>(named(game, path)).unwrap().0
}

/// A `tile_map` of cells 16 units square.
fn tile_map(rows: &[&str]) -> String {
    let tiles = r##"[
        {"symbol": "#", "solid": true}, {"symbol": "=", "one_way": true}, {"symbol": "~", "cost": 5},
        {"symbol": "/", "shapes": [[[0, 0], [16, 0], [16, 16]]]},
        {"symbol": "L", "shapes": [[[0, 0], [16, 0], [0, 16]]]}, {"symbol": ","}
    ]"##;
    format!(r#""tile_map": {{"cell": [16, 16], "tiles": {tiles}, "rows": {rows:?}}}"#)
}

/// The middle of a cell of such a map.
fn cell(x: i32, y: i32) -> Vec2 {
    Vec2::new(x as f32, y as f32) * 16.0 + 8.0
}
