//! Pathfinding in the world's tile maps. Everything that is cached between ticks is keyed by the
//! maps' contents, so it is still right after any edit, load or rewind.

mod gait;
mod grid_graph;
mod lru_cache;
mod map;
mod nav_data;
mod platform_graph;
mod search;
mod terrain;
mod walls;

use std::sync::Arc;

use glam::Vec2;
use quadrille_ecs::Map;
use quadrille_ecs::prelude::*;
use quadrille_space::{Pose, Poses};
use quadrille_tiles::TileMap;

use lru_cache::LruCache;
use nav_data::{NavData, SearchCache};

pub use gait::{Gait, Move, Waypoint};
pub use map::{FlowField, NavMap};
pub(crate) use map::{FlowLookup, NextStep};
pub(crate) use platform_graph::WalkerParams;

#[resource(name = "quadrille:known_maps", transient)]
pub struct KnownMaps {
    /// Keyed by the fingerprints of their layers. It has no budget, since all of the world's maps
    /// are needed at once.
    maps: LruCache<Vec<u64>, Result<Arc<NavData>, String>>,
    searches: Arc<SearchCache>,
}

impl Default for KnownMaps {
    fn default() -> Self {
        Self {
            maps: LruCache::new(usize::MAX),
            searches: Arc::default(),
        }
    }
}

/// A system parameter that gives the world's tile maps as [`NavMap`]s. Layers that have the same
/// grid and the same place in the world count as one map.
///
/// It reads every `Position`, so a system that also moves things takes the two in an `Either`.
#[derive(SystemParam)]
pub struct Paths<'w> {
    layers: Query<'w, (Entity, &'static TileMap)>,
    poses: Poses<'w>,
    tree: Tree<'w>,
    known: Res<'w, KnownMaps>,
}

impl Paths<'_> {
    /// The map that a point is on, or else the nearest. Of several, it is the first in slot order
    /// that has an obstacle.
    ///
    /// # Errors
    ///
    /// If the world has no tile map, or one spans more than 4,194,304 cells.
    pub fn map_at(&self, point: Vec2) -> Result<NavMap> {
        let maps = self.maps()?;
        let nearest = nearest(&maps, point).map(|index| maps[index].clone());
        nearest.ok_or_else(|| Error::new("cannot find paths: the world has no `tile_map`"))
    }

    /// Marks the start of a tick, so that the caches can tell which entries are still in use.
    pub(crate) fn begin_tick(&self) {
        self.known.maps.begin_tick();
        self.known.searches.begin_tick();
    }

    pub(crate) fn maps(&self) -> Result<Vec<NavMap>> {
        let mut stacks = Vec::<(Entity, Option<Pose>, Vec<&TileMap>)>::new();
        let mut by_position = Map::<_, Vec<usize>>::new();
        for (entity, layer) in &self.layers {
            let pose = self.poses.get(entity);
            // Adding zero turns -0.0 into 0.0, so that both have the same bits.
            let bits = pose.map(|pose| (pose.position() + 0.0).to_array().map(f32::to_bits));
            let here = by_position.entry(bits).or_default();
            let is_alike =
                |&&it: &&usize| stacks[it].1 == pose && stacks[it].2[0].grid() == layer.grid();
            match here.iter().find(is_alike) {
                Some(&stack) => stacks[stack].2.push(layer),
                None => {
                    here.push(stacks.len());
                    stacks.push((entity, pose, vec![layer]));
                }
            }
        }
        let maps = stacks.into_iter().map(|(entity, pose, layers)| {
            let key = Vec::from_iter(layers.iter().map(|layer| layer.fingerprint()));
            let nav_data = self.known.maps.get(key, || {
                let nav_data =
                    NavData::new(&layers, Arc::clone(&self.known.searches)).map(Arc::new);
                let size = nav_data
                    .as_ref()
                    .map_or(0, |nav_data| nav_data.terrain.bytes());
                (nav_data.map_err(|error| error.to_string()), size)
            });
            let nav_data = Result::clone(&nav_data).map_err(|cause| {
                let path = self.tree.path(entity);
                Error::new(format!(
                    "cannot find paths in the `tile_map` of `{path}`: {cause}"
                ))
            })?;
            Ok(NavMap { nav_data, pose })
        });
        maps.collect()
    }
}

/// The index in `maps` of the one that [`Paths::map_at`] picks.
pub(crate) fn nearest(maps: &[NavMap], point: Vec2) -> Option<usize> {
    if maps.len() == 1 {
        return Some(0);
    }
    (0..maps.len()).min_by_key(|&index| {
        let cells_outside = maps[index].cells_outside(point).unwrap_or(u32::MAX);
        (cells_outside, !maps[index].terrain().has_obstacles)
    })
}
