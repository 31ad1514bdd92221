//! The move, rotate and resize handles of the selected entity, and the edits that dragging them
//! makes.

use std::f32::consts::PI;

use egui::{CursorIcon, Painter, Pos2, Rect, StrokeKind, vec2};
use glam::Vec2;
use quadrille_ecs::{Entity, Result, World};
use quadrille_edit::Edit;
use quadrille_space::{Pose, Position, Rotation, Scale, Size};

use crate::camera::SceneCamera;
use crate::outline::{EntityOutline, HIT_RADIUS};
use quadrille_editor_kit::theme;

/// How far above the outline the rotate handle is.
const ROTATE_HANDLE_OFFSET: f32 = 24.0;

/// A side shorter than this gets no handle in its middle. An outline under half this size gets no
/// resize handles at all.
const MIN_SIZE_FOR_HANDLES: f32 = 36.0;

const ANGLE_STEP: f32 = PI / 12.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Body,
    Rotate,
    /// At these fractions of the rectangle: 0, 0.5 or 1.
    Edge(Vec2),
}

impl Handle {
    pub fn cursor(self) -> CursorIcon {
        match self {
            Self::Body => CursorIcon::Move,
            Self::Rotate => CursorIcon::Grab,
            Self::Edge(Vec2 { x: 0.5, .. }) => CursorIcon::ResizeVertical,
            Self::Edge(Vec2 { y: 0.5, .. }) => CursorIcon::ResizeHorizontal,
            Self::Edge(fraction) if fraction.x == fraction.y => CursorIcon::ResizeNeSw,
            Self::Edge(_) => CursorIcon::ResizeNwSe,
        }
    }
}

fn handles(outline: &EntityOutline, camera: &SceneCamera) -> Vec<(Handle, Pos2)> {
    let at = |x, y| camera.to_screen(outline.point(Vec2::new(x, y)));
    let up = outline.pose.to_world(Vec2::Y) - outline.pose.position();
    let up = up.try_normalize().unwrap_or(Vec2::Y);
    let mut handles = vec![(
        Handle::Rotate,
        at(0.5, 1.0) + vec2(up.x, -up.y) * ROTATE_HANDLE_OFFSET,
    )];
    let room = Vec2::new(
        at(0.0, 0.0).distance(at(1.0, 0.0)),
        at(0.0, 0.0).distance(at(0.0, 1.0)),
    );
    for (x, y) in [
        (0.0, 0.0),
        (1.0, 0.0),
        (1.0, 1.0),
        (0.0, 1.0),
        (0.5, 0.0),
        (1.0, 0.5),
        (0.5, 1.0),
        (0.0, 0.5),
    ] {
        let is_cramped =
            x == 0.5 && room.x < MIN_SIZE_FOR_HANDLES || y == 0.5 && room.y < MIN_SIZE_FOR_HANDLES;
        if !is_cramped && room.max_element() >= MIN_SIZE_FOR_HANDLES / 2.0 {
            handles.push((Handle::Edge(Vec2::new(x, y)), at(x, y)));
        }
    }
    handles
}

pub fn handle_under(
    outline: &EntityOutline,
    camera: &SceneCamera,
    pointer: Pos2,
) -> Option<Handle> {
    let near = handles(outline, camera)
        .into_iter()
        .find(|(_, at)| at.distance(pointer) <= HIT_RADIUS);
    (near.map(|(handle, _)| handle)).or(outline.is_under(camera, pointer).then_some(Handle::Body))
}

pub fn paint(painter: &Painter, outline: &EntityOutline, camera: &SceneCamera) {
    for (handle, at) in handles(outline, camera) {
        if handle == Handle::Rotate {
            let foot = camera.to_screen(outline.point(Vec2::new(0.5, 1.0)));
            painter.line_segment([foot, at], (1.0, theme::AMBER));
            painter.circle(at, 4.5, theme::AMBER, (1.0, theme::SUNKEN));
        } else {
            let square = Rect::from_center_size(at, vec2(7.0, 7.0));
            painter.rect(
                square,
                1,
                theme::AMBER,
                (1.0, theme::SUNKEN),
                StrokeKind::Outside,
            );
        }
    }
    painter.circle(
        camera.to_screen(outline.pose.position()),
        2.5,
        theme::SUNKEN,
        (1.0, theme::AMBER),
    );
}

/// A drag in progress. It keeps the entity's starting state, so that rounding errors do not add up.
pub struct Drag {
    entity: Entity,
    pub handle: Handle,
    grabbed: Vec2,
    outline: EntityOutline,
    parent: Option<Pose>,
    position: Vec2,
    angle: f32,
    scale: Vec2,
    size: Option<Vec2>,
}

