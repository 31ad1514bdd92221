//! A game's folder on the disk, with art and a file of prefabs, and a person who edits its level.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Key, PointerButton};
use glam::Vec2;
use quadrille_assets::Platform;
use quadrille_ecs::Result;
use quadrille_editor::{Editor, EditorPlugin};
use quadrille_runtime::Game;
use quadrille_save::SaveFolder;
use quadrille_space::Position;
use tempfile::TempDir;

use crate::game::{Clock, set_up};
use crate::person::Person;

pub const PREFABS: &str = r#"{
  "prefabs": {
    // To pick up.
    "coin": { "size": [20, 20], "color": "gold", "health": { "current": 1, "max": 1 } }
  }
}
"#;

pub const COINS: &str = r#"{
  "entities": [
    { "name": "a", "is": "coin", "position": [100, 100] }, // The first.
    { "name": "b", "is": "coin", "position": [200, 130] },
    { "name": "c", "is": "coin", "position": [400, 170], "size": [40, 40] }
  ]
}
"#;

/// A map of 4×2 tiles with a coin, whose x is filled in.
pub fn map_with_coin_at(x: u32) -> String {
    format!(
        r#"<map version="1.8" orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="12" columns="4"><image source="art/tiles.png" width="64" height="48"/></tileset>
 <layer id="1" name="ground" width="4" height="2"><data encoding="csv">0,0,0,0,1,1,1,1</data></layer>
 <objectgroup id="2" name="things"><object id="12" type="coin" x="200" y="-100"><point/></object><object id="13" name="far" type="coin" x="{x}" y="-100"><point/></object></objectgroup>
</map>"#
    )
}

/// It keeps what the editor stores in the folder too.
struct Machine(Clock, PathBuf);

impl Platform for Machine {
    fn now(&self) -> Duration {
        self.0.now()
    }

    fn threads(&self) -> usize {
        1
    }

    fn save_folder(&self, title: &str) -> Result<SaveFolder> {
        Ok(SaveFolder::at(self.1.join(".saves").join(title)))
    }
}

/// With these files besides its own.
pub fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("art")).unwrap();
    for (name, width, height) in [("tiles", 64, 48), ("tree", 32, 64)] {
        let image = image::RgbaImage::from_fn(width, height, |x, y| {
            image::Rgba([x as u8, y as u8, 0, 255])
        });
        image
            .save(folder.path().join(format!("art/{name}.png")))
            .unwrap();
    }
    for (name, text) in [("prefabs.json", PREFABS)].iter().chain(files) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// As a game's `main` sets it up: its prefabs are spawned before the editor is added.
pub fn game_in(folder: &Path, clock: &Clock) -> Result<Game> {
    let mut game = quadrille_testing::game("Cave");
    game.set_platform(Machine(clock.clone(), folder.into()));
    game.assets().set_folder(folder);
    game.add_plugin(quadrille_images::ImagesPlugin)?;
    game.add_plugin(quadrille_import::ImportPlugin)?;
    game.add_plugin(quadrille_physics::PhysicsPlugin)?;
    set_up(&mut game)?;
    game.spawn_level("prefabs.json")?;
    game.add_plugin(EditorPlugin)?;
    game.add_plugin(quadrille_reload::ReloadPlugin)?;
    game.set_first_level(None).map(|()| game)
}

impl Person {
    /// In edit mode, on `cave.json`.
    pub fn editing(level: &str) -> Self {
        Self::editing_in(folder_with(&[("cave.json", level)]), "cave.json", |_| {})
    }

    pub fn editing_in(folder: TempDir, file: &str, prepare: impl FnOnce(&mut Game)) -> Self {
        let (clock, mut editor) = (Clock::default(), Editor::default());
        let mut game = game_in(folder.path(), &clock).unwrap();
        prepare(&mut game);
        editor
            .edit(&mut game, Some(&folder.path().join(file)))
            .unwrap();
        Self::at(game, editor, clock, folder)
    }

    /// Ends the editor as a kill would, and starts it again on a file.
    pub fn reopen(self, file: &str) -> Self {
        drop(self.screen);
        Self::editing_in(self.folder, file, |_| {})
    }

    pub fn text_of(&self, file: &str) -> String {
        fs::read_to_string(self.folder.path().join(file)).unwrap()
    }

    /// Saves, and returns the level's text.
    #[track_caller]
    pub fn save(&mut self) -> String {
        self.command(Key::S);
        if self.sees("● unsaved") {
            self.reads("that it is saved");
        }
        self.level_text()
    }

    #[track_caller]
    pub fn position(&self, path: &str) -> [f32; 2] {
        self.get::<Position>(path).0.into()
    }

    pub fn click_in_scene(&mut self, x: f32, y: f32) {
        self.click_at(self.in_scene(x, y), PointerButton::Primary);
    }

    pub fn drag_in_scene(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>) {
        let (from, to) = (from.into(), to.into());
        self.drag(self.in_scene(from.x, from.y), self.in_scene(to.x, to.y));
    }

    #[track_caller]
    pub fn add_component(&mut self, name: &str) {
        self.click("Add component");
        self.write(name);
        self.press(Key::Enter);
    }

    /// Waits until the files that have been asked for are there.
    pub fn wait_for_assets(&mut self) {
        for _ in 0..2 {
            self.draw();
            self.game().assets().finish();
            self.wait(2);
        }
    }

    pub fn draw(&mut self) {
        let session = self.screen.state_mut();
        session
            .editor
            .draw(&mut session.game, Vec2::ONE, &mut Default::default())
            .unwrap();
    }
}
