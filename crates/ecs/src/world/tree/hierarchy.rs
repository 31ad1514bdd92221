//! Parents and their ordered children.
//!
//! Siblings form a linked list, so a child joins or leaves in constant time however many there are.

use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::world::declare::Readable;
use crate::world::reflect::{Declaration, Description};
use crate::world::{LinkHooks, World};
use quadrille_macros::data;

/// Held by each entity that has a parent. [`World::set_parent`] changes it.
#[data]
#[derive(Copy)]
pub struct Parent(Entity);

impl Parent {
    /// The parent, which is alive.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.0
    }
}

/// Held by each entity that has children, which [`Tree::children`](super::Tree::children) lists.
#[data]
#[derive(Copy)]
pub struct Children {
    pub(super) first: Entity,
    pub(super) last: Entity,
}

/// Apart from [`Parent`], so that a sibling's coming or going is no change to that.
#[data]
#[derive(Copy)]
pub struct Siblings {
    pub(super) previous: Option<Entity>,
    pub(super) next: Option<Entity>,
}

impl Readable for Parent {
    const DECLARATION: Declaration<Self> = Declaration::saved(|| "quadrille:parent");
    const DESCRIPTION: &'static Description<Self> =
        &Description::with_links(LinkHooks::on_despawn(|world, child, _| {
            world.leave_siblings(child)
        }));
}

impl Readable for Children {
    const DECLARATION: Declaration<Self> = Declaration::saved(|| "quadrille:children");
    const DESCRIPTION: &'static Description<Self> =
        &Description::with_links(LinkHooks::on_despawn(|world, parent, to_despawn| {
            to_despawn.extend(world.tree().children(parent))
        }));
}

impl Readable for Siblings {
    const DECLARATION: Declaration<Self> = Declaration::saved(|| "quadrille:siblings");
    const DESCRIPTION: &'static Description<Self> =
        &Description::with_links(LinkHooks::on_despawn(|_, _, _| {}));
}

impl World {
    /// Makes `child` the last child of `parent`, or with `None` a root. Children die with their
    /// parent.
    ///
    /// It is an error, and nothing changes, if either is not alive, if `child` would become its own
    /// ancestor, or if a new sibling has its name.
    pub fn set_parent(&mut self, child: Entity, parent: impl Into<Option<Entity>>) -> Result {
        let parent = parent.into();
        self.check_alive(child, "set the parent of")?;
        if let Some(parent) = parent {
            self.check_alive(parent, "give a child to")?;
            self.check_not_an_ancestor(child, parent)?;
        }
        self.move_name(child, parent)?;
        self.leave_siblings(child);
        match parent {
            Some(parent) => self.join_siblings(child, parent),
            None => {
                self.take_managed::<Parent>(child);
                self.take_managed::<Siblings>(child);
            }
        }
        Ok(())
    }

    fn check_not_an_ancestor(&self, child: Entity, parent: Entity) -> Result {
        let tree = self.tree();
        // A leaf is nobody's ancestor, which keeps building a deep chain linear.
        let is_ancestor =
            self.has::<Children>(child) && tree.ancestors(parent).any(|up| up == child);
        if child != parent && !is_ancestor {
            return Ok(());
        }
        let (child, parent) = (tree.label(child), tree.label(parent));
        Err(Error::new(format!(
            "cannot make entity {child} a child of {parent}: it would be its own ancestor"
        )))
    }

    fn join_siblings(&mut self, child: Entity, parent: Entity) {
        let before = self.get::<Children>(parent).copied();
        let (first, previous) = (
            before.map_or(child, |list| list.first),
            before.map(|list| list.last),
        );
        if let Some(previous) = previous.and_then(|previous| self.managed_mut::<Siblings>(previous))
        {
            previous.next = Some(child);
        }
        self.put_managed(parent, Children { first, last: child });
        self.put_managed(
            child,
            Siblings {
                previous,
                next: None,
            },
        );
        self.put_managed(child, Parent(parent));
    }

    /// Takes `child` out of its parent's list, unless the parent has just died.
    fn leave_siblings(&mut self, child: Entity) {
        let Some(parent) = self.tree().parent(child) else {
            return;
        };
        let (Some(&list), Some(&Siblings { previous, next })) =
            (self.get::<Children>(parent), self.get(child))
        else {
            return;
        };
        if let Some(previous) = previous.and_then(|previous| self.managed_mut::<Siblings>(previous))
        {
            previous.next = next;
        }
        if let Some(next) = next.and_then(|next| self.managed_mut::<Siblings>(next)) {
            next.previous = previous;
        }
        let first = if previous.is_some() {
            Some(list.first)
        } else {
            next
        };
        let last = if next.is_some() {
            Some(list.last)
        } else {
            previous
        };
        match first.zip(last) {
            Some((first, last)) => self.put_managed(parent, Children { first, last }),
            None => _ = self.take_managed::<Children>(parent),
        }
    }
}
