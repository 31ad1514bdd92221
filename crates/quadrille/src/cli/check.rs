//! `quadrille check`: reads each file as the engine would, and with a level every file that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quadrille_app::{AssetPath, Files, Game, Replay};
use quadrille_ecs::{Error, Result, Save, Set};
use quadrille_files::editing::{prefab_names, spawn_copy};
use quadrille_files::{decode_save, decode_text, named_files, read_bytes, read_save};
use quadrille_ui::Theme;
use tracing::subscriber::{NoSubscriber, with_default};

use super::complain;
use super::files::counted;
use super::folder::folder_of;
use super::outputs::print;
use crate::subsystems::new_game;

pub(super) fn check(files: &[PathBuf]) -> Result {
    let mut bad = 0;
    for file in files {
        match describe(file) {
            Ok(contents) => print(format!("{}: ok, {contents}\n", file.display()))?,
            Err(error) => {
                complain(&of_built_ins_only(error));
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

/// `--check`: the same for a game's own level, which only the game has the types to read.
pub(super) fn check_game(name: &str, game: &mut Game) -> Result {
    #[cfg(feature = "audio")]
    quadrille_audio::Microphone::default().connect(game)?;
    game.start()?;
    print(format!("{name}: ok, {}\n", describe_level(name, game)?))
}

/// Explains why the command refuses a level that its game plays.
pub(super) fn of_built_ins_only(error: Error) -> Error {
    let text = error.to_string();
    match text.contains(": unknown component `") || text.contains(": unknown resource `") {
        true => Error::new(format!(
            "{text}\n  note: `quadrille` knows only the built-in types; a game reads its own \
             levels, as in `cargo run -- --check --level FILE`"
        )),
        false => error,
    }
}

/// What a good file holds. Levels, saves and replays are told by their contents, whatever their names.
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
        let ticks = counted(replay.ticks().end - replay.ticks().start, "tick", "ticks");
        let ending = replay.ends_in_panic().then_some(", ending in a panic");
        let ending = ending.or(replay.is_cut_short().then_some(", cut short"));
        return Ok(format!("a replay of {ticks}{}", ending.unwrap_or_default()));
    }
    let mut game = new_game("")?;
    game.set_threads(1);
    #[cfg(feature = "audio")]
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
        Ok(spawned) => spawned.and_then(|_| describe_level(&name, &mut game)),
        Err(_) if bytes.starts_with(b"\x89Q") || says_save() => {
            describe_save(&name, &decode_save(&name, &bytes)?)
        }
        Err(error) => Err(error),
    }
}

/// Every bad file is reported, with the place that names it. Sounds are tried only with a microphone.
fn describe_level(name: &str, game: &mut Game) -> Result<String> {
    #[cfg(feature = "physics")]
    quadrille_physics::check(game.world_mut()).map_err(|error| error.context(name))?;
    let named = named_files(game.world());
    let contents = entities(game);
    if named.is_empty() {
        return Ok(contents);
    }
    let mut problems = game.with_files(|_, files| {
        let problem = |(&path, place)| {
            let error = check_named(path, files).err()?;
            Some(format!("{name}: {place}: {error}"))
        };
        Vec::from_iter(named.iter().filter_map(problem))
    });
    if problems.is_empty() {
        // Only what uses a file knows its type, so a sound given as a sprite shows here.
        let draw = || game.draw_still().map(|_| try_files(game));
        with_default(NoSubscriber::new(), draw)?;
        let mut misused = misuses(game);
        misused.extend(with_default(NoSubscriber::new(), || prefab_misuses(game)));
        problems.extend(misused.iter().map(|problem| format!("{name}: {problem}")));
    }
    match problems.is_empty() {
        true => Ok(format!(
            "{contents} and {}",
            counted(named.len() as u64, "file", "files")
        )),
        false => Err(Error::new(problems.join("\n"))),
    }
}

/// Asks for each file as the type that its holder wants.
fn try_files(game: &mut Game) {
    let theme = game.world().find_resource::<Theme>();
    game.try_drawn_files(&[theme.map_or(AssetPath::NONE, |theme| theme.font)]);
    #[cfg(feature = "audio")]
    quadrille_audio::try_sounds(game);
}

fn misuses(game: &Game) -> Vec<String> {
    [game.assets().problems(), game.sprite_problems()].concat()
}

/// What a copy of each prefab adds to those. One that cannot be spawned alone is a part of others.
fn prefab_misuses(game: &mut Game) -> Vec<String> {
    let (mut known, mut found) = (Set::from_iter(misuses(game)), Vec::new());
    let level = game.world_mut().snapshot();
    for prefab in prefab_names(game.world()) {
        let Ok((copy, _)) = spawn_copy(game.world_mut(), &prefab, false) else {
            continue;
        };
        // Only for messages, so a name that is taken does no harm.
        _ = game.world_mut().set_name(copy, &prefab);
        let imported = game.with_files(|world, files| files.import(world));
        try_files(game);
        let problems = (imported.err().map(|error| error.to_string()).into_iter())
            .chain(misuses(game))
            .filter(|problem| known.insert(problem.clone()));
        found.extend(problems.map(|problem| format!("prefab `{prefab}`: {problem}")));
        game.world_mut().restore(&level);
    }
    found
}

/// A file of no known format only has to be there.
fn check_named(path: AssetPath, files: &Files) -> Result {
    let contents = files.check(path, &files.name(path), &files.read(path)?);
    contents.transpose().map(drop)
}

/// Built-in types must fit, and the values of a game's own must be sound.
fn describe_save(name: &str, save: &Save) -> Result<String> {
    let mut game = new_game("")?;
    // That this program lacks the game's types and systems is no news.
    let loaded = with_default(NoSubscriber::new(), || game.load_as_saved(save));
    loaded.map_err(|error| error.context(name))?;
    Ok(format!("a save of {}", entities(&game)))
}

fn entities(game: &Game) -> String {
    counted(game.world().len() as u64, "entity", "entities")
}
