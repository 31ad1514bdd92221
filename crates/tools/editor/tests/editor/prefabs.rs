//! Making prefabs, editing one alone, and a copy's overrides.

use egui::{Key, Modifiers};
use quadrille_draw_list::Color;
use quadrille_space::{Pose, Size};

use crate::game::Health;
use crate::person::Person;
use crate::studio::*;

#[test]
fn a_prefab_is_edited_alone_and_its_copies_follow() {
    let mut person = Person::editing(COINS);
    person.click("a");
    person.click("Edit the prefab coin");
    assert_eq!(person.game().world().len(), 1);
    person.enter("size.x", "24");
    person.click("Back to the level");
    assert_eq!(
        ["/a", "/c"].map(|it| person.get::<Size>(it).0.x),
        [24.0, 40.0]
    );
    assert_eq!(
        (person.save(), person.text_of("prefabs.json")),
        (COINS.into(), PREFABS.replace("[20, 20]", "[24, 20]"))
    );
    (0..3).for_each(|_| person.command(Key::Z));
    person.save();
    assert_eq!(
        (person.text_of("prefabs.json"), person.get::<Size>("/a").0.x),
        (PREFABS.into(), 20.0)
    );
}

#[test]
fn an_override_is_reverted_or_applied_also_during_play() {
    for plays in [false, true] {
        let mut person = Person::editing(COINS);
        if plays {
            person.click("Play");
        }
        person.click("c");
        person.choose("Field size", "Revert to the prefab");
        assert_eq!(*person.get::<Size>("/c"), Size::new(20.0, 20.0));
        person.enter("health.max", "9");
        person.choose("health.max", "Apply to the prefab coin");
        assert_eq!(["/a", "/c"].map(|it| person.get::<Health>(it).max), [9, 9]);
        assert_eq!(person.save(), COINS.replace(r#", "size": [40, 40]"#, ""));
        assert_eq!(
            person.text_of("prefabs.json"),
            PREFABS.replace(r#""max": 1"#, r#""max": 9"#)
        );
    }
}

#[test]
fn a_selection_becomes_a_prefab_and_stays_where_it_is() {
    let mut person = Person::editing(COINS);
    person.click("a");
    person.holding(Modifiers::COMMAND, |it| it.click("b"));
    person.choose("b", "Make a prefab…");
    person.enter("Prefab name", "coin");
    person.reads("a name that no other has");
    assert!(!person.sees("● unsaved"));
    person.enter("Prefab name", "pair");
    person.drag(
        person.place_of("Prefab pair").center(),
        person.in_scene(500.0, 400.0),
    );
    assert_eq!(person.save().matches(r#""is": "pair""#).count(), 2);
    assert!(person.text_of("prefabs.json").contains("// To pick up."));

    let mut person = person.reopen("cave.json");
    let world = person.game().world();
    let places = Vec::from_iter(
        world
            .tree()
            .glob("/*/b")
            .into_iter()
            .map(|it| Pose::of(world, it).unwrap().position().to_array()),
    );
    assert_eq!(places, [[200.0, 130.0], [600.0, 430.0]]);
    assert_eq!(world.query_ref::<&Color, ()>().iter().count(), 5);
}

#[test]
fn the_frame_that_clips_have_chosen_is_not_copied_as_an_override() {
    let mut person = Person::editing(
        r#"{ "prefabs": { "tree": { "sprite": { "image": "art/tree.png", "grid": [8, 8] }, "clips": { "sway": { "frames": [2, 3] } } } },
             "entities": [{ "name": "a", "is": "tree" }] }"#,
    );
    person.click("a");
    person.reads("Clip sway");
    person.screen.event(egui::Event::Copy);
    person.screen.step();
    let copied = format!("{:?}", person.screen.output().platform_output.commands);
    assert!(
        copied.contains("tree") && !copied.contains("region"),
        "{copied}"
    );
}
