//! Saves, opens and quits, and carries out what is answered in the dialogs on the way.

use std::path::{Path, PathBuf};

use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;
use quadrille_space::Pose;

use super::Editor;
use crate::prompts::{Afterwards, Answer, Prompt, is_level_file};

impl Editor {
    /// Goes on at once, or with unsaved edits opens the editor and asks first.
    pub(super) fn ask_before(&mut self, game: &mut Game, afterwards: Afterwards) -> Result {
        self.inspector.enter_typed_text(game, &mut self.state);
        if !self.state.editing.is_unsaved() {
            return self.go_on(game, afterwards);
        }
        self.open(game)?;
        self.playback.is_paused = true;
        self.prompts.open(Prompt::Unsaved(afterwards));
        Ok(())
    }

    fn go_on(&mut self, game: &mut Game, afterwards: Afterwards) -> Result {
        match afterwards {
            Afterwards::Stay => {}
            Afterwards::Quit | Afterwards::Restart => self.is_quitting = true,
            Afterwards::Open(path) => self.edit(game, path.as_deref())?,
        }
        self.prompts.close();
        Ok(())
    }

    /// Asks for a file if the edits need one, as those of a new level or of a map do.
    pub(super) fn save(&mut self, game: &mut Game, afterwards: Afterwards) -> Result {
        let path = self.state.editing.level_path(game);
        match path
            .as_ref()
            .map(|_| self.save_to(game, None, afterwards.clone()))
        {
            Some(Err(_))
                if self.state.editing.is_unsaved()
                    && !path.is_some_and(|it| is_level_file(game, &it)) => {}
            Some(outcome) => return outcome,
            None => {}
        }
        self.prompts
            .open(Prompt::save_as(&self.state, game, afterwards));
        Ok(())
    }

    fn save_to(&mut self, game: &mut Game, path: Option<&Path>, afterwards: Afterwards) -> Result {
        let saved = match path {
            Some(path) => self.state.editing.save_as(game, path),
            None => self.state.editing.save(game),
        }?;
        // After a quit, the log is the only place left for its warnings.
        tracing::info!("{saved}");
        self.go_on(game, afterwards)?;
        self.state.show_message(saved);
        Ok(())
    }

    /// After an error the dialog stays open.
    pub(super) fn take_answer(&mut self, game: &mut Game, answer: Answer) -> Result {
        match (self.prompts.current(), answer) {
            (_, Answer::Open(path)) => return self.ask_before(game, Afterwards::Open(Some(path))),
            (
                Some(Prompt::Unsaved(afterwards)),
                answer @ (Answer::Confirm | Answer::Discard | Answer::Elsewhere),
            ) => {
                let afterwards = afterwards.clone();
                match answer {
                    Answer::Confirm => self.save(game, afterwards)?,
                    Answer::Discard => self.go_on(game, afterwards)?,
                    _ => self
                        .prompts
                        .open(Prompt::save_as(&self.state, game, afterwards)),
                }
                return Ok(());
            }
            (
                Some(Prompt::SaveAs {
                    folder,
                    name,
                    afterwards,
                }),
                Answer::Confirm,
            ) => {
                let (path, afterwards) = (level_in(folder, name)?, afterwards.clone());
                if !path.is_file() {
                    return self.save_to(game, Some(&path), afterwards);
                }
                self.prompts.open(Prompt::Replace { path, afterwards });
                return Ok(());
            }
            (Some(Prompt::Replace { path, afterwards }), Answer::Confirm) => {
                let (path, afterwards) = (path.clone(), afterwards.clone());
                return self.save_to(game, Some(&path), afterwards);
            }
            (Some(Prompt::ChooseLevel(path)), Answer::Confirm) => {
                let path = Some(PathBuf::from(path.trim()))
                    .filter(|it| it.is_file())
                    .ok_or("There is no such file")?;
                return self.ask_before(game, Afterwards::Open(Some(path)));
            }
            (Some(Prompt::Revert), Answer::Confirm) => {
                self.state.writable_editing(game)?.revert(game)
            }
            (Some(Prompt::MakePrefab { name, file, .. }), Answer::Confirm) => {
                let (name, file) = (name.trim().to_owned(), file.clone());
                self.make_prefab(game, &name, file.as_deref())?;
            }
            (Some(Prompt::Restore(left)), Answer::Confirm) => {
                left.restore(self.state.writable_editing(game)?, game)?;
                self.viewport.begin();
                // The old journal goes only once the new one is on the disk.
                self.journal
                    .wait()
                    .and(self.journal.keep(&self.state.editing, game))
                    .and(self.journal.wait())?;
                self.prompts.discard_left_edits();
            }
            (Some(Prompt::Restore(_)), Answer::Discard) => self.prompts.discard_left_edits(),
            _ => {}
        }
        self.prompts.close();
        Ok(())
    }

    /// Several entities are first given a parent, which is then the prefab's top.
    fn make_prefab(&mut self, game: &mut Game, name: &str, file: Option<&Path>) -> Result {
        let tops = self.state.selected_tops(game.world());
        let mut top = *tops.first().ok_or("Nothing is selected")?;
        let mut grouping_steps = 0;
        let made = (|| {
            if tops.len() > 1 {
                let (parent, pose) = (game.world().tree().parent(top), Pose::of(game.world(), top));
                top = self.state.spawn(
                    game,
                    parent,
                    None,
                    pose.map_or(glam::Vec2::ZERO, |it| it.position()),
                )?[0];
                grouping_steps += 1;
                self.state.reparent(game, &tops, Some(top))?;
                grouping_steps += 1;
                self.state.select_entities([top]);
                self.follow_stage(game);
            }
            self.state
                .writable_editing(game)?
                .make_prefab(game, top, name, file)
        })();
        if made.is_err() {
            (0..grouping_steps).for_each(|_| drop(self.state.editing.undo(game)));
            self.state.select_entities(tops);
        }
        made?;
        self.state.show_message(format!("Made the prefab {name}"));
        Ok(())
    }
}

/// A name with no extension gets `.json`.
fn level_in(folder: &Path, name: &str) -> Result<PathBuf> {
    match Path::new(name.trim()) {
        name if name.file_name().is_none() => Err(Error::new("The level needs a file name")),
        name if name.extension().is_none() => Ok(folder.join(name).with_extension("json")),
        name => Ok(folder.join(name)),
    }
}
