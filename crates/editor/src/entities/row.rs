//! An entity as a row of any list, and the menu that it has everywhere.

use egui::{Button, Rect, StrokeKind, Ui};
use quadrille_ecs::{Entity, World};
use quadrille_inspect::{Edit, short_name};

use super::DraggedPrefab;
use crate::desk::{Desk, Selection};
use crate::probe::components_of;
use crate::requests::Request;
use crate::{rows, theme};

/// Its step in a path.
pub fn name(world: &World, entity: Entity) -> String {
    (world.tree().name(entity)).map_or_else(|| format!("#{entity}"), str::to_owned)
}

/// A row that selects its entity, and can be dragged and dropped on.
pub fn interact(ui: &Ui, rect: Rect, name: &str, entity: Entity, desk: &mut Desk) {
    let is_selected = desk.selected_entity() == Some(entity);
    let response = rows::selectable(ui, rect, ui.make_persistent_id(entity), name, is_selected);
    if response.clicked() || response.secondary_clicked() {
        desk.ask(Request::Select(Selection::Entity(entity)));
    }
    if response.double_clicked() {
        desk.ask(Request::LookAt(entity));
    }
    response.context_menu(|ui| menu(ui, entity, desk));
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
            let spawn = prefab.map(|it| Request::Spawn {
                parent,
                prefab: Some(it.0.clone()),
                point: None,
            });
            desk.requests.extend(
                child
                    .map(|child| Request::Reparent(*child, parent))
                    .or(spawn),
            );
        }
    }
}

/// [`interact`], with the name from `left` on. One with no name of its own is told by its components.
pub fn show(
    ui: &Ui,
    rect: Rect,
    left: f32,
    name: &str,
    world: &World,
    entity: Entity,
    desk: &mut Desk,
) {
    interact(ui, rect, name, entity, desk);
    let color = if world.contains(entity) {
        theme::TEXT
    } else {
        theme::WEAK
    };
    let end = rows::write(ui, rect.with_min_x(left), name, theme::body(), color);
    if world.tree().name(entity).is_none() {
        let mut types =
            Vec::from_iter(components_of(world, entity).into_iter().map(|ty| ty.name()));
        // The game's own say the most.
        types.sort_by_key(|name| name.contains(':'));
        let types = Vec::from_iter(types.into_iter().take(5).map(short_name)).join(" ");
        rows::write(
            ui,
            rect.with_min_x(end + 8.0),
            &types,
            theme::body(),
            theme::WEAK,
        );
    }
}

pub fn menu(ui: &mut Ui, entity: Entity, desk: &mut Desk) {
    let child = Request::Spawn {
        parent: Some(entity),
        prefab: None,
        point: None,
    };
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
            desk.ask(request);
        }
    }
}
