//! The gallery levels and their art, which is generated here. `QUADRILLE_WRITE_ART=1` writes the files.

use std::fs::{self, File};
use std::io::BufReader;

use quadrille::prelude::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/levels");

type Cell = fn(i32, i32) -> Option<u32>;

/// Each gives `0xrrggbb` for the pixels of a 16×16 cell, from its top left.
const CELLS: [Cell; 6] = [walker, tree, grass, hill, panel, ball];

fn within(x: i32, y: i32, (middle_x, middle_y): (i32, i32), diameter: i32) -> bool {
    (2 * (x - middle_x) + 1).pow(2) + (2 * (y - middle_y) + 1).pow(2) <= diameter.pow(2)
}

fn walker(x: i32, y: i32) -> Option<u32> {
    match (x, y) {
        (9, 4) => Some(0x222233),
        (5..=10, 1) | (5..=13, 2) => Some(0xd84a3a),
        (5..=10, 3..=6) | (11, 5) | (12, 9) => Some(0xf4c99a),
        (4..=11, 7..=11) => Some(0x3a7bd8),
        (5 | 6 | 9 | 10, 12..=14) | (5..=7 | 9..=11, 15) => Some(0x4a3626),
        _ => None,
    }
}

fn tree(x: i32, y: i32) -> Option<u32> {
    let leaves = if (x * 3 + y * 5) % 7 == 0 {
        0x58b368
    } else {
        0x2e7d46
    };
    let trunk = (matches!(x, 7 | 8) && y > 10).then_some(0x6b4a2b);
    within(x, y, (8, 6), 12).then_some(leaves).or(trunk)
}

fn grass(x: i32, y: i32) -> Option<u32> {
    Some(if (x * 7 + y * y) % 23 == 0 {
        0x9bd06a
    } else {
        0x78b356
    })
}

fn hill(x: i32, y: i32) -> Option<u32> {
    (y * 2 > (2 * x - 15).abs() + 8).then_some(if y < 7 { 0xe8eef8 } else { 0x66779a })
}

fn panel(x: i32, y: i32) -> Option<u32> {
    match (x.min(15 - x), y.min(15 - y)) {
        (0, 0) => None,
        (0, _) | (_, 0) | (3, 3) => Some(0x4a3626),
        (1, _) | (_, 1) => Some(0xe0b878),
        _ => Some(0x9a6b3c),
    }
}

fn ball(x: i32, y: i32) -> Option<u32> {
    within(x, y, (8, 8), 14).then_some(if within(x, y, (6, 6), 4) {
        0xffffff
    } else {
        0xd0d0d0
    })
}

/// The way that a ball faces, in a normal map's colours.
fn ball_normal(x: i32, y: i32) -> u32 {
    let tilt = vec2(x as f32 - 7.5, 7.5 - y as f32) / 8.0;
    let normal = tilt
        .extend(math::max(1.0 - tilt.length_squared(), 0.0).sqrt())
        .normalize();
    (normal.to_array().iter()).fold(0, |rgb, part| rgb << 8 | (128.5 + part * 127.0) as u32)
}

/// A table of 8×8×8 colours that turns a picture to sepia.
fn sepia(x: i32, y: i32) -> u32 {
    let grey = (3 * (x % 8) + 6 * y + x / 8) as u32;
    [(40, 215), (20, 215), (10, 170)]
        .iter()
        .fold(0, |rgb, (least, range)| {
            rgb << 8 | (least + range * grey / 70)
        })
}

#[test]
fn the_images_are_what_this_file_draws() {
    let sheet = (CELLS.len() as i32 * 16, 16);
    assert_drawn("gallery.png", sheet, |x, y| {
        CELLS[x as usize / 16](x % 16, y)
    });
    assert_drawn("effects/normals.png", sheet, |x, y| {
        Some(if x / 16 == 5 {
            ball_normal(x % 16, y)
        } else {
            0x8080ff
        })
    });
    assert_drawn("effects/sepia.png", (64, 8), |x, y| Some(sepia(x, y)));
}

fn assert_drawn(name: &str, (width, height): (i32, i32), color: Cell) {
    let path = format!("{FOLDER}/{name}");
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let colors = places.map(|(x, y)| color(x, y));
    let art =
        Vec::from_iter(colors.flat_map(|rgb| rgb.map_or(0, |rgb| rgb << 8 | 255).to_be_bytes()));
    if std::env::var_os("QUADRILLE_WRITE_ART").is_some() {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&art)
            .unwrap();
        fs::write(&path, file).unwrap();
    }
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap()))
        .read_info()
        .unwrap();
    let mut stored = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut stored).unwrap();
    assert!(stored == art, "{name} is out of date");
}

#[cfg(feature = "default")]
#[test]
fn the_gallery_draws_in_a_few_calls_with_nothing_missing() {
    let mut game = App::new("")
        .level(format!("{FOLDER}/gallery.json"))
        .start()
        .unwrap();
    game.run_ticks(30).unwrap();
    assert_eq!(game.draw_still().unwrap().draw_calls(), 9);
    assert_eq!([game.assets().problems(), game.problems()], [[""; 0]; 2]);
}

#[cfg(feature = "default")]
#[test]
fn the_effects_gallery_draws_with_nothing_missing() -> Result {
    let mut game = App::new("")
        .level(format!("{FOLDER}/effects.json"))
        .start()?;
    game.run_ticks(30)?;
    assert_eq!(game.draw_still()?.shaders.len(), 3);
    assert_eq!([game.assets().problems(), game.problems()], [[""; 0]; 2]);
    Ok(())
}

#[cfg(feature = "default")]
#[test]
fn the_widgets_gallery_has_nothing_wrong() -> Result {
    let mut game = App::new("").level(format!("{FOLDER}/ui.json")).start()?;
    game.run_ticks(300)?;
    game.check()?;
    assert_eq!(
        game.local_world()
            .query_ref::<&quadrille::ui::Dialog, ()>()
            .count(),
        2
    );
    assert_eq!([game.assets().problems(), game.problems()], [[""; 0]; 2]);
    Ok(())
}
