//! The picker for a sprite's region and nine slices, which shows its whole image.

use egui::{
    CursorIcon, Pos2, Rect, Role, ScrollArea, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};
use quadrille_draw::{Atlas, Region, Sprite};
use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_editor_kit::pictures::ImagePart;
use quadrille_editor_kit::theme;

use crate::value_editor::ValueEditor;

const TALLEST: f32 = 260.0;
const MOST_REGIONS: usize = 512;
const SIDES: [&str; 4] = ["left", "top", "right", "bottom"];

#[derive(Clone, Copy, Default, PartialEq)]
enum Picking {
    #[default]
    Nothing,
    Region,
    Slices,
}

impl ValueEditor<'_> {
    /// Goes below the fields of a [`Sprite`].
    pub fn region_picker(&mut self, ui: &mut Ui, value: &Value) -> Option<Value> {
        let old = from_value::<Sprite>(value)
            .ok()
            .filter(|it| !it.image.is_empty() && !self.inputs.is_locked)?;
        let (id, mut sprite) = (ui.make_persistent_id(("picking", self.name())), old);
        let mut picking: Picking = ui.data(|it| it.get_temp(id)).unwrap_or_default();
        ui.horizontal(|ui| {
            for (mode, name) in [
                (Picking::Region, "Pick a region"),
                (Picking::Slices, "Nine slices"),
            ] {
                if ui.selectable_label(picking == mode, name).clicked() {
                    picking = if picking == mode {
                        Picking::Nothing
                    } else {
                        mode
                    };
                }
            }
        });
        ui.data_mut(|it| it.insert_temp(id, picking));
        match (picking, self.library.atlas(old.image)) {
            (Picking::Nothing, _) => {}
            (Picking::Region, Some(atlas)) => self.atlas_regions(ui, &atlas, &mut sprite),
            (Picking::Region, None) => {
                let (whole, current) = (self.library.image(old.image)?, self.library.sprite(&old));
                pick_region(ui, whole, current, &mut sprite);
            }
            (Picking::Slices, _) => pick_slices(ui, self.library.sprite(&old)?, &mut sprite.slice),
        }
        (sprite != old).then(|| to_value(&sprite).ok())?
    }

    fn atlas_regions(&mut self, ui: &mut Ui, atlas: &Atlas, sprite: &mut Sprite) {
        ScrollArea::vertical().max_height(TALLEST).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (region, index) in atlas.regions().iter().zip(0..).take(MOST_REGIONS) {
                    let (rect, response) = ui.allocate_exact_size(vec2(52.0, 52.0), Sense::click());
                    let (name, own) = (
                        region.name.as_str(),
                        [Region::Name(region.name), Region::Index(index)],
                    );
                    response.widget_info(|| {
                        WidgetInfo::labeled(Role::Button, true, format!("Region {name}"))
                    });
                    ui.painter().rect_filled(
                        rect,
                        3,
                        if own.contains(&sprite.region) {
                            theme::SELECTED
                        } else {
                            theme::SUNKEN
                        },
                    );
                    if let Some(picture) = self.library.sprite(&sprite.with_region(own[1])) {
                        picture.paint_within(ui.painter(), rect.shrink(2.0));
                    }
                    if response.on_hover_text(name).clicked() {
                        sprite.region = own[usize::from(atlas.find(region.name) != Some(index))];
                    }
                }
            });
        });
    }
}

