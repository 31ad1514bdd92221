//! Edit mode and play, and opening levels.
//!
//! In edit mode the game is held before its start, and its world is spawned from the files' texts with
//! their edits. So the scene is what a save would write.

use std::path::{Path, PathBuf};
use std::time::Duration;

use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;

use super::{Editing, Step, new_id};
use crate::hold;
use crate::level::{Rewrite, Version};
use crate::timeline::EditTracker;

/// How often the files are looked at while the level has faults, for which hot reload waits.
const LOOK_INTERVAL: Duration = Duration::from_millis(500);

/// Edit mode and play. These need a game that [keeps its set-up](Game::keep_setup).
impl Editing {
    /// Opens a level in edit mode, or with `None` a new one, and forgets all edits so far. A file that is
    /// not there is made by the first save. What is wrong in one is among the [`problems`](Self::problems).
    ///
    /// # Errors
    ///
    /// If the file cannot be read as a level at all. Nothing has changed then.
    pub fn open_level(&mut self, game: &mut Game, path: Option<&Path>) -> Result {
        self.handle_reloads(game);
        let levels = self.levels.opening(game, path)?;
        let mut opened = Editing {
            levels,
            revision: self.revision,
            ..Editing::default()
        };
        opened.or_as_before(game, |it, game| {
            it.show(game, it.levels.bases(), true, true)
        })?;
        *self = opened;
        Ok(())
    }

    /// Ends play, and goes to edit mode with all edits kept.
    pub fn stop(&mut self, game: &mut Game) -> Result {
        self.end_step();
        self.handle_reloads(game);
        self.levels.choose_level(game.world());
        // Hot reload has passed over a level that changed while play was in another.
        if self.reopen_if_outdated(game, false) {
            return Ok(());
        }
        let shown = self.or_as_before(game, |it, game| {
            let texts = it.revised(game)?;
            it.show(game, texts, false, true)
        });
        // The edits may have left a fault, which can be set aside only by a rewrite.
        shown.or_else(|_| self.rewrite(game, "set aside what is wrong", true, |_, _, _| Ok(())))
    }

    /// Leaves edit mode for a new run of the level, which starts with the game's next frame or tick.
    pub fn play(&mut self, game: &mut Game) -> Result {
        if self.levels.open_prefab().is_some() {
            self.close_prefab(game)?;
        }
        self.stop(game)?;
        hold::release(game);
        Ok(())
    }

    /// A number that changes whenever the world is made from the files' texts again. Entities may have
    /// other ids then, and a history from before no longer fits the edits.
    pub fn stage(&self) -> u64 {
        self.stage
    }

    /// Reads the files again if that loses no edit. Returns whether it has.
    fn reopen_if_outdated(&mut self, game: &mut Game, or_others: bool) -> bool {
        let can_reopen = !self.is_unsaved() && self.levels.open_prefab().is_none();
        can_reopen
            && self.levels.is_outdated(game, or_others)
            && self
                .open_level(game, self.edited_path(game).as_deref())
                .is_ok()
    }

    pub(crate) fn edited_path(&self, game: &Game) -> Option<PathBuf> {
        self.levels.edited_path(game.world())
    }

    fn revised(&self, game: &Game) -> Result<Vec<Version>> {
        self.levels
            .drafts(game.world(), &self.revisions())
            .revised(game.world())
    }

    /// If `body` fails, the game and the files are put back.
    fn or_as_before(
        &mut self,
        game: &mut Game,
        body: impl FnOnce(&mut Self, &mut Game) -> Result,
    ) -> Result {
        let (snapshot, levels, was_held) = (game.snapshot()?, self.levels.clone(), game.is_held());
        let outcome = body(self, game);
        if outcome.is_err() {
            self.levels = levels;
            game.restore(&snapshot)?;
            if !was_held {
                hold::release(game);
            }
        }
        outcome
    }

