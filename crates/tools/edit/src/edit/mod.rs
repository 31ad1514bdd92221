//! Edits of a running game, in steps that can be undone.
//!
//! A step records two things. Its changes say how to redo and undo it in the world, which keeps
//! running and can be rewound. Its revisions say what to write to a level's file, which a rewind
//! does not affect.
//!
//! The changes hold only in the world that they were made in. Once the world has been made from the files'
//! texts again, which starts a new *stage*, an earlier step is undone by doing that once more.

mod change;
mod copying;
mod modes;
mod overrides;
mod prefabs;
mod problems;
mod request;
mod snapshot;
mod transaction;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use quadrille_content::Origins;
use quadrille_ecs::{Entity, Result};
use quadrille_import::MapPlace;
use quadrille_runtime::Game;

use crate::level::{Documents, FileRevision, Levels, SaveReport, UnsavedText};
use crate::timeline::{self, EditTracker, OriginalIds};
use change::Change;

pub use problems::LevelProblem;
pub use request::Edit;
pub(crate) use transaction::Transaction;

/// The edits made to one game: to undo, to redo, and to save into its levels.
///
/// A rewind affects only the world. A level keeps an edit until that is undone, and
/// [`catch_up`](Self::catch_up) makes a rewound world show it.
#[derive(Default)]
pub struct Editing {
    steps: Vec<Step>,
    /// How many of the steps are done, and how many can no longer be undone.
    done: usize,
    undo_floor: usize,
    grouping: Grouping,
    original_ids: OriginalIds,
    levels: Levels,
    /// The saved state: how many steps it shares with `steps`, and its `level_state_id`.
    saved: (usize, Option<u64>),
    stage: u64,
    /// Whether edit mode has to make its world anew, to read a map or a sheet again.
    is_stage_stale: bool,
    /// Goes up with each edit, undo and save.
    revision: u64,
    /// When the file of a level with faults was last looked at.
    last_look: Duration,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Grouping {
    #[default]
    Separate,
    /// The next edit starts a step that later ones join.
    Begun,
    Joining,
}

struct Step {
    id: u64,
    label: String,
    changes: Vec<Change>,
    revisions: Vec<FileRevision>,
    touches_level: bool,
    /// The stage in which its changes hold.
    stage: u64,
    /// For a rewrite, the files as they are on its other side.
    documents: Option<Documents>,
}

/// A number that no other step or stage has.
fn new_id() -> u64 {
    static IDS: AtomicU64 = AtomicU64::new(1);
    IDS.fetch_add(1, Ordering::Relaxed)
}

impl Step {
    fn new(label: String, stage: u64) -> Step {
        Step {
            id: new_id(),
            label,
            changes: Vec::new(),
            revisions: Vec::new(),
            touches_level: false,
            stage,
            documents: None,
        }
    }
}

/// Edits.
impl Editing {
    /// Starts with no edits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes an edit, and returns the entity that it made, if any.
    ///
    /// # Errors
    ///
    /// With the cause, if the edit is refused. Nothing has changed then.
    pub fn apply(&mut self, game: &mut Game, edit: Edit) -> Result<Option<Entity>> {
        self.transact(game, |transaction| transaction.apply(edit))
    }

    /// Makes all of these edits as one step, or none, and returns the entities that they made.
    pub fn apply_all(&mut self, game: &mut Game, edits: Vec<Edit>) -> Result<Vec<Entity>> {
        let all = |transaction: &mut Transaction| {
            edits
                .into_iter()
                .filter_map(|it| transaction.apply(it).transpose())
                .collect()
        };
        self.transact(game, all)
    }

    /// Groups the edits from now until [`end_step`](Self::end_step) into one undo step, as for a
    /// drag.
    pub fn begin_step(&mut self) {
        if self.grouping == Grouping::Separate {
            self.grouping = Grouping::Begun;
        }
    }

    /// Calls `body`, whose edits join one step. If it fails, they are taken back.
    pub(crate) fn as_one_step<T>(
        &mut self,
        game: &mut Game,
        body: impl FnOnce(&mut Self, &mut Game) -> Result<T>,
    ) -> Result<T> {
        if self.grouping != Grouping::Separate {
            return body(self, game);
        }
        let outcome = body(self, game);
        if outcome.is_err() && self.grouping == Grouping::Joining {
            self.undo(game);
            self.steps.truncate(self.done);
        }
        self.end_step();
        outcome
    }

    /// Ends the group, so that each later edit is a step of its own.
    pub fn end_step(&mut self) {
        self.grouping = Grouping::Separate;
    }

