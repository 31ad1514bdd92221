//! A patch reaches old saves: a game is played and saved, its files change, and another run loads
//! the save.

mod entities;
mod levels;
mod maps;
mod orphans;
mod prefabs;
mod random;
mod releases;
mod values;

use std::path::PathBuf;

use quadrille::Platform;
use quadrille::ecs::Save;
use quadrille::files::{SaveFolder, read_save, write_save};
use quadrille::prelude::*;

use crate::{Folder, logged};

#[component(name = "vigor")]
#[derive(PartialEq)]
struct Vigor {
    now: u32,
    max: u32,
}

#[component(name = "harm")]
#[derive(PartialEq)]
struct Harm(u32);

#[resource]
#[derive(PartialEq)]
struct Tuning {
    gravity: u32,
    lives: u32,
}

const CAVE: &str = r#"{
    "resources": { "tuning": { "gravity": 10, "lives": 3 }, "theme": { "accent": "red" } },
    "entities": [
        { "name": "hero", "position": [0, 0], "velocity": [60, 0], "vigor": { "now": 5, "max": 5 } },
        { "name": "bat", "harm": 1, "position": [9, 9] },
        { "name": "rock", "position": [5, 5] }
    ]
}"#;

fn folder_of(level: &str) -> (Folder, Game) {
    let folder = Folder::with(&[("level.json", level)]);
    let game = folder.game();
    (folder, game)
}

struct Installed(PathBuf);

impl Platform for Installed {
    fn game_folder(&self) -> PathBuf {
        self.0.clone()
    }

    fn threads(&self) -> usize {
        1
    }

    fn save_folder(&self, _: &str) -> Result<SaveFolder> {
        Ok(SaveFolder::at(self.0.join("saves")))
    }
}

impl Folder {
    /// A game whose files are in this folder.
    fn app(&self) -> App {
        App::new("Patched").platform(Installed(self.0.path().into()))
    }

    /// A new game that starts from `level.json`.
    fn game(&self) -> Game {
        self.app().level("level.json").start().unwrap()
    }

    #[track_caller]
    fn patch(&self, name: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.read(name)).unwrap();
        assert!(text.contains(old), "{text}");
        self.write(name, text.replace(old, new));
    }

    /// The game's save, by way of a file of each form.
    fn save_of(&self, game: &mut Game) -> Save {
        let through = |save, name| {
            write_save(self.0.path().join(name), &save).unwrap();
            read_save(self.0.path().join(name)).unwrap()
        };
        ["a.save", "a.json"]
            .into_iter()
            .fold(game.save().unwrap(), through)
    }

    /// Another run, with the files as they are now, that goes on from where `game` is.
    #[track_caller]
    fn resume(&self, game: &mut Game) -> Game {
        self.resume_in(self.game(), game)
    }

    /// Nothing may be logged, and a second save and load must change nothing more.
    #[track_caller]
    fn resume_in(&self, mut later: Game, game: &mut Game) -> Game {
        let save = self.save_of(game);
        assert_eq!(logged(|| later.load(&save).unwrap()).1, "");
        let (merged, again) = (later.checksum().unwrap(), self.save_of(&mut later));
        assert_eq!(logged(|| later.load(&again).unwrap()).1, "");
        assert_eq!(later.checksum().unwrap(), merged);
        later
    }
}

#[track_caller]
fn at(game: &Game, pattern: &str) -> Entity {
    match game.world().tree().glob(pattern)[..] {
        [entity] => entity,
        _ => panic!("not one {pattern} in {:?}", game.world()),
    }
}

fn has(game: &Game, pattern: &str) -> bool {
    !game.world().tree().glob(pattern).is_empty()
}

#[track_caller]
fn get<'g, T: Component>(game: &'g mut Game, pattern: &str) -> &'g mut T {
    let entity = at(game, pattern);
    game.world_mut().get_mut(entity).unwrap()
}

fn destroy(game: &mut Game, pattern: &str) {
    let entity = at(game, pattern);
    game.world_mut().despawn(entity).unwrap();
}

/// The x of each entity that does harm, with how much, from left to right.
fn dangers(game: &Game) -> Vec<(u32, u32)> {
    let all = game.world().query_ref::<(&Position, &Harm), ()>();
    let mut all = Vec::from_iter(all.iter().map(|(at, harm)| (at.0.x as u32, harm.0)));
    all.sort_unstable();
    all
}

fn destroy_at(game: &mut Game, x: f32) {
    let all = game.world().query_ref::<(Entity, &Position), With<Harm>>();
    let (entity, _) = all.iter().find(|(_, at)| at.0.x == x).unwrap();
    game.world_mut().despawn(entity).unwrap();
}

fn scenes(game: &mut Game, ask: impl FnOnce(&mut Scenes)) {
    ask(game.world_mut().resource_mut().unwrap());
    game.tick().unwrap();
}
