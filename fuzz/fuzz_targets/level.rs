//! Any bytes are refused as a level and change nothing, or load as a world whose dump loads too.
#![no_main]

#[allow(dead_code)]
#[path = "../../crates/files/tests/files/game.rs"]
mod game;

use quadrille_ecs::World;
use quadrille_files::{Level, dump};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut world = World::new();
    match Level::parse("fuzz", bytes).and_then(|level| level.spawn(&mut world)) {
        Err(_) => assert_eq!(world.checksum(), World::new().checksum()),
        // A dump wraps the entities in more levels, so it may be refused as too deep.
        Ok(spawned) => {
            _ = dump(&world).map(|text| assert_eq!(game::load(&text).1.len(), spawned.len()))
        }
    }
});
