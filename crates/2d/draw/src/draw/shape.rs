//! Shapes and lines. Their edges are anti-aliased by distance to the outline, so they stay sharp at
//! any zoom.

use earcut::Earcut;
use glam::Vec2;
use quadrille_draw_list::{Color, Orientation, QuadStyle, tinted};
use quadrille_ecs::component;
use quadrille_math as math;

use super::Pen;
use crate::layers::Blend;

/// A width that is next to nothing, and is still not lost in rounding.
const HAIRLINE: f32 = 1.0 / 32.0;

/// Draws a shape in the entity's [`Color`], or else in white. A [`Stroke`] makes it an outline.
#[component(name = "quadrille:shape")]
#[derive(Default, PartialEq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// Fills the entity's size.
    #[default]
    Rectangle,
    /// The ellipse that fits the entity's size.
    Ellipse,
    /// A circle of this radius, in the middle of the entity's size or else at its position.
    Circle(f32),
    /// Fills the entity's size, with corners of this radius.
    Rounded(f32),
    /// A line through these points, which are relative to the position.
    Line(Vec<Vec2>),
    /// The inside of these points, which are relative to the position. It may be concave.
    Polygon(Vec<Vec2>),
}

/// The width of a [`Shape`]'s outline, which is then not filled. A line without one is 1 wide.
#[component(name = "quadrille:stroke")]
#[derive(Clone, Copy, PartialEq)]
pub struct Stroke(pub f32);

/// A width of 1.
impl Default for Stroke {
    fn default() -> Self {
        Self(1.0)
    }
}

