//! The `Saves` resource, through which systems save and load named slots. Requests are carried out
//! at the end of the tick, and the next tick gets their outcomes.

use quadrille_ecs::{Map, data, resource};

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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) outcomes: Vec<SaveOutcome>,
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

/// What a menu can show of a slot without loading it.
#[data]
#[derive(PartialEq, Eq)]
#[non_exhaustive]
pub struct SlotInfo {
    /// The name that it was saved under.
    pub name: String,
    /// When it was written, in seconds since 1970 began in UTC.
    pub modified: u64,
    /// `game`, `tick`, `version` if the game has one, and the notes given to [`Saves::save_with`].
    pub metadata: Map<String, String>,
    /// Why the metadata cannot be read, if it cannot.
    pub damage: Option<String>,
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
    pub fn outcomes(&self) -> &[SaveOutcome] {
        &self.outcomes
    }
}
