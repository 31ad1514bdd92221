use egui::Key;
use quadrille_editor::GameEditor;
use quadrille_runtime::Rollback;
use quadrille_space::Position;

use crate::person::Person;

fn with_panel(is_in_match: bool) -> Person {
    let level = r#"[{ "name": "crate", "position": [1, 2] }]"#;
    let mut person = Person::with(Some(level), |game| {
        game.add_panel("Crane", |ui, context| {
            let load = context.world().tree().lookup("/crate").unwrap();
            match ui.button("Lift").clicked() {
                true => context.set(load, Position::new(1.0, 50.0)),
                false => Ok(()),
            }
        });
        if is_in_match {
            game.begin_predicting().unwrap();
        }
    });
    person.click("Crane");
    person.click("Lift");
    person
}

#[test]
fn plug_ins_panel_makes_edits_that_are_saved_and_undone() {
    let mut person = with_panel(false);
    assert_eq!(person.get::<Position>("/crate").0.y, 50.0);
    person.command(Key::S);
    assert!(person.level_text().contains("[1, 50]"));
    person.command(Key::Z);
    assert_eq!(person.get::<Position>("/crate").0.y, 2.0);
}

#[test]
fn plug_ins_panel_cannot_change_a_match() {
    let person = with_panel(true);
    assert_eq!(person.get::<Position>("/crate").0.y, 2.0);
    person.reads("In a network match the editor only looks");
}

#[test]
fn the_local_world_is_listed_and_changed_with_no_change_to_the_game() {
    let mut person = Person::with(None, |game| {
        let world = game.local_world_mut();
        let marker = world.spawn(quadrille_space::Rotation(0.0));
        world.set_name(marker, "marker").unwrap();
    });
    let before = person.checksum();
    person.click("Local");
    person.click("marker");
    person.click("Remove rotation");
    let world = person.game().local_world();
    assert!(!world.has::<quadrille_space::Rotation>(world.tree().lookup("/marker").unwrap()));
    assert_eq!(person.checksum(), before);
}
