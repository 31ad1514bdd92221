//! Finds which strings in a prefab's value are file paths. Only the type knows, so the value is
//! deserialized while each [`AssetPath`](quadrille_formats::asset_path::AssetPath) that it reads is recorded.

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;

use quadrille_formats::asset_path;
use quadrille_formats::json::{JsonKind, JsonNode};

use super::buffered::GUESSES;
use super::error::MISSING_FIELD;
use super::reader::Reader;
use super::{Attempt, DummyResolver};
use crate::catalog::LevelType;

/// How many incomplete structs a value may have before its last path.
const MAX_SKIPPED: usize = 32;

#[derive(Default)]
pub(super) struct Search<'t> {
    /// Fields that lack a field of their own, and so would stop the reading early.
    pub skipped: Vec<JsonNode<'t>>,
    /// The strings that became paths as they were read.
    pub found: RefCell<Vec<JsonNode<'t>>>,
}

pub(crate) fn files_in<'t, T: LevelType>(kind: T, part: JsonNode<'t>) -> Vec<JsonNode<'t>> {
    let references = DummyResolver(Cell::new(NonZeroU32::MIN));
    let mut found = Vec::new();
    for guess in GUESSES {
        let mut search = Search::default();
        let is_guessed = loop {
            let attempt = Attempt {
                search: Some(&search),
                ..Attempt::new(&references, true, guess)
            };
            let reader = Reader::new(&attempt, part).typed(kind.schema());
            let (result, late) = asset_path::read_by(|| kind.deserialize(reader));
            found.append(&mut search.found.borrow_mut());
            // serde's buffer hides which node a string came from, so match by text.
            let is_late = |node: &JsonNode| late.iter().any(|text| *text == node.text());
            found.extend(
                (part.subtree()).filter(|node| node.kind() == JsonKind::String && is_late(node)),
            );
            let fault = result.err().map(|error| attempt.take_fault(part, &error).0);
            let is_guessed = attempt.buffered.get();
            match fault.filter(|fault| fault.message.starts_with(MISSING_FIELD)) {
                Some(fault) if fault.at != part && search.skipped.len() < MAX_SKIPPED => {
                    search.skipped.push(fault.at);
                }
                _ => break is_guessed,
            }
        };
        if !is_guessed {
            break;
        }
    }
    found
}
