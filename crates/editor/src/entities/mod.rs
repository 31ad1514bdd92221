//! The lists to choose from: entities as a tree, as search results or as a table, resources and prefabs.

mod outline;
mod row;
mod search;
mod table;

use egui::{Align, Align2, Frame, Id, Layout, Panel, ScrollArea, Sense, TextEdit, Ui, vec2};
use quadrille_app::Game;
use quadrille_ecs::{Entity, World};
use quadrille_inspect::{prefab_names, short_name};

pub use row::menu;
pub use table::Table;

use crate::desk::{Desk, Selection};
use crate::probe::is_internal;
use crate::requests::Request;
use crate::rows::{self, Rows};
use crate::theme::{self, ROW};
use outline::Outline;
use row::Census;
use search::Search;

const INDENT: f32 = 14.0;

/// The name of a prefab that is being dragged.
pub struct DraggedPrefab(pub String);

#[derive(Clone, Copy, Default, PartialEq)]
enum List {
    #[default]
    Entities,
    Resources,
}

#[derive(Default)]
pub struct Entities {
    list: List,
    text: String,
    outline: Outline,
    search: Search,
    tree_rows: Rows,
    found_rows: Rows,
    /// The selection that the tree has been opened and scrolled to.
    revealed: Option<Entity>,
}

impl Entities {
    pub fn reveal_selection(&mut self) {
        self.revealed = None;
    }

    pub fn show(&mut self, ui: &mut Ui, game: &Game, desk: &mut Desk) {
        let world = game.world();
        ui.take_available_space();
        ui.horizontal(|ui| {
            theme::tab(ui, &mut self.list, List::Entities, "Entities");
            theme::tab(ui, &mut self.list, List::Resources, "Resources");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui
                    .button("+")
                    .accessible_name("Spawn")
                    .on_hover_text("Spawn an entity")
                    .clicked()
                {
                    desk.ask(Request::Spawn {
                        parent: None,
                        prefab: None,
                        point: None,
                    });
                    self.list = List::Entities;
                }
            });
        });
        let field = TextEdit::singleline(&mut self.text).hint_text("Search");
        ui.add(field.desired_width(f32::INFINITY))
            .accessible_name("Search");
        if self.list == List::Resources {
            return self.resources(ui, world, desk);
        }
        prefabs(ui, world, desk);
        match self.text.trim().is_empty() {
            true => self.tree(ui, world, desk),
            false => self.found(ui, world, desk),
        }
        paint_dragged(ui, world);
    }

    fn tree(&mut self, ui: &mut Ui, world: &World, desk: &mut Desk) {
        let selected = desk.selected_entity();
        let to_reveal = selected.filter(|_| self.revealed != selected);
        self.revealed = selected;
        to_reveal.inspect(|&entity| self.outline.open_down_to(world, entity));
        let lines = self.outline.lines(world, desk.revision);
        self.tree_rows
            .reveal(to_reveal.and_then(|entity| lines.place_of(world, entity)));
        // One line more than there are leaves room to drop an entity at the top level.
        let sight = self.tree_rows.show(ui, lines.len() + 1);
        let (ui, mut toggled, mut census) = (&sight.ui, None, Census::default());
        for (place, line) in sight
            .rows
            .clone()
            .filter_map(|place| Some((place, lines.get(place)?)))
        {
            let rect = sight.rect_of(place);
            let indent = (line.depth as f32 * INDENT).min(rect.width() / 2.0);
            let arrow =
                egui::Rect::from_min_size(rect.min + vec2(indent, 0.0), vec2(INDENT + 2.0, ROW));
            let name = row::name(world, line.entity);
            row::interact(ui, rect, &name, line.entity, desk);
            let cell = rect.with_min_x(arrow.right());
            row::write(ui, cell, &name, world, line.entity, &mut census);
            if world.tree().children(line.entity).next().is_some() {
                let response = ui.interact(arrow, Id::unique(("open", line.entity)), Sense::CLICK);
                let (symbol, verb) = if line.is_open {
                    ("▾", "Collapse")
                } else {
                    ("▸", "Expand")
                };
                response.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{verb} {name}"))
                });
                let color = if response.hovered() {
                    theme::TEXT
                } else {
                    theme::WEAK
                };
                ui.painter().text(
                    arrow.center(),
                    Align2::CENTER_CENTER,
                    symbol,
                    theme::body(),
                    color,
                );
                toggled = toggled.or(response.clicked().then_some(line.entity));
            }
        }
        let below = sight
            .rect_of(lines.len().clamp(sight.rows.start, sight.rows.end))
            .top();
        let rest = ui.interact(
            ui.clip_rect().with_min_y(below),
            Id::unique("top level"),
            Sense::hover(),
        );
        if let Some(child) = rest.dnd_release_payload::<Entity>() {
            desk.ask(Request::Reparent(*child, None));
        }
        toggled.inspect(|&entity| self.outline.toggle(entity));
    }

    fn found(&mut self, ui: &mut Ui, world: &World, desk: &mut Desk) {
        let (found, is_whole) = self.search.advance(world, self.text.trim());
        let more = if is_whole { "" } else { " so far" };
        ui.weak(format!("{} found{more}", theme::grouped(found.len())));
        let sight = self.found_rows.show(ui, found.len());
        for place in sight.rows.clone() {
            let (rect, path) = (sight.rect_of(place), world.tree().path(found[place]));
            row::interact(&sight.ui, rect, &path, found[place], desk);
            let cell = rect.shrink2(vec2(4.0, 0.0));
            rows::write(&sight.ui, cell, &path, theme::body(), theme::TEXT);
        }
    }

    fn resources(&mut self, ui: &mut Ui, world: &World, desk: &mut Desk) {
        let wanted = self.text.trim().to_lowercase();
        let held = Vec::from_iter(world.resource_values().into_iter().map(|(ty, _)| ty));
        let mut types = world.resource_types();
        types.retain(|ty| {
            !ty.is_transient() && !is_internal(ty.name()) && short_name(ty.name()).contains(&wanted)
        });
        types.sort_by_key(|ty| {
            (
                !held.contains(ty),
                ty.name().contains(':'),
                short_name(ty.name()),
            )
        });
        let sight = self.found_rows.show(ui, types.len());
        for place in sight.rows.clone() {
            let (ui, rect, ty) = (&sight.ui, sight.rect_of(place), types[place]);
            let (name, selection) = (short_name(ty.name()), Selection::Resource(ty));
            let response = rows::selectable(
                ui,
                rect,
                Id::unique(ty.name()),
                name,
                desk.selection == selection,
            );
            let color = if held.contains(&ty) {
                theme::TEXT
            } else {
                theme::WEAK
            };
            rows::write(ui, rect.shrink2(vec2(4.0, 0.0)), name, theme::body(), color);
            if response.clicked() {
                desk.ask(Request::Select(selection));
            }
        }
    }
}

