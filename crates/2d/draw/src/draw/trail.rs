//! Ribbons that follow entities, and the system that records where those have been.

use glam::{Affine2, Vec2};
use quadrille_camera::interpolation::Teleported;
use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_math as math;
use quadrille_runtime::Time;
use quadrille_space::{Anchor, Poses, Size};

use super::Pen;
use super::tree_walk::rectangle;

/// A longer trail records its points further apart.
const MOST_POINTS: usize = 128;

/// Draws a ribbon behind an entity, along the way that its middle has come.
///
/// In a level it is the seconds, or `{"seconds": 0.3, "width": [8, 0], "color": ["white", "#fff0"]}`.
#[component(name = "quadrille:trail")]
#[derive(PartialEq)]
#[serde(rename = "Trail=seconds", default, deny_unknown_fields)]
pub struct Trail {
    /// How long each part of it lasts.
    pub seconds: f32,
    /// At the entity, and at the far end.
    pub width: [f32; 2],
    /// At the entity, and at the far end.
    pub color: [Color; 2],
    /// Points of the world with their ages, the newest first.
    points: Vec<(Vec2, f32)>,
}

impl Trail {
    /// A trail that narrows and fades to nothing in this long.
    pub fn new(seconds: f32, width: f32, color: Color) -> Self {
        Self {
            seconds,
            width: [width, 0.0],
            color: [color, color.with_alpha(0)],
            points: Vec::new(),
        }
    }

    fn advance(&mut self, middle: Vec2, delta: f32) {
        self.points.iter_mut().for_each(|point| point.1 += delta);
        // The first that is too old stays, for the end to be found between it and the next.
        let living = self
            .points
            .iter()
            .take_while(|point| point.1 < self.seconds);
        self.points
            .truncate((living.count() + 1).min(MOST_POINTS + 1));
        match &mut self.points[..] {
            [newest, (_, before), ..] if *before - newest.1 < self.seconds / MOST_POINTS as f32 => {
                *newest = (middle, 0.0);
            }
            _ => self.points.insert(0, (middle, 0.0)),
        }
    }
}

/// White and 8 wide, for 0.3 seconds.
impl Default for Trail {
    fn default() -> Self {
        Self::new(0.3, 8.0, Color::WHITE)
    }
}

type Trailing<'a> = (
    Entity,
    &'a mut Trail,
    Option<&'a Size>,
    Option<&'a Anchor>,
    Option<&'a Teleported>,
);

pub(crate) fn record_trails(mut trails: Query<Trailing>, poses: Poses, time: Res<Time>) {
    trails.for_each(|(entity, trail, size, anchor, teleported)| {
        let (corner, size) = rectangle(size, anchor).unwrap_or_default();
        if teleported.is_some() {
            trail.points.clear();
        }
        if let Some(pose) = poses.get(entity).filter(|_| time.delta() > 0.0) {
            trail.advance(pose.to_world(corner + size * 0.5), time.delta());
        }
    });
}

impl Pen<'_> {
    /// `middle` is in the entity's space.
    pub(super) fn trail(&mut self, trail: &Trail, middle: Vec2) {
        let delta = self.world().resource::<Time>().map_or(0.0, Time::delta);
        // The picture is this long before the end of the last tick.
        let back = delta * (1.0 - self.resources.tick_fraction);
        let mut spine = vec![(self.pose.transform_point2(middle), 0.0)];
        for &(point, age) in trail.points.iter().skip(1) {
            let ((last, before), point) = (spine[spine.len() - 1], point + self.shift);
            let share = (age - back) / trail.seconds;
            if share > before && before < 1.0 && point != last {
                let cut = math::min((1.0 - before) / (share - before), 1.0);
                spine.push((last.lerp(point, cut), math::min(share, 1.0)));
            }
        }
        let sides = |index: usize| {
            let (point, share) = spine[index];
            let [ahead, behind] = [index.saturating_sub(1), (index + 1).min(spine.len() - 1)];
            let aside = (spine[ahead].0 - spine[behind].0)
                .normalize_or_zero()
                .perp();
            let half = (trail.width[0] + (trail.width[1] - trail.width[0]) * share) * 0.5;
            let color = trail.color[0].mix(trail.color[1], share);
            [(1.0, 0.0), (-1.0, 1.0)]
                .map(|(side, v)| (point + aside * half * side, Vec2::new(share, v), color))
        };
        let pose = std::mem::replace(&mut self.pose, Affine2::IDENTITY);
        let (low, high) = (spine.iter()).fold((Vec2::MAX, Vec2::MIN), |(low, high), it| {
            (low.min(it.0), high.max(it.0))
        });
        let margin = math::max(trail.width[0].abs(), trail.width[1].abs()) * 0.5;
        let is_shown = self.measured.is_none() && self.extent(low - margin, high + margin);
        for index in (1..spine.len()).rev().filter(|_| is_shown) {
            let ([a, b], [c, d]) = (sides(index), sides(index - 1));
            self.triangle([a, b, c], None, Color::WHITE);
            self.triangle([b, d, c], None, Color::WHITE);
        }
        self.pose = pose;
    }
}
