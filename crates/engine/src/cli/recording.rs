//! `--record`: the replay is appended to as the game runs, so that a game that is killed leaves one.
//!
//! At the end, an ordinary file is replaced by the whole replay. That has no ticks that a rewind forgot,
//! and its bytes do not depend on how quickly the game ran. A pipe or a device gets the last piece instead.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use quadrille_ecs::Result;
use quadrille_runtime::Game;

use super::outputs::is_stdout;
use crate::host::print;

pub(super) struct Recording {
    path: PathBuf,
    is_ordinary_file: bool,
    has_ticked: Arc<AtomicBool>,
}

impl Recording {
    /// Nothing is written until the first tick has run.
    pub fn begin(game: &mut Game, path: &Path) -> Result<Self> {
        let is_ordinary_file = !is_stdout(path) && (path.is_file() || !path.exists());
        // A link such as `/dev/stdout` leads nowhere once the file behind it has been replaced.
        let target = (is_ordinary_file && path.is_symlink()).then(|| path.canonicalize().ok());
        let path = target.flatten().unwrap_or_else(|| path.to_owned());
        let has_ticked = Arc::<AtomicBool>::default();
        game.record_into(Output {
            path: path.clone(),
            is_ordinary_file,
            file: None,
            has_begun: Arc::clone(&has_ticked),
        })?;
        Ok(Self {
            path,
            is_ordinary_file,
            has_ticked,
        })
    }

    /// Whether to drop the recording because no tick ran, as when the window did not open or Ctrl-C
    /// came while waiting for peers. An empty replay should not overwrite the file at the path.
    pub fn should_discard(&self, game: &Game, has_failed: bool) -> bool {
        if self.has_ticked.load(Ordering::Relaxed) {
            return false;
        }
        let is_kept = game.is_closing() && self.is_ordinary_file && self.path.exists();
        if is_kept {
            let path = self.path.display();
            tracing::warn!("{path}: it is left as it was, since no tick has run");
        }
        has_failed || is_kept
    }

    /// Returns where the replay is.
    pub fn finish(self, game: &mut Game) -> Result<PathBuf> {
        if !self.is_ordinary_file {
            return game.finish_recording().map(|()| self.path);
        }
        // Windows may not replace a file that is open. What failed here is mended by the whole replay.
        if self.has_ticked.load(Ordering::Relaxed) {
            _ = game.finish_recording();
        }
        let bytes = game.recording().and_then(|replay| replay.to_bytes());
        let bytes = bytes.map_err(|error| error.context(self.path.display()))?;
        game.platform()
            .write(&self.path, &bytes)
            .map(|()| self.path)
    }
}

/// The writer that the replay is streamed to. It opens its file at the first write.
struct Output {
    path: PathBuf,
    is_ordinary_file: bool,
    file: Option<File>,
    has_begun: Arc<AtomicBool>,
}

impl Output {
    fn append(&mut self, bytes: &[u8]) -> Result {
        self.has_begun.store(true, Ordering::Relaxed);
        let failed = |cause| format!("{}: cannot write: {cause}", self.path.display());
        let open = || {
            File::options()
                .append(true)
                .open(&self.path)
                .map_err(failed)
        };
        let file = match &mut self.file {
            _ if is_stdout(&self.path) => return print(bytes),
            // A browser's file cannot be appended to, so it gets only the whole replay.
            _ if cfg!(target_family = "wasm") => return Ok(()),
            Some(file) => file,
            // Write the first piece atomically, so that an earlier recording is replaced only by a
            // playable one.
            None if self.is_ordinary_file => {
                quadrille_formats::atomic::write_atomically(&self.path, bytes)?;
                self.file = Some(open()?);
                return Ok(());
            }
            empty => empty.insert(open()?),
        };
        Ok(file.write_all(bytes).map_err(failed)?)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let appended = self.append(bytes).map(|()| bytes.len());
        appended.map_err(|error| io::Error::other(error.to_string()))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
