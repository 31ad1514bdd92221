//! The volumes of buses: the game's own, which are saved, and the player's, which are kept in the
//! profile.

use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_ecs::{Error, Map, Result, Set, World, resource};
use quadrille_runtime::{Game, TickKind, TickReadings};
use quadrille_settings::SettingsGroup;

use crate::sounds::{EFFECTS_BUS, PlaySound};

/// No sound is multiplied by more.
pub(crate) const MAX_GAIN: f32 = 16.0;

/// The game's own volume for each bus, as a level or a cutscene sets it. A bus that is not listed
/// has 1. It multiplies the player's, in the [`Mixer`].
#[resource(name = "quadrille:volumes")]
#[derive(Default, PartialEq)]
#[serde(transparent)]
pub struct Volumes(pub Map<String, f32>);

/// The player's sound settings. They are transient, so no load, rewind or other player changes them.
///
/// Volumes that are set up to the end of `Start` are the game's defaults. In a game with a window,
/// later changes are kept in the profile, and take the defaults' place in the next run.
///
/// A bus is any name, and needs no declaring. Every sound is also on [`MASTER`](Self::MASTER).
#[resource(name = "quadrille:mixer", transient)]
#[derive(Debug)]
pub struct Mixer {
    volumes: Map<String, f32>,
    /// The same, without what the ticks of a replay or a match have set.
    kept: Map<String, f32>,
    /// The game's own volumes, once `Start` has run. They are the same on every machine of a match.
    defaults: Option<Map<String, f32>>,
    /// Present while a tick runs, with the buses that it has set.
    tick: Option<(TickReadings, Set<String>)>,
    voice_limit: usize,
    pub(crate) voices: usize,
    /// The sounds of [`play`](Self::play) that have not been started yet.
    pub(crate) local_sounds: Vec<PlaySound>,
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            volumes: Map::new(),
            kept: Map::new(),
            defaults: None,
            tick: None,
            voice_limit: 64,
            voices: 0,
            local_sounds: Vec::new(),
        }
    }
}

impl Mixer {
    /// The bus that everything goes through.
    pub const MASTER: &str = "master";
    /// The bus of [`Music`](crate::Music).
    pub const MUSIC: &str = "music";
    /// The bus of a sound that names no other.
    pub const EFFECTS: &str = EFFECTS_BUS;

    pub(crate) const MAX_VOICES: usize = 1024;

    /// Plays a sound on this machine alone, from `Frame` or the local world. A tick sends the event instead, so that a
    /// rollback does not play it again.
    pub fn play(&mut self, sound: PlaySound) {
        if self.local_sounds.len() < self.voice_limit {
            self.local_sounds.push(sound);
        }
    }

    /// What the samples of a bus are multiplied by: 1 unless set.
    ///
    /// What a tick reads is recorded, so it may put a volume on a slider and still replay on any
    /// machine. A tick of a network match reads the game's default, unless it has set another.
    pub fn volume(&self, bus: &str) -> f32 {
        let among = |volumes: &Map<String, f32>| volumes.get(bus).copied().unwrap_or(1.0);
        match &self.tick {
            Some((readings, set)) if !set.contains(bus) => {
                // A replay with no record of a volume gets the default too.
                let shared = (self.defaults.as_ref()).filter(|_| readings.kind() != TickKind::Live);
                let key = format!("{}/{bus}", Self::KEY);
                readings.read(&key, among(shared.unwrap_or(&self.volumes)))
            }
            _ => among(&self.volumes),
        }
    }

    /// Sets the volume of a bus, for the sounds that are playing too. What a tick of a replay or of
    /// a network match sets is heard, and not kept for the next run.
    pub fn set_volume(&mut self, bus: &str, volume: f32) {
        self.volumes.insert(bus.to_owned(), volume);
        if let Some((readings, set)) = &mut self.tick {
            set.insert(bus.to_owned());
            if readings.kind() != TickKind::Live {
                return;
            }
        }
        self.kept.insert(bus.to_owned(), volume);
    }

    /// Is called as a tick begins, and with `None` as it ends.
    pub(crate) fn watch_tick(world: &mut World, tick: Option<&TickReadings>) {
        if let Ok(mixer) = world.resource_mut::<Self>() {
            mixer.tick = tick.map(|readings| (readings.clone(), Set::new()));
            if tick.is_none() {
                mixer.note_defaults();
            }
        }
    }

    fn note_defaults(&mut self) {
        self.defaults.get_or_insert_with(|| self.volumes.clone());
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

impl SettingsGroup for Mixer {
    const KEY: &'static str = "quadrille:mixer";

    fn values(world: &World) -> Map<String, Value> {
        let volumes = world.find_resource::<Self>().into_iter();
        let volumes = volumes.flat_map(|mixer| &mixer.kept);
        let usable = volumes.filter(|(_, volume)| (0.0..=MAX_GAIN).contains(*volume));
        Map::from_iter(
            usable.filter_map(|(bus, volume)| Some((bus.clone(), to_value(volume).ok()?))),
        )
    }

    fn restore(game: &mut Game, bus: &str, value: &Value) -> Result {
        let volume: f32 = from_value(value)?;
        if !(0.0..=MAX_GAIN).contains(&volume) {
            return Err(Error::new(format!(
                "it is {volume}, and a volume must be from 0 to {MAX_GAIN}"
            )));
        }
        let mixer = game.transients_mut().resource_mut::<Self>()?;
        // A game that began with a load has run no `Start`.
        mixer.note_defaults();
        mixer.set_volume(bus, volume);
        Ok(())
    }
}
