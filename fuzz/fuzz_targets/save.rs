//! Any bytes are refused as a save, or load as a world that can be run, saved and emptied.
#![no_main]

#[allow(dead_code)]
#[path = "../../crates/files/tests/files/saves/town.rs"]
mod town;
#[allow(dead_code)]
#[path = "../../crates/files/tests/files/saves/village.rs"]
mod village;

use quadrille_ecs::Save;
use quadrille_save::decode_save;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A file's hash stops nearly every mutation, so they are also tried as a compressed world with
    // the right hash, and as a bare one.
    let read = decode_save("fuzz", bytes)
        .or_else(|_| decode_save("fuzz", &town::file_around(bytes)))
        .or_else(|_| Save::from_bytes(bytes));
    if let Ok(save) = read {
        if let Ok(tree) = save.to_value() {
            _ = Save::from_value(&tree).map(|again| save.diff(&again));
        }
        village::survives(&save);
    }
});
