//! Tracks stable handles for edited entities, and which undo steps have been applied to the world.
//!
//! An entity's id can change when a despawn is undone, and after a rewind it can belong to another
//! entity. So steps hold handles, and the map from handles to ids is rewound with the game's
//! snapshots.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, World, resource};
use quadrille_runtime::Game;

/// A stable name for an entity that an edit has touched.
pub type Handle = u32;

/// For each handle to an entity that no edit made, its id when it was first touched.
pub type OriginalIds = HashMap<Handle, Entity>;

/// The edit state that the game keeps with its snapshots, so that a rewind restores it.
#[derive(Clone, Default)]
struct Timeline {
    applied: HashSet<u64>,
    entities: HashMap<Handle, Entity>,
    handles: HashMap<Entity, Handle>,
}

#[resource(name = "quadrille:edit_notes", transient)]
#[derive(Clone, Default)]
struct EditNotes(Arc<Timeline>);

fn timeline_of(game: &Game) -> Option<&Timeline> {
    Some(&game.world().find_resource::<EditNotes>()?.0)
}

pub fn handle_of(game: &Game, entity: Entity) -> Option<Handle> {
    timeline_of(game)?.handles.get(&entity).copied()
}

pub fn is_applied(game: &Game, step: u64) -> bool {
    timeline_of(game).is_some_and(|it| it.applied.contains(&step))
}

pub fn entities(game: &Game) -> HashMap<Handle, Entity> {
    let timeline = timeline_of(game);
    timeline.map(|it| it.entities.clone()).unwrap_or_default()
}

/// A working copy of the game's `Timeline`, which `close` writes back.
pub struct EditTracker<'a> {
    timeline: Timeline,
    original_ids: &'a mut OriginalIds,
}

impl<'a> EditTracker<'a> {
    pub fn open(game: &Game, original_ids: &'a mut OriginalIds) -> Self {
        let timeline = timeline_of(game).cloned().unwrap_or_default();
        EditTracker {
            timeline,
            original_ids,
        }
    }

    pub fn close(self, game: &mut Game) {
        game.keep_in_snapshots::<EditNotes>();
        (game.transients_mut()).insert_resource(EditNotes(Arc::new(self.timeline)));
    }

    /// Marks a step as applied to the world or not, and returns whether that changed.
    pub fn set_applied(&mut self, step: u64, is_applied: bool) -> bool {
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
            self.original_ids.insert(handle, entity);
            handle
        })
    }

    /// Makes a handle for an entity that an edit has just spawned, which no other timeline has.
    pub fn new_handle(&mut self, entity: Entity) -> Handle {
        static HANDLES: AtomicU32 = AtomicU32::new(0);
        let handle = HANDLES.fetch_add(1, Ordering::Relaxed);
        self.bind(handle, entity);
        handle
    }

    pub fn bind(&mut self, handle: Handle, entity: Entity) {
        self.timeline.entities.insert(handle, entity);
        self.timeline.handles.insert(entity, handle);
    }

    /// Updates the handles of entities that were respawned under new ids.
    pub fn remap(&mut self, new_ids: &HashMap<Entity, Entity>) {
        let original_ids = self
            .original_ids
            .iter()
            .filter(|it| !self.timeline.entities.contains_key(it.0));
        let all = self.timeline.entities.iter().chain(original_ids);
        let moved = all.filter_map(|(&handle, old)| Some((handle, *new_ids.get(old)?)));
        self.timeline.entities.extend(Vec::from_iter(moved));
    }

    /// Its last id in this timeline, alive or not.
    pub fn entity(&self, handle: Handle) -> Option<Entity> {
        let known = self.timeline.entities.get(&handle);
        known.or(self.original_ids.get(&handle)).copied()
    }

    pub fn alive(&self, handle: Handle, world: &World) -> Option<Entity> {
        self.entity(handle).filter(|&entity| world.contains(entity))
    }

    /// The value with a handle in place of each id.
    pub fn ids_to_handles(&mut self, mut value: Value) -> Value {
        value.for_each_entity(&mut |entity| {
            let bits = 1 << 32 | u64::from(self.handle(*entity));
            *entity = Entity::from_bits(bits).unwrap_or(*entity);
        });
        value
    }

    /// Reverses `ids_to_handles`. A handle that this timeline never had becomes a dead id.
    pub fn handles_to_ids(&self, value: &Value) -> Value {
        let mut value = value.clone();
        value.for_each_entity(&mut |entity| {
            let handle = entity.to_bits() as Handle;
            let dead = Entity::from_bits((u64::from(handle) + 1) << 32 | u64::from(u32::MAX));
            *entity = self.entity(handle).or(dead).unwrap_or(*entity);
        });
        value
    }
}
