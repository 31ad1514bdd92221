//! Names for entities that outlast their ids, and which steps the world has been through.
//!
//! An id can change when a despawn is undone, and after a rewind it can come to be another
//! entity's. So steps hold handles, and what those stand for goes back and forth with the snapshots.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicU32, Ordering};

use quadrille_app::Game;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, World};

/// An entity that an edit has touched.
pub(crate) type Handle = u32;

/// For each handle to an entity that no edit made, its id when it was first touched.
pub(super) type Found = HashMap<Handle, Entity>;

#[derive(Clone, Default)]
struct Timeline {
    applied: HashSet<u64>,
    entities: HashMap<Handle, Entity>,
    handles: HashMap<Entity, Handle>,
}

pub(super) fn handle_of(game: &Game, entity: Entity) -> Option<Handle> {
    game.edit_notes::<Timeline>()?.handles.get(&entity).copied()
}

pub(super) fn entities(game: &Game) -> HashMap<Handle, Entity> {
    let timeline = game.edit_notes::<Timeline>();
    timeline.map(|it| it.entities.clone()).unwrap_or_default()
}

/// The timeline while it is being changed.
pub(crate) struct Ledger<'a> {
    timeline: Timeline,
    found: &'a mut Found,
}

impl<'a> Ledger<'a> {
    pub(super) fn open(game: &Game, found: &'a mut Found) -> Self {
        let timeline = game.edit_notes::<Timeline>().cloned().unwrap_or_default();
        Ledger { timeline, found }
    }

    pub(super) fn close(self, game: &mut Game) {
        game.note_edits(self.timeline);
    }

    /// Says whether that is news.
    pub(super) fn set_applied(&mut self, step: u64, is_applied: bool) -> bool {
        match is_applied {
            true => self.timeline.applied.insert(step),
            false => self.timeline.applied.remove(&step),
        }
    }

    pub fn known_handle(&self, entity: Entity) -> Option<Handle> {
        self.timeline.handles.get(&entity).copied()
    }

    pub fn handle(&mut self, entity: Entity) -> Handle {
        self.known_handle(entity).unwrap_or_else(|| {
            let handle = self.new_handle(entity);
            self.found.insert(handle, entity);
            handle
        })
    }

    /// For an entity that an edit has just made, and so that no other timeline has.
    pub fn new_handle(&mut self, entity: Entity) -> Handle {
        static HANDLES: AtomicU32 = AtomicU32::new(0);
        let handle = HANDLES.fetch_add(1, Ordering::Relaxed);
        self.bind(handle, entity);
        handle
    }

    pub(super) fn bind(&mut self, handle: Handle, entity: Entity) {
        self.timeline.entities.insert(handle, entity);
        self.timeline.handles.insert(entity, handle);
    }

    /// Has every handle to an entity that came back under a new id lead to that.
    pub(super) fn follow(&mut self, renewed: &HashMap<Entity, Entity>) {
        let found = self
            .found
            .iter()
            .filter(|it| !self.timeline.entities.contains_key(it.0));
        let all = self.timeline.entities.iter().chain(found);
        let moved = all.filter_map(|(&handle, old)| Some((handle, *renewed.get(old)?)));
        self.timeline.entities.extend(Vec::from_iter(moved));
    }

    /// Its last id in this timeline, alive or not.
    pub(super) fn entity(&self, handle: Handle) -> Option<Entity> {
        let known = self.timeline.entities.get(&handle);
        known.or(self.found.get(&handle)).copied()
    }

    pub(super) fn living(&self, handle: Handle, world: &World) -> Option<Entity> {
        self.entity(handle).filter(|&entity| world.contains(entity))
    }

    /// The value with a handle in place of each id.
    pub(super) fn store(&mut self, mut value: Value) -> Value {
        value.for_each_entity(&mut |entity| {
            let bits = 1 << 32 | u64::from(self.handle(*entity));
            *entity = Entity::from_bits(bits).unwrap_or(*entity);
        });
        value
    }

    /// A stored value with its ids. An entity that this timeline never had is a dead one.
    pub(super) fn fetch(&self, value: &Value) -> Value {
        let mut value = value.clone();
        value.for_each_entity(&mut |entity| {
            let handle = entity.to_bits() as Handle;
            let dead = Entity::from_bits((u64::from(handle) + 1) << 32 | u64::from(u32::MAX));
            *entity = self.entity(handle).or(dead).unwrap_or(*entity);
        });
        value
    }
}
