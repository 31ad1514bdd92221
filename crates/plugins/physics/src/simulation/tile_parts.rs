//! Gives a large tile map a collider for each region, so that an edit rebuilds only those nearby.
//!
//! These *parts* share one entity. Casts and contact events treat them as one collider.

use std::sync::Arc;

use quadrille_ecs::{Entity, Map, Result};
use quadrille_tiles::TileMap;
use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::prelude::{Collider, ColliderHandle, RigidBodyHandle};
use serde::{Deserialize, Serialize};

use super::colliders::{ColliderLink, Settings};
use super::{PhysicsState, TickContext, UserData};
use crate::geometry::{BuiltShape, RegionCoords, Regions, TileGeometry};

/// A map with up to this many chunks of 32×32 cells has one outline, which an edit rebuilds whole.
const FEW_CHUNKS: usize = 32;

#[derive(Clone, Serialize, Deserialize)]
pub struct Parts {
    regions: Regions,
    /// A region with no edge in it has none.
    pub handles: Map<RegionCoords, ColliderHandle>,
    /// Of all the parts, in their own space.
    pub bounds: Aabb,
}

impl Parts {
    /// Those that may reach into `bounds`.
    pub fn near(&self, bounds: Aabb) -> impl Iterator<Item = ColliderHandle> {
        let (low, high) = self.regions.around(bounds);
        let columns = self.handles.range(low..=high.max(low));
        let found = columns.filter(move |([_, row], _)| (low[1]..=high[1]).contains(row));
        found.map(|(_, &handle)| handle)
    }
}

impl PhysicsState {
    /// A map that is in parts stays so, however many of its tiles go.
    pub(super) fn needs_parts(&self, entity: Entity, map: &TileMap, settings: &Settings) -> bool {
        let has_area = settings.layout.scale.abs().min_element() > 0.0;
        has_area && (map.chunk_count() > FEW_CHUNKS || self.tiles.parts.contains_key(&entity))
    }

    /// Which parts are replaced follows from their outlines alone. So the result is the same
    /// whether or not the link remembers the map as it was, which after a load it may not.
    pub(super) fn update_parts(
        &mut self,
        (entity, map, body): (Entity, &TileMap, RigidBodyHandle),
        link: &mut ColliderLink,
        settings: Settings,
        context: &mut TickContext,
    ) -> Result {
        let scale = settings.layout.scale;
        settings.layout.check()?;
        let before = link.settings.filter(|it| it.keeps_collider(&settings));
        let old = self.tiles.parts.get(&entity).filter(|_| before.is_some());
        let is_same_layout = old.is_some() && before.is_some_and(|it| it.layout == settings.layout);
        let remembered = link.tiles.as_ref().filter(|_| is_same_layout);
        let (tiles, cells) = match remembered.and_then(|it| it.edited(map, scale)) {
            Some((tiles, cells)) => (tiles, Some(cells)),
            None => (TileGeometry::new(map, scale)?, None),
        };
        let old = old.filter(|it| it.regions == tiles.regions());
        let mut stale = tiles.regions_of(cells.as_deref())?;
        if let (Some(old), None) = (old, &cells) {
            stale.extend(old.handles.keys());
        }
        let outlines = stale.into_iter().map(|region| {
            let built = tiles.outline(region, settings.layout.one_way)?;
            Ok((region, built))
        });
        let outlines = outlines.collect::<Result<Vec<_>>>()?;

        if old.is_none() {
            self.retire_collider(entity, link, context);
        }
        let parts = self.tiles.parts.entry(entity).or_insert_with(|| Parts {
            regions: tiles.regions(),
            handles: Map::new(),
            bounds: Aabb::new_invalid(),
        });
        if before.is_some_and(|it| !it.differs_only_in_tiles(&settings)) {
            for &handle in parts.handles.values() {
                let built = outline_of(&self.solver.colliders[handle]);
                settings.apply(&mut self.solver, handle, entity, built, true);
            }
        }
        for (region, built) in outlines {
            let Some(built) = built else {
                let gone = parts.handles.remove(&region);
                context.retired.extend(gone.map(|handle| (handle, entity)));
                continue;
            };
            let known = parts
                .handles
                .get(&region)
                .map(|&it| &self.solver.colliders[it]);
            if known.is_some_and(|it| is_same_outline(&outline_of(it), &built)) {
                continue;
            }
            let insert = || settings.insert(&mut self.solver, body, &built);
            let handle = *parts.handles.entry(region).or_insert_with(insert);
            settings.apply(&mut self.solver, handle, entity, built, true);
        }
        let shapes = parts
            .handles
            .values()
            .map(|&it| self.solver.colliders[it].shape());
        parts.bounds = shapes.fold(Aabb::new_invalid(), |all, shape| {
            all.merged(&shape.compute_local_aabb())
        });
        context.needs_mass.push(body);
        link.tiles = Some(Arc::new(tiles));
        Ok(())
    }
}

fn outline_of(part: &Collider) -> BuiltShape {
    BuiltShape {
        shape: part.shared_shape().clone(),
        offset: glam::Vec2::ZERO,
        one_way_from: UserData::of(part).and_then(|it| it.one_way_from),
    }
}

fn is_same_outline(a: &BuiltShape, b: &BuiltShape) -> bool {
    let lines = a.shape.as_polyline().zip(b.shape.as_polyline());
    a.one_way_from == b.one_way_from
        && lines.is_some_and(|(a, b)| a.vertices() == b.vertices() && a.indices() == b.indices())
}
