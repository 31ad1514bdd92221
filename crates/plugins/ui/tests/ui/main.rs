//! Widgets from levels, worked by keys, pads and the mouse with no window.

mod placing;
mod touch;
mod working;

use glam::Vec2;
use quadrille_assets::Platform;
use quadrille_ecs::prelude::*;
use quadrille_input::{Action, Key};
use quadrille_level::Level;
use quadrille_runtime::{Game, Tick};
use quadrille_save::SaveFolder;
use quadrille_ui::*;
use tempfile::TempDir;

const JUMP: Action = Action::new("jump", &[Key::J]);

/// What the game has heard, such as `play by 0`.
#[resource]
#[derive(Default)]
struct Heard(Vec<String>);

fn hear(
    (clicks, adjustments): (EventReader<Clicked>, EventReader<Adjusted>),
    tree: Tree,
    mut heard: ResMut<Heard>,
) {
    let name = |entity| tree.name(entity).unwrap_or_default();
    for click in &clicks {
        heard
            .0
            .push(format!("{} by {}", name(click.button), click.player));
    }
    for change in &adjustments {
        heard
            .0
            .push(format!("{} to {}", name(change.slider), change.value));
    }
}

struct Machine(TempDir);

impl Platform for Machine {
    fn save_folder(&self, _: &str) -> Result<SaveFolder> {
        Ok(SaveFolder::at(self.0.path()))
    }
}

fn game_of(level: &str) -> Game {
    let mut game = quadrille_testing::game("ui");
    game.set_platform(Machine(TempDir::new().unwrap()));
    game.add_plugin(UiPlugin).unwrap();
    game.add_actions([JUMP]).unwrap();
    game.add_systems(Tick, hear).unwrap();
    game.world_mut().insert_resource(Heard::default());
    let level = Level::parse("ui.json", level).unwrap();
    level.spawn(game.world_mut()).unwrap();
    game
}

fn named(game: &Game, name: &str) -> Entity {
    game.world().tree().glob(&format!("/**/{name}"))[0]
}

/// The left, bottom, width and height.
fn bounds(game: &mut Game, name: &str, view: Vec2) -> Option<[f32; 4]> {
    let (entity, found) = (
        named(game, name),
        std::sync::Arc::new(std::sync::OnceLock::new()),
    );
    let keep = found.clone();
    let look = move |ui: Ui| _ = keep.set(ui.bounds(entity, view));
    game.world_mut().run(look).unwrap();
    found
        .get()?
        .map(|(corner, size)| [corner.x, corner.y, size.x, size.y])
}
