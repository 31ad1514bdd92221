//! Saving as a level, and the questions that come before anything is lost.

use std::fs;

use egui::Key;
use quadrille_runtime::Exit;
use quadrille_space::Position;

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

fn finish(person: &mut Person) {
    let Session { game, editor } = person.screen.state_mut();
    std::mem::take(editor).finish(game).unwrap();
}

#[test]
fn edits_that_nobody_was_asked_about_go_to_a_new_file_beside_the_level() {
    let mut person = with_an_edit();
    let earlier = person.level_file().with_extension("unsaved.json");
    fs::write(&earlier, "earlier").unwrap();
    // The question is open, and the system does not wait for its answer.
    close_the_window(&mut person);
    finish(&mut person);
    let copy = person.level_file().with_extension("unsaved-2.json");
    assert_eq!(
        [person.level_file(), earlier, copy].map(|file| fs::read_to_string(file).unwrap()),
        [LEVEL.to_owned(), "earlier".to_owned(), edited_level()]
    );
}

#[test]
fn edits_that_were_saved_or_given_up_leave_no_copy() {
    for answer in ["Quit without saving", "Save and quit"] {
        let mut person = with_an_edit();
        close_the_window(&mut person);
        person.click(answer);
        finish(&mut person);
        assert_eq!(person.folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn edits_of_a_level_whose_folder_is_gone_go_to_the_save_folder() {
    let mut person = with_an_edit();
    fs::remove_dir_all(person.folder.path()).unwrap();
    finish(&mut person);
    let folder = person.game().save_folder().unwrap();
    let copy = fs::read_to_string(folder.path().join("cave.unsaved.json"));
    assert_eq!(copy.unwrap(), edited_level());
}
