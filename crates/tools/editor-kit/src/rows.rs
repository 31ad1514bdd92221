//! A virtual list, which lays out only its visible rows, and functions that paint rows. It scrolls
//! in rows, because an `f32` of pixels cannot tell one row from the next in a list of millions.

use std::ops::Range;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Id, Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo};
use egui::{pos2, vec2};

use crate::theme::{self, ROW};

const BAR_WIDTH: f32 = 10.0;
const MIN_THUMB_LENGTH: f32 = 24.0;

/// How far a list is scrolled.
#[derive(Default)]
pub struct VirtualList {
    /// The row at the top, with the fraction of it that is scrolled out of sight.
    top: f64,
    wanted: Option<usize>,
}

/// The visible rows, and a `Ui` that is clipped to them.
pub struct VisibleRows {
    /// Where to paint them.
    pub ui: Ui,
    /// Their numbers.
    pub rows: Range<usize>,
    first: Rect,
}

impl VisibleRows {
    /// Where a visible row is.
    pub fn rect_of(&self, row: usize) -> Rect {
        self.first
            .translate(vec2(0.0, (row - self.rows.start) as f32 * ROW))
    }
}

impl VirtualList {
    /// Scrolls to a row, unless it is visible already.
    pub fn reveal(&mut self, row: Option<usize>) {
        self.wanted = row;
    }

    /// Takes the rest of `ui` for a list of `len` rows.
    pub fn show(&mut self, ui: &mut Ui, len: usize) -> VisibleRows {
        let (area, _) =
            ui.allocate_exact_size(ui.available_size().max(vec2(1.0, 1.0)), Sense::hover());
        let room = f64::from(area.height() / ROW);
        let last_top = (len as f64 - room).max(0.0);
        if let Some(row) = self.wanted.take().map(|row| row as f64)
            && !(self.top..=self.top + room - 1.0).contains(&row)
        {
            self.top = (row - room / 2.0).round();
        }
        if ui.rect_contains_pointer(area) {
            self.top -= f64::from(ui.input(|input| input.smooth_scroll_delta().y) / ROW);
        }
        // In a table that is wider than its panel, the bar stays at the edge of the panel.
        let mut list = area.intersect(ui.clip_rect());
        self.top = self.top.clamp(0.0, last_top);
        if last_top > 0.0 {
            let bar = list.with_min_x(list.right() - BAR_WIDTH);
            list.max.x = bar.left();
            self.scroll_bar(ui, bar, room / len as f64, last_top);
        }
        let corner = pos2(area.left(), area.top() - self.top.fract() as f32 * ROW);
        let mut inside = ui.new_child(UiBuilder::new().max_rect(area));
        inside.shrink_clip_rect(list);
        VisibleRows {
            ui: inside,
            rows: self.top as usize..len.min((self.top + room).ceil() as usize),
            first: Rect::from_min_max(corner, pos2(list.right(), corner.y + ROW)),
        }
    }

    fn scroll_bar(&mut self, ui: &Ui, bar: Rect, share: f64, last_top: f64) {
        let response = ui.interact(
            bar,
            ui.make_persistent_id("bar"),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, "Scroll"));
        let length = (bar.height() * share as f32)
            .max(MIN_THUMB_LENGTH)
            .min(bar.height());
        let travel = (bar.height() - length).max(1.0);
        let thumb_at = |top: f64| {
            let corner = pos2(bar.left(), bar.top() + travel * (top / last_top) as f32);
            Rect::from_min_size(corner, vec2(BAR_WIDTH, length))
        };
        if let Some(pointer) = response.interact_pointer_pos() {
            let thumb = thumb_at(self.top);
            let is_new = ui.input(|input| input.pointer.any_pressed());
            let moved = match is_new && !thumb.contains(pointer) {
                true => pointer.y - thumb.center().y,
                false => response.drag_delta().y,
            };
            self.top = (self.top + f64::from(moved / travel) * last_top).clamp(0.0, last_top);
        }
        let is_lit = response.hovered() || response.dragged();
        let color = if is_lit { theme::WEAK } else { theme::LINE };
        ui.painter()
            .rect_filled(thumb_at(self.top).shrink2(vec2(2.0, 0.0)), 3, color);
    }
}

/// A row that can be selected, with its background and without its text.
pub fn selectable(ui: &Ui, rect: Rect, id: Id, name: &str, is_selected: bool) -> Response {
    let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, name));
    if is_selected || response.hovered() {
        let fill = if is_selected {
            theme::SELECTED
        } else {
            theme::RAISED
        };
        ui.painter().rect_filled(rect, 3, fill);
    }
    response
}

/// Paints text in a cell, with an ellipsis if it does not fit, and returns the x at which it ends.
pub fn paint_text(ui: &Ui, cell: Rect, text: &str, color: Color32) -> f32 {
    paint(ui, cell, text, theme::body(), color)
}

/// [`paint_text`], in the font for values.
pub fn paint_monospace(ui: &Ui, cell: Rect, text: &str, color: Color32) {
    paint(ui, cell, text, theme::monospace(), color);
}

fn paint(ui: &Ui, cell: Rect, text: &str, font: FontId, color: Color32) -> f32 {
    let mut job = LayoutJob::simple_singleline(theme::truncated(text), font, color);
    job.wrap = TextWrapping::truncate_at_width(cell.width().max(0.0));
    let (painter, galley) = (ui.painter_at(cell), ui.painter().layout_job(job));
    let rect = Align2::LEFT_CENTER.anchor_size(cell.left_center(), galley.size());
    painter.galley(rect.min, galley, color);
    rect.right()
}
