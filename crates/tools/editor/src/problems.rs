//! The Problems tab: what would stop the level in edit mode from being played, and boxes to mend it in.

use std::collections::HashMap;
use std::time::Duration;

use egui::{Label, RichText, ScrollArea, TextEdit, Ui};
use quadrille_edit::SetAside;
use quadrille_editor_kit::request::EditorRequest;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_runtime::Game;

/// A check waits until the edits have rested for this many times as long as the last one took.
const REST_FACTOR: u32 = 20;
const MOST_SHOWN: usize = 200;

#[derive(Default)]
pub struct ProblemsPanel {
    /// The editor's revision when it was last seen, and the time at which it is to be checked.
    revision: u64,
    due: Option<Duration>,
    cost: Duration,
    /// The key and the value that have been typed for each entry that was set aside, by its mark.
    typed: HashMap<char, (String, Option<String>)>,
}

impl ProblemsPanel {
    pub fn refresh(&mut self, game: &mut Game, state: &mut EditorState) {
        let now = game.platform().now();
        // Cells cause no problems, and the check of a large map would hold up the next stroke.
        let revision = state.revision - state.paintings;
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.due = Some(now + self.cost * REST_FACTOR);
        }
        if !state.editing.is_in_step() && self.due.take_if(|due| *due <= now).is_some() {
            state.problems = state.editing.problems(game);
            self.cost = game.platform().now().saturating_sub(now);
            self.typed.clear();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, state: &mut EditorState) {
        if state.problems.is_empty() {
            ui.weak(if game.is_held() {
                "The level has no problems."
            } else {
                "The level is checked in edit mode."
            });
        }
        let problems = Vec::from_iter(state.problems.iter().take(MOST_SHOWN).cloned());
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (number, problem) in (1..).zip(problems) {
                ui.add(
                    Label::new(
                        RichText::new(&problem.message)
                            .monospace()
                            .color(theme::RED),
                    )
                    .wrap()
                    .selectable(true),
                );
                ui.horizontal(|ui| {
                    if let Some(&first) = problem.entities.first()
                        && ui
                            .button("Show it")
                            .accessible_name(format!("Show problem {number}"))
                            .clicked()
                    {
                        state.select_entities(problem.entities.clone());
                        state.request(EditorRequest::LookAt(first));
                    }
                    problem
                        .entry
                        .inspect(|entry| self.mending(ui, game, state, entry, number));
                });
                ui.separator();
            }
        });
    }

    fn mending(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        state: &mut EditorState,
        entry: &SetAside,
        number: usize,
    ) {
        let (key, value) = self
            .typed
            .entry(entry.mark)
            .or_insert_with(|| (entry.key.clone(), entry.value.clone()));
        let field = |text, width| {
            TextEdit::singleline(text)
                .font(theme::monospace())
                .desired_width(width)
        };
        ui.add(field(key, 140.0))
            .accessible_name(format!("Key of problem {number}"));
        value.as_mut().map(|value| {
            ui.add(field(value, 360.0))
                .accessible_name(format!("Value of problem {number}"))
        });
        for (name, key) in [("Mend", Some(key.as_str())), ("Remove", None)] {
            if ui
                .button(name)
                .accessible_name(format!("{name} problem {number}"))
                .clicked()
            {
                let value = value.as_deref().filter(|_| *value != entry.value);
                let outcome = state
                    .writable_editing(game)
                    .and_then(|it| it.mend(game, entry, key, value));
                state.report(outcome);
            }
        }
    }
}
