//! Lays out an editable value of any type as lines. A line has a label, a widget beside it, and
//! perhaps child lines below it. Each layout method returns the new value if the user changed it.

use egui::collapsing_header::CollapsingState;
use egui::{Align, Color32, Id, Layout, Response, Role, Sense, Ui, WidgetInfo, vec2};
use quadrille_ecs::schema::{Form, Schema};
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result, World};
use quadrille_edit::{Edit, EditTarget, PrefabValues, value_text};
use quadrille_editor_kit::library::Library;
use quadrille_level::StoredType;
use quadrille_level::fields::{FieldPath, copy_fields};

use crate::text_input::TextInputs;
use quadrille_editor_kit::field_ref::{FieldRef, ValueStep, number, type_name};
use quadrille_editor_kit::request::EditorRequest;
use quadrille_editor_kit::rows;
use quadrille_editor_kit::theme::{self, ROW};

const LABEL_SHARE: f32 = 0.4;
const INDENT: f32 = 12.0;

/// An item of a list, or anything deeper, starts folded if it has more fields than this.
const MAX_UNFOLDED_FIELDS: usize = 4;

/// The room for a button at the end of a line.
pub const BUTTON_WIDTH: f32 = 22.0;

/// What a value is compared with, and the fields in which it differs from that.
pub enum Comparison<'a> {
    WithPrefab(&'a PrefabValues, Vec<FieldPath>),
    /// The other selected entities.
    WithOthers(&'a [Entity], Vec<FieldPath>),
}

pub struct ValueEditor<'a> {
    pub library: &'a mut Library,
    pub comparison: Option<Comparison<'a>>,
    /// Whether play may have changed a value that the level could be given.
    pub can_be_kept: bool,
    pub world: &'a World,
    pub inputs: &'a mut TextInputs,
    pub requests: &'a mut Vec<EditorRequest>,
    /// The field that is being laid out.
    pub field: FieldRef,
    depth: usize,
    /// The line that is being laid out, and the one in which a change was made.
    line: Id,
    changed_line: Option<Id>,
    /// A change in level syntax, for a value that has no widget of its own.
    typed: Option<Edit>,
}

/// The left part of a line.
pub fn label(ui: &mut Ui, text: &str, depth: usize, color: Color32) -> Response {
    let width = (ui.max_rect().width() * LABEL_SHARE).round();
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::CLICK);
    let indent = (depth as f32 * INDENT).min(width / 2.0);
    rows::paint_text(ui, rect.with_min_x(rect.left() + indent), text, color);
    response
}

/// Draws the fold arrow before a label, and toggles the fold when the label is clicked.
fn fold_on_click(ui: &Ui, label: &Response, depth: usize, fold: &mut CollapsingState) {
    let indent = (depth as f32 * INDENT).min(label.rect.width() / 2.0 - INDENT);
    let cell = label.rect.with_min_x(label.rect.left() + indent);
    let symbol = if fold.is_open() { "▾" } else { "▸" };
    rows::paint_text(ui, cell, symbol, theme::WEAK);
    if label.clicked() {
        fold.toggle(ui);
    }
}

impl<'a> ValueEditor<'a> {
    pub fn new(
        world: &'a World,
        target: EditTarget,
        inputs: &'a mut TextInputs,
        requests: &'a mut Vec<EditorRequest>,
        library: &'a mut Library,
    ) -> Self {
        let (field, line) = (FieldRef::whole(target), Id::NULL);
        Self {
            library,
            comparison: None,
            can_be_kept: false,
            world,
            inputs,
            requests,
            field,
            depth: 0,
            line,
            changed_line: None,
            typed: None,
        }
    }

    pub fn owner(&self) -> Option<Entity> {
        self.field.target.holder()
    }

    pub fn name(&self) -> String {
        self.field.name(self.world)
    }

    /// The edit that was made, with the line at which to show its error.
    pub fn outcome(self, changed: Option<Value>) -> Option<(Edit, Id)> {
        let edit = changed.map(|value| Edit::Set(self.field.target, value));
        Some((edit.or(self.typed)?, self.changed_line.unwrap_or(self.line)))
    }

    /// Returns the value, or shows the error under the current line.
    pub fn ok_or_show_error(&mut self, value: Result<Value>) -> Option<Value> {
        value
            .map_err(|error| self.inputs.set_error::<()>(self.line, Err(error)))
            .ok()
    }

