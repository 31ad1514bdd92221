//! The left panel, which lists entities (as a tree or as search results), resources and prefabs.
//! The entity table is here too.

mod row;
mod search;
mod table;
mod tree;

use std::collections::HashMap;

use egui::{Align, Align2, Frame, Id, Layout, Panel, ScrollArea, Sense, TextEdit, Ui, vec2};
use quadrille_ecs::{Entity, World};
use quadrille_edit::{TypeOwner, prefab_names, short_name};
use quadrille_runtime::Game;

pub use table::TablePanel;

use quadrille_editor_kit::field_ref::is_internal;
use quadrille_editor_kit::files::GameFile;
use quadrille_editor_kit::request::{DraggedPrefab, EditorRequest, EditorSelection};
use quadrille_editor_kit::rows::{self, VirtualList};
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme::{self, ROW};
use row::ComponentCounts;
use search::Search;
use tree::EntityTree;

const INDENT: f32 = 14.0;

/// The prefabs of no more rows than this are remembered.
const MOST_REMEMBERED: usize = 4096;

#[derive(Clone, Copy, Default, PartialEq)]
enum ShownList {
    #[default]
    Entities,
    Resources,
}

#[derive(Default)]
pub struct Entities {
    list: ShownList,
    text: String,
    tree: EntityTree,
    search: Search,
    tree_rows: VirtualList,
    found_rows: VirtualList,
    /// The selection that the tree has been opened and scrolled to.
    revealed: Option<Entity>,
    /// The prefabs of the unnamed entities that have been shown since this revision of the editor.
    prefabs: (u64, HashMap<Entity, Option<String>>),
}

impl Entities {
    pub fn reveal_selection(&mut self) {
        self.revealed = None;
    }

