//! Time-keeping shared by clips, tweens and timers. A lap is one pass through something that may
//! repeat.

use quadrille_ecs::data;
use quadrille_math as math;

/// Neither a tick nor a tenth of a second is exact in binary. Times this close, as a share of their
/// length, count as equal, so that half a second is 30 ticks and never 31.
const TOLERANCE: f64 = 1e-6;

/// How often a clip or a tween plays.
#[data]
#[derive(Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Playback {
    /// Without end.
    Loop,
    /// Once, and then it stays at its end.
    Once,
    /// This many times, and at least once.
    Times(u32),
}

impl Playback {
    pub(crate) fn is_over_after(self, laps: u32) -> bool {
        match self {
            Self::Loop => false,
            Self::Once => laps >= 1,
            Self::Times(times) => laps >= times.max(1),
        }
    }
}

pub(crate) fn has_reached(time: f64, moment: f64) -> bool {
    time >= moment * (1.0 - TOLERANCE)
}

/// Adds `delta` to `time`, wraps it into a lap of `length` seconds, and returns how many laps
/// ended. A lap of zero length ends once in every call in which time passes.
pub(crate) fn advance(time: &mut f64, delta: f32, length: f64) -> u32 {
    if !(delta > 0.0 && delta.is_finite()) {
        return 0;
    }
    if length.is_nan() || length <= 0.0 {
        return 1;
    }
    *time = math::max(*time, 0.0) + f64::from(delta);
    if !has_reached(*time, length) {
        return 0;
    }
    let laps = math::max((*time / length + TOLERANCE).floor(), 1.0);
    let rest = *time - laps * length;
    *time = if rest > length * TOLERANCE { rest } else { 0.0 };
    laps as u32
}
