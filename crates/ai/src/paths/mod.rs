//! Finds ways through the world's tile maps. All that is kept between ticks is filed under the
//! maps' contents, so it is right after any edit, load or rewind.

mod gait;
mod ledges;
mod map;
mod open;
mod recent;
mod search;
mod terrain;

use std::sync::Arc;

use glam::Vec2;
use quadrille_app::{Pose, Poses, TileMap};
use quadrille_ecs::prelude::*;

pub use gait::{Gait, Move, Waypoint};
use map::Charts;
pub use map::{FlowField, NavMap};
use recent::Recent;

/// By the fingerprints of their layers.
#[resource(name = "quadrille:known_maps", transient)]
#[derive(Default)]
pub struct KnownMaps(Recent<Vec<u64>, Result<Arc<Charts>, String>>);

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

    pub(crate) fn maps(&self) -> Result<Vec<NavMap>> {
        let mut stacks = Vec::<(Entity, Option<Pose>, Vec<&TileMap>)>::new();
        for (entity, layer) in &self.layers {
            let pose = self.poses.get(entity);
            let mut known = stacks.iter_mut();
            match known.find(|stack| stack.1 == pose && stack.2[0].grid() == layer.grid()) {
                Some(stack) => stack.2.push(layer),
                None => stacks.push((entity, pose, vec![layer])),
            }
        }
        let maps = stacks.into_iter().map(|(entity, pose, layers)| {
            let key = Vec::from_iter(layers.iter().map(|layer| layer.fingerprint()));
            let charts = self.known.0.get(key, || {
                let charts = Charts::new(&layers).map(Arc::new);
                // Its flow fields count too, and a map that is edited often leaves many behind.
                let size = charts.as_ref().map_or(0, |charts| charts.terrain.bytes());
                (charts.map_err(|error| error.to_string()), size.max(4 << 20))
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
