//! Ships, which all face right, and what they fire and collect.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};

use crate::canvas::*;

const HULL: u32 = 0xdfe6f2;
const STEEL: u32 = 0x59637d;

/// The two players', the dart, the gunner and the warden.
pub fn ships() -> Canvas {
    Canvas::sheet(&[
        fighter(0x35b8ff),
        fighter(0x7be04a),
        dart(),
        gunner(),
        warden(),
    ])
}

/// The window's icon: the first player's.
pub fn icon() -> Canvas {
    fighter(0x35b8ff)
}

/// A shape that is the same above and below, from its upper corners.
fn both_sides(corners: &[[f32; 2]]) -> impl Fn(Vec2) -> f32 + use<> {
    let below = corners
        .iter()
        .rev()
        .filter(|it| it[1] != 0.0)
        .map(|&[x, y]| [x, -y]);
    polygon(&Vec::from_iter(corners.iter().copied().chain(below)))
}

fn fighter(paint: u32) -> Canvas {
    let wing = [[14., 8.], [-20., 46.], [-44., 52.], [-34., 30.], [-38., 8.]];
    let stripe = [[-4., 28.], [-20., 46.], [-44., 52.], [-36., 34.]];
    let body = [[60., 0.], [40., 8.], [4., 16.], [-34., 15.], [-42., 7.]];
    Canvas::new(128, 128)
        .plate(
            mirrored(line([-16., 33.], [22., 33.], 2.6)),
            rgb(STEEL) * 1.3,
            2.0,
        )
        .plate(mirrored(polygon(&wing)), rgb(HULL) * 0.85, 4.0)
        .plate(mirrored(polygon(&stripe)), rgb(paint), 4.0)
        .plate(line([-46., 0.], [-30., 0.], 9.0), rgb(STEEL), 4.0)
        .plate(both_sides(&body), rgb(HULL), 7.0)
        .fill(line([-32., 0.], [-8., 0.], 3.0), |_| rgb(paint))
        .plate(line([6., 0.], [26., 0.], 6.5), rgb(paint) * 0.55, 6.0)
        .fill(line([14., 2.], [25., 1.5], 1.6), |_| rgb(0xe8fbff))
}

fn dart() -> Canvas {
    let wing = [[30., 6.], [-22., 44.], [-54., 50.], [-26., 6.]];
    Canvas::new(128, 128)
        .glow(circle(-36., 0., 8.), rgb(0xff7a2f), 20.0)
        .plate(mirrored(polygon(&wing)), rgb(0xe8434f), 7.0)
        .plate(
            both_sides(&[[60., 0.], [-4., 19.], [-34., 9.]]),
            rgb(0x7c4258),
            9.0,
        )
        .glow(line([-4., 0.], [18., 0.], 5.0), rgb(0xffb43a), 10.0)
}

fn gunner() -> Canvas {
    let claw = [
        [54., 24.],
        [22., 50.],
        [-24., 50.],
        [-48., 24.],
        [-20., 14.],
        [12., 30.],
    ];
    Canvas::new(128, 128)
        .plate(line([0., 0.], [44., 0.], 5.0), rgb(STEEL) * 1.4, 4.0)
        .plate(
            mirrored(line([-10., 0.], [-10., 34.], 9.0)),
            rgb(STEEL),
            4.0,
        )
        .plate(mirrored(polygon(&claw)), rgb(0xb35cf0), 7.0)
        .glow(
            mirrored(line([-18., 38.], [14., 40.], 2.0)),
            rgb(0xff7ae0),
            6.0,
        )
        .plate(circle(-8., 0., 23.), rgb(0x665a94), 9.0)
        .glow(circle(-4., 0., 9.), rgb(0xff4fc8), 14.0)
}

fn warden() -> Canvas {
    let sixfold = |shape: &dyn Fn(Vec2) -> f32, point: Vec2| {
        let turn = (point.to_angle() * 6.0 / TAU).round() * TAU / 6.0;
        shape(Vec2::from_angle(-turn).rotate(point))
    };
    let spike = both_sides(&[[61., 0.], [42., 10.], [24., 8.]]);
    let shield = both_sides(&[[44., 20.], [29., 13.]]);
    Canvas::new(128, 128)
        .plate(|point| sixfold(&spike, point), rgb(0xf0b840), 4.0)
        .plate(circle(0., 0., 40.), rgb(0x3c3a55), 4.0)
        .plate(|point| sixfold(&shield, point), rgb(0x8d8aa8), 4.0)
        .glow(
            |point| sixfold(&circle(36., 0., 2.5), point),
            rgb(0xff5a3a),
            6.0,
        )
        .plate(circle(0., 0., 23.), rgb(0x2a2238), 6.0)
        .glow(circle(3., 0., 13.), rgb(0xff4028), 14.0)
        .fill(line([5., -7.], [5., 7.], 2.6), |_| rgb(0x400808))
}

