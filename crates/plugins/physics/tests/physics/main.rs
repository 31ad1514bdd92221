//! Bodies, characters, casts and saved state, with the game stepped by hand.
#![allow(clippy::disallowed_methods, reason = "these only measure a world")]

mod bodies;
mod casts;
mod characters;
mod contacts;
mod costs;
mod inside_tiles;
mod joints;
mod large_maps;
mod left_out;
mod model;
mod polygons;
mod random_play;
mod refusals;
mod state;
mod tiles;
mod work;

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_level::Level;
use quadrille_runtime::Game;
use quadrille_space::{Position, Velocity};

/// A slab whose top is at y = 20.
const FLOOR: &str =
    r#"{ "name": "floor", "position": [-2000, 0], "size": [4000, 20], "collider": "fill" }"#;

fn game_of(level: &str) -> Game {
    let mut game = quadrille_testing::game("physics");
    game.add_plugin(quadrille_physics::PhysicsPlugin).unwrap();
    game.set_threads(1);
    let level = Level::parse("level.json", level).unwrap();
    level.spawn(game.world_mut()).unwrap();
    game
}

fn in_space(entities: &[&str]) -> Game {
    game_of(&format!("[{}]", entities.join(",")))
}

fn on_earth(entities: &[&str]) -> Game {
    let entities = entities.join(",");
    game_of(&format!(
        r#"{{ "resources": {{ "gravity": [0, -980] }}, "entities": [{entities}] }}"#
    ))
}

/// A map of 16-unit tiles, from its top row down.
fn map(rows: &[impl AsRef<str>]) -> String {
    let rows = Vec::from_iter(rows.iter().map(AsRef::as_ref));
    format!(
        r##"{{ "name": "map", "collider": "tiles", "tile_map": {{ "cell": [16, 16], "rows": {rows:?}, "tiles": [
            {{ "symbol": "#", "solid": true }},
            {{ "symbol": "=", "one_way": true }},
            {{ "symbol": "/", "shapes": [[[0, 0], [16, 0], [16, 16]]] }},
            {{ "symbol": "L", "shapes": [[[0, 0], [16, 0], [0, 16]]] }},
            {{ "symbol": "a", "shapes": [[[0, 0], [16, 0], [16, 8]]] }},
            {{ "symbol": "b", "shapes": [[[0, 0], [16, 0], [16, 16], [0, 8]]] }},
            {{ "symbol": "_", "shapes": [[[0, 0], [16, 0], [16, 4], [0, 4]]] }},
            {{ "symbol": "!", "shapes": [[[8, 0], [16, 0], [16, 16]]] }},
            {{ "symbol": "i", "shapes": [[[0, 0], [8, 0], [0, 16]]] }},
            {{ "symbol": "7", "shapes": [[[16, 0], [16, 16], [0, 16]]] }}
        ] }} }}"##
    )
}

/// Reaches a game's entities by their paths from the top.
trait Play {
    fn entity(&self, path: &str) -> Entity;
    fn get<T: Component + Clone>(&self, path: &str) -> T;
    fn edit<T: Component>(&mut self, path: &str) -> &mut T;
    fn run(&mut self, ticks: u64);

    fn at(&self, path: &str) -> Vec2 {
        self.get::<Position>(path).0
    }

    fn velocity(&self, path: &str) -> Vec2 {
        self.get::<Velocity>(path).0
    }
}

impl Play for Game {
    fn entity(&self, path: &str) -> Entity {
        self.world().tree().lookup(&format!("/{path}")).unwrap()
    }

    fn get<T: Component + Clone>(&self, path: &str) -> T {
        self.world().get::<T>(self.entity(path)).unwrap().clone()
    }

    fn edit<T: Component>(&mut self, path: &str) -> &mut T {
        let entity = self.entity(path);
        self.world_mut().get_mut(entity).unwrap()
    }

    #[track_caller]
    fn run(&mut self, ticks: u64) {
        self.run_ticks(ticks).unwrap();
    }
}

#[track_caller]
fn assert_near(found: impl Into<Vec2>, expected: impl Into<Vec2>, within: f32) {
    let (found, expected) = (found.into(), expected.into());
    assert!(
        found.distance(expected) <= within,
        "{found} is not within {within} of {expected}"
    );
}

#[track_caller]
fn assert_about(found: f32, expected: f32, within: f32) {
    assert_near([found, 0.0], [expected, 0.0], within);
}

/// Seeded numbers, by SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

/// How many seeds a random test tries. `QUADRILLE_PHYSICS_SEEDS=20` makes that 20 times as many.
fn seeds(usual: u64) -> u64 {
    let factor = std::env::var("QUADRILLE_PHYSICS_SEEDS").ok();
    usual * factor.map_or(1, |factor| factor.parse().unwrap())
}
