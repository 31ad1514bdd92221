//! A changed level applied to a running game, and how that meets the editor's own saves.

use crate::game::{CAVE, Desk};

fn playing() -> Desk {
    let mut desk = Desk::open(CAVE.replace("\"player\"", "\"leaking\": true, \"player\""));
    desk.game.run_ticks(10).unwrap();
    desk
}

#[test]
fn only_what_the_texts_differ_in_changes() {
    let mut desk = playing();
    let (ship, guard) = (desk.entity("/ship"), desk.run("find likes"));
    let text = (desk.text().replace("\"max\": 100", "\"max\": 200"))
        .replace("\"gray\"", "\"blue\"")
        .replace(
            "{ \"name\": \"gun\"",
            "{ \"name\": \"new\", \"follows\": \"/ship\" }, { \"name\": \"gun\"",
        );
    assert_eq!(desk.reload(&text).unwrap(), 6);
    assert_eq!(desk.run("get /ship shield"), r#"{"cur": 90, "max": 200}"#);
    assert_eq!(
        (desk.entity("/ship"), desk.run("find likes")),
        (ship, guard)
    );
    assert_eq!(desk.run("get queen color"), "[0, 0, 255, 255]");
    assert_eq!(desk.run("get /new follows"), r#""/ship""#);
    assert_eq!(
        desk.run("spawn /late bat\nget /late color"),
        "[0, 0, 255, 255]"
    );
    assert_eq!(desk.reload(&format!("// more\n{text}")).unwrap(), 0);
}

#[test]
fn renamed_entity_lives_on_and_one_that_play_ended_stays_dead() {
    let mut desk = playing();
    let (ship, queen) = (desk.entity("/ship"), desk.entity("/enemies/queen"));
    desk.game.world_mut().despawn(queen).unwrap();
    let text = desk
        .text()
        .replace("ship", "boat")
        .replace("\"heat\": 2", "\"heat\": 3");
    desk.reload(&text).unwrap();
    assert_eq!(desk.entity("/boat"), ship);
    assert_eq!(desk.run("find mood"), "");
}

#[test]
fn bad_text_changes_nothing() {
    let mut desk = playing();
    desk.run("spawn /taken");
    let (text, before) = (
        desk.text().replace("teal", "red"),
        desk.game.checksum().unwrap(),
    );
    for (old, new, cause) in [
        ("\"heat\": 2", "\"heat\": 999", "cave.json:28:"),
        (
            "\"at\": \"/ship\"",
            "\"at\": \"/nobody\"",
            "no entity at `/nobody`",
        ),
        (
            "// The hero.",
            "{ \"name\": \"taken\" },",
            "is there already",
        ),
    ] {
        let error = desk
            .reload(&text.replace(old, new))
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(desk.game.checksum().unwrap(), before);
    }
}

#[test]
fn own_save_is_no_news() {
    let mut desk = playing();
    desk.run("set /ship shield.cur 50\nspawn /rock\nsave");
    desk.game.run_ticks(5).unwrap();
    assert_eq!(desk.reload(&desk.text()).unwrap(), 0);
    let text = desk
        .text()
        .replace("\"rock\"", "\"rock\", \"flying\": true");
    assert_eq!(desk.reload(&text).unwrap(), 1);
    assert_eq!(desk.run("get /ship shield.cur"), "45");
    assert_eq!(desk.run("find /rock flying"), "/rock");
}

#[test]
fn unsaved_edits_are_saved_into_the_reloaded_text() {
    let mut desk = Desk::open("[\n  { \"name\": \"a\" },\n  { \"name\": \"b\" }\n]");
    desk.run("spawn /c\nsave\nadd /b flying\nadd /c robot");
    let text = desk
        .text()
        .replace("[\n", "[\n  { \"name\": \"first\" }, // theirs\n");
    desk.reload(&text).unwrap();
    desk.run("add /first robot\nsave");
    let wanted = r#"[
  { "name": "first", "robot": true }, // theirs
  { "name": "a" },
  { "name": "b", "flying": true },
  { "name": "c", "robot": true }
]"#;
    assert_eq!(desk.text(), wanted);
    desk.run("undo\nundo\nundo\nsave");
    assert_eq!(desk.text(), text);
    assert_eq!(desk.editing.undo_label(), None);
}
