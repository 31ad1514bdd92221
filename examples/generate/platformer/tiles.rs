//! The tiles of the ground, and the Tiled tileset that says which of them block.

use std::f32::consts::TAU;
use std::fmt::Write;

use super::grid::{Grid, INK};
use crate::random;

/// The first sixteen are ground, with a bit for each side that is open.
pub const OPEN_ABOVE: u32 = 1;
pub const OPEN_LEFT: u32 = 2;
pub const OPEN_RIGHT: u32 = 4;
pub const OPEN_BELOW: u32 = 8;
/// Three that rise to the right, and then the ground under each of them.
pub const SLOPES: u32 = 16;
pub const UNDER_SLOPES: u32 = 19;
pub const PLANK: u32 = 22;
pub const SPIKES: u32 = 23;
pub const ROCK: u32 = 24;
pub const FAR_ROCK: u32 = 25;
pub const WAVES: u32 = 26;
pub const WATER: u32 = 30;
/// Five kinds of grass and flowers.
pub const PLANTS: u32 = 31;
/// Four kinds of ground with no open side.
pub const EARTH: u32 = 36;
pub const COUNT: u32 = 40;

/// The heights of each slope's left and right ends.
const RISES: [[i32; 2]; 3] = [[0, 16], [0, 8], [8, 16]];

fn earth(x: i32, y: i32, seed: i32) -> u32 {
    let is_stone = |x: i32, y: i32| {
        let (left, top) = (random(seed, 1) * 11.0, random(seed, 2) * 11.0);
        seed > 1 && (x - left as i32 - 2).pow(2) + 2 * (y - top as i32 - 2).pow(2) < 6
    };
    match random(x / 2 + 31 * seed, y) {
        _ if is_stone(x, y) => [0xb9927a, 0x9c7564][usize::from(is_stone(x, y - 1))],
        _ if is_stone(x, y - 1) => 0x5e3a38,
        ..0.05 => 0x6b423c,
        0.96.. => 0x966147,
        _ => 0x7f5042,
    }
}

/// The pixel that is this far under the top of the grass.
fn turf(x: i32, y: i32, depth: i32) -> Option<u32> {
    let fringe = 5 + [0, 1, 2, 1, 0, 0, 1, 0, 1, 2, 2, 1, 0, 1, 1, 0][x as usize];
    Some(match depth {
        ..0 => return None,
        0 => 0xb4ec6a,
        1..3 => 0x74cc4f,
        _ if depth < fringe => 0x3f9f4d,
        _ if depth < fringe + 2 => 0x55343a,
        _ => earth(x, y, 0),
    })
}

fn ground(open: u32) -> Grid {
    let is_open = |side| open & side != 0;
    let far = |side, distance: i32| if is_open(side) { distance } else { 99 };
    Grid::new(16, 16, |x, y| {
        let (top, bottom) = (far(OPEN_ABOVE, y), far(OPEN_BELOW, 15 - y));
        let side = far(OPEN_LEFT, x).min(far(OPEN_RIGHT, 15 - x));
        let edge = side.min(bottom);
        match edge {
            _ if side + top.min(bottom) < 2 => None,
            0 if top < 6 => Some(0x2d7a48),
            0 => Some(0x472b38),
            1 if top > 5 && random(x, y) < 0.7 => Some(0x6b423c),
            _ => turf(x, y, top),
        }
    })
}

fn slope([left, right]: [i32; 2], lower: i32) -> Grid {
    Grid::new(16, 16, |x, y| {
        let height = left + ((right - left) * x + 15) / 16;
        turf(x, y, y + lower - (16 - height))
    })
}

pub fn brick(x: i32, y: i32, [mortar, dark, plain, light]: [u32; 4]) -> Option<u32> {
    let along = (x + y / 8 * 8) % 16;
    Some(match (along, y % 8) {
        (15, _) | (_, 7) => mortar,
        (0, _) | (_, 0) => light,
        (14, _) | (_, 6) => dark,
        _ if random(x, y + 50) < 0.08 => dark,
        _ => plain,
    })
}

/// Rough stones, each made of the pixels that are nearest to one of a few points. It repeats with no seam.
fn rock(x: i32, y: i32, [crack, dark, plain, light]: [u32; 4]) -> Option<u32> {
    let stone = |x: i32, y: i32| {
        let wrapped = |by: i32| (by + 8).rem_euclid(16) - 8;
        let middles = [(3, 2), (11, 5), (4, 10), (12, 13)].into_iter();
        middles.min_by_key(|middle| wrapped(x - middle.0).pow(2) + wrapped(y - middle.1).pow(2))
    };
    let differs = |right, down| stone(x + right, y + down) != stone(x, y);
    Some(match () {
        () if differs(1, 0) || differs(0, 1) => crack,
        () if differs(0, -1) => light,
        () if differs(0, 2) || random(x, y + 50) < 0.08 => dark,
        () => plain,
    })
}

