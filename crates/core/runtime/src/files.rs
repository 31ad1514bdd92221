//! Reads the files that the simulation depends on: levels in any format, and the files that importers
//! turn into components.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use quadrille_assets::{Assets, Desktop, FileRead, Platform};
use quadrille_content::Merge;
use quadrille_ecs::{Entity, Map, Result, World};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::text::decode_text;
use quadrille_level::{Level, Location};
use quadrille_save::{SaveFolder, SlotWriter};

use crate::io::TickIo;
use crate::io::saves::OutcomeReaders;

/// Reads one kind of file that the simulation depends on. Each method does nothing unless it is
/// replaced. Files that only presentation needs take an [`Assets::add_loader`] instead.
pub trait Importer: Send + Sync + 'static {
    /// Reads into the world the files that its components name. It runs after each level spawns,
    /// after `Start` and at the end of every tick, so it must return at once if it has nothing to do.
    fn import(&self, _world: &mut World, _files: &Files) -> Result {
        Ok(())
    }

    /// Refreshes what [`import`](Self::import) has read, from the files as they are now. It runs
    /// after a load, and when hot reload finds a changed file.
    fn update(&self, _world: &mut World, _files: &Files, _merge: &mut Merge) -> Result {
        Ok(())
    }

    /// Turns a file into a level, or gives `None` if it is of another kind. The last importer to be
    /// added is asked first.
    fn level(&self, _path: AssetPath, _bytes: &[u8], _files: &Files) -> Option<Result<Level>> {
        None
    }

    /// Tells a check what a file holds, as in "a map of 3 layers", or what is wrong with it. Gives
    /// `None` if it is of another kind.
    fn check(&self, _path: AssetPath, _bytes: &[u8], _files: &Files) -> Option<Result<String>> {
        None
    }
}

/// Where a game's files come from, and what reads them.
pub(crate) struct FileAccess {
    pub platform: Arc<dyn Platform>,
    pub assets: Assets,
    pub importers: Vec<Box<dyn Importer>>,
    pub io: Arc<TickIo>,
    pub slot_writer: SlotWriter,
    pub outcome_readers: OutcomeReaders,
    /// The files that start to load with the next frame.
    pub preloads: Vec<AssetPath>,
    /// The save folder under test. It is cached because it depends on the calling thread, and a
    /// game may move to another thread.
    pub test_folder: OnceLock<SaveFolder>,
}

impl FileAccess {
    pub fn new() -> Self {
        Self {
            platform: Arc::new(Desktop),
            assets: Assets::default(),
            importers: Vec::new(),
            io: Arc::default(),
            slot_writer: SlotWriter::default(),
            outcome_readers: OutcomeReaders::default(),
            preloads: Vec::new(),
            test_folder: OnceLock::new(),
        }
    }

    /// A reader whose reads are recorded in `io`.
    pub fn reader<'a>(&'a self, io: &'a TickIo) -> Files<'a> {
        Files {
            assets: &self.assets,
            io,
            importers: &self.importers,
            read: RefCell::default(),
            listings: RefCell::default(),
        }
    }
}

/// Reads files for the simulation. What a tick reads is recorded with its input, so a replay and
/// a tick that is run again get the same bytes with no disk.
pub struct Files<'a> {
    assets: &'a Assets,
    io: &'a TickIo,
    importers: &'a [Box<dyn Importer>],
    /// The files read so far, so that a tick records each only once.
    read: RefCell<Map<AssetPath, Arc<[u8]>>>,
    /// The names in each folder that has been listed, in order.
    listings: RefCell<Map<AssetPath, Vec<String>>>,
}

