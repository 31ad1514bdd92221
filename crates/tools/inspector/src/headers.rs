//! What the inspector shows above the components: an entity's prefab and problems, or the buttons that
//! arrange several.

use egui::{Align, Layout, Popup, Ui};
use quadrille_ecs::Entity;
use quadrille_edit::{Edit, EditTarget, PrefabValues, short_name};
use quadrille_editor_kit::menus::entity_menu;
use quadrille_editor_kit::request::EditorRequest;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_runtime::Game;

fn menu_button(ui: &mut Ui, state: &mut EditorState, entity: Entity) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let menu = theme::symbol_button(ui, "⋯", "Entity actions");
        Popup::menu(&menu).show(|ui| entity_menu(ui, entity, state));
    });
}

pub fn of_one(
    ui: &mut Ui,
    game: &Game,
    state: &mut EditorState,
    entity: Entity,
    prefab: Option<&PrefabValues>,
) {
    ui.horizontal(|ui| {
        ui.weak(format!("Entity {entity}"));
        if state.editing.level_path(game).is_some() && !state.editing.is_in_level(game, entity) {
            let why = "The game spawned it, so edits to it are not saved";
            ui.colored_label(theme::AMBER, "not in the level")
                .on_hover_text(why);
        }
        menu_button(ui, state, entity);
    });
    for problem in state
        .problems
        .iter()
        .filter(|it| it.entities.contains(&entity))
    {
        ui.colored_label(theme::RED, &problem.message);
    }
    let Some(prefab) = prefab else {
        return;
    };
    ui.horizontal(|ui| {
        ui.weak(if prefab.top == entity {
            "A copy of"
        } else {
            "A part of"
        });
        let link = ui
            .link(&prefab.prefab)
            .accessible_name(format!("Edit the prefab {}", prefab.prefab));
        if link
            .on_hover_text("Edit the prefab. A field in blue is this copy's own: right-click it.")
            .clicked()
        {
            state.request(EditorRequest::OpenPrefab(Some(prefab.prefab.clone())));
        }
    });
    for (kind, value) in prefab
        .values
        .iter()
        .filter(|it| !game.world().has_any(entity, it.0))
    {
        let name = short_name(kind.name());
        ui.horizontal(|ui| {
            ui.colored_label(theme::BLUE, format!("It has no {name}"));
            if ui
                .link("Revert")
                .accessible_name(format!("Revert {name}"))
                .clicked()
            {
                let edit = Edit::Replace(EditTarget::Component(entity, *kind), value.clone());
                state.request(EditorRequest::Edit(vec![edit]));
            }
            if ui
                .link("Apply to the prefab")
                .accessible_name(format!("Apply the lack of {name}"))
                .clicked()
            {
                state.request(EditorRequest::ApplyToPrefab(entity, *kind, Vec::new()));
            }
        });
    }
}

pub fn of_several(ui: &mut Ui, state: &mut EditorState, first: Entity, count: usize) {
    ui.horizontal(|ui| {
        let hint = "An edit goes to all of them. A field in amber differs among them.";
        ui.label(format!("{} entities", theme::with_commas(count)))
            .on_hover_text(hint);
        menu_button(ui, state, first);
    });
    for (axis, names) in [["Left", "Centre", "Right"], ["Bottom", "Middle", "Top"]]
        .into_iter()
        .enumerate()
    {
        ui.horizontal(|ui| {
            ui.weak("Align");
            for (name, fraction) in names.into_iter().zip([0.0, 0.5, 1.0]) {
                if ui
                    .button(name)
                    .accessible_name(format!("Align {}", name.to_lowercase()))
                    .clicked()
                {
                    state.request(EditorRequest::Align(axis, Some(fraction)));
                }
            }
            if ui.button(["Space across", "Space upwards"][axis]).clicked() {
                state.request(EditorRequest::Align(axis, None));
            }
        });
    }
}