impl Pen<'_> {
    /// Fills a circle.
    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        let size = Vec2::splat(radius * 2.0);
        self.smooth(
            self.placed(center - radius, size),
            QuadStyle::ELLIPSE,
            0.0,
            0.0,
            color,
        );
    }

    /// The ends are square, and stop at the points.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        self.segment(from, to, width, false, color);
    }

    /// A line's and a polygon's points are relative to the pen's origin, whatever the rectangle.
    pub fn shape(
        &mut self,
        shape: &Shape,
        corner: Vec2,
        size: Vec2,
        stroke: Option<f32>,
        color: Color,
    ) {
        let (corner, size, style, radius) = match *shape {
            _ if stroke.is_some_and(|width| width.is_nan() || width <= 0.0) => return,
            Shape::Line(ref points) => {
                return self.path(points, false, stroke.or(Some(1.0)), color);
            }
            Shape::Polygon(ref points) => return self.path(points, true, stroke, color),
            Shape::Circle(radius) => (
                corner + size * 0.5 - radius,
                Vec2::splat(radius * 2.0),
                QuadStyle::ELLIPSE,
                0.0,
            ),
            Shape::Ellipse => (corner, size, QuadStyle::ELLIPSE, 0.0),
            Shape::Rounded(radius) => (corner, size, QuadStyle::BOX, radius),
            Shape::Rectangle => (corner, size, QuadStyle::BOX, 0.0),
        };
        if self.extent(corner, corner + size) {
            self.smooth(
                self.placed(corner, size),
                style,
                radius,
                stroke.unwrap_or(0.0),
                color,
            );
        }
    }

    fn smooth(
        &mut self,
        frame: [Vec2; 3],
        style: QuadStyle,
        radius: f32,
        stroke: f32,
        color: Color,
    ) {
        let scale = math::min(self.pose.x_axis.length(), self.pose.y_axis.length());
        let detail = [radius, stroke].map(|length| math::max(length * scale, 0.0).to_bits());
        self.pass.has_shapes = true;
        self.emit(frame, color, style, detail);
    }

    fn segment_frame(&self, from: Vec2, to: Vec2, width: f32, is_round: bool) -> [Vec2; 3] {
        let ahead = (to - from).normalize_or(Vec2::X) * width * 0.5;
        let cap = if is_round { ahead } else { Vec2::ZERO };
        self.through([
            from - cap - ahead.perp(),
            to - from + cap * 2.0,
            ahead.perp() * 2.0,
        ])
    }

    fn segment(&mut self, from: Vec2, to: Vec2, width: f32, is_round: bool, color: Color) {
        self.smooth(
            self.segment_frame(from, to, width, is_round),
            QuadStyle::BOX,
            if is_round { width } else { 0.0 },
            0.0,
            color,
        );
    }

    fn path(&mut self, points: &[Vec2], is_closed: bool, stroke: Option<f32>, color: Color) {
        let Some(&first) = points.first() else { return };
        let (low, high) = (points.iter()).fold((first, first), |(low, high), &point| {
            (low.min(point), high.max(point))
        });
        let margin = stroke.unwrap_or(0.0) * 0.5;
        if !points.iter().all(|point| point.is_finite())
            || !self.extent(low - margin, high + margin)
        {
            return;
        }
        self.set_extent(low - margin, high + margin);
        let width = match stroke {
            Some(width) => width,
            None if self.is_hollow() => return self.joined_segments(points, true, None, color),
            None => return self.polygon(points, color),
        };
        let is_opaque = tinted(color, self.tint).a == u8::MAX && self.blend == Blend::Alpha;
        if points.len() > 2 && !(is_opaque && self.resources.pen_style.is_none()) {
            return self.joined_segments(points, is_closed, Some(width), color);
        }
        let ends = points[1..].iter().chain(is_closed.then_some(&first));
        for (&from, &to) in points.iter().zip(ends) {
            self.segment(from, to, width, points.len() > 2, color);
        }
    }

    /// Draws a line whose segments do not overlap where they join, as that would show through. With no width it
    /// is a polygon's border: a hairline that the shader widens, on the outside only.
    fn joined_segments(
        &mut self,
        points: &[Vec2],
        is_closed: bool,
        width: Option<f32>,
        color: Color,
    ) {
        let (mut points, is_border, width) =
            (points.to_vec(), width.is_none(), width.unwrap_or(HAIRLINE));
        let turns = points
            .windows(2)
            .map(|pair| (pair[0] - points[0]).perp_dot(pair[1] - points[0]));
        if is_border && turns.sum::<f32>() < 0.0 {
            points.reverse();
        }
        points.dedup();
        let returns = points.len() > 2 && points.first() == points.last();
        points.truncate(points.len() - usize::from(returns));
        let (count, is_closed) = (points.len(), (is_closed || returns) && points.len() > 2);
        let point = |index: usize| match is_closed {
            true => Some(points[index % count]),
            false => points.get(index.checked_sub(count)?).copied(),
        };
        for index in count..2 * count {
            let (Some(from), Some(to)) = (
                point(index),
                point(index + 1).or((count == 1).then_some(points[0])),
            ) else {
                continue;
            };
            // The shader gets the neighbours' far ends in the segment's own frame.
            let back = (to - from).normalize_or(Vec2::X) * Vec2::new(1.0, -1.0);
            let ends = [point(index - 1), point(index + 2)];
            let [before, after] =
                ends.map(|end| back.rotate(end.unwrap_or(from) - from.midpoint(to)));
            let numbers = [
                from.distance(to) * 0.5,
                width * 0.5,
                before.x,
                before.y,
                after.x,
                after.y,
            ];
            let flags = [ends[0].is_some(), ends[1].is_some(), is_border].into_iter();
            let flags = flags
                .rev()
                .fold(0, |bits, flag| bits << 1 | u32::from(flag));
            // The corners' radius is cut down to half the width.
            let detail = [
                1e18f32.to_bits(),
                self.resources.materials.words.len() as u32,
            ];
            let frame = self.segment_frame(from, to, width, true);
            let words = numbers.map(f32::to_bits).into_iter().chain([flags]);
            self.emit_with_words(frame, color, QuadStyle::SEGMENT, detail, words);
        }
    }

    /// Fills a polygon. Its triangles meet with no gap and fade only along the outline. A thin
    /// fringe quad on each edge draws the outer half of the anti-aliasing.
    fn polygon(&mut self, points: &[Vec2], color: Color) {
        let mut points = Vec::from_iter(
            points
                .iter()
                .map(|&point| self.pose.transform_point2(point)),
        );
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        let count = points.len();
        let next = |index| (index + 1) % count;
        let area: f32 = (0..count)
            .map(|at| (points[at] - points[0]).perp_dot(points[next(at)] - points[0]))
            .sum();
        if count < 3 || !points.iter().all(|point| point.is_finite()) {
            return;
        } else if area < 0.0 {
            points.reverse();
        }
        self.pass.has_shapes = true;
        let mut corners = Vec::<usize>::new();
        // In `f64`, no product of two coordinates overflows.
        let exact = points.iter().map(|point| point.as_dvec2().to_array());
        Earcut::new().earcut(exact, &[], &mut corners);
        // A triangle's side may pass over points of the outline that lie on one line.
        let is_outline = |from: usize, to: usize| {
            let side = points[to] - points[from];
            let between = std::iter::successors(Some(next(from)), |&at| Some(next(at)));
            (between.take_while(|&at| at != to))
                .all(|at| side.perp_dot(points[at] - points[from]) == 0.0)
        };
        for &[a, b, c] in corners.as_chunks().0 {
            let frame = [points[a], points[b] - points[a], points[c] - points[a]];
            // An outline that crosses itself also gives triangles that run clockwise.
            if frame[1].perp_dot(frame[2]) > 0.0 {
                let outer = Orientation::new(is_outline(a, b), is_outline(c, a), is_outline(b, c));
                self.emit(frame, color, QuadStyle::TRIANGLE.oriented(outer), [0; 2]);
            }
        }
        for (at, &point) in points.iter().enumerate() {
            let edge = points[next(at)] - point;
            let outward = -edge.normalize().perp() * self.pass.view_transform.pixel() * 0.5;
            self.emit([point, edge, outward], color, QuadStyle::FRINGE, [0; 2]);
        }
    }
}
