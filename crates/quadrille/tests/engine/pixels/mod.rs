//! What the renderer really paints.

mod built_ins;
mod camera_images;
mod cameras;
mod effects;
mod files;
mod font_files;
mod fonts;
mod lights;
mod masks;
mod materials;
mod meshes;
mod pixel_fonts;
mod shapes;
mod sprites;
mod text;

use std::f32::consts::FRAC_PI_4;

use quadrille::files::Level;
use quadrille::prelude::*;
use quadrille::{Image, Picture};

fn rect(x: f32, y: f32, width: f32, height: f32, color: Color) -> impl Bundle {
    (Position::new(x, y), Size::new(width, height), color)
}

fn picture(app: App) -> Picture {
    Picture::of(&mut app.start().unwrap()).unwrap()
}

const LETTERS: [(char, Color); 7] = [
    ('r', Color::RED),
    ('g', Color::LIME),
    ('b', Color::BLUE),
    ('y', Color::YELLOW),
    ('w', Color::WHITE),
    ('m', Color::MAGENTA),
    ('.', Color::BLACK),
];

/// An image from rows of [`LETTERS`], where a space is clear.
fn image(rows: &[&str]) -> Image {
    let color = |x: u32, y: u32| {
        let letter = char::from(rows[y as usize].as_bytes()[x as usize]);
        LETTERS
            .iter()
            .find(|it| it.0 == letter)
            .map_or(Color::TRANSPARENT, |it| it.1)
    };
    Image::from_fn(rows[0].len() as u32, rows.len() as u32, color).unwrap()
}

/// A game of this level, which may use `four.png`, whose pixels are `rg` over `by`.
fn game(width: u32, height: u32, level: &str) -> Game {
    let mut game = App::new("").window_size(width, height).start().unwrap();
    Level::parse("level", level)
        .unwrap()
        .spawn(game.world_mut())
        .unwrap();
    game.assets().insert("four.png", image(&["rg", "by"]));
    game
}

fn shot(width: u32, height: u32, level: &str) -> Picture {
    Picture::of(&mut game(width, height, level)).unwrap()
}

/// Every pixel, with its x and y.
fn pixels(picture: &Picture) -> impl Iterator<Item = (u32, u32, Color)> {
    (0..picture.height())
        .flat_map(move |y| (0..picture.width()).map(move |x| (x, y, picture.pixel(x, y).unwrap())))
}

/// The picture from the top row down, in [`LETTERS`], with `?` for any other colour.
fn rows(picture: &Picture) -> Vec<String> {
    let letter = |x, y| {
        LETTERS
            .iter()
            .find(|it| Some(it.1) == picture.pixel(x, y))
            .map_or('?', |it| it.0)
    };
    (0..picture.height())
        .rev()
        .map(|y| (0..picture.width()).map(|x| letter(x, y)).collect())
        .collect()
}

/// Holds each pixel to the red, green and blue from 0 to 255 that `expected` gives for its middle, if it
/// gives any.
#[track_caller]
fn assert_near(picture: &Picture, slack: f32, expected: impl Fn(Vec2) -> Option<[f32; 3]>) {
    let mut compared = 0;
    for (x, y, color) in pixels(picture) {
        let Some(wanted) = expected(vec2(x as f32, y as f32) + 0.5) else {
            continue;
        };
        let mut pairs = color.to_array().into_iter().zip(wanted);
        let is_near = pairs
            .all(|(found, wanted)| (f32::from(found) - wanted.clamp(0.0, 255.0)).abs() <= slack);
        assert!(is_near, "({x}, {y}) is {color:?}, and not {wanted:?}");
        compared += 1;
    }
    assert!(compared > 0);
}

/// The red, green and blue of the bottom row, each within 1.
#[track_caller]
fn assert_row(picture: &Picture, colors: &[[u8; 3]]) {
    assert_eq!(picture.width() as usize, colors.len());
    assert_near(picture, 1.0, |at| {
        (at.y < 1.0).then(|| colors[at.x as usize].map(f32::from))
    });
}

fn add_shader(game: &Game, name: &str, text: &str) {
    let shader = quadrille::effects::compile_shader(name, text);
    (game.assets()).insert(name, shader.unwrap_or_else(|error| panic!("{error}")));
}

fn files_in(folder: &crate::Folder) -> impl FnOnce(&mut Game) -> Result + use<> {
    let folder = folder.0.path().to_owned();
    move |game| {
        game.assets().set_folder(folder);
        Ok(())
    }
}

fn picture_of(game: &mut Game) -> Picture {
    let picture = Picture::of(game).unwrap();
    assert_eq!(game.problems(), [""; 0]);
    picture
}

#[test]
fn the_origin_is_at_the_bottom_left_and_later_shapes_cover_earlier_ones() {
    let app = App::new("")
        .window_size(7, 4)
        .spawn(rect(0.0, 0.0, 3.0, 2.0, Color::RED));
    let picture = picture(app.spawn(rect(2.0, 1.0, 9.0, 2.0, Color::BLUE)));
    assert_eq!(rows(&picture), [".......", "..bbbbb", "rrbbbbb", "rrr...."]);
    assert_eq!((picture.pixel(7, 0), picture.pixel(0, 4)), (None, None));
}

#[test]
fn a_positive_angle_turns_counter_clockwise() {
    let bar = (
        rect(0.0, 0.0, 6.0, 1.0, Color::RED),
        Anchor::new(0.0, 0.5),
        Rotation(FRAC_PI_4),
    );
    assert_eq!(
        rows(&picture(App::new("").window_size(4, 4).spawn(bar))),
        ["...r", "..r.", ".r..", "r..."]
    );
}

#[test]
fn a_shape_of_the_backgrounds_colour_gives_the_same_pixels() {
    let slate = Color::rgb(37, 99, 180);
    let empty = || App::new("").window_size(8, 8).resource(Background(slate));
    let covered = picture(empty().spawn(rect(2.0, 2.0, 4.0, 4.0, slate)));
    assert_eq!(covered, picture(empty()));
    assert_eq!(covered.pixel(3, 3), Some(slate));
}

#[test]
fn a_translucent_shape_blends_and_the_picture_stays_opaque() {
    let app = App::new("")
        .window_size(1, 1)
        .resource(Background(Color::rgba(0, 0, 255, 0)));
    let picture = picture(app.spawn(rect(0.0, 0.0, 1.0, 1.0, Color::rgba(255, 0, 0, 51))));
    assert_eq!(picture.pixel(0, 0), Some(Color::rgb(51, 0, 204)));
}

#[test]
fn every_one_of_ten_thousand_shapes_is_drawn() {
    let places = || (0..100u8).flat_map(|x| (0..100u8).map(move |y| (x, y)));
    let tile = |app: App, (x, y): (u8, u8)| {
        app.spawn(rect(x.into(), y.into(), 1.0, 1.0, Color::rgb(x, y, 9)))
    };
    let picture = picture(places().fold(App::new("").window_size(100, 100), tile));
    for (x, y) in places() {
        assert_eq!(picture.pixel(x.into(), y.into()), Some(Color::rgb(x, y, 9)));
    }
}

#[test]
fn a_picture_too_large_for_the_device_is_an_error() {
    let mut game = App::new("").window_size(1_000_000, 1).start().unwrap();
    assert!(
        Picture::of(&mut game)
            .unwrap_err()
            .to_string()
            .contains("1000000×1")
    );
}
