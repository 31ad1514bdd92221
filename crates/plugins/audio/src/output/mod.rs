//! Plays what the world asks for. A `Frame` system compares that with the voices that are playing,
//! and the backend decodes and mixes those.

#[cfg(target_family = "wasm")]
mod browser;
mod music;
#[cfg(not(target_family = "wasm"))]
mod native;
mod params;
mod voices;

use std::sync::{Mutex, PoisonError};

use glam::Vec2;
use quadrille_assets::Assets;
use quadrille_draw::{Camera, LocalCameras};
use quadrille_ecs::prelude::*;
use quadrille_effects::DrawTo;
use quadrille_runtime::{FrameTime, Game, Phase, Plugin};
use quadrille_space::{Poses, Position};

use crate::mixer::{Mixer, Volumes};
use crate::sounds::{Listener, Music, PlaySound, Sound};
use backend::Device;
#[cfg(target_family = "wasm")]
use browser as backend;
#[cfg(not(target_family = "wasm"))]
use native as backend;
use params::MixContext;

pub(crate) use backend::add_formats;
#[cfg(not(target_family = "wasm"))]
pub use native::Microphone;

const EXTENSIONS: &[&str] = &["wav", "ogg", "oga", "mp3", "flac"];

#[resource(name = "quadrille:audio_output", transient)]
struct Output(Mutex<OutputState>);

struct OutputState {
    device: Device,
    voices: voices::Voices,
    music: music::MusicPlayer,
    /// Where sounds are heard from in a world with no listener and no camera.
    window_centre: Vec2,
    /// Whether the game is held before its start, where only one-shots are heard.
    is_held: bool,
}

/// Plays the game's sound on the machine's speakers, unless it has another output.
pub struct SpeakersPlugin;

impl Plugin for SpeakersPlugin {
    const NAME: &str = "quadrille:speakers";

    fn build(self, game: &mut Game) -> Result {
        match game.world().has_resource::<Output>() {
            true => Ok(()),
            false => connect(game, Device::default()),
        }
    }
}

/// Adds the system that plays sounds. A game with no output has no reader of `PlaySound` either, so
/// those events do not pile up.
fn connect(game: &mut Game, device: Device) -> Result {
    game.add_systems(Phase::LATE_FRAME, play.named("quadrille:audio").always())?;
    let playback = OutputState {
        device,
        voices: Default::default(),
        music: Default::default(),
        window_centre: game.window_size() / 2.0,
        is_held: false,
    };
    game.add_frame_hook(|game| {
        let is_held = game.is_held();
        let Output(state) = game.transients_mut().resource_mut()?;
        state
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .is_held = is_held;
        Ok(())
    });
    (game.world_mut()).insert_resource(Output(Mutex::new(playback)));
    Ok(())
}

/// All that the world says about what is to be heard, and from where.
#[derive(SystemParam)]
struct Wishes<'w> {
    one_shots: EventReader<'w, PlaySound>,
    sources: Query<'w, (Entity, &'static Sound, Option<&'static Position>)>,
    music: Option<Res<'w, Music>>,
    volumes: Option<Res<'w, Volumes>>,
    listeners: Query<'w, Entity, With<Listener>>,
    cameras: Query<'w, Entity, (With<Camera>, Without<DrawTo>)>,
    local_cameras: Option<Res<'w, LocalCameras>>,
    poses: Poses<'w>,
}

fn play(
    requests: Wishes,
    mut output: ResMut<Output>,
    mut mixer: ResMut<Mixer>,
    assets: Res<Assets>,
    time: Res<FrameTime>,
) {
    let playback = output.0.get_mut().unwrap_or_else(PoisonError::into_inner);
    let place = |entity| Some(requests.poses.get(entity)?.position());
    let mut listeners = Vec::from_iter(requests.listeners.iter().filter_map(place));
    if listeners.is_empty() {
        listeners.extend(requests.local_cameras.iter().flat_map(|it| &it.0));
    }
    if listeners.is_empty() {
        listeners.extend(requests.cameras.iter().filter_map(place));
    }
    if listeners.is_empty() {
        listeners.push(playback.window_centre);
    }
    let local_sounds = std::mem::take(&mut mixer.local_sounds);
    let context = MixContext {
        listeners,
        mixer: &mixer,
        volumes: requests.volumes.as_deref(),
        assets: &assets,
    };
    let is_playing = !playback.is_held;
    let sources = requests.sources.iter().filter(|_| is_playing);
    let sources =
        sources.map(|(entity, sound, at)| (entity, sound, at.and_then(|_| place(entity))));
    let (device, voices) = (&mut playback.device, &mut playback.voices);
    voices.enqueue(
        requests.one_shots.iter().chain(&local_sounds),
        time.elapsed(),
    );
    voices.update(sources, &context, device, time.elapsed());
    let music = requests.music.as_deref().filter(|_| is_playing);
    playback.music.update(music, &context, device);
    mixer.voices = voices.count();
}
