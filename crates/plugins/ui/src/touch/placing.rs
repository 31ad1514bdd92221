//! Says where in the window the touch controls are.

use glam::{Vec2, vec2};

use super::controls::{TouchControl, TouchControls};

/// The space inside the edge of the safe area, and between controls, in logical pixels.
const MARGIN: f32 = 20.0;
const GAP: f32 = 16.0;
/// The shortest side of a window that has room for a stick and two buttons. In a smaller window all
/// shrinks.
const ROOMY_SIDE: f32 = 360.0;
const ROW_LENGTH: usize = 2;

/// A control in its place, in logical pixels from the window's bottom left.
#[derive(Clone, Copy)]
pub(super) struct PlacedControl<'a> {
    /// Its place in the game's list.
    pub index: usize,
    pub control: &'a TouchControl,
    pub center: Vec2,
    pub radius: f32,
}

impl PlacedControl<'_> {
    /// A point from the centre, in radii.
    pub fn relative(&self, point: Vec2) -> Vec2 {
        (point - self.center) / self.radius
    }
}

/// How far the controls of one side have lined up from it.
#[derive(Clone, Copy, Default)]
struct Lineup {
    count: usize,
    /// Where the next one starts.
    next: Vec2,
    row_height: f32,
}

impl Lineup {
    /// Adds a control, and returns how far from the side it starts.
    fn add(&mut self, size: f32) -> Vec2 {
        let start = self.next;
        self.count += 1;
        self.next.x += size + GAP;
        self.row_height = self.row_height.max(size);
        if self.count.is_multiple_of(ROW_LENGTH) {
            self.next = vec2(0.0, start.y + std::mem::take(&mut self.row_height) + GAP);
        }
        start
    }
}

/// `insets` are those of the safe area, from the left, top, right and bottom.
pub(super) fn place(
    controls: &TouchControls,
    window: Vec2,
    [left, top, right, bottom]: [f32; 4],
) -> Vec<PlacedControl<'_>> {
    let (corner, safe) = (
        vec2(left, bottom),
        window - vec2(left + right, top + bottom),
    );
    if safe.min_element() <= 0.0 {
        return Vec::new();
    }
    let zoom = (window.min_element().min(safe.x) / ROOMY_SIDE).min(1.0);
    let (mut lineups, mut placed) = ([Lineup::default(); 9], Vec::new());
    for (index, control) in controls.0.iter().enumerate().filter(|it| it.1.has_place()) {
        let side = control.side.fractions();
        let inward = side.map(|fraction| if fraction == 1.0 { -1.0 } else { 1.0 });
        let lined_up = lineups[control.side as usize].add(control.size) * inward;
        let moved = (1.0 - 2.0 * side) * MARGIN + lined_up + control.offset;
        let size = (control.size * zoom).min(safe.min_element());
        let spare = safe - size;
        let within = (spare * side + moved * zoom).clamp(Vec2::ZERO, spare);
        placed.push(PlacedControl {
            index,
            control,
            center: corner + within + size / 2.0,
            radius: size / 2.0,
        });
    }
    placed
}
