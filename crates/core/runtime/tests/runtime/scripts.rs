//! Reading and playing input scripts.

use quadrille_testing::prelude::*;
use quadrille_testing::{new_game, time};

/// A letter for each of ticks `from..6`: W was `P`ressed, `h`eld, `R`eleased or up.
fn played(text: &str, from: u64) -> String {
    let (mut game, _) = new_game();
    game.run_ticks(from).unwrap();
    game.set_script(InputScript::parse("keys.txt", text).unwrap());
    let mut letters = String::new();
    while time(&mut game).tick() < 6 {
        game.tick().unwrap();
        let input = game.world().resource::<Input>().unwrap();
        letters.push(match () {
            () if input.pressed(Key::W) => 'P',
            () if input.held(Key::W) => 'h',
            () if input.released(Key::W) => 'R',
            () => '.',
        });
    }
    letters
}

#[test]
fn a_script_as_people_type_it_plays_like_a_clean_one() {
    for text in [
        "1 press W\n4 release W\n",
        "1 press W\r\n4 release W",
        "1 press W\r4 release W\r",
        "# thrust\n\n  1\tPRESS   w  # go\n04 Release KeyW // stop\n\n",
        "4 release W\n1 press W",
        "1,press,W,\n,,,\n\"4\";\"release\";\"W\"",
        "1\u{a0}press\u{a0}W\n\u{feff}4 release W",
    ] {
        assert_eq!(played(text, 0), ".PhhR.", "{text:?}");
    }
}

#[test]
fn a_tap_on_every_tick_is_seen_on_that_tick() {
    assert_eq!(
        played("0 press W\n0 release W\n1 press W\n1 release W", 0),
        "PP...."
    );
}

#[test]
fn a_world_picked_up_in_the_middle_of_a_script_goes_on_with_its_keys_held() {
    assert_eq!(played("1 press W\n4 release W", 3), "hR.");
}

#[test]
fn a_bad_line_is_named_with_its_column_and_cause() {
    for (text, expected) in [
        (
            "0 press W\n\n5 press Spcae",
            "keys.txt:3:9: unknown key `Spcae`\n  help: did you mean `Space`?",
        ),
        (
            "5 pres W",
            "keys.txt:1:3: expected `press` or `release`, found `pres`\n  help: did you mean `press`?",
        ),
        (
            "-1 press W",
            "keys.txt:1:1: expected a tick, a whole number from 0, found `-1`",
        ),
        (
            "1.5 press W",
            "keys.txt:1:1: expected a tick, a whole number from 0, found `1.5`",
        ),
        (
            "1,000 press W",
            "keys.txt:1:3: expected `press` or `release`, found `000`",
        ),
        ("5 press # W", "keys.txt:1:8: the line ends before the key"),
        ("5 press W A", "keys.txt:1:11: `A` follows the key"),
    ] {
        let error = InputScript::parse("keys.txt", text)
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn an_error_does_not_echo_a_huge_word_or_control_characters() {
    let text = format!("0 press \u{1b}[2J{}", "x".repeat(100_000));
    let error = InputScript::parse("keys.txt", &text)
        .unwrap_err()
        .to_string();
    assert!(error.len() < 200 && !error.contains('\u{1b}'), "{error}");
}
