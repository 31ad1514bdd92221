//! Pixel art: whole pixels from the top left, each a colour or nothing.

use std::path::Path;

use crate::Result;
use crate::canvas::{Canvas, rgb};

pub const INK: u32 = 0x2b1d34;

/// What the letters of a drawing stand for.
const PALETTE: [(char, u32); 14] = [
    ('k', INK),
    ('w', 0xfff6e6),
    ('s', 0xc3cbea),
    ('o', 0xf5873b),
    ('O', 0xc75b2a),
    ('p', 0xffb3a8),
    ('r', 0xe8384f),
    ('R', 0xa32345),
    ('b', 0x3d7de0),
    ('B', 0x2a4fa3),
    ('y', 0xffdb4d),
    ('Y', 0xe0972a),
    ('v', 0xa95bd6),
    ('V', 0x6c3a9e),
];

#[derive(Clone)]
pub struct Grid {
    width: i32,
    pixels: Vec<Option<u32>>,
}

impl Grid {
    pub fn new(width: i32, height: i32, color: impl Fn(i32, i32) -> Option<u32>) -> Self {
        let pixels = (0..width * height).map(|at| color(at % width, at / width));
        let pixels = pixels.collect();
        Self { width, pixels }
    }

    pub fn empty(width: i32, height: i32) -> Self {
        Self::new(width, height, |_, _| None)
    }

    /// Cells of one size, in rows.
    pub fn sheet(cells: &[Grid], columns: i32) -> Self {
        let (width, height) = (cells[0].width, cells[0].height());
        let rows = (cells.len() as i32 + columns - 1) / columns;
        Self::new(width * columns, height * rows, |x, y| {
            let cell = cells.get((y / height * columns + x / width) as usize)?;
            cell.at(x % width, y % height)
        })
    }

    fn height(&self) -> i32 {
        self.pixels.len() as i32 / self.width
    }

    pub fn at(&self, x: i32, y: i32) -> Option<u32> {
        let is_inside = (0..self.width).contains(&x) && (0..self.height()).contains(&y);
        is_inside.then(|| self.pixels[(y * self.width + x) as usize])?
    }

    pub fn over(&self, color: impl Fn(i32, i32) -> Option<u32>) -> Self {
        Self::new(self.width, self.height(), |x, y| {
            color(x, y).or(self.at(x, y))
        })
    }

    /// Lays a drawing over it. Its rows are apart by spaces, and its letters are of the palette.
    pub fn draw(&self, left: i32, top: i32, drawing: &str) -> Self {
        let rows = Vec::from_iter(drawing.split_whitespace());
        self.over(|x, y| {
            let letter = rows
                .get((y - top) as usize)?
                .chars()
                .nth((x - left) as usize)?;
            PALETTE.iter().find(|it| it.0 == letter).map(|it| it.1)
        })
    }

    pub fn outlined(&self, color: u32) -> Self {
        let sides = [(1, 0), (-1, 0), (0, 1), (0, -1)];
        self.over(|x, y| {
            let is_beside = sides
                .iter()
                .any(|side| self.at(x + side.0, y + side.1).is_some());
            (is_beside && self.at(x, y).is_none()).then_some(color)
        })
    }

    pub fn save(&self, path: &Path) -> Result {
        let (width, height) = (self.width as f32, self.height() as f32);
        let canvas = Canvas::new(width as usize, height as usize).paint(|point| {
            let pixel = self.at(
                (width / 2.0 + point.x) as i32,
                (height / 2.0 - point.y) as i32,
            );
            (rgb(pixel.unwrap_or(0)), f32::from(pixel.is_some()))
        });
        canvas.save(path)
    }
}

/// One of several shades, by a number from 0 to 1, with checks where two of them meet.
pub fn dithered(shades: &[u32], part: f32, x: i32, y: i32) -> u32 {
    let nudge = if (x + y) % 2 == 0 { -0.12 } else { 0.12 };
    shades[((part * shades.len() as f32 + nudge) as usize).min(shades.len() - 1)]
}
