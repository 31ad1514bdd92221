//! The outline that a map editor draws for an object with no picture.

use glam::{Vec2, vec2};
use quadrille_draw::{Pen, Shape};
use quadrille_draw_list::Color;
use quadrille_ecs::component;

#[component(name = "quadrille:marker", storage = packed)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    /// Relative to the entity.
    pub points: Vec<Vec2>,
    pub closed: bool,
    pub color: Color,
}

pub fn paint(marker: &Marker, pen: &mut Pen) {
    // A layer's tint is for its art.
    pen.clear_tint_color();
    let shape = |shift: Vec2| {
        let points = Vec::from_iter(marker.points.iter().map(|&point| point + shift));
        if marker.closed {
            Shape::Polygon(points)
        } else {
            Shape::Line(points)
        }
    };
    let mut draw = |shape, stroke, color| pen.shape(&shape, Vec2::ZERO, Vec2::ZERO, stroke, color);
    draw(shape(vec2(1.0, -1.0)), Some(2.0), Color::BLACK);
    if marker.closed {
        draw(shape(Vec2::ZERO), None, marker.color.with_alpha(50));
    }
    draw(shape(Vec2::ZERO), Some(2.0), marker.color);
}
