//! The handles on the selected entity, and the edits that dragging it or them makes.

use std::f32::consts::PI;

use egui::{CursorIcon, Painter, Pos2, Rect, StrokeKind, vec2};
use glam::Vec2;
use quadrille_app::{Pose, Position, Rotation, Scale, Size};
use quadrille_ecs::{Entity, Result, World};
use quadrille_inspect::Edit;

use super::lens::Lens;
use super::outline::{Outline, REACH};
use crate::desk::replace;
use crate::theme;

/// How far above the outline the handle for turning is.
const STALK: f32 = 24.0;

/// An outline smaller than this has no room for handles on its sides, and one of half that for any.
const ROOMY: f32 = 36.0;

const ANGLE_STEP: f32 = PI / 12.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Body,
    Turn,
    /// At these fractions of the rectangle: 0, 0.5 or 1.
    Edge(Vec2),
}

impl Handle {
    pub fn cursor(self) -> CursorIcon {
        match self {
            Self::Body => CursorIcon::Move,
            Self::Turn => CursorIcon::Grab,
            Self::Edge(Vec2 { x: 0.5, .. }) => CursorIcon::ResizeVertical,
            Self::Edge(Vec2 { y: 0.5, .. }) => CursorIcon::ResizeHorizontal,
            Self::Edge(share) if share.x == share.y => CursorIcon::ResizeNeSw,
            Self::Edge(_) => CursorIcon::ResizeNwSe,
        }
    }
}

fn handles(outline: &Outline, lens: &Lens) -> Vec<(Handle, Pos2)> {
    let at = |x, y| lens.to_screen(outline.point(Vec2::new(x, y)));
    let up = outline.pose.to_world(Vec2::Y) - outline.pose.position();
    let up = up.try_normalize().unwrap_or(Vec2::Y);
    let mut handles = vec![(Handle::Turn, at(0.5, 1.0) + vec2(up.x, -up.y) * STALK)];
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
        let is_cramped = x == 0.5 && room.x < ROOMY || y == 0.5 && room.y < ROOMY;
        if !is_cramped && room.max_element() >= ROOMY / 2.0 {
            handles.push((Handle::Edge(Vec2::new(x, y)), at(x, y)));
        }
    }
    handles
}

pub fn handle_under(outline: &Outline, lens: &Lens, pointer: Pos2) -> Option<Handle> {
    let near = handles(outline, lens)
        .into_iter()
        .find(|(_, at)| at.distance(pointer) <= REACH);
    (near.map(|(handle, _)| handle)).or(outline.is_under(lens, pointer).then_some(Handle::Body))
}

pub fn paint(painter: &Painter, outline: &Outline, lens: &Lens) {
    for (handle, at) in handles(outline, lens) {
        if handle == Handle::Turn {
            let foot = lens.to_screen(outline.point(Vec2::new(0.5, 1.0)));
            painter.line_segment([foot, at], (1.0, theme::AMBER));
            painter.circle(at, 4.5, theme::AMBER, (1.0, theme::WELL));
        } else {
            let square = Rect::from_center_size(at, vec2(7.0, 7.0));
            painter.rect(
                square,
                1,
                theme::AMBER,
                (1.0, theme::WELL),
                StrokeKind::Outside,
            );
        }
    }
    painter.circle(
        lens.to_screen(outline.pose.position()),
        2.5,
        theme::WELL,
        (1.0, theme::AMBER),
    );
}

/// A drag, with the entity as it was at the start, so that no error adds up.
pub struct Drag {
    entity: Entity,
    pub handle: Handle,
    grabbed: Vec2,
    outline: Outline,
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
        outline: Outline,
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

    /// What it takes for the entity to follow the pointer to this point of the world. `grid` is the
    /// step to snap to. Lengths are rounded to `grain`, so that a level gets no noise in its numbers.
    pub fn edits(
        &self,
        world: &World,
        pointer: Vec2,
        grid: Option<f32>,
        grain: f32,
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
                let to = self.in_parent(snapped(self.outline.pose.position() + moved));
                edits.set(
                    Position(rounded(to, if grid.is_some() { 1e-3 } else { grain })),
                    to.is_finite(),
                )?;
            }
            Handle::Turn => {
                let arm = |point| self.in_parent(point) - self.position;
                let (from, to) = (arm(self.grabbed), arm(pointer));
                let angle = self.angle + from.perp_dot(to).atan2(from.dot(to));
                let angle = grid.map_or((angle * 100.0).round() / 100.0, |_| {
                    (angle / ANGLE_STEP).round() * ANGLE_STEP
                });
                edits.set(Rotation(angle), angle.is_finite())?;
            }
            Handle::Edge(share) => {
                let to = self
                    .outline
                    .pose
                    .to_local(snapped(self.outline.point(share) + moved));
                self.resize(
                    &mut edits,
                    share,
                    to,
                    if grid.is_some() { 1e-3 } else { grain },
                )?;
            }
        }
        Ok(edits.list)
    }

    /// Takes a handle to a point of the entity's own space. A `Size` keeps its far side where it is;
    /// with none, the `Scale` changes about the position.
    fn resize(&self, edits: &mut Edits, share: Vec2, to: Vec2, grain: f32) -> Result {
        let Outline { pose, low, high } = self.outline;
        let (from, far) = (
            low + (high - low) * share,
            low + (high - low) * (1.0 - share),
        );
        let moves = share.cmpne(Vec2::splat(0.5));
        let Some(size) = self.size else {
            let factor = Vec2::select(moves & from.cmpne(Vec2::ZERO), to / from, Vec2::ONE);
            let scale = rounded(self.scale * factor.max(Vec2::splat(0.01)), 0.01);
            return edits.set(
                Scale(scale),
                scale.is_finite() && scale.abs().min_element() > 0.0,
            );
        };
        let outward = (share * 2.0 - 1.0) * size.signum();
        let length = rounded((to - far) * outward, grain).max(Vec2::splat(grain.max(0.01)));
        let new = Vec2::select(moves, length * size.signum(), size);
        let anchor = Vec2::select(size.cmpne(Vec2::ZERO), -low / size, Vec2::ZERO);
        let shift = (size - new) * (1.0 - share - anchor);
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

/// To a power of ten. Adding zero turns -0 into 0.
fn rounded(value: Vec2, grain: f32) -> Vec2 {
    let parts = grain.recip().round().max(1.0);
    (value * parts).round() / parts + 0.0
}

struct Edits<'w> {
    world: &'w World,
    entity: Entity,
    list: Vec<Edit>,
}

impl Edits<'_> {
    /// Leaves out what would change nothing.
    fn set<T>(&mut self, value: T, is_sound: bool) -> Result
    where
        T: quadrille_ecs::Component + quadrille_ecs::serde::Serialize + Default + PartialEq,
    {
        if is_sound && *self.world.get(self.entity).unwrap_or(&T::default()) != value {
            self.list.push(replace(self.entity, value)?);
        }
        Ok(())
    }
}
