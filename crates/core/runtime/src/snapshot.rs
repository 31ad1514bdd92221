//! A snapshot of a whole game: its world and each side world.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use quadrille_ecs::value::Value;
use quadrille_ecs::{Map, Result, Save, Snapshot, World, resource, value};

/// All that a game's next tick depends on, but for its input. It shares unchanged pages with the
/// snapshots before it, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct GameSnapshot {
    pub(crate) world: Snapshot,
    pub(crate) sides: Vec<(String, GameSnapshot)>,
    pub(crate) tick_count: u64,
    pub(crate) has_started: bool,
    pub(crate) load_generation: u64,
    /// The transient resources that are kept in snapshots. They are never saved or hashed.
    pub(crate) transients: Vec<Arc<dyn Any + Send + Sync>>,
}

pub(crate) fn next_load_generation() -> u64 {
    static GENERATIONS: AtomicU64 = AtomicU64::new(1);
    GENERATIONS.fetch_add(1, Ordering::Relaxed)
}

impl GameSnapshot {
    /// A snapshot of a single world, only for comparing. It must not be restored.
    pub(crate) fn of_world(world: &mut World) -> Self {
        Self {
            world: world.snapshot(),
            sides: Vec::new(),
            tick_count: 0,
            has_started: true,
            load_generation: 0,
            transients: Vec::new(),
        }
    }

    /// The game's [tick count](crate::Game::tick_count) when it was taken.
    pub fn tick(&self) -> u64 {
        self.tick_count
    }

    /// The main world.
    pub fn world(&self) -> &Snapshot {
        &self.world
    }

    /// A hash of all the worlds. With no side world, it is the main one's [`Snapshot::checksum`].
    pub fn checksum(&self) -> u64 {
        if self.sides.is_empty() {
            return self.world.checksum();
        }
        let sides = self.sides.iter();
        let mut sides = Vec::from_iter(sides.map(|(name, side)| (name, side.checksum())));
        sides.sort();
        value::checksum(&(self.world.checksum(), sides)).expect("names and numbers can be encoded")
    }

    pub(crate) fn unshared_size(&self, other: Option<&Self>) -> usize {
        let sides = self.sides.iter().enumerate().map(|(place, (_, side))| {
            side.unshared_size(other.and_then(|other| Some(&other.sides.get(place)?.1)))
        });
        self.world.unshared_size(other.map(Self::world)) + sides.sum::<usize>()
    }
}

/// Each side world's save as a value tree. A running game has this resource only to preserve side
/// worlds that it does not know.
#[resource(name = "quadrille:sides")]
#[derive(Default)]
#[serde(transparent)]
pub(crate) struct SavedSides(pub Map<String, Value>);

impl GameSnapshot {
    /// Converts it to a save. That has no metadata, except any that came with another game's save.
    pub fn to_save(&self) -> Result<Save> {
        if self.sides.is_empty() {
            return self.world.save();
        }
        let mut world = World::new();
        world.replace_with(&self.world)?;
        let mut sides: SavedSides = world.remove_resource().unwrap_or_default();
        for (name, side) in &self.sides {
            sides.0.insert(name.clone(), side.to_save()?.to_value()?);
        }
        world.insert_resource(sides);
        world.save()
    }

    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.to_save()?.to_bytes())
    }
}
