//! Runs a game as its flags say.

use std::path::Path;

use quadrille_app::{Game, InputScript, Time};
use quadrille_ecs::Result;

use super::flags::Flags;
use super::outputs;
use crate::app::{App, default_runner, has_display};

pub(super) fn play(mut app: App, flags: Flags) -> Result {
    outputs::check(&flags)?;
    if let Some(level) = &flags.level {
        app.level = None;
        app = app.try_set(|game| game.spawn_level(level));
    }
    let (runner, can_end) = (app.runner.take(), app.can_end);
    let mut game = app.load()?;
    if let Some(threads) = flags.threads {
        game.world_mut().set_threads(threads.into());
    }
    if let Some(seed) = flags.seed {
        game.world_mut().set_seed(seed);
    }
    if let Some(hertz) = flags.tick_rate {
        game.world_mut().resource_mut::<Time>()?.set_rate(hertz)?;
    }
    let script = flags
        .input
        .as_deref()
        .map(|path| read_script(&game, path))
        .transpose()?
        .unwrap_or_default();
    let script_end = script.last_tick().map_or(0, |last| last.saturating_add(1));
    game.set_script(script);
    game.start()?;

    let headless =
        flags.headless || flags.screenshot.is_some() && runner.is_none() && !has_display();
    let now = game.world().resource::<Time>()?.tick();
    // With no window to close and no code to end it, the game would never stop.
    let scripted = (headless && !can_end).then(|| script_end.saturating_sub(now));
    if let Some(ticks) = flags.ticks.or(scripted) {
        game.exit_after(ticks);
    } else if headless {
        tracing::info!("running headless until the game ends; `--ticks N` sets a limit");
    }

    match runner {
        _ if headless => game.run_ticks(u64::MAX)?,
        Some(runner) => runner(&mut game)?,
        None => default_runner(&mut game)?,
    }
    outputs::write(&mut game, &flags)
}

fn read_script(game: &Game, path: &Path) -> Result<InputScript> {
    let name = path.display().to_string();
    InputScript::parse(
        &name,
        &quadrille_files::decode_text(&name, &game.platform().read(path)?)?,
    )
}
