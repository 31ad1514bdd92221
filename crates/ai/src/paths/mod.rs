//! Finds ways through the world's tile maps. All that is kept between ticks is filed under the
//! maps' contents, so it is right after any edit, load or rewind.

mod charts;
mod gait;
mod ledges;
mod map;
mod open;
mod recent;
mod search;
mod terrain;
mod walls;

use std::sync::Arc;

use glam::Vec2;
use quadrille_app::{Pose, Poses, TileMap};
use quadrille_ecs::Map;
use quadrille_ecs::prelude::*;

use charts::{Charts, Searches};
pub use gait::{Gait, Move, Waypoint};
pub use map::{FlowField, NavMap};
pub(crate) use map::{Guide, Way};
use recent::Recent;

#[resource(name = "quadrille:known_maps", transient)]
pub struct KnownMaps {
    /// By the fingerprints of their layers. All that the world has are needed at once.
    maps: Recent<Vec<u64>, Result<Arc<Charts>, String>>,
    searches: Arc<Searches>,
}

impl Default for KnownMaps {
    fn default() -> Self {
        Self {
            maps: Recent::new(usize::MAX),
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
        let nearest = nearest(&maps, point).map(|place| maps[place].clone());
        nearest.ok_or_else(|| Error::new("cannot find paths: the world has no `tile_map`"))
    }

    /// Lets the caches tell what the game still uses from what it has done with.
    pub(crate) fn begin_tick(&self) {
        self.known.maps.begin_tick();
        self.known.searches.begin_tick();
    }

    pub(crate) fn maps(&self) -> Result<Vec<NavMap>> {
        let mut stacks = Vec::<(Entity, Option<Pose>, Vec<&TileMap>)>::new();
        let mut by_position = Map::<_, Vec<usize>>::new();
        for (entity, layer) in &self.layers {
            let pose = self.poses.get(entity);
            // Adding zero makes the two zeros one.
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
            let charts = self.known.maps.get(key, || {
                let charts = Charts::new(&layers, Arc::clone(&self.known.searches)).map(Arc::new);
                let size = charts.as_ref().map_or(0, |charts| charts.terrain.bytes());
                (charts.map_err(|error| error.to_string()), size)
            });
            let charts = Result::clone(&charts).map_err(|cause| {
                let path = self.tree.path(entity);
                Error::new(format!(
                    "cannot find paths in the `tile_map` of `{path}`: {cause}"
                ))
            })?;
            Ok(NavMap { charts, pose })
        });
        maps.collect()
    }
}

/// The place among `maps` of the one that [`Paths::map_at`] picks.
pub(crate) fn nearest(maps: &[NavMap], point: Vec2) -> Option<usize> {
    if maps.len() == 1 {
        return Some(0);
    }
    (0..maps.len()).min_by_key(|&place| {
        let remoteness = maps[place].remoteness(point).unwrap_or(u32::MAX);
        (remoteness, !maps[place].terrain().has_obstacles)
    })
}
