//! The volumes of buses: the game's own, which are saved, and the player's, which are not.

use quadrille_ecs::{Map, resource};

/// The game's own volume for each bus, as a level or a cutscene sets it. A bus that is not listed
/// has 1. It multiplies the player's, in the [`Mixer`].
#[resource(name = "quadrille:volumes")]
#[derive(Default, PartialEq)]
#[serde(transparent)]
pub struct Volumes(pub Map<String, f32>);

/// The player's sound settings. They are transient, so no load, rewind or other player changes them.
///
/// A bus is any name, and needs no declaring. Every sound is also on [`MASTER`](Self::MASTER).
#[resource(name = "quadrille:mixer", transient)]
#[derive(Debug)]
pub struct Mixer {
    volumes: Map<String, f32>,
    voice_limit: usize,
    pub(crate) voices: usize,
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            volumes: Map::new(),
            voice_limit: 64,
            voices: 0,
        }
    }
}

impl Mixer {
    /// The bus that everything goes through.
    pub const MASTER: &str = "master";
    /// The bus of [`Music`](crate::Music).
    pub const MUSIC: &str = "music";
    /// The bus of a sound that names no other.
    pub const EFFECTS: &str = "effects";

    pub(crate) const MAX_VOICES: usize = 1024;

    /// What the samples of a bus are multiplied by: 1 unless set.
    pub fn volume(&self, bus: &str) -> f32 {
        self.volumes.get(bus).copied().unwrap_or(1.0)
    }

    /// Sets the volume of a bus, for the sounds that are playing too.
    pub fn set_volume(&mut self, bus: &str, volume: f32) {
        self.volumes.insert(bus.to_owned(), volume);
    }

    /// How many sounds may play at once, besides the music: 64 unless set.
    pub fn voice_limit(&self) -> usize {
        self.voice_limit
    }

    /// Sets the limit, up to 1,024. Past it the quietest sounds give way.
    pub fn set_voice_limit(&mut self, limit: usize) {
        self.voice_limit = limit.min(Self::MAX_VOICES);
    }

    /// How many sounds were playing in the last frame, besides the music.
    pub fn voices(&self) -> usize {
        self.voices
    }
}
