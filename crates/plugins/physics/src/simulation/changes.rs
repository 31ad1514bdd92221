//! Finds the entities whose components may differ from their links, so that a tick compares no others.
//!
//! The world tells what was written since it was last asked. That is not enough after a restore,
//! which brings back links from an earlier time. So a log outside the saved state notes when each
//! slot last changed, and the state remembers only when it last looked. A state that is new to the
//! log, as a loaded one is, has everything compared.

use std::sync::Arc;

use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::ComponentType;
use quadrille_space::{Anchor, AngularVelocity, Position, Rotation, Scale, Size, Velocity};
use quadrille_tiles::TileMap;

use crate::body::{Body, Continuous, Damping, GravityScale, Upright};
use crate::character::Character;
use crate::collider::{Bounce, Collider, CollisionLayers, Density, Friction, OneWay, Sensor};
use crate::joint::Joint;

const PAGE_SLOTS: usize = 256;

macro_rules! types {
    ($($ty:ty),*) => { &[$(ComponentType::of::<$ty>()),*] };
}

pub type Followed = Or<(With<Body>, With<Character>, With<Collider>, With<Joint>)>;

/// Slots, ascending.
#[derive(Clone, Default)]
pub struct Changes {
    /// Those whose bodies and joints are to be compared.
    pub bodies: Vec<usize>,
    /// Those of them whose colliders are too.
    pub colliders: Vec<usize>,
}

impl Changes {
    pub fn add(&mut self, other: Self) {
        merge(&mut self.bodies, other.bodies);
        merge(&mut self.colliders, other.colliders);
    }
}

/// Adds slots in any order to some that ascend.
pub fn merge(slots: &mut Vec<usize>, more: impl IntoIterator<Item = usize>) {
    let before = slots.len();
    slots.extend(more);
    if slots.len() > before {
        slots.sort();
        slots.dedup();
    }
}

/// A log, and how many looks at the world it had taken.
#[derive(Clone)]
pub struct Moment(Arc<()>, u64);

#[resource(name = "quadrille:_physics_changes", transient)]
#[derive(Default)]
struct ChangeLog {
    identity: Arc<()>,
    looks: u64,
    /// By page of slots. A page in which physics has never had anything is empty.
    pages: Vec<Vec<LastSeen>>,
    has_ancestors: bool,
}

/// The last look that found each of these in a slot, or 0.
#[derive(Clone, Copy, Default)]
struct LastSeen {
    body_changed: u64,
    collider_changed: u64,
    /// It was above an entity that physics follows.
    as_ancestor: u64,
}

/// What has changed since `moment`, which then becomes now. `None` if anything may have.
pub fn changes_since(world: &mut World, moment: &mut Option<Moment>) -> Option<Changes> {
    let mut log = world.remove_resource::<ChangeLog>().unwrap_or_default();
    let latest = log.look(world);
    let before = moment.replace(Moment(log.identity.clone(), log.looks));
    let before = before.filter(|it| Arc::ptr_eq(&it.0, &log.identity));
    let changes = before.map(|Moment(_, looks)| match looks + 1 == log.looks {
        true => latest,
        false => Changes {
            bodies: log.slots_where(|it| it.body_changed > looks),
            colliders: log.slots_where(|it| it.collider_changed > looks),
        },
    });
    world.insert_resource(log);
    changes
}

impl ChangeLog {
    fn slots_where(&self, is_wanted: impl Fn(&LastSeen) -> bool) -> Vec<usize> {
        let pages = self.pages.iter().enumerate();
        let slots = pages.flat_map(|(number, page)| (number * PAGE_SLOTS..).zip(page));
        slots.filter(|it| is_wanted(it.1)).map(|it| it.0).collect()
    }

