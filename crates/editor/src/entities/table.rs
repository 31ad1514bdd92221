//! Entities as rows and components as columns, under a filter.

use std::collections::HashMap;

use egui::{Rect, Role, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2};
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, World};
use quadrille_inspect::{Filter, Target, short_name, value_text};

use super::row;
use crate::cached::{Cached, weight};
use crate::desk::Desk;
use crate::probe::components_of;
use crate::rows::{self, Rows, Sight};
use crate::theme::{self, ROW};

const COLUMN: f32 = 170.0;
const TAG_COLUMN: f32 = 90.0;

#[derive(Default)]
pub struct Table {
    filter: String,
    /// The filter's components, then any others that rows have shown, the most common first.
    columns: Vec<ComponentType>,
    /// How many of the columns are the filter's.
    asked_for: usize,
    /// The matches of a filter that has a glob, which no bitset can answer.
    globbed: Cached<Vec<Entity>>,
    large_cells: HashMap<(Entity, ComponentType), Cached<String>>,
    rows: Rows,
}

fn width(ty: ComponentType) -> f32 {
    if ty.is_tag() { TAG_COLUMN } else { COLUMN }
}

impl Table {
    pub fn show(&mut self, ui: &mut Ui, world: &World, desk: &mut Desk) {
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
        let filter = match Filter::parse(world, &self.filter) {
            Ok(filter) => filter,
            Err(error) => {
                ui.colored_label(theme::RED, error.to_string());
                return;
            }
        };
        if self.columns.is_empty() {
            self.columns.clone_from(&filter.with);
            self.asked_for = filter.with.len();
        }
        let matches = world.matching(&filter.with, &filter.without);
        let mut globbed = std::mem::take(&mut self.globbed);
        let listed = (filter.glob.is_some())
            .then(|| globbed.get(desk.revision, || (filter.entities(world), world.len())));
        let len = listed.map_or(matches.len(), Vec::len);
        bar.weak(format!(
            "{} of {}",
            theme::grouped(len),
            theme::grouped(world.len())
        ));

        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let full_width = COLUMN + self.columns.iter().copied().map(width).sum::<f32>();
            let size = vec2(full_width.max(ui.available_width()), ROW);
            let (header, _) = ui.allocate_exact_size(size, Sense::hover());
            ui.painter().rect_filled(header, 3, theme::BAR);
            rows::write(
                ui,
                header.shrink2(vec2(4.0, 0.0)),
                "entity",
                theme::body(),
                theme::WEAK,
            );
            for (ty, cell) in cells(&self.columns, header) {
                rows::write(ui, cell, short_name(ty.name()), theme::body(), theme::WEAK);
            }
            ui.set_width(size.x);
            let sight = self.rows.show(ui, len);
            let in_sight = match listed {
                Some(listed) => listed[sight.rows.clone()].to_vec(),
                None => Vec::from_iter(matches.iter_from(sight.rows.start).take(sight.rows.len())),
            };
            self.fill(&sight, &in_sight, world, desk);
        });
        self.globbed = globbed;
    }

    fn fill(&mut self, sight: &Sight, entities: &[Entity], world: &World, desk: &mut Desk) {
        let (ui, mut earlier) = (&sight.ui, std::mem::take(&mut self.large_cells));
        for (place, &entity) in sight.rows.clone().zip(entities) {
            let mut new = components_of(world, entity);
            new.retain(|ty| !self.columns.contains(ty));
            for ty in new {
                let holders = |ty| world.matching(&[ty], &[]).len();
                let (own, others) = (holders(ty), &self.columns[self.asked_for..]);
                let place = others.partition_point(|&other| holders(other) >= own);
                self.columns.insert(self.asked_for + place, ty);
            }

            let (rect, path) = (sight.rect_of(place), world.tree().path(entity));
            row::interact(ui, rect, &path, entity, desk);
            let first = Rect::from_min_size(rect.min + vec2(4.0, 0.0), vec2(COLUMN - 12.0, ROW));
            rows::write(ui, first, &path, theme::body(), theme::TEXT);
            for (ty, cell) in cells(&self.columns, rect) {
                if !ui.is_rect_visible(cell) || !world.has_any(entity, ty) {
                    continue;
                }
                let mut cached = earlier.remove(&(entity, ty)).unwrap_or_default();
                let text = cached.get(desk.revision, || cell_text(world, entity, ty));
                rows::write(ui, cell, text, theme::monospace(), theme::TEXT);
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

/// With its weight, which counts for a whole screen of such cells.
fn cell_text(world: &World, entity: Entity, ty: ComponentType) -> (String, usize) {
    match Target::Component(entity, ty).value(world) {
        _ if ty.is_tag() => ("●".into(), 0),
        Some(mut value) => {
            round(&mut value);
            (
                theme::clipped(&value_text(world, &value)),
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
