//! A small game whose files are in memory, with its editor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use quadrille_assets::Platform;
use quadrille_ecs::prelude::*;
use quadrille_edit::{Editing, track_levels};
use quadrille_level::Level;
use quadrille_reload::reload_level;
use quadrille_runtime::{Game, Tick};

#[component]
pub struct Shield {
    pub cur: f32,
    pub max: f32,
}

#[component]
pub struct Flying;

#[component]
pub struct Follows(pub Entity);

#[component]
pub struct Aim(Option<Entity>);

#[component]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    Calm,
    Angry { at: Entity, heat: u8 },
    Asleep(f32),
}

#[component]
#[derive(Default)]
#[serde(default)]
pub struct Bag {
    items: Vec<String>,
    counts: Map<String, u32>,
    owners: Vec<Entity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
}

#[component(group = "driver", unique)]
pub struct Player;

#[component(group = "driver")]
pub struct Robot;

/// Loses one a tick.
#[component]
pub struct Leaking;

#[relation(many)]
pub struct Likes {
    much: u8,
}

#[relation(on_target_death = despawn)]
pub struct Haunts;

#[resource]
pub struct Rules {
    pub lives: u32,
    pub boss: Option<Entity>,
}

#[resource]
pub struct Weather(u8);

fn leak(mut shields: Query<&mut Shield, With<Leaking>>) {
    shields.for_each(|shield| shield.cur -= 1.0);
}

#[derive(Clone, Default)]
pub struct Disk(Arc<Mutex<BTreeMap<PathBuf, Vec<u8>>>>);

impl Platform for Disk {
    fn threads(&self) -> usize {
        1
    }

    fn locate(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self.0.lock().unwrap().get(path).cloned();
        bytes.ok_or_else(|| Error::new(format!("{}: no such file", path.display())))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result {
        self.0.lock().unwrap().insert(path.into(), bytes.into());
        Ok(())
    }
}

pub const FILE: &str = "cave.json";

pub const CAVE: &str = r##"// The first cave.
{
  "resources": { "rules": { "lives": 3, "boss": "/enemies/queen" } },
  "prefabs": {
    "bat": { "size": [16, 8], "color": "gray", "flying": true, "robot": true, "shield": { "cur": 3, "max": 3 } },
    "turret": {
      "position": [0, 0],
      "follows": "./barrel",
      "children": [
        { "name": "barrel", "size": [2, 9], "aim": "/ship", "children": [{ "name": "tip", "follows": ".." }] },
        { "color": "red" }
      ]
    },
    "big_turret": { "is": "turret", "children": [{ "name": "barrel", "size": { "y": 20 } }, { "name": "flag" }] }
  },
  "entities": [
    // The hero.
    {
      "name": "ship",
      "position": [1.50, 2e1], // by the door
      "color": "teal",
      "Shield": { "max": 100, /* full */ "cur": 100 },
      "player": true,
      "bag": { "items": ["rope", "lamp"], "counts": { "gold": 5 } }
    },

    { "name": "enemies", "children": [
      { "name": "queen", "is": "bat", "shield": { "max": 9 }, "mood": { "angry": { "at": "/ship", "heat": 2 } } },
      { "is": "bat", "follows": "../queen", "likes": [{ "to": "../queen", "data": { "much": 9 } }] },   // a guard
      { "name": "ghost", "haunts": [{ "to": "../#1" }], "acceleration": [0, 1] },
    ] },
    { "name": "gun", "is": "turret" },
    { "is": ["big_turret", "bat"], "bag": { "owners": ["/gun/barrel", "/enemies/#1"] } }
  ]
}
"##;

pub struct Fixture {
    pub game: Game,
    pub editing: Editing,
    pub disk: Disk,
}

pub fn bare_game(disk: &Disk) -> Game {
    let mut game = quadrille_testing::game("Cave");
    game.set_platform(disk.clone());
    game.add_systems(Tick, leak).unwrap();
    track_levels(&mut game);
    game
}

impl Fixture {
    pub fn open(level: impl AsRef<[u8]>) -> Fixture {
        Fixture::open_with(FILE, level, |_| {})
    }

    pub fn open_with(
        file: &str,
        level: impl AsRef<[u8]>,
        set_up: impl FnOnce(&mut Game),
    ) -> Fixture {
        let disk = Disk::default();
        disk.write(file.as_ref(), level.as_ref()).unwrap();
        let mut game = bare_game(&disk);
        set_up(&mut game);
        let text = String::from_utf8_lossy(level.as_ref());
        (game.spawn_level(file)).unwrap_or_else(|error| panic!("{error}\n{text}"));
        game.start().unwrap();
        let editing = Editing::new();
        Fixture {
            game,
            editing,
            disk,
        }
    }

    /// Runs each line, and returns what the last one says.
    #[track_caller]
    pub fn run(&mut self, lines: &str) -> String {
        let mut said = String::new();
        for line in lines.lines() {
            match self.editing.run(&mut self.game, line) {
                Ok(text) => said = text,
                Err(error) => panic!("{line}: {error}"),
            }
        }
        said
    }

    /// The error of a line, which must leave the game and the steps as they were.
    #[track_caller]
    pub fn refusal(&mut self, line: &str) -> String {
        let state = |fixture: &mut Fixture| {
            let label = fixture.editing.undo_label().map(str::to_owned);
            (
                fixture.game.checksum().unwrap(),
                label,
                fixture.editing.is_unsaved(),
            )
        };
        let before = state(self);
        let error = self.editing.run(&mut self.game, line).unwrap_err();
        assert_eq!(state(self), before, "{line}");
        error.to_string()
    }

    pub fn bytes(&self, file: &str) -> Vec<u8> {
        self.disk.read(file.as_ref()).unwrap()
    }

    pub fn text(&self) -> String {
        String::from_utf8(self.bytes(FILE)).unwrap()
    }

    pub fn entity(&self, path: &str) -> Entity {
        self.game.world().tree().lookup(path).unwrap()
    }

    /// Has something else write the file, and the game take it in.
    pub fn reload(&mut self, text: &str) -> Result<usize> {
        self.disk.write(FILE.as_ref(), text.as_bytes())?;
        reload_level(&Level::parse(FILE, text)?, self.game.world_mut())
    }
}

/// The lines that only the first text has after `-`, then those that only the second has after `+`.
pub fn changed_lines(old: &str, new: &str) -> String {
    let only = |own: &str, other: &str, sign: char| {
        let mut other = Vec::from_iter(other.lines());
        let is_new = |line: &&str| {
            let place = other.iter().position(|it| it == line);
            place.map(|place| other.remove(place)).is_none()
        };
        String::from_iter(own.lines().filter(is_new).map(|it| format!("{sign}{it}\n")))
    };
    only(old, new, '-') + &only(new, old, '+')
}