    #[inline]
    fn entry(&mut self, slot: usize) -> &mut LastSeen {
        let (number, row) = (slot / PAGE_SLOTS, slot % PAGE_SLOTS);
        if self.pages.get(number).is_none_or(Vec::is_empty) {
            (self.pages).resize(self.pages.len().max(number + 1), Vec::new());
            self.pages[number].resize(PAGE_SLOTS, LastSeen::default());
        }
        &mut self.pages[number][row]
    }

    fn is_ancestor(&self, entity: Entity) -> bool {
        let page = self.pages.get(entity.slot() / PAGE_SLOTS);
        let seen = page.and_then(|page| page.get(entity.slot() % PAGE_SLOTS));
        seen.is_some_and(|it| it.as_ancestor > 0)
    }

    /// Notes what has changed since the last look, and returns that.
    fn look(&mut self, world: &mut World) -> Changes {
        let among: &[_] = match self.has_ancestors {
            true => types![Body, Character, Collider, Joint, Children],
            false => types![Body, Character, Collider, Joint],
        };
        // Between them, these are all the components that `bodies`, `colliders` and `joints` read.
        let of_bodies = types![
            Position,
            Rotation,
            Velocity,
            AngularVelocity,
            GravityScale,
            Damping,
            Upright,
            Continuous
        ];
        let of_colliders = types![
            Body,
            Character,
            Collider,
            Joint,
            Parent,
            Size,
            Anchor,
            Scale,
            TileMap,
            OneWay,
            Sensor,
            Friction,
            Bounce,
            Density,
            CollisionLayers
        ];
        let bodies = world.changed_slots("physics", of_bodies, among);
        let colliders = world.changed_slots("physics", of_colliders, among);
        let mut changes = match bodies.zip(colliders).filter(|_| self.looks > 0) {
            Some((bodies, colliders)) => Changes { bodies, colliders },
            None => {
                *self = Self::default();
                let all = world.query_ref::<Entity, Followed>();
                let colliders = all.iter().map(Entity::slot).collect();
                Changes {
                    bodies: Vec::new(),
                    colliders,
                }
            }
        };
        self.looks += 1;
        if !world.query_ref::<Entity, With<Parent>>().is_empty() {
            self.follow_hierarchy(world, &mut changes);
        }
        merge(&mut changes.bodies, changes.colliders.iter().copied());
        for &slot in &changes.bodies {
            self.entry(slot).body_changed = self.looks;
        }
        for &slot in &changes.colliders {
            self.entry(slot).collider_changed = self.looks;
        }
        changes
    }

    /// A change to an entity is one to all that is below it, and a child's place is its collider's.
    fn follow_hierarchy(&mut self, world: &World, changes: &mut Changes) {
        let (now, tree) = (self.looks, world.tree());
        let followed = world.query_ref::<Entity, Followed>();
        let with_parents = world.query_ref::<Entity, With<Parent>>();
        let matters = |log: &Self, entity| log.is_ancestor(entity) || followed.contains(entity);
        // The parents of mere sprites are no concern of physics.
        (changes.bodies).retain(|&it| world.entity_in(it).is_some_and(|it| matters(self, it)));
        let slots = changes.bodies.iter().chain(&changes.colliders);
        let entities = slots.filter_map(|&slot| world.entity_in(slot));
        let is_in_tree = |&it: &Entity| {
            self.is_ancestor(it) || with_parents.contains(it) && followed.contains(it)
        };
        let mut waiting = Vec::from_iter(entities.filter(is_in_tree));
        let mut children = Vec::new();
        while let Some(entity) = waiting.pop() {
            if std::mem::replace(&mut self.entry(entity.slot()).collider_changed, now) == now {
                continue;
            }
            children.extend(tree.parent(entity).map(|_| entity.slot()));
            for above in tree.ancestors(entity) {
                self.has_ancestors = true;
                if std::mem::replace(&mut self.entry(above.slot()).as_ancestor, now) == now {
                    break;
                }
            }
            if self.is_ancestor(entity) {
                waiting.extend(tree.children(entity).filter(|&it| matters(self, it)));
            }
        }
        merge(&mut changes.colliders, children);
    }
}
