//! Draws an entity as a row of a list.

use std::collections::HashMap;

use egui::{Align2, FontId, Rect, StrokeKind, Ui, vec2};
use quadrille_draw::Sprite;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::{Entity, World};
use quadrille_edit::{TypeOwner, short_name};

use quadrille_editor_kit::field_ref::components_of;
use quadrille_editor_kit::menus::entity_menu;
use quadrille_editor_kit::request::{DraggedPrefab, EditorRequest};
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::{rows, theme};

/// Its name or else its id, as in an entity path.
pub fn name(world: &World, entity: Entity) -> String {
    (world.tree().name(entity)).map_or_else(|| format!("#{entity}"), str::to_owned)
}

/// A row that selects its entity, and can be dragged and dropped on. Returns whether it was clicked with Shift.
pub fn interact(
    ui: &Ui,
    rect: Rect,
    name: &str,
    world: &World,
    entity: Entity,
    state: &mut EditorState,
) -> bool {
    let (is_selected, modifiers) = (state.is_selected(entity), ui.input(|input| input.modifiers));
    let response = rows::selectable(ui, rect, ui.make_persistent_id(entity), name, is_selected);
    if response.clicked() && (modifiers.command || modifiers.shift) {
        state.toggle_selected(entity);
    } else if response.clicked() || response.secondary_clicked() && !is_selected {
        state.select_entities([entity]);
    }
    if response.double_clicked() && modifiers.is_none() {
        state.request(EditorRequest::LookAt(entity));
    }
    response.context_menu(|ui| entity_menu(ui, entity, state));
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
            let spawn = prefab.map(|it| EditorRequest::Spawn(parent, Some(it.0.clone()), None));
            let reparent = child
                .map(|child| EditorRequest::Reparent(dragged_with(world, *child, state), parent));
            state.requests.extend(reparent.or(spawn));
        }
    }
    response.clicked() && modifiers.shift
}

/// A row that is selected takes the rest of the selection along.
pub fn dragged_with(world: &World, entity: Entity, state: &EditorState) -> Vec<Entity> {
    if state.is_selected(entity) {
        state.selected_tops(world)
    } else {
        vec![entity]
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

/// Paints an entity's name in a cell. An unnamed entity gets its id and its prefab, or else its summary.
pub fn paint_name(
    ui: &Ui,
    cell: Rect,
    prefab: Option<&str>,
    world: &World,
    entity: Entity,
    counts: &mut ComponentCounts,
) {
    if let Some(name) = world.tree().name(entity) {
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
        prefab.map_or_else(|| counts.summary(world, entity), |it| vec![it]),
        cell.with_max_x(id.left() - 6.0),
    );
    let (first, rest) = summary.split_first().unwrap_or((&"entity", &[]));
    let end = rows::paint_text(ui, cell, first, theme::TEXT);
    if cell.right() - end > 30.0 {
        rows::paint_text(ui, cell.with_min_x(end + 6.0), &rest.join(" "), theme::WEAK);
    }
}
