//! A widget in its place on the screen, and where its parts are.

use glam::{Vec2, vec2};
use quadrille_ecs::Entity;

use crate::style::ROW_HEIGHT;
use crate::widgets::WidgetKind;

/// A rectangle of screen space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct UiRect {
    /// Its bottom left.
    pub corner: Vec2,
    /// Its width and height.
    pub size: Vec2,
}

impl UiRect {
    /// From its bottom left.
    pub const fn new(corner: Vec2, size: Vec2) -> Self {
        Self { corner, size }
    }

    /// From its middle.
    pub fn about(middle: Vec2, size: Vec2) -> Self {
        Self::new(middle - size / 2.0, size)
    }

    /// The opposite of its corner.
    pub fn top_right(self) -> Vec2 {
        self.corner + self.size
    }

    /// Its middle.
    pub fn middle(self) -> Vec2 {
        self.corner + self.size / 2.0
    }

    /// Whether a point is in it.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.corner).all() && point.cmplt(self.top_right()).all()
    }

    /// Smaller by this much on every side.
    pub fn inset(self, by: Vec2) -> Self {
        Self::new(self.corner + by, self.size - 2.0 * by)
    }

    /// The part that is in both.
    pub fn intersection(self, other: Self) -> Self {
        let corner = self.corner.max(other.corner);
        Self::new(
            corner,
            (self.top_right().min(other.top_right()) - corner).max(Vec2::ZERO),
        )
    }

    /// Whether it has no area.
    pub fn is_empty(self) -> bool {
        !self.size.cmpgt(Vec2::ZERO).all()
    }

    /// The strip between two distances from the side at which a line starts.
    pub fn between(self, from: f32, to: f32, is_mirrored: bool) -> Self {
        let left = if is_mirrored { self.size.x - to } else { from };
        Self::new(self.corner + vec2(left, 0.0), self.size.with_x(to - from))
    }

    /// The strip of this height along its top.
    pub fn top(self, height: f32) -> Self {
        Self::new(
            self.corner + vec2(0.0, self.size.y - height),
            self.size.with_y(height),
        )
    }
}

/// Its parent, its scope and its scroller are places in the list of all that are shown.
#[derive(Clone, Copy, Debug)]
pub struct PlacedWidget {
    /// The widget.
    pub entity: Entity,
    /// Which it is.
    pub kind: WidgetKind,
    /// Where it is on the screen.
    pub rect: UiRect,
    /// The UI's scale, and less in a menu that has shrunk to fit.
    pub zoom: f32,
    /// The size of text that it was laid out for, before the zoom.
    pub unit: f32,
    /// At the left, the top, the right and the bottom, after the zoom.
    pub padding: [f32; 4],
    /// Where its text lies, from 0 for the left to 1 for the right.
    pub align: f32,
    /// That of its top widget.
    pub layer: i32,
    /// The widget that it is in.
    pub parent: Option<usize>,
    /// The nearest menu or dialog, which may be itself.
    pub scope: Option<usize>,
    /// Its number, if it is one of a menu's rows.
    pub row: Option<usize>,
    /// The nearest widget above it that scrolls.
    pub scroller: Option<usize>,
    /// What that leaves of the screen.
    pub clip: Option<UiRect>,
    /// For a list, the distance from one line of rows to the next, before the zoom.
    pub row_step: f32,
    /// Whether it has a `Scroll`.
    pub scrolls: bool,
    /// If it scrolls itself: how far it has, before the zoom.
    pub scrolled: Vec2,
    /// How far it can.
    pub overflow: Vec2,
    /// The only player who may work it.
    pub player: Option<usize>,
    /// Whether it runs from right to left.
    pub is_mirrored: bool,
    /// Whether it or what it is in is disabled.
    pub is_disabled: bool,
    /// Whether a player can work it.
    pub is_interactive: bool,
    /// Whether keys can bring the focus to it. They cannot to what is only docked in a menu's row.
    pub takes_focus: bool,
    /// Whether it can be picked up.
    pub is_draggable: bool,
}

impl PlacedWidget {
    /// The part that can be seen.
    pub fn visible(&self) -> UiRect {
        self.clip
            .map_or(self.rect, |clip| clip.intersection(self.rect))
    }

    /// Whether a point is in the part that can be seen.
    pub fn contains(&self, point: Vec2) -> bool {
        self.rect.contains(point) && self.clip.is_none_or(|clip| clip.contains(point))
    }

