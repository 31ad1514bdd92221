//! The particle API: the `Emitter` component, and the `Particles` system parameter for one-off
//! bursts.

use std::f32::consts::TAU;

use glam::Vec2;
use quadrille_draw::{Blend, Sprite};
use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_runtime::Time;

/// Sends out particles from the middle of its entity. They stay where they are when it moves or dies,
/// and keep the `Layer`, `Tint`, `Blend`, `Parallax` and `OnScreen` that it had.
#[component(name = "quadrille:emitter")]
#[derive(Clone, Copy, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Emitter {
    /// How many it sends in a second.
    pub rate: f32,
    /// How many it sends at once, when it appears.
    pub burst: u32,
    /// The least and the most seconds that one lasts.
    pub life: [f32; 2],
    /// The least and the most speed that one starts with.
    pub speed: [f32; 2],
    /// The middle of their headings, in radians from the entity's own.
    #[schema(angle)]
    pub direction: f32,
    /// The angle that their headings fill: a whole turn by default.
    #[schema(angle)]
    pub spread: f32,
    /// They start anywhere within this distance.
    pub radius: f32,
    /// The share of the entity's `Velocity`, and its ancestors', that they start with.
    pub inherit: f32,
    /// Their acceleration.
    pub gravity: Vec2,
    /// How quickly they slow down: their speed falls to 37% in `1 / drag` seconds.
    pub drag: f32,
    /// The most radians that a sprite turns in a second, either way. It starts along its heading.
    pub spin: f32,
    /// Their width and height at the start and at the end of their life.
    pub size: [f32; 2],
    /// Their colour at the start and at the end.
    pub color: [Color; 2],
    /// What they look like. With none they are discs.
    pub sprite: Option<Sprite>,
    /// How they mix with what is behind them, in place of the entity's way.
    pub blend: Option<Blend>,
    /// They are drawn over the entities of this layer, in place of the entity's own.
    pub layer: Option<i32>,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            rate: 0.0,
            burst: 0,
            life: [0.5, 1.0],
            speed: [30.0, 60.0],
            direction: 0.0,
            spread: TAU,
            radius: 0.0,
            inherit: 0.0,
            gravity: Vec2::ZERO,
            drag: 0.0,
            spin: 0.0,
            size: [6.0, 6.0],
            color: [Color::WHITE, Color::rgba(255, 255, 255, 0)],
            sprite: None,
            blend: None,
            layer: None,
        }
    }
}

/// Declares a method that returns the emitter with one field changed.
macro_rules! setters {
    ($($method:ident($($input:ident: $type:ty),*) => $field:ident = $value:expr;)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $method(mut self, $($input: $type),*) -> Self {
            self.$field = $value;
            self
        }
    )*};
}

impl Emitter {
    /// Sends this many white discs a second, every way.
    pub fn stream(rate: f32) -> Self {
        Self {
            rate,
            ..Self::default()
        }
    }

    /// Sends this many white discs at once, every way.
    pub fn burst(burst: u32) -> Self {
        Self {
            burst,
            ..Self::default()
        }
    }

    setters! {
        with_life(least: f32, most: f32) => life = [least, most];
        with_speed(least: f32, most: f32) => speed = [least, most];
        with_direction(radians: f32) => direction = radians;
        with_spread(radians: f32) => spread = radians;
        with_radius(radius: f32) => radius = radius;
        with_inherit(share: f32) => inherit = share;
        with_gravity(gravity: Vec2) => gravity = gravity;
        with_drag(drag: f32) => drag = drag;
        with_spin(spin: f32) => spin = spin;
        with_size(start: f32, end: f32) => size = [start, end];
        with_color(start: Color, end: Color) => color = [start, end];
        with_sprite(sprite: Sprite) => sprite = Some(sprite);
        with_blend(blend: Blend) => blend = Some(blend);
        with_layer(layer: i32) => layer = Some(layer);
    }
}

#[event(name = "quadrille:burst", transient)]
#[derive(Clone)]
pub struct Burst {
    pub(crate) emitter: Emitter,
    pub(crate) at: Vec2,
    pub(crate) time: f64,
}

/// A system parameter that makes particles with no entity. They do not enter saves or checksums, and
/// are shown once even if the tick is run again.
#[derive(SystemParam)]
pub struct Particles<'w> {
    bursts: EventWriter<'w, Burst>,
    time: Res<'w, Time>,
}

impl Particles<'_> {
    /// Sends out the emitter's [`burst`](Emitter#structfield.burst) from a point of the world.
    pub fn burst(&mut self, at: Vec2, emitter: &Emitter) {
        let (emitter, time) = (*emitter, self.time.elapsed());
        self.bursts.send(Burst { emitter, at, time });
    }
}
