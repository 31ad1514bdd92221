//! The modal dialogs, which ask for a name or a file, or before unsaved edits are dropped.

use std::path::{Path, PathBuf};

use egui::{Align, Button, Id, Key, Layout, Modal, TextEdit, Ui};
use quadrille_ecs::Result;
use quadrille_edit::LeftEdits;
use quadrille_editor_kit::files::{FileKind, top_folder};
use quadrille_editor_kit::library::Library;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_runtime::Game;

/// What is done once the edits are saved or given up.
#[derive(Clone)]
pub enum Afterwards {
    Stay,
    Quit,
    /// Quitting, to make way for a new build.
    Restart,
    /// Opening a level, or with `None` a new one.
    Open(Option<PathBuf>),
}

pub enum Prompt {
    Unsaved(Afterwards),
    Revert,
    SaveAs {
        folder: PathBuf,
        name: String,
        afterwards: Afterwards,
    },
    Replace {
        path: PathBuf,
        afterwards: Afterwards,
    },
    /// It has the path that has been typed.
    ChooseLevel(String),
    /// With no `file`, the prefab goes in the level.
    MakePrefab {
        name: String,
        file: Option<PathBuf>,
        files: Vec<PathBuf>,
    },
    Restore(LeftEdits),
}

pub enum Answer {
    Confirm,
    Discard,
    /// Saving in another file.
    Elsewhere,
    Open(PathBuf),
    Cancel,
}

/// Whether edits can be written into it, as they cannot into a map.
pub fn is_level_file(game: &Game, path: &Path) -> bool {
    !game.is_imported_file(path)
        && path
            .extension()
            .is_some_and(|it| it.to_string_lossy().to_lowercase().starts_with("json"))
}

impl Prompt {
    /// It offers the level's own name, or else one that no file has.
    pub fn save_as(state: &EditorState, game: &Game, afterwards: Afterwards) -> Self {
        let own = state.editing.level_path(game);
        let mut path = own.clone().unwrap_or_else(|| {
            game.assets()
                .locate(top_folder(game.assets()))
                .join("level")
        });
        if !own.is_some_and(|it| is_level_file(game, &it)) {
            let stem = path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let numbered = (1..).map(|number| {
                if number == 1 {
                    format!("{stem}.json")
                } else {
                    format!("{stem}-{number}.json")
                }
            });
            path = numbered
                .map(|it| path.with_file_name(it))
                .find(|it| !it.exists())
                .unwrap_or_default();
        }
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Self::SaveAs {
            folder: path.parent().unwrap_or(&path).to_owned(),
            name,
            afterwards,
        }
    }

    pub fn make_prefab(state: &EditorState, game: &Game) -> Self {
        let name = state
            .selected_entity()
            .and_then(|it| Some(game.world().tree().name(it)?.to_owned()));
        let files = state.editing.prefab_files(game);
        Self::MakePrefab {
            name: name.unwrap_or_default(),
            file: files.last().cloned(),
            files,
        }
    }