    /// For each axis, which way on the screen more of its content lies.
    pub fn scroll_direction(&self) -> Vec2 {
        vec2(if self.is_mirrored { -1.0 } else { 1.0 }, -1.0)
    }

    /// The part that is worked. For tabs it is their row of titles.
    pub fn face(&self) -> UiRect {
        match self.kind {
            WidgetKind::Tabs => self.rect.top(self.unit * ROW_HEIGHT * self.zoom),
            _ => self.rect,
        }
    }

    /// The x of a slider's least value, and that of its greatest.
    pub fn track(&self, has_caption: bool) -> (f32, f32) {
        let (UiRect { corner, size }, inset) = (self.rect, self.rect.size.y * 0.45);
        let start = if has_caption { size.x * 0.45 } else { inset };
        match self.is_mirrored {
            true => (corner.x + size.x - start, corner.x + inset),
            false => (corner.x + start, corner.x + size.x - inset),
        }
    }

    /// The part of a drop-down that shows its option.
    pub fn field(&self, has_caption: bool) -> UiRect {
        let start = if has_caption {
            self.rect.size.x * 0.42
        } else {
            0.0
        };
        self.rect.between(start, self.rect.size.x, self.is_mirrored)
    }

    /// Where a text field's text goes.
    pub fn inside(&self) -> UiRect {
        self.rect.inset(vec2(self.rect.size.y * 0.35, 0.0))
    }

    /// One of `count` tabs.
    pub fn tab(&self, index: usize, count: usize) -> UiRect {
        let width = self.rect.size.x / count.max(1) as f32;
        self.face().between(
            width * index as f32,
            width * (index + 1) as f32,
            self.is_mirrored,
        )
    }

    /// The part that shows how far it has scrolled along an axis, 0 or 1, and how far that can travel.
    pub fn thumb(&self, axis: usize) -> Option<(UiRect, f32)> {
        let (size, overflow) = (self.rect.size, self.overflow[axis] * self.zoom);
        let length = (size[axis] * size[axis] / (size[axis] + overflow))
            .max(size[axis].min(24.0 * self.zoom));
        let (travel, width) = (size[axis] - length, SCROLL_BAR * self.zoom);
        let start = travel * self.scrolled[axis] / self.overflow[axis];
        let rect = match axis {
            0 => UiRect::new(self.rect.corner, size.with_y(width)).between(
                start,
                start + length,
                self.is_mirrored,
            ),
            _ => UiRect::new(
                self.rect.corner + Vec2::Y * (travel - start),
                size.with_y(length),
            )
            .between(size.x - width, size.x, self.is_mirrored),
        };
        (overflow > 0.0).then_some((rect, travel))
    }
}

/// The width of a scroll bar.
pub(super) const SCROLL_BAR: f32 = 10.0;
const MOST_OPTIONS_SHOWN: usize = 8;

/// The list that a drop-down opens.
pub struct Popup {
    /// Where it is on the screen.
    pub rect: UiRect,
    /// The height of an option.
    pub row_height: f32,
    /// How many options it shows at once.
    pub shown: usize,
}

impl Popup {
    /// It opens downward unless there is more room above, and it is needed.
    pub fn of(field: UiRect, options: usize, view: Vec2) -> Self {
        let (row_height, [below, above]) = (
            field.size.y * 0.85,
            [field.corner.y, view.y - field.top_right().y],
        );
        let wanted = options.clamp(1, MOST_OPTIONS_SHOWN);
        let is_above = below < wanted as f32 * row_height && above > below;
        let shown = wanted
            .min((if is_above { above } else { below } / row_height) as usize)
            .max(1);
        let size = field.size.with_y(shown as f32 * row_height);
        let corner = field.corner + Vec2::Y * if is_above { field.size.y } else { -size.y };
        Self {
            rect: UiRect::new(corner, size),
            row_height,
            shown,
        }
    }

    /// Of the rows that it shows, from the top.
    pub fn row(&self, index: usize) -> UiRect {
        let top = self.rect.top(self.row_height);
        UiRect::new(
            top.corner - Vec2::Y * self.row_height * index as f32,
            top.size,
        )
    }

    /// Which of those has a point in it.
    pub fn row_at(&self, point: Vec2) -> Option<usize> {
        (0..self.shown).find(|&index| self.row(index).contains(point))
    }
}
