//! What is only seen and heard.

use std::f32::consts::{FRAC_PI_2, PI};

use quadrille::prelude::*;

const SOUNDS: [&str; 9] = [
    "jump.wav",
    "land.wav",
    "stomp.wav",
    "hurt.wav",
    "splash.wav",
    "coin.wav",
    "heart.ogg",
    "checkpoint.ogg",
    "goal.ogg",
];

fn sound_file(name: &str) -> String {
    format!("platformer/assets/sounds/{name}")
}

pub fn sound_files() -> [String; SOUNDS.len()] {
    SOUNDS.map(sound_file)
}

#[derive(SystemParam)]
pub struct Effects<'w> {
    particles: Particles<'w>,
    sounds: EventWriter<'w, PlaySound>,
    cameras: Query<'w, &'static mut Camera>,
}

impl Effects<'_> {
    pub fn play(&mut self, sound: &str) {
        self.sounds.send(PlaySound::new(sound_file(sound)));
    }

    pub fn dust(&mut self, feet: Vec2, sound: &str) {
        let puffs = Emitter::burst(6).direction(FRAC_PI_2).spread(PI);
        let puffs = puffs.speed(15.0, 45.0).life(0.2, 0.4).size(4.0, 1.0);
        self.particles.burst(feet, &puffs.drag(3.0));
        self.play(sound);
    }

    pub fn burst(&mut self, at: Vec2, color: Color, sound: &str) {
        let mut sparks = Emitter::burst(14).speed(40.0, 110.0).life(0.25, 0.5);
        sparks.gravity = vec2(0.0, -220.0);
        (self.particles).burst(at, &sparks.size(3.5, 0.5).color(Color::WHITE, color));
        self.play(sound);
    }

    pub fn shake(&mut self, distance: f32) {
        self.cameras.for_each(|camera| camera.shake(distance, 0.2));
    }
}
