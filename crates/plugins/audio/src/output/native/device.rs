//! Where the mix goes: the machine's sound device, or a buffer.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use kira::effect::compressor::CompressorBuilder;
use kira::track::{MainTrackBuilder, MainTrackHandle};
use kira::{AudioManager, AudioManagerSettings};
use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;

use super::speakers::Speakers;
use crate::mixer::Mixer;
use crate::output::{Output, connect};

#[derive(Default)]
pub(crate) enum Device {
    #[default]
    Unopened,
    /// Its thread could not be started.
    Failed,
    Speakers(Box<AudioManager<Speakers>>),
    Buffer(Box<AudioManager<Buffer>>),
}

impl Device {
    /// Opens the speakers the first time. If that fails it warns, and stays `None`.
    pub fn track(&mut self) -> Option<&mut MainTrackHandle> {
        if let Device::Unopened = self {
            *self = match open(()) {
                Ok(manager) => Device::Speakers(manager),
                Err(cause) => {
                    tracing::warn!("the game is silent: {cause}");
                    Device::Failed
                }
            };
        }
        match self {
            Device::Speakers(manager) => Some(manager.main_track()),
            Device::Buffer(manager) => Some(manager.main_track()),
            Device::Unopened | Device::Failed => None,
        }
    }
}

fn open<B: Backend>(backend_settings: B::Settings) -> Result<Box<AudioManager<B>>, B::Error> {
    // Turns a mix down that would clip, and leaves any other as it is.
    let limiter = (CompressorBuilder::new().threshold(0.0).ratio(100.0))
        .attack_duration(Duration::from_micros(200))
        .release_duration(Duration::from_millis(150));
    // Voices that have given way take a moment to fade.
    let track = MainTrackBuilder::new().sound_capacity(2 * Mixer::MAX_VOICES);
    let settings = AudioManagerSettings {
        capacities: Default::default(),
        main_track_builder: track.with_effect(limiter),
        internal_buffer_size: 128,
        backend_settings,
    };
    AudioManager::new(settings).map(Box::new)
}

/// Takes the place of the speakers, so that a test can hear a game.
///
/// Sounds start in `Frame`, so call `Game::frame` or `Game::draw_still` before listening. Their
/// time passes only in [`listen`](Self::listen).
#[derive(Clone, Default)]
pub struct Microphone(Arc<Mutex<Option<Renderer>>>);

impl Microphone {
    /// The frames in a second of what is heard.
    pub const RATE: u32 = 48_000;

    /// Sends the sound of a game that has not started here.
    pub fn connect(&self, game: &mut Game) -> Result {
        if game.world().has_resource::<Output>() {
            return Err(Error::new("the game's sound has an output already"));
        }
        connect(game, Device::Buffer(open(self.clone())?))
    }

    /// Mixes the next `seconds`, as left and right samples from -1 to 1. A streamed file is decoded
    /// on another thread, and waits in silence whenever that falls behind.
    pub fn listen(&self, seconds: f32) -> Vec<[f32; 2]> {
        let mut frames = vec![[0.0; 2]; (seconds * Self::RATE as f32).round() as usize];
        if let Some(renderer) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            for chunk in frames.chunks_mut(512) {
                renderer.on_start_processing();
                renderer.process(chunk.as_flattened_mut(), 2);
            }
        }
        frames
    }
}

pub(crate) struct Buffer(Microphone);

impl Backend for Buffer {
    type Settings = Microphone;
    type Error = std::convert::Infallible;

    fn setup(microphone: Microphone, _: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Self(microphone), Microphone::RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        *self.0.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(renderer);
        Ok(())
    }
}
