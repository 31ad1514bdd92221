//! Makes rapier's colliders follow the components.

use glam::Vec2;
use quadrille_app::{Anchor, Scale, Size, TileMap};
use quadrille_ecs::prelude::*;
use rapier2d::math::Pose;
use rapier2d::prelude::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder,
    ColliderHandle, Group, InteractionGroups, InteractionTestMode, MassProperties, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use super::bodies::carrier;
use super::{Label, Pass, Simulation};
use crate::geometry::{Built, Frame, Layout, build, middle};
use crate::limits::{AMOUNT, ANY, both_within, within};
use crate::{Bounce, Collider, CollisionLayers, Density, Friction, OneWay, Sensor};

/// A body that has never had a mass weighs as a box of this side.
const GHOST_SIDE: f32 = 16.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct ColliderLink {
    /// `None` for a shape of no extent.
    pub handle: Option<ColliderHandle>,
    /// The fixed colliders that touch the corners of a fixed one.
    pub neighbors: Vec<ColliderHandle>,
    collider: Collider,
    /// `None` if it has to be made again.
    settings: Option<Settings>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Settings {
    carrier: Entity,
    /// The entity's position and rotation on the carrier.
    place: (Vec2, f32),
    layout: Layout,
    /// The tile map's fingerprint.
    tiles: Option<u64>,
    sensor: bool,
    friction: f32,
    bounce: f32,
    density: f32,
    layers: CollisionLayers,
}

type Shaping<'a> = (
    &'a Collider,
    Option<&'a Size>,
    Option<&'a Anchor>,
    Option<&'a Scale>,
    Option<&'a Parent>,
    Option<&'a OneWay>,
);

type Material<'a> = (
    Option<&'a Sensor>,
    Option<&'a Friction>,
    Option<&'a Bounce>,
    Option<&'a Density>,
    Option<&'a CollisionLayers>,
);

impl ColliderLink {
    /// For when its body has gone, and taken the collider with it.
    pub fn forget(&mut self) {
        (self.handle, self.settings) = (None, None);
    }
}

