//! The log file of a game that has no console: one shipped for Windows, or as a macOS app.
#![cfg(not(target_family = "wasm"))]

use std::fs::{self, File};
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use quadrille_ecs::Result;
use quadrille_save::SaveFolder;

/// Later lines are left out, so that a warning in every frame cannot fill a player's disk.
const MOST_BYTES: usize = 8 << 20;

/// The open file, and how many bytes have been written to it.
static LOG: Mutex<Option<(File, usize)>> = Mutex::new(None);

fn log() -> MutexGuard<'static, Option<(File, usize)>> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes to standard error, and to the file once there is one.
pub(super) struct Both;

impl Write for Both {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        append(bytes, MOST_BYTES);
        _ = io::stderr().write_all(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn append(bytes: &[u8], limit: usize) {
    if let Some((file, written)) = log().as_mut().filter(|(_, written)| *written < limit) {
        *written += bytes.len();
        _ = file.write_all(bytes);
    }
}

/// Whether this program is of a kind that players start with no console.
pub(crate) fn is_wanted() -> bool {
    let program = std::env::current_exe().unwrap_or_default();
    match cfg!(windows) {
        true => has_gui_subsystem(&program).unwrap_or(false),
        false => (program.parent()).is_some_and(|folder| folder.ends_with("Contents/MacOS")),
    }
}

/// Reads the field of a Windows executable's header that says that it opens no console.
fn has_gui_subsystem(program: &Path) -> Option<bool> {
    let mut start = [0; 1024];
    io::Read::read_exact(&mut File::open(program).ok()?, &mut start).ok()?;
    let header = u32::from_le_bytes(*start[0x3c..].first_chunk()?) as usize;
    Some(start.get(header..)?.get(92..94)? == [2, 0])
}

/// Calls `play`, with the log, any panic and any error also going to `log.txt` in the folder.
pub(crate) fn keep(
    title: &str,
    folder: Option<SaveFolder>,
    play: impl FnOnce() -> Result,
) -> Result {
    let path = folder.and_then(|folder| open(folder.path()).ok());
    // A full log still has room for why the game ended.
    let note = |text: String| append(text.as_bytes(), 2 * MOST_BYTES);
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        note(format!("ERROR {panic}\n"));
        usual_hook(panic);
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(play));
    let cause = match &outcome {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(error)) => {
            note(format!("ERROR {error}\n"));
            error.to_string()
        }
        Err(_) => "The game has crashed.".into(),
    };
    let place = path.map(|path| format!("\n\nThe log is in {}", path.display()));
    tell_player(title, &(cause + &place.unwrap_or_default()));
    outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
}

fn open(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let path = folder.join("log.txt");
    // A player starts the game again before reporting a crash.
    _ = fs::rename(&path, folder.join("log-before.txt"));
    *log() = Some((File::create(&path)?, 0));
    Ok(path)
}

/// Shows a message box, unless a script or a terminal is reading the error.
#[cfg(windows)]
fn tell_player(title: &str, text: &str) {
    use std::os::windows::io::AsRawHandle;
    if io::stderr().as_raw_handle().is_null() {
        _ = (win_msgbox::error::<win_msgbox::Okay>(text).title(title)).show();
    }
}

#[cfg(not(windows))]
fn tell_player(_: &str, _: &str) {}