    /// Opens the tree as far down as it has only one entity, as it does above a map's layers.
    pub fn open_trunk(&mut self, world: &World) {
        let mut level = world.roots_in_spawn_order();
        while let [only] = level[..] {
            level = world.tree().children(only).collect();
            level
                .first()
                .inspect(|&&child| self.tree.open_down_to(world, child));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, game: &Game, state: &mut EditorState) {
        let world = game.world();
        ui.take_available_space();
        ui.horizontal(|ui| {
            theme::tab(ui, &mut self.list, ShownList::Entities, "Entities");
            theme::tab(ui, &mut self.list, ShownList::Resources, "Resources");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui
                    .button("+")
                    .accessible_name("Spawn")
                    .on_hover_text("Spawn an entity")
                    .clicked()
                {
                    state.request(EditorRequest::Spawn(None, None, None));
                    self.list = ShownList::Entities;
                }
            });
        });
        let field = TextEdit::singleline(&mut self.text).hint_text("Search");
        ui.add(field.desired_width(f32::INFINITY))
            .accessible_name("Search");
        if self.list == ShownList::Resources {
            return self.resources(ui, world, state);
        }
        prefabs(ui, world, state, &self.text);
        match self.text.trim().is_empty() {
            true => self.tree(ui, game, state),
            false => self.found(ui, world, state),
        }
        paint_dragged(ui, world);
    }

    fn tree(&mut self, ui: &mut Ui, game: &Game, state: &mut EditorState) {
        let (world, selected) = (game.world(), state.selected_entity());
        if self.prefabs.0 != state.revision && !state.editing.is_in_step()
            || self.prefabs.1.len() > MOST_REMEMBERED
        {
            self.prefabs = (state.revision, HashMap::new());
        }
        let to_reveal = selected.filter(|_| self.revealed != selected);
        self.revealed = selected;
        to_reveal.inspect(|&entity| self.tree.open_down_to(world, entity));
        let lines = self.tree.lines(world, state.revision);
        self.tree_rows
            .reveal(to_reveal.and_then(|entity| lines.index_of(world, entity)));
        // One extra line leaves room to drop an entity at the top level.
        let visible = self.tree_rows.show(ui, lines.len() + 1);
        let (ui, mut toggled, mut counts) = (&visible.ui, None, ComponentCounts::default());
        for (index, line) in visible
            .rows
            .clone()
            .filter_map(|index| Some((index, lines.get(index)?)))
        {
            let rect = visible.rect_of(index);
            let indent = (line.depth as f32 * INDENT).min(rect.width() / 2.0);
            let arrow =
                egui::Rect::from_min_size(rect.min + vec2(indent, 0.0), vec2(INDENT + 2.0, ROW));
            let prefab = world.tree().name(line.entity).is_none().then(|| {
                self.prefabs
                    .1
                    .entry(line.entity)
                    .or_insert_with(|| state.editing.prefab_of(game, line.entity))
                    .as_deref()
            });
            let (prefab, name) = (prefab.flatten(), row::name(world, line.entity));
            let name = prefab.map_or(name.clone(), |prefab| format!("{prefab} {name}"));
            if row::interact(ui, rect, &name, world, line.entity, state)
                && let Some(from) = selected.and_then(|it| lines.index_of(world, it))
            {
                let between = (from.min(index)..=from.max(index))
                    .filter_map(|it| Some(lines.get(it)?.entity));
                state.select_entities(selected.into_iter().chain(between));
            }
            let cell = rect.with_min_x(arrow.right());
            row::paint_name(ui, cell, prefab, world, line.entity, &mut counts);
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
        let below = visible
            .rect_of(lines.len().clamp(visible.rows.start, visible.rows.end))
            .top();
        let rest = ui.interact(
            ui.clip_rect().with_min_y(below),
            Id::unique("top level"),
            Sense::hover(),
        );
        if let Some(child) = rest.dnd_release_payload::<Entity>() {
            state.request(EditorRequest::Reparent(
                row::dragged_with(world, *child, state),
                None,
            ));
        }
        toggled.inspect(|&entity| self.tree.toggle(entity));
    }

    fn found(&mut self, ui: &mut Ui, world: &World, state: &mut EditorState) {
        let (found, is_complete) = self.search.advance(world, self.text.trim());
        let more = if is_complete { "" } else { " so far" };
        ui.weak(format!("{} found{more}", theme::with_commas(found.len())));
        let visible = self.found_rows.show(ui, found.len());
        for index in visible.rows.clone() {
            let (rect, path) = (visible.rect_of(index), world.tree().path(found[index]));
            row::interact(&visible.ui, rect, &path, world, found[index], state);
            let cell = rect.shrink2(vec2(4.0, 0.0));
            rows::paint_text(&visible.ui, cell, &path, theme::TEXT);
        }
    }

    fn resources(&mut self, ui: &mut Ui, world: &World, state: &mut EditorState) {
        let wanted = self.text.trim().to_lowercase();
        let held = Vec::from_iter(world.resource_values().into_iter().map(|(ty, _)| ty));
        let mut types = world.resource_types();
        types.retain(|ty| {
            !ty.is_transient() && !is_internal(ty.name()) && short_name(ty.name()).contains(&wanted)
        });
        types.sort_by_key(|ty| {
            (
                !held.contains(ty),
                TypeOwner::of(ty.name()),
                short_name(ty.name()),
            )
        });
        let visible = self.found_rows.show(ui, types.len());
        for index in visible.rows.clone() {
            let (ui, rect, ty) = (&visible.ui, visible.rect_of(index), types[index]);
            let (name, selection) = (short_name(ty.name()), EditorSelection::Resource(ty));
            let response = rows::selectable(
                ui,
                rect,
                Id::unique(ty.name()),
                name,
                state.selection() == selection,
            );
            let color = if held.contains(&ty) {
                theme::TEXT
            } else {
                theme::WEAK
            };
            rows::paint_text(ui, rect.shrink2(vec2(4.0, 0.0)), name, color);
            if response.clicked() {
                state.request(EditorRequest::Select(selection));
            }
        }
    }
}

fn prefabs(ui: &mut Ui, world: &World, state: &mut EditorState, search: &str) {
    let mut names = prefab_names(world);
    names.retain(|it| quadrille_editor_kit::library::has_words(it, search));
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
                .max_height(154.0)
                .min_scrolled_height(154.0)
                .show(ui, |ui| {
                    ui.horizontal_wrapped(|ui| {
                        for name in names {
                            let button =
                                ui.add(egui::Button::new(&name).sense(Sense::click_and_drag()));
                            let button = button.accessible_name(format!("Prefab {name}"));
                            button.dnd_set_drag_payload(DraggedPrefab(name.clone()));
                            button.context_menu(|ui| {
                                if ui.button("Edit the prefab").clicked() {
                                    state.request(EditorRequest::OpenPrefab(Some(name.clone())));
                                }
                            });
                            if button.clicked() {
                                state.request(EditorRequest::Spawn(None, Some(name), None));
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
    let file =
        egui::DragAndDrop::payload::<GameFile>(ui).map(|file| file.path.file_name().to_owned());
    if let Some((name, pointer)) = entity.or(prefab).or(file).zip(ui.pointer_latest_pos()) {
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