impl Simulation {
    pub(super) fn read_colliders(&mut self, world: &World, pass: &mut Pass) {
        let mut roster = std::mem::take(&mut self.collider_links);
        let mut links = roster.walk();
        let mut query = world.query_ref::<(Entity, Shaping, Material), ()>();
        query.for_each(|(entity, shaping, material)| {
            let (collider, size, anchor, scale, parent, one_way) = shaping;
            let (sensor, friction, bounce, density, layers) = material;
            let scale = scale.map_or(Vec2::ONE, |it| it.0);
            let (carrier, frame) = match parent.map(|_| carrier(world, entity).unwrap_or(entity)) {
                Some(carrier) => (carrier, Frame::on(world, carrier, entity)),
                None => (entity, Frame::new(Vec2::ZERO, 0.0, scale)),
            };
            let tiles = match collider {
                Collider::Tiles => world.get(entity).map(TileMap::fingerprint),
                _ => None,
            };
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
                tiles,
                sensor: sensor.is_some(),
                friction: friction.map_or(0.5, |it| it.0),
                bounce: bounce.map_or(0.0, |it| it.0),
                density: density.map_or(if is_sensor_of_another { 0.0 } else { 1.0 }, |it| it.0),
                layers: layers.copied().unwrap_or_default(),
            };
            let mut update = |link: &mut _| self.update(world, entity, link, settings, pass);
            let outcome = match links.seek(entity) {
                Some(link) if link.settings == Some(settings) && link.collider == *collider => {
                    return;
                }
                Some(link) => update(link),
                None => {
                    let mut link = ColliderLink {
                        handle: None,
                        neighbors: Vec::new(),
                        collider: Collider::Fill,
                        settings: None,
                    };
                    update(&mut link).map(|()| links.add(entity, link))
                }
            };
            if let Err(fault) = outcome {
                links.reject(entity);
                pass.refusal.note(world, entity, fault);
            }
        });
        for (entity, mut link) in links.finish() {
            self.retire_collider(entity, &mut link, pass);
        }
        self.collider_links = roster;
        self.remove_retired(pass);
        for body in std::mem::take(&mut pass.to_weigh) {
            self.weigh(world, body);
        }
    }

    fn update(
        &mut self,
        world: &World,
        entity: Entity,
        link: &mut ColliderLink,
        settings: Settings,
        pass: &mut Pass,
    ) -> Result {
        settings.check()?;
        let body = self.body_links.get(settings.carrier).map(|it| it.handle);
        let (Some(body), Some(collider)) = (body, world.get::<Collider>(entity)) else {
            // The body was refused, which has been reported.
            self.retire_collider(entity, link, pass);
            return Ok(());
        };
        let built = build(collider, settings.layout, world.get(entity))?;
        // Any other change keeps the collider, and so its contacts.
        let identity = |it: Settings| (it.carrier, it.sensor);
        if built.is_none() || link.settings.map(identity) != Some(identity(settings)) {
            self.retire_collider(entity, link, pass);
        }
        if let Some(built) = built {
            let handle = *link.handle.get_or_insert_with(|| {
                let new = ColliderBuilder::new(built.shape.clone()).sensor(settings.sensor);
                (self.colliders).insert_with_parent(new, body, &mut self.bodies)
            });
            settings.apply(&mut self.colliders[handle], entity, built);
            pass.to_weigh.push(body);
            link.neighbors.clear();
            pass.to_join
                .extend(self.bodies[body].is_fixed().then_some(handle));
        }
        link.collider.clone_from(collider);
        link.settings = Some(settings);
        Ok(())
    }

    fn retire_collider(&self, entity: Entity, link: &mut ColliderLink, pass: &mut Pass) {
        if let Some(handle) = link.handle {
            pass.retired.push((handle, entity));
            pass.to_weigh.extend(self.colliders[handle].parent());
        }
        link.forget();
    }

    /// In rapier a body with no mass does not fall, so a ghost keeps the mass that it had.
    fn weigh(&mut self, world: &World, handle: RigidBodyHandle) {
        let Some(body) = self.bodies.get_mut(handle) else {
            return;
        };
        let has_mass = (body.colliders().iter()).any(|&it| self.colliders[it].mass() > 0.0);
        let mut extra = body.mass_properties().local_mprops;
        if has_mass {
            extra = MassProperties::default();
        } else if extra.mass() == 0.0 {
            extra = MassProperties::from_cuboid(1.0, Vec2::splat(GHOST_SIDE / 2.0));
            let center = Label::read(body.user_data).map(|it| center_of(world, it.entity));
            extra.local_com = center.filter(|it| it.is_finite()).unwrap_or_default();
        }
        body.set_additional_mass_properties(extra, true);
    }
}

/// The middle of an entity's rectangle, before its scale.
pub(super) fn middle_of(world: &World, entity: Entity) -> Vec2 {
    let anchor = world.get::<Anchor>(entity).map_or(Vec2::ZERO, |it| it.0);
    middle(world.get::<Size>(entity).map(|it| it.0), anchor)
}

fn center_of(world: &World, entity: Entity) -> Vec2 {
    Frame::on(world, entity, entity).point(middle_of(world, entity))
}

impl Settings {
    fn check(&self) -> Result {
        both_within("its `position`", self.place.0, ANY)?;
        within("its `rotation`", self.place.1, ANY)?;
        within("its `friction`", self.friction, AMOUNT)?;
        within("its `bounce`", self.bounce, AMOUNT)?;
        within("its `density`", self.density, AMOUNT)
    }

    fn apply(&self, collider: &mut rapier2d::prelude::Collider, entity: Entity, built: Built) {
        let one_way_from = built.one_way_from;
        let label = Label {
            entity,
            one_way_from,
        };
        collider.user_data = label.bits();
        collider.set_shape(built.shape);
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
        collider.set_active_hooks(match one_way_from {
            Some(_) => ActiveHooks::MODIFY_SOLVER_CONTACTS | ActiveHooks::FILTER_INTERSECTION_PAIR,
            None if collider.shape().as_polyline().is_some() => ActiveHooks::MODIFY_SOLVER_CONTACTS,
            None => ActiveHooks::empty(),
        });
    }
}
