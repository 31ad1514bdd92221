//! Voice allocation: decides which one-shots and which entities' sounds play. The loudest do, up to
//! the limit.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec2;
use quadrille_assets::Asset;
use quadrille_ecs::{Entity, Map};
use quadrille_formats::asset_path::AssetPath;

use super::backend::Device;
use super::backend::SoundFile;
use super::backend::Voice;
use super::params::{MixContext, VoiceParams};
use crate::mixer::Mixer;
use crate::sounds::{PlaySound, Sound};

/// How many seconds a one-shot waits for its file. Any later, it would belong to nothing on screen.
const MAX_LOAD_WAIT: f64 = 0.5;
/// Multiplies the priority of an entity's sound that is already playing, so that two of about the
/// same loudness do not keep stealing each other's voice.
const PLAYING_BONUS: f32 = 1.25;

#[derive(Default)]
pub(super) struct Voices {
    /// One-shots that have not started, with when they were asked for.
    waiting: VecDeque<(PlaySound, f64)>,
    one_shots: Vec<(PlaySound, Voice)>,
    sources: Map<Entity, Voice>,
    /// The entities whose `once` sound has already been due, and must not start again.
    played_once: Map<Entity, AssetPath>,
}

enum VoiceOwner<'a> {
    OneShot(PlaySound),
    Source(Entity, &'a Sound),
}

enum VoiceState {
    New(Arc<SoundFile>),
    Playing(Voice),
}

struct Candidate<'a> {
    owner: VoiceOwner<'a>,
    state: VoiceState,
    params: VoiceParams,
    priority: f32,
}

fn params_of(shot: &PlaySound, context: &MixContext) -> VoiceParams {
    let place = shot.position.map(|position| (position, shot.range));
    context.params(shot.volume, shot.speed, &shot.bus, place)
}

impl Voices {
    pub fn count(&self) -> usize {
        self.one_shots.len() + self.sources.len()
    }

    pub fn enqueue<'a>(&mut self, one_shots: impl Iterator<Item = &'a PlaySound>, now: f64) {
        self.waiting
            .extend(one_shots.map(|shot| (shot.clone(), now)));
    }

    /// `sources` are all the entities that have a sound, each with its place.
    pub fn update<'a>(
        &mut self,
        sources: impl Iterator<Item = (Entity, &'a Sound, Option<Vec2>)>,
        context: &MixContext,
        device: &mut Device,
        now: f64,
    ) {
        let mut candidates = self.source_candidates(sources, context);
        self.add_one_shots(&mut candidates, context, now);
        candidates.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        candidates.truncate(context.mixer.voice_limit());
        for Candidate {
            owner,
            state,
            params,
            ..
        } in candidates
        {
            let (file, loops, fade) = match &owner {
                VoiceOwner::OneShot(shot) => (shot.file, false, 0.0),
                VoiceOwner::Source(_, sound) => (sound.file, !sound.once, sound.fade),
            };
            let voice = match state {
                VoiceState::New(clip) => Voice::start(device, (file, clip), params, loops, fade),
                VoiceState::Playing(voice) => Some(voice),
            };
            let Some(mut voice) = voice else { continue };
            voice.set_params(params);
            voice.fade = fade;
            match owner {
                VoiceOwner::OneShot(shot) => self.one_shots.push((shot, voice)),
                VoiceOwner::Source(entity, _) => drop(self.sources.insert(entity, voice)),
            }
        }
    }

    /// The entities' sounds that compete for a voice. It drops the voices of entities that have
    /// lost their sound.
    fn source_candidates<'a>(
        &mut self,
        sources: impl Iterator<Item = (Entity, &'a Sound, Option<Vec2>)>,
        context: &MixContext,
    ) -> Vec<Candidate<'a>> {
        let mut playing = std::mem::take(&mut self.sources);
        let played_once = std::mem::take(&mut self.played_once);
        let mut candidates = Vec::new();
        for (entity, sound, position) in sources {
            let has_played = sound.once && played_once.get(&entity) == Some(&sound.file);
            if has_played {
                self.played_once.insert(entity, sound.file);
            }
            let Some(clip) = context.clip(sound.file).ready() else {
                continue;
            };
            let place = position.map(|position| (position, sound.range));
            let params = VoiceParams {
                is_paused: sound.paused,
                ..context.params(sound.volume, sound.speed, &sound.bus, place)
            };
            if sound.once && !sound.paused {
                self.played_once.insert(entity, sound.file);
            }
            let voice = playing.remove(&entity);
            let voice = voice.filter(|voice| voice.plays(&clip, !sound.once) && !voice.has_ended());
            let (state, priority) = match voice {
                Some(voice) => (VoiceState::Playing(voice), params.gain * PLAYING_BONUS),
                None if has_played || sound.paused || params.gain == 0.0 => continue,
                None => (VoiceState::New(clip), params.gain),
            };
            candidates.push(Candidate {
                owner: VoiceOwner::Source(entity, sound),
                state,
                params,
                priority: if sound.paused { 0.0 } else { priority },
            });
        }
        candidates
    }

    /// Adds the one-shots as candidates. Newer ones come first, to win a tie. The priority of one
    /// that is playing is scaled by how much of it is left.
    fn add_one_shots(&mut self, candidates: &mut Vec<Candidate>, context: &MixContext, now: f64) {
        let mut add = |shot: PlaySound, state, share: f32| {
            let params = params_of(&shot, context);
            if params.gain > 0.0 || matches!(state, VoiceState::Playing(_)) {
                candidates.push(Candidate {
                    owner: VoiceOwner::OneShot(shot),
                    state,
                    params,
                    priority: params.gain * share,
                });
            }
        };
        for (shot, asked) in std::mem::take(&mut self.waiting).into_iter().rev() {
            match context.clip(shot.file) {
                _ if now - asked > MAX_LOAD_WAIT => {}
                Asset::Ready(clip) => add(shot, VoiceState::New(clip), 1.0),
                Asset::Loading if self.waiting.len() < Mixer::MAX_VOICES => {
                    self.waiting.push_front((shot, asked));
                }
                _ => {}
            }
        }
        for (shot, voice) in self.one_shots.drain(..).filter(|it| !it.1.has_ended()) {
            let share = voice.remaining();
            add(shot, VoiceState::Playing(voice), share);
        }
    }
}
