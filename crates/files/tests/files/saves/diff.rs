//! Where two worlds differ.

use glam::Vec2;
use quadrille_ecs::prelude::*;

use super::village::Village;
use super::{FORMS, through};
use crate::game::*;

fn lines(a: &mut World, b: &mut World) -> Vec<String> {
    let differences = a.save().unwrap().diff(&b.save().unwrap()).unwrap();
    differences.iter().map(ToString::to_string).collect()
}

#[test]
fn a_save_does_not_differ_from_itself_in_another_form() {
    let (mut world, _) = load(FULL);
    let save = world.save().unwrap();
    for form in FORMS {
        assert!(save.diff(&through(form, &save)).unwrap().is_empty());
    }
}

#[test]
fn a_difference_names_the_entity_the_component_and_the_field() {
    let level = r#"{"resources": {"gravity": [0, 1]}, "entities": [{"name": "ship", "children": [
        {"name": "gun", "flying": true, "sundry": {"route": [[0, 0, 0]], "by_number": {"1": 1}}}]}, {}]}"#;
    let ((mut a, e), (mut b, _)) = (load(level), load(level));
    let sundry = b.get_mut::<Sundry>(e[1]).unwrap();
    sundry.route[0].y = 0.1;
    sundry.by_number.insert(-2, 3);
    b.remove::<Flying>(e[1]);
    b.insert(e[0], Collider::Circle(2.0)).unwrap();
    b.despawn(e[2]).unwrap();
    b.insert_resource(Gravity(Vec2::ZERO));
    b.set_seed(4);
    let expected = [
        "entity 0v1 (/ship): collider: absent → {\"circle\": 2.0}",
        "entity 1v1: only in the first",
        "entity 256v1 (/ship/gun): flying: null → absent",
        "entity 256v1 (/ship/gun): sundry.route[0][1]: 0.0 → 0.1",
        "entity 256v1 (/ship/gun): sundry.by_number[-2]: absent → 3",
        "resource quadrille:gravity[1]: 1.0 → 0.0",
        "seed: 0 → 4",
    ];
    assert_eq!(lines(&mut a, &mut b), expected);
    let found = &a.save().unwrap().diff(&b.save().unwrap()).unwrap()[3];
    assert_eq!(
        (found.entity(), found.subject(), found.field()),
        (Some(e[1]), "sundry", "route[0][1]")
    );
}

#[test]
fn state_that_no_entity_shows_is_found_too() {
    let [mut a, mut b] = [World::new(), World::new()];
    let gone = b.spawn(());
    b.despawn(gone).unwrap();
    assert!(lines(&mut a, &mut b)[0].starts_with("pages[0]: absent → "));

    let [mut a, mut b] = [Village::new(1), Village::new(1)];
    assert_ne!(a.run(1), b.run(2));
    let lines = lines(&mut a.world, &mut b.world);
    assert!(
        lines.contains(&"system tick/seasons.local: 1 → 2".into()),
        "{lines:#?}"
    );
}
