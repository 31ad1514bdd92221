//! The inspector panel, which shows and edits the selected entities' components, or the selected
//! resource.

use std::collections::HashMap;

use egui::collapsing_header::CollapsingState;
use egui::{Frame, Id, ScrollArea, Ui};
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result, World};
use quadrille_edit::{Edit, EditTarget, PrefabValues, read_only_reason};
use quadrille_editor_kit::cached::{Cached, weight};
use quadrille_editor_kit::field_ref::{FieldRef, components_of, type_name};
use quadrille_editor_kit::request::{EditorRequest, EditorSelection};
use quadrille_editor_kit::state::{EditorState, reparenting};
use quadrille_editor_kit::theme;
use quadrille_level::StoredType;
use quadrille_level::fields::{FieldPath, copy_fields, differences};
use quadrille_runtime::Game;

use crate::adding::adding;
use crate::blame::BlameResult;
use crate::text_input::TextInputs;
use crate::value_editor::{self, Comparison, ValueEditor};
use crate::{add_menu, headers, previews, widgets};

/// Of more selected entities, only this many are compared to mark the fields that differ.
const MOST_COMPARED: usize = 64;

/// The panel.
#[derive(Default)]
pub struct Inspector {
    shown: EditorSelection,
    /// The other selected entities, which take each edit too.
    others: Vec<Entity>,
    inputs: TextInputs,
    values: HashMap<&'static str, Cached<Option<Value>>>,
    /// What the entity's prefab gives it, and the revision of the editor at which that was read.
    prefab: Option<(u64, Option<PrefabValues>)>,
    blame_result: Option<BlameResult>,
    /// What has been typed in the menu of components to add.
    wanted_type: String,
    /// What the text that is being typed would do, if it were entered now.
    unentered: Vec<Edit>,
}

impl Inspector {
    /// Finds who last changed a value, and shows the answer under it.
    pub fn blame(&mut self, game: &mut Game, field_ref: FieldRef) -> Result {
        self.blame_result = Some(BlameResult::find(game, field_ref)?);
        Ok(())
    }

    /// Enters the text that is being typed, for when its box is about to go.
    pub fn enter_typed_text(&mut self, game: &mut Game, state: &mut EditorState) {
        let edits = std::mem::take(&mut self.unentered);
        if !edits.is_empty() {
            self.inputs = TextInputs::default();
            let outcome = state.apply(game, edits);
            state.report(outcome);
        }
    }

