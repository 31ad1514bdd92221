//! Paints pictures from functions. A shape is a function that gives the distance to its edge, which
//! is negative inside. Points are in pixels from the middle, with y up.

use std::path::Path;

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::{Result, random};

pub struct Canvas {
    width: usize,
    /// Multiplied by their opacity, in rows from the top.
    pixels: Vec<Vec4>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        let pixels = vec![Vec4::ZERO; width * height];
        Self { width, pixels }
    }

    /// Canvases of one size, from left to right.
    pub fn sheet(cells: &[Canvas]) -> Self {
        let (width, height) = (cells[0].width, cells[0].height());
        let row = |y| {
            cells
                .iter()
                .flat_map(move |cell| &cell.pixels[y * width..][..width])
        };
        Self {
            width: width * cells.len(),
            pixels: (0..height).flat_map(row).copied().collect(),
        }
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// Lays a colour with an opacity over every pixel.
    pub fn paint(mut self, color: impl Fn(Vec2) -> (Vec3, f32)) -> Self {
        let middle = vec2(self.width as f32 - 1.0, self.height() as f32 - 1.0) / 2.0;
        for (index, pixel) in self.pixels.iter_mut().enumerate() {
            let (x, y) = ((index % self.width) as f32, (index / self.width) as f32);
            let (color, opacity) = color(vec2(x - middle.x, middle.y - y));
            let color = color.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0);
            *pixel = pixel.lerp(color, opacity.clamp(0.0, 1.0));
        }
        self
    }

    /// Fills a shape, with a smooth edge.
    pub fn fill(self, shape: impl Fn(Vec2) -> f32, color: impl Fn(Vec2) -> Vec3) -> Self {
        self.paint(|point| (color(point), 0.5 - shape(point)))
    }

    /// Fills a shape as a plate with a dark edge, and a bevel that is lit from the top right.
    pub fn plate(self, shape: impl Fn(Vec2) -> f32, color: Vec3, bevel: f32) -> Self {
        let lit = |point: Vec2| {
            let slope = shape(point + vec2(0.6, 0.8)) - shape(point);
            let on_bevel = (shape(point) + bevel).clamp(0.0, 1.0);
            color * (0.92 + 0.36 * slope * on_bevel + point.x * 0.002)
        };
        self.fill(|point| shape(point) - 1.6, |_| color * 0.16)
            .fill(&shape, lit)
    }

    /// Fills a shape with a light that is white inside, and fades out over `reach`.
    pub fn glow(self, shape: impl Fn(Vec2) -> f32, color: Vec3, reach: f32) -> Self {
        self.paint(|point| {
            (
                color,
                (1.0 - shape(point) / reach).clamp(0.0, 1.0).powi(3) * 0.8,
            )
        })
        .fill(&shape, |point| {
            color.lerp(Vec3::ONE, (-shape(point) / 4.0).min(0.85))
        })
    }

    pub fn save(&self, path: &Path) -> Result {
        let straight = |pixel: &Vec4| (pixel.truncate() / pixel.w.max(1e-9)).extend(pixel.w);
        let bytes = |pixel: Vec4| match (pixel * 255.0).round().to_array().map(|it| it as u8) {
            [.., 0] => [0; 4],
            bytes => bytes,
        };
        let bytes = Vec::from_iter(self.pixels.iter().map(straight).flat_map(bytes));
        let file = std::fs::File::create(path)?;
        let mut encoder = png::Encoder::new(file, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::High);
        Ok(encoder.write_header()?.write_image_data(&bytes)?)
    }
}

pub fn rgb(hex: u32) -> Vec3 {
    let [_, r, g, b] = hex.to_be_bytes();
    Vec3::new(r.into(), g.into(), b.into()) / 255.0
}

pub fn circle(x: f32, y: f32, radius: f32) -> impl Fn(Vec2) -> f32 + Copy {
    move |point| point.distance(vec2(x, y)) - radius
}

pub fn line(from: [f32; 2], to: [f32; 2], radius: f32) -> impl Fn(Vec2) -> f32 + Copy {
    let (from, along) = (Vec2::from(from), Vec2::from(to) - Vec2::from(from));
    move |point| {
        let part = ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
        point.distance(from + along * part) - radius
    }
}

pub fn polygon(corners: &[[f32; 2]]) -> impl Fn(Vec2) -> f32 + use<> {
    let corners = corners.to_vec();
    move |point| {
        let (mut distance, mut sign) = (f32::MAX, 1.0);
        for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            distance = distance.min(line(a, b, 0.0)(point));
            let crossing = a[0] + (point.y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
            if (a[1] > point.y) != (b[1] > point.y) && point.x < crossing {
                sign = -sign;
            }
        }
        distance * sign
    }
}

/// The shape's upper half, and its image below.
pub fn mirrored(shape: impl Fn(Vec2) -> f32) -> impl Fn(Vec2) -> f32 {
    move |point| shape(vec2(point.x, point.y.abs()))
}

/// A band along the shape's edge.
pub fn outline(shape: impl Fn(Vec2) -> f32, width: f32) -> impl Fn(Vec2) -> f32 {
    move |point| shape(point).abs() - width / 2.0
}

/// Clouds, from 0 to 1, whose largest lumps are one unit wide.
pub fn noise(point: Vec2, seed: i32, octaves: i32) -> f32 {
    let octave = |number: i32| {
        let point = Vec2::from_angle(number as f32).rotate(point) * (1 << number) as f32;
        let (cell, part) = (point.floor().as_ivec2(), point - point.floor());
        let part = part * part * (3.0 - 2.0 * part);
        let at = |x, y| random(cell.x + x + 977 * seed, cell.y + y + 131 * number);
        let row = |y| at(0, y) + (at(1, y) - at(0, y)) * part.x;
        (row(0) + (row(1) - row(0)) * part.y - 0.5) / (1 << number) as f32
    };
    0.5 + (0..octaves).map(octave).sum::<f32>() * 0.7
}

/// 0 up to `from`, 1 from `to` on, and smooth between.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let part = ((value - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}
