//! Any bytes are refused as a save, or load as a world that can be run, saved and emptied.
#![no_main]

#[allow(dead_code)]
#[path = "../../crates/files/tests/files/saves/village.rs"]
mod village;

use quadrille_ecs::Save;
use quadrille_save::decode_save;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A file's hash stops nearly every mutation, so the bare bytes are tried too.
    if let Ok(save) = decode_save("fuzz", bytes).or_else(|_| Save::from_bytes(bytes)) {
        if let Ok(tree) = save.to_value() {
            _ = Save::from_value(&tree).map(|again| save.diff(&again));
        }
        village::survives(&save);
    }
});
