//! The `Platform` trait, which abstracts the machine that a game runs on: the clock, the number of
//! threads, and files.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use quadrille_ecs::Result;
use quadrille_formats::file_system;
use quadrille_save::SaveFolder;
use web_time::Instant;

/// All that the engine asks of the machine. Each method defaults to the answer of the desktop or
/// the browser, so a test or a port replaces only those that it needs to.
pub trait Platform: Send + Sync + 'static {
    /// The time since any fixed moment.
    fn now(&self) -> Duration {
        static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
        EPOCH.elapsed()
    }

    /// How many threads a game uses unless told otherwise. With 1, no other thread does its work.
    fn threads(&self) -> usize {
        std::thread::available_parallelism().map_or(1, NonZero::get)
    }

    /// The folder that the game's own paths start from: its package under `cargo run` or
    /// `cargo test`, and otherwise the executable's.
    fn game_folder(&self) -> PathBuf {
        let package = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        package.or_else(installed).unwrap_or_default()
    }

    /// Where one of the game's own files is. A relative path is looked for in the
    /// [game's folder](Self::game_folder), then beside the executable, then in the `Resources` of
    /// a macOS app. One that is in none stays as it is, and so is tried in the working directory.
    fn locate(&self, path: &Path) -> PathBuf {
        [Some(self.game_folder()), installed(), app_resources()]
            .into_iter()
            .filter_map(|folder| Some(folder?.join(path)))
            .find(|place| place.exists())
            .unwrap_or_else(|| path.to_owned())
    }

    /// The names in a folder, or none if it cannot be listed.
    fn list(&self, folder: &Path) -> Vec<String> {
        file_system::list(folder).unwrap_or_default()
    }

    /// The bytes of a file. An error names the file.
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        quadrille_formats::text::read_bytes(path)
    }

    /// Replaces a file, wholly or not at all. An error names the file.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result {
        quadrille_formats::atomic::write_atomically(path, bytes)
    }

    /// Where the game of this title keeps its slots, its profile and the replay of its last panic.
    fn save_folder(&self, title: &str) -> Result<SaveFolder> {
        SaveFolder::of_game(title)
    }
}

fn installed() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.parent()?.to_owned())
}

/// The folder for files in the macOS app that this executable is a part of.
fn app_resources() -> Option<PathBuf> {
    let folder = installed().filter(|folder| folder.ends_with("Contents/MacOS"))?;
    Some(folder.with_file_name("Resources"))
}

/// The real clock, cores and disk. A [`Platform`] of a game's own can hand calls on to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Desktop;

impl Platform for Desktop {}
