//! The seam between a game and the machine: the clock, the number of threads, and files.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use quadrille_ecs::Result;
use quadrille_files::SaveFolder;

/// All that the engine asks of the machine. Each method defaults to the desktop's answer, so a test
/// or a port replaces only those that it needs to.
pub trait Platform: Send + Sync + 'static {
    /// The time since any fixed moment.
    fn now(&self) -> Duration {
        static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
        EPOCH.elapsed()
    }

    /// How many threads a game uses unless told otherwise. With 1, the engine starts none.
    fn threads(&self) -> usize {
        std::thread::available_parallelism().map_or(1, NonZero::get)
    }

    /// Where one of the game's own files is. A relative path is looked for in the working directory,
    /// then in the game's package under `cargo run` or `cargo test`, then beside the executable. One
    /// that is nowhere stays as it is.
    fn locate(&self, path: &Path) -> PathBuf {
        let package = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let installed = std::env::current_exe()
            .ok()
            .and_then(|program| Some(program.parent()?.to_owned()));
        [Some(PathBuf::new()), package, installed]
            .into_iter()
            .filter_map(|folder| Some(folder?.join(path)))
            .find(|place| place.exists())
            .unwrap_or_else(|| path.to_owned())
    }

    /// The bytes of a file. An error names the file.
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        quadrille_files::read_bytes(path)
    }

    /// Replaces a file, wholly or not at all. An error names the file.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result {
        quadrille_files::write_atomically(path, bytes)
    }

    /// Where the game of this title keeps its slots, its profile and the replay of its last panic.
    fn save_folder(&self, title: &str) -> Result<SaveFolder> {
        SaveFolder::of_game(title)
    }
}

/// The real clock, cores and disk.
#[derive(Clone, Copy, Debug, Default)]
pub struct Desktop;

impl Platform for Desktop {}
