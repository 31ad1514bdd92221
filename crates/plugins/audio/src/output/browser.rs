//! Sound in a browser, which decodes and mixes it. The other half of this is `speakers.js`, in the
//! browser host's page.

use std::sync::Arc;

use quadrille_assets::{Asset, Assets};
use quadrille_formats::asset_path::AssetPath;
use quadrille_runtime::Game;
use wasm_bindgen::prelude::*;

use super::EXTENSIONS;
use super::params::{MAX_FADE, VoiceParams, clamp_or};

#[wasm_bindgen(js_namespace = ["quadrille", "speakers"])]
extern "C" {
    fn decode(name: &str, bytes: &[u8]) -> u32;
    fn seconds(clip: u32) -> f64;
    fn forget(clip: u32);
    fn start(clip: u32, loops: bool, fade: f32) -> Option<u32>;
    fn set(voice: u32, gain: f32, pan: f32, speed: f32);
    fn remaining(voice: u32) -> f32;
    fn stop(voice: u32, fade: f32);
}

/// The page opens the speakers, so there is nothing to keep of them.
#[derive(Default)]
pub(crate) struct Device {}

/// The number by which the page knows a clip.
pub(crate) struct SoundFile(u32);

pub(crate) fn add_formats(game: &mut Game) {
    let load = |name: &str, bytes: Arc<[u8]>| Ok(SoundFile(decode(name, &bytes)));
    game.assets().add_loader("a sound", EXTENSIONS, load);
}

impl SoundFile {
    /// The browser decodes a file some time after it has been read.
    pub fn get(assets: &Assets, file: AssetPath) -> Asset<SoundFile> {
        match assets.get::<SoundFile>(file) {
            Asset::Ready(clip) => match seconds(clip.0) {
                0.0 => Asset::Loading,
                ..0.0 => Asset::Failed,
                _ => Asset::Ready(clip),
            },
            other => other,
        }
    }
}

impl Drop for SoundFile {
    fn drop(&mut self) {
        forget(self.0);
    }
}

/// One sound that the page is playing. It fades out when it is dropped.
pub(crate) struct Voice {
    id: u32,
    clip: Arc<SoundFile>,
    loops: bool,
    params: Option<VoiceParams>,
    /// The seconds over which it fades out.
    pub fade: f32,
}

impl Voice {
    /// `None` until the player's first gesture allows sound.
    pub fn start(
        _: &mut Device,
        (_, clip): (AssetPath, Arc<SoundFile>),
        params: VoiceParams,
        loops: bool,
        fade: f32,
    ) -> Option<Voice> {
        let mut voice = Voice {
            id: start(clip.0, loops, clamp_or(fade, 0.0, MAX_FADE, 0.0))?,
            clip,
            loops,
            params: None,
            fade,
        };
        voice.set_params(params);
        Some(voice)
    }

    /// Whether it is this very clip, and not one from before the file was reloaded.
    pub fn plays(&self, clip: &Arc<SoundFile>, loops: bool) -> bool {
        Arc::ptr_eq(&self.clip, clip) && self.loops == loops
    }

    pub fn has_ended(&self) -> bool {
        !self.loops && self.remaining() == 0.0
    }

    /// The part of the clip that is still to come, from 1 to 0.
    pub fn remaining(&self) -> f32 {
        remaining(self.id)
    }

    pub fn set_params(&mut self, params: VoiceParams) {
        if self.params.replace(params) != Some(params) {
            let speed = if params.is_paused { 0.0 } else { params.speed };
            set(self.id, params.gain, params.pan, speed);
        }
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        stop(self.id, clamp_or(self.fade, 0.0, MAX_FADE, 0.0));
    }
}
