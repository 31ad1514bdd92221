//! The inspector panel, which shows and edits the selected entity's components, or the selected
//! resource.

mod add_menu;
mod collections;
mod local_world;
mod text_input;
mod value_editor;
mod widgets;

use std::collections::HashMap;
use std::time::Duration;

use egui::collapsing_header::CollapsingState;
use egui::{Align, Frame, Id, Layout, RichText, ScrollArea, Ui};
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_edit::{Edit, EditTarget, read_only_reason, value_text};
use quadrille_runtime::{Blame, Culprit, Game};

use crate::cached::{Cached, weight};
use crate::field_ref::{FieldRef, components_of, type_name};
use crate::state::{EditorState, Request, Selection};
use crate::{entities, theme};
pub use local_world::LocalPanel;
use text_input::TextInputs;
use value_editor::ValueEditor;

/// How long "who changed this?" may hold up the editor.
const BLAME_TIMEOUT: Duration = Duration::from_secs(2);

/// The answer to "who changed this?".
struct BlameResult {
    field_ref: FieldRef,
    blame: Blame<Option<Value>>,
    /// The value after the change.
    value: Option<Value>,
}

#[derive(Default)]
pub struct Inspector {
    shown: Selection,
    inputs: TextInputs,
    values: HashMap<&'static str, Cached<Option<Value>>>,
    blame_result: Option<BlameResult>,
    /// What has been typed in the menu of components to add.
    wanted_type: String,
}

