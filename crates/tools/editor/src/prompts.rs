//! The modal dialogs that ask before unsaved edits are dropped or a file is replaced.

use std::path::{Path, PathBuf};

use egui::{Align, Button, Id, Key, Layout, Modal, TextEdit, Ui};
use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;

use crate::state::EditorState;
use crate::theme;

pub enum Prompt {
    Quit,
    /// Quitting, to make way for a new build.
    Restart,
    Revert,
    SaveAs {
        path: String,
        then_quit: bool,
    },
    Replace {
        path: PathBuf,
        then_quit: bool,
    },
}

impl Prompt {
    pub fn save_as(state: &EditorState, game: &Game, then_quit: bool) -> Self {
        let path = state
            .editing
            .level_path(game)
            .unwrap_or("level.json".into());
        Self::SaveAs {
            path: path.display().to_string(),
            then_quit,
        }
    }

    /// The question, its explanation, and the label of the confirm button.
    fn words(&self) -> (&'static str, String, &'static str) {
        match self {
            Self::Quit => (
                "Save the edits before quitting?",
                "They are lost otherwise.".into(),
                "Save and quit",
            ),
            Self::Restart => (
                "Save the edits before the new build starts?",
                "Otherwise they stay in the running game, and never reach the level.".into(),
                "Save and restart",
            ),
            Self::Revert => (
                "Revert to the saved level?",
                "This undoes every edit since the last save.".into(),
                "Revert",
            ),
            Self::SaveAs { .. } => (
                "Save the level as",
                "A relative path starts in the working directory.".into(),
                "Save file",
            ),
            Self::Replace { path, .. } => (
                "Replace the file?",
                format!("{} exists already.", path.display()),
                "Replace",
            ),
        }
    }
}

#[derive(Default)]
pub struct Prompts {
    current: Option<Prompt>,
    /// Why the last answer failed. The dialog stays open.
    error: Option<String>,
    is_new: bool,
}

enum Answer {
    Confirm,
    Discard,
    Cancel,
}

impl Prompts {
    pub fn open(&mut self, prompt: Prompt) {
        *self = Self {
            current: Some(prompt),
            error: None,
            is_new: true,
        };
    }

    pub fn close(&mut self) {
        *self = Self::default();
    }

    pub fn is_open(&self) -> bool {
        self.current.is_some()
    }

    /// Tells whether the user has chosen to quit.
    pub fn show(&mut self, ui: &Ui, game: &mut Game, state: &mut EditorState) -> bool {
        let frame = egui::Frame::popup(ui.style()).inner_margin(16);
        let modal = || Modal::new(Id::unique("prompt")).frame(frame);
        let Some(shown) = self
            .is_open()
            .then(|| modal().show(ui, |ui| self.question(ui)))
        else {
            return false;
        };
        let dismissed = shown.should_close().then_some(Answer::Cancel);
        match shown.inner.or(dismissed) {
            Some(Answer::Confirm) => self.confirm(game, state).unwrap_or_else(|error| {
                self.error = Some(error.to_string());
                false
            }),
            Some(answer) => {
                self.close();
                matches!(answer, Answer::Discard)
            }
            None => false,
        }
    }

    fn question(&mut self, ui: &mut Ui) -> Option<Answer> {
        let prompt = self.current.as_mut()?;
        let ((question, detail, confirm), mut answer) = (prompt.words(), None);
        ui.set_width(400.0);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.heading(question);
        if let Prompt::SaveAs { path, .. } = prompt {
            let field = ui.add(TextEdit::singleline(path).desired_width(f32::INFINITY));
            let field = field.accessible_name("File name");
            if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
                field.request_focus();
            }
            if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                answer = Some(Answer::Confirm);
            }
        }
        ui.weak(detail);
        self.error
            .as_ref()
            .map(|error| ui.colored_label(theme::RED, error));
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.add(Button::new(confirm).selected(true)).clicked() {
                    answer = Some(Answer::Confirm);
                }
                if ui.button("Cancel").clicked() {
                    answer = Some(Answer::Cancel);
                }
                let discard = match prompt {
                    Prompt::Quit => Some("Quit without saving"),
                    Prompt::Restart => Some("Restart without saving"),
                    _ => None,
                };
                if discard.is_some_and(|words| ui.button(words).clicked()) {
                    answer = Some(Answer::Discard);
                }
            });
        });
        answer
    }

    /// Tells whether to quit.
    fn confirm(&mut self, game: &mut Game, state: &mut EditorState) -> Result<bool> {
        let own_file = state.editing.level_path(game);
        let (path, then_quit) = match &self.current {
            None => return Ok(false),
            Some(Prompt::Revert) => {
                state.writable_editing(game)?.revert(game);
                self.close();
                return Ok(false);
            }
            Some(Prompt::Quit | Prompt::Restart) if own_file.is_none() => {
                self.open(Prompt::save_as(state, game, true));
                return Ok(false);
            }
            Some(Prompt::Quit | Prompt::Restart) => (None, true),
            &Some(Prompt::SaveAs {
                ref path,
                then_quit,
            }) => match Path::new(path.trim()).to_owned() {
                path if path.as_os_str().is_empty() => {
                    return Err(Error::new("The level needs a file name"));
                }
                path if path.is_file() => {
                    self.open(Prompt::Replace { path, then_quit });
                    return Ok(false);
                }
                path => (Some(path), then_quit),
            },
            Some(Prompt::Replace { path, then_quit }) => (Some(path.clone()), *then_quit),
        };
        let saved = match path {
            Some(path) => state.editing.save_as(game, &path),
            None => state.editing.save(game),
        }?;
        // After a quit, the log is the only place left for its warnings.
        tracing::info!("{saved}");
        state.show_message(saved);
        self.close();
        Ok(then_quit)
    }
}
