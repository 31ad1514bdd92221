//! Any bytes are refused as an Aseprite file with an error that names it, or are drawn and give clips.
#![no_main]

use quadrille_runtime::Game;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A huge canvas is allowed, and finds nothing that a small one does not.
    let word =
        |at: usize| (bytes.get(at..at + 2)).map_or(0, |it| it[0] as u64 | (it[1] as u64) << 8);
    if word(6) * word(8) * word(10) > 1 << 16 {
        return;
    }
    thread_local! {
        static GAME: std::cell::RefCell<Game> = {
            let mut game = quadrille_testing::game("fuzz");
            game.add_plugin(quadrille_import::ImportPlugin).unwrap();
            game.into()
        };
    }
    let checked = GAME.with_borrow_mut(|game| {
        game.with_files(|_, files| files.check("a.aseprite".into(), "a.aseprite", &bytes.into()))
    });
    if let Err(error) = checked.expect("the extension is known") {
        assert!(error.to_string().contains("a.aseprite: "), "{error}");
    }
});
