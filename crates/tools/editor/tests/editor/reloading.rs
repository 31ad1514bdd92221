//! The editor and hot reload, at work on the same level.

use std::fs;
use std::path::Path;

use egui::Key;
use quadrille_draw_list::Color;
use quadrille_runtime::Rollback;
use quadrille_runtime::Scenes;
use quadrille_space::Position;

use crate::game::*;
use crate::person::Person;

/// As a text editor would. The texts differ in length, so that a coarse clock hides no change.
fn edit_file(person: &mut Person, file: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(old) && old.len() != new.len(), "{text}");
    fs::write(file, text.replace(old, new)).unwrap();
    person.wait_for_reload();
}

fn edit_level(person: &mut Person, old: &str, new: &str) {
    edit_file(person, &person.level_file(), old, new);
}

#[test]
fn reload_keeps_unsaved_edits_and_a_save_keeps_both() {
    let mut person = Person::new();
    person.click("hero");
    person.enter("health.max", "25");
    edit_level(&mut person, "red", "blue");
    person.reads("Reloaded a file");
    assert_eq!(*person.get::<Color>("/hero"), Color::BLUE);
    assert!(person.get::<Health>("/hero").max == 25 && person.sees("● unsaved"));

    person.command(Key::S);
    let theirs = LEVEL.replace("red", "blue");
    assert_eq!(
        person.level_text(),
        theirs.replace(r#""max": 20"#, r#""max": 25"#)
    );
    person.command(Key::Z);
    person.command(Key::S);
    assert_eq!(person.level_text(), theirs);
}

#[test]
fn save_does_not_come_back_as_a_reload() {
    let mut person = Person::new();
    person.click("bat");
    person.enter("position.x", "10");
    person.enter("Command", "spawn crate");
    person.press(Key::Escape);
    person.play_to(5);
    person.command(Key::S);
    let before = person.checksum();
    person.wait_for_reload();
    assert_eq!(person.checksum(), before);
    assert_eq!(person.game().assets().reload_log().status().count, 0);
    person.reads("saved ");
}

#[test]
fn rewind_to_before_a_save_does_not_make_a_reload_repeat_its_edits() {
    let mut person = Person::new();
    person.enter("Command", "spawn /rock crate");
    person.click("bat");
    person.enter("position.x", "10");
    person.play_to(5);
    person.command(Key::S);
    person.click("Step back");
    edit_level(&mut person, r#""rock","#, r#""rock", "flying": true,"#);
    assert_eq!(
        person.game().assets().reload_log().status().problems,
        [""; 0]
    );
    assert_eq!(person.get::<Position>("/bat").0.x, 14.0);
    person.get::<Flying>("/rock");
    assert_eq!(person.game().world().len(), 5);
}

#[test]
fn reload_is_undone_by_a_rewind_and_comes_back_with_its_tick() {
    let mut person = Person::new();
    person.play_to(5);
    edit_level(&mut person, "red", "blue");
    person.click("Step back");
    assert_eq!(*person.get::<Color>("/hero"), Color::RED);
    person.click("Step forward");
    assert_eq!(*person.get::<Color>("/hero"), Color::BLUE);
}

#[test]
fn broken_file_is_shown_and_is_not_saved_over() {
    let mut person = Person::new();
    person.click("hero");
    person.enter("health.max", "25");
    edit_level(&mut person, "flying", "flyng");
    person.reads("did you mean `flying`");
    person.command(Key::S);
    person.reads("it has changed since it was read");
    assert_eq!(person.level_text(), LEVEL.replace("flying", "flyng"));

    edit_level(&mut person, r#"flyng": true"#, r#"flying": false"#);
    person.command(Key::S);
    let wanted = LEVEL
        .replace("true", "false")
        .replace(r#""max": 20"#, r#""max": 25"#);
    assert_eq!(person.level_text(), wanted);
}

#[test]
fn copy_is_reloaded_and_saved_in_place_of_its_original() {
    let mut person = Person::new();
    fs::create_dir(person.folder.path().join("more")).unwrap();
    let copy = person.folder.path().join("more/copy.json");
    person.enter("Command", &format!("save {:?}", copy.display().to_string()));
    person.wait_for_reload();
    edit_level(&mut person, "red", "green");
    assert_eq!(*person.get::<Color>("/hero"), Color::RED);
    edit_file(&mut person, &copy, "red", "blue");
    assert_eq!(*person.get::<Color>("/hero"), Color::BLUE);

    person.enter("Command", "set /hero health.max 25");
    person.command(Key::S);
    let wanted = LEVEL
        .replace("red", "blue")
        .replace(r#""max": 20"#, r#""max": 25"#);
    assert_eq!(fs::read_to_string(copy).unwrap(), wanted);
    assert_eq!(person.level_text(), LEVEL.replace("red", "green"));
}

#[test]
fn in_a_network_match_neither_the_editor_nor_a_file_changes_the_world() {
    let mut person = Person::with(Some(LEVEL), |game| game.begin_predicting().unwrap());
    let before = person.checksum();
    person.click("hero");
    person.press(Key::Delete);
    person.press(Key::Period);
    person.drag(person.in_scene(140.0, 130.0), person.in_scene(190.0, 100.0));
    person.enter("Command", "despawn /bat");
    person.enter("Command", "get /hero health.max");
    edit_level(&mut person, "red", "blue");
    person.reads("In a network match the editor only looks");
    assert_eq!(person.checksum(), before);
    assert!(person.game().history().is_none());
}

const BATS: &str =
    r#"[{ "is": "bat" }, { "name": "rock", "position": [5, 5] }, { "name": "reed" }]"#;
const WINGED: &str = r#"true, "children": [{ "name": "wing" }]"#;

fn with_a_flying_wing() -> String {
    let winged = r#""bat", "children": [{ "name": "wing", "flying": true }]"#;
    BATS.replace(r#""bat""#, winged)
}

/// Its prefabs are in another level's file.
struct Bats {
    person: Person,
    folder: tempfile::TempDir,
}

impl Bats {
    fn new() -> Self {
        Self::with(&["prefabs.json", "a.json"])
    }

    fn with(spawned: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [prefabs, file] = ["prefabs.json", "a.json"].map(|name| folder.path().join(name));
        fs::write(&prefabs, r#"{ "prefabs": { "bat": { "flying": true } } }"#).unwrap();
        fs::write(&file, BATS).unwrap();
        let person = Person::with(None, |game| {
            for name in spawned {
                game.spawn_level_file(&folder.path().join(name)).unwrap();
            }
        });
        Self { person, folder }
    }

    fn reload_the_prefab(&mut self) {
        let prefabs = self.folder.path().join("prefabs.json");
        edit_file(&mut self.person, &prefabs, "true", WINGED);
    }

    /// It moves the rock to another place among the level's entities.
    fn grow_a_wing(&mut self) {
        self.reload_the_prefab();
        assert_eq!(self.person.game().world().len(), 4);
    }

    fn saved(&mut self) -> String {
        self.person.command(Key::S);
        fs::read_to_string(self.folder.path().join("a.json")).unwrap()
    }
}

#[test]
fn unsaved_edit_stays_with_its_entity_when_another_levels_prefab_gains_a_child() {
    let mut bats = Bats::new();
    bats.person.enter("Command", "set /rock position.x 7");
    bats.grow_a_wing();
    bats.person.enter("Command", "set /rock position.y 8");
    assert_eq!(bats.saved(), BATS.replace("[5, 5]", "[7, 8]"));
}

#[test]
fn edit_stays_with_its_entity_through_a_rewind_past_the_reload_of_another_levels_prefab() {
    for is_edited_first in [true, false] {
        let mut bats = Bats::new();
        let edit = |bats: &mut Bats, is_due| {
            if is_due {
                bats.person.enter("Command", "set /rock position.x 7");
                bats.person.press(Key::Escape);
            }
        };
        edit(&mut bats, is_edited_first);
        bats.person.play_to(5);
        bats.grow_a_wing();
        edit(&mut bats, !is_edited_first);
        bats.person.click("Step back");
        assert_eq!(bats.person.game().world().len(), 3);
        if !is_edited_first {
            bats.person.click("Step forward");
            assert_eq!(bats.person.game().world().len(), 4);
        }
        assert_eq!(bats.saved(), BATS.replace("[5, 5]", "[7, 5]"));
        bats.person.enter("Command", "set /rock position.y 8");
        assert_eq!(bats.saved(), BATS.replace("[5, 5]", "[7, 8]"));
    }
}

#[test]
fn first_edit_of_a_prefabs_new_child_is_saved_after_a_rewind_past_its_reload() {
    for comes_back in [false, true] {
        let mut bats = Bats::new();
        bats.person.play_to(5);
        bats.grow_a_wing();
        bats.person.enter("Command", "add /*/wing flying");
        bats.person.press(Key::Escape);
        bats.person.click("Step back");
        assert_eq!(bats.person.game().world().len(), 3);
        if comes_back {
            bats.person.click("Step forward");
        }
        bats.person.enter("Command", "set /rock position.x 7");
        let wanted = with_a_flying_wing().replace("[5, 5]", "[7, 5]");
        assert_eq!(bats.saved(), wanted);
    }
}

#[test]
fn edit_after_a_rewind_to_a_text_that_was_never_edited_is_saved_into_the_reloaded_one() {
    let mut person = Person::new();
    person.play_to(5);
    edit_level(&mut person, "red", "blue");
    person.enter("Command", "set /hero health.max 25");
    person.press(Key::Escape);
    person.click("Step back");
    assert_eq!(*person.get::<Color>("/hero"), Color::RED);
    person.enter("Command", "set /hero health.max 26");
    person.command(Key::S);
    let wanted = LEVEL
        .replace("red", "blue")
        .replace(r#""max": 20"#, r#""max": 26"#);
    assert_eq!(person.level_text(), wanted);
}

#[test]
fn edit_stays_with_its_entity_when_a_prefab_gains_a_child_after_its_level_has_left_the_world() {
    for is_followed in [false, true] {
        let mut bats = Bats::new();
        bats.person.enter("Command", "set /rock position.x 7");
        let world = bats.person.game().world_mut();
        for entity in world.tree().glob("/*") {
            world.despawn(entity).unwrap();
        }
        if is_followed {
            let next = bats.folder.path().join("next.json");
            fs::write(&next, "[{}]").unwrap();
            bats.person.game().spawn_level_file(&next).unwrap();
        }
        bats.reload_the_prefab();
        assert_eq!(bats.saved(), BATS.replace("[5, 5]", "[7, 5]"));
    }
}

#[test]
fn edit_of_a_prefabs_new_child_is_saved_into_a_level_that_was_empty() {
    let mut bats = Bats::with(&["prefabs.json"]);
    let file = bats.folder.path().join("a.json");
    fs::write(&file, "[]").unwrap();
    bats.person.game().spawn_level_file(&file).unwrap();
    bats.reload_the_prefab();
    bats.person.enter("Command", "spawn bat");
    bats.person.enter("Command", "add /*/wing flying");
    let saved = bats.saved().replace([' ', '\n'], "");
    assert!(
        saved.contains(r#""children":[{"name":"wing","flying":true}]"#),
        "{saved}"
    );
}

#[test]
fn edit_stays_with_its_entity_when_a_prefab_gains_a_child_after_its_copy_was_saved_away() {
    let mut bats = Bats::new();
    let tree = bats.person.game().world().tree();
    let bat = tree.path(tree.glob("/*")[0]);
    bats.person.enter("Command", &format!("despawn {bat}"));
    bats.person.enter("Command", "set /rock position.x 7");
    let saved = bats.saved();
    assert!(
        !saved.contains("bat") && saved.contains("[7, 5]"),
        "{saved}"
    );
    bats.reload_the_prefab();
    bats.person.enter("Command", "set /rock position.y 8");
    assert_eq!(bats.saved(), saved.replace("[7, 5]", "[7, 8]"));
}

#[test]
fn edit_of_a_prefabs_new_child_is_saved_though_a_rewound_game_spawns_its_level_again() {
    let mut bats = Bats::with(&["prefabs.json"]);
    let file = bats.folder.path().join("a.json").display().to_string();
    let load = |person: &mut Person| {
        let scenes = person.game().world_mut().resource_mut::<Scenes>();
        scenes.unwrap().load(&file);
        person.game().tick().unwrap();
        person.wait(1);
        person.game().world().len()
    };
    bats.person.play_to(5);
    assert_eq!(load(&mut bats.person), 3);
    bats.grow_a_wing();
    bats.person.enter("Command", "add /*/wing flying");
    bats.person.game().seek(2).unwrap();
    assert_eq!(
        load(&mut bats.person),
        4,
        "it has the wing, as a save would"
    );
    let world = bats.person.game().world();
    assert!(world.has::<Flying>(world.tree().glob("/*/wing")[0]));
    bats.person.enter("Command", "set /rock position.x 7");
    assert_eq!(
        bats.saved(),
        with_a_flying_wing().replace("[5, 5]", "[7, 5]")
    );
}

#[test]
fn edit_of_a_prefabs_child_goes_when_a_reload_takes_the_child_away_again() {
    let mut bats = Bats::new();
    bats.grow_a_wing();
    bats.person.enter("Command", "add /*/wing flying");
    bats.person.enter("Command", "set /rock position.x 7");
    let prefabs = bats.folder.path().join("prefabs.json");
    edit_file(&mut bats.person, &prefabs, WINGED, "true");
    assert_eq!(bats.saved(), BATS.replace("[5, 5]", "[7, 5]"));
}
