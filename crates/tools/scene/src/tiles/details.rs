//! What is special about the picked tiles: their name, their collision and their animation.

use egui::{
    Button, DragValue, Id, Pos2, Rect, Role, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2,
};
use glam::Vec2;
use quadrille_ecs::{Entity, Result};
use quadrille_edit::Edit;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_tiles::{Tile, TileKind, TileMap};

use super::palette::{paint_blocking, picture_of};
use super::{TileTools, changing_kinds};

const PICTURE_SIDE: f32 = 84.0;
const FRAME_SECONDS: f32 = 0.15;

impl TileTools {
    /// Returns the edits that were made in it, if any. All but a shape and frames go to every picked tile.
    pub(super) fn details(
        &self,
        ui: &mut Ui,
        state: &mut EditorState,
        layer: Entity,
        map: &TileMap,
    ) -> Option<Result<Vec<Edit>>> {
        let ids = self.stamp.ids();
        let first = Tile::new(*ids.first()?);
        let old = map
            .tile_set()
            .kind(first)
            .cloned()
            .unwrap_or(TileKind::new(first.id()));
        let mut new = old.clone();
        ScrollArea::vertical()
            .id_salt("details")
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.weak(if ids.len() == 1 {
                        format!("Tile {} is", ids[0])
                    } else {
                        format!("{} tiles are", ids.len())
                    });
                    let name = ui
                        .add(TextEdit::singleline(&mut new.name).hint_text("a name for the game"))
                        .accessible_name("Tile name");
                    state.is_step_held |= name.has_focus();
                });
                ui.horizontal_top(|ui| {
                    shape(ui, state, map, first, &mut new);
                    ui.vertical(|ui| {
                        ui.checkbox(&mut new.solid, "Blocks");
                        ui.checkbox(&mut new.one_way, "One way");
                        let size = map.tile_set().look(first, map.grid().cell_size()).size;
                        if new.shapes.is_empty()
                            && ui
                                .button("Give it a shape")
                                .on_hover_text("A polygon that blocks, such as a slope")
                                .clicked()
                        {
                            new.shapes = vec![vec![Vec2::ZERO, size.with_y(0.0), size]];
                        } else if !new.shapes.is_empty() && ui.button("Remove the shape").clicked()
                        {
                            new.shapes.clear();
                        }
                        animation(ui, &ids, &mut new.frames);
                        let (terrain, mut joins) = (self.palette.terrain.trim(), !new.terrain.is_empty());
                        let help = "The terrain fits itself to this tile, and never replaces it, as suits a slope";
                        if new.rule.is_none() && ui.checkbox(&mut joins, "Joins terrain").on_hover_text(help).changed() {
                            new.terrain = if joins { terrain.to_owned() } else { String::new() };
                        }
                    });
                });
            });
        (new != old).then(|| {
            changing_kinds(layer, map, &ids, |kind| match kind.id == new.id {
                true => kind.clone_from(&new),
                false if new.name != old.name => kind.name.clone_from(&new.name),
                false if new.solid != old.solid => kind.solid = new.solid,
                false if new.one_way != old.one_way => kind.one_way = new.one_way,
                false if new.terrain != old.terrain && kind.rule.is_none() => {
                    kind.terrain.clone_from(&new.terrain)
                }
                false => {}
            })
        })
    }
}

/// The tile, playing its frames, under its polygons. A drag moves a corner, a click adds one, and a right
/// click removes one.
fn shape(ui: &mut Ui, state: &mut EditorState, map: &TileMap, tile: Tile, kind: &mut TileKind) {
    let (outer, response) = ui.allocate_exact_size(vec2(PICTURE_SIDE, PICTURE_SIDE), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The tile's shape"));
    let (rect, size) = (
        outer.shrink(6.0),
        map.tile_set().look(tile, map.grid().cell_size()).size,
    );
    let mut left = ui.input(|it| it.time) as f32 % kind.frames.iter().map(|it| it.1).sum::<f32>();
    let frame = kind.frames.iter().find(|it| {
        left -= it.1;
        left < 0.0
    });
    ui.painter().rect_filled(outer, 3, theme::SUNKEN);
    picture_of(
        &mut state.library,
        map,
        frame.map_or(tile, |it| Tile::new(it.0)),
    )
    .inspect(|it| it.paint(ui.painter(), rect));
    paint_blocking(ui.painter(), map, kind, rect);
    let in_tile = |at: Pos2| {
        (Vec2::new(at.x - rect.left(), rect.bottom() - at.y) / rect.width() * size)
            .round()
            .min(size)
            .max(Vec2::ZERO)
            + 0.0
    };
    for (number, points) in kind.shapes.iter_mut().enumerate() {
        for index in (0..points.len()).rev() {
            let at = rect.lerp_inside(vec2(
                points[index].x / size.x,
                1.0 - points[index].y / size.y,
            ));
            let corner = ui.interact(
                Rect::from_center_size(at, vec2(10.0, 10.0)),
                Id::unique(("corner", number, index)),
                Sense::CLICK | Sense::DRAG,
            );
            corner.widget_info(|| {
                WidgetInfo::labeled(
                    Role::Button,
                    true,
                    format!("Corner {index} of shape {number}"),
                )
            });
            ui.painter()
                .circle(at, 3.5, theme::AMBER, (1.0, theme::SUNKEN));
            match corner.interact_pointer_pos() {
                Some(_) if corner.secondary_clicked() && points.len() > 3 => {
                    _ = points.remove(index)
                }
                Some(pointer) if corner.dragged() => points[index] = in_tile(pointer),
                _ => {}
            }
        }
    }
    if let Some((points, new)) = kind.shapes.first_mut().zip(
        response
            .interact_pointer_pos()
            .filter(|_| response.clicked())
            .map(in_tile),
    ) {
        let detour = |index: usize| {
            let (from, to) = (points[index], points[(index + 1) % points.len()]);
            from.distance(new) + new.distance(to) - from.distance(to)
        };
        let edge = (0..points.len()).min_by(|&a, &b| detour(a).total_cmp(&detour(b)));
        points.insert(edge.map_or(0, |it| it + 1), new);
    }
}

/// The first of the picked tiles can be made to show them all in turn.
fn animation(ui: &mut Ui, ids: &[u32], frames: &mut Vec<(u32, f32)>) {
    let Some(&(_, mut seconds)) = frames.first() else {
        let button = ui.add_enabled(ids.len() > 1, Button::new("Animate"));
        if button
            .on_hover_text("The first picked tile shows them all in turn")
            .on_disabled_hover_text("Pick its frames together")
            .clicked()
        {
            *frames = ids.iter().map(|&id| (id, FRAME_SECONDS)).collect();
        }
        return;
    };
    ui.horizontal(|ui| {
        let field = DragValue::new(&mut seconds)
            .range(0.01..=60.0)
            .clamp_existing_to_range(false)
            .speed(0.005)
            .suffix(" s");
        if ui
            .add(field)
            .accessible_name("Seconds a frame")
            .on_hover_text("Seconds a frame")
            .changed()
        {
            frames.iter_mut().for_each(|it| it.1 = seconds);
        }
        if theme::symbol_button(ui, "×", "Remove the animation").clicked() {
            frames.clear();
        }
    });
}
