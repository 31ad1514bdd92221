//! A changed level applied to a running game, and how that meets the editor's own saves.

use crate::game::{CAVE, Fixture};

fn playing() -> Fixture {
    let mut fixture = Fixture::open(CAVE.replace("\"player\"", "\"leaking\": true, \"player\""));
    fixture.game.run_ticks(10).unwrap();
    fixture
}

#[test]
fn only_what_the_texts_differ_in_changes() {
    let mut fixture = playing();
    let (ship, guard) = (fixture.entity("/ship"), fixture.run("find likes"));
    let text = (fixture.text().replace("\"max\": 100", "\"max\": 200"))
        .replace("\"gray\"", "\"blue\"")
        .replace(
            "{ \"name\": \"gun\"",
            "{ \"name\": \"new\", \"follows\": \"/ship\" }, { \"name\": \"gun\"",
        );
    assert_eq!(fixture.reload(&text).unwrap(), 6);
    assert_eq!(
        fixture.run("get /ship shield"),
        r#"{"cur": 90, "max": 200}"#
    );
    assert_eq!(
        (fixture.entity("/ship"), fixture.run("find likes")),
        (ship, guard)
    );
    assert_eq!(fixture.run("get queen color"), "[0, 0, 255, 255]");
    assert_eq!(fixture.run("get /new follows"), r#""/ship""#);
    assert_eq!(
        fixture.run("spawn /late bat\nget /late color"),
        "[0, 0, 255, 255]"
    );
    assert_eq!(fixture.reload(&format!("// more\n{text}")).unwrap(), 0);
}

#[test]
fn renamed_entity_lives_on_and_one_that_play_ended_stays_dead() {
    let mut fixture = playing();
    let (ship, queen) = (fixture.entity("/ship"), fixture.entity("/enemies/queen"));
    fixture.game.world_mut().despawn(queen).unwrap();
    let text = fixture
        .text()
        .replace("ship", "boat")
        .replace("\"heat\": 2", "\"heat\": 3");
    fixture.reload(&text).unwrap();
    assert_eq!(fixture.entity("/boat"), ship);
    assert_eq!(fixture.run("find mood"), "");
}

#[test]
fn bad_text_changes_nothing() {
    let mut fixture = playing();
    fixture.run("spawn /taken");
    let (text, before) = (
        fixture.text().replace("teal", "red"),
        fixture.game.checksum().unwrap(),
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
        let error = fixture
            .reload(&text.replace(old, new))
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fixture.game.checksum().unwrap(), before);
    }
}

#[test]
fn own_save_is_not_taken_for_an_outside_change() {
    let mut fixture = playing();
    fixture.run("set /ship shield.cur 50\nspawn /rock\nsave");
    fixture.game.run_ticks(5).unwrap();
    assert_eq!(fixture.reload(&fixture.text()).unwrap(), 0);
    let text = fixture
        .text()
        .replace("\"rock\"", "\"rock\", \"flying\": true");
    assert_eq!(fixture.reload(&text).unwrap(), 1);
    assert_eq!(fixture.run("get /ship shield.cur"), "45");
    assert_eq!(fixture.run("find /rock flying"), "/rock");
}

#[test]
fn unsaved_edits_are_saved_into_the_reloaded_text() {
    let mut fixture = Fixture::open("[\n  { \"name\": \"a\" },\n  { \"name\": \"b\" }\n]");
    fixture.run("spawn /c\nsave\nadd /b flying\nadd /c robot");
    let text = fixture
        .text()
        .replace("[\n", "[\n  { \"name\": \"first\" }, // theirs\n");
    fixture.reload(&text).unwrap();
    fixture.run("add /first robot\nsave");
    let wanted = r#"[
  { "name": "first", "robot": true }, // theirs
  { "name": "a" },
  { "name": "b", "flying": true },
  { "name": "c", "robot": true }
]"#;
    assert_eq!(fixture.text(), wanted);
    fixture.run("undo\nundo\nundo\nsave");
    assert_eq!(fixture.text(), text);
    assert_eq!(fixture.editing.undo_label(), None);
}
