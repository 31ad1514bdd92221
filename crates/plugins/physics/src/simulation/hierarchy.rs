//! Works out what an entity inherits from its ancestors: its transform, and its *carrier*, the body
//! that it is attached to.
//!
//! Most entities have few ancestors, and each query simply visits them. In a long chain that would
//! take quadratic time, so there each entity's result is cached for its children.

use glam::Vec2;
use quadrille_ecs::{Entity, Map, World};
use quadrille_space::Velocity;

use crate::body::Body;
use crate::character::Character;
use crate::geometry::Frame;

/// With more ancestors than this, an entity's answers come from its parent's.
const FEW_ANCESTORS: usize = 64;

/// The cache. It is valid only while the entities that it was asked about, and their ancestors, do
/// not change.
#[derive(Default)]
pub struct Hierarchy {
    known: Map<Entity, Inherited>,
}

#[derive(Clone, Copy)]
struct Inherited {
    depth: usize,
    carrier: Option<Entity>,
    has_velocity: bool,
    in_world: Frame,
    on_carrier: Frame,
}

impl Hierarchy {
    /// How many ancestors an entity has.
    pub fn depth(&mut self, world: &World, entity: Entity) -> usize {
        (self.cached_if_deep(world, entity)).map_or_else(
            || self_and_ancestors(world, entity).count() - 1,
            |it| it.depth,
        )
    }

    /// The nearest entity at or above this one that is a body or a character.
    pub fn carrier(&mut self, world: &World, entity: Entity) -> Option<Entity> {
        match self.cached_if_deep(world, entity) {
            Some(inherited) => inherited.carrier,
            None => self_and_ancestors(world, entity).find(|&it| is_carrier(world, it)),
        }
    }

    /// Whether the entity or an ancestor has a `Velocity`.
    pub fn has_velocity(&mut self, world: &World, entity: Entity) -> bool {
        match self.cached_if_deep(world, entity) {
            Some(inherited) => inherited.has_velocity,
            None => self_and_ancestors(world, entity).any(|it| world.has::<Velocity>(it)),
        }
    }

    /// An entity's frame in the world.
    pub fn frame(&mut self, world: &World, entity: Entity) -> Frame {
        (self.cached_if_deep(world, entity))
            .map_or_else(|| frame_within(world, None, entity), |it| it.in_world)
    }

    /// An entity's frame relative to the unscaled pose of `carrier`, which is its carrier or else
    /// itself. The result stays the same, bit for bit, when the carrier moves.
    pub fn frame_on(&mut self, world: &World, carrier: Entity, entity: Entity) -> Frame {
        if entity == carrier {
            return only_scale(self.frame(world, entity));
        }
        match self.cached_if_deep(world, entity) {
            Some(inherited) => inherited.on_carrier,
            None => only_scale(self.frame(world, carrier)).then(frame_within(
                world,
                Some(carrier),
                entity,
            )),
        }
    }

    fn cached_if_deep(&mut self, world: &World, entity: Entity) -> Option<Inherited> {
        if !self.known.contains_key(&world.tree().parent(entity)?) {
            world.tree().ancestors(entity).nth(FEW_ANCESTORS)?;
        }
        let is_unknown = |it: &Entity| !self.known.contains_key(it);
        let unknown = Vec::from_iter(self_and_ancestors(world, entity).take_while(is_unknown));
        for &link in unknown.iter().rev() {
            let above = world.tree().parent(link).map(|parent| self.known[&parent]);
            self.known.insert(link, Inherited::new(world, link, above));
        }
        Some(self.known[&entity]).filter(|it| it.depth > FEW_ANCESTORS)
    }
}

impl Inherited {
    fn new(world: &World, entity: Entity, above: Option<Self>) -> Self {
        let own = frame_of(world, entity);
        let in_world = above.map_or(own, |it| it.in_world.then(own));
        let carried = above.filter(|_| !is_carrier(world, entity));
        Self {
            depth: above.map_or(0, |it| it.depth + 1),
            carrier: carried.map_or(is_carrier(world, entity).then_some(entity), |it| it.carrier),
            has_velocity: world.has::<Velocity>(entity) || above.is_some_and(|it| it.has_velocity),
            in_world,
            on_carrier: carried.map_or(only_scale(in_world), |it| it.on_carrier.then(own)),
        }
    }
}

/// The entity, and then its ancestors.
fn self_and_ancestors(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    [entity].into_iter().chain(world.tree().ancestors(entity))
}

fn is_carrier(world: &World, entity: Entity) -> bool {
    world.has::<Body>(entity) || world.has::<Character>(entity)
}

fn only_scale(frame: Frame) -> Frame {
    Frame::new(Vec2::ZERO, 0.0, frame.scale)
}

/// An entity's frame within the ancestor `top`, or with `None` in the world.
fn frame_within(world: &World, top: Option<Entity>, entity: Entity) -> Frame {
    let between = (world.tree().ancestors(entity)).take_while(|&up| Some(up) != top);
    between.fold(frame_of(world, entity), |inner, up| {
        frame_of(world, up).then(inner)
    })
}

fn frame_of(world: &World, entity: Entity) -> Frame {
    tracing::trace!("read the frame of an entity");
    Frame::own(world, entity)
}
