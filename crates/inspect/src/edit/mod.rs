//! Edits of a running game, in steps that can be undone.
//!
//! A step has two sides. Its `change`s say how to make it and take it back in the world, which
//! plays on and is rewound. Its revisions say what it means for a level's file, which is not.

mod act;
mod change;
mod remains;
mod request;
mod timeline;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use quadrille_app::Game;
use quadrille_ecs::{Entity, Result};
use quadrille_files::Origins;

pub(crate) use act::{Act, values_of};
pub(crate) use change::{MAX_MERGED, unite};
pub use request::Edit;
pub(crate) use timeline::{Handle, Ledger};

use crate::Saved;
use crate::level::{Filed, Levels};
use change::Change;
use timeline::Found;

/// The edits made to one game: to undo, to redo, and to save into its levels.
///
/// A rewind moves only the world. A level keeps an edit until that is undone, and undoing one that
/// the world has not come to yet leaves the world alone.
#[derive(Default)]
pub struct Editing {
    steps: Vec<Step>,
    /// How many of the steps are done, and how many can no longer be undone.
    done: usize,
    floor: usize,
    grouping: Grouping,
    found: Found,
    levels: Levels,
    /// How many steps the saved state has in common with the present ones, and its stamp.
    saved: (usize, Option<u64>),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Grouping {
    #[default]
    Apart,
    /// The next edit starts a step that later ones join.
    Begun,
    Joining,
}

struct Step {
    id: u64,
    label: String,
    changes: Vec<Change>,
    revisions: Vec<Filed>,
    touches_level: bool,
}

/// Edits.
impl Editing {
    /// With no edit made.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes an edit, and returns the entity that it made, if any.
    ///
    /// # Errors
    ///
    /// With the cause, if the edit is refused. Nothing has changed then.
    pub fn apply(&mut self, game: &mut Game, edit: Edit) -> Result<Option<Entity>> {
        self.transact(game, |act| act.apply(edit))
    }

    /// Makes all of these edits as one step, or none, and returns the entities that they made.
    pub fn apply_all(&mut self, game: &mut Game, edits: Vec<Edit>) -> Result<Vec<Entity>> {
        let all = |act: &mut Act| {
            edits
                .into_iter()
                .filter_map(|it| act.apply(it).transpose())
                .collect()
        };
        self.transact(game, all)
    }

    /// Has the edits from now until [`end_step`](Self::end_step) form one step, as a drag's should.
    pub fn begin_step(&mut self) {
        if self.grouping == Grouping::Apart {
            self.grouping = Grouping::Begun;
        }
    }

    /// Has each later edit be a step of its own.
    pub fn end_step(&mut self) {
        self.grouping = Grouping::Apart;
    }

    pub(crate) fn transact<T>(
        &mut self,
        game: &mut Game,
        body: impl FnOnce(&mut Act) -> Result<T>,
    ) -> Result<T> {
        static IDS: AtomicU64 = AtomicU64::new(0);
        game.start()?;
        self.notice_reloads(game);
        let before = game.world_mut().snapshot();
        let mut ledger = Ledger::open(game, &mut self.found);
        let mut act = Act::new(game, &mut ledger, &mut self.levels);
        let outcome = body(&mut act);
        let (label, changes, revisions) = act.finish();
        let import = |made| {
            game.with_files(|world, files| files.import(world))
                .map(|()| made)
        };
        let made = (outcome.and_then(import)).inspect_err(|_| game.world_mut().restore(&before))?;
        if changes.is_empty() {
            return Ok(made);
        }
        if self.grouping != Grouping::Joining {
            self.steps.truncate(self.done);
            self.saved.0 = self.saved.0.min(self.done);
            self.steps.push(Step {
                id: IDS.fetch_add(1, Ordering::Relaxed),
                label,
                changes: Vec::new(),
                revisions: Vec::new(),
                touches_level: false,
            });
            self.done += 1;
        }
        if self.grouping == Grouping::Begun {
            self.grouping = Grouping::Joining;
        }
        let step = &mut self.steps[self.done - 1];
        step.touches_level |= !revisions.is_empty();
        change::append(&mut step.changes, changes);
        Filed::append(&mut step.revisions, revisions);
        ledger.set_applied(step.id, true);
        ledger.close(game);
        Ok(made)
    }

    /// What [`undo`](Self::undo) would take back.
    pub fn undo_label(&self) -> Option<&str> {
        Some(&self.steps[self.floor..self.done].last()?.label)
    }

    /// What [`redo`](Self::redo) would do.
    pub fn redo_label(&self) -> Option<&str> {
        Some(&self.steps.get(self.done)?.label)
    }

