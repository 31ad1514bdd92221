//! Draws an entity as a row of a list, and provides the context menu that it has in every panel.

use std::collections::HashMap;

use egui::{Align2, Button, FontId, Rect, StrokeKind, Ui, vec2};
use quadrille_draw::Sprite;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::{Entity, World};
use quadrille_edit::{Edit, TypeOwner, short_name};

use super::DraggedPrefab;
use crate::field_ref::components_of;
use crate::state::{EditorState, Request, Selection};
use crate::{rows, theme};

/// Its name or else its id, as in an entity path.
pub fn name(world: &World, entity: Entity) -> String {
    (world.tree().name(entity)).map_or_else(|| format!("#{entity}"), str::to_owned)
}

/// A row that selects its entity, and can be dragged and dropped on.
pub fn interact(ui: &Ui, rect: Rect, name: &str, entity: Entity, state: &mut EditorState) {
    let is_selected = state.selected_entity() == Some(entity);
    let response = rows::selectable(ui, rect, ui.make_persistent_id(entity), name, is_selected);
    if response.clicked() || response.secondary_clicked() {
        state.request(Request::Select(Selection::Entity(entity)));
    }
    if response.double_clicked() {
        state.request(Request::LookAt(entity));
    }
    response.context_menu(|ui| menu(ui, entity, state));
    response.dnd_set_drag_payload(entity);
    let child = response
        .dnd_hover_payload::<Entity>()
        .filter(|child| **child != entity);
    let prefab = response.dnd_hover_payload::<DraggedPrefab>();
    if child.is_some() || prefab.is_some() {
        ui.painter()
            .rect_stroke(rect, 3, (1.0, theme::BLUE), StrokeKind::Inside);
        if ui.input(|input| input.pointer.any_released()) {
            let parent = Some(entity);
            let spawn = prefab.map(|it| Request::Spawn(parent, Some(it.0.clone()), None));
            state.requests.extend(
                child
                    .map(|child| Request::Reparent(*child, parent))
                    .or(spawn),
            );
        }
    }
}

/// How many entities hold each type, counted at most once in a frame.
#[derive(Default)]
pub struct ComponentCounts(HashMap<ComponentType, usize>);

impl ComponentCounts {
    /// Up to five words that describe an entity: the name of its image, then its components, with
    /// the game's own and the rarest first.
    fn summary(&mut self, world: &World, entity: Entity) -> Vec<&'static str> {
        let mut types = components_of(world, entity);
        types.sort_by_cached_key(|&ty| {
            let holders = self
                .0
                .entry(ty)
                .or_insert_with(|| world.matching(&[ty], &[]).len());
            (
                TypeOwner::of(ty.name()),
                is_commonplace(ty.name()),
                *holders,
            )
        });
        let image = world.get::<Sprite>(entity).map(|it| it.image.file_name());
        let image = image.and_then(|name| name.split('.').find(|part| !part.is_empty()));
        let types = types.into_iter().map(|ty| short_name(ty.name()));
        let types = types.filter(|&name| Some(name) != image);
        image.into_iter().chain(types).take(5).collect()
    }
}

fn is_commonplace(name: &str) -> bool {
    const PLAIN: [&str; 9] = [
        "position",
        "rotation",
        "scale",
        "size",
        "anchor",
        "velocity",
        "angular_velocity",
        "color",
        "layer",
    ];
    PLAIN.contains(&short_name(name))
}

/// Paints an entity's name in a cell. An unnamed entity gets its summary and its id instead.
pub fn paint_name(
    ui: &Ui,
    cell: Rect,
    name: &str,
    world: &World,
    entity: Entity,
    counts: &mut ComponentCounts,
) {
    if world.tree().name(entity).is_some() {
        rows::paint_text(ui, cell, name, theme::TEXT);
        return;
    }
    let (corner, small) = (
        cell.right_center() - vec2(4.0, 0.0),
        FontId::proportional(11.0),
    );
    let id = (ui.painter_at(cell)).text(
        corner,
        Align2::RIGHT_CENTER,
        format!("#{entity}"),
        small,
        theme::WEAK,
    );
    let (summary, cell) = (
        counts.summary(world, entity),
        cell.with_max_x(id.left() - 6.0),
    );
    let (first, rest) = summary.split_first().unwrap_or((&"entity", &[]));
    let end = rows::paint_text(ui, cell, first, theme::TEXT);
    if cell.right() - end > 30.0 {
        rows::paint_text(ui, cell.with_min_x(end + 6.0), &rest.join(" "), theme::WEAK);
    }
}

pub fn menu(ui: &mut Ui, entity: Entity, state: &mut EditorState) {
    let child = Request::Spawn(Some(entity), None, None);
    let clone_keys = ui.format_shortcut(&egui::KeyboardShortcut::new(
        egui::Modifiers::COMMAND,
        egui::Key::D,
    ));
    for (name, keys, request) in [
        ("Look at", "F", Request::LookAt(entity)),
        ("Add child", "", child),
        ("Clone", &clone_keys, Request::Edit(Edit::Clone(entity))),
        ("Despawn", "Delete", Request::Edit(Edit::Despawn(entity))),
    ] {
        if ui
            .add(Button::new(name).shortcut_text(keys))
            .accessible_name(name)
            .clicked()
        {
            state.request(request);
        }
    }
}
