//! Syncs rapier's colliders with the components: creates, updates and removes them.

use std::sync::Arc;

use glam::Vec2;
use quadrille_ecs::Set;
use quadrille_ecs::prelude::*;
use quadrille_space::{Anchor, Scale, Size};
use quadrille_tiles::TileMap;
use rapier2d::math::Pose;
use rapier2d::prelude::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder,
    ColliderHandle, Group, InteractionGroups, InteractionTestMode, MassProperties, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use super::changes::merge;
use super::{Hierarchy, PhysicsState, Solver, TickContext, UserData};
use crate::collider::{Bounce, Collider, CollisionLayers, Density, Friction, OneWay, Sensor};
use crate::geometry::{BuiltShape, Frame, Layout, TileGeometry, build, middle};
use crate::limits::{AMOUNT_RANGE, MOTION_RANGE, check_range, check_range_xy};

/// A body that has never had a mass gets that of a square with this side.
const GHOST_SIDE: f32 = 16.0;

/// An entity's rapier collider, and the values that its components had at the last sync.
#[derive(Clone, Serialize, Deserialize)]
pub struct ColliderLink {
    /// `None` for a shape of no extent, and for a tile map that is in parts.
    pub handle: Option<ColliderHandle>,
    /// The fixed colliders that touch the corners of a fixed one.
    pub neighbors: Vec<ColliderHandle>,
    collider: Collider,
    /// `None` if it has to be made again.
    pub settings: Option<Settings>,
    /// The tile map that it was made from. This only saves work, so a load leaves it out.
    #[serde(skip)]
    pub tiles: Option<Arc<TileGeometry>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The entity whose body the collider is attached to.
    carrier: Entity,
    /// The entity's position and rotation on the carrier.
    place: (Vec2, f32),
    pub layout: Layout,
    /// The tile map's fingerprint.
    tiles: Option<u64>,
    pub sensor: bool,
    friction: f32,
    bounce: f32,
    density: f32,
    layers: CollisionLayers,
}

type ShapeComponents<'a> = (
    &'a Collider,
    Option<&'a Size>,
    Option<&'a Anchor>,
    Option<&'a Scale>,
    Option<&'a Parent>,
    Option<&'a OneWay>,
);

type SurfaceParts<'a> = (
    Option<&'a Sensor>,
    Option<&'a Friction>,
    Option<&'a Bounce>,
    Option<&'a Density>,
    Option<&'a CollisionLayers>,
);

impl ColliderLink {
    /// For when its body has gone, and taken the collider with it.
    pub fn forget(&mut self) {
        (self.handle, self.settings, self.tiles) = (None, None, None);
    }
}

impl PhysicsState {
    pub(super) fn read_colliders(
        &mut self,
        world: &World,
        mut slots: Vec<usize>,
        context: &mut TickContext,
    ) {
        // These have gone with their bodies.
        merge(&mut slots, context.retired.iter().map(|it| it.1.slot()));
        self.tile_maps
            .retain(|it| slots.binary_search(&it.slot()).is_err());
        let (mut links, mut gone) = (std::mem::take(&mut self.collider_links), Vec::new());
        let query = world.query_ref::<(Entity, ShapeComponents, SurfaceParts), ()>();
        for slot in slots {
            let found = world.entity_in(slot).and_then(|it| query.get(it));
            if links.in_slot(slot).map(|it| it.0) != found.map(|it| it.0) {
                gone.extend(links.remove(slot));
            }
            let Some((entity, shaping, material)) = found else {
                continue;
            };
            let (collider, size, anchor, scale, parent, one_way) = shaping;
            let (sensor, friction, bounce, density, layers) = material;
            let scale = scale.map_or(Vec2::ONE, |it| it.0);
            let carrier =
                parent.map(|_| context.hierarchy.carrier(world, entity).unwrap_or(entity));
            let (carrier, frame) = match carrier {
                Some(carrier) => (carrier, context.hierarchy.frame_on(world, carrier, entity)),
                None => (entity, Frame::new(Vec2::ZERO, 0.0, scale)),
            };
            let map = tile_map(world, entity, collider);
            self.tile_maps.extend(map.map(|_| entity));
            let is_sensor_of_another = sensor.is_some() && carrier != entity;
            let settings = Settings {
                carrier,
                place: (frame.position, frame.angle),
                layout: Layout {
                    size: size.map(|it| it.0),
                    anchor: anchor.map_or(Vec2::ZERO, |it| it.0),
                    scale: frame.scale,
                    one_way: one_way.is_some(),
                },
                tiles: map.map(TileMap::fingerprint),
                sensor: sensor.is_some(),
                friction: friction.map_or(0.5, |it| it.0),
                bounce: bounce.map_or(0.0, |it| it.0),
                density: density.map_or(if is_sensor_of_another { 0.0 } else { 1.0 }, |it| it.0),
                layers: layers.copied().unwrap_or_default(),
            };
            let mut update = |link: &mut _| self.update(world, entity, link, settings, context);
            let outcome = match links.get(entity) {
                Some(link) if link.settings == Some(settings) && link.collider == *collider => {
                    if let (Some(map), None) = (map, &link.tiles)
                        && let Some(link) = links.get_mut(entity)
                    {
                        link.tiles = TileGeometry::new(map, frame.scale).ok().map(Arc::new);
                    }
                    continue;
                }
                Some(_) => links.get_mut(entity).map_or(Ok(()), update),
                None => {
                    let mut link = ColliderLink {
                        handle: None,
                        neighbors: Vec::new(),
                        collider: Collider::Fill,
                        settings: None,
                        tiles: None,
                    };
                    update(&mut link).map(|()| links.insert(entity, link))
                }
            };
            if let Err(error) = outcome {
                gone.extend(links.remove(slot));
                context.first_error.record(world, entity, error);
            }
        }
        for (entity, mut link) in gone {
            self.retire_collider(entity, &mut link, context);
        }
        self.collider_links = links;
        self.refuse_heaps(world, context);
        self.remove_retired(context);
        let mut weighed = Set::new();
        for body in std::mem::take(&mut context.needs_mass) {
            if weighed.insert(body.into_raw_parts()) {
                self.update_mass(world, &mut context.hierarchy, body);
            }
        }
    }