    pub fn set_from_text(&mut self, text: String) {
        self.typed = Some(Edit::SetText(
            self.field.target,
            self.field.field_path(self.world),
            text,
        ));
        self.changed_line = Some(self.line);
    }

    /// Calls `lay_out` with `step` added to the path of the current field.
    pub fn with_step<T>(&mut self, step: ValueStep, lay_out: impl FnOnce(&mut Self) -> T) -> T {
        self.field.path.push(step);
        let outcome = lay_out(self);
        self.field.path.pop();
        outcome
    }

    /// A component or a resource under its heading. Also tells whether it is to be removed.
    pub fn root(
        &mut self,
        ui: &mut Ui,
        fold: &mut CollapsingState,
        schema: &Schema,
        value: &Value,
    ) -> (Option<Value>, bool) {
        let (name, has_child_lines) =
            (type_name(self.field.target), has_child_lines(schema, value));
        let color = self.mark().unwrap_or(Color32::WHITE);
        let heading = |ui: &mut Ui| {
            let response = label(ui, "", 0, color);
            let mut text = response.rect.with_min_x(response.rect.left() + INDENT);
            if matches!(schema.form, Form::Unit | Form::Struct { .. }) {
                text.max.x = ui.max_rect().right() - BUTTON_WIDTH;
            }
            rows::paint_text(ui, text, name, color);
            if has_child_lines {
                fold_on_click(ui, &response, 0, fold);
            }
            response
        };
        let remove = self.owner().map(|_| format!("Remove {name}"));
        let (changed, is_removed) = self.top_line(ui, heading, schema, value, remove.as_deref());
        let below = (has_child_lines && fold.is_open()).then(|| self.below(ui, schema, value));
        (changed.or(below.flatten()), is_removed)
    }

    /// Lays out a field, an item or an entry. With `remove`, the line ends in a button of that
    /// name, and the result also tells whether it was clicked.
    pub fn line(
        &mut self,
        ui: &mut Ui,
        text: &str,
        schema: &Schema,
        value: &Value,
        remove: Option<&str>,
    ) -> (Option<Value>, bool) {
        let (depth, has_child_lines) = (self.depth, has_child_lines(schema, value));
        let is_long = depth > 1
            && matches!(value, Value::Map(it) if it.len().max(schema.fields().len()) > MAX_UNFOLDED_FIELDS);
        let id = ui.make_persistent_id(("fold", self.name(), depth));
        let mut fold = CollapsingState::load_with_default_open(ui, id, !is_long);
        let color = self.mark().unwrap_or(theme::WEAK);
        let heading = |ui: &mut Ui| {
            let response = label(ui, text, depth, color);
            if has_child_lines {
                fold_on_click(ui, &response, depth.saturating_sub(1), &mut fold);
            }
            response
        };
        let (changed, is_removed) = self.top_line(ui, heading, schema, value, remove);
        if !has_child_lines {
            return (changed, is_removed);
        }
        fold.store(ui);
        let below = fold.is_open().then(|| self.below(ui, schema, value));
        (changed.or(below.flatten()), is_removed)
    }

