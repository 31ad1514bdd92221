//! Saving as a level, and the questions that come before anything is lost.

use std::fs;

use egui::Key;
use quadrille_app::{Exit, Position};

use crate::game::*;
use crate::person::{Person, Session};

fn with_an_edit() -> Person {
    let mut person = Person::new();
    person.click("hero");
    person.enter("health.max", "25");
    person
}

fn edited_level() -> String {
    LEVEL.replace(r#""max": 20"#, r#""max": 25"#)
}

fn close_the_window(person: &mut Person) {
    let Session { game, editor } = person.screen.state_mut();
    editor.ask_to_quit(game).unwrap();
    person.wait(3);
}

#[test]
fn one_field_edited_after_play_and_a_rewind_is_all_that_changes_in_the_file() {
    let mut person = Person::new();
    person.play_to(10);
    person.click("hero");
    person.click("health.max");
    person.write("25");
    person.command(Key::S);
    assert_eq!(person.level_text(), edited_level());
    person.enter("position.x", "130");
    person.click("Step back");
    person.click("Save");
    assert!(!person.sees("● unsaved"));

    let reloaded = Person::with(Some(&person.level_text()), |_| {});
    assert_eq!(
        *reloaded.get::<Position>("/hero"),
        Position::new(130.0, 100.0)
    );
    assert_eq!(
        *reloaded.get::<Position>("/bat"),
        Position::new(400.0, 300.0)
    );
    assert_eq!(reloaded.get::<Health>("/hero").max, 25);
}

#[test]
fn quitting_asks_only_if_there_are_unsaved_edits() {
    let mut person = Person::new();
    close_the_window(&mut person);
    assert!(person.editor().is_quitting());

    for (answer, quits, level) in [
        ("Cancel", false, LEVEL.to_owned()),
        ("Quit without saving", true, LEVEL.to_owned()),
        ("Save and quit", true, edited_level()),
    ] {
        let mut person = with_an_edit();
        person.click("File");
        person.click("Close editor");
        close_the_window(&mut person);
        assert!(!person.editor().is_quitting());
        person.click(answer);
        assert_eq!(
            (person.editor().is_quitting(), person.level_text()),
            (quits, level)
        );
    }
}

#[test]
fn game_that_ends_by_itself_asks_too() {
    let mut person = with_an_edit();
    person
        .game()
        .world_mut()
        .resource_mut::<Exit>()
        .unwrap()
        .request();
    person.wait(3);
    person.click("Cancel");
    assert!(!person.editor().is_quitting() && !person.sees("Cancel"));
    person.click("File");
    person.click("Close editor");
    person.click("Save and quit");
    assert_eq!(person.level_text(), edited_level());
}

#[test]
fn save_that_fails_keeps_the_question_and_the_edits() {
    let mut person = with_an_edit();
    fs::remove_file(person.level_file()).unwrap();
    fs::create_dir(person.level_file()).unwrap();
    close_the_window(&mut person);
    person.click("Save and quit");
    assert!(!person.editor().is_quitting() && person.sees("● unsaved"));
    fs::remove_dir(person.level_file()).unwrap();
    fs::write(person.level_file(), LEVEL).unwrap();
    person.click("Save and quit");
    assert_eq!(person.level_text(), edited_level());
}

#[test]
fn game_with_no_level_is_asked_for_a_file_and_before_replacing_one() {
    let mut person = Person::with(None, |_| {});
    fs::write(person.level_file(), "[]").unwrap();
    person.click("Spawn");
    person.enter("name", "rock");
    close_the_window(&mut person);
    person.click("Save and quit");
    person.enter("File name", person.level_file().to_str().unwrap());
    assert_eq!(
        (person.editor().is_quitting(), &*person.level_text()),
        (false, "[]")
    );
    person.click("Replace");
    assert!(person.editor().is_quitting());
    assert!(Person::with(Some(&person.level_text()), |_| {}).sees("rock"));
}

#[test]
fn revert_asks_first() {
    let mut person = with_an_edit();
    for (answer, max) in [("Cancel", 25), ("Revert", 20)] {
        person.click("File");
        person.click("Revert to saved…");
        person.click(answer);
        assert_eq!(person.get::<Health>("/hero").max, max);
    }
}
