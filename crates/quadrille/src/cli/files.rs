//! The commands that only read and write files: `check`, `diff` and `convert`.

use std::path::{Path, PathBuf};

use quadrille_app::{Game, Replay};
use quadrille_ecs::{Error, Result, Save};
use quadrille_files::{
    Level, SaveForm, decode_save, decode_text, encode_save, read_bytes, read_save, write_save,
};
use tracing::subscriber::{NoSubscriber, with_default};

use super::complain;
use super::outputs::{is_stdout, print};
use crate::subsystems::new_game;

pub(super) fn check(files: &[PathBuf]) -> Result {
    let mut bad = 0;
    for file in files {
        match describe(file) {
            Ok(contents) => print(format!("{}: ok, {contents}\n", file.display()))?,
            Err(error) => {
                complain(&error);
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

/// What a good file holds. Its kind is told by its contents, whatever its name.
fn describe(file: &Path) -> Result<String> {
    let name = file.display().to_string();
    let bytes = match read_bytes(file) {
        Ok(bytes) => bytes,
        // Only a save may be larger than a level.
        Err(error) if file.is_file() => {
            return describe_save(&name, &read_save(file).map_err(|_| error)?);
        }
        Err(error) => return Err(error),
    };
    if Replay::is_replay(&bytes) {
        let replay = Replay::from_bytes(&name, &bytes)?;
        let ticks = counted(replay.ticks().end - replay.ticks().start, "tick", "ticks");
        let ending = replay.ends_in_panic().then_some(", ending in a panic");
        return Ok(format!("a replay of {ticks}{}", ending.unwrap_or_default()));
    }
    let says_save = || decode_text(&name, &bytes).is_ok_and(|text| text.contains("quadrille_save"));
    match Level::parse(&name, &bytes) {
        Ok(level) => {
            let mut game = new_game("")?;
            level.spawn(game.world_mut()).map(|_| entities(&game))
        }
        Err(_) if bytes.starts_with(b"\x89Q") || says_save() => {
            describe_save(&name, &decode_save(&name, &bytes)?)
        }
        Err(error) => Err(error),
    }
}

/// Built-in types must fit, and the values of a game's own must be sound.
fn describe_save(name: &str, save: &Save) -> Result<String> {
    let mut game = new_game("")?;
    // That this program lacks the game's types and systems is no news.
    let loaded = with_default(NoSubscriber::new(), || game.load(save));
    loaded.map_err(|error| error.context(name))?;
    Ok(format!("a save of {}", entities(&game)))
}

fn entities(game: &Game) -> String {
    counted(game.world().len() as u64, "entity", "entities")
}

pub(super) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub(super) fn diff(a: &Path, b: &Path) -> Result {
    let differences = read_save(a)?.diff(&read_save(b)?)?;
    print(String::from_iter(
        differences.iter().map(|line| format!("{line}\n")),
    ))?;
    match differences.len() as u64 {
        0 => Ok(()),
        count => Err(Error::new(counted(count, "difference", "differences"))),
    }
}

pub(super) fn convert(from: &Path, to: &Path) -> Result {
    let save = read_save(from)?;
    match is_stdout(to) {
        true => print(encode_save(&save, SaveForm::of_path(to))?),
        false => write_save(to, &save),
    }
}
