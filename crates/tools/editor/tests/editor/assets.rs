//! The asset browser, the pickers that offer the game's files, and the views of events.

use egui::Key;
use quadrille_draw::{Region, Sprite};
use quadrille_ecs::prelude::*;
use quadrille_physics::CollisionLayers;
use quadrille_runtime::{Tick, Time};

use crate::game::LEVEL;
use crate::person::Person;

fn with_a_tree() -> Person {
    let mut person = Person::editing("[]");
    person.enter("Search assets", "TREE");
    assert!(!person.sees("Asset tiles.png"));
    person.drag(
        person.place_of("Asset tree.png").center(),
        person.in_scene(300.0, 200.0),
    );
    person.wait_for_assets();
    person
}

#[test]
fn a_file_is_dragged_into_the_scene_or_onto_a_field_or_chosen_from_a_list() {
    let mut person = with_a_tree();
    assert_eq!(person.position("/tree"), [300.0, 200.0]);
    assert!(
        person.save().contains(r#""sprite": "art/tree.png""#),
        "{}",
        person.level_text()
    );
    person.click("Choose sprite.image");
    assert!(!person.sees("Choose cave.json"));
    person.click("Choose art/tiles.png");
    assert_eq!(
        person.get::<Sprite>("/tree").image.as_str(),
        "art/tiles.png"
    );
    person.drag(
        person.place_of("Asset tree.png").center(),
        person.place_of("sprite.image").center(),
    );
    assert_eq!(person.get::<Sprite>("/tree").image.as_str(), "art/tree.png");
    (0..3).for_each(|_| person.command(Key::Z));
    assert_eq!(person.save(), "[]");
}

#[test]
fn a_region_and_nine_slices_are_picked_on_the_image() {
    let mut person = with_a_tree();
    person.click("Pick a region");
    let image = person.place_of("The image");
    person.drag(
        image.lerp_inside([0.26, 0.26]),
        image.lerp_inside([0.99, 0.495]),
    );
    assert_eq!(
        person.get::<Sprite>("/tree").region,
        Region::Rect([8, 16, 24, 16])
    );
    person.click("Nine slices");
    let region = person.place_of("The region");
    person.drag(
        person.place_of("The left border").center(),
        region.lerp_inside([0.25, 0.5]),
    );
    assert_eq!(person.get::<Sprite>("/tree").slice, [6, 0, 0, 0]);
}

#[test]
fn the_error_of_a_path_goes_once_the_path_is_mended() {
    let mut person = with_a_tree();
    person.enter("sprite.image", "art/tre.png");
    person.wait_for_assets();
    person.reads("tre.png");
    assert_eq!(person.game().problems().len(), 1);
    person.enter("sprite.image", "art/tree.png");
    person.wait_for_assets();
    assert_eq!(person.game().problems(), [""; 0]);
}

#[test]
fn layers_are_switched_by_name() {
    let mut person = Person::editing(
        r#"{ "resources": { "layer_names": { "collision": ["ground", "heroes"] } },
             "entities": [{ "name": "a", "collision_layers": {} }] }"#,
    );
    person.click("a");
    person.click("collision_layers.member");
    person.click("heroes");
    assert_eq!(person.get::<CollisionLayers>("/a").member, 3);
}

#[test]
fn events_are_listed_by_tick_once_and_follow_a_rewind() {
    #[event]
    struct Chime(u64);
    fn chime(mut chimes: EventWriter<Chime>, time: Res<Time>) {
        if time.tick().is_multiple_of(4) {
            chimes.send(Chime(time.tick()));
        }
    }
    let mut person = Person::with(Some(LEVEL), |game| game.add_systems(Tick, chime).unwrap());
    person.click("Events");
    person.play_to(10);
    person.click("tick 5       chime 4");
    assert!(person.game().tick_count() == 5 && !person.sees("tick 9       chime 8"));
    person.play_to(10);
    assert_eq!(
        egui_kittest::kittest::Queryable::query_all_by_label_contains(&person.screen, " chime ")
            .count(),
        3
    );
}

#[test]
fn new_clips_are_the_sheets_and_a_click_chooses_one() {
    let frame = |y| {
        format!(
            r#"{{ "filename": "tree {y}", "frame": {{ "x": 0, "y": {y}, "w": 8, "h": 1 }}, "duration": 100 }}"#
        )
    };
    let tags =
        r#"[{ "name": "still", "from": 0, "to": 0 }, { "name": "sway", "from": 0, "to": 1 }]"#;
    let sheet = format!(
        r#"{{ "frames": [{}, {}], "meta": {{ "image": "tree.png", "frameTags": {tags} }} }}"#,
        frame(0),
        frame(1)
    );
    let mut person = Person::editing_in(
        crate::studio::folder_with(&[("art/tree.json", &sheet)]),
        "cave.json",
        |_| {},
    );
    person.choose("Asset tree.json", "Put in the scene");
    person.wait_for_assets();
    person.add_component("clips");
    person.click("Clip sway");
    let saved = person.save();
    assert!(
        saved.contains(r#""clips": "art/tree.json""#) && saved.contains("sway"),
        "{saved}"
    );
}
