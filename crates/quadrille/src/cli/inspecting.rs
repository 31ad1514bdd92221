//! The flags that use `quadrille-edit`: `--script` runs console commands, and `--schema` writes
//! a JSON Schema for levels.

use std::io::Write;
use std::path::Path;

use quadrille_ecs::Result;
use quadrille_edit::{Script, level_schema};
use quadrille_runtime::Game;

use super::flags::Flags;
use super::outputs;
use crate::App;

/// Writes the schema without reading the level, since the schema is needed most when the level has
/// errors.
pub(super) fn write_schema(mut app: App, path: &Path) -> Result {
    app.level = None;
    let game = app.load()?;
    outputs::write_output(&game, path, level_schema(game.world()).as_bytes())
}

/// Has the game run the script, if there is one, and returns the tick after its last line.
pub(super) fn attach_script(game: &mut Game, flags: &Flags) -> Result<u64> {
    let Some(path) = &flags.script else {
        return Ok(0);
    };
    let name = path.display().to_string();
    let text = quadrille_files::decode_text(&name, &game.platform().read(path)?)?;
    let script = Script::parse(&name, &text)?;
    let end = script.last_tick().map_or(0, |last| last.saturating_add(1));
    let is_stdout_taken = flags.outputs().any(|(_, path)| outputs::is_stdout(path));
    script.attach(game, move |line| match is_stdout_taken {
        true => Ok(writeln!(std::io::stderr(), "{line}")?),
        false => outputs::print(format!("{line}\n")),
    });
    Ok(end)
}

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