    /// Makes the world show these texts of the files, and starts a new stage. With `is_anew` it goes to edit
    /// mode. Otherwise the world must have been described first.
    fn show(
        &mut self,
        game: &mut Game,
        mut texts: Vec<Version>,
        are_bases: bool,
        is_anew: bool,
    ) -> Result {
        if is_anew || self.levels.open_prefab().is_some() {
            self.levels.stage(game, &mut texts, are_bases)?;
        } else {
            game.with_files(|world, files| {
                self.levels
                    .reload(world, files, &texts)
                    .and_then(|()| files.import(world))
            })?;
        }
        let mut tracker = EditTracker::open(game, &mut self.original_ids);
        self.levels.anchor(game, &texts, are_bases, &mut tracker);
        tracker.close(game);
        game.assets()
            .reload_log()
            .set_paused(self.levels.is_rewritten());
        (self.stage, self.is_stage_stale, self.revision) = (new_id(), false, self.revision + 1);
        Ok(())
    }

    /// Makes a step that changes the files' texts. `change` also gets them as they were with their edits.
    pub(crate) fn rewrite(
        &mut self,
        game: &mut Game,
        label: &str,
        is_anew: bool,
        change: impl FnOnce(&mut Rewrite, &mut Game, &[Version]) -> Result,
    ) -> Result {
        self.end_step();
        self.handle_reloads(game);
        let is_anew = is_anew || game.is_held();
        match is_anew {
            true => self.levels.choose_level(game.world()),
            false => _ = self.levels.main_level(game.world()),
        }
        let (mut step, old) = (Step::new(label.to_owned(), self.stage), self.revised(game)?);
        step.documents = Some(self.levels.documents());
        self.or_as_before(game, |it, game| {
            let mut described = it.levels.clone();
            let new = it.levels.rewrite(game, &old, |rewrite, game| {
                let before = rewrite.saved_texts()?;
                change(rewrite, game, &old)?;
                step.touches_level = rewrite.saved_texts()? != before;
                Ok(())
            })?;
            if !is_anew {
                described.describe_world(game, &old);
            }
            it.show(game, new, true, is_anew)
        })?;
        self.steps.truncate(self.done);
        self.saved.0 = self.saved.0.min(self.done);
        self.steps.push(step);
        self.done += 1;
        Ok(())
    }

    /// Redoes or undoes a rewrite, or a step of an earlier stage, so that `done` steps are done.
    pub(super) fn cross_by_text(&mut self, game: &mut Game, place: usize, done: usize) -> Result {
        let is_anew = game.is_held();
        let described = (!is_anew).then(|| {
            self.revised(game)
                .map(|old| self.levels.describe_world(game, &old))
        });
        self.done = done;
        if let Some(documents) = &mut self.steps[place].documents {
            self.levels.swap_documents(documents);
        }
        described.transpose()?;
        let new = self.revised(game)?;
        self.show(game, new, false, is_anew)
    }

    /// Makes the world anew, or reloads it, where it has fallen behind the files.
    pub(super) fn keep_stage_fresh(&mut self, game: &mut Game) -> Result {
        if self.is_in_step() || game.is_replaying() || game.is_in_match() {
            return Ok(());
        }
        if game.is_held() {
            let now = game.platform().now();
            if now.saturating_sub(self.last_look) > LOOK_INTERVAL {
                self.last_look = now;
                if !self.levels.faults().is_empty() && self.reopen_if_outdated(game, true) {
                    return Ok(());
                }
            }
            return match std::mem::take(&mut self.is_stage_stale) {
                true => self.stop(game),
                false => Ok(()),
            };
        }
        let unsaved = &self.steps
            [self.saved.0.min(self.done)..self.done.max(self.saved.0).min(self.steps.len())];
        let is_edited = |file| {
            unsaved
                .iter()
                .flat_map(|it| &it.revisions)
                .any(|it| it.file == file)
        };
        if !self.levels.has_stale_origins(game.world(), is_edited) {
            return Ok(());
        }
        let shown = self.or_as_before(game, |it, game| {
            let texts = it.revised(game)?;
            it.levels.describe_world(game, &texts);
            it.show(game, texts, false, false)
        });
        self.levels.forget_stale_origins();
        shown.map_err(|error: Error| error.context("the level is played without its unsaved edits"))
    }
}
