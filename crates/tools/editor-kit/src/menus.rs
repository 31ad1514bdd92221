//! The menu that an entity has in every panel.

use egui::{Button, Key, KeyboardShortcut, Modifiers, Ui};
use quadrille_ecs::Entity;

use crate::request::EditorRequest;
use crate::state::EditorState;

/// An item of a menu, which makes a request. `key` is its shortcut with Ctrl, if it has one.
fn item(
    ui: &mut Ui,
    state: &mut EditorState,
    name: &str,
    key: Option<Key>,
    request: EditorRequest,
) {
    let shortcut = |key| match key {
        Key::F | Key::F1 | Key::Delete => KeyboardShortcut::new(Modifiers::NONE, key),
        _ => KeyboardShortcut::new(Modifiers::COMMAND, key),
    };
    let keys = key
        .map(|key| ui.format_shortcut(&shortcut(key)))
        .unwrap_or_default();
    if ui
        .add(Button::new(name).shortcut_text(keys))
        .accessible_name(name)
        .clicked()
    {
        state.request(request);
    }
}

/// The menu of an entity that is selected, and of the rest of the selection.
pub fn entity_menu(ui: &mut Ui, entity: Entity, state: &mut EditorState) {
    for (name, key, request) in [
        ("Look at", Some(Key::F), EditorRequest::LookAt(entity)),
        (
            "Add child",
            None,
            EditorRequest::Spawn(Some(entity), None, None),
        ),
        ("Copy", Some(Key::C), EditorRequest::Copy),
        ("Clone", Some(Key::D), EditorRequest::Clone),
        ("Make a prefab…", None, EditorRequest::MakePrefab),
        ("Despawn", Some(Key::Delete), EditorRequest::Despawn),
    ] {
        item(ui, state, name, key, request);
    }
    let is_locked = state.locked.contains(&entity);
    let lock = ui.button(if is_locked { "Unlock" } else { "Lock" });
    if lock
        .on_hover_text("What is locked takes no clicks in the scene")
        .clicked()
    {
        for entity in Vec::from_iter(state.all_selected()) {
            _ = if is_locked {
                state.locked.remove(&entity)
            } else {
                state.locked.insert(entity)
            };
        }
    }
}
