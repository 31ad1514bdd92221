//! Edits to a running game's files. The game's clock stands still unless a test moves it.

mod levels;
mod maps;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use quadrille_assets::Platform;
use quadrille_ecs::prelude::*;
use quadrille_runtime::Game;
use quadrille_space::Position;
use tempfile::TempDir;

#[derive(Clone)]
struct Machine {
    folder: PathBuf,
    milliseconds: Arc<AtomicU64>,
}

impl Platform for Machine {
    fn now(&self) -> Duration {
        Duration::from_millis(self.milliseconds.load(Ordering::SeqCst))
    }

    fn threads(&self) -> usize {
        1
    }

    fn game_folder(&self) -> PathBuf {
        self.folder.clone()
    }
}

impl Machine {
    fn new_game(&self) -> Game {
        let mut game = quadrille_testing::game("");
        game.set_platform(self.clone());
        game.add_plugin(quadrille_import::ImportPlugin).unwrap();
        game.add_plugin(quadrille_reload::ReloadPlugin).unwrap();
        game
    }
}

struct Desk {
    game: Game,
    machine: Machine,
    writes: u64,
    _folder: TempDir,
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let machine = Machine {
            folder: folder.path().into(),
            milliseconds: Arc::default(),
        };
        let game = machine.new_game();
        let mut desk = Self {
            game,
            machine,
            writes: 0,
            _folder: folder,
        };
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    /// Starts from the first file.
    fn playing(files: &[(&str, &str)]) -> Self {
        let mut desk = Self::with(files);
        desk.game.spawn_level(files[0].0).unwrap();
        desk.pass(0);
        desk
    }

    /// Each write is a second after the last, as a disk's clock is too coarse for a test's pace.
    fn write(&mut self, name: &str, text: &str) {
        let file = self.machine.folder.join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, text).unwrap();
        self.writes += 1;
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30 | self.writes);
        let file = std::fs::File::options().write(true).open(file).unwrap();
        file.set_modified(time).unwrap();
    }

    /// A frame with no tick.
    fn pass(&mut self, milliseconds: u64) {
        self.machine
            .milliseconds
            .fetch_add(milliseconds, Ordering::SeqCst);
        self.game.frame_at(0.0).unwrap();
    }

    fn settle(&mut self) {
        (0..2).for_each(|_| self.pass(1000));
    }

    /// Replaces a piece of a file, and lets the game take that in.
    #[track_caller]
    fn edit(&mut self, name: &str, old: &str, new: &str) {
        let text = std::fs::read_to_string(self.machine.folder.join(name)).unwrap();
        assert!(text.contains(old), "{text}");
        self.write(name, &text.replace(old, new));
        self.settle();
    }

    fn problems(&self) -> String {
        self.game.assets().reload_log().status().problems.join("\n")
    }

    fn find(&self, path: &str) -> Option<Entity> {
        self.game.world().tree().glob(path).first().copied()
    }

    #[track_caller]
    fn get<T: Component>(&mut self, path: &str) -> &mut T {
        let problems = self.problems();
        let entity = self
            .find(path)
            .unwrap_or_else(|| panic!("no {path}: {problems}"));
        self.game.world_mut().get_mut(entity).unwrap()
    }

    #[track_caller]
    fn position(&mut self, path: &str) -> [f32; 2] {
        self.get::<Position>(path).0.into()
    }
}

#[component]
#[derive(PartialEq)]
struct Health {
    current: u32,
    max: u32,
}
