//! Reads the files that the simulation depends on: levels in any format, and the files that import
//! hooks turn into components.

use std::cell::RefCell;
use std::sync::Arc;

use quadrille_ecs::{Entity, Map, Result, World};
use quadrille_files::content::Merge;
use quadrille_files::{AssetPath, Level, decode_text};

use super::{Assets, FileRead};
use crate::outside::TickIo;

type Hook = Arc<dyn Fn(&mut World, &Files) -> Result + Send + Sync>;
type Update = Arc<dyn Fn(&mut World, &Files, &mut Merge) -> Result + Send + Sync>;
/// Parses a file, or returns `None` if the file is in another format.
type Format<T> = Arc<dyn Fn(AssetPath, &[u8], &Files) -> Option<Result<T>> + Send + Sync>;

/// The hooks, level formats and file checks that subsystems have registered with a game.
#[derive(Clone, Default)]
pub(crate) struct Importers {
    pub hooks: Vec<Hook>,
    pub updates: Vec<Update>,
    pub formats: Vec<Format<Level>>,
    pub checks: Vec<Format<String>>,
}

/// Reads files for the simulation. What a tick reads is recorded with its input, so a replay and
/// a tick that is run again get the same bytes with no disk.
#[doc(hidden)]
pub struct Files<'a> {
    assets: &'a Assets,
    io: &'a TickIo,
    importers: &'a Importers,
    /// The files read so far, so that a tick records each only once.
    read: RefCell<Map<AssetPath, Arc<[u8]>>>,
    /// The names in each folder that has been listed, in order.
    listings: RefCell<Map<AssetPath, Vec<String>>>,
}

impl<'a> Files<'a> {
    pub(crate) fn new(assets: &'a Assets, io: &'a TickIo, importers: &'a Importers) -> Self {
        Self {
            assets,
            io,
            importers,
            read: RefCell::default(),
            listings: RefCell::default(),
        }
    }

    /// The bytes of a file. An error names it.
    pub fn read(&self, path: AssetPath) -> Result<Arc<[u8]>> {
        if let Some(bytes) = self.read.borrow().get(&path) {
            return Ok(Arc::clone(bytes));
        }
        let bytes = self.io.ask(|| self.assets.0.disk.read(path))?;
        self.assume(path, Arc::clone(&bytes));
        self.note(path, || FileRead::Simulated(Arc::clone(&bytes)));
        Ok(bytes)
    }

    /// The names of the files in the same folder as this one, in order.
    pub fn names_beside(&self, path: AssetPath) -> Result<Vec<String>> {
        // The list is recorded as one string, joined with `/`, which no file name contains.
        let list = || Ok(self.assets.0.disk.names_beside(path).join("/").into_bytes());
        let names = self.io.ask(list)?;
        let names = String::from_utf8_lossy(&names);
        Ok(names.split_terminator('/').map(str::to_owned).collect())
    }

    /// The game's JSON files that seem to be levels with prefabs. A tick must not depend on this.
    pub(crate) fn with_prefabs(&self) -> Vec<AssetPath> {
        let disk = &self.assets.0.disk;
        let has_prefabs = |path: AssetPath| {
            let text = disk.read(path).and_then(|bytes| decode_text("", &bytes));
            text.is_ok_and(|text| text.contains("\"prefabs\""))
        };
        let is_json = |path: &AssetPath| ["json", "jsonc"].contains(&path.extension());
        Vec::from_iter((disk.all_paths().into_iter()).filter(|it| is_json(it) && has_prefabs(*it)))
    }

    /// Whether there is a file at `path`. It is not read.
    pub fn exists(&self, path: AssetPath) -> bool {
        let look = || {
            let mut listings = self.listings.borrow_mut();
            let list = || self.assets.0.disk.names_beside(path);
            let names = listings.entry(path.folder()).or_insert_with(list);
            let is_there = names
                .binary_search_by(|it| it.as_str().cmp(path.file_name()))
                .is_ok();
            Ok(vec![u8::from(is_there)])
        };
        // A replay that has no recorded answer for this path assumes that the file exists.
        let answer = self.io.read(&format!("\0exists:{path}"), look);
        !matches!(answer.as_deref(), Ok([0]))
    }

