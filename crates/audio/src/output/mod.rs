//! Plays what the world asks for. A `Frame` system compares that with the voices that are playing,
//! and kira mixes those on the device's thread.

mod clip;
mod decoder;
mod device;
mod hearing;
mod music;
mod speakers;
mod stream;
mod tags;
mod voice;
mod voices;

use std::sync::{Mutex, PoisonError};

use glam::Vec2;
use quadrille_app::{Assets, Camera, FrameTime, Game, Late, Poses, Position};
use quadrille_ecs::prelude::*;

pub(crate) use clip::add_formats;
pub use device::Microphone;

use crate::{Listener, Mixer, Music, PlaySound, Sound, Volumes};
use device::Device;
use hearing::Hearing;

#[resource(name = "quadrille:audio_output", transient)]
struct Output(Mutex<Playback>);

struct Playback {
    device: Device,
    voices: voices::Voices,
    music: music::Jukebox,
    /// Where sounds are heard from in a world with no listener and no camera.
    window_centre: Vec2,
}

/// Makes a game that has not started heard on the default device, which opens at its first sound.
#[doc(hidden)]
pub fn connect_speakers(game: &mut Game) -> Result {
    match game.world().has_resource::<Output>() {
        true => Ok(()),
        false => connect(game, Device::Unopened),
    }
}

/// Has the assets' problems cover the music and each entity's sound, and plays nothing.
#[doc(hidden)]
pub fn try_sounds(game: &Game) {
    let world = game.world();
    let mut files = Vec::from_iter(world.find_resource::<Music>().map(|music| music.file));
    for sound in world.query_ref::<&Sound, ()>() {
        files.push(sound.file);
    }
    for file in files.into_iter().filter(|file| !file.is_empty()) {
        _ = game.assets().wait::<clip::Clip>(file);
    }
}

/// A game with no output has no reader either, so its events do not pile up.
fn connect(game: &mut Game, device: Device) -> Result {
    game.add_late_systems(Late::Frame, play.named("quadrille:audio").always())?;
    let playback = Playback {
        device,
        voices: Default::default(),
        music: Default::default(),
        window_centre: game.window_size() / 2.0,
    };
    (game.world_mut()).insert_resource(Output(Mutex::new(playback)));
    Ok(())
}

#[derive(SystemParam)]
struct Wishes<'w> {
    shots: EventReader<'w, PlaySound>,
    sources: Query<'w, (Entity, &'static Sound, Option<&'static Position>)>,
    music: Option<Res<'w, Music>>,
    volumes: Option<Res<'w, Volumes>>,
    listeners: Query<'w, Entity, With<Listener>>,
    cameras: Query<'w, Entity, With<Camera>>,
    poses: Poses<'w>,
}

fn play(
    wishes: Wishes,
    mut output: ResMut<Output>,
    mut mixer: ResMut<Mixer>,
    assets: Res<Assets>,
    time: Res<FrameTime>,
) {
    let playback = output.0.get_mut().unwrap_or_else(PoisonError::into_inner);
    let place = |entity| Some(wishes.poses.get(entity)?.position());
    let mut ears = Vec::from_iter(wishes.listeners.iter().filter_map(place));
    if ears.is_empty() {
        ears.extend(wishes.cameras.iter().filter_map(place));
    }
    if ears.is_empty() {
        ears.push(playback.window_centre);
    }
    let hearing = Hearing {
        ears,
        mixer: &mixer,
        volumes: wishes.volumes.as_deref(),
        assets: &assets,
    };
    let sources = wishes.sources.iter();
    let sources =
        sources.map(|(entity, sound, at)| (entity, sound, at.and_then(|_| place(entity))));
    let (device, voices) = (&mut playback.device, &mut playback.voices);
    voices.enqueue(wishes.shots.iter(), time.elapsed());
    voices.update(sources, &hearing, device, time.elapsed());
    (playback.music).update(wishes.music.as_deref(), &hearing, device);
    mixer.voices = voices.count();
}
