//! The `Saves` resource, through which systems save and load named slots. Requests are carried out
//! at the end of the tick, and the next tick gets their outcomes.

use std::time::UNIX_EPOCH;

use quadrille_ecs::value::Decoder;
use quadrille_ecs::{Error, Map, Result, data, resource};
use quadrille_files::spelling::quoted;
use quadrille_files::{SaveFolder, Slot};

use super::{TickIo, encoded, profile};
use crate::Game;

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
    requests: Vec<Request>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outcomes: Vec<SaveOutcome>,
}

#[derive(Clone, Debug)]
enum Request {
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

/// Carries out the tick's save requests and profile writes.
pub(crate) fn serve(game: &mut Game, io: &TickIo, has_tick_failed: bool) -> Result {
    let failed = |slot, error: Error| {
        let cause = error.to_string();
        SaveOutcome::Failed { slot, cause }
    };
    let refused = profile::flush(&mut game.world).into_iter();
    let mut outcomes = Vec::from_iter(refused.map(|error| failed(None, error)));
    // Check with shared access first: mutable access marks the resource as changed, and snapshots
    // would stop sharing it.
    let is_idle = |saves: &Saves| saves.requests.is_empty() && saves.outcomes.is_empty();
    if !game.world.has_resource::<Saves>() || outcomes.is_empty() && is_idle(game.world.resource()?)
    {
        return Ok(());
    }
    for request in std::mem::take(game.world.resource_mut::<Saves>()?).requests {
        outcomes.push(
            request
                .serve(game, io, has_tick_failed)
                .unwrap_or_else(|error| {
                    tracing::warn!("{error}");
                    failed(request.into_slot(), error)
                }),
        );
    }
    game.world.resource_mut::<Saves>()?.outcomes = outcomes;
    Ok(())
}

/// Drops the requests of a tick that panicked, which the next tick would otherwise serve.
pub(crate) fn forget_requests(game: &mut Game) {
    if let Ok(saves) = game.world.resource_mut::<Saves>() {
        saves.requests.clear();
    }
}

impl Request {
    fn into_slot(self) -> Option<String> {
        match self {
            Request::Save(slot, _) | Request::Load(slot) | Request::Remove(slot) => Some(slot),
            Request::List => None,
        }
    }

    fn serve(&self, game: &mut Game, io: &TickIo, has_tick_failed: bool) -> Result<SaveOutcome> {
        // Slots differ between machines, and another player's input must not overwrite this
        // player's saves.
        if game.is_in_match() && !matches!(self, Request::List) {
            io.ask(|| game.refuse_in_match("use its slots").map(|()| Vec::new()))?;
        }
        // This check runs inside `ask`, so that a replay gets the same outcome as the original run.
        let refuse_after_failure = |slot| match has_tick_failed {
            true => Err(Error::new(format!(
                "slot {} is left as it was, because the tick that asked to change it failed",
                quoted(slot)
            ))),
            false => Ok(()),
        };
        Ok(match self {
            Request::Save(slot, notes) => {
                io.ask(|| {
                    refuse_after_failure(slot)?;
                    let mut save = game.save()?;
                    let mut metadata = notes.clone();
                    // Notes that came with a loaded save give way to new ones.
                    save.metadata_mut().retain(|key, _| {
                        let is_the_games = ["game", "tick", "version"].contains(&key.as_str());
                        is_the_games || key.starts_with("quadrille:") || !notes.contains_key(key)
                    });
                    metadata.append(save.metadata_mut());
                    *save.metadata_mut() = metadata;
                    game.save_folder()?.write(slot, &save).map(|()| Vec::new())
                })?;
                SaveOutcome::Saved(slot.clone())
            }
            Request::Load(slot) => {
                // The answer is the game as the load left it, so a replay needs no slot.
                let loaded = io.ask(|| {
                    game.load_at_tick_end(&game.save_folder()?.read(slot)?)?;
                    game.take_snapshot().to_bytes()
                })?;
                if io.is_recorded() {
                    game.load_snapshot_bytes(&loaded)?;
                }
                SaveOutcome::Loaded(slot.clone())
            }
            Request::Remove(slot) => {
                io.ask(|| {
                    refuse_after_failure(slot)?;
                    game.save_folder()?.remove(slot).map(|()| Vec::new())
                })?;
                SaveOutcome::Removed(slot.clone())
            }
            Request::List => {
                let listing = io.ask(|| match game.is_in_match() {
                    true => encoded(&Vec::<SlotInfo>::new()),
                    false => encoded(&list(&game.save_folder()?)?),
                })?;
                SaveOutcome::Listed(Decoder::new(&listing).decode()?)
            }
        })
    }
}

fn list(folder: &SaveFolder) -> Result<Vec<SlotInfo>> {
    let describe = |slot: &Slot| {
        let (mut metadata, damage) = match slot.metadata() {
            Ok(metadata) => (metadata, None),
            Err(error) => (Map::new(), Some(error.to_string())),
        };
        metadata.retain(|key, _| !key.starts_with("quadrille:"));
        let modified = slot.modified().duration_since(UNIX_EPOCH);
        SlotInfo {
            name: slot.name().to_owned(),
            modified: modified.unwrap_or_default().as_secs(),
            metadata,
            damage,
        }
    };
    Ok(folder.list()?.iter().map(describe).collect())
}
