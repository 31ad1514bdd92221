//! Where an entity is in the world, through all of its parents. A pose is worked out when it is
//! asked for and never stored, so it cannot be stale, and a game with no hierarchy pays nothing.

use glam::{Affine2, Vec2};
use quadrille_ecs::prelude::*;
use quadrille_math as math;

use crate::spatial::{Position, Rotation, Scale};

/// An entity's position, rotation and scale in the world. Systems get it from [`Poses`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose(Affine2);

impl From<Affine2> for Pose {
    #[inline(always)]
    fn from(transform: Affine2) -> Self {
        Self(transform)
    }
}

impl From<Pose> for Affine2 {
    #[inline(always)]
    fn from(pose: Pose) -> Self {
        pose.0
    }
}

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
        math::atan2(self.0.x_axis.y, self.0.x_axis.x)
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

    /// At this position, turned by `angle` and then stretched.
    #[inline]
    pub fn new(position: Vec2, angle: f32, scale: Option<&Scale>) -> Self {
        let right = if angle == 0.0 {
            Vec2::X
        } else {
            Rotation(angle).direction()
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
    pub fn then(&self, local: Self) -> Self {
        Self(self.0 * local.0)
    }

    /// Composes from the root down, as [`Poses::for_each`] does, so that both give the same bits.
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

type Node = (
    Entity,
    Parts<'static>,
    Option<&'static Parent>,
    Option<&'static Children>,
);

type Placed = Or<(
    With<Position>,
    With<Rotation>,
    With<Scale>,
    With<Parent>,
    With<Children>,
)>;

/// A system parameter that gives world [`Pose`]s. It reads every `Position`, `Rotation` and `Scale`,
/// so a system that also writes those takes the two in an `Either`.
#[derive(SystemParam)]
pub struct Poses<'w> {
    parts: Query<'w, Parts<'static>>,
    nodes: Query<'w, Node, Placed>,
    tree: Tree<'w>,
}

impl Poses<'_> {
    /// The pose of a living entity, in time proportional to its depth.
    pub fn get(&self, entity: Entity) -> Option<Pose> {
        Pose::through(&self.tree, entity, |entity| {
            self.parts.get(entity).map(Pose::local)
        })
    }

    /// Visits every entity that has a position, rotation, scale, parent or child, in slot order. It
    /// takes linear time however deep the trees are.
    pub fn for_each(&mut self, mut visit: impl FnMut(Entity, Pose)) {
        let mut memo = Memo::default();
        self.nodes.for_each(|(entity, parts, parent, children)| {
            let mut pose = Pose::local(parts);
            if let Some(parent) = parent.map(Parent::entity) {
                let above = memo
                    .get(parent)
                    .unwrap_or_else(|| memo.climb(self.tree, &self.parts, parent));
                pose = above.then(pose);
            }
            if children.is_some() {
                memo.set(entity, pose);
            }
            visit(entity, pose);
        });
    }
}

/// The poses of the parents met so far in one pass, by slot. It stays empty if there are none.
#[derive(Default)]
struct Memo(Vec<Option<Pose>>);

impl Memo {
    #[inline]
    fn get(&self, entity: Entity) -> Option<Pose> {
        *self.0.get(entity.slot())?
    }

    #[inline]
    fn set(&mut self, entity: Entity, pose: Pose) {
        let slot = entity.slot();
        if slot >= self.0.len() {
            self.0.resize((slot + 1).next_multiple_of(256), None);
        }
        self.0[slot] = Some(pose);
    }

    /// The pose of a parent whose slot comes after its child's. Every ancestor on the way is kept,
    /// so a pass stays linear whatever the order of the slots.
    #[cold]
    fn climb(&mut self, tree: Tree, parts: &Query<Parts<'static>>, entity: Entity) -> Pose {
        let unknown = Vec::from_iter(
            tree.ancestors(entity)
                .take_while(|&up| self.get(up).is_none()),
        );
        let mut place = |entity| {
            let local = Pose::local(parts.get(entity).unwrap_or_default());
            let above = tree.parent(entity).and_then(|parent| self.get(parent));
            let pose = above.map_or(local, |above| above.then(local));
            self.set(entity, pose);
            pose
        };
        for ancestor in unknown.into_iter().rev() {
            place(ancestor);
        }
        place(entity)
    }
}
