//! Describes a picture of the world as a [`DrawList`], for a renderer on any thread.

mod descent;
mod interpolation;
mod list;

use glam::Vec2;
use quadrille_ecs::prelude::*;

use descent::Descent;
pub use interpolation::Teleported;
use interpolation::{Moving, shown_pose};
pub(crate) use interpolation::{forget_teleports, remember_poses};
pub use list::{DrawList, Quad};

use crate::{Anchor, Color, Pose, Size};

/// The colour behind everything, black by default. Its opacity is ignored.
#[resource(name = "quadrille:background")]
#[derive(Clone, Copy, PartialEq)]
pub struct Background(pub Color);

impl Default for Background {
    fn default() -> Self {
        Self(Color::BLACK)
    }
}

/// The picture being made. Outside the `Draw` phase it has no area, so whatever is drawn is culled.
#[resource(name = "quadrille:canvas", transient)]
#[derive(Default)]
pub struct Canvas {
    pub(crate) list: DrawList,
    /// The moment to show: 0 is before the last tick and 1 is after it.
    pub(crate) blend: f32,
}

/// A system parameter that draws, in the `Draw` phase. Later shapes cover earlier ones.
#[derive(SystemParam)]
pub struct Draw<'w> {
    canvas: ResMut<'w, Canvas>,
}

impl Draw<'_> {
    /// The width and height of the picture, in logical pixels.
    pub fn view(&self) -> Vec2 {
        self.canvas.list.view()
    }

    /// Fills the rectangle that has its bottom-left at `corner`.
    pub fn rect(&mut self, corner: Vec2, size: Vec2, color: Color) {
        self.canvas
            .list
            .push(corner, size * Vec2::X, size * Vec2::Y, color);
    }
}

type Look<'a> = (Option<&'a Size>, Option<&'a Color>, Option<&'a Anchor>);

type VisibleRoot = (Or<(With<Color>, With<Children>)>, Without<Parent>);

/// Fills the rectangle of every entity that has a size and a colour: roots in slot order, each
/// followed by its descendants.
fn draw_entities(
    mut roots: Query<(Entity, Moving, Look, Option<&Children>), VisibleRoot>,
    descendants: Query<(Moving, Look, &Parent)>,
    tree: Tree,
    mut canvas: ResMut<Canvas>,
) {
    let Canvas { list, blend } = &mut *canvas;
    let mut descent = Descent::default();
    roots.for_each(|(root, moving, look, children)| {
        let pose = shown_pose(moving, None, *blend);
        fill(list, &pose, look);
        if children.is_some() {
            descent.below(&tree, root, pose, |child, above| {
                let Some((moving, look, parent)) = descendants.get(child) else {
                    return *above;
                };
                let pose = above.then(shown_pose(moving, Some(parent), *blend));
                fill(list, &pose, look);
                pose
            });
        }
    });
}

#[inline]
fn fill(list: &mut DrawList, Pose(pose): &Pose, look: Look) {
    let (Some(size), Some(&color), anchor) = look else {
        return;
    };
    let (across, up) = (pose.x_axis * size.0.x, pose.y_axis * size.0.y);
    let anchor = anchor.map_or(Vec2::ZERO, |anchor| anchor.0);
    list.push(
        pose.translation - across * anchor.x - up * anchor.y,
        across,
        up,
        color,
    );
}

pub(crate) fn schedule() -> Result<Schedule> {
    let mut schedule = Schedule::presentation("draw");
    schedule.add(draw_entities.named("quadrille:draw_entities"))?;
    Ok(schedule)
}
