//! What the inspector shows under the components that move or are heard: clips, particles and tiles.

use egui::{Align2, FontId, Role, Sense, Ui, WidgetInfo, vec2};
use quadrille_animation::{Animation, Clips};
use quadrille_draw::Sprite;
use quadrille_ecs::Entity;
use quadrille_ecs::reflect::ComponentType;
use quadrille_edit::{Edit, EditTarget};
use quadrille_editor_kit::request::EditorRequest;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_formats::json::json_string;
use quadrille_particles::Emitter;
use quadrille_runtime::Game;
use quadrille_tiles::TileMap;

const MOST_CLIPS: usize = 64;

pub fn show(ui: &mut Ui, game: &Game, state: &mut EditorState, target: EditTarget) {
    let EditTarget::Component(entity, kind) = target else {
        return;
    };
    if kind == ComponentType::of::<Clips>() {
        clips(ui, game, state, entity);
    } else if kind == ComponentType::of::<Emitter>()
        && game.is_held()
        && ui.button("Preview the particles").clicked()
    {
        state.request(EditorRequest::Emit(entity));
    } else if kind == ComponentType::of::<TileMap>() && ui.button("Paint tiles").clicked() {
        state.request(EditorRequest::Tiles(None));
    }
}

/// Each clip, playing. A click makes it the entity's.
fn clips(ui: &mut Ui, game: &Game, state: &mut EditorState, entity: Entity) {
    let (world, seconds) = (game.world(), ui.input(|input| input.time));
    let Some((clips, sprite)) = world.get::<Clips>(entity).zip(world.get::<Sprite>(entity)) else {
        return;
    };
    ui.horizontal_wrapped(|ui| {
        for (name, frame) in clips.preview(world, seconds).into_iter().take(MOST_CLIPS) {
            let (rect, response) = ui.allocate_exact_size(vec2(66.0, 72.0), Sense::click());
            let is_playing = world
                .get::<Animation>(entity)
                .is_some_and(|it| it.clip() == name);
            response.widget_info(|| {
                WidgetInfo::selected(Role::Button, true, is_playing, format!("Clip {name}"))
            });
            let painter = ui.painter_at(rect);
            painter.rect_filled(
                rect,
                3,
                if is_playing {
                    theme::SELECTED
                } else {
                    theme::SUNKEN
                },
            );
            if let Some(picture) = state.library.sprite(&sprite.with_region(frame)) {
                picture.paint_within(&painter, rect.with_max_y(rect.bottom() - 14.0).shrink(3.0));
            }
            painter.text(
                rect.center_bottom(),
                Align2::CENTER_BOTTOM,
                name,
                FontId::proportional(11.0),
                theme::TEXT,
            );
            if response.clicked() {
                let target = EditTarget::Component(entity, ComponentType::of::<Animation>());
                state.request(EditorRequest::Edit(vec![Edit::SetText(
                    target,
                    "clip".into(),
                    json_string(name),
                )]));
            }
        }
    });
}
