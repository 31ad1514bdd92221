//! What an entity has from its ancestors: its frame, and the body that carries it.
//!
//! Most entities have few ancestors, and each question simply visits them. In a long chain that
//! would take time in the square of its length, so there each answer is kept for the next link.

use glam::Vec2;
use quadrille_app::Velocity;
use quadrille_ecs::{Entity, Map, World};

use crate::geometry::Frame;
use crate::{Body, Character};

/// With more ancestors than this, an entity's answers come from its parent's.
const FEW_ANCESTORS: usize = 64;

/// It holds only while the entities that it was asked about, and their ancestors, stay as they are.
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
        (self.if_deep(world, entity)).map_or_else(|| line(world, entity).count() - 1, |it| it.depth)
    }

    /// The nearest entity at or above this one that is a body or a character.
    pub fn carrier(&mut self, world: &World, entity: Entity) -> Option<Entity> {
        match self.if_deep(world, entity) {
            Some(inherited) => inherited.carrier,
            None => line(world, entity).find(|&it| is_carrier(world, it)),
        }
    }

    /// Whether the entity or an ancestor has a `Velocity`.
    pub fn has_velocity(&mut self, world: &World, entity: Entity) -> bool {
        match self.if_deep(world, entity) {
            Some(inherited) => inherited.has_velocity,
            None => line(world, entity).any(|it| world.has::<Velocity>(it)),
        }
    }

    /// An entity's frame in the world.
    pub fn frame(&mut self, world: &World, entity: Entity) -> Frame {
        (self.if_deep(world, entity)).map_or_else(|| below(world, None, entity), |it| it.in_world)
    }

    /// An entity's frame from the rigid pose of `carrier`, which is its carrier or else itself. It
    /// does not change by so much as a bit when the carrier moves.
    pub fn frame_on(&mut self, world: &World, carrier: Entity, entity: Entity) -> Frame {
        if entity == carrier {
            return only_scale(self.frame(world, entity));
        }
        match self.if_deep(world, entity) {
            Some(inherited) => inherited.on_carrier,
            None => {
                only_scale(self.frame(world, carrier)).then(below(world, Some(carrier), entity))
            }
        }
    }

    fn if_deep(&mut self, world: &World, entity: Entity) -> Option<Inherited> {
        if !self.known.contains_key(&world.tree().parent(entity)?) {
            world.tree().ancestors(entity).nth(FEW_ANCESTORS)?;
        }
        let is_unknown = |it: &Entity| !self.known.contains_key(it);
        let unknown = Vec::from_iter(line(world, entity).take_while(is_unknown));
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
fn line(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    [entity].into_iter().chain(world.tree().ancestors(entity))
}

fn is_carrier(world: &World, entity: Entity) -> bool {
    world.has::<Body>(entity) || world.has::<Character>(entity)
}

fn only_scale(frame: Frame) -> Frame {
    Frame::new(Vec2::ZERO, 0.0, frame.scale)
}

/// An entity's frame within the ancestor `top`, or with `None` in the world.
fn below(world: &World, top: Option<Entity>, entity: Entity) -> Frame {
    let between = (world.tree().ancestors(entity)).take_while(|&up| Some(up) != top);
    between.fold(frame_of(world, entity), |inner, up| {
        frame_of(world, up).then(inner)
    })
}

fn frame_of(world: &World, entity: Entity) -> Frame {
    tracing::trace!("read the frame of an entity");
    Frame::own(world, entity)
}