fn prefabs(ui: &mut Ui, world: &World, desk: &mut Desk) {
    let names = prefab_names(world);
    if names.is_empty() {
        return;
    }
    let frame = Frame::NONE.inner_margin(egui::Margin {
        top: 4,
        ..Default::default()
    });
    Panel::bottom("prefabs")
        .resizable(false)
        .frame(frame)
        .show(ui, |ui| {
            ui.weak("Prefabs: drag one into the scene");
            ScrollArea::vertical()
                .max_height(82.0)
                .min_scrolled_height(82.0)
                .show(ui, |ui| {
                    ui.horizontal_wrapped(|ui| {
                        for name in names {
                            let button =
                                ui.add(egui::Button::new(&name).sense(Sense::click_and_drag()));
                            let button = button.accessible_name(format!("Prefab {name}"));
                            button.dnd_set_drag_payload(DraggedPrefab(name.clone()));
                            if button.clicked() {
                                desk.ask(Request::Spawn {
                                    parent: None,
                                    prefab: Some(name),
                                    point: None,
                                });
                            }
                        }
                    });
                });
        });
}

/// Names what is being dragged, beside the pointer.
fn paint_dragged(ui: &Ui, world: &World) {
    let entity = egui::DragAndDrop::payload::<Entity>(ui).map(|entity| row::name(world, *entity));
    let prefab = egui::DragAndDrop::payload::<DraggedPrefab>(ui).map(|prefab| prefab.0.clone());
    if let Some((name, pointer)) = entity.or(prefab).zip(ui.pointer_latest_pos()) {
        let painter = ui.layer_painter(egui::LayerId::new(
            egui::Order::Tooltip,
            Id::unique("dragged"),
        ));
        let text = painter.layout_no_wrap(name, theme::body(), theme::TEXT);
        let rect = egui::Rect::from_min_size(pointer + vec2(18.0, 8.0), text.size());
        painter.rect_filled(rect.expand(4.0), 3, theme::SELECTED);
        painter.galley(rect.min, text, theme::TEXT);
    }
}
