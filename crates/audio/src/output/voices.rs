//! Decides which one-shots and which entities' sounds have a voice: the loudest, up to the limit.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec2;
use quadrille_app::{Asset, AssetPath};
use quadrille_ecs::{Entity, Map};

use super::clip::Clip;
use super::device::Device;
use super::hearing::{Hearing, Levels};
use super::voice::Voice;
use crate::{Mixer, PlaySound, Sound};

/// How many seconds a one-shot waits for its file. Any later, it would belong to nothing on screen.
const PATIENCE: f64 = 0.5;
/// What a playing loop's loudness counts for, so that two of about the same do not take turns.
const INCUMBENCY: f32 = 1.25;

#[derive(Default)]
pub(super) struct Voices {
    /// One-shots that have not started, with when they were asked for.
    waiting: VecDeque<(PlaySound, f64)>,
    shots: Vec<(PlaySound, Voice)>,
    sources: Map<Entity, Voice>,
    /// The sounds that play once and have had their turn.
    spent: Map<Entity, AssetPath>,
}

enum Owner<'a> {
    Shot(PlaySound),
    Source(Entity, &'a Sound),
}

enum State {
    New(Arc<Clip>),
    Playing(Voice),
}

struct Candidate<'a> {
    owner: Owner<'a>,
    state: State,
    levels: Levels,
    weight: f32,
}

fn levels_of(shot: &PlaySound, hearing: &Hearing) -> Levels {
    let place = shot.position.map(|position| (position, shot.range));
    hearing.levels(shot.volume, shot.speed, &shot.bus, place)
}

impl Voices {
    pub fn count(&self) -> usize {
        self.shots.len() + self.sources.len()
    }

    pub fn enqueue<'a>(&mut self, shots: impl Iterator<Item = &'a PlaySound>, now: f64) {
        self.waiting.extend(shots.map(|shot| (shot.clone(), now)));
    }

    /// `sources` are all the entities that have a sound, each with its place.
    pub fn update<'a>(
        &mut self,
        sources: impl Iterator<Item = (Entity, &'a Sound, Option<Vec2>)>,
        hearing: &Hearing,
        device: &mut Device,
        now: f64,
    ) {
        let mut candidates = self.source_candidates(sources, hearing);
        self.add_shots(&mut candidates, hearing, now);
        candidates.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        candidates.truncate(hearing.mixer.voice_limit());
        for Candidate {
            owner,
            state,
            levels,
            ..
        } in candidates
        {
            let (file, loops, fade) = match &owner {
                Owner::Shot(shot) => (shot.file, false, 0.0),
                Owner::Source(_, sound) => (sound.file, !sound.once, sound.fade),
            };
            let voice = match state {
                State::New(clip) => Voice::start(device, (file, clip), levels, loops, fade),
                State::Playing(voice) => Some(voice),
            };
            let Some(mut voice) = voice else { continue };
            voice.follow(levels);
            voice.fade = fade;
            match owner {
                Owner::Shot(shot) => self.shots.push((shot, voice)),
                Owner::Source(entity, _) => drop(self.sources.insert(entity, voice)),
            }
        }
    }

    /// The voices of entities that have lost their sound end here.
    fn source_candidates<'a>(
        &mut self,
        sources: impl Iterator<Item = (Entity, &'a Sound, Option<Vec2>)>,
        hearing: &Hearing,
    ) -> Vec<Candidate<'a>> {
        let mut playing = std::mem::take(&mut self.sources);
        let spent = std::mem::take(&mut self.spent);
        let mut candidates = Vec::new();
        for (entity, sound, position) in sources {
            let is_spent = sound.once && spent.get(&entity) == Some(&sound.file);
            if is_spent {
                self.spent.insert(entity, sound.file);
            }
            let Some(clip) = hearing.clip(sound.file).ready() else {
                continue;
            };
            let place = position.map(|position| (position, sound.range));
            let levels = Levels {
                is_paused: sound.paused,
                ..hearing.levels(sound.volume, sound.speed, &sound.bus, place)
            };
            if sound.once && !sound.paused {
                self.spent.insert(entity, sound.file);
            }
            let voice = playing.remove(&entity);
            let voice = voice.filter(|voice| voice.plays(&clip, !sound.once) && !voice.has_ended());
            let (state, weight) = match voice {
                Some(voice) => (State::Playing(voice), levels.gain * INCUMBENCY),
                None if is_spent || sound.paused || levels.gain == 0.0 => continue,
                None => (State::New(clip), levels.gain),
            };
            candidates.push(Candidate {
                owner: Owner::Source(entity, sound),
                state,
                levels,
                weight: if sound.paused { 0.0 } else { weight },
            });
        }
        candidates
    }

    /// Newer ones come first, to win a tie. One that is playing counts for what is left of it.
    fn add_shots(&mut self, candidates: &mut Vec<Candidate>, hearing: &Hearing, now: f64) {
        let mut add = |shot: PlaySound, state, share: f32| {
            let levels = levels_of(&shot, hearing);
            if levels.gain > 0.0 || matches!(state, State::Playing(_)) {
                candidates.push(Candidate {
                    owner: Owner::Shot(shot),
                    state,
                    levels,
                    weight: levels.gain * share,
                });
            }
        };
        for (shot, asked) in std::mem::take(&mut self.waiting).into_iter().rev() {
            match hearing.clip(shot.file) {
                _ if now - asked > PATIENCE => {}
                Asset::Ready(clip) => add(shot, State::New(clip), 1.0),
                Asset::Loading if self.waiting.len() < Mixer::MAX_VOICES => {
                    self.waiting.push_front((shot, asked));
                }
                _ => {}
            }
        }
        for (shot, voice) in self.shots.drain(..).filter(|it| !it.1.has_ended()) {
            let share = voice.remaining();
            add(shot, State::Playing(voice), share);
        }
    }
}
