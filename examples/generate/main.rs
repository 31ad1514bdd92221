//! Makes the example games' pictures, sounds and music, which are committed as files:
//! `cargo run -p quadrille-examples --example generate -- shooter`. Ogg files need `sox`.
#![allow(
    clippy::disallowed_methods,
    reason = "it makes files, and runs no game"
)]

mod canvas;
mod platformer;
mod shooter;
mod strokes;
mod synth;
mod truetype;

use std::path::Path;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let game = std::env::args().nth(1).unwrap_or_default();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(&game);
    match game.as_str() {
        "platformer" => platformer::generate(&folder.join("assets")),
        "shooter" => shooter::generate(&folder.join("assets")),
        _ => Err("name the game whose files to make: `shooter` or `platformer`".into()),
    }
}

/// A number from 0 to 1 that depends only on the arguments.
fn random(a: i32, b: i32) -> f32 {
    let mut bits = (a as u32).wrapping_mul(0x9e37_79b1) ^ (b as u32).wrapping_mul(0x85eb_ca6b);
    for factor in [0x7feb_352d, 0x846c_a68b] {
        bits = (bits ^ bits >> 15).wrapping_add(1).wrapping_mul(factor);
    }
    ((bits ^ bits >> 16) >> 8) as f32 / (1 << 24) as f32
}