impl Inspector {
    pub fn blame(&mut self, game: &mut Game, field_ref: FieldRef) -> Result {
        if game.history().is_none() {
            return Err(Error::new("Turn on History to ask who changed a value"));
        }
        let blame = game.who_changed(|snapshot| field_ref.read_past(snapshot), BLAME_TIMEOUT)?;
        self.blame_result = Some(BlameResult {
            value: field_ref.read(game.world()),
            field_ref,
            blame,
        });
        Ok(())
    }

    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, state: &mut EditorState) {
        if self.shown != state.selection {
            *self = Self {
                shown: state.selection,
                ..Self::default()
            };
        }
        ui.take_available_space();
        self.inputs.is_locked = read_only_reason(game).is_some();
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| match self.shown {
                Selection::Nothing => _ = ui.weak("Select an entity, in the list or in the scene."),
                Selection::Entity(entity) if !game.world().contains(entity) => {
                    ui.weak(format!("Entity {entity} is not alive at this tick."));
                }
                Selection::Entity(entity) => self.entity(ui, game, state, entity),
                Selection::Resource(ty)
                    if game.world().resource_values().iter().any(|it| it.0 == ty) =>
                {
                    self.section(ui, game, state, EditTarget::Resource(ty));
                }
                Selection::Resource(ty) => {
                    let target = EditTarget::Resource(ty);
                    ui.weak(format!(
                        "The world has no resource `{}`.",
                        type_name(target)
                    ));
                    if ui.button("Add resource").clicked() {
                        state.request(Request::Edit(Edit::Add(target)));
                    }
                }
            });
    }

    fn entity(&mut self, ui: &mut Ui, game: &mut Game, state: &mut EditorState, entity: Entity) {
        ui.horizontal(|ui| {
            ui.weak(format!("Entity {entity}"));
            if state.editing.level_path(game).is_some() && !state.editing.is_in_level(game, entity)
            {
                let why = "The game spawned it, so edits to it are not saved";
                ui.colored_label(theme::AMBER, "not in the level")
                    .on_hover_text(why);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let menu = theme::symbol_button(ui, "⋯", "Entity actions");
                egui::Popup::menu(&menu).show(|ui| entities::menu(ui, entity, state));
            });
        });
        self.name_and_parent(ui, game, state, entity);
        ui.add_space(4.0);
        let mut types = components_of(game.world(), entity);
        types.sort_by_key(|ty| add_menu::rank(ty.name()));
        for ty in types {
            self.section(ui, game, state, EditTarget::Component(entity, ty));
        }
        ui.add_space(4.0);
        ui.add_enabled_ui(!self.inputs.is_locked, |ui| {
            let chosen = add_menu::menu(ui, game.world(), entity, &mut self.wanted_type);
            let line_id = Id::unique("add");
            if let Some(ty) = chosen {
                self.inputs.set_error(
                    line_id,
                    state.apply(game, vec![Edit::Add(EditTarget::Component(entity, ty))]),
                );
            }
            self.inputs.show_error(ui, line_id);
        });
    }

    fn name_and_parent(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        state: &mut EditorState,
        entity: Entity,
    ) {
        let tree = game.world().tree();
        let name = tree.name(entity).unwrap_or_default().to_owned();
        let parent = tree
            .parent(entity)
            .map_or("/".into(), |parent| tree.path(parent));
        let mut line =
            |ui: &mut Ui, label: &str, text: &str, edit: &mut dyn FnMut(&str) -> Result| {
                let typed = ui.horizontal(|ui| {
                    value_editor::label(ui, label, 0);
                    self.inputs
                        .text(ui, label, text, ui.available_width())
                        .typed
                });
                if let Some(typed) = typed.inner {
                    self.inputs.set_error(Id::unique(label), edit(typed.trim()));
                }
                self.inputs.show_error(ui, Id::unique(label));
            };
        line(ui, "name", &name, &mut |name| {
            let name = (!name.is_empty()).then(|| name.to_owned());
            state
                .apply(game, vec![Edit::Rename(entity, name)])
                .map(drop)
        });
        line(ui, "parent", &parent, &mut |path| {
            let parent =
                (!matches!(path, "" | "/")).then(|| widgets::find(game.world(), None, path));
            state.reparent(game, entity, parent.transpose()?)
        });
    }

    /// One component or resource: a heading that folds, and its fields.
    fn section(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        state: &mut EditorState,
        target: EditTarget,
    ) {
        let (name, key) = (type_name(target), target.type_name());
        let mut fold = CollapsingState::load_with_default_open(ui, Id::unique(("fold", key)), true);
        let (schema, line_id) = (target.schema(), Id::unique(("section", key)));
        let cached = self.values.entry(key).or_default();
        // A large value's cache may be stale, and an edit must start from the current value.
        if ui.input(|input| input.pointer.any_released() || input.key_pressed(egui::Key::Enter)) {
            cached.invalidate();
        }
        let value = cached.get(state.revision, || {
            let value = target.value(game.world());
            let weight = value.as_ref().map_or(0, weight);
            (value, weight)
        });
        let mut edit = None;
        let frame = Frame::new()
            .fill(theme::BAR)
            .corner_radius(4)
            .inner_margin(egui::Margin::symmetric(6, 3));
        frame.show(ui, |ui| {
            ui.push_id(key, |ui| {
                let mut value_editor =
                    ValueEditor::new(game.world(), target, &mut self.inputs, &mut state.requests);
                let Some(value) = value else {
                    ui.weak(format!("{name} cannot be shown"));
                    return;
                };
                let (changed, is_removed) = value_editor.root(ui, &mut fold, &schema, value);
                edit = value_editor.outcome(changed);
                if let (true, EditTarget::Component(entity, ty)) = (is_removed, target) {
                    edit = Some((Edit::Remove(entity, ty), line_id));
                }
            });
            self.inputs.show_error(ui, line_id);
            let blame_result = self
                .blame_result
                .as_ref()
                .filter(|blame_result| blame_result.field_ref.target == target);
            if blame_result.is_some_and(|blame_result| !blame_result.show(ui, game.world(), state))
            {
                self.blame_result = None;
            }
        });
        fold.store(ui);
        if let Some((edit, line_id)) = edit {
            let outcome = match ui.input(|input| input.pointer.any_down()) {
                true => state.apply_in_drag(game, vec![edit]),
                false => state.apply(game, vec![edit]),
            };
            self.inputs.set_error(line_id, outcome);
        }
    }
}

impl BlameResult {
    /// Returns `false` once the user has dismissed it.
    fn show(&self, ui: &mut Ui, world: &World, state: &mut EditorState) -> bool {
        let (name, tick) = (self.field_ref.name(world), self.blame.tick);
        let text = |value: &Option<Value>| {
            value.as_ref().map_or("nothing".into(), |it| {
                theme::truncated(&value_text(world, it))
            })
        };
        let verdict = match &self.blame.change {
            None => format!("Nothing has changed {name} since tick {tick}."),
            Some((culprit, before)) => {
                let who = match culprit {
                    Culprit::System(system) => format!("{system} in"),
                    Culprit::Engine => "the engine, outside the systems of".into(),
                    Culprit::Outside => "an edit before".into(),
                };
                format!(
                    "{name} was changed by {who} tick {tick}: {} → {}",
                    text(before),
                    text(&self.value)
                )
            }
        };
        ui.label(RichText::new(verdict).color(theme::GREEN));
        let links = ui.horizontal(|ui| {
            if self.blame.change.is_some() && ui.link(format!("Go to tick {tick}")).clicked() {
                state.request(Request::Seek(tick));
            }
            !ui.link("Dismiss").clicked()
        });
        links.inner
    }
}