/// Shows a picture as wide as there is room for, and gives its place and its zoom.
fn canvas(ui: &mut Ui, picture: ImagePart, name: &str) -> (egui::Response, f32) {
    let zoom = (vec2(ui.available_width() - 8.0, TALLEST) / picture.rect.size()).min_elem();
    let zoom = if zoom > 4.0 { zoom.floor() } else { zoom };
    let (rect, response) =
        ui.allocate_exact_size(picture.rect.size() * zoom, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    ui.painter().rect_filled(rect, 0, theme::SUNKEN);
    picture.paint(ui.painter(), rect);
    (response, zoom)
}

/// A click takes a cell of the grid, and a drag any rectangle.
fn pick_region(ui: &mut Ui, whole: ImagePart, current: Option<ImagePart>, sprite: &mut Sprite) {
    let (response, zoom) = canvas(ui, whole, "The image");
    let (area, painter) = (response.rect, ui.painter_at(response.rect.expand(2.0)));
    let pixel = |at: Pos2| ((at - area.min) / zoom).clamp(egui::Vec2::ZERO, whole.whole);
    let cell = sprite
        .grid
        .map(|it| vec2(it[0].into(), it[1].into()))
        .filter(|it| it.min_elem() > 0.0);
    if let Some(cell) = cell.filter(|it| it.min_elem() * zoom >= 4.0) {
        let lines = |axis: usize| {
            (1..=(whole.whole[axis] / cell[axis]) as u32)
                .map(move |it| area.min[axis] + it as f32 * cell[axis] * zoom)
        };
        lines(0).for_each(|x| _ = painter.vline(x, area.y_range(), (1.0, theme::LINE)));
        lines(1).for_each(|y| _ = painter.hline(area.x_range(), y, (1.0, theme::LINE)));
    }
    if let Some(current) = current {
        painter.rect_stroke(
            (current.rect * zoom).translate(area.min.to_vec2()),
            0,
            (2.0, theme::AMBER),
            StrokeKind::Middle,
        );
    }
    // egui has forgotten where a drag began by the time that it ends.
    let pressed = ui
        .input(|input| input.pointer.press_origin())
        .or(ui.data(|it| it.get_temp(response.id)));
    pressed.inspect(|&at| _ = ui.data_mut(|it| it.insert_temp(response.id, at)));
    match (response.interact_pointer_pos().map(pixel), cell) {
        (Some(at), Some(cell)) if response.clicked() => {
            let (count, at) = ((whole.whole / cell).floor(), (at / cell).floor());
            if at.x < count.x && at.y < count.y {
                sprite.region = Region::Index((at.y * count.x + at.x) as u32);
            }
        }
        (Some(at), _) if let Some(from) = pressed.map(pixel).filter(|_| !response.clicked()) => {
            let step = cell.unwrap_or(vec2(1.0, 1.0));
            let (low, high) = (
                (from.min(at) / step).floor() * step,
                ((from.max(at) / step).ceil() * step).min(whole.whole),
            );
            let band = Rect::from_min_max(area.min + low * zoom, area.min + high * zoom);
            painter.rect_stroke(band, 0, (1.0, theme::TEXT), StrokeKind::Middle);
            // A new region adds lines above the image, which would move it under the pointer.
            if response.drag_stopped() && (high - low).min_elem() > 0.0 {
                sprite.region = Region::Rect(
                    [low.x, low.y, high.x - low.x, high.y - low.y].map(|it| it as u16),
                );
            }
        }
        _ => {}
    }
    ui.horizontal(|ui| {
        ui.weak(if cell.is_some() {
            "Click a cell, or drag over several."
        } else {
            "Drag a rectangle, or set a grid."
        });
        if ui.link("Whole image").clicked() {
            (sprite.region, sprite.grid) = (Region::Whole, None);
        }
    });
}

/// Each border has a line to drag.
fn pick_slices(ui: &mut Ui, picture: ImagePart, slice: &mut [u16; 4]) {
    let (response, zoom) = canvas(ui, picture, "The region");
    let (area, size) = (response.rect, picture.rect.size());
    for (side, name) in SIDES.into_iter().enumerate() {
        let (axis, is_far) = (side % 2, side >= 2);
        let (edge, inward) = if is_far {
            (area.max[axis], -zoom)
        } else {
            (area.min[axis], zoom)
        };
        let at = edge + f32::from(slice[side]) * inward;
        let line = match axis {
            0 => [pos2(at, area.top()), pos2(at, area.bottom())],
            _ => [pos2(area.left(), at), pos2(area.right(), at)],
        };
        let grip = ui.interact(
            Rect::from_points(&line).expand(4.0),
            response.id.with(side),
            Sense::drag(),
        );
        grip.widget_info(|| {
            WidgetInfo::labeled(Role::Splitter, true, format!("The {name} border"))
        });
        ui.painter().line_segment(
            line,
            (
                1.5,
                if grip.hovered() || grip.dragged() {
                    theme::AMBER
                } else {
                    theme::GREEN
                },
            ),
        );
        if let Some(pointer) = grip.interact_pointer_pos().filter(|_| grip.dragged()) {
            let most = size[axis] - f32::from(slice[(side + 2) % 4]);
            slice[side] = ((pointer[axis] - edge) / inward).round().min(most).max(0.0) as u16;
        }
        grip.on_hover_and_drag_cursor(
            [CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][axis],
        );
    }
    ui.weak("Drag the borders in. They keep their size when the rest is stretched.");
}