    fn update(
        &mut self,
        world: &World,
        entity: Entity,
        link: &mut ColliderLink,
        settings: Settings,
        context: &mut TickContext,
    ) -> Result {
        settings.check()?;
        let body = self.body_links.get(settings.carrier).map(|it| it.handle);
        let (Some(body), Some(collider)) = (body, world.get::<Collider>(entity)) else {
            // The body was refused, which has been reported.
            self.retire_collider(entity, link, context);
            return Ok(());
        };
        let map = tile_map(world, entity, collider);
        match map.filter(|map| self.needs_parts(entity, map, &settings)) {
            Some(map) => self.update_parts((entity, map, body), link, settings, context)?,
            None => {
                let built = build(collider, settings.layout, map)?;
                let tiles = map.map(|map| TileGeometry::new(map, settings.layout.scale));
                let tiles = tiles.transpose()?.map(Arc::new);
                self.update_shape((entity, built, body), link, settings, context);
                link.tiles = tiles;
            }
        }
        link.collider.clone_from(collider);
        link.settings = Some(settings);
        Ok(())
    }

    fn update_shape(
        &mut self,
        (entity, built, body): (Entity, Option<BuiltShape>, RigidBodyHandle),
        link: &mut ColliderLink,
        settings: Settings,
        context: &mut TickContext,
    ) {
        let is_kept = link.settings.is_some_and(|it| it.keeps_collider(&settings));
        if built.is_none() || !is_kept || link.handle.is_none() {
            self.retire_collider(entity, link, context);
        }
        if let Some(built) = built {
            let insert = || settings.insert(&mut self.solver, body, &built);
            let handle = *link.handle.get_or_insert_with(insert);
            settings.apply(&mut self.solver, handle, entity, built, false);
            context.placed.push(handle);
            context.needs_mass.push(body);
            link.neighbors.clear();
            context
                .needs_seams
                .extend(self.bodies[body].is_fixed().then_some(handle));
        }
    }

    /// Queues an entity's collider, or all its parts, for `remove_retired`.
    pub(super) fn retire_collider(
        &mut self,
        entity: Entity,
        link: &mut ColliderLink,
        context: &mut TickContext,
    ) {
        let parts = self.tiles.parts.remove(&entity).into_iter();
        for handle in parts
            .flat_map(|it| it.handles.into_values())
            .chain(link.handle)
        {
            context.retired.push((handle, entity));
            context.needs_mass.extend(self.colliders[handle].parent());
        }
        link.forget();
    }

