//! Works out where an emitter's particles start, and the velocity and draw state that they inherit
//! from its entity and ancestors.

use std::sync::Arc;

use glam::Vec2;
use quadrille_draw::{Blend, DrawState, Hidden, Layer, OnScreen, Parallax, Tint};
use quadrille_draw_list::Depth;
use quadrille_ecs::prelude::*;
use quadrille_effects::{Emissive, Material, VisibleTo};
use quadrille_space::{Anchor, Poses, Size, Velocity};

use crate::emitter::{Burst, Emitter};

/// What the particles of one source have in common.
pub(crate) struct Kind {
    pub emitter: Emitter,
    pub draw_state: DrawState,
    pub material: Option<Material>,
    pub emissive: Option<Emissive>,
}

impl Kind {
    fn new(emitter: Emitter, layer: i32, inherited: DrawState) -> Self {
        let draw_state = DrawState {
            depth: Depth::over_layer(emitter.layer.unwrap_or(layer)),
            blend: emitter.blend.unwrap_or(inherited.blend),
            ..inherited
        };
        Self {
            emitter,
            draw_state,
            material: None,
            emissive: None,
        }
    }
}

/// An emitter's settings, with its current position, heading and velocity in the world.
pub(crate) struct Source {
    pub kind: Arc<Kind>,
    pub at: Vec2,
    pub heading: f32,
    pub velocity: Vec2,
    pub seed: u64,
}

impl Source {
    pub fn of_burst(burst: &Burst) -> Self {
        let place = burst.at.to_array().map(|along| u64::from(along.to_bits()));
        Self {
            kind: Arc::new(Kind::new(burst.emitter, 0, DrawState::DEFAULT)),
            at: burst.at,
            heading: 0.0,
            velocity: Vec2::ZERO,
            seed: burst.time.to_bits() ^ place[0] << 32 ^ place[1],
        }
    }
}

type Inherited<'a> = (
    Option<&'a Velocity>,
    Option<&'a Layer>,
    Option<&'a Blend>,
    Option<&'a Tint>,
    Option<&'a Parallax>,
    Option<&'a OnScreen>,
    (
        Option<&'a Material>,
        Option<&'a Emissive>,
        Option<&'a VisibleTo>,
    ),
);

#[derive(SystemParam)]
pub(crate) struct EmitterSources<'w> {
    pub emitters: Query<'w, (Entity, &'static Emitter)>,
    rectangles: Query<'w, (&'static Size, Option<&'static Anchor>)>,
    shown: Query<'w, Inherited<'static>, Without<Hidden>>,
    poses: Poses<'w>,
    tree: Tree<'w>,
}

impl EmitterSources<'_> {
    /// `None` if it is hidden.
    pub fn get(&self, entity: Entity) -> Option<Source> {
        let (mut velocity, mut layer, mut draw_state) = (Vec2::ZERO, 0, DrawState::DEFAULT);
        let (mut material, mut emissive) = (None, None);
        let lineage = Vec::from_iter([entity].into_iter().chain(self.tree.ancestors(entity)));
        for holder in lineage.into_iter().rev() {
            let (moving, own_layer, blend, tint, parallax, on_screen, style) =
                self.shown.get(holder)?;
            velocity += moving.map_or(Vec2::ZERO, |it| it.0);
            layer = own_layer.map_or(layer, |it| it.0);
            draw_state.apply_components(blend, tint, parallax, on_screen.is_some());
            (material, emissive) = (style.0.or(material), style.1.or(emissive));
            draw_state.visible_to = style.2.map_or(draw_state.visible_to, |it| it.0);
        }
        let middle = (self.rectangles.get(entity)).map_or(Vec2::ZERO, |(size, anchor)| {
            size.0 * (0.5 - anchor.map_or(Vec2::ZERO, |it| it.0))
        });
        let pose = self.poses.get(entity)?;
        Some(Source {
            kind: Arc::new(Kind {
                material: material.cloned(),
                emissive: emissive.copied(),
                ..Kind::new(*self.emitters.get(entity)?.1, layer, draw_state)
            }),
            at: pose.to_world(middle),
            heading: pose.rotation(),
            velocity,
            seed: entity.to_bits(),
        })
    }
}
