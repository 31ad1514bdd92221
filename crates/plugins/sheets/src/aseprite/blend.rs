//! Aseprite's blend modes. Most are those of the W3C's Compositing and Blending.

use glam::{Vec3, vec3};

/// Red, green, blue and opacity. The colours are not multiplied by the opacity.
pub type Pixel = [u8; 4];

/// What a layer's colour becomes, given the colour below it and its own. Channels are from 0 to 1.
#[derive(Clone, Copy)]
pub enum AseBlendMode {
    Normal,
    EachChannel(fn(f32, f32) -> f32),
    WholeColor(fn(Vec3, Vec3) -> Vec3),
}

impl AseBlendMode {
    /// The mode that has this number in a file.
    pub fn numbered(number: u16) -> Option<Self> {
        use AseBlendMode::{EachChannel, Normal, WholeColor};
        Some(match number {
            0 => Normal,
            1 => EachChannel(multiply),
            2 => EachChannel(screen),
            3 => EachChannel(overlay),
            4 => EachChannel(f32::min),
            5 => EachChannel(f32::max),
            6 => EachChannel(color_dodge),
            7 => EachChannel(color_burn),
            8 => EachChannel(hard_light),
            9 => EachChannel(soft_light),
            10 => EachChannel(difference),
            11 => EachChannel(exclusion),
            12 => WholeColor(hue),
            13 => WholeColor(saturation),
            14 => WholeColor(color),
            15 => WholeColor(luminosity),
            16 => EachChannel(addition),
            17 => EachChannel(subtract),
            18 => EachChannel(divide),
            _ => return None,
        })
    }
}

/// The product of two fractions of 255, rounded.
pub fn product(first: u8, second: u8) -> u8 {
    ((u32::from(first) * u32::from(second) + 127) / 255) as u8
}

/// One pixel over another.
pub fn blend(below: Pixel, mut above: Pixel, mode: AseBlendMode, opacity: u8) -> Pixel {
    above[3] = product(above[3], opacity);
    match (below[3], above[3], mode) {
        (_, 0, _) => return below,
        (0, ..) | (_, 255, AseBlendMode::Normal) => return above,
        _ => {}
    }
    let fractions = |[r, g, b, _]: Pixel| vec3(r.into(), g.into(), b.into()) / 255.0;
    let (back, own) = (fractions(below), fractions(above));
    let mixed = match mode {
        AseBlendMode::Normal => own,
        AseBlendMode::EachChannel(mix) => {
            vec3(mix(back.x, own.x), mix(back.y, own.y), mix(back.z, own.z))
        }
        AseBlendMode::WholeColor(mix) => mix(back, own),
    };
    // The mode counts for as much as there is something below. The second term is Aseprite's own.
    let [cover, alpha] = [below[3], above[3]].map(|it| f32::from(it) / 255.0);
    let color = own.lerp(mixed, cover + (1.0 - cover) * cover * alpha);
    let total = above[3] + (below[3] - product(below[3], above[3]));
    let color = back.lerp(color, f32::from(above[3]) / f32::from(total));
    let [r, g, b] = (color * 255.0).round().to_array().map(|it| it as u8);
    [r, g, b, total]
}

fn multiply(back: f32, own: f32) -> f32 {
    back * own
}

fn screen(back: f32, own: f32) -> f32 {
    back + own - back * own
}

fn overlay(back: f32, own: f32) -> f32 {
    hard_light(own, back)
}

fn color_dodge(back: f32, own: f32) -> f32 {
    divide(back, 1.0 - own)
}

fn color_burn(back: f32, own: f32) -> f32 {
    1.0 - divide(1.0 - back, own)
}

fn hard_light(back: f32, own: f32) -> f32 {
    match own <= 0.5 {
        true => multiply(back, 2.0 * own),
        false => screen(back, 2.0 * own - 1.0),
    }
}

fn soft_light(back: f32, own: f32) -> f32 {
    let furthest = match (own <= 0.5, back <= 0.25) {
        (true, _) => back * back,
        (false, true) => ((16.0 * back - 12.0) * back + 4.0) * back,
        (false, false) => back.sqrt(),
    };
    back + (2.0 * own - 1.0).abs() * (furthest - back)
}

fn difference(back: f32, own: f32) -> f32 {
    (back - own).abs()
}

fn exclusion(back: f32, own: f32) -> f32 {
    back + own - 2.0 * back * own
}

fn addition(back: f32, own: f32) -> f32 {
    (back + own).min(1.0)
}

fn subtract(back: f32, own: f32) -> f32 {
    (back - own).max(0.0)
}

fn divide(back: f32, own: f32) -> f32 {
    if back == 0.0 {
        0.0
    } else {
        (back / own).min(1.0)
    }
}

fn hue(back: Vec3, own: Vec3) -> Vec3 {
    color(back, with_spread_of(own, back))
}

fn saturation(back: Vec3, own: Vec3) -> Vec3 {
    color(back, with_spread_of(back, own))
}

fn luminosity(back: Vec3, own: Vec3) -> Vec3 {
    color(own, back)
}

/// `own` at the brightness of `back`, made greyer if a channel would be out of range.
fn color(back: Vec3, own: Vec3) -> Vec3 {
    let weights = vec3(0.3, 0.59, 0.11);
    let (brightness, tint) = (back.dot(weights), own - own.dot(weights));
    let room = |room: f32, needed: f32| {
        if needed > room.max(0.0) {
            room / needed
        } else {
            1.0
        }
    };
    let scale =
        room(brightness, -tint.min_element()).min(room(1.0 - brightness, tint.max_element()));
    brightness + tint * scale.max(0.0)
}

/// The hue of `color`, with its channels as far apart as those of `other`.
fn with_spread_of(color: Vec3, other: Vec3) -> Vec3 {
    let spread = |it: Vec3| it.max_element() - it.min_element();
    match spread(color) > 0.0 {
        true => (color - color.min_element()) * spread(other) / spread(color),
        false => Vec3::ZERO,
    }
}
