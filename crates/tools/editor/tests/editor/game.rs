//! The game that is edited, and its level.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use quadrille_assets::Platform;
use quadrille_ecs::prelude::*;
use quadrille_runtime::{Game, Tick, Time};

pub const LEVEL: &str = r#"{
  // The hero's cave.
  "resources": { "score": 3 },
  "prefabs": { "crate": { "size": [20, 20], "color": "peru" } },
  "entities": [
    { "name": "hero", "position": [100, 100], "size": [80, 60], "color": "red",
      "health": { "current": 10, "max": 20 }, // Not at full strength.
      "children": [ { "name": "hat", "position": [10, 70], "size": [10, 10], "color": "blue" } ] },
    { "name": "bat", "position": [400, 300], "size": [20, 20], "color": "gray", "velocity": [50, 0],
      "health": { "current": 2, "max": 2 }, "flying": true },
    { "name": "sage", "position": [600, 100],
      "mind": { "mood": "calm", "motto": "hm", "awake": false, "friend": "/hero", "lucky": [1, 2], "owes": { "bat": 4 } } }
  ]
}
"#;

#[component]
pub struct Health {
    pub current: f32,
    pub max: u8,
}

#[component]
pub struct Flying;

#[data]
#[derive(PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    Calm,
    Angry { at: Entity, heat: f32 },
}

#[component]
pub struct Mind {
    pub mood: Mood,
    pub motto: String,
    pub awake: bool,
    pub friend: Option<Entity>,
    pub lucky: Vec<i32>,
    pub owes: Map<String, u32>,
}

#[resource]
pub struct Score(pub u32);

fn bite(mut victims: Query<&mut Health, Without<Flying>>, time: Res<Time>) {
    if time.tick() == 7 {
        victims.for_each(|health| health.current -= 1.0);
    }
}

/// Fails with a score of 13, and panics with one of 66.
fn count(healths: Query<&Health>, score: Res<Score>) -> Result {
    assert!(score.0 != 66, "the score is cursed");
    match score.0 {
        13 => Err(Error::new(format!("unlucky for {}", healths.count()))),
        _ => Ok(()),
    }
}

/// Counts periods of a tick.
#[derive(Clone, Default)]
pub struct Clock(Arc<AtomicU64>);

impl Clock {
    pub fn pass(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

impl Platform for Clock {
    fn now(&self) -> Duration {
        Duration::from_millis(20 * self.0.load(Ordering::Relaxed))
    }

    fn threads(&self) -> usize {
        1
    }
}

/// With no level yet.
pub fn new_game(clock: &Clock) -> Result<Game> {
    let mut game = quadrille_testing::game("Cave");
    game.set_platform(clock.clone());
    game.add_plugin(quadrille_editor::EditorPlugin)?;
    game.add_plugin(quadrille_reload::ReloadPlugin)?;
    set_up(&mut game).map(|()| game)
}

pub fn set_up(game: &mut Game) -> Result {
    game.world_mut().resource_mut::<Time>()?.set_rate(50.0)?;
    game.world_mut().insert_resource(Score(0));
    game.add_systems(Tick, (bite, count))
}