    /// The question, its explanation, and the labels of the buttons that confirm and that discard.
    fn words(&self) -> (&'static str, String, &'static str, Option<&'static str>) {
        let lost = "They are lost otherwise.".to_owned();
        match self {
            Self::Unsaved(Afterwards::Restart) => (
                "Save the edits before the new build starts?",
                "Otherwise they never reach the level.".into(),
                "Save and restart",
                Some("Restart without saving"),
            ),
            Self::Unsaved(Afterwards::Open(_)) => (
                "Save the edits before leaving the level?",
                lost,
                "Save and go on",
                Some("Go on without saving"),
            ),
            Self::Unsaved(_) => (
                "Save the edits before quitting?",
                lost,
                "Save and quit",
                Some("Quit without saving"),
            ),
            Self::Revert => (
                "Revert to the saved level?",
                "This undoes every edit since the last save.".into(),
                "Revert",
                None,
            ),
            Self::SaveAs { folder, .. } => (
                "Save the level as",
                format!("In {}", Path::new(".").join(folder).display()),
                "Save file",
                None,
            ),
            Self::Replace { path, .. } => (
                "Replace the file?",
                format!("{} exists already.", path.display()),
                "Replace",
                None,
            ),
            Self::ChooseLevel(_) => (
                "Open a level",
                "A relative path starts in the working directory.".into(),
                "Open file",
                None,
            ),
            Self::MakePrefab { .. } => (
                "Make a prefab",
                "The selection becomes its first copy.".into(),
                "Make it",
                None,
            ),
            Self::Restore(left) => {
                let line = |(name, has_changed)| {
                    format!(
                        "{name}{}",
                        if has_changed {
                            ", which has changed since"
                        } else {
                            ""
                        }
                    )
                };
                let files = Vec::from_iter(left.files().into_iter().map(line)).join("\n");
                (
                    "Restore the unsaved edits?",
                    format!("The editor last ended before it could save:\n{files}"),
                    "Restore",
                    Some("Discard them"),
                )
            }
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

    pub fn current(&self) -> Option<&Prompt> {
        self.current.as_ref()
    }

    pub fn set_error(&mut self, outcome: Result) {
        self.error = outcome.err().map(|it| it.to_string());
    }

    pub fn discard_left_edits(&mut self) {
        if let Some(Prompt::Restore(left)) = self.current.take() {
            left.discard();
        }
    }

    pub fn show(&mut self, ui: &Ui, library: &mut Library) -> Option<Answer> {
        let frame = egui::Frame::popup(ui.style()).inner_margin(16);
        let shown = self.is_open().then(|| {
            Modal::new(Id::unique("prompt"))
                .frame(frame)
                .show(ui, |ui| self.question(ui, library))
        })?;
        let dismissed = shown.should_close().then_some(Answer::Cancel);
        shown.inner.or(dismissed)
    }

    fn question(&mut self, ui: &mut Ui, library: &mut Library) -> Option<Answer> {
        let prompt = self.current.as_mut()?;
        let (question, detail, confirm, discard) = prompt.words();
        ui.set_width(420.0);
        ui.heading(question);
        let takes_focus = !ui.is_sizing_pass() && std::mem::take(&mut self.is_new);
        let mut answer = fields(ui, prompt, library, takes_focus);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.weak(detail);
        self.error
            .as_ref()
            .map(|error| ui.colored_label(theme::RED, error));
        let elsewhere =
            (self.error.is_some() && matches!(prompt, Prompt::Unsaved(_))).then_some("Save as…");
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (name, own) in [
                    (Some(confirm), Answer::Confirm),
                    (Some("Cancel"), Answer::Cancel),
                    (elsewhere, Answer::Elsewhere),
                    (discard, Answer::Discard),
                ] {
                    if name.is_some_and(|name| {
                        ui.add(Button::new(name).selected(name == confirm))
                            .clicked()
                    }) {
                        answer = Some(own);
                    }
                }
            });
        });
        answer
    }
}

/// What a dialog has between its question and its buttons.
fn fields(
    ui: &mut Ui,
    prompt: &mut Prompt,
    library: &mut Library,
    takes_focus: bool,
) -> Option<Answer> {
    ui.add_space(6.0);
    match prompt {
        Prompt::SaveAs { name, .. } => line(ui, name, "File name", takes_focus),
        Prompt::ChooseLevel(path) => {
            let chosen = library.picker(ui, |it| matches!(it, FileKind::Level | FileKind::Map));
            line(ui, path, "Another file's path", false)
                .or(chosen.map(|it| Answer::Open(library.assets().locate(it.path))))
        }
        Prompt::MakePrefab { name, file, files } => {
            let answer = line(ui, name, "Prefab name", takes_focus);
            for other in files.iter() {
                ui.radio_value(
                    file,
                    Some(other.clone()),
                    format!("In {}", other.file_name().unwrap_or_default().display()),
                );
            }
            ui.radio_value(file, None, "In this level");
            answer
        }
        _ => None,
    }
}

/// A text box in which Enter confirms. As it takes the focus, its text is selected.
fn line(ui: &mut Ui, text: &mut String, name: &str, takes_focus: bool) -> Option<Answer> {
    let mut field = TextEdit::singleline(text)
        .hint_text(name)
        .desired_width(f32::INFINITY)
        .show(ui);
    let response = field.response.response.accessible_name(name);
    if takes_focus {
        field
            .state
            .cursor
            .set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui, response.id);
        response.request_focus();
    }
    (response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)))
        .then_some(Answer::Confirm)
}
