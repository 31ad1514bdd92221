//! Where an entity is in the world, through all of its parents. A pose is worked out when it is
//! asked for and never stored, so it cannot be stale, and a game with no hierarchy pays nothing.

use glam::{Affine2, Vec2};
use quadrille_ecs::prelude::*;

use crate::{Position, Rotation, Scale};

/// An entity's position, rotation and scale in the world. Systems get it from [`Poses`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose(pub(crate) Affine2);

impl Pose {
    /// The pose of a living entity. A missing `Position`, `Rotation` or `Scale` changes nothing.
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        let parts = |entity| {
            world
                .contains(entity)
                .then(|| (world.get(entity), world.get(entity), world.get(entity)))
        };
        Self::through(&world.tree(), entity, |entity| {
            parts(entity).map(Self::local)
        })
    }

    /// The point in the world at which the entity's `Position` puts it.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.0.translation
    }

    /// The direction of the entity's own x axis, in radians from -π to π.
    pub fn rotation(&self) -> f32 {
        self.0.x_axis.to_angle()
    }

    /// How much the entity's own axes are stretched. A mirrored pose has a negative y.
    pub fn scale(&self) -> Vec2 {
        let mirror = self.0.matrix2.determinant().signum();
        Vec2::new(self.0.x_axis.length(), self.0.y_axis.length() * mirror)
    }

    /// Where a child with this `Position` would be in the world.
    #[inline]
    pub fn to_world(&self, local: Vec2) -> Vec2 {
        self.0.transform_point2(local)
    }

    /// The `Position` that puts a child at this point of the world. It is not finite if a scale is 0.
    pub fn to_local(&self, world: Vec2) -> Vec2 {
        self.0.inverse().transform_point2(world)
    }

    #[inline]
    pub(crate) fn new(position: Vec2, angle: f32, scale: Option<&Scale>) -> Self {
        let right = if angle == 0.0 {
            Vec2::X
        } else {
            Vec2::from_angle(angle)
        };
        let scale = scale.map_or(Vec2::ONE, |scale| scale.0);
        Self(Affine2::from_cols(
            right * scale.x,
            right.perp() * scale.y,
            position,
        ))
    }

    #[inline]
    fn local((position, rotation, scale): Parts) -> Self {
        let position = position.map_or(Vec2::ZERO, |position| position.0);
        Self::new(position, rotation.map_or(0.0, |rotation| rotation.0), scale)
    }

    /// The pose of a child whose own, relative to this one, is `local`.
    #[inline]
    pub(crate) fn then(&self, local: Self) -> Self {
        Self(self.0 * local.0)
    }

    /// Composes from the root down, as [`Descent`] does, so that both give the same bits.
    fn through(
        tree: &Tree,
        entity: Entity,
        local: impl Fn(Entity) -> Option<Self>,
    ) -> Option<Self> {
        let own = local(entity)?;
        let ancestors = Vec::from_iter(tree.ancestors(entity).filter_map(local));
        ancestors
            .into_iter()
            .rev()
            .chain([own])
            .reduce(|parent, child| parent.then(child))
    }
}

type Parts<'a> = (
    Option<&'a Position>,
    Option<&'a Rotation>,
    Option<&'a Scale>,
);

type Root = (Entity, Parts<'static>, Option<&'static Children>);

type Placed = Or<(With<Position>, With<Rotation>, With<Scale>, With<Children>)>;

/// A system parameter that gives world [`Pose`]s. It reads every `Position`, `Rotation` and `Scale`,
/// so a system that also writes those takes the two in an `Either`.
#[derive(SystemParam)]
pub struct Poses<'w> {
    parts: Query<'w, Parts<'static>>,
    roots: Query<'w, Root, (Placed, Without<Parent>)>,
    tree: Tree<'w>,
}

impl Poses<'_> {
    /// The pose of a living entity, in time proportional to its depth.
    pub fn get(&self, entity: Entity) -> Option<Pose> {
        Pose::through(&self.tree, entity, |entity| {
            self.parts.get(entity).map(Pose::local)
        })
    }

    /// Visits every entity that has a position, rotation, scale, parent or child, in one pass: roots
    /// in slot order, each followed by its descendants.
    pub fn for_each(&mut self, mut visit: impl FnMut(Entity, Pose)) {
        let mut descent = Descent::default();
        self.roots.for_each(|(root, parts, children)| {
            let pose = Pose::local(parts);
            visit(root, pose);
            if children.is_some() {
                descent.below(&self.tree, root, pose, |child, parent| {
                    let pose = parent.then(Pose::local(self.parts.get(child).unwrap_or_default()));
                    visit(child, pose);
                    pose
                });
            }
        });
    }
}

/// A walk down a tree, with a stack on the heap so that depth is no danger.
#[derive(Default)]
pub(crate) struct Descent {
    /// Entities to visit, last first, each with its parent's pose.
    waiting: Vec<(Entity, Pose)>,
}

impl Descent {
    /// Calls `place` with each descendant of `root` and its parent's pose, parents before their
    /// children and those in order. `place` returns the descendant's own pose.
    pub(crate) fn below(
        &mut self,
        tree: &Tree,
        root: Entity,
        pose: Pose,
        mut place: impl FnMut(Entity, &Pose) -> Pose,
    ) {
        let mut placed = Some((root, pose));
        while let Some((parent, pose)) = placed {
            let first = self.waiting.len();
            self.waiting
                .extend(tree.children(parent).map(|child| (child, pose)));
            self.waiting[first..].reverse();
            placed = self
                .waiting
                .pop()
                .map(|(child, parent)| (child, place(child, &parent)));
        }
    }
}
