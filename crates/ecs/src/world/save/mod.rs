//! Saves: a snapshot with its Rust types replaced by names and self-describing values, so that
//! another build of the game can load it.
//!
//! `write` turns a [`Snapshot`] into a [`Save`], and `read` turns it back, through `upgrade` for
//! what the game has changed since. A `Save` that exists is sound as far as `check` can tell
//! without types, so the rest may rely on that.

#![forbid(unsafe_code)]

mod bulk;
mod check;
mod column;
mod constraints;
mod diff;
mod encoded;
mod foreign;
mod history;
mod ignored;
mod local;
mod read;
mod readable;
mod slots;
mod spawn_order;
mod unknown_data;
mod upgrade;
mod versions;
mod write;

pub use diff::Difference;

pub(crate) use history::renamed_idents;
pub(crate) use local::SavedLocal;
pub(crate) use unknown_data::UnknownData;

use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::value::{Decoder, Encoder};
use crate::world::system_state::SystemRecord;
use column::SavedColumn;
use encoded::Encoded;
use serde::{Deserialize, Serialize};
use slots::{Page, Slots};
use spawn_order::SpawnOrder;
use std::collections::BTreeMap;
use std::fmt;
use versions::Versions;

/// The whole state of a world, as names and self-describing values.
///
/// It needs none of the game's types to be stored, converted or compared. `quadrille-files` puts
/// it in a file.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Stamina(u32);
/// let mut world = World::new();
/// let hero = world.spawn(Stamina(10));
/// let save = world.save()?;
///
/// let mut later = World::new();
/// later.load(&save)?;
/// assert_eq!(later.get::<Stamina>(hero).unwrap().0, 10);
/// assert_eq!(later.checksum(), world.checksum());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Save {
    metadata: BTreeMap<String, String>,
    state: SavedState,
}

/// Files hold these fields and those of the types below by name, so none may be renamed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedState {
    seed: u64,
    runs: u64,
    pages: Vec<Page>,
    components: BTreeMap<String, SavedColumn>,
    resources: BTreeMap<String, Encoded>,
    events: BTreeMap<String, Events>,
    /// By system, then by part.
    locals: BySystem<Encoded>,
    readers: BySystem<Reader>,
    /// `None` in format 1, which has none of the fields from here on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    types: Option<Versions>,
    /// In place of `types`, for data that the program only carried over from an earlier save. The
    /// keys are made by [`carried_key`].
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    carried: BTreeMap<String, Versions>,
    /// The systems that own the `locals` and `readers`, by schedule.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    systems: BTreeMap<String, Vec<SystemRecord>>,
    #[serde(default, skip_serializing_if = "SpawnOrder::is_empty")]
    spawn_order: SpawnOrder,
}

impl SavedState {
    /// All the values whose type has a name, each with its section of the save and that name.
    fn typed_values(&self) -> impl Iterator<Item = (&'static str, &String, &Encoded)> {
        let columns = (self.components.iter()).map(|(name, it)| ("components", name, &it.values));
        let removed = parts(&self.readers).filter_map(|(_, _, reader)| match reader {
            Reader::Removals { of, values, .. } => Some(("components", of, values)),
            _ => None,
        });
        let resources = (self.resources.iter()).map(|(name, it)| ("resources", name, it));
        let events = (self.events.iter()).map(|(name, it)| ("events", name, &it.values));
        columns.chain(removed).chain(resources).chain(events)
    }
}

/// Names a piece of a save, as in `component purse` and `system tick/bank/local`.
fn carried_key(noun: &str, name: &str) -> String {
    format!("{noun} {name}")
}

fn carried_part_key(system: &str, part: &str) -> String {
    carried_key("system", &format!("{system}/{part}"))
}

type BySystem<T> = BTreeMap<String, BTreeMap<String, T>>;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Events {
    first: u64,
    sent_by_last_run: u64,
    values: Encoded,
}

/// A `ReaderState` with its type as a name.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
enum Reader {
    Changes {
        of: String,
        unseen: Slots,
    },
    Removals {
        of: String,
        newcomers: Slots,
        gone: Vec<Entity>,
        values: Encoded,
    },
    Matches {
        matched: Slots,
        despawned: Option<Vec<Entity>>,
    },
    Events {
        of: String,
        next: u64,
        missed: u64,
    },
}

/// Each system's name with each of its parts.
fn parts<T>(systems: &BySystem<T>) -> impl Iterator<Item = (&String, &String, &T)> {
    (systems.iter())
        .flat_map(|(system, parts)| parts.iter().map(move |(part, state)| (system, part, state)))
}

fn add_part<T>(systems: &mut BySystem<T>, system: &str, part: &str, state: T) {
    let parts = systems.entry(system.to_owned()).or_default();
    parts.entry(part.to_owned()).or_insert(state);
}

impl Save {
    /// Notes for people and menus, such as a title. They are no part of the world.
    pub fn metadata(&self) -> &BTreeMap<String, String> {
        &self.metadata
    }

    /// The notes, to change.
    pub fn metadata_mut(&mut self) -> &mut BTreeMap<String, String> {
        &mut self.metadata
    }

    /// The version of the text format that holds all that this save knows: 1 if it was read from a
    /// file of that format, and otherwise 2.
    pub fn format(&self) -> u32 {
        1 + u32::from(self.state.types.is_some())
    }

    /// The world as compact bytes, with no metadata, format version or hash.
    pub fn to_bytes(&self) -> Vec<u8> {
        let columns = self
            .state
            .components
            .values()
            .map(|column| column.values.size() + column.bulk.size());
        let mut encoder = Encoder::new();
        encoder.reserve(columns.sum::<usize>() * 9 / 8 + self.state.pages.len() * 128);
        encoder
            .encode(&self.state)
            .expect("a save's own parts are shallow, and plain data");
        encoder.into_bytes()
    }

    /// The save that gave these [bytes](Self::to_bytes). It is an error if they are cut short or
    /// contradict themselves.
    pub fn from_bytes(bytes: &[u8]) -> Result<Save> {
        let mut decoder = Decoder::new(bytes);
        let state = decoder.decode()?;
        if !decoder.is_empty() {
            return Err(Error::new("there are bytes after the end of the save"));
        }
        Save::checked(state)
    }

    fn checked(state: SavedState) -> Result<Save> {
        state.check()?;
        Ok(Save {
            metadata: BTreeMap::new(),
            state,
        })
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let count: usize = self.state.pages.iter().map(|page| page.alive.count()).sum();
        write!(f, "Save of {count} entities")
    }
}
