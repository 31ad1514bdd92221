//! Writes the outputs at the end of a run: the save, the dump, the checksum and the screenshot. The
//! replay is written by `recording`.

use std::path::Path;

use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;
use quadrille_save::{SaveForm, encode_save};

use super::flags::Flags;
use super::folder;
use crate::host::print;

/// Rejects, before the run, any output that plainly cannot be written, so that a long run is not
/// wasted.
pub(super) fn check(flags: &Flags) -> Result {
    if flags.screenshot.is_some() && cfg!(not(feature = "render")) {
        return Err(Error::new(
            "this build cannot take a screenshot\n  help: turn on the `render` feature of `quadrille`",
        ));
    }
    // A browser downloads each output, and so needs no folder for it.
    if cfg!(target_family = "wasm") {
        return match flags.screenshot {
            Some(_) => Err("a game cannot take its own picture in a browser".into()),
            None => Ok(()),
        };
    }
    for (_, path) in flags.outputs().filter(|(_, path)| !is_stdout(path)) {
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        let cause = match folder {
            _ if path.is_dir() => "it is a folder".to_owned(),
            Some(folder) if !folder.is_dir() => {
                format!("there is no folder `{}`", folder.display())
            }
            _ => continue,
        };
        return Err(Error::new(format!(
            "{}: cannot write it: {cause}",
            path.display()
        )));
    }
    Ok(())
}

/// Writes every output that can be written, and reports each that cannot.
pub(super) fn write(game: &mut Game, flags: &Flags) -> Result {
    let saved = flags.save.as_deref().map_or(Ok(()), |path| {
        let bytes = save(game, path).map_err(|error| error.context(path.display()))?;
        write_output(game, path, &bytes)
    });
    let dumps = [
        (&flags.dump, game.world()),
        (&flags.dump_local, game.local_world()),
    ];
    let dumped = combine(dumps.map(|(path, world)| {
        path.as_deref().map_or(Ok(()), |path| {
            let text =
                folder::dump(game, world, path).map_err(|error| error.context(path.display()))?;
            write_output(game, path, text.as_bytes())
        })
    }));
    let summed = match flags.checksum {
        true => (game.checksum()).and_then(|sum| print(format!("checksum {sum:016x}\n"))),
        false => Ok(()),
    };
    // It goes last, since it moves the camera, and a graphics driver can crash the process.
    let pictured =
        (flags.screenshot.as_deref()).map_or(Ok(()), |path| screenshot(game, path, flags));
    combine([saved, dumped, summed, pictured])
}

fn save(game: &mut Game, path: &Path) -> Result<Vec<u8>> {
    let mut save = game.save()?;
    folder::note_folder(game, &mut save, path);
    encode_save(&save, SaveForm::of_path(path))
}

#[cfg(feature = "render")]
fn screenshot(game: &mut Game, path: &Path, flags: &Flags) -> Result {
    // The picture is the same whatever display the game was played on.
    quadrille_draw::GameDrawing::set_display_scale(game, 1.0);
    if flags.fit {
        game.fit_picture()?;
    }
    let png = quadrille_gpu::Picture::of(game)?.to_png()?;
    write_output(game, path, &png)
}

/// [`check`] has refused the flag.
#[cfg(not(feature = "render"))]
fn screenshot(_: &mut Game, _: &Path, _: &Flags) -> Result {
    Ok(())
}

pub(super) fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

pub(super) fn write_output(game: &Game, path: &Path, bytes: &[u8]) -> Result {
    if is_stdout(path) {
        print(bytes)
    } else {
        game.platform().write(path, bytes)
    }
}

/// Combines several results into one, with each error on its own lines.
pub(super) fn combine(outcomes: impl IntoIterator<Item = Result>) -> Result {
    let errors = outcomes.into_iter().filter_map(Result::err);
    let error = errors.reduce(|first, next| Error::new(format!("{first}\n{next}")));
    error.map_or(Ok(()), Err)
}
