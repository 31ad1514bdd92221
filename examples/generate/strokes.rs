//! Letters as the paths of a round pen.
//!
//! A path is written as points on a grid, each a digit or a letter for x and one for y, which goes down. The pen curves
//! through them, and turns a corner at one that is written twice. A `;` lifts it.

use glam::{Vec2, vec2};

/// How many straight pieces the curve between two points has.
const PIECES: usize = 3;

#[derive(Clone, Default)]
pub struct Strokes(Vec<Vec<Vec2>>);

impl Strokes {
    pub fn parse(text: &str) -> Self {
        let digit = |point: &str, at| {
            point
                .chars()
                .nth(at)
                .and_then(|it| it.to_digit(36))
                .expect("a point is two digits") as f32
        };
        let paths = text.split(';').map(|path| {
            Vec::from_iter(
                path.split_whitespace()
                    .map(|it| vec2(digit(it, 0), digit(it, 1))),
            )
        });
        Self(
            paths
                .flat_map(|path| Vec::from_iter(path.chunk_by(|a, b| a != b).map(<[_]>::to_vec)))
                .collect(),
        )
    }

    /// Scaled about the origin, and then moved.
    pub fn placed(&self, scale: impl Into<Vec2>, by: Vec2) -> Self {
        let scale = scale.into();
        Self(
            self.0
                .iter()
                .map(|path| path.iter().map(|&it| it * scale + by).collect())
                .collect(),
        )
    }

    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    /// The edge of each stroke of a pen of this radius. A dot is a little larger.
    pub fn outlines(&self, radius: f32) -> Vec<Vec<Vec2>> {
        let outline = |path: &Vec<Vec2>| match path[..] {
            [dot] => Vec::from_iter(
                (0..10).map(|it| dot + 1.4 * radius * Vec2::from_angle(-0.628 * it as f32)),
            ),
            _ => {
                let mut line = curve(path);
                let one_side = side(&line, radius);
                line.reverse();
                [one_side, side(&line, radius)].concat()
            }
        };
        self.0.iter().map(outline).collect()
    }
}

/// A Catmull-Rom spline.
fn curve(path: &[Vec2]) -> Vec<Vec2> {
    let (mut line, pieces) = (vec![path[0]], if path.len() == 2 { 1 } else { PIECES });
    for at in 0..path.len() - 1 {
        let [a, b, c, d] = [
            at.saturating_sub(1),
            at,
            at + 1,
            (at + 2).min(path.len() - 1),
        ]
        .map(|it| path[it]);
        line.extend((1..=pieces).map(|piece| {
            let t = piece as f32 / pieces as f32;
            b + 0.5
                * t
                * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
        }));
    }
    line
}

/// The left edge of a line, and the cap at its end.
fn side(line: &[Vec2], radius: f32) -> Vec<Vec2> {
    let last = line.len() - 1;
    let left = |at: usize| {
        (line[(at + 1).min(last)] - line[at.saturating_sub(1)])
            .normalize_or_zero()
            .perp()
            * radius
    };
    let cap = (1..4).map(|it| line[last] + Vec2::from_angle(-0.785 * it as f32).rotate(left(last)));
    (0..=last)
        .map(|at| line[at] + left(at))
        .chain(cap)
        .collect()
}
