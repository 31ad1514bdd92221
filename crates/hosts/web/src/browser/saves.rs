//! Lets the page list the game's slots, and put a player's file in one.

use quadrille_ecs::{Error, Result};
use quadrille_formats::spelling::quoted;
use quadrille_runtime::Game;
use quadrille_save::{Slot, decode_save, slot_of_file};
use wasm_bindgen::prelude::*;

use super::host::Host;

#[wasm_bindgen]
impl Host {
    /// The name and the path of each slot, by turns.
    pub fn slots(&mut self) -> Vec<String> {
        let slots = self.game().save_folder().and_then(|folder| folder.list());
        let describe = |slot: &Slot| [slot.name().to_owned(), slot.path().display().to_string()];
        slots.iter().flatten().flat_map(describe).collect()
    }

    /// The slot that a file of this name was, if it came from one.
    #[wasm_bindgen(js_name = slotOfFile)]
    pub fn slot_of_file(&self, name: &str) -> Option<String> {
        slot_of_file(name)
    }

    /// Puts the save in the file `name` in a slot. If that fails the slot is as it was, and this
    /// returns the cause.
    #[wasm_bindgen(js_name = importSave)]
    pub fn import_save(&mut self, slot: &str, name: &str, bytes: &[u8]) -> Option<String> {
        let outcome = import(self.game(), slot, name, bytes);
        outcome.err().map(|error| error.to_string())
    }
}

fn import(game: &Game, slot: &str, name: &str, bytes: &[u8]) -> Result {
    if game.is_in_match() {
        return Err(Error::new("leave the match before importing a save"));
    }
    let save = decode_save(name, bytes)?;
    match save.metadata().get("game") {
        Some(other) if other != game.title() => Err(Error::new(format!(
            "{name}: it is a save of another game, {}",
            quoted(other)
        ))),
        _ => game.save_folder()?.write(slot, &save),
    }
}