pub const STONE: [u32; 4] = [0x3f3a5c, 0x6f7096, 0x8b8fb0, 0xb4bad2];

pub fn plank(x: i32, y: i32) -> Option<u32> {
    match y {
        0 => Some(0xf0c484),
        1..4 if x % 16 == 15 => Some(0x7a4632),
        2 if x % 16 == 2 || x % 16 == 12 => Some(0x7a4632),
        1..4 => Some(if random(x / 3, y) < 0.25 {
            0xc2854f
        } else {
            0xd89c5c
        }),
        4 => Some(0x9c6140),
        5 => Some(INK),
        _ => None,
    }
}

fn waves(frame: i32) -> Grid {
    Grid::new(16, 16, |x, y| {
        let crest = 4.0 + 1.4 * (TAU * (x as f32 / 16.0 + frame as f32 / 4.0)).sin();
        match y - crest.round() as i32 {
            ..0 => None,
            0 => Some(0xeafcff),
            1..4 => Some(0x6cd0f0),
            _ => Some(0x3698dc),
        }
    })
}

fn plant(kind: i32) -> Grid {
    let blades = Grid::new(16, 16, |x, y| {
        let height = (random(x, kind) * 9.0) as i32 - 4;
        (15 - y < height).then_some(if x % 2 == 0 { 0x74cc4f } else { 0x3f9f4d })
    });
    let petals = [".r. ryr .r.", ".w. wyw .w.", ".v. vwv .v."];
    petals.get(kind as usize).map_or(blades.clone(), |petals| {
        let stem = 4 + 3 * kind;
        (blades.over(|x, y| (x == stem && y > 9).then_some(0x2d7a48))).draw(
            stem - 1,
            8 + kind % 2,
            petals,
        )
    })
}

pub fn sheet() -> Grid {
    let tile = |color: &dyn Fn(i32, i32) -> Option<u32>| Grid::new(16, 16, color);
    let mut tiles = Vec::from_iter((0..16).map(ground));
    tiles.extend(RISES.map(|rise| slope(rise, 0)));
    tiles.extend(RISES.map(|rise| slope(rise, 16)));
    let spike = "..w.. ..w.. .wws. .wws. .wws. wwwss wwwss wwsss";
    tiles.extend([
        tile(&plank),
        (Grid::empty(16, 16).draw(1, 8, spike).draw(9, 8, spike)).outlined(INK),
        tile(&|x, y| rock(x, y, STONE)),
        tile(&|x, y| rock(y, x, [0x4c4450, 0x5e5660, 0x6a626a, 0x787076])),
    ]);
    tiles.extend((0..4).map(waves));
    tiles.push(tile(&|x, y| {
        Some(if random(x / 3, y) < 0.04 {
            0x6cd0f0
        } else {
            0x3698dc
        })
    }));
    tiles.extend((0..5).map(plant));
    tiles.extend((1..5).map(|seed| tile(&|x, y| Some(earth(x, y, seed)))));
    Grid::sheet(&tiles, 8)
}

pub fn tileset() -> String {
    let mut text = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="16" tileheight="16" tilecount="{COUNT}" columns="8">
 <image source="images/tiles.png" width="128" height="80"/>
"#
    );
    let flag = |name| {
        format!(r#"><properties><property name="{name}" type="bool" value="true"/></properties>"#)
    };
    for id in 0..COUNT {
        let rest = match id {
            SLOPES..UNDER_SLOPES => {
                let [left, right] = RISES[(id - SLOPES) as usize].map(|height| 16 - height);
                let top_left = if left < 16 {
                    format!(" 0,{left}")
                } else {
                    String::new()
                };
                let shape = format!(r#"<polygon points="0,16 16,16 16,{right}{top_left}"/>"#);
                format!(
                    r#"><objectgroup><object id="1" x="0" y="0">{shape}</object></objectgroup>"#
                )
            }
            ..PLANK | ROCK | EARTH.. => flag("solid"),
            PLANK => flag("one_way"),
            SPIKES => r#" type="spikes">"#.to_owned(),
            WATER => r#" type="water">"#.to_owned(),
            WAVES => {
                let frame = |id| format!(r#"<frame tileid="{id}" duration="160"/>"#);
                let frames = String::from_iter((WAVES..WATER).map(frame));
                format!(r#" type="water"><animation>{frames}</animation>"#)
            }
            _ => continue,
        };
        _ = writeln!(text, r#" <tile id="{id}"{rest}</tile>"#);
    }
    text + "</tileset>\n"
}