    /// Lays it out in the whole of `ui`.
    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, state: &mut EditorState) {
        if self.shown != state.selection() {
            self.enter_typed_text(game, state);
            *self = Self {
                shown: state.selection(),
                ..Self::default()
            };
        }
        self.unentered.clear();
        self.others = state
            .all_selected()
            .skip(1)
            .filter(|&it| game.world().contains(it))
            .collect();
        ui.take_available_space();
        self.inputs.is_locked = read_only_reason(game).is_some();
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| match self.shown {
                EditorSelection::Nothing => {
                    _ = ui.weak("Select an entity, in the list or in the scene.")
                }
                EditorSelection::Entity(entity) if !game.world().contains(entity) => {
                    ui.weak(format!("Entity {entity} is not alive at this tick."));
                }
                EditorSelection::Entity(entity) => self.entity(ui, game, state, entity),
                EditorSelection::Resource(ty)
                    if game.world().resource_values().iter().any(|it| it.0 == ty) =>
                {
                    self.section(ui, game, state, EditTarget::Resource(ty));
                }
                EditorSelection::Resource(ty) => {
                    let target = EditTarget::Resource(ty);
                    ui.weak(format!(
                        "The world has no resource `{}`.",
                        type_name(target)
                    ));
                    if ui.button("Add resource").clicked() {
                        state.request(EditorRequest::Edit(vec![Edit::Add(target)]));
                    }
                }
            });
    }

    fn entity(&mut self, ui: &mut Ui, game: &mut Game, state: &mut EditorState, entity: Entity) {
        if self
            .prefab
            .as_ref()
            .is_none_or(|it| it.0 != state.revision && !state.editing.is_in_step())
        {
            self.prefab = Some((state.revision, state.editing.prefab_values(game, entity)));
        }
        if self.others.is_empty() {
            headers::of_one(
                ui,
                game,
                state,
                entity,
                self.prefab.as_ref().and_then(|it| it.1.as_ref()),
            );
            self.name_and_parent(ui, game, state, entity);
        } else {
            headers::of_several(ui, state, entity, self.others.len() + 1);
        }
        ui.add_space(4.0);
        let mut types = components_of(game.world(), entity);
        types.retain(|&ty| self.others.iter().all(|&it| game.world().has_any(it, ty)));
        types.sort_by_key(|ty| add_menu::rank(ty.name()));
        for ty in types {
            self.section(ui, game, state, EditTarget::Component(entity, ty));
        }
        ui.add_space(4.0);
        ui.add_enabled_ui(!self.inputs.is_locked, |ui| {
            let all = [&[entity], &self.others[..]].concat();
            let chosen = add_menu::menu(ui, game.world(), &all, &mut self.wanted_type);
            let line_id = Id::unique("add");
            if let Some(ty) = chosen {
                let outcome = adding(game, &state.library, &all, ty)
                    .and_then(|edits| state.apply(game, edits));
                self.inputs.set_error(line_id, outcome);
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
            |label: &str, text: &str, edits: &dyn Fn(&World, &str) -> Result<Vec<Edit>>| {
                let typed = ui.horizontal(|ui| {
                    value_editor::label(ui, label, 0, theme::WEAK);
                    self.inputs
                        .text(ui, label, text, ui.available_width())
                        .typed
                });
                let edits = typed.inner.map(|typed| edits(game.world(), typed.trim()));
                self.carry_out(ui, game, state, edits.map(|it| (it, Id::unique(label))));
                self.inputs.show_error(ui, Id::unique(label));
            };
        line("name", &name, &|_, name| {
            Ok(vec![Edit::Rename(
                entity,
                (!name.is_empty()).then(|| name.to_owned()),
            )])
        });
        line("parent", &parent, &|world, path| {
            let parent = (!matches!(path, "" | "/")).then(|| widgets::find(world, None, path));
            reparenting(world, entity, parent.transpose()?)
        });
    }

    /// Makes the edits of a line, or keeps them if they come from text that is still being typed.
    fn carry_out(
        &mut self,
        ui: &Ui,
        game: &mut Game,
        state: &mut EditorState,
        edits: Option<(Result<Vec<Edit>>, Id)>,
    ) {
        let is_unentered = self.inputs.take_unentered();
        match edits {
            Some((edits, _)) if is_unentered => self.unentered = edits.unwrap_or_default(),
            Some((edits, line_id)) => {
                let outcome =
                    edits.and_then(|edits| match ui.input(|input| input.pointer.any_down()) {
                        true => state.apply_in_drag(game, edits),
                        false => state.apply(game, edits),
                    });
                self.inputs.set_error(line_id, outcome);
            }
            None => {}
        }
    }

    /// One component or resource: a heading that folds, and its fields.
    fn section(
        &mut self,
        ui: &mut Ui,
        game: &mut Game,
        state: &mut EditorState,
        target: EditTarget,
    ) {
        let (name, key, world) = (type_name(target), target.type_name(), game.world());
        let mut fold = CollapsingState::load_with_default_open(ui, Id::unique(("fold", key)), true);
        let (schema, line_id) = (target.schema(), Id::unique(("section", key)));
        let cached = self.values.entry(key).or_default();
        // A large value's cache may be stale, and an edit must start from the current value.
        if ui.input(|input| input.pointer.any_released() || input.key_pressed(egui::Key::Enter)) {
            cached.invalidate();
        }
        let value = cached.get(state.revision, || {
            let value = target.value(world);
            let weight = value.as_ref().map_or(0, weight);
            (value, weight)
        });
        let mut edits = None;
        let frame = Frame::new()
            .fill(theme::BAR)
            .corner_radius(4)
            .inner_margin(egui::Margin::symmetric(6, 3));
        frame.show(ui, |ui| {
            ui.push_id(key, |ui| {
                let Some(value) = value else {
                    ui.weak(format!("{name} cannot be shown"));
                    return;
                };
                let can_be_kept = !game.is_held()
                    && target
                        .holder()
                        .is_none_or(|it| state.editing.is_in_level(game, it));
                let mut editor = ValueEditor::new(
                    world,
                    target,
                    &mut self.inputs,
                    &mut state.requests,
                    &mut state.library,
                );
                editor.can_be_kept = can_be_kept;
                if let EditTarget::Component(_, kind) = target {
                    let prefab = self.prefab.as_ref().and_then(|it| it.1.as_ref());
                    editor.comparison = match &self.others[..] {
                        [] => {
                            prefab.map(|it| Comparison::WithPrefab(it, it.overridden(kind, value)))
                        }
                        others => Some(Comparison::WithOthers(
                            others,
                            differing_fields(world, others, kind, value),
                        )),
                    };
                }
                let (changed, is_removed) = editor.root(ui, &mut fold, &schema, value);
                let mut edit = editor.outcome(changed);
                if let (true, EditTarget::Component(entity, ty)) = (is_removed, target) {
                    edit = Some((Edit::Remove(entity, ty), line_id));
                }
                edits =
                    edit.map(|(edit, line)| (Ok(for_all(world, edit, value, &self.others)), line));
                if fold.is_open() {
                    previews::show(ui, game, state, target);
                }
            });
            self.inputs.show_error(ui, line_id);
            let blame_result = self
                .blame_result
                .as_ref()
                .filter(|it| it.field_ref.target == target);
            if blame_result.is_some_and(|it| !it.show(ui, world, state)) {
                self.blame_result = None;
            }
        });
        fold.store(ui);
        self.carry_out(ui, game, state, edits);
    }
}

/// The fields in which any of the other entities has another value.
fn differing_fields(
    world: &World,
    others: &[Entity],
    kind: ComponentType,
    value: &Value,
) -> Vec<FieldPath> {
    let values = others
        .iter()
        .take(MOST_COMPARED)
        .filter_map(|&it| EditTarget::Component(it, kind).value(world));
    values
        .flat_map(|other| differences(value, &other))
        .collect()
}

/// An edit of one entity, whose component was `old`, and the same for the others. They take only the fields
/// that it changes.
fn for_all(world: &World, edit: Edit, old: &Value, others: &[Entity]) -> Vec<Edit> {
    let for_other = |&other: &Entity| match &edit {
        Edit::Set(EditTarget::Component(_, kind), new) => {
            let target = EditTarget::Component(other, *kind);
            let value = copy_fields(
                &target.value(world)?,
                new,
                &differences(old, new),
                StoredType::Component(*kind),
            );
            Some(Edit::Set(target, value))
        }
        Edit::SetText(EditTarget::Component(_, kind), field, text) => Some(Edit::SetText(
            EditTarget::Component(other, *kind),
            field.clone(),
            text.clone(),
        )),
        Edit::Remove(_, kind) => Some(Edit::Remove(other, *kind)),
        _ => None,
    };
    let rest = Vec::from_iter(others.iter().filter_map(for_other));
    [edit].into_iter().chain(rest).collect()
}
