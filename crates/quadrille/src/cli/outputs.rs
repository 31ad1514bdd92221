//! What a run leaves behind: the dump and the screenshot.

use std::io::{self, Write};
use std::path::Path;

use quadrille_app::Game;
use quadrille_ecs::{Error, Result};

use super::flags::Flags;

/// Refuses now what would plainly fail at the end, when a long run would be lost.
pub(super) fn check(flags: &Flags) -> Result {
    if flags.screenshot.is_some() && cfg!(not(feature = "render")) {
        return Err(Error::new(
            "this build cannot take a screenshot\n  help: turn on the `render` feature of `quadrille`",
        ));
    }
    if flags.dump.is_some() && flags.dump == flags.screenshot {
        return Err(Error::new("`--dump` and `--screenshot` name the same file"));
    }
    for path in [&flags.dump, &flags.screenshot]
        .into_iter()
        .flatten()
        .filter(|path| !is_stdout(path))
    {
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

/// The dump goes first, so that a missing graphics driver does not cost it too.
pub(super) fn write(game: &mut Game, flags: &Flags) -> Result {
    if let Some(path) = &flags.dump {
        deliver(game, path, quadrille_files::dump(game.world())?.as_bytes())?;
    }
    #[cfg(feature = "render")]
    if let Some(path) = &flags.screenshot {
        let png = crate::Picture::of(game)?.to_png()?;
        deliver(game, path, &png)?;
    }
    Ok(())
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

fn deliver(game: &Game, path: &Path, bytes: &[u8]) -> Result {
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
