//! One sound that kira is playing. It fades out when it is dropped.

use std::sync::Arc;
use std::time::Duration;

use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::{Decibels, Easing, StartTime, Tween};
use quadrille_formats::asset_path::AssetPath;

use super::clip::{Samples, SoundFile};
use super::device::Device;
use super::stream::Stream;
use crate::output::params::{MAX_FADE, VoiceParams, clamp_or};

/// The seconds over which a change is smoothed. Any quicker, and it clicks.
const SMOOTHING_TIME: f32 = 0.015;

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

pub(crate) struct Voice {
    handle: Handle,
    clip: Arc<SoundFile>,
    loops: bool,
    params: VoiceParams,
    /// The seconds over which it fades out.
    pub fade: f32,
}

fn tween(seconds: f32, easing: Easing) -> Tween {
    Tween {
        duration: Duration::from_secs_f32(clamp_or(
            seconds,
            SMOOTHING_TIME,
            MAX_FADE,
            SMOOTHING_TIME,
        )),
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
        (file, clip): (AssetPath, Arc<SoundFile>),
        params: VoiceParams,
        loops: bool,
        fade: f32,
    ) -> Option<Voice> {
        let track = device.track()?;
        let fade_in = (fade > 0.0).then(|| tween(fade, Easing::OutPowi(FADE_CURVE)));
        macro_rules! with_params {
            ($data:expr) => {
                ($data.volume(decibels(params.gain)).panning(params.pan))
                    .playback_rate(f64::from(params.speed))
                    .fade_in_tween(fade_in)
            };
        }
        let handle = match &clip.data {
            Samples::Decoded(frames) => {
                let mut data = StaticSoundData {
                    sample_rate: clip.rate,
                    frames: Arc::clone(frames),
                    settings: Default::default(),
                    slice: None,
                };
                data.settings.loop_region = loops.then(|| (..).into());
                Handle::Decoded(track.play(with_params!(data)).ok()?)
            }
            Samples::Encoded(bytes) => {
                let length = (!loops).then_some(clip.length);
                let stream = Stream::new(file, Arc::clone(bytes), clip.rate, length);
                let data = StreamingSoundData::from_decoder(stream);
                Handle::Streamed(Box::new(track.play(with_params!(data)).ok()?))
            }
        };
        Some(Voice {
            handle,
            clip,
            loops,
            params,
            fade,
        })
    }

    /// Whether it is this very clip, and not one from before the file was reloaded.
    pub fn plays(&self, clip: &Arc<SoundFile>, loops: bool) -> bool {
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

    /// Applies whatever has changed. A pause is a fade to silence and then a speed of zero. kira's
    /// own `pause` and `resume` will not do: when both arrive within one buffer it resumes,
    /// whichever came last.
    pub fn set_params(&mut self, params: VoiceParams) {
        let (old, smooth) = (self.params, tween(SMOOTHING_TIME, Easing::Linear));
        self.params = params;
        let gain = |params: VoiceParams| if params.is_paused { 0.0 } else { params.gain };
        let jump = |start_time| Tween {
            start_time,
            duration: Duration::ZERO,
            ..smooth
        };
        let speed = match (old.is_paused, params.is_paused) {
            (false, true) => Some((0.0, jump(StartTime::Delayed(smooth.duration)))),
            (true, false) => Some((params.speed, jump(StartTime::Immediate))),
            (false, false) if params.speed != old.speed => Some((params.speed, smooth)),
            _ => None,
        };
        either!(&mut self.handle, it => {
            if gain(params) != gain(old) {
                it.set_volume(decibels(gain(params)), smooth);
            }
            if params.pan != old.pan {
                it.set_panning(params.pan, smooth);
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
