//! Easing curves. They use `math`, because the usual easing crates call the platform's
//! trigonometry, which differs between machines.

use std::f32::consts::{FRAC_PI_2, TAU};

use quadrille_ecs::data;
use quadrille_math as math;

/// How a change gathers and loses speed. `In` starts gently, `Out` ends gently, and `InOut` does both.
/// `Back` and `Elastic` overshoot.
#[data]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ease {
    /// At an even speed.
    #[default]
    Linear,
    /// A quarter of a sine wave, at the start.
    InSine,
    /// A quarter of a sine wave, at the end.
    OutSine,
    /// A quarter of a sine wave, at both ends.
    InOutSine,
    /// The square, at the start.
    InQuad,
    /// The square, at the end.
    OutQuad,
    /// The square, at both ends.
    InOutQuad,
    /// The cube, at the start.
    InCubic,
    /// The cube, at the end.
    OutCubic,
    /// The cube, at both ends.
    InOutCubic,
    /// Doubling ten times, at the start.
    InExpo,
    /// Doubling ten times, at the end.
    OutExpo,
    /// Doubling ten times, at both ends.
    InOutExpo,
    /// A tenth too far, at the start.
    InBack,
    /// A tenth too far, at the end.
    OutBack,
    /// A tenth too far, at both ends.
    InOutBack,
    /// Swinging as a spring does, at the start.
    InElastic,
    /// Swinging as a spring does, at the end.
    OutElastic,
    /// Swinging as a spring does, at both ends.
    InOutElastic,
    /// Three bounces, at the start.
    InBounce,
    /// Three bounces, at the end.
    OutBounce,
    /// Three bounces, at both ends.
    InOutBounce,
}

impl Ease {
    /// How much of the change is made after this share of its time: exactly 0 up to 0, and 1 from 1 on.
    pub fn at(self, share: f32) -> f32 {
        if share >= 1.0 {
            return 1.0;
        }
        if share.is_nan() || share <= 0.0 {
            return 0.0;
        }
        let out = |curve: fn(f32) -> f32| 1.0 - curve(1.0 - share);
        let both = |curve: fn(f32) -> f32| match share < 0.5 {
            true => curve(2.0 * share) / 2.0,
            false => 1.0 - curve(2.0 - 2.0 * share) / 2.0,
        };
        match self {
            Self::Linear => share,
            Self::InSine => sine(share),
            Self::OutSine => out(sine),
            Self::InOutSine => both(sine),
            Self::InQuad => quad(share),
            Self::OutQuad => out(quad),
            Self::InOutQuad => both(quad),
            Self::InCubic => cubic(share),
            Self::OutCubic => out(cubic),
            Self::InOutCubic => both(cubic),
            Self::InExpo => expo(share),
            Self::OutExpo => out(expo),
            Self::InOutExpo => both(expo),
            Self::InBack => back(share),
            Self::OutBack => out(back),
            Self::InOutBack => both(back),
            Self::InElastic => elastic(share),
            Self::OutElastic => out(elastic),
            Self::InOutElastic => both(elastic),
            Self::InBounce => bounce(share),
            Self::OutBounce => out(bounce),
            Self::InOutBounce => both(bounce),
        }
    }
}

fn sine(t: f32) -> f32 {
    1.0 - math::cos(t * FRAC_PI_2)
}

fn quad(t: f32) -> f32 {
    t * t
}

fn cubic(t: f32) -> f32 {
    t * t * t
}

fn expo(t: f32) -> f32 {
    (math::exp2(10.0 * t) - 1.0) / 1023.0
}

/// Dips a tenth below 0.
fn back(t: f32) -> f32 {
    t * t * (t + 1.70158 * (t - 1.0))
}

fn elastic(t: f32) -> f32 {
    expo(t) * math::cos((1.0 - t) * TAU / 0.3)
}

/// A fall and three bounces, played backward. The arcs are parabolas of equal curvature, each half
/// as wide as the one before.
fn bounce(t: f32) -> f32 {
    let arcs: [(f32, f32); 4] = [(11.0, 4.0), (5.0, 2.0), (2.0, 1.0), (0.5, 0.5)];
    let height = |(middle, reach): (f32, f32)| (quad(reach) - quad(t * 11.0 - middle)) / 16.0;
    arcs.into_iter().map(height).fold(0.0, math::max)
}