    pub(crate) fn transact<T>(
        &mut self,
        game: &mut Game,
        body: impl FnOnce(&mut Transaction) -> Result<T>,
    ) -> Result<T> {
        game.start()?;
        self.handle_reloads(game);
        let before = game.world_mut().snapshot();
        let mut tracker = EditTracker::open(game, &mut self.original_ids);
        let mut transaction = Transaction::new(game, &mut tracker, &mut self.levels);
        let outcome = body(&mut transaction);
        let prefabs = transaction.prefabs.take();
        let (label, changes, revisions) = transaction.finish();
        // Edit mode lists a file that cannot be read among its problems.
        let import = |made| match game.with_files(|world, files| files.import(world)) {
            Err(error) if !game.is_held() => Err(error),
            imported => Ok((made, imported.is_err())),
        };
        let (made, has_failed) =
            (outcome.and_then(import)).inspect_err(|_| game.world_mut().restore(&before))?;
        if let Some(prefabs) = prefabs {
            game.world_mut().restore(&before);
            return self.set_prefab_texts(game, &prefabs).map(|()| made);
        }
        if changes.is_empty() {
            return Ok(made);
        }
        self.is_stage_stale |= changes.iter().any(Change::is_of_import)
            || has_failed
            || !self.levels.unread.is_empty();
        self.revision += 1;
        if self.grouping != Grouping::Joining {
            let step = Step::new(label, self.stage);
            self.steps.truncate(self.done);
            self.saved.0 = self.saved.0.min(self.done);
            self.steps.push(step);
            self.done += 1;
        }
        if self.grouping == Grouping::Begun {
            self.grouping = Grouping::Joining;
        }
        let step = &mut self.steps[self.done - 1];
        step.touches_level |= !revisions.is_empty();
        change::append(&mut step.changes, changes);
        FileRevision::append(&mut step.revisions, revisions);
        tracker.set_applied(step.id, true);
        tracker.close(game);
        Ok(made)
    }

    /// What [`undo`](Self::undo) would take back.
    pub fn undo_label(&self) -> Option<&str> {
        Some(&self.steps[self.undo_floor..self.done].last()?.label)
    }

    /// What [`redo`](Self::redo) would do.
    pub fn redo_label(&self) -> Option<&str> {
        Some(&self.steps.get(self.done)?.label)
    }

    /// Undoes the last step and returns its label. Fields that it did not touch keep their current
    /// values, and a part that the game has since made impossible is logged and skipped.
    pub fn undo(&mut self, game: &mut Game) -> Option<String> {
        self.handle_reloads(game);
        self.undo_label()?;
        Some(self.cross(game, self.done - 1, false))
    }

    /// Redoes the last undone step and returns its label.
    pub fn redo(&mut self, game: &mut Game) -> Option<String> {
        self.handle_reloads(game);
        self.redo_label()?;
        Some(self.cross(game, self.done, true))
    }

    /// Redoes or undoes one step, and returns its label.
    fn cross(&mut self, game: &mut Game, place: usize, is_forward: bool) -> String {
        self.end_step();
        self.revision += 1;
        let step = &self.steps[place];
        let (label, done) = (step.label.clone(), place + usize::from(is_forward));
        if step.stage == self.stage && step.documents.is_none() {
            self.is_stage_stale |=
                step.changes.iter().any(Change::is_of_import) || !self.levels.unread.is_empty();
            self.done = done;
            self.replay(game, place, is_forward);
        } else if let Err(error) = self.cross_by_text(game, place, done) {
            change::warn(error);
        }
        label
    }

    /// Makes a world that was rewound to before some edits show them, and one that was rewound to before an
    /// undo lack that edit. Returns whether there was any.
    pub fn catch_up(&mut self, game: &mut Game) -> bool {
        let is_behind = |&place: &usize| {
            let step = &self.steps[place];
            step.stage == self.stage
                && step.touches_level
                && timeline::is_applied(game, step.id) != (place < self.done)
        };
        let places = (self.done..self.steps.len()).rev().chain(0..self.done);
        let behind = Vec::from_iter(places.filter(is_behind));
        behind
            .iter()
            .for_each(|&place| self.replay(game, place, place < self.done));
        !behind.is_empty()
    }

    /// Whether a step is being added to, as during a drag.
    pub fn is_in_step(&self) -> bool {
        self.grouping == Grouping::Joining
    }

    /// A number that goes up with each edit, undo and save.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn replay(&mut self, game: &mut Game, place: usize, is_forward: bool) {
        let (step, mut tracker) = (
            &mut self.steps[place],
            EditTracker::open(game, &mut self.original_ids),
        );
        if tracker.set_applied(step.id, is_forward) {
            game.with_files(|world, files| {
                change::replay(&mut step.changes, is_forward, world, &mut tracker);
                _ = files
                    .import(world)
                    .inspect_err(|error| tracing::warn!("{error}"));
            });
            tracker.close(game);
        }
    }
}

