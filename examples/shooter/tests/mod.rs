//! Plays the game with no window, in levels made for each mechanic and from the title to the end.

mod autopilot;
mod flying;
mod playing;
mod power_ups;

use std::path::{Path, PathBuf};

use quadrille::Platform;
use quadrille::files::{Level, SaveFolder};
use quadrille::language::Language;
use quadrille::prelude::*;
use quadrille::text::Args;

use crate::crew::Pilot;

/// Keeps a test's saves and settings apart from the player's.
struct Machine(PathBuf);

impl Platform for Machine {
    fn save_folder(&self, _: &str) -> Result<SaveFolder> {
        Ok(SaveFolder::at(&self.0))
    }
}

fn app_in(folder: &Path) -> App {
    crate::app().platform(Machine(folder.into())).threads(1)
}

/// A game in this level, after one tick. It has nowhere to save.
fn game_of(level: &str) -> Result<Game> {
    let level = Level::parse("test.json", level)?;
    let app = app_in(&tempfile::tempdir()?.path().join("gone"));
    let mut game = app
        .setup(|game| level.spawn(game.world_mut()).map(drop))
        .start()?;
    game.tick()?;
    Ok(game)
}

fn named(game: &Game, name: &str) -> Entity {
    game.world().tree().lookup(&format!("/{name}")).unwrap()
}

fn get<T: Component>(game: &Game, entity: Entity) -> &T {
    game.world().get(entity).unwrap()
}

fn count<T: Component>(game: &Game) -> usize {
    game.world().query_ref::<Entity, With<T>>().count()
}

fn ship_of(game: &Game, player: usize) -> Option<Entity> {
    let pilots = game.world().query_ref::<(Entity, &Pilot), ()>();
    pilots.iter().find(|it| it.1.0 == player).map(|it| it.0)
}

/// Without the marks by which Fluent keeps an argument's direction to itself.
fn translated(game: &Game, key: &str, args: &Args) -> String {
    let text = game.world().resource::<Language>().unwrap().text(key, args);
    text.replace(['\u{2068}', '\u{2069}'], "")
}

/// What this machine's labels say.
fn labels(game: &Game) -> Vec<String> {
    let labels = game.local_world().query_ref::<&Label, ()>();
    labels
        .iter()
        .map(|label| translated(game, &label.key, &label.args))
        .collect()
}

fn hold(game: &mut Game, key: Key, ticks: u64) -> Result {
    game.controls().press(key);
    game.run_ticks(ticks)?;
    game.controls().release(key);
    Ok(())
}

/// Taps each key, and lets what it sets off come to pass.
fn tap(game: &mut Game, keys: &[Key]) -> Result {
    keys.iter()
        .try_for_each(|&key| hold(game, key, 1).and(game.run_ticks(2)))
}

/// Like those of the first release, it has no record of its content to merge by.
#[test]
fn a_save_with_its_widgets_in_the_simulation_goes_on_with_todays() -> Result {
    let save = quadrille::files::read_save(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/shooter/tests/simulated-hud.save"
    ))?;
    let mut game = app_in(&tempfile::tempdir()?.path().join("gone")).start()?;
    game.load(&save)?;
    game.run_ticks(3)?;
    assert_eq!(
        (
            count::<crate::hud::Readout>(&game) + count::<Menu>(&game),
            count::<crate::menus::Pauses>(&game)
        ),
        (0, 1)
    );
    tap(&mut game, &[Key::Enter])?;
    assert!(count::<crate::menus::Pauses>(&game) == 0 && ship_of(&game, 0).is_some());
    assert_eq!(
        labels(&game)
            .iter()
            .filter(|it| it.contains("Wave 1"))
            .count(),
        1,
        "{:?}",
        labels(&game)
    );
    Ok(())
}
