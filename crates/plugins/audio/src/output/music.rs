//! Plays the [`Music`] resource. The old piece plays on until the new one has loaded.

use quadrille_assets::Asset;

use super::backend::Device;
use super::backend::Voice;
use super::params::{MixContext, VoiceParams};
use crate::mixer::Mixer;
use crate::sounds::Music;

#[derive(Default)]
pub(super) struct MusicPlayer(Option<Voice>);

impl MusicPlayer {
    pub fn update(&mut self, music: Option<&Music>, context: &MixContext, device: &mut Device) {
        let Some(music) = music else {
            self.0 = None;
            return;
        };
        let params = VoiceParams {
            is_paused: music.paused,
            ..context.params(music.volume, 1.0, Mixer::MUSIC, None)
        };
        if let Some(voice) = &mut self.0 {
            voice.fade = music.fade;
        }
        let (file, loops) = (music.file, !music.once);
        match (context.clip(file), &mut self.0) {
            (Asset::Ready(clip), Some(voice)) if voice.plays(&clip, loops) => {
                voice.set_params(params)
            }
            (Asset::Ready(clip), _) if !music.paused => {
                self.0 = Voice::start(device, (file, clip), params, loops, music.fade);
            }
            (Asset::Loading, _) => {}
            _ => self.0 = None,
        }
    }
}