impl Drag {
    pub fn begin(
        world: &World,
        entity: Entity,
        outline: EntityOutline,
        handle: Handle,
        grabbed: Vec2,
    ) -> Self {
        Self {
            entity,
            handle,
            grabbed,
            outline,
            parent: world
                .tree()
                .parent(entity)
                .and_then(|parent| Pose::of(world, parent)),
            position: world.get::<Position>(entity).map_or(Vec2::ZERO, |it| it.0),
            angle: world.get::<Rotation>(entity).map_or(0.0, |it| it.0),
            scale: world.get::<Scale>(entity).map_or(Vec2::ONE, |it| it.0),
            size: world.get::<Size>(entity).map(|it| it.0),
        }
    }

    /// Where the pointer would be if it had moved the entity's position onto the grid. Every entity of a
    /// selection follows that, and so they keep their distances.
    pub fn on_grid(&self, pointer: Vec2, step: f32) -> Vec2 {
        let position = self.outline.pose.position();
        ((position + pointer - self.grabbed) / step).round() * step - position + self.grabbed
    }

    /// The edits that make the entity follow the pointer to this point of the world. `grid` is the
    /// step to snap to. Lengths are rounded to `precision`, so that saved levels have short
    /// numbers.
    pub fn edits(
        &self,
        world: &World,
        pointer: Vec2,
        grid: Option<f32>,
        precision: f32,
    ) -> Result<Vec<Edit>> {
        let snapped = |point: Vec2| grid.map_or(point, |step| (point / step).round() * step);
        let moved = pointer - self.grabbed;
        let mut edits = Edits {
            world,
            entity: self.entity,
            list: Vec::new(),
        };
        match self.handle {
            Handle::Body => {
                let to = self.in_parent(self.outline.pose.position() + moved);
                edits.set(
                    Position(rounded(to, if grid.is_some() { 1e-3 } else { precision })),
                    to.is_finite(),
                )?;
            }
            Handle::Rotate => {
                let arm = |point| self.in_parent(point) - self.position;
                let (from, to) = (arm(self.grabbed), arm(pointer));
                let angle = self.angle + from.perp_dot(to).atan2(from.dot(to));
                let angle = grid.map_or((angle * 100.0).round() / 100.0, |_| {
                    (angle / ANGLE_STEP).round() * ANGLE_STEP
                });
                edits.set(Rotation(angle), angle.is_finite())?;
            }
            Handle::Edge(fraction) => {
                let to = self
                    .outline
                    .pose
                    .to_local(snapped(self.outline.point(fraction) + moved));
                self.resize(
                    &mut edits,
                    fraction,
                    to,
                    if grid.is_some() { 1e-3 } else { precision },
                )?;
            }
        }
        Ok(edits.list)
    }

    /// Moves a resize handle to a point in the entity's own space. With a `Size`, the opposite side
    /// stays where it is. Without one, the `Scale` changes about the position.
    fn resize(&self, edits: &mut Edits, fraction: Vec2, to: Vec2, precision: f32) -> Result {
        let EntityOutline { pose, low, high } = self.outline;
        let (from, far) = (
            low + (high - low) * fraction,
            low + (high - low) * (1.0 - fraction),
        );
        let moves = fraction.cmpne(Vec2::splat(0.5));
        let Some(size) = self.size else {
            let factor = Vec2::select(moves & from.cmpne(Vec2::ZERO), to / from, Vec2::ONE);
            let scale = rounded(self.scale * factor.max(Vec2::splat(0.01)), 0.01);
            return edits.set(
                Scale(scale),
                scale.is_finite() && scale.abs().min_element() > 0.0,
            );
        };
        let outward = (fraction * 2.0 - 1.0) * size.signum();
        let length = rounded((to - far) * outward, precision).max(Vec2::splat(precision.max(0.01)));
        let new = Vec2::select(moves, length * size.signum(), size);
        let anchor = Vec2::select(size.cmpne(Vec2::ZERO), -low / size, Vec2::ZERO);
        let shift = (size - new) * (1.0 - fraction - anchor);
        let position = match shift == Vec2::ZERO {
            true => self.position,
            false => rounded(self.in_parent(pose.to_world(shift)), 1e-3),
        };
        edits.set(Size(new), new.is_finite())?;
        edits.set(Position(position), position.is_finite())
    }

    fn in_parent(&self, point: Vec2) -> Vec2 {
        self.parent.map_or(point, |parent| parent.to_local(point))
    }
}

/// Rounds to `precision`, a power of ten. Adding zero turns -0 into 0.
pub fn rounded(value: Vec2, precision: f32) -> Vec2 {
    let parts = precision.recip().round().max(1.0);
    (value * parts).round() / parts + 0.0
}

struct Edits<'w> {
    world: &'w World,
    entity: Entity,
    list: Vec<Edit>,
}

impl Edits<'_> {
    /// Leaves out what would change nothing.
    fn set<T>(&mut self, value: T, is_valid: bool) -> Result
    where
        T: quadrille_ecs::Component + quadrille_ecs::serde::Serialize + Default + PartialEq,
    {
        if is_valid && *self.world.get(self.entity).unwrap_or(&T::default()) != value {
            self.list.push(Edit::replace(self.entity, value)?);
        }
        Ok(())
    }
}
