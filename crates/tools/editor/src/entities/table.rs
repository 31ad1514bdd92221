//! The Table tab: the entities that match a filter as rows, and their components as columns.

use std::collections::HashMap;

use egui::{Rect, Role, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2};
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, World};
use quadrille_edit::{EditTarget, EntityFilter, short_name, value_text};

use super::row;
use quadrille_editor_kit::cached::{Cached, weight};
use quadrille_editor_kit::field_ref::components_of;
use quadrille_editor_kit::rows::{self, VirtualList, VisibleRows};
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme::{self, ROW};

const COLUMN: f32 = 170.0;
const TAG_COLUMN: f32 = 90.0;

#[derive(Default)]
pub struct TablePanel {
    filter: String,
    /// The filter's components, then any others that rows have shown, the most common first.
    columns: Vec<ComponentType>,
    /// How many of the columns are the filter's.
    filter_columns: usize,
    /// The matches of a filter with a path glob, which cannot be computed from component bitsets.
    globbed: Cached<Vec<Entity>>,
    large_cells: HashMap<(Entity, ComponentType), Cached<String>>,
    rows: VirtualList,
}

fn width(ty: ComponentType) -> f32 {
    if ty.is_tag() { TAG_COLUMN } else { COLUMN }
}

impl TablePanel {
    pub fn show(&mut self, ui: &mut Ui, world: &World, state: &mut EditorState) {
        let mut bar = ui.new_child(
            egui::UiBuilder::new().layout(egui::Layout::left_to_right(egui::Align::Min)),
        );
        let field = TextEdit::singleline(&mut self.filter)
            .font(theme::monospace())
            .desired_width(320.0);
        let field = bar
            .add(field.hint_text("Filter, such as: health !flying /enemies/*"))
            .accessible_name("Filter");
        if field.changed() {
            *self = Self {
                filter: std::mem::take(&mut self.filter),
                ..Self::default()
            };
        }
        ui.advance_cursor_after_rect(field.rect);
        let filter = match EntityFilter::parse(world, &self.filter) {
            Ok(filter) => filter,
            Err(error) => {
                ui.colored_label(theme::RED, error.to_string());
                return;
            }
        };
        if self.columns.is_empty() {
            self.columns.clone_from(&filter.with);
            self.filter_columns = filter.with.len();
        }
        let matches = world.matching(&filter.with, &filter.without);
        let mut globbed = std::mem::take(&mut self.globbed);
        let listed = (filter.glob.is_some())
            .then(|| globbed.get(state.revision, || (filter.entities(world), world.len())));
        let len = listed.map_or(matches.len(), Vec::len);
        bar.weak(format!(
            "{} of {}",
            theme::with_commas(len),
            theme::with_commas(world.len())
        ));

        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let full_width = COLUMN + self.columns.iter().copied().map(width).sum::<f32>();
            let size = vec2(full_width.max(ui.available_width()), ROW);
            let (header, _) = ui.allocate_exact_size(size, Sense::hover());
            ui.painter().rect_filled(header, 3, theme::BAR);
            rows::paint_text(ui, header.shrink2(vec2(4.0, 0.0)), "entity", theme::WEAK);
            for (ty, cell) in cells(&self.columns, header) {
                rows::paint_text(ui, cell, short_name(ty.name()), theme::WEAK);
            }
            ui.set_width(size.x);
            let visible = self.rows.show(ui, len);
            let visible_entities = match listed {
                Some(listed) => listed[visible.rows.clone()].to_vec(),
                None => Vec::from_iter(
                    matches
                        .iter_from(visible.rows.start)
                        .take(visible.rows.len()),
                ),
            };
            self.fill(&visible, &visible_entities, world, state);
        });
        self.globbed = globbed;
    }

    fn fill(
        &mut self,
        visible: &VisibleRows,
        entities: &[Entity],
        world: &World,
        state: &mut EditorState,
    ) {
        let (ui, mut earlier) = (&visible.ui, std::mem::take(&mut self.large_cells));
        for (index, &entity) in visible.rows.clone().zip(entities) {
            let mut new = components_of(world, entity);
            new.retain(|ty| !self.columns.contains(ty));
            for ty in new {
                let holders = |ty| world.matching(&[ty], &[]).len();
                let (own, others) = (holders(ty), &self.columns[self.filter_columns..]);
                let index = others.partition_point(|&other| holders(other) >= own);
                self.columns.insert(self.filter_columns + index, ty);
            }

            let (rect, path) = (visible.rect_of(index), world.tree().path(entity));
            row::interact(ui, rect, &path, world, entity, state);
            let first = Rect::from_min_size(rect.min + vec2(4.0, 0.0), vec2(COLUMN - 12.0, ROW));
            rows::paint_text(ui, first, &path, theme::TEXT);
            for (ty, cell) in cells(&self.columns, rect) {
                if !ui.is_rect_visible(cell) || !world.has_any(entity, ty) {
                    continue;
                }
                let mut cached = earlier.remove(&(entity, ty)).unwrap_or_default();
                let text = cached.get(state.revision, || cell_text(world, entity, ty));
                rows::paint_monospace(ui, cell, text, theme::TEXT);
                let response = ui.interact(
                    cell,
                    ui.make_persistent_id((entity, ty.name())),
                    Sense::hover(),
                );
                response.widget_info(|| WidgetInfo::labeled(Role::Cell, true, text));
                if cached.is_worth_keeping() {
                    self.large_cells.insert((entity, ty), cached);
                }
            }
        }
    }
}

fn cells(columns: &[ComponentType], row: Rect) -> impl Iterator<Item = (ComponentType, Rect)> {
    columns.iter().scan(row.left() + COLUMN, move |left, &ty| {
        let cell = Rect::from_x_y_ranges(*left..=*left + width(ty) - 10.0, row.y_range());
        *left += width(ty);
        Some((ty, cell))
    })
}

/// A cell's text, and its cache weight, which is scaled up to stand for a screenful of such cells.
fn cell_text(world: &World, entity: Entity, ty: ComponentType) -> (String, usize) {
    match EditTarget::Component(entity, ty).value(world) {
        _ if ty.is_tag() => ("●".into(), 0),
        Some(mut value) => {
            round(&mut value);
            (
                theme::truncated(&value_text(world, &value)),
                20 * weight(&value),
            )
        }
        None => ("(transient)".into(), 0),
    }
}

/// Leaves out the digits that would push the rest of a value out of its cell.
fn round(value: &mut Value) {
    match value {
        Value::Float(number) if (0.1..1e9).contains(&number.abs()) => {
            *number = (*number * 100.0).round() / 100.0;
        }
        Value::Seq(items) => items.iter_mut().for_each(round),
        Value::Map(entries) => entries.iter_mut().for_each(|entry| round(&mut entry.1)),
        _ => {}
    }
}
