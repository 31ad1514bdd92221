//! Runs a game as its flags say.

use std::path::Path;

use quadrille_draw::GameDrawing;
use quadrille_ecs::{Error, Result};
use quadrille_input::InputScript;
use quadrille_runtime::{Game, Replay, Rollback, Time};

use super::files::format_count;
use super::flags::Flags;
use super::recording::Recording;
use super::{check, folder, inspecting, network, outputs};
use crate::app::{App, subsystems};
use crate::crash;
use crate::host::{self, Runner, SignalListener, has_display};

/// How far `--check-determinism` and `--sync-test` go if nothing else says.
const CHECKED_TICKS: u64 = 600;

pub(super) fn play(mut app: App, flags: Flags) -> Result {
    if let Err(usage) = flags.check() {
        return host::end_with_usage(&usage);
    }
    outputs::check(&flags)?;
    // The flags decide whether and when the game joins its own match.
    let join_match = (app.game.as_mut().ok()).and_then(|game| game.pending_join().take());
    if let Some(path) = &flags.schema {
        return inspecting::write_schema(app, path);
    }
    if flags.check {
        let name = app.level_name(flags.level.as_deref());
        return check::check_game(&name, &mut set_up(app, &flags)?);
    }
    #[cfg(feature = "console")]
    if flags.script.is_some() {
        app = app.set(quadrille_edit::track_levels);
    }
    let listener = app.listen_for_signals();
    let runner = match flags.edit {
        true => Some(Runner::Editor),
        false => app.runner.take().map(Runner::Own),
    };
    let can_end = app.can_end;
    let headless =
        flags.headless || flags.screenshot.is_some() && runner.is_none() && !has_display();
    if !headless && !flags.check_determinism && !flags.network.sync_test {
        app = subsystems::add_interactive(app);
    }
    #[cfg(feature = "editor")]
    if flags.wants_edit_mode() && join_match.is_none() && !quadrille_reload::has_play_to_resume() {
        return edit(app, flags, listener);
    }
    let mut game = set_up(app, &flags)?;
    subsystems::resume(&mut game)?;
    let script = flags
        .input
        .as_deref()
        .map(|path| read_script(&mut game, path));
    let script = script.transpose()?.unwrap_or_default();
    let script_end = script.last_tick().map_or(0, |last| last.saturating_add(1));
    game.set_script(script);
    let commands_end = inspecting::attach_script(&mut game, &flags)?;
    let script_end = script_end.max(commands_end);
    let script_left = |game: &Game| -> Result<u64> {
        Ok(script_end.saturating_sub(game.world().resource::<Time>()?.tick()))
    };

    if flags.check_determinism {
        let ticks = match flags.replay {
            Some(_) => u64::MAX,
            None => script_left(&game)?.max(CHECKED_TICKS),
        };
        let ticks = game.check_determinism(flags.ticks.unwrap_or(ticks))?;
        let ticks = format_count(ticks, "tick", "ticks");
        let threads = match cfg!(target_family = "wasm") {
            true => "",
            false => "on one thread and several, and ",
        };
        let verdict = format!("deterministic for {ticks}: {threads}by way of snapshots and saves");
        return end_check(&mut game, &flags, &listener, &verdict);
    }

    if flags.network.sync_test {
        let ticks = flags
            .ticks
            .unwrap_or(script_left(&game)?.max(CHECKED_TICKS));
        let ticks = format_count(network::sync_test(&mut game, ticks)?, "tick", "ticks");
        let verdict = format!("passed the sync test for {ticks}");
        return end_check(&mut game, &flags, &listener, &verdict);
    }

    match join_match.filter(|_| flags.network.listen.is_none() && flags.replay.is_none()) {
        Some(_) if flags.script.is_some() => {
            return Err("`--script` cannot change the world of a network match".into());
        }
        Some(join) => join(&mut game)?,
        None => flags.network.join(&mut game)?,
    }
    game.start()?;
    #[cfg(not(feature = "import"))]
    let is_a_map = false;
    #[cfg(feature = "import")]
    let is_a_map = flags.is_viewer && quadrille_import::is_only_a_map(game.world());
    if flags.fit && !headless || is_a_map {
        game.fit_to_window()?;
    }
    let ends_by_itself = can_end || flags.replay.is_some() || flags.network.spectate;
    // With no window to close and no code to end it, the game would never stop.
    let scripted = (headless && !ends_by_itself).then_some(script_left(&game)?);
    if let Some(ticks) = flags.ticks.or(scripted) {
        game.exit_after(ticks);
    } else if headless && flags.replay.is_none() {
        tracing::info!("running headless until the game ends; `--ticks N` sets a limit");
    }
    let runner = match headless {
        true => Runner::Headless,
        false => runner.unwrap_or(Runner::Window),
    };
    run(game, flags, runner, listener, commands_end)
}

