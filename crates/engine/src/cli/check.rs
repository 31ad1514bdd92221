//! `quadrille check`: reads each file as the engine would, and with a level every file that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quadrille_ecs::{Error, Result, Save};
use quadrille_formats::text::{decode_text, read_bytes};
use quadrille_runtime::{Game, Replay};
use quadrille_save::{decode_save, read_save};
use tracing::subscriber::{NoSubscriber, with_default};

use super::files::format_count;
use super::folder::folder_of;
use super::print_error;
use crate::app::App;
use crate::check::check_world;
use crate::host::print;

pub(super) fn check(files: &[PathBuf]) -> Result {
    let mut bad = 0;
    for file in files {
        match describe(file) {
            Ok(contents) => print(format!("{}: ok, {contents}\n", file.display()))?,
            Err(error) => {
                print_error(&add_built_ins_note(error));
                bad += 1;
            }
        }
    }
    match (bad, files.len()) {
        (0, _) => Ok(()),
        (_, 1) => Err(Error::new("the file failed the check")),
        (_, all) => Err(Error::new(format!("{bad} of {all} files failed the check"))),
    }
}

/// `--check`: checks a game's own files. It runs in the game's executable, as only that knows the
/// game's types.
pub(super) fn check_game(name: &str, game: &mut Game) -> Result {
    let files = crate::check::check_game(name, game)?;
    print(format!("{name}: ok, {}\n", describe_level(game, files)))
}

/// Adds a note to an error about an unknown type: the `quadrille` command knows only the built-in
/// ones.
pub(super) fn add_built_ins_note(error: Error) -> Error {
    let text = error.to_string();
    match text.contains(": unknown component `") || text.contains(": unknown resource `") {
        true => Error::new(format!(
            "{text}\n  note: `quadrille` knows only the built-in types; a game reads its own \
             levels, as in `cargo run -- --check --level FILE`"
        )),
        false => error,
    }
}

/// Checks a file and describes its contents. Levels, saves and replays are recognised by their
/// contents and not by their names.
fn describe(file: &Path) -> Result<String> {
    let name = file.display().to_string();
    let bytes: Arc<[u8]> = match read_bytes(file) {
        Ok(bytes) => bytes.into(),
        // Only a save may be larger than a level.
        Err(error) if file.is_file() => {
            return describe_save(&name, &read_save(file).map_err(|_| error)?);
        }
        Err(error) => return Err(error),
    };
    if Replay::is_replay(&bytes) {
        let replay = Replay::from_bytes(&name, &bytes)?;
        let ticks = format_count(replay.ticks().end - replay.ticks().start, "tick", "ticks");
        let ending = replay.ends_in_panic().then_some(", ending in a panic");
        let ending = ending.or(replay.is_cut_short().then_some(", cut short"));
        return Ok(format!("a replay of {ticks}{}", ending.unwrap_or_default()));
    }
    let mut game = App::new("").game?;
    game.set_threads(1);
    #[cfg(all(feature = "audio", not(target_family = "wasm")))]
    quadrille_audio::Microphone::default().connect(&mut game)?;
    game.assets().set_folder(folder_of(file));
    let path = game.assets().path_of(file);
    if let Some(contents) = game.with_files(|_, files| files.check(path, &name, &bytes)) {
        return contents;
    }
    let says_save = || decode_text(&name, &bytes).is_ok_and(|text| text.contains("quadrille_save"));
    let spawned = game.with_files(|world, files| {
        let level = files.level_of(path, &name, Arc::clone(&bytes))?;
        Ok(files.spawn(world, |world| level.spawn(world)))
    });
    match spawned {
        Ok(spawned) => {
            let files = spawned.and_then(|_| check_world(&name, &mut game))?;
            Ok(describe_level(&game, files))
        }
        Err(_) if bytes.starts_with(b"\x89Q") || says_save() => {
            describe_save(&name, &decode_save(&name, &bytes)?)
        }
        Err(error) => Err(error),
    }
}

fn describe_level(game: &Game, files: usize) -> String {
    match files as u64 {
        0 => entities(game),
        files => format!(
            "{} and {}",
            entities(game),
            format_count(files, "file", "files")
        ),
    }
}

/// Checks a save. Values of built-in types must load, and those of the game's own types must be
/// well formed.
fn describe_save(name: &str, save: &Save) -> Result<String> {
    let mut game = App::new("").game?;
    // Silence the warnings about the game's own types and systems, which this program is not
    // expected to know.
    let loaded = with_default(NoSubscriber::new(), || game.load_as_saved(save));
    loaded.map_err(|error| error.context(name))?;
    Ok(format!("a save of {}", entities(&game)))
}

fn entities(game: &Game) -> String {
    format_count(game.world().len() as u64, "entity", "entities")
}
