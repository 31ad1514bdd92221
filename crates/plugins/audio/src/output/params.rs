//! Works out a sound's gain, pan and speed from its settings, its bus and the listeners. Any number
//! that a level may hold gives a sane result.

use glam::Vec2;
use quadrille_assets::{Asset, Assets};
use quadrille_formats::asset_path::AssetPath;

use super::backend::SoundFile;
use crate::mixer::{MAX_GAIN, Mixer, Volumes};

const MAX_SPEED: f32 = 16.0;
/// In seconds.
pub(super) const MAX_FADE: f32 = 3600.0;

/// All that may change about a voice while it plays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct VoiceParams {
    pub gain: f32,
    /// From -1 at the left to 1 at the right.
    pub pan: f32,
    pub speed: f32,
    pub is_paused: bool,
}

/// What every sound of one frame is mixed with.
pub(super) struct MixContext<'a> {
    /// Where sounds are heard from. It is never empty.
    pub listeners: Vec<Vec2>,
    pub mixer: &'a Mixer,
    pub volumes: Option<&'a Volumes>,
    pub assets: &'a Assets,
}

/// `value` within the range, and `otherwise` for NaN.
pub(super) fn clamp_or(value: f32, low: f32, high: f32, otherwise: f32) -> f32 {
    match value.is_nan() {
        true => otherwise,
        false => value.clamp(low, high),
    }
}

fn gain(volume: f32) -> f32 {
    clamp_or(volume, 0.0, MAX_GAIN, 0.0)
}

impl MixContext<'_> {
    /// `place` is a position with its range.
    pub fn params(
        &self,
        volume: f32,
        speed: f32,
        bus: &str,
        place: Option<(Vec2, f32)>,
    ) -> VoiceParams {
        let (distance_gain, pan) = place.map_or((1.0, 0.0), |(position, range)| {
            let offsets = self
                .listeners
                .iter()
                .map(|&listener| (position - listener) / range.max(0.0));
            let nearest = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let offset = nearest.unwrap_or_default();
            (1.0 - offset.length_squared(), 2.0 * offset.x)
        });
        let own = if bus == Mixer::MASTER {
            1.0
        } else {
            self.bus(bus)
        };
        VoiceParams {
            gain: gain(gain(volume) * gain(distance_gain) * own * self.bus(Mixer::MASTER)),
            pan: clamp_or(pan, -1.0, 1.0, 0.0),
            speed: clamp_or(speed, 1.0 / MAX_SPEED, MAX_SPEED, 1.0),
            is_paused: false,
        }
    }

    fn bus(&self, name: &str) -> f32 {
        let games = self.volumes.and_then(|volumes| volumes.0.get(name));
        gain(self.mixer.volume(name)) * games.map_or(1.0, |&volume| gain(volume))
    }

    pub fn clip(&self, file: AssetPath) -> Asset<SoundFile> {
        match file.is_empty() {
            true => Asset::Failed,
            false => SoundFile::get(self.assets, file),
        }
    }
}
