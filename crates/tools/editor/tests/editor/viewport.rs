//! Selecting and arranging in the scene.

use std::f32::consts::FRAC_PI_2;

use egui::PointerButton::Primary;
use egui::{Event, Key, vec2};
use quadrille_draw::GameDrawing;
use quadrille_draw::Shape;
use quadrille_draw_list::{Color, DrawList};
use quadrille_space::{Pose, Position, Rotation, Scale, Size};

use crate::game::LEVEL;
use crate::person::Person;

#[test]
fn click_selects_what_is_in_front_and_another_what_is_behind() {
    let level = r#"[{ "name": "back", "position": [0, 0], "size": [300, 300], "color": "red" },
        { "name": "front", "position": [50, 50], "size": [50, 50], "color": "blue" },
        { "name": "marker", "position": [200, 200] }]"#;
    let mut person = Person::with(Some(level), |_| {});
    for (x, path) in [
        (70.0, "/front"),
        (70.0, "/back"),
        (70.0, "/front"),
        (200.0, "/marker"),
        (400.0, "/nothing"),
    ] {
        person.click_at(person.in_scene(x, x), Primary);
        assert_eq!(person.editor().selected(), person.find(path), "{path}");
    }
}

#[test]
fn drag_moves_an_entity_in_one_step_and_snaps_when_asked() {
    let mut person = Person::new();
    person.drag(person.in_scene(140.0, 130.0), person.in_scene(190.0, 100.0));
    assert_eq!(*person.get::<Position>("/hero"), Position::new(150.0, 70.0));
    person.command(Key::Z);
    assert_eq!(
        *person.get::<Position>("/hero"),
        Position::new(100.0, 100.0)
    );
    person.click("Snap");
    person.drag(person.in_scene(140.0, 130.0), person.in_scene(190.0, 100.0));
    assert_eq!(*person.get::<Position>("/hero"), Position::new(144.0, 64.0));
}

#[test]
fn child_of_a_turned_and_scaled_parent_follows_the_pointer() {
    let level = r#"{ "name": "arm", "position": [300, 200], "rotation": 1.5707964, "scale": [2, 2],
        "children": [{ "name": "hand", "position": [20, 0], "size": [30, 30], "color": "red" }] }"#;
    let mut person = Person::with(Some(level), |_| {});
    person.drag(person.in_scene(270.0, 270.0), person.in_scene(370.0, 270.0));
    assert_eq!(
        *person.get::<Position>("/arm/hand"),
        Position::new(20.0, -50.0)
    );
}

#[test]
fn handle_resizes_and_the_far_corner_stays() {
    let mut person = Person::new();
    person.click("hero");
    person.drag(person.in_scene(180.0, 160.0), person.in_scene(200.0, 200.0));
    assert_eq!(*person.get::<Size>("/hero"), Size::new(100.0, 100.0));
    person.drag(person.in_scene(100.0, 150.0), person.in_scene(70.0, 120.0));
    assert_eq!(*person.get::<Size>("/hero"), Size::new(130.0, 100.0));
    assert_eq!(*person.get::<Position>("/hero"), Position::new(70.0, 100.0));
}

#[test]
fn handle_scales_what_has_no_size() {
    let mut person = Person::with(None, |game| {
        let ball =
            game.world_mut()
                .spawn((Position::new(300.0, 300.0), Shape::Circle(50.0), Color::RED));
        game.world_mut().set_name(ball, "ball").unwrap();
    });
    person.click("ball");
    person.drag(person.in_scene(350.0, 350.0), person.in_scene(400.0, 400.0));
    let scale = person.get::<Scale>("/ball").0;
    assert!((scale - 2.0).abs().max_element() < 0.1, "{scale}");
}

#[test]
fn rotate_handle_turns_an_entity_about_its_position() {
    let mut person = Person::new();
    person.click("hero");
    person.click("Snap");
    let (pivot, stalk) = (
        person.in_scene(100.0, 100.0),
        person.in_scene(140.0, 160.0) - vec2(0.0, 24.0),
    );
    person.drag(stalk, pivot + (stalk - pivot).rot90());
    assert!((person.get::<Rotation>("/hero").0 - FRAC_PI_2).abs() < 1e-5);
    assert_eq!(
        *person.get::<Position>("/hero"),
        Position::new(100.0, 100.0)
    );
}

#[test]
fn prefab_lands_where_it_is_dropped_and_is_saved_as_a_link() {
    let mut person = Person::new();
    person.drag(
        person.place_of("Prefab crate").center(),
        person.in_scene(500.0, 450.0),
    );
    let dropped = person.editor().selected().unwrap();
    let pose = Pose::of(person.game().world(), dropped).unwrap();
    assert_eq!(pose.position(), glam::vec2(500.0, 450.0));
    person.command(Key::S);
    let text = person.level_text();
    assert_eq!(
        (text.matches("crate").count(), text.matches("peru").count()),
        (2, 1),
        "{text}"
    );
    person.command(Key::Z);
    assert_eq!(person.game().world().len(), 4);
}

#[test]
fn panning_and_zooming_move_only_the_editors_camera() {
    let mut person = Person::new();
    let (before, start) = (person.checksum(), person.in_scene(300.0, 500.0));
    person.drag_by(egui::PointerButton::Middle, start, start + vec2(60.0, 40.0));
    let held = person.in_scene(300.0, 500.0);
    assert!(
        held.distance(start + vec2(60.0, 40.0)) < 0.5,
        "{start} {held}"
    );
    let width = |person: &Person| person.in_scene(100.0, 0.0).x - person.in_scene(0.0, 0.0).x;
    let narrow = width(&person);
    person.screen.event(Event::Zoom(2.0));
    person.wait(2);
    assert!((width(&person) / narrow - 2.0).abs() < 0.01);
    assert!(person.in_scene(300.0, 500.0).distance(held) < 0.5);

    let session = person.screen.state_mut();
    (session
        .editor
        .draw(&mut session.game, glam::Vec2::ONE, &mut DrawList::default()))
    .unwrap();
    assert_eq!(
        (person.game().viewpoint(), person.checksum()),
        (None, before)
    );
}

#[test]
fn places_that_are_not_numbers_and_a_tiny_window_do_no_harm() {
    let mut person = Person::with(Some(LEVEL), |_| {});
    person.click("hero");
    person.click("Snap");
    for text in ["NaN", "inf", "3e38", "0"] {
        person.enter("size.x", text);
        person.enter("position.y", text);
        person.press(Key::F);
        person.click_at(person.place_of("Scene view").center(), Primary);
        person.click("hero");
        let output = person.screen.output();
        let meshes = person
            .screen
            .ctx
            .tessellate(output.shapes.clone(), output.pixels_per_point);
        assert!(!meshes.is_empty());
    }
    for size in [vec2(300.0, 200.0), vec2(1.0, 1.0), vec2(1360.0, 900.0)] {
        person.screen.set_size(size);
        person.wait(3);
    }
    assert_eq!(person.editor().selected(), person.find("/hero"));
}

#[test]
fn keyboard_is_the_games_only_in_its_own_view_and_not_while_typing() {
    let mut person = Person::new();
    let is_the_games = |person: &Person| person.editor().game_has_keyboard(&person.screen.ctx);
    assert!(!is_the_games(&person));
    person.click("Game");
    assert!(is_the_games(&person));
    assert_eq!(
        person.editor().picture().unwrap().view,
        glam::vec2(800.0, 600.0)
    );
    person.click("Search");
    assert!(!is_the_games(&person));
}