    fn top_line(
        &mut self,
        ui: &mut Ui,
        heading: impl FnOnce(&mut Ui) -> Response,
        schema: &Schema,
        value: &Value,
        remove: Option<&str>,
    ) -> (Option<Value>, bool) {
        let name = self.name();
        self.line = ui.make_persistent_id(("line", &name, self.depth));
        let line = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let heading = heading(ui);
            heading.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Field {name}")));
            self.field_menu(&heading, value);
            if !schema.doc.is_empty() {
                heading.on_hover_text(schema.doc);
            }
            let end = if remove.is_some() { BUTTON_WIDTH } else { 0.0 };
            let size = vec2((ui.available_width() - end).max(24.0), ROW);
            let inline_widget =
                ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                    ui.set_min_size(size);
                    ui.push_id(self.depth, |ui| self.inline_widget(ui, schema, value))
                        .inner
                });
            ui.spacing_mut().button_padding.x = 4.0;
            ui.spacing_mut().interact_size.x = 0.0;
            let remove = remove.filter(|_| !self.inputs.is_locked);
            (
                inline_widget.inner,
                remove.is_some_and(|name| theme::symbol_button(ui, "×", name).clicked()),
            )
        });
        if line.inner.0.is_some() || line.inner.1 {
            self.changed_line = Some(self.line);
        }
        self.inputs.show_error(ui, self.line);
        line.inner
    }

    /// The parts of the current field that differ from what it is compared with.
    fn differing(&self) -> Vec<FieldPath> {
        let (Some(Comparison::WithPrefab(_, all) | Comparison::WithOthers(_, all)), own) =
            (&self.comparison, self.field.steps())
        else {
            return Vec::new();
        };
        all.iter()
            .filter(|it| it.starts_with(&own) || own.starts_with(it))
            .cloned()
            .collect()
    }

    /// The colour of the current field's label, if it differs.
    fn mark(&self) -> Option<Color32> {
        let is_own = matches!(self.comparison, Some(Comparison::WithPrefab(..)));
        (!self.differing().is_empty()).then_some(if is_own { theme::BLUE } else { theme::AMBER })
    }

    /// Gives a widget the current field's context menu.
    pub fn field_menu(&mut self, response: &Response, value: &Value) {
        response.context_menu(|ui| {
            let mut requests = if self.inputs.is_locked {
                Vec::new()
            } else {
                self.edits_on_offer(value)
            };
            requests.push((
                "Who changed this?".into(),
                EditorRequest::Blame(self.field.clone()),
            ));
            requests.extend(
                number(value).map(|_| ("Plot".into(), EditorRequest::Plot(self.field.clone()))),
            );
            self.requests.extend(
                requests
                    .into_iter()
                    .filter(|it| ui.button(&it.0).clicked())
                    .map(|it| it.1),
            );
        });
    }

    /// What can be done with the current field's value besides changing it, each with its words.
    fn edits_on_offer(&self, value: &Value) -> Vec<(String, EditorRequest)> {
        let (target, fields, mut offers) = (self.field.target, self.differing(), Vec::new());
        if self.can_be_kept {
            let edit = match self.field.path[..] {
                [] => Edit::Replace(target, value.clone()),
                _ => Edit::SetText(
                    target,
                    self.field.field_path(self.world),
                    value_text(self.world, value),
                ),
            };
            offers.push(("Keep in the level".into(), EditorRequest::Edit(vec![edit])));
        }
        let (EditTarget::Component(entity, kind), false) = (target, fields.is_empty()) else {
            return offers;
        };
        let copied = |into: EditTarget, from: &Value| {
            Some(Edit::Set(
                into,
                copy_fields(
                    &into.value(self.world)?,
                    from,
                    &fields,
                    StoredType::Component(kind),
                ),
            ))
        };
        match &self.comparison {
            Some(Comparison::WithPrefab(prefab, _)) => {
                let revert = prefab
                    .value(kind)
                    .map_or(Some(Edit::Remove(entity, kind)), |it| copied(target, it));
                offers.push((
                    "Revert to the prefab".into(),
                    EditorRequest::Edit(Vec::from_iter(revert)),
                ));
                offers.push((
                    format!("Apply to the prefab {}", prefab.prefab),
                    EditorRequest::ApplyToPrefab(entity, kind, fields),
                ));
            }
            Some(Comparison::WithOthers(others, _)) if let Some(own) = target.value(self.world) => {
                let edits = others
                    .iter()
                    .filter_map(|&it| copied(EditTarget::Component(it, kind), &own));
                offers.push((
                    "Give this to all".into(),
                    EditorRequest::Edit(edits.collect()),
                ));
            }
            _ => {}
        }
        offers
    }

    fn below(&mut self, ui: &mut Ui, schema: &Schema, value: &Value) -> Option<Value> {
        self.depth += 1;
        let changed = self.child_lines(ui, schema, value);
        self.depth -= 1;
        changed
    }
}

/// Whether anything goes below the value's first line.
fn has_child_lines(schema: &Schema, value: &Value) -> bool {
    match (schema.for_value(value).form, value) {
        (_, Value::Null) => false,
        (Form::Option(inner), Value::Some(value)) => has_child_lines(&inner(), value),
        (Form::Option(inner), _) => has_child_lines(&inner(), value),
        (Form::Color | Form::Vector(..), _) => false,
        (_, Value::Map(_) | Value::Seq(_)) => true,
        _ => false,
    }
}
