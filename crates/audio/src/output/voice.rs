//! One sound that kira is playing. It fades out when it is dropped.

use std::sync::Arc;
use std::time::Duration;

use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::{Decibels, Easing, StartTime, Tween};
use quadrille_app::AssetPath;

use super::clip::{Clip, Data};
use super::device::Device;
use super::hearing::{Levels, bounded};
use super::stream::Stream;

/// A change that is any quicker clicks.
const GLIDE: f32 = 0.015;
const MAX_FADE: f32 = 3600.0;

enum Handle {
    Decoded(StaticSoundHandle),
    Streamed(Box<StreamingSoundHandle<()>>),
}

/// kira's two kinds of handle have the same methods, and no trait.
macro_rules! either {
    ($handle:expr, $name:ident => $body:expr) => {
        match $handle {
            Handle::Decoded($name) => $body,
            Handle::Streamed($name) => $body,
        }
    };
}

pub(super) struct Voice {
    handle: Handle,
    clip: Arc<Clip>,
    loops: bool,
    levels: Levels,
    /// The seconds over which it goes out.
    pub fade: f32,
}

fn tween(seconds: f32, easing: Easing) -> Tween {
    Tween {
        duration: Duration::from_secs_f32(bounded(seconds, GLIDE, MAX_FADE, GLIDE)),
        easing,
        ..Tween::default()
    }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

/// kira fades in decibels. On this curve two fades cross at about half the power each.
const FADE_CURVE: i32 = 4;

impl Voice {
    /// `None` if there is no device, or no room on it.
    pub fn start(
        device: &mut Device,
        (file, clip): (AssetPath, Arc<Clip>),
        levels: Levels,
        loops: bool,
        fade: f32,
    ) -> Option<Voice> {
        let track = device.track()?;
        let fade_in = (fade > 0.0).then(|| tween(fade, Easing::OutPowi(FADE_CURVE)));
        macro_rules! tuned {
            ($data:expr) => {
                ($data.volume(decibels(levels.gain)).panning(levels.pan))
                    .playback_rate(f64::from(levels.speed))
                    .fade_in_tween(fade_in)
            };
        }
        let handle = match &clip.data {
            Data::Decoded(frames) => {
                let mut data = StaticSoundData {
                    sample_rate: clip.rate,
                    frames: Arc::clone(frames),
                    settings: Default::default(),
                    slice: None,
                };
                data.settings.loop_region = loops.then(|| (..).into());
                Handle::Decoded(track.play(tuned!(data)).ok()?)
            }
            Data::Encoded(bytes) => {
                let length = (!loops).then_some(clip.length);
                let stream = Stream::new(file, Arc::clone(bytes), clip.rate, length);
                let data = StreamingSoundData::from_decoder(stream);
                Handle::Streamed(Box::new(track.play(tuned!(data)).ok()?))
            }
        };
        Some(Voice {
            handle,
            clip,
            loops,
            levels,
            fade,
        })
    }

    /// Whether it is this very clip, and not one from before the file was reloaded.
    pub fn plays(&self, clip: &Arc<Clip>, loops: bool) -> bool {
        Arc::ptr_eq(&self.clip, clip) && self.loops == loops
    }

    pub fn has_ended(&self) -> bool {
        either!(&self.handle, it => it.state() == PlaybackState::Stopped)
    }

    /// The part of the clip that is still to come, from 1 to 0.
    pub fn remaining(&self) -> f32 {
        let position = either!(&self.handle, it => it.position());
        (1.0 - position / self.clip.seconds()).max(0.0) as f32
    }

    /// A pause is a fade to silence and then a speed of zero. kira's own `pause` and `resume` will not
    /// do: when both arrive within one buffer it resumes, whichever came last.
    pub fn follow(&mut self, levels: Levels) {
        let (old, glide) = (self.levels, tween(GLIDE, Easing::Linear));
        self.levels = levels;
        let gain = |levels: Levels| if levels.is_paused { 0.0 } else { levels.gain };
        let jump = |start_time| Tween {
            start_time,
            duration: Duration::ZERO,
            ..glide
        };
        let speed = match (old.is_paused, levels.is_paused) {
            (false, true) => Some((0.0, jump(StartTime::Delayed(glide.duration)))),
            (true, false) => Some((levels.speed, jump(StartTime::Immediate))),
            (false, false) if levels.speed != old.speed => Some((levels.speed, glide)),
            _ => None,
        };
        either!(&mut self.handle, it => {
            if gain(levels) != gain(old) {
                it.set_volume(decibels(gain(levels)), glide);
            }
            if levels.pan != old.pan {
                it.set_panning(levels.pan, glide);
            }
            if let Some((speed, tween)) = speed {
                it.set_playback_rate(f64::from(speed), tween);
            }
        });
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        let fade = tween(self.fade, Easing::InPowi(FADE_CURVE));
        either!(&mut self.handle, it => it.stop(fade));
    }
}
