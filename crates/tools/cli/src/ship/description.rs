//! Has a development build of the game check its files, and say what there is to ship. Only the game
//! can, as only it knows its types. Its side is `check/description.rs` in `quadrille-engine`.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde::Deserialize;
use tempfile::TempDir;

use super::game::GameProgram;
use crate::cargo;
use crate::error::{Result, log};
use crate::stop::Stop;

#[derive(Deserialize)]
pub struct GameDescription {
    pub title: String,
    /// Empty if the game names none.
    pub version: String,
    pub icon: Option<String>,
    pub files: Vec<ShippedFile>,
}

#[derive(Deserialize)]
pub struct ShippedFile {
    /// From the game's folder.
    pub path: String,
    pub embedded: bool,
    /// The engine's feature that decodes it.
    pub needs: Option<String>,
}

impl GameDescription {
    pub fn of(game: &GameProgram, stop: &Stop) -> Result<Self> {
        let scratch = TempDir::with_prefix("quadrille-check-")?;
        let file = scratch.path().join("description.json");
        let mut command = Command::new(development_build(game, stop)?);
        command.env("QUADRILLE_DESCRIBE", &file);
        // The game starts as for a new player, and cannot touch the developer's saves.
        command.env("QUADRILLE_DATA_DIR", scratch.path().join("data"));
        (command.env("CARGO_MANIFEST_DIR", game.folder())).current_dir(game.folder());
        command.stdin(Stdio::null()).stdout(Stdio::null());
        let child = command.stderr(Stdio::piped()).spawn();
        let child = child.map_err(|cause| cargo::cannot_run(&command, cause))?;
        let _stop_guard = stop.watch(&child);
        let output = child.wait_with_output()?;
        let (name, said) = (&game.name, String::from_utf8_lossy(&output.stderr));
        if !output.status.success() {
            return Err(format!("{said}`{name}` failed its check ({})", output.status).into());
        }
        said.lines().for_each(log);
        let Ok(text) = fs::read(file) else {
            let help = "help: its `main` must end in `App::run` or `App::run_cli`";
            return Err(format!("`{name}` ended without checking its files\n  {help}").into());
        };
        serde_json::from_slice(&text).map_err(|cause| {
            let help = "help: install this command from the version of Quadrille that the game has";
            format!("cannot read how `{name}` describes itself: {cause}\n  {help}").into()
        })
    }
}

/// It is the build that `cargo run` makes, and so is often there already.
fn development_build(game: &GameProgram, stop: &Stop) -> Result<PathBuf> {
    if let Some(program) = &game.options.check_with {
        return Ok(std::path::absolute(program)?);
    }
    let mut command = cargo::build_command("build");
    command.args(game.program_options());
    command.args(game.development_features());
    command.args(game.options.cargo_options());
    Ok(cargo::build(&mut command, stop)?.program?.file)
}
