//! Rocks, planets and the sky.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};

use crate::canvas::*;
use crate::random;

pub fn rocks() -> Canvas {
    let rock = |seed: i32| {
        let corner = |number: i32| {
            let angle = (number as f32 + 0.6 * random(seed, number)) * TAU / 11.0;
            (Vec2::from_angle(angle) * (48.0 + 11.0 * random(number, seed + 9))).to_array()
        };
        let edge = polygon(&Vec::from_iter((0..11).map(corner)));
        let height = |point: Vec2| {
            let crater = |number: i32| {
                let way = Vec2::from_angle(number as f32 * 2.4 + seed as f32);
                let radius = 6.0 + 8.0 * random(seed, number + 20);
                let out = point.distance(way * (10.0 + 6.0 * number as f32)) / radius;
                radius * (0.14 * ramp(1.5, 1.0, out) - 0.4 * ramp(1.0, 0.45, out))
            };
            let dome = 5.0 * (2.0 - edge(point)).max(0.0).sqrt();
            dome + (0..6).map(crater).sum::<f32>() + 6.0 * noise(point / 16.0, seed, 2)
        };
        let color = |point: Vec2| {
            let slope = height(point + vec2(0.7, -0.7)) - height(point - vec2(0.7, -0.7));
            // Steps of light look carved, and make a smaller file.
            let light = ((0.6 + 0.3 * slope).clamp(0.0, 1.0) * 7.0).round() / 7.0;
            rgb(0x2a2738).lerp(rgb(0xc2ae9c), light)
        };
        (Canvas::new(128, 128).fill(|point| edge(point) - 3.5, |_| rgb(0x14121f)))
            .fill(|point| edge(point) - 2.0, color)
    };
    Canvas::sheet(&[1, 2, 3].map(rock))
}

/// An ocean world, a gas giant and a molten one. Each disc is 0.8 of its cell.
pub fn planets() -> Canvas {
    let ocean = |at: Vec2| {
        let land = noise(at * 2.2, 4, 5);
        let sea = rgb(0x123f8f).lerp(rgb(0x2c9fd0), ramp(0.3, 0.56, land));
        let ground = rgb(0x58b060).lerp(rgb(0xc8b878), ramp(0.6, 0.8, land));
        let clouds = ramp(0.56, 0.78, noise(at * vec2(2.0, 5.0) + land, 8, 4));
        (
            sea.lerp(ground, ramp(0.55, 0.57, land))
                .lerp(Vec3::ONE, clouds * 0.9),
            Vec3::ZERO,
        )
    };
    let giant = |at: Vec2| {
        let latitude = at.y + 0.25 * at.x + 0.14 * noise(at * vec2(3.0, 6.0), 2, 3);
        let band = noise(vec2(0.3, latitude * 6.0), 5, 3);
        let color = rgb(0x9a4630).lerp(rgb(0xe8a060), ramp(0.25, 0.5, band));
        (color.lerp(rgb(0xffeccc), ramp(0.5, 0.75, band)), Vec3::ZERO)
    };
    let molten = |at: Vec2| {
        let crust = noise(at * 2.6, 11, 4);
        let lava = ramp(0.05, 0.0, (crust - 0.5).abs());
        (
            rgb(0x352a40).lerp(rgb(0x86687a), crust),
            rgb(0xff6a1e) * lava * 1.1,
        )
    };
    Canvas::sheet(&[
        planet(ocean, 0x5ab8ff),
        planet(giant, 0xffb070),
        planet(molten, 0xff5a3c),
    ])
}

/// `surface` gives the colour of the ground, and the light that it gives off.
fn planet(surface: impl Fn(Vec2) -> (Vec3, Vec3), air: u32) -> Canvas {
    const RADIUS: f32 = 102.0;
    let sun = Vec3::new(-0.62, 0.55, 0.56);
    let halo = |point: Vec2| {
        let daylight = 0.6 + 0.45 * point.normalize().dot(sun.truncate());
        (
            rgb(air),
            ramp(RADIUS + 25.0, RADIUS - 12.0, point.length()).powi(3) * daylight,
        )
    };
    Canvas::new(256, 256)
        .paint(halo)
        .fill(circle(0., 0., RADIUS), |point| {
            let flat = (point / RADIUS).clamp_length_max(1.0);
            let normal = flat.extend((1.0 - flat.length_squared()).max(0.0).sqrt());
            let (ground, glow) = surface(flat / (0.55 + 0.45 * normal.z));
            let day = ramp(-0.25, 0.8, normal.dot(sun));
            let rim = rgb(air) * (1.0 - normal.z).powi(3) * (0.25 + day);
            ground * rgb(0x1a2040).lerp(Vec3::ONE, day) + glow + rim
        })
}

/// Small, as it is stretched over the screen.
pub fn nebula() -> Canvas {
    Canvas::new(320, 180).paint(|point| {
        let at = point / 90.0;
        let at = at + 0.7 * vec2(noise(at, 1, 3), noise(at, 2, 3));
        let belt = ramp(110.0, 0.0, (point.y - 0.4 * point.x).abs());
        let gas = ramp(0.3, 0.95, noise(at * 1.3, 3, 6)) * (0.3 + 0.9 * belt);
        let hue = rgb(0x16609c).lerp(rgb(0x8a2c8c), ramp(0.3, 0.7, noise(at * 0.7, 7, 2)));
        (rgb(0x060816) + hue * gas * 0.8 + rgb(0x0a0c20) * belt, 1.0)
    })
}

/// A tile, with a star in some of its cells.
pub fn stars() -> Canvas {
    Canvas::new(512, 512).paint(|point| {
        let cell = (point / 32.0).floor();
        let chance = |which: i32| random(cell.x as i32 + 40 * which, cell.y as i32);
        let off = point - cell * 32.0 - 5.0 - 22.0 * vec2(chance(1), chance(2));
        let size = 0.9 + 1.8 * chance(3).powi(7);
        let color = rgb(0xa8c8ff).lerp(rgb(0xffe8c8), chance(4));
        (
            color,
            ramp(size, 0.0, off.length()) * (1.7 * chance(5) - 0.45).max(0.0),
        )
    })
}