/// Four frames, with the nozzle at the right.
pub fn flame() -> Canvas {
    let frame = |number: i32| {
        Canvas::new(64, 32).paint(|point| {
            let along = (30.0 - point.x) / [60.0, 46.0, 56.0, 40.0][number as usize];
            let width = 11.0 * ramp(-0.12, 0.15, along) * (1.02 - along).max(0.0).powf(0.7);
            let flicker = 0.6 + 0.8 * noise(point / vec2(14.0, 4.0), number, 2);
            let heat = (1.0 - point.y.abs() / width.max(0.01)).max(0.0) * (1.2 - along) * flicker;
            let color = rgb(0xff5a14).lerp(rgb(0xffd060), ramp(0.15, 0.55, heat));
            (color.lerp(Vec3::ONE, ramp(0.55, 0.95, heat)), heat * 3.0)
        })
    };
    Canvas::sheet(&[0, 1, 2, 3].map(frame))
}

/// The players' laser and the enemies' bolt.
pub fn shot() -> Canvas {
    Canvas::sheet(&[
        Canvas::new(80, 40).glow(line([-22., 0.], [22., 0.], 3.5), rgb(0x4fe0ff), 14.0),
        Canvas::new(80, 40).glow(line([-5., 0.], [5., 0.], 7.5), rgb(0xff4a7a), 13.0),
    ])
}

/// A glow, a ring and a bubble, in white, to be coloured.
pub fn lights() -> Canvas {
    let light = |opacity: fn(f32) -> f32| {
        Canvas::new(128, 128).paint(|point| (Vec3::ONE, opacity(point.length() / 63.0)))
    };
    Canvas::sheet(&[
        light(|out| (1.0 - out).max(0.0).powi(2) * 1.5),
        light(|out| ramp(0.72, 0.96, out).powi(3) * ramp(1.0, 0.96, out)),
        light(|out| (0.08 + out.powi(6)) * ramp(1.0, 0.95, out)),
    ])
}

/// Invisibility, ghost, mortality and mind control.
pub fn power_ups() -> Canvas {
    let badge = |color: u32, sign: &dyn Fn(Vec2) -> f32| {
        Canvas::new(96, 96)
            .glow(outline(circle(0., 0., 30.), 3.5), rgb(color), 16.0)
            .fill(circle(0., 0., 28.), |_| rgb(color) * 0.22)
            .fill(sign, |_| rgb(color).lerp(Vec3::ONE, 0.6))
    };
    let shut_eye = |point: Vec2| {
        let eye = outline(mirrored(circle(0., -13., 24.)), 3.5)(point).min(point.length() - 5.0);
        let stroke = line([-15., -15.], [15., 15.], 2.0)(point);
        eye.max(2.5 - stroke).min(stroke)
    };
    let ghost = |point: Vec2| {
        let body = line([0., 4.], [0., -30.], 14.0)(point);
        let hem = -point.y - 15.0 + 2.5 * (point.x * 0.68).cos();
        body.max(hem)
            .max(-circle(5.5, 5., 3.5)(vec2(point.x.abs(), point.y)))
    };
    let heart = |point: Vec2| {
        line([0., -9.], [8., 6.], 0.0)(vec2(point.x.abs(), point.y)) - 5.5 - (point.y + 9.0) * 0.25
    };
    let spiral = |point: Vec2| {
        let turns = point.length() / 9.0 - point.to_angle() / TAU;
        ((turns - turns.round()).abs() * 9.0 - 2.0).max(point.length() - 20.0)
    };
    Canvas::sheet(&[
        badge(0x5ad0ff, &shut_eye),
        badge(0xb8ffd8, &ghost),
        badge(0xff5468, &heart),
        badge(0xffd84a, &spiral),
    ])
}
