//! The live particles, and the systems that emit and draw them.
//!
//! A particle stores only its initial state, and its position is computed from its age when it is
//! drawn. So motion is smooth at any frame rate, and one frame can catch up on many.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec2;
use quadrille_draw::{Draw, DrawState};
use quadrille_ecs::prelude::*;
use quadrille_math as math;
use quadrille_runtime::{FrameTime, Time};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::emitter::{Burst, Emitter};
use crate::shown::ShownBursts;
use crate::sources::{EmitterSources, Kind, Source};

/// The most particles that can be alive at once.
const MOST: usize = 200_000;

#[resource(name = "quadrille:particles", transient)]
#[derive(Default)]
pub(crate) struct Cloud {
    particles: Vec<Particle>,
    /// The game time up to which particles have been emitted.
    made_until: f64,
    shown: ShownBursts,
    /// The emitters whose burst a tool has asked to see again.
    pub repeats: Vec<Entity>,
}

struct Particle {
    kind: Arc<Kind>,
    born: f64,
    life: f32,
    origin: Vec2,
    velocity: Vec2,
    heading: f32,
    spin: f32,
}

impl Source {
    /// The same number gives the same particle, so a screenshot is the same every time.
    fn particle(&self, number: u64, born: f64, now: f64) -> Particle {
        let (emitter, mut hash) = (&self.kind.emitter, number);
        let mut between = |[low, high]: [f32; 2]| {
            hash = xxh3_64_with_seed(&hash.to_le_bytes(), self.seed);
            low + (high - low) * ((hash >> 40) as f32 / (1 << 24) as f32)
        };
        let heading = self.heading + emitter.direction + emitter.spread * between([-0.5, 0.5]);
        let aside = Vec2::from_angle(between([0.0, TAU])) * between([0.0, 1.0]).sqrt();
        Particle {
            kind: Arc::clone(&self.kind),
            born,
            life: between(emitter.life),
            origin: self.at - self.velocity * (now - born) as f32 + aside * emitter.radius,
            velocity: Vec2::from_angle(heading) * between(emitter.speed)
                + self.velocity * emitter.inherit,
            heading,
            spin: between([-emitter.spin, emitter.spin]),
        }
    }
}

impl Cloud {
    fn room(&self) -> usize {
        MOST - self.particles.len()
    }

    fn burst(&mut self, source: &Source, born: f64, now: f64) {
        if now - born < source.kind.emitter.longest_life() {
            let numbers = (0..u64::from(source.kind.emitter.burst)).take(self.room());
            (self.particles).extend(numbers.map(|number| source.particle(!number, born, now)));
        }
    }

    /// A stream's nth particle is born at `n / rate` seconds of game time.
    fn stream(&mut self, source: &Source, now: f64) {
        let rate = f64::from(source.kind.emitter.rate);
        let since = math::max(self.made_until, now - source.kind.emitter.longest_life());
        let numbers = ((since * rate).ceil() as u64..(now * rate).ceil() as u64).take(self.room());
        let particle = |number| source.particle(number, number as f64 / rate, now);
        self.particles.extend(numbers.map(particle));
    }
}

impl Emitter {
    fn longest_life(&self) -> f64 {
        math::max(self.life[0], self.life[1]).into()
    }
}

pub(crate) fn emit(
    mut cloud: ResMut<Cloud>,
    sources: EmitterSources,
    newcomers: Entered<With<Emitter>>,
    bursts: EventReader<Burst>,
    time: Res<Time>,
    frame: Res<FrameTime>,
) {
    let now = time.elapsed();
    if now < cloud.made_until {
        // After a rewind, streams look as if they had always run.
        *cloud = Cloud::default();
    }
    // Interpolation draws the world up to a tick late, so keep particles for that much longer.
    let shown = now - f64::from(time.delta());
    (cloud.particles).retain(|particle| shown - particle.born < f64::from(particle.life));

    let since = cloud.made_until;
    let emitter = |entity| Some(sources.emitters.get(entity)?.1);
    let new_bursts = cloud.shown.new_bursts(
        newcomers.iter().collect(),
        emitter,
        now,
        frame.rolled_back_to(),
    );
    for source in new_bursts
        .into_iter()
        .chain(std::mem::take(&mut cloud.repeats))
        .filter_map(|entity| sources.get(entity))
    {
        cloud.burst(&source, since, now);
    }
    for burst in bursts.iter().filter(|burst| burst.time <= now) {
        let source = Source::of_burst(burst);
        cloud.burst(&source, burst.time, now);
    }
    let streams = sources
        .emitters
        .iter()
        .filter(|it| it.1.rate > 0.0 && now > since);
    for source in streams.filter_map(|(entity, _)| sources.get(entity)) {
        cloud.stream(&source, now);
    }
    cloud.made_until = now;
}

impl Particle {
    /// The exact solution for a constant acceleration and a drag in proportion to the speed.
    fn position(&self, age: f32) -> Vec2 {
        let Emitter { gravity, drag, .. } = self.kind.emitter;
        if drag * age < 0.01 {
            return self.origin + (self.velocity + gravity * (age / 2.0)) * age;
        }
        let terminal = gravity / drag;
        let coasted = (1.0 - math::exp(-drag * age)) / drag;
        self.origin + terminal * age + (self.velocity - terminal) * coasted
    }
}

impl Kind {
    fn styled(&self, draw: &mut Draw) -> DrawState {
        let mut brush = draw.brush_with(self.draw_state);
        if let Some(material) = &self.material {
            brush = brush.material(material);
        }
        if let Some(emissive) = self.emissive {
            brush = brush.emissive(emissive.0);
        }
        brush.draw_state()
    }
}

pub(crate) fn draw(cloud: Res<Cloud>, time: Res<Time>, mut draw: Draw) {
    let now = time.elapsed() - f64::from(time.delta() * (1.0 - draw.tick_fraction()));
    // The particles that were made together lie together, and share a style.
    let mut styled: Option<(&Arc<Kind>, DrawState)> = None;
    for particle in &cloud.particles {
        let (emitter, age) = (&particle.kind.emitter, (now - particle.born) as f32);
        if !(0.0..particle.life).contains(&age) {
            continue;
        }
        let (at, share) = (particle.position(age), age / particle.life);
        let size = math::max(
            emitter.size[0] + (emitter.size[1] - emitter.size[0]) * share,
            0.0,
        );
        let color = emitter.color[0].mix(emitter.color[1], share);
        styled.take_if(|(kind, _)| !Arc::ptr_eq(kind, &particle.kind));
        let style = || (&particle.kind, particle.kind.styled(&mut draw));
        let draw_state = styled.get_or_insert_with(style).1;
        let mut brush = draw.brush_with(draw_state);
        match &emitter.sprite {
            None => brush.circle(at, size / 2.0, color),
            Some(sprite) => {
                let (angle, size) = (particle.heading + particle.spin * age, Vec2::splat(size));
                (brush.at(at, angle)).sprite_in(sprite, size / -2.0, size, color);
            }
        }
    }
}
