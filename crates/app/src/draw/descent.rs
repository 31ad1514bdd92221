//! The order in which a tree is drawn: each parent, then its children.

use quadrille_ecs::{Entity, Tree};

use crate::Pose;

/// A walk down a tree, with a stack on the heap so that depth is no danger.
#[derive(Default)]
pub(super) struct Descent {
    /// Entities to visit, last first, each with its parent's pose.
    waiting: Vec<(Entity, Pose)>,
}

impl Descent {
    /// Calls `place` with each descendant of `root` and its parent's pose, parents before their
    /// children and those in order. `place` returns the descendant's own pose.
    pub(super) fn below(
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
