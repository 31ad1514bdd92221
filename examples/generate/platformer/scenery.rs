//! What stands behind the game: the sky, two ranges that repeat sideways, a tree, a door and a lift.

use std::f32::consts::TAU;

use glam::vec2;

use super::grid::{Grid, INK, dithered};
use super::tiles::{STONE, brick, plank};
use crate::canvas::noise;
use crate::random;

const WIDTH: i32 = 480;

pub fn sky() -> Grid {
    let shades = [
        0x4a9be8, 0x58a9ee, 0x69b8f2, 0x7ec7f5, 0x98d6f6, 0xb6e4f5, 0xd6f0ee,
    ];
    let clouds = [
        (70, 70, 1.0),
        (215, 38, 0.7),
        (330, 92, 1.2),
        (430, 48, 0.6),
    ];
    Grid::new(WIDTH, 270, |x, y| {
        let is_cloud = |y: i32| {
            clouds
                .iter()
                .any(|&(left, bottom, size): &(i32, i32, f32)| {
                    let point = vec2((x - left) as f32, (bottom - y) as f32) / size;
                    let puffs = [
                        (-24.0, 2.0, 9.0),
                        (-9.0, 7.0, 14.0),
                        (10.0, 4.0, 12.0),
                        (25.0, 1.0, 8.0),
                    ];
                    point.y > 0.0
                        && puffs
                            .iter()
                            .any(|it| point.distance(vec2(it.0, it.1)) < it.2)
                })
        };
        Some(match (is_cloud(y), is_cloud(y + 4)) {
            (true, true) => 0xffffff,
            (true, false) => 0xd9ecfb,
            _ => dithered(&shades, y as f32 / 230.0, x, y),
        })
    })
}

/// A sum of waves, each with a whole number of crests in the width, so that its ends meet.
fn ridge(x: i32, waves: &[(f32, f32)], shape: impl Fn(f32) -> f32) -> f32 {
    let wave =
        |&(crests, height): &(f32, f32)| height * shape(crests * (x as f32 / WIDTH as f32 + 0.37));
    waves.iter().map(wave).sum()
}

pub fn mountains() -> Grid {
    let zigzag = |turns: f32| (turns.rem_euclid(1.0) - 0.5).abs() * 4.0 - 1.0;
    let top = |x| {
        52.0 + ridge(
            x,
            &[(3.0, 26.0), (7.0, 11.0), (2.0, 9.0), (23.0, 2.0)],
            zigzag,
        )
    };
    Grid::new(WIDTH, 190, |x, y| {
        let depth = y as f32 - top(x);
        let slant = x + (depth * 0.3 + 2.0 * zigzag(y as f32 / 14.0)) as i32;
        let is_lit = top(slant + 6) < top(slant - 6);
        let is_snow = (y as f32) < 42.0 + 4.0 * zigzag(x as f32 / 12.0);
        (depth >= 0.0).then(|| match (is_snow, is_lit) {
            (true, true) => 0xf4faff,
            (true, false) => 0xc9dcf4,
            (false, true) => dithered(&[0x93b4e2, 0x9dc0e6, 0xa9cde9], y as f32 / 130.0, x, y),
            (false, false) => dithered(&[0x7f9fd6, 0x8fb2df, 0xa9cde9], y as f32 / 130.0, x, y),
        })
    })
}

pub fn hills() -> Grid {
    let sine = |turns: f32| (turns * TAU).sin();
    let far = |x| 38.0 + ridge(x, &[(2.0, 12.0), (5.0, 6.0)], sine);
    let near = |x| 74.0 + ridge(x, &[(3.0, 9.0), (4.0, 5.0)], sine);
    // Firs, one to each stretch of twelve pixels.
    let is_fir = |x: i32, y: i32, ground: &dyn Fn(i32) -> f32, tallest: f32| {
        let (middle, chance) = (x / 12 * 12 + 6, random(x / 12, tallest as i32));
        let down = y as f32 - (ground(middle) - tallest * (0.5 + 0.5 * chance));
        chance > 0.3 && ((x - middle).abs() as f32) < (down * 0.22 + down % 5.0 * 0.3).min(5.5)
    };
    Grid::new(WIDTH, 170, |x, y| match y as f32 {
        down if down > near(x) => Some(dithered(
            &[0x62b58c, 0x55a886, 0x4a9a82],
            (down - near(x)) / 60.0,
            x,
            y,
        )),
        _ if is_fir(x, y, &near, 26.0) => Some(0x4a9a82),
        down if down > far(x) => Some(0x86c8ac),
        _ => is_fir(x, y, &far, 15.0).then_some(0x76b9a8),
    })
}

pub fn tree() -> Grid {
    let trunk = Grid::new(48, 64, |x, y| {
        let half = 3 + (y - 58).max(0) / 2;
        let shade = if x > 24 || random(x, y / 4) < 0.2 {
            0x5e3a38
        } else {
            0x86553f
        };
        (y > 30 && (24 - half..24 + half).contains(&x)).then_some(shade)
    });
    let boughs = [
        (24.0, 14.0, 12.0),
        (12.0, 25.0, 10.0),
        (36.0, 25.0, 10.0),
        (24.0, 30.0, 11.0),
    ];
    let leafy = boughs.iter().fold(trunk, |tree, &(across, down, radius)| {
        tree.over(|x, y| {
            let point = vec2(x as f32, y as f32);
            let from = point - vec2(across, down);
            let rough = noise(point / 3.0, 5, 1) - 0.5;
            let shade = 0.45 + (from.x * 0.4 + from.y) / radius * 0.42 + rough * 0.8;
            let greens = [0x9ade5e, 0x63bd4e, 0x3f9f4d, 0x2d7a48];
            (from.length() + rough * 4.0 < radius).then(|| dithered(&greens, shade, x, y))
        })
    });
    leafy.outlined(0x24503f)
}

pub fn door() -> Grid {
    Grid::new(32, 40, |x, y| {
        let from_middle = vec2(x as f32 - 15.5, (16.0 - y as f32).max(0.0)).length();
        match from_middle {
            ..9.5 => Some(dithered(
                &[0xfff6e6, 0xffe98a, 0xffc94d],
                from_middle / 9.5,
                x,
                y,
            )),
            ..10.5 => Some(INK),
            ..15.0 => brick(x, y, STONE),
            _ => None,
        }
    })
    .outlined(INK)
}

pub fn lift() -> Grid {
    Grid::new(48, 8, plank)
        .draw(0, 0, "yyy ywY YYY YYY kkk")
        .draw(45, 0, "yyy ywY YYY YYY kkk")
        .draw(18, 6, "kbbbbwwbbbbk .kkkbbbbkkk.")
}
