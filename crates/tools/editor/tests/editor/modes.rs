//! Edit mode and play, and going from level to level.

use egui::{Key, PointerButton};
use quadrille_draw::Camera;
use quadrille_ecs::prelude::*;
use quadrille_runtime::{Exit, Start, Tick};
use quadrille_space::Position;

use crate::game::{Health, LEVEL};
use crate::person::Person;
use crate::studio::*;

#[test]
fn stop_goes_back_to_the_file_with_the_edits_made_before_and_during_play() {
    fn add_a_rock(mut commands: Commands) {
        commands.spawn(Position::default());
    }
    let folder = folder_with(&[("cave.json", LEVEL)]);
    let mut person = Person::editing_in(folder, "cave.json", |game| {
        game.add_systems(Start, add_a_rock).unwrap()
    });
    person.click("bat");
    person.enter("health.max", "5");
    assert_eq!(person.game().world().len(), 4);
    person.click("Play");
    person.wait(10);
    assert!(person.position("/bat")[0] > 405.0 && person.game().world().len() == 5);
    person.enter("velocity.x", "7");
    person.click("Stop");
    assert_eq!(
        (person.position("/bat"), person.game().world().len()),
        ([400.0, 300.0], 4)
    );
    assert_eq!(person.editor().selected(), person.find("/bat"));
    assert_eq!(
        person.save(),
        LEVEL
            .replace(r#""max": 2 "#, r#""max": 5 "#)
            .replace("[50, 0]", "[7, 0]")
    );
    person.command(Key::Z);
    person.command(Key::Z);
    assert_eq!(person.save(), LEVEL);
}

#[test]
fn a_value_that_play_has_reached_can_be_kept() {
    let mut person = Person::editing(LEVEL);
    person.click("Play");
    person.wait(12);
    person.click("Pause");
    person.click("hero");
    person.choose("health.current", "Keep in the level");
    person.click("Stop");
    assert_eq!(person.get::<Health>("/hero").current, 9.0);
}

#[test]
fn play_from_here_moves_whom_the_camera_will_follow_and_edits_nothing() {
    fn film(heroes: Entered<With<Health>>, mut commands: Commands) {
        for hero in heroes.iter().take(1) {
            commands.spawn((Camera::following(hero), Position::default()));
        }
    }
    let folder = folder_with(&[("cave.json", COINS)]);
    let mut person = Person::editing_in(folder, "cave.json", |game| {
        game.add_systems(Tick, film).unwrap()
    });
    person.click_at(person.in_scene(600.0, 400.0), PointerButton::Secondary);
    person.click("Play from here");
    assert!(person.position("/a") == [600.0, 400.0] && person.game().tick_count() > 0);
    assert_eq!(
        person
            .game()
            .world()
            .query_ref::<&Camera, ()>()
            .iter()
            .count(),
        1
    );
    person.click("Stop");
    assert!(person.position("/a") == [100.0, 100.0] && !person.sees("● unsaved"));
}

#[test]
fn a_game_that_ends_goes_back_to_edit_mode_and_closing_the_editor_plays() {
    let mut person = Person::editing(LEVEL);
    person.click("File");
    person.click("Close editor");
    assert!(!person.editor().is_open() && person.game().tick_count() > 0);
    person
        .game()
        .world_mut()
        .resource_mut::<Exit>()
        .unwrap()
        .request();
    person.wait(3);
    assert!(!person.editor().is_quitting() && person.game().is_held());
    person.reads("The game has ended");
}

#[test]
fn stop_leads_from_any_play_to_its_level() {
    let mut person = Person::new();
    person.play_to(10);
    person.click("Stop");
    assert_eq!(person.position("/bat"), [400.0, 300.0]);
    person.play_to(10);
    assert_eq!(person.position("/bat"), [410.0, 300.0]);
}

#[test]
fn levels_are_made_opened_and_remembered_with_no_path_typed() {
    let mut person = Person::editing_in(folder_with(&[("other.json", COINS)]), "cave.json", |_| {});
    person.click("Prefab coin");
    person.reads("coin #");
    assert!(!person.level_file().exists() && person.save().contains(r#""is": "coin""#));

    person.command(Key::N);
    assert!(person.game().world().is_empty());
    person.click("Spawn");
    person.command(Key::O);
    person.click("Choose other.json");
    person.click("Save and go on");
    person.write("third");
    person.press(Key::Enter);
    assert!(person.text_of("third.json").contains("position") && person.sees("c"));

    person.click("c");
    person.press(Key::Delete);
    person.click("File");
    person.click("cave.json");
    person.click("Go on without saving");
    assert_eq!(
        (person.game().world().len(), person.text_of("other.json")),
        (1, COINS.into())
    );
}

#[test]
fn a_file_that_does_not_parse_leaves_the_open_level_as_it_is() {
    let mut person = Person::editing_in(
        folder_with(&[("cave.json", COINS), ("torn.json", "[{")]),
        "cave.json",
        |_| {},
    );
    person.command(Key::O);
    person.click("Choose torn.json");
    person.reads("torn.json:1:");
    person.click("Cancel");
    assert!(person.sees("c") && person.game().is_held());
}

#[test]
fn a_start_that_fails_keeps_the_editor_open_with_its_error() {
    let mut person = Person::editing(r#"[{ "position": [0, 0], "collider": "fill" }]"#);
    person.click("File");
    person.click("Close editor");
    person.reads("The game stopped");
    person.click("Stop");
    assert!(person.editor().is_open() && person.sees("Problems (1)"));
}
