//! Simulated time, which is part of the world, and real time, which is not.

use std::ops::RangeInclusive;
use std::time::Duration;

use quadrille_ecs::{Error, Result, resource};
use serde::{Deserialize, Deserializer, de};

const TICK_RATES: RangeInclusive<f64> = 0.01..=10_000.0;
const SCALES: RangeInclusive<f32> = 0.0..=1_000.0;

/// The simulation's clock. It moves only with ticks, and is saved with the world.
#[resource(name = "quadrille:time")]
#[derive(PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Time {
    tick: u64,
    #[serde(deserialize_with = "read_rate")]
    #[schema(range = *TICK_RATES.start()..=*TICK_RATES.end())]
    rate: f64,
    elapsed: f64,
    #[serde(deserialize_with = "read_scale")]
    #[schema(range = *SCALES.start()..=*SCALES.end())]
    scale: f32,
    paused: bool,
}

impl Default for Time {
    fn default() -> Self {
        Self {
            tick: 0,
            rate: 60.0,
            elapsed: 0.0,
            scale: 1.0,
            paused: false,
        }
    }
}

impl Time {
    /// The number of ticks that have ended, so 0 during the first.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The seconds of game time that one tick covers: [`scale`](Self::scale) over
    /// [`rate`](Self::rate), or 0 while paused.
    #[inline]
    pub fn delta(&self) -> f32 {
        self.step() as f32
    }

    /// The seconds of game time that all ended ticks have covered.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }

    /// Ticks in a second of real time.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// Sets the ticks in a second of real time, from 0.01 to 10,000.
    pub fn set_rate(&mut self, hertz: f64) -> Result {
        self.rate = checked_rate(hertz)?;
        Ok(())
    }

    /// Seconds of game time in a second of real time.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Slows or speeds game time, by a factor from 0 to 1,000. Ticks keep their rate and cover less
    /// or more time each, so slow motion stays smooth.
    pub fn set_scale(&mut self, scale: f32) -> Result {
        self.scale = checked_scale(scale)?;
        Ok(())
    }

    /// Whether game time stands still.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Stops or restarts game time. Ticks go on, so a system can still read the key that unpauses.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    #[inline]
    fn step(&self) -> f64 {
        if self.paused {
            0.0
        } else {
            f64::from(self.scale) / self.rate
        }
    }

    pub(crate) fn period(&self) -> Duration {
        Duration::from_secs_f64(1.0 / self.rate)
    }

    /// Makes the next tick last this long, as the local world's frames do.
    pub(crate) fn set_period(&mut self, period: Duration) {
        self.rate = period.as_secs_f64().recip();
    }

    pub(crate) fn end_tick(&mut self) {
        self.tick = self.tick.saturating_add(1);
        self.elapsed += self.step();
    }
}

fn checked_rate(hertz: f64) -> Result<f64> {
    checked("tick rate", hertz, TICK_RATES)
}

fn checked_scale(scale: f32) -> Result<f32> {
    checked("time scale", scale, SCALES)
}

fn checked<T>(what: &str, value: T, range: RangeInclusive<T>) -> Result<T>
where
    T: PartialOrd + std::fmt::Display,
{
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    Err(Error::new(format!(
        "the {what} must be from {least} to {most}, not {value}"
    )))
}

fn read_rate<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<f64, D::Error> {
    checked_rate(f64::deserialize(deserializer)?).map_err(de::Error::custom)
}

fn read_scale<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<f32, D::Error> {
    checked_scale(f32::deserialize(deserializer)?).map_err(de::Error::custom)
}

/// Real time, for `Frame` and `Draw` systems. It differs from run to run, so `Tick` must not use it.
#[resource(name = "quadrille:frame_time", transient)]
#[derive(Clone, Debug, Default)]
pub struct FrameTime {
    delta: Duration,
    elapsed: Duration,
    pub(crate) rolled_back_to: Option<f64>,
}

impl FrameTime {
    /// The seconds since the frame before. A long stall counts as a short one.
    pub fn delta(&self) -> f32 {
        self.delta.as_secs_f32()
    }

    /// The sum of every frame's [`delta`](Self::delta).
    pub fn elapsed(&self) -> f64 {
        self.elapsed.as_secs_f64()
    }

    /// The earliest [game time](Time::elapsed) that a network match has gone back to since the frame
    /// before, if it has. What was spawned after that may have been spawned again.
    pub fn rolled_back_to(&self) -> Option<f64> {
        self.rolled_back_to
    }

    pub(crate) fn advance(&mut self, delta: Duration) {
        self.delta = delta;
        self.elapsed += delta;
    }
}

/// No count of ticks starts above this, so none can overflow.
pub(crate) const LAST_TICK_COUNT: u64 = u64::MAX / 2;
