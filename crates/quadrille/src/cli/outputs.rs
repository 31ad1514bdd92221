//! What a run leaves behind: the save, the replay, the dump, the checksum and the screenshot.

use std::io::{self, Write};
use std::path::Path;

use quadrille_app::Game;
use quadrille_ecs::{Error, Result};
use quadrille_files::{SaveForm, encode_save};

use super::flags::Flags;
use super::folder;

/// Refuses now what would plainly fail at the end, when a long run would be lost.
pub(super) fn check(flags: &Flags) -> Result {
    if flags.screenshot.is_some() && cfg!(not(feature = "render")) {
        return Err(Error::new(
            "this build cannot take a screenshot\n  help: turn on the `render` feature of `quadrille`",
        ));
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

/// The screenshot goes last, so that a missing graphics driver does not cost the rest too.
pub(super) fn write(game: &mut Game, flags: &Flags) -> Result {
    if let Some(path) = &flags.save {
        let mut save = game.save()?;
        folder::note_folder(game, &mut save, path);
        let bytes = encode_save(&save, SaveForm::of_path(path))?;
        deliver(game, path, &bytes)?;
    }
    if let Some(path) = &flags.dump {
        deliver(game, path, folder::dump(game, path)?.as_bytes())?;
    }
    if flags.checksum {
        print(format!("checksum {:016x}\n", game.checksum()?))?;
    }
    #[cfg(feature = "render")]
    if let Some(path) = &flags.screenshot {
        // The picture is the same whatever display the game was played on.
        game.set_display_scale(1.0);
        if flags.fit {
            game.fit_picture()?;
        }
        let png = crate::Picture::of(game)?.to_png()?;
        deliver(game, path, &png)?;
    }
    Ok(())
}

pub(super) fn write_replay(game: &mut Game, path: &Path) -> Result {
    let bytes = game.recording()?.to_bytes()?;
    deliver(game, path, &bytes)
}

pub(super) fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

pub(super) fn deliver(game: &Game, path: &Path, bytes: &[u8]) -> Result {
    if is_stdout(path) {
        print(bytes)
    } else {
        game.platform().write(path, bytes)
    }
}

/// Writes to standard output. A reader that has seen enough, like `head`, is no error.
pub(super) fn print(bytes: impl AsRef<[u8]>) -> Result {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(bytes.as_ref())
        .and_then(|()| stdout.flush())
    {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(format!(
            "cannot write to standard output: {cause}"
        ))),
        _ => Ok(()),
    }
}
