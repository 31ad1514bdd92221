//! Several entities at once, the clipboard, and the handles of what is inside components.

use egui::{Event, Key, Modifiers, OutputCommand};
use glam::vec2;
use quadrille_draw::Light;
use quadrille_import::Outline;
use quadrille_physics::{Collider, Joint};
use quadrille_space::Pose;

use crate::game::{Health, LEVEL};
use crate::person::Person;
use crate::studio::COINS;

fn all(person: &Person) -> [[f32; 2]; 3] {
    ["/a", "/b", "/c"].map(|it| person.position(it))
}

#[test]
fn a_box_selects_several_which_move_and_change_together() {
    let mut person = Person::editing(COINS);
    person.drag_in_scene([50.0, 50.0], [420.0, 300.0]);
    person.reads("2 entities");
    person.drag_in_scene([210.0, 140.0], [240.0, 180.0]);
    person.press(Key::ArrowRight);
    person
        .screen
        .key_press_modifiers(Modifiers::SHIFT, Key::ArrowDown);
    person.wait(2);
    assert_eq!(
        all(&person),
        [[131.0, 124.0], [231.0, 154.0], [400.0, 170.0]]
    );
    person.holding(Modifiers::SHIFT, |it| it.click_in_scene(420.0, 190.0));
    person.enter("position.y", "50");
    person.enter("health.max", "4");
    assert_eq!(all(&person), [[131.0, 50.0], [231.0, 50.0], [400.0, 50.0]]);
    assert_eq!(person.get::<Health>("/c").max, 4);
    (0..5).for_each(|_| person.command(Key::Z));
    assert_eq!(person.save(), COINS);
}

#[test]
fn aligning_and_spacing_go_by_the_edges() {
    let mut person = Person::editing(COINS);
    person.click("a");
    person.holding(Modifiers::SHIFT, |it| it.click("c"));
    person.click("Align top");
    person.click("Space across");
    assert_eq!(
        all(&person),
        [[100.0, 190.0], [250.0, 190.0], [400.0, 170.0]]
    );
}

#[test]
fn what_is_locked_takes_no_clicks() {
    let mut person = Person::editing(COINS);
    person.choose("a", "Lock");
    person.click("Play");
    person.click("Stop");
    person.click_in_scene(110.0, 110.0);
    assert_eq!(person.editor().selected(), None);
}

#[test]
fn a_copy_is_level_text_that_another_editor_pastes_at_the_pointer() {
    let mut person = Person::editing(COINS);
    person.command(Key::A);
    person.screen.event(Event::Cut);
    person.screen.step();
    let [OutputCommand::CopyText(text)] =
        &person.screen.output().platform_output.commands.clone()[..]
    else {
        panic!("nothing was copied");
    };
    assert!(
        person.game().world().is_empty() && !text.contains("gold"),
        "{text}"
    );

    let mut other = Person::editing(r#"[{ "name": "a" }]"#);
    other.screen.hover_at(other.in_scene(300.0, 300.0));
    for text in [text, "not a level"] {
        other.screen.event(Event::Paste(text.into()));
        other.wait(3);
    }
    other.reads("the clipboard:1:1");
    assert_eq!(other.save().matches(r#""is": "coin""#).count(), 3);
    assert_eq!(
        (other.position("/c"), other.game().world().len()),
        ([600.0, 370.0], 4)
    );
}

#[test]
fn a_new_parent_that_is_turned_and_scaled_leaves_the_pose_as_it_was() {
    let mut person = Person::editing(
        r#"[{ "name": "arm", "position": [300, 200], "rotation": 1, "scale": [2, 2] },
            { "name": "hand", "position": [20, 40], "rotation": 0.25, "size": [30, 30], "color": "red" }]"#,
    );
    person.drag(
        person.place_of("hand").center(),
        person.place_of("arm").center(),
    );
    let hand = person.find("/arm/hand").unwrap();
    let pose = Pose::of(person.game().world(), hand).unwrap();
    assert!(
        pose.position().abs_diff_eq(vec2(20.0, 40.0), 0.01)
            && pose.scale().abs_diff_eq(vec2(1.0, 1.0), 1e-3)
    );
    assert!((pose.rotation() - 0.25).abs() < 1e-3);
}

#[test]
fn handles_shape_colliders_paths_lights_and_joints() {
    let mut person = Person::editing(
        r#"[{ "name": "ramp", "position": [100, 100], "collider": { "polygon": [[0, 0], [200, 0], [200, 100]] } },
            { "name": "road", "position": [100, 400], "outline": { "points": [[0, 0], [200, 0]] } },
            { "name": "lamp", "position": [500, 300], "light": 80, "body": "dynamic", "collider": { "box": [60, 60] },
              "joint": { "kind": "hinge", "at": [0, -60] } }]"#,
    );
    person.click("ramp");
    person.drag_in_scene([300.0, 200.0], [280.0, 240.0]);
    person.drag_in_scene([200.0, 100.0], [200.0, 60.0]);
    let points = [(0.0, 0.0), (100.0, -40.0), (200.0, 0.0), (180.0, 140.0)].map(Into::into);
    assert_eq!(
        *person.get::<Collider>("/ramp"),
        Collider::Polygon(points.into())
    );
    person.command(Key::Z);
    assert!(matches!(person.get::<Collider>("/ramp"), Collider::Polygon(it) if it.len() == 3));

    person.click("road");
    person.drag_in_scene([300.0, 400.0], [320.0, 450.0]);
    assert_eq!(person.get::<Outline>("/road").points[1], vec2(220.0, 50.0));

    person.click("lamp");
    person.drag_in_scene([580.0, 300.0], [620.0, 300.0]);
    person.drag_in_scene([530.0, 330.0], [550.0, 320.0]);
    person.drag_in_scene([500.0, 240.0], [470.0, 220.0]);
    assert_eq!(person.get::<Light>("/lamp").radius, 120.0);
    assert_eq!(
        *person.get::<Collider>("/lamp"),
        Collider::Box(vec2(100.0, 40.0))
    );
    assert_eq!(person.get::<Joint>("/lamp").at, vec2(-30.0, -80.0));
}

#[test]
fn the_switch_shows_colliders_before_any_tick() {
    let mut person = Person::editing(
        r#"[{ "position": [100, 100], "collider": { "chain": [[0, 0], [70, 30]] } }]"#,
    );
    for is_shown in [false, true] {
        let ends = vec![person.in_scene(100.0, 100.0), person.in_scene(170.0, 130.0)];
        let mut shapes = person.screen.output().shapes.iter();
        assert_eq!(
            shapes.any(|it| matches!(&it.shape, egui::Shape::Path(path) if path.points == ends)),
            is_shown
        );
        person.click("Colliders");
    }
}

#[test]
fn relations_are_listed_and_lead_to_their_ends() {
    let mut person = Person::editing(LEVEL);
    person.click("Relations");
    person.click("mind to /hero");
    assert_eq!(person.editor().selected(), person.find("/hero"));
    person.click("Only the selection's");
    person.reads("mind from /sage");
    person.click("bat");
    person.reads("0 found");
}

#[test]
fn a_row_can_be_dropped_on_a_reference_that_is_none() {
    let mut person =
        Person::editing(r#"[{ "name": "a" }, { "name": "b", "joint": { "kind": "weld" } }]"#);
    person.click("b");
    person.drag(
        person.place_of("a").center(),
        person.place_of("Has joint.to").right_center() + egui::vec2(60.0, 0.0),
    );
    assert_eq!(person.get::<Joint>("/b").to, person.find("/a"));
}