    /// The nearest file with this extension, in the folder of `path` or in one of the six above it.
    pub fn find_above(&self, path: AssetPath, extension: &str) -> Option<AssetPath> {
        let look = || {
            let found = self.assets.0.disk.find_above(path, extension);
            Ok(found.unwrap_or_default().as_str().into())
        };
        // Recorded by key and not by position, so that this lookup does not shift the other answers
        // in a replay.
        let answer = self.io.read(&format!("\0{extension}:{path}"), look);
        let found = AssetPath::new(&String::from_utf8_lossy(&answer.ok()?));
        (!found.is_empty()).then_some(found)
    }

    /// Makes later reads of `path` return these bytes, whatever is on disk.
    pub fn assume(&self, path: AssetPath, bytes: Arc<[u8]>) {
        self.read.borrow_mut().insert(path, bytes);
    }

    /// Tells hot reload about a read. A tick that is being run again is skipped, as it reads
    /// nothing new.
    fn note(&self, path: AssetPath, reading: impl FnOnce() -> FileRead) {
        if !self.io.is_recorded() {
            self.assets.0.disk.reload_log.note(path, reading);
        }
    }

    /// A text file, however an editor saved it.
    pub fn read_text(&self, path: AssetPath) -> Result<String> {
        decode_text(&self.name(path), &self.read(path)?)
    }

    /// The images, fonts and sounds, on which the simulation must not depend.
    pub fn assets(&self) -> &Assets {
        self.assets
    }

    /// The file's name for error messages. It differs between machines, so it must not be stored in
    /// the world.
    pub fn name(&self, path: AssetPath) -> String {
        self.assets.0.disk.name(path)
    }

    /// The level at `path`, in whichever format it is.
    pub fn level(&self, path: AssetPath) -> Result<Level> {
        self.level_of(path, &self.name(path), self.read(path)?)
    }

    /// The level at `path`, whose bytes have been read.
    pub fn level_of(&self, path: AssetPath, name: &str, bytes: Arc<[u8]>) -> Result<Level> {
        self.assume(path, Arc::clone(&bytes));
        let mut formats = self.importers.formats.iter().rev();
        let level = formats.find_map(|format| format(path, &bytes, self));
        let level = level.unwrap_or_else(|| Level::parse(name, &bytes))?;
        self.note(path, || FileRead::Simulated(bytes));
        self.note(path, || FileRead::Level(name.to_owned()));
        Ok(level.at_path(path))
    }

    /// Validates a file and describes its contents. `None` if no registered check or loader knows
    /// its format.
    pub fn check(&self, path: AssetPath, name: &str, bytes: &Arc<[u8]>) -> Option<Result<String>> {
        self.assume(path, Arc::clone(bytes));
        let mut checks = self.importers.checks.iter();
        checks
            .find_map(|check| check(path, bytes, self))
            .or_else(|| {
                let loader = self.assets.0.loader_by_extension(path)?;
                Some((loader.run(name, Arc::clone(bytes))).map(|_| loader.kind.to_owned()))
            })
    }

    /// Runs each hook once.
    pub fn import(&self, world: &mut World) -> Result {
        (self.importers.hooks.iter()).try_for_each(|hook| hook(world, self))
    }

    /// Runs the update hooks, which refresh imported data from the current files.
    pub fn update(&self, world: &mut World, merge: &mut Merge) -> Result {
        (self.importers.updates.iter()).try_for_each(|update| update(world, self, merge))
    }

    /// Runs `spawn`, which changes nothing if it fails, and then the hooks. If one of those fails,
    /// the world is put back.
    pub fn spawn(
        &self,
        world: &mut World,
        spawn: impl FnOnce(&mut World) -> Result<Vec<Entity>>,
    ) -> Result<Vec<Entity>> {
        if self.importers.hooks.is_empty() {
            return spawn(world);
        }
        let before = world.snapshot();
        let spawned = spawn(world)?;
        (self.import(world).map(|()| spawned)).inspect_err(|_| world.restore(&before))
    }
}
