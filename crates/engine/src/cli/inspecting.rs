//! The flags that use `quadrille-edit`: `--script` runs console commands, and `--schema` writes
//! a JSON Schema for levels.

use std::path::Path;

use quadrille_ecs::Result;
use quadrille_runtime::Game;

use super::flags::Flags;
use crate::app::App;

/// Writes the schema without reading the level, since the schema is needed most when the level has
/// errors.
#[cfg(feature = "console")]
pub(super) fn write_schema(mut app: App, path: &Path) -> Result {
    app.level = None;
    let game = app.load()?;
    super::outputs::write_output(
        &game,
        path,
        quadrille_edit::level_schema(game.world()).as_bytes(),
    )
}

/// Has the game run the script, if there is one, and returns the tick after its last line.
#[cfg(feature = "console")]
pub(super) fn attach_script(game: &mut Game, flags: &Flags) -> Result<u64> {
    let Some(path) = &flags.script else {
        return Ok(0);
    };
    let name = path.display().to_string();
    let text = quadrille_formats::text::decode_text(&name, &game.platform().read(path)?)?;
    let script = quadrille_edit::Script::parse(game.world(), &name, &text)?;
    let end = script.last_tick().map_or(0, |last| last.saturating_add(1));
    let is_stdout_taken = flags
        .outputs()
        .any(|(_, path)| super::outputs::is_stdout(path));
    script.attach(game, move |line| match is_stdout_taken {
        true => Ok(std::io::Write::write_fmt(
            &mut std::io::stderr(),
            format_args!("{line}\n"),
        )?),
        false => crate::host::print(format!("{line}\n")),
    });
    Ok(end)
}

#[cfg(not(feature = "console"))]
pub(super) fn write_schema(_: App, _: &Path) -> Result {
    Err(NOT_BUILT.into())
}

#[cfg(not(feature = "console"))]
pub(super) fn attach_script(_: &mut Game, flags: &Flags) -> Result<u64> {
    (flags.script.as_ref()).map_or(Ok(0), |_| Err(NOT_BUILT.into()))
}

#[cfg(not(feature = "console"))]
const NOT_BUILT: &str =
    "this build has no console\n  help: turn on the `console` feature of `quadrille-engine`";

/// Warns if the run ended before the script's last line.
pub(super) fn warn_if_unfinished(game: &Game, flags: &Flags, end: u64) -> Result {
    let now = game.world().resource::<quadrille_runtime::Time>()?.tick();
    if let Some(path) = flags.script.as_ref().filter(|_| now < end) {
        let path = path.display();
        tracing::warn!(
            "{path}: the run ended before tick {now}, so the lines from there on did not run"
        );
    }
    Ok(())
}