    /// In rapier a body with no mass does not fall, so one that loses its colliders keeps the mass
    /// that it had.
    fn update_mass(&mut self, world: &World, hierarchy: &mut Hierarchy, handle: RigidBodyHandle) {
        let Some(body) = self.solver.bodies.get(handle) else {
            return;
        };
        self.restless.insert(handle);
        let has_mass = (body.colliders().iter()).any(|&it| self.colliders[it].mass() > 0.0);
        let mut extra = body.mass_properties().local_mprops;
        if has_mass {
            extra = MassProperties::default();
        } else if extra.mass() == 0.0 {
            extra = MassProperties::from_cuboid(1.0, Vec2::splat(GHOST_SIDE / 2.0));
            let center = UserData::read(body.user_data).map(|UserData { entity, .. }| {
                (hierarchy.frame_on(world, entity, entity)).point(middle_of(world, entity))
            });
            extra.local_com = center.filter(|it| it.is_finite()).unwrap_or_default();
        }
        self.solver.edit_body(handle, move |body| {
            body.set_additional_mass_properties(extra, true)
        });
    }
}

/// The middle of an entity's rectangle, before its scale.
pub(super) fn middle_of(world: &World, entity: Entity) -> Vec2 {
    let anchor = world.get::<Anchor>(entity).map_or(Vec2::ZERO, |it| it.0);
    middle(world.get::<Size>(entity).map(|it| it.0), anchor)
}

fn tile_map<'w>(world: &'w World, entity: Entity, collider: &Collider) -> Option<&'w TileMap> {
    matches!(collider, Collider::Tiles).then(|| world.get(entity))?
}

impl Settings {
    /// Whether rapier's collider, and so its contacts, can be kept through a change to `other`.
    pub fn keeps_collider(&self, other: &Self) -> bool {
        (self.carrier, self.sensor) == (other.carrier, other.sensor)
    }

    pub fn differs_only_in_tiles(&self, other: &Self) -> bool {
        let tiles = other.tiles;
        Self { tiles, ..*self } == *other
    }

    fn check(&self) -> Result {
        check_range_xy("its `position`", self.place.0, MOTION_RANGE)?;
        check_range("its `rotation`", self.place.1, MOTION_RANGE)?;
        check_range("its `friction`", self.friction, AMOUNT_RANGE)?;
        check_range("its `bounce`", self.bounce, AMOUNT_RANGE)?;
        check_range("its `density`", self.density, AMOUNT_RANGE)
    }

    /// A new collider, which still needs [`apply`](Self::apply).
    pub fn insert(
        self,
        solver: &mut Solver,
        body: RigidBodyHandle,
        built: &BuiltShape,
    ) -> ColliderHandle {
        let new = ColliderBuilder::new(built.shape.clone()).sensor(self.sensor);
        solver.edit(move |sets| {
            (sets.colliders).insert_with_parent(new.clone(), body, &mut sets.bodies)
        })
    }

    pub fn apply(
        self,
        solver: &mut Solver,
        handle: ColliderHandle,
        entity: Entity,
        built: BuiltShape,
        is_part: bool,
    ) {
        let user_data = UserData {
            entity,
            one_way_from: built.one_way_from,
            is_part,
        };
        solver.edit(move |sets| self.write(&mut sets.colliders[handle], user_data, &built));
    }

    fn write(
        &self,
        collider: &mut rapier2d::prelude::Collider,
        user_data: UserData,
        built: &BuiltShape,
    ) {
        collider.user_data = user_data.bits();
        collider.set_shape(built.shape.clone());
        let (position, angle) = self.place;
        collider
            .set_position_wrt_parent(Pose::new(position, angle).prepend_translation(built.offset));
        collider.set_friction(self.friction);
        collider.set_friction_combine_rule(CoefficientCombineRule::GeometricMean);
        collider.set_restitution(self.bounce);
        collider.set_restitution_combine_rule(CoefficientCombineRule::Max);
        collider.set_density(self.density);
        collider.set_collision_groups(InteractionGroups::new(
            Group::from_bits_retain(self.layers.member),
            Group::from_bits_retain(self.layers.mask),
            InteractionTestMode::And,
        ));
        collider.set_active_events(ActiveEvents::COLLISION_EVENTS);
        collider.set_active_collision_types(match self.sensor {
            true => ActiveCollisionTypes::all(),
            false => ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED,
        });
        collider.set_active_hooks(match user_data.is_open_line() {
            true => ActiveHooks::MODIFY_SOLVER_CONTACTS | ActiveHooks::FILTER_INTERSECTION_PAIR,
            false if collider.shape().as_polyline().is_some() => {
                ActiveHooks::MODIFY_SOLVER_CONTACTS
            }
            false => ActiveHooks::empty(),
        });
    }
}
