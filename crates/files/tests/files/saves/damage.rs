//! A cut, damaged or badly edited save is refused, or loads as a world that is safe to run.

use quadrille_ecs::Save;
use quadrille_ecs::prelude::*;
use quadrille_save::{SaveForm, decode_save, encode_save};

use super::village::Village;
use super::{FORMS, edited, text_of};
use crate::game::*;
use crate::mutation::{Mutator, rounds};

fn refusal(bytes: &[u8]) -> String {
    decode_save("slot", bytes).unwrap_err().to_string()
}

fn family() -> (World, Vec<Entity>) {
    load(
        r#"[{"name": "a", "size": 1, "children": [{"name": "b", "size": 2}, {"name": "c", "size": 3}]},
             {"size": 5}, {"size": 4, "health": {"current": 1}, "target": "/#1"}]"#,
    )
}

#[test]
fn a_save_cut_anywhere_is_refused() {
    let save = family().0.save().unwrap();
    for form in FORMS {
        let bytes = encode_save(&save, form).unwrap();
        // A text save's last byte is only a line end.
        let whole = bytes.len() - usize::from(form == SaveForm::Text);
        (0..whole).for_each(|length| assert!(refusal(&bytes[..length]).starts_with("slot:")));
    }
    let bytes = encode_save(&save, SaveForm::Binary).unwrap();
    assert!(
        refusal(&bytes[..100]).starts_with("slot: the save is cut short: its world has 54 of ")
    );
}

#[test]
fn any_flipped_bit_or_added_byte_is_found_in_a_binary_save() {
    let bytes = encode_save(&family().0.save().unwrap(), SaveForm::Binary).unwrap();
    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(refusal(&damaged).starts_with("slot:"));
    }
    assert!(refusal(&[&bytes[..], b"\n"].concat()).starts_with("slot: the save is damaged"));
}

#[test]
fn a_newer_format_and_a_level_are_refused_with_the_cause() {
    let mut newer = encode_save(&World::new().save().unwrap(), SaveForm::Binary).unwrap();
    newer[8] = 4;
    assert!(refusal(&newer).starts_with("slot: the file is in format 4"));
    assert!(refusal(br#"{"quadrille_save": 3}"#).starts_with("slot:1:20: the file is in format 3"));
    assert!(refusal(FULL.as_bytes()).starts_with("slot:1:1: the file is not a save"));
}

#[test]
fn a_bad_edit_is_refused_with_the_cause_and_changes_nothing() {
    let (mut world, _) = family();
    let (save, checksum) = (world.save().unwrap(), world.checksum());
    let parent = r#""quadrille:parent": {"$entity": "0v1"}"#;
    for (old, new, cause) in [
        (
            r#""current": 1.0"#,
            r#""current": "x""#,
            "component `health`: entity 256v1: invalid type: string \"x\", expected f32 in `current`",
        ),
        (
            r#""current": 1.0"#,
            r#""current": 1e39"#,
            "entity 256v1: 1e39 is too large for an f32",
        ),
        (
            r#""size": 5"#,
            r#""size": 500"#,
            "component `size`: entity 3v1: invalid value: integer `500`, expected u8",
        ),
        (
            r#""3v1": {"#,
            r#""3v2": {"#,
            "entity `3v2`: that id is not free",
        ),
        (r#""3v1": {"#, r#""4000000000v1": {"#, "that id is not free"),
        (r#""3v1": {"#, r#""02v1": {"#, "that id is not free"),
        (
            r#""3v1": {"#,
            r#""hero": {"#,
            "entity `hero`: expected an entity's id",
        ),
        (
            r#""quadrille:name": "c""#,
            r#""quadrille:name": "b""#,
            "entity 2v1 has the name of a sibling",
        ),
        (
            r#""quadrille:name": "c""#,
            r#""quadrille:name": "x/y""#,
            "cannot be a name",
        ),
        (
            parent,
            r#""quadrille:parent": {"$entity": "3v1"}"#,
            "the list of the children of entity 0v1 is broken at 1v1",
        ),
        (
            r#""next": null"#,
            r#""next": {"$entity": "1v1"}"#,
            "is broken at 1v1",
        ),
        (r#""quadrille:name": "a""#, parent, "is its own ancestor"),
        (
            r#""runs": 0"#,
            r#""runs": 18446744073709551615"#,
            "`runs` is 18446744073709551615, which is too large",
        ),
        (r#""seed""#, r#""sed""#, "key `sed`: a save has no such key"),
        (
            "[[1, 256]]",
            "[[1, 255]]",
            "page 0: it has 255 generations, not 256",
        ),
        (
            "[[1, 256]]",
            "[[0, 256]]",
            "page 0: row 0 is both alive and retired",
        ),
    ] {
        let error = edited(&save, &[(old, new)])
            .and_then(|save| world.load(&save))
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(world.checksum(), checksum);
    }
}

#[test]
fn an_entity_that_is_deleted_by_hand_stays_dead() {
    let (mut world, e) = family();
    let save = edited(
        &world.save().unwrap(),
        &[(r#""3v1": {"size": 5},"#, "// gone")],
    )
    .unwrap();
    world.load(&save).unwrap();
    assert_eq!(world.spawn(Size(6)).to_string(), "3v2");
    assert!(!world.contains(e[3]));
}

#[test]
fn a_mutated_save_is_refused_or_runs_and_saves_again() {
    let mut village = Village::new(3);
    village.run(19);
    let save = village.world.save().unwrap();
    let words = r#"null true 0 1 2 255 256 4294967295 18446744073709551615 -1 0.5 [] {} [[0,255]] "0v1" "1v1" "2v1"
        "256v1" "257v1" "0v2" "life" "clan" "bite" "hungry" "likes" "likes/sources" "quadrille:parent" "$entity" "v1""#;
    let (mut mutator, mut loaded) = (Mutator::new(words), [0; 2]);
    // The bare bytes, since a file's hash would stop nearly every mutation at the door.
    let originals = [text_of(&save).into_bytes(), save.to_bytes()];
    for round in 0..rounds(3000) {
        let mut bytes = originals[round % 2].clone();
        match round % 8 {
            2 | 4 | 6 => mutator.change_word(&mut bytes),
            _ => mutator.change_bytes(&mut bytes),
        }
        let mutated = if round % 2 == 0 {
            decode_save("slot", &bytes)
        } else {
            Save::from_bytes(&bytes)
        };
        if let Ok(mutated) = mutated {
            _ = (save.diff(&mutated), mutated.to_value());
            loaded[round % 2] += usize::from(super::village::survives(&mutated));
        }
    }
    assert!(loaded.iter().all(|&count| count > 20), "{loaded:?}");
}
