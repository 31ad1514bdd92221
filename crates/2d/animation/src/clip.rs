//! Frame-by-frame sprite animations: which regions of an image to show, and for how long.

use quadrille_draw::Region;
use quadrille_ecs::data;
use quadrille_math as math;

use crate::laps::{Playback, has_reached};

/// A sequence of frames. It loops unless told otherwise.
#[data]
#[derive(PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Clip {
    pub(crate) frames: Vec<Region>,
    #[serde(default = "usual_fps")]
    fps: f32,
    /// How long the first frames last. The rest go by `fps`.
    #[serde(default)]
    seconds: Vec<f32>,
    #[serde(default)]
    reverse: bool,
    #[serde(default)]
    ping_pong: bool,
    #[serde(default = "looping")]
    pub(crate) play: Playback,
}

fn usual_fps() -> f32 {
    10.0
}

fn looping() -> Playback {
    Playback::Loop
}

impl Clip {
    /// Shows `fps` of these regions a second.
    pub fn new(frames: impl IntoIterator<Item = impl Into<Region>>, fps: f32) -> Self {
        Self {
            frames: frames.into_iter().map(Into::into).collect(),
            fps,
            seconds: Vec::new(),
            reverse: false,
            ping_pong: false,
            play: looping(),
        }
    }

    /// Shows each region for its own number of seconds.
    pub fn timed(frames: impl IntoIterator<Item = (impl Into<Region>, f32)>) -> Self {
        let (frames, seconds): (Vec<_>, _) = frames.into_iter().unzip();
        Self {
            seconds,
            ..Self::new(frames, usual_fps())
        }
    }

    /// Starts from the last frame.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        self.reverse = true;
        self
    }

    /// Goes to the far end and back, and shows neither end twice in a row.
    #[must_use]
    pub fn ping_pong(mut self) -> Self {
        self.ping_pong = true;
        self
    }

    /// Plays this often.
    #[must_use]
    pub fn playing(self, play: Playback) -> Self {
        Self { play, ..self }
    }

    /// The frames of one lap (one pass through the clip) in the order shown, each with its
    /// duration. `is_last` marks the final lap, in which a ping-pong ends on the frame that it
    /// began with.
    fn steps(&self, is_last: bool) -> impl Iterator<Item = (Region, f64)> {
        let count = self.frames.len();
        let turn = if self.ping_pong { count.max(1) - 1 } else { 0 };
        let back = (usize::from(!is_last)..turn).rev();
        (0..count).chain(back).map(move |step| {
            let index = if self.reverse { count - 1 - step } else { step };
            let seconds = self.seconds.get(index).copied();
            let seconds = seconds.map_or(1.0 / f64::from(self.fps), f64::from);
            (self.frames[index], math::max(seconds, 0.0))
        })
    }

    /// The duration of one lap, in seconds.
    pub(crate) fn length(&self, is_last: bool) -> f64 {
        self.steps(is_last).map(|step| step.1).sum()
    }

    /// The frame at a time within a lap, or past its end the last one.
    pub(crate) fn frame_at(&self, time: f64, is_last: bool) -> Option<Region> {
        let (mut shown, mut end) = (None, 0.0);
        for (frame, seconds) in self.steps(is_last) {
            (shown, end) = (Some(frame), end + seconds);
            if !has_reached(time, end) {
                break;
            }
        }
        shown
    }
}
