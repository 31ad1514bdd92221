//! What is only seen and heard.

use std::f32::consts::{FRAC_PI_2, PI};

use quadrille::prelude::*;

#[derive(SystemParam)]
pub struct Effects<'w> {
    particles: Particles<'w>,
    sounds: EventWriter<'w, PlaySound>,
    cameras: Query<'w, &'static mut Camera>,
}

impl Effects<'_> {
    pub fn play(&mut self, sound: &str) {
        self.sounds.send(PlaySound::new(sound));
    }

    pub fn dust(&mut self, feet: Vec2, sound: &str) {
        let puffs = Emitter::burst(6).with_direction(FRAC_PI_2).with_spread(PI);
        let puffs = puffs
            .with_speed(15.0, 45.0)
            .with_life(0.2, 0.4)
            .with_size(4.0, 1.0);
        self.particles.burst(feet, &puffs.with_drag(3.0));
        self.play(sound);
    }

    pub fn burst(&mut self, at: Vec2, color: Color, sound: &str) {
        let mut sparks = Emitter::burst(14)
            .with_speed(40.0, 110.0)
            .with_life(0.25, 0.5);
        sparks.gravity = vec2(0.0, -220.0);
        (self.particles).burst(
            at,
            &sparks.with_size(3.5, 0.5).with_color(Color::WHITE, color),
        );
        self.play(sound);
    }

    pub fn shake(&mut self, distance: f32) {
        self.cameras.for_each(|camera| camera.shake(distance, 0.2));
    }
}