impl Files<'_> {
    /// The bytes of a file. An error names it.
    pub fn read(&self, path: AssetPath) -> Result<Arc<[u8]>> {
        if let Some(bytes) = self.read.borrow().get(&path) {
            return Ok(Arc::clone(bytes));
        }
        let bytes = self.io.ask(|| self.assets.disk().read(path))?;
        self.assume(path, Arc::clone(&bytes));
        self.note(path, || FileRead::Simulated(Arc::clone(&bytes)));
        Ok(bytes)
    }

    /// The names of the files in the same folder as this one, in order.
    pub fn names_beside(&self, path: AssetPath) -> Result<Vec<String>> {
        // The list is recorded as one string, joined with `/`, which no file name contains.
        let list = || Ok(self.assets.disk().names_beside(path).join("/").into_bytes());
        let names = self.io.ask(list)?;
        let names = String::from_utf8_lossy(&names);
        Ok(names.split_terminator('/').map(str::to_owned).collect())
    }

    /// The game's JSON files that seem to be levels with prefabs. A tick must not depend on this.
    pub(crate) fn with_prefabs(&self) -> Vec<AssetPath> {
        let disk = self.assets.disk();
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
            let list = || self.assets.disk().names_beside(path);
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
            let found = self.assets.disk().find_above(path, extension);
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
            self.assets.reload_log().note(path, reading);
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
        self.assets.disk().name(path)
    }

    /// The level at `path`, in whichever format it is.
    pub fn level(&self, path: AssetPath) -> Result<Level> {
        self.level_of(path, &self.name(path), self.read(path)?)
    }

    pub(crate) fn level_at(&self, location: &Location) -> Result<Level> {
        match location {
            Location::File(path) => self.level(path.into()),
            Location::Disk { path, folder } => {
                let bytes = self.read(self.assets.path_of(path.as_ref()))?;
                Level::parse(path, bytes).map(|level| level.in_folder(folder))
            }
            Location::Memory(_) => Err(format!("{location} is not a file").into()),
        }
    }

    /// The level at `path`, whose bytes have been read.
    pub fn level_of(&self, path: AssetPath, name: &str, bytes: Arc<[u8]>) -> Result<Level> {
        self.assume(path, Arc::clone(&bytes));
        let level = self.imported_level(path, &bytes);
        let level = level.unwrap_or_else(|| Level::parse(name, &bytes))?;
        self.note(path, || FileRead::Simulated(bytes));
        self.note(path, || FileRead::Level(name.to_owned()));
        Ok(level.at_path(path))
    }

    pub(crate) fn imported_level(
        &self,
        path: AssetPath,
        bytes: &Arc<[u8]>,
    ) -> Option<Result<Level>> {
        let mut importers = self.importers.iter().rev();
        importers.find_map(|importer| importer.level(path, bytes, self))
    }

    /// Validates a file and describes its contents. `None` if no registered check or loader knows
    /// its format.
    pub fn check(&self, path: AssetPath, name: &str, bytes: &Arc<[u8]>) -> Option<Result<String>> {
        self.assume(path, Arc::clone(bytes));
        let mut importers = self.importers.iter();
        (importers.find_map(|importer| importer.check(path, bytes, self)))
            .or_else(|| self.assets.check(path, name, Arc::clone(bytes)))
    }

    /// Has each importer [import](Importer::import) once.
    pub fn import(&self, world: &mut World) -> Result {
        (self.importers.iter()).try_for_each(|importer| importer.import(world, self))
    }

    /// Has each importer [update](Importer::update) what it has read.
    pub fn update(&self, world: &mut World, merge: &mut Merge) -> Result {
        (self.importers.iter()).try_for_each(|importer| importer.update(world, self, merge))
    }

    /// Runs `spawn`, which changes nothing if it fails, and then the importers. If one of those fails,
    /// the world is put back.
    pub fn spawn(
        &self,
        world: &mut World,
        spawn: impl FnOnce(&mut World) -> Result<Vec<Entity>>,
    ) -> Result<Vec<Entity>> {
        if self.importers.is_empty() {
            return spawn(world);
        }
        let before = world.snapshot();
        let spawned = spawn(world)?;
        (self.import(world).map(|()| spawned)).inspect_err(|_| world.restore(&before))
    }
}
