//! A listing of slots, as plain data.

use std::time::UNIX_EPOCH;

use quadrille_ecs::{Map, Result, data};

use crate::folder::{SaveFolder, Slot};

/// What a menu can show of a slot without loading it.
#[data]
#[derive(PartialEq, Eq)]
#[non_exhaustive]
pub struct SlotInfo {
    /// The name that it was saved under.
    pub name: String,
    /// When it was written, in seconds since 1970 began in UTC.
    pub modified: u64,
    /// `game`, `tick`, `version` if the game has one, and the notes given to `Saves::save_with`.
    pub metadata: Map<String, String>,
    /// Why the metadata cannot be read, if it cannot.
    pub damage: Option<String>,
}

impl SlotInfo {
    /// The slots that are in use in a folder, by name.
    pub fn list(folder: &SaveFolder) -> Result<Vec<SlotInfo>> {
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
}
