//! Any bytes are refused as a replay, or play to their end.
#![no_main]

#[allow(dead_code)]
#[path = "../../crates/core/runtime/tests/runtime/arena.rs"]
mod arena;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A replay touches no file, so the folder need not exist.
    let mut game = arena::arena("no-folder".as_ref());
    // A file's hash stops nearly every mutation, so the body is also tried with the right one.
    if !arena::survives(&mut game, bytes) {
        arena::survives(
            &mut game,
            &arena::sealed(bytes.get(arena::SEAL..).unwrap_or_default()),
        );
        arena::survives(&mut game, &arena::of_pieces(&arena::pieces_of(bytes)));
    }
});
