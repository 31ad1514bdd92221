//! The editor's own camera for the Scene view, and the grid that it shows.

use egui::{Color32, Event, Painter, Pos2, Rect, Response, pos2};
use glam::{IVec2, Vec2};
use quadrille_draw::Viewpoint;
use quadrille_space::Pose;
use quadrille_tiles::TileGrid;

const ZOOM_RANGE: (f32, f32) = (1e-3, 1e3);

/// Far beyond any window, and still safe to tessellate.
const MAX_SCREEN_OFFSET: f32 = 1e6;

/// The least room between two lines of the grid.
const GRID_GAP: f32 = 12.0;

/// Where a click or a drag is. In the frame that ends it, the pointer may have moved on since the release.
pub fn held_at(response: &Response) -> Option<Pos2> {
    let release = |event: &Event| match *event {
        Event::PointerButton {
            pos,
            pressed: false,
            ..
        } => Some(pos),
        _ => None,
    };
    let latest = response.interact_pointer_pos()?;
    response
        .ctx
        .input(|it| {
            it.events
                .iter()
                .rev()
                .find_map(release)
                .filter(|_| !it.pointer.any_down())
        })
        .or(Some(latest))
}

#[derive(Clone, Copy)]
pub struct SceneCamera {
    pub area: Rect,
    pub center: Vec2,
    pub zoom: f32,
}

impl SceneCamera {
    /// A camera that shows the rectangle of this centre and size. It uses defaults where those are
    /// not finite.
    pub fn fitting(area: Rect, center: Vec2, size: Vec2) -> Self {
        let zoom = (Vec2::new(area.width(), area.height()) / size).min_element();
        Self {
            area,
            center: if center.is_finite() {
                center
            } else {
                Vec2::ZERO
            },
            zoom: if zoom.is_normal() {
                zoom.clamp(ZOOM_RANGE.0, ZOOM_RANGE.1)
            } else {
                1.0
            },
        }
    }

    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint::new(self.center, self.zoom)
    }

    pub fn to_screen(self, point: Vec2) -> Pos2 {
        let offset = (point - self.center) * self.zoom;
        // `max` and `min` also turn NaN into a number.
        let offset = Vec2::from_array(
            offset
                .to_array()
                .map(|it| f32::min(it.max(-MAX_SCREEN_OFFSET), MAX_SCREEN_OFFSET)),
        );
        pos2(
            self.area.center().x + offset.x,
            self.area.center().y - offset.y,
        )
    }

    pub fn to_world(self, point: Pos2) -> Vec2 {
        let offset = point - self.area.center();
        self.center + Vec2::new(offset.x, -offset.y) / self.zoom
    }

    /// The lowest and the highest of the cells that it shows of a map with this pose.
    pub fn visible_cells(&self, pose: Pose, grid: TileGrid) -> (IVec2, IVec2) {
        let corners = [
            self.area.left_top(),
            self.area.right_top(),
            self.area.left_bottom(),
            self.area.right_bottom(),
        ];
        let [a, b, c, d] = corners.map(|it| grid.cell_at(pose.to_local(self.to_world(it))));
        (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    pub fn pan(&mut self, by: egui::Vec2) {
        self.center -= Vec2::new(by.x, -by.y) / self.zoom;
    }

    /// Keeps what is under `pivot` where it is.
    pub fn zoom_by(&mut self, factor: f32, pivot: Pos2) {
        let before = self.to_world(pivot);
        self.zoom = (self.zoom * factor).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1);
        self.center += before - self.to_world(pivot);
    }

    pub fn paint_grid(&self, painter: &Painter, step: f32) {
        let step = step
            * (GRID_GAP / (step * self.zoom))
                .log2()
                .ceil()
                .max(0.0)
                .exp2();
        let first = (self.to_world(self.area.left_bottom()) / step).ceil();
        for count in 0..=(self.area.size().max_elem() / (step * self.zoom)) as u32 {
            self.paint_cross(painter, self.to_screen((first + count as f32) * step), 16);
        }
    }

    /// Two lines through a point, light beside dark so that they show on any colour.
    pub fn paint_cross(&self, painter: &Painter, point: Pos2, alpha: u8) {
        for (shift, color) in [
            (0.0, Color32::from_white_alpha(alpha)),
            (1.0, Color32::from_black_alpha(alpha)),
        ] {
            painter.vline(point.x + shift, self.area.y_range(), (1.0, color));
            painter.hline(self.area.x_range(), point.y + shift, (1.0, color));
        }
    }
}