/// Levels.
impl Editing {
    /// Identifies the current state of the levels: the id of the last done step that touches one.
    fn level_state_id(&self) -> Option<u64> {
        let last = self.steps[..self.done].iter().rfind(|it| it.touches_level);
        last.map(|step| step.id)
    }

    /// The first of the steps that no rewrite has written into the files' texts.
    fn since_rewrite(&self) -> usize {
        let last = self.steps[..self.done]
            .iter()
            .rposition(|it| it.documents.is_some());
        last.map_or(0, |place| place + 1)
    }

    fn revisions(&self) -> Vec<&FileRevision> {
        revisions_of(&self.steps[self.since_rewrite()..self.done])
    }

    /// Stops undo and redo at the nearest rewrites, as the files beyond them are out of date.
    fn seal_rewrites(&mut self) {
        let next = self.steps[self.done..]
            .iter()
            .position(|it| it.documents.is_some());
        self.steps
            .truncate(next.map_or(usize::MAX, |it| self.done + it));
        self.undo_floor = self.undo_floor.max(self.since_rewrite());
    }

    pub(crate) fn unsaved_texts(
        &self,
        game: &Game,
    ) -> impl FnOnce() -> Result<Vec<UnsavedText>> + Send + use<> {
        self.levels.unsaved_texts(game.world(), &self.revisions())
    }

    /// Whether [`save`](Self::save) has anything to write.
    pub fn is_unsaved(&self) -> bool {
        self.level_state_id() != self.saved.1
    }

    /// Whether edits of this entity are saved: a level, its map or an edit made it, and not the
    /// game's code.
    pub fn is_in_level(&self, game: &Game, entity: Entity) -> bool {
        let entity = MapPlace::of(game.world(), entity).map_or(entity, |it| it.holder);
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
    pub fn save(&mut self, game: &mut Game) -> Result<SaveReport> {
        self.save_to(game, None)
    }

    /// Like [`save`](Self::save), but writes the main level to `path`, which is its file from now
    /// on.
    pub fn save_as(&mut self, game: &mut Game, path: &Path) -> Result<SaveReport> {
        self.save_to(game, Some(path))
    }

    /// Writes each level that has unsaved edits to a new file beside it, such as `cave.unsaved.json`, or else
    /// in the game's save folder. It replaces no file, and the edits stay unsaved.
    ///
    /// # Errors
    ///
    /// If a copy can be written in neither place. The other levels' copies are still written.
    pub fn save_copies(&mut self, game: &mut Game) -> Result<SaveReport> {
        self.end_step();
        self.handle_reloads(game);
        self.levels.save_copies(game, &self.revisions())
    }

    fn save_to(&mut self, game: &mut Game, path: Option<&Path>) -> Result<SaveReport> {
        self.end_step();
        self.handle_reloads(game);
        let revisions = revisions_of(&self.steps[self.since_rewrite()..self.done]);
        self.revision += 1;
        let saved = self.levels.save(game, &revisions, path);
        // Also after an error, which may have come between two files.
        self.levels.sync_origins(game);
        game.assets()
            .reload_log()
            .set_paused(self.levels.is_rewritten());
        if path.is_some() && saved.is_ok() {
            self.seal_rewrites();
        }
        saved.inspect(|_| self.saved = (self.done, self.level_state_id()))
    }

    /// Catches up with what reloads and rewinds have done to the world's levels. Call it before
    /// each frame.
    pub fn sync_levels(&mut self, game: &mut Game) {
        if !self.levels.skip_if_unused(game.world()) {
            self.handle_reloads(game);
            if let Err(error) = self.keep_stage_fresh(game) {
                tracing::warn!("{error}");
            }
            self.levels.sync_origins(game);
        }
    }

    /// Undoes or redoes steps until the levels are as they were last saved, or as near as possible.
    pub fn revert(&mut self, game: &mut Game) {
        while self.done > self.saved.0 && self.undo(game).is_some() {}
        while self.done < self.saved.0 && self.redo(game).is_some() {}
    }

    /// Rebases the unsaved edits onto each file that was changed from outside and reloaded. Saved
    /// edits are now part of that file's text and cannot be told from the rest, so they can no
    /// longer be undone.
    fn handle_reloads(&mut self, game: &Game) {
        for reload in self.levels.detect_reloads(game) {
            if self.done < self.saved.0 {
                self.steps.truncate(self.done);
                self.saved = (self.done, self.level_state_id());
            }
            self.undo_floor = self.undo_floor.max(self.saved.0);
            self.seal_rewrites();
            for (place, step) in self.steps.iter_mut().enumerate() {
                reload.rebase_revisions(&mut step.revisions, place < self.saved.0);
            }
        }
    }
}

fn revisions_of(steps: &[Step]) -> Vec<&FileRevision> {
    steps.iter().flat_map(|step| &step.revisions).collect()
}
