//! Follows the [`Music`] resource. The old piece plays on until the new one has loaded.

use quadrille_app::Asset;

use super::device::Device;
use super::hearing::{Hearing, Levels};
use super::voice::Voice;
use crate::{Mixer, Music};

#[derive(Default)]
pub(super) struct Jukebox(Option<Voice>);

impl Jukebox {
    pub fn update(&mut self, music: Option<&Music>, hearing: &Hearing, device: &mut Device) {
        let Some(music) = music else {
            self.0 = None;
            return;
        };
        let levels = Levels {
            is_paused: music.paused,
            ..hearing.levels(music.volume, 1.0, Mixer::MUSIC, None)
        };
        if let Some(voice) = &mut self.0 {
            voice.fade = music.fade;
        }
        let (file, loops) = (music.file, !music.once);
        match (hearing.clip(file), &mut self.0) {
            (Asset::Ready(clip), Some(voice)) if voice.plays(&clip, loops) => voice.follow(levels),
            (Asset::Ready(clip), _) if !music.paused => {
                self.0 = Voice::start(device, (file, clip), levels, loops, music.fade);
            }
            (Asset::Loading, _) => {}
            _ => self.0 = None,
        }
    }
}
