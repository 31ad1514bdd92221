//! The `Saves` resource, through which systems save and load named slots. Requests are carried out
//! at the end of the tick, and the next tick gets their outcomes.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use quadrille_ecs::schema::{HasSchema, Schema};
use quadrille_ecs::{Map, data, resource};
use quadrille_save::SlotInfo;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use quadrille_save::SlotWrite;

/// Saves and loads the whole game, in slots whose names are any text of 1 to 72 bytes.
///
/// Requests are served in order at the end of the tick (or of `Start`) that makes them. One that
/// fails changes nothing and does not end the game. A tick that ends in an error may have left the world
/// broken, so its requests to save or remove fail. Only the main world has this resource.
#[resource(name = "quadrille:saves")]
#[derive(Default)]
#[serde(default)]
pub struct Saves {
    /// Never in a file, so that opening a level or a save cannot touch the player's slots.
    #[serde(skip)]
    pub(crate) requests: Vec<Request>,
    #[serde(skip_serializing_if = "Outcomes::is_empty")]
    pub(crate) outcomes: Outcomes,
}

/// A tick's outcomes, of which the last may be that of a write that is still going.
#[derive(Default)]
pub(crate) struct Outcomes {
    known: Vec<SaveOutcome>,
    /// With the name of its slot.
    pub last_write: Option<(String, SlotWrite)>,
    all: OnceLock<Vec<SaveOutcome>>,
    /// Whether they have been asked for. It decides only whether a frame goes on without a tick.
    pub are_read: AtomicBool,
    /// What `Frame` and `Draw` systems get in their place, so that those never wait. No tick sees it.
    pub for_frame: Option<Vec<SaveOutcome>>,
}

impl Outcomes {
    pub fn new(known: Vec<SaveOutcome>, last_write: Option<(String, SlotWrite)>) -> Self {
        Self {
            known,
            last_write,
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && self.last_write.is_none()
    }

    fn wait(&self) -> &[SaveOutcome] {
        let Some((slot, write)) = &self.last_write else {
            return &self.known;
        };
        let last = || SaveOutcome::of_write(slot, write);
        (self.all).get_or_init(|| Vec::from_iter(self.known.iter().cloned().chain([last()])))
    }

    /// Those that are there without waiting.
    pub fn so_far(&self) -> &[SaveOutcome] {
        match &self.last_write {
            Some((_, write)) if write.has_ended() => self.wait(),
            _ => &self.known,
        }
    }
}

impl SaveOutcome {
    /// Waits for the write.
    pub(crate) fn of_write(slot: &str, write: &SlotWrite) -> Self {
        match write.wait() {
            Ok(_) => SaveOutcome::Saved(slot.into()),
            Err(cause) => SaveOutcome::Failed {
                slot: Some(slot.into()),
                cause: cause.clone(),
            },
        }
    }
}

impl Clone for Outcomes {
    fn clone(&self) -> Self {
        Self::new(self.known.clone(), self.last_write.clone())
    }
}

impl fmt::Debug for Outcomes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.wait().fmt(f)
    }
}

impl Serialize for Outcomes {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.wait().serialize(output)
    }
}

impl<'de> Deserialize<'de> for Outcomes {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Vec::deserialize(input).map(|known| Self::new(known, None))
    }
}

impl HasSchema for Outcomes {
    fn schema() -> Schema {
        Vec::<SaveOutcome>::schema()
    }
}

/// Who reads the outcomes of writes that outlast their tick. None of it can change a tick.
#[derive(Default)]
pub(crate) struct OutcomeReaders {
    /// Whether a tick has ever read outcomes, and so is likely to read the next ones.
    pub in_ticks: bool,
    /// The writes that had not ended when the last frame began, each with its slot.
    pub unshown: Vec<(String, SlotWrite)>,
    /// For the present frame, the outcomes of writes that ended after a later tick had run.
    pub late: Vec<SaveOutcome>,
}

#[derive(Clone, Debug)]
pub(crate) enum Request {
    Save(String, Map<String, String>),
    Load(String),
    Remove(String),
    List,
}

/// How a request to [`Saves`] went.
#[data]
#[derive(PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SaveOutcome {
    /// The game is in this slot, and on the disk.
    Saved(String),
    /// The game is now the one in this slot.
    Loaded(String),
    /// This slot is now empty.
    Removed(String),
    /// The slots that are in use, by name.
    Listed(Vec<SlotInfo>),
    /// Nothing was changed.
    #[non_exhaustive]
    Failed {
        /// `None` for a listing, or a write to the profile.
        slot: Option<String>,
        /// What went wrong, to show to the player.
        cause: String,
    },
}

impl Saves {
    /// Saves the game as it is when this tick ends, in place of what the slot holds.
    pub fn save(&mut self, slot: impl Into<String>) {
        self.requests.push(Request::Save(slot.into(), Map::new()));
    }

    /// [`save`](Self::save), with notes for a listing, such as `[("place", "The cave")]`.
    pub fn save_with<K: Into<String>, V: Into<String>>(
        &mut self,
        slot: impl Into<String>,
        notes: impl IntoIterator<Item = (K, V)>,
    ) {
        let notes = (notes.into_iter()).map(|(key, value)| (key.into(), value.into()));
        self.requests
            .push(Request::Save(slot.into(), notes.collect()));
    }

    /// Replaces the game with the one in the slot.
    pub fn load(&mut self, slot: impl Into<String>) {
        self.requests.push(Request::Load(slot.into()));
    }

    /// Deletes the save in the slot.
    pub fn remove(&mut self, slot: impl Into<String>) {
        self.requests.push(Request::Remove(slot.into()));
    }

    /// Asks which slots are in use.
    pub fn list(&mut self) {
        self.requests.push(Request::List);
    }

    /// How the requests of the tick before went, in order. Exactly one tick sees each.
    ///
    /// If that tick's save is still being written, a tick waits for it here. A `Frame` or `Draw`
    /// system does not: it gets that outcome in the first frame after the write has ended.
    pub fn outcomes(&self) -> &[SaveOutcome] {
        if let Some(outcomes) = &self.outcomes.for_frame {
            return outcomes;
        }
        self.outcomes.are_read.store(true, Ordering::Relaxed);
        self.outcomes.wait()
    }

    /// Whether one of the [`outcomes`](Self::outcomes) is `Loaded`. It never waits.
    pub fn has_loaded(&self) -> bool {
        (self.outcomes.known.iter()).any(|outcome| matches!(outcome, SaveOutcome::Loaded(_)))
    }
}
