//! The menu of components to add, and the order in which components are listed.

use egui::{Button, Key, Popup, PopupCloseBehavior, ScrollArea, TextEdit, Ui, vec2};
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::{Entity, World};
use quadrille_edit::{TypeOwner, addable_components, short_name};

/// A sort key: position and the other placement components, then the game's own, the engine's and
/// those of plug-ins.
pub fn rank(name: &str) -> (usize, TypeOwner, &str) {
    const FIRST: [&str; 5] = ["position", "rotation", "scale", "size", "anchor"];
    let built_in = name.strip_prefix("quadrille:");
    let place = FIRST.iter().position(|&first| built_in == Some(first));
    (place.unwrap_or(FIRST.len()), TypeOwner::of(name), name)
}

pub fn menu(
    ui: &mut Ui,
    world: &World,
    entities: &[Entity],
    wanted: &mut String,
) -> Option<ComponentType> {
    let button = ui.add_sized(
        vec2(ui.available_width(), 24.0),
        Button::new("Add component"),
    );
    if button.clicked() {
        wanted.clear();
    }
    let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.width(button.rect.width()).show(|ui| {
        let field = TextEdit::singleline(wanted)
            .hint_text("Search")
            .desired_width(button.rect.width() - 20.0);
        let field = ui.add(field).accessible_name("Search components");
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter)) && field.lost_focus();
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let wanted = wanted.trim().to_lowercase();
        let mut types = addable_components(world);
        types.retain(|&ty| {
            entities.iter().any(|&it| !world.has_any(it, ty))
                && short_name(ty.name()).contains(&wanted)
        });
        types.sort_by_key(|ty| {
            (
                short_name(ty.name()) != wanted,
                !short_name(ty.name()).starts_with(&wanted),
                rank(ty.name()),
            )
        });
        let mut chosen = types.first().copied().filter(|_| is_entered);
        ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            for &ty in &types {
                if ui
                    .button(short_name(ty.name()))
                    .on_hover_text(format!("{}\n{}", ty.rust_name(), ty.schema().doc).trim_end())
                    .clicked()
                {
                    chosen = Some(ty);
                }
            }
            types.is_empty().then(|| ui.weak("No such component"));
        });
        chosen.inspect(|_| ui.close())
    });
    shown?.inner
}