    /// Takes back the last step and says what it was. Fields that it did not touch keep what the
    /// game has made of them, and a part that the game has made impossible is logged and skipped.
    pub fn undo(&mut self, game: &mut Game) -> Option<String> {
        self.notice_reloads(game);
        self.undo_label()?;
        self.done -= 1;
        Some(self.replay(game, self.done, false))
    }

    /// Makes the last undone step again, and says what it was.
    pub fn redo(&mut self, game: &mut Game) -> Option<String> {
        self.notice_reloads(game);
        self.redo_label()?;
        self.done += 1;
        Some(self.replay(game, self.done - 1, true))
    }

    fn replay(&mut self, game: &mut Game, place: usize, is_forward: bool) -> String {
        self.end_step();
        let (step, mut ledger) = (&mut self.steps[place], Ledger::open(game, &mut self.found));
        if ledger.set_applied(step.id, is_forward) {
            game.with_files(|world, files| {
                change::replay(&mut step.changes, is_forward, world, &mut ledger);
                _ = files
                    .import(world)
                    .inspect_err(|error| tracing::warn!("{error}"));
            });
            ledger.close(game);
        }
        step.label.clone()
    }
}

/// Levels.
impl Editing {
    /// Tells one state of the levels from every other.
    fn stamp(&self) -> Option<u64> {
        let last = self.steps[..self.done].iter().rfind(|it| it.touches_level);
        last.map(|step| step.id)
    }

    /// Whether [`save`](Self::save) has anything to write.
    pub fn is_unsaved(&self) -> bool {
        self.stamp() != self.saved.1
    }

    /// Whether edits of this entity are saved: a level or an edit made it, and not the game's code
    /// or an imported map.
    pub fn is_in_level(&self, game: &Game, entity: Entity) -> bool {
        let mut origins = Origins::of(game.world()).iter();
        origins.any(|origin| origin.place_of(entity).is_some())
            || timeline::handle_of(game, entity).is_some_and(|it| self.levels.knows(it))
    }

    /// The file that new entities and resources are saved in, unless the game has no level.
    pub fn level_path(&self, game: &Game) -> Option<PathBuf> {
        self.levels.main_path(game.world())
    }

    /// Writes the edits into the files of their levels.
    ///
    /// # Errors
    ///
    /// If a file is not as it was last read or written, or cannot be written. It is left as it is.
    pub fn save(&mut self, game: &mut Game) -> Result<Saved> {
        self.save_to(game, None)
    }

    /// As [`save`](Self::save), but the main level replaces the file at `path`, and is that from now on.
    pub fn save_as(&mut self, game: &mut Game, path: &Path) -> Result<Saved> {
        self.save_to(game, Some(path))
    }

    /// Writes each level that has unsaved edits to a new file beside it, such as `cave.unsaved.json`, or else
    /// in the game's save folder. It replaces no file, and the edits stay unsaved.
    ///
    /// # Errors
    ///
    /// If a copy can be written in neither place. The other levels' copies are still written.
    pub fn save_copies(&mut self, game: &mut Game) -> Result<Saved> {
        self.end_step();
        self.notice_reloads(game);
        let done = self.steps[..self.done].iter();
        let revisions = Vec::from_iter(done.flat_map(|step| &step.revisions));
        self.levels.save_copies(game, &revisions)
    }

    fn save_to(&mut self, game: &mut Game, path: Option<&Path>) -> Result<Saved> {
        self.end_step();
        self.notice_reloads(game);
        let done = self.steps[..self.done].iter();
        let revisions = Vec::from_iter(done.flat_map(|step| &step.revisions));
        let saved = self.levels.save(game, &revisions, path);
        // Also after an error, which may have come between two files.
        self.levels.catch_up(game, timeline::entities);
        saved.inspect(|_| self.saved = (self.done, self.stamp()))
    }

    /// Takes in what reloads and rewinds have done to the world's levels. Call it before each frame.
    pub fn follow(&mut self, game: &mut Game) {
        if !self.levels.stays_unused(game.world()) {
            self.notice_reloads(game);
            self.levels.catch_up(game, timeline::entities);
        }
    }

    /// Undoes or redoes steps until the levels are as they were last saved, or as near as that goes.
    pub fn revert(&mut self, game: &mut Game) {
        while self.done > self.saved.0 && self.undo(game).is_some() {}
        while self.done < self.saved.0 && self.redo(game).is_some() {}
    }

    /// Once the world has taken in a file that something else changed, unsaved edits are of that
    /// text. Saved ones are part of it, and can no longer be told from the rest.
    fn notice_reloads(&mut self, game: &Game) {
        for reload in self.levels.notice(game) {
            if self.done < self.saved.0 {
                self.steps.truncate(self.done);
                self.saved = (self.done, self.stamp());
            }
            self.floor = self.saved.0;
            for (place, step) in self.steps.iter_mut().enumerate() {
                reload.carry_over(&mut step.revisions, place < self.floor);
            }
        }
    }
}