/// Leaves the level to the editor, which can open one that has faults or is not there yet.
#[cfg(feature = "editor")]
fn edit(app: App, mut flags: Flags, listener: SignalListener) -> Result {
    let (chosen, own) = (flags.level.take(), app.level.clone());
    let mut game = set_up(app.without_level(), &flags)?;
    let in_game = |path: std::path::PathBuf| match path.to_str().filter(|_| path.is_relative()) {
        Some(name) => game.assets().locate(name.into()),
        None => path,
    };
    let level = chosen.or(own.map(in_game));
    quadrille_edit::hold_before_start(&mut game);
    subsystems::resume(&mut game)?;
    run(game, flags, Runner::EditMode(level), listener, 0)
}

/// Builds the game: either with its level spawned and not yet started, or with the save or replay
/// loaded.
fn set_up(mut app: App, flags: &Flags) -> Result<Game> {
    if flags.load.is_some() || flags.replay.is_some() {
        app = app.without_level();
    } else if let Some(level) = &flags.level {
        app = app.without_level();
        app = app.try_set(|game| game.spawn_level_file(level));
    }
    let mut game = app.load()?;
    if let Some(threads) = flags.threads {
        game.set_threads(threads.into());
    }
    if std::env::var_os("QUADRILLE_VECTOR").is_some_and(|allowed| allowed == "0") {
        game.set_vector_path(false);
    }
    if let Some(path) = &flags.load {
        let save = quadrille_save::read_save(path)?;
        (game.load_as_saved(&save)).map_err(|error| error.context(path.display()))?;
        folder::find_folder(&game, path, Some(&save));
        // Without a game's own types, its levels would be misread.
        let title = save.metadata().get("game");
        if !flags.is_viewer || title.is_some_and(|title| title.ends_with(super::VIEWER_TITLE)) {
            game.update_content(&save)?;
        }
    }
    if let Some(path) = &flags.replay {
        let name = path.display().to_string();
        let replay = Replay::from_bytes(&name, &game.platform().read(path)?)?;
        game.play(replay).map_err(|error| error.context(name))?;
        folder::find_folder(&game, path, None);
    }
    if let Some(players) = flags.local_players {
        game.bindings().set_players(players.into());
    }
    if let Some(seed) = flags.seed {
        game.world_mut().set_seed(seed);
    }
    if let Some(hertz) = flags.tick_rate {
        game.world_mut().resource_mut::<Time>()?.set_rate(hertz)?;
    }
    for (flag, value) in &flags.added {
        let before = flags
            .replay
            .is_some()
            .then(|| game.checksum())
            .transpose()?;
        flag.apply(&mut game, value)?;
        if before.is_some() && before != Some(game.checksum()?) {
            let name = flag.name;
            return Err(
                format!("`--{name}` changes the world, so it cannot go with `--replay`").into(),
            );
        }
    }
    Ok(game)
}

/// Writes the outputs of a check that found no fault. One that was interrupted has not passed.
fn end_check(game: &mut Game, flags: &Flags, listener: &SignalListener, verdict: &str) -> Result {
    listener.lift_time_limit();
    let checked = match game.is_closing() {
        true => Err(Error::new(
            "the check was interrupted before it was complete",
        )),
        false => {
            tracing::info!("{verdict}");
            Ok(())
        }
    };
    outputs::combine([checked, outputs::write(game, flags)])
}

/// Runs the game, and then writes the recording and whichever outputs suit the way it ended.
fn run(
    mut game: Game,
    flags: Flags,
    runner: Runner,
    listener: SignalListener,
    commands_end: u64,
) -> Result {
    let first = game.tick_count();
    let recording = (flags.record.as_deref()).map(|path| Recording::begin(&mut game, path));
    let recording = recording.transpose()?;
    // The replay of a replayed run exists already, and may be the very file that would be written.
    if flags.replay.is_none() {
        crash::prepare(&mut game)?;
    }
    let finish = move |game: &mut Game, outcome: Option<Result>| {
        let flags = &flags;
        let Some(outcome) = outcome else {
            match recording {
                Some(recording) => crash::report(recording.finish(game)),
                None if flags.replay.is_none() => crash::report(crash::leave_replay(game)),
                None => {}
            }
            return Ok(());
        };
        let recorded = match recording {
            Some(recording) if recording.should_discard(game, outcome.is_err()) => Ok(()),
            Some(recording) => recording.finish(game).map(drop),
            None => Ok(()),
        };
        // The world of a failed run may be broken, and must not replace a good save or level.
        if outcome.is_err() {
            return outputs::combine([outcome, recorded]);
        }
        if let Some(path) = &flags.replay {
            let ticks = format_count(game.tick_count().saturating_sub(first), "tick", "ticks");
            tracing::info!("{}: played {ticks} with no difference", path.display());
        }
        outputs::combine([
            recorded,
            subsystems::suspend(game),
            inspecting::warn_if_unfinished(game, flags, commands_end),
            outputs::write(game, flags),
        ])
    };
    host::run(game, runner, listener, Box::new(finish))
}

fn read_script(game: &mut Game, path: &Path) -> Result<InputScript> {
    let (name, bytes) = (path.display().to_string(), game.platform().read(path)?);
    let text = quadrille_formats::text::decode_text(&name, &bytes)?;
    InputScript::parse_with(&name, &text, game.bindings().actions())
}
