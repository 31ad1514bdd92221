//! Names, children and references.

use glam::Vec2;
use quadrille_ecs::prelude::*;

use crate::game::*;

#[test]
fn children_keep_their_names_and_their_order() {
    let (world, e) = load(
        r#"[{"name": "ship", "children": [{"name": "z", "children": [{"name": "ship"}]}, {}, {"name": "a"}]},
            {"name": "a"}]"#,
    );
    let tree = world.tree();
    assert_eq!(Vec::from_iter(tree.children(e[0])), [e[1], e[3], e[4]]);
    assert_eq!(tree.lookup("/ship/z/ship"), Some(e[2]));
    assert_eq!(tree.lookup("/a"), Some(e[5]));
}

#[test]
fn a_path_is_absolute_or_starts_at_the_entity() {
    let paths = [
        ("/ship/eye", 1),
        (".", 1),
        ("..", 0),
        ("lid", 2),
        ("./lid", 2),
        ("../gun", 3),
        ("../../#1", 4),
        ("/ship/#1", 3),
    ];
    for (path, index) in paths {
        let (world, e) = load(&format!(
            r#"[{{"name": "ship", "children": [
                   {{"name": "eye", "target": "{path}", "children": [{{"name": "lid"}}]}}, {{"name": "gun"}}]}}, {{}}]"#
        ));
        assert_eq!(
            world.get::<Target>(e[1]).unwrap().0,
            Some(e[index]),
            "{path}"
        );
    }
}

#[test]
fn references_are_found_wherever_they_sit() {
    let (world, e) = load(
        r#"{"resources": {"hero": "b"}, "entities": [
            {"name": "a", "orders": [{"Escort": ["/b", "."]}], "sundry": {"by_entity": {"../b": 7}},
             "plan": {"do": "follow", "whom": "../b", "offset": {"x": 0, "y": 1}}, "goal": "/b"},
            {"name": "b", "goal": "/home", "plan": {"do": "say", "words": "/a", "volume": 1}}]}"#,
    );
    assert_eq!(world.resource::<Hero>().unwrap().0, Some(e[1]));
    assert_eq!(
        world.get::<Orders>(e[0]).unwrap().0,
        [Order::Escort(vec![e[1], e[0]])]
    );
    assert_eq!(world.get::<Sundry>(e[0]).unwrap().by_entity[&e[1]], 7);
    assert_eq!(
        world.get::<Plan>(e[0]),
        Some(&Plan::Follow {
            whom: e[1],
            offset: Vec2::Y
        })
    );
    assert_eq!(world.get::<Goal>(e[0]), Some(&Goal::Entity(e[1])));
    assert_eq!(world.get::<Goal>(e[1]), Some(&Goal::Label("/home".into())));
    assert_eq!(
        world.get::<Plan>(e[1]),
        Some(&Plan::Say {
            words: "/a".into(),
            volume: 1.0,
            echo: None
        })
    );
}

#[test]
fn a_level_can_refer_to_what_the_world_has_already() {
    let (mut world, old) = load(r#"{"name": "ship", "children": [{"name": "gun"}]}"#);
    let new = load_into(
        &mut world,
        r#"[{"target": "/ship/gun"}, {"target": "../ship"}]"#,
    )
    .unwrap();
    assert_eq!(world.get::<Target>(new[0]).unwrap().0, Some(old[1]));
    assert_eq!(world.get::<Target>(new[1]).unwrap().0, Some(old[0]));
    let error = load_into(&mut world, r#"{"name": "ship"}"#).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cave.json:1:10: the world already has `/ship`"
    );
}

#[test]
fn a_bad_reference_is_refused_with_the_nearest_entity() {
    assert_errors(&[
        (
            r#"[{"name": "ship"}, {"target": "/shpi"}]"#,
            "1:31: no entity at `/shpi` in `target` on `/#1`\n  help: did you mean `ship`?",
        ),
        (
            r#"[{"name": "ship"}, {"target": "ship"}]"#,
            "1:31: no entity at `ship` in `target` on `/#1`\n  help: did you mean `/ship`?",
        ),
        (
            r#"{"notice": {"picture": "/p", "about": "./x"}}"#,
            "1:39: no entity at `./x` in `notice.about`",
        ),
        (r#"{"target": ".."}"#, "1:12: no entity at `..`"),
        (r#"{"target": "../../x"}"#, "1:12: no entity at `../../x`"),
        (r#"{"target": ""}"#, "1:12: no entity at ``"),
        (r#"{"target": "/#1"}"#, "1:12: no entity at `/#1`"),
        (
            r#"{"target": 4294967296}"#,
            "1:12: expected the path of an entity, found `4294967296`",
        ),
        (
            r#"{"plan": {"do": "follow", "whom": "/x", "offset": {"x": 0, "y": 0}}}"#,
            "1:35: no entity at `/x` in `plan.whom` on `/#0`",
        ),
    ]);
}

#[test]
fn names_are_valid_and_unique_among_siblings() {
    assert_errors(&[
        (
            r#"[{"name": "a"}, {"name": "a"}]"#,
            "1:17: two entities named `/a`",
        ),
        (
            r#"{"name": "p", "children": [{"name": "a"}, {"name": "a"}]}"#,
            "1:43: two children named `a` on `/p`",
        ),
    ]);
    for name in ["", ".", "..", "a/b", "#1"] {
        let error = load_into(&mut World::new(), &format!(r#"{{"name": "{name}"}}"#)).unwrap_err();
        assert!(error.to_string().starts_with("cave.json:1:10: "), "{error}");
    }
}

#[test]
fn top_level_entities_take_slots_in_the_order_written_whatever_their_components() {
    let sorts = [
        r#"{"size": 1}"#,
        r#"{"size": 1, "max_speed": 2, "children": [{"size": 1}, {}]}"#,
        r#"{"max_speed": 2}"#,
    ];
    let entities = Vec::from_iter((0..1000).map(|index| sorts[index * index % 7 % 3]));
    let level = format!("[{}]", entities.join(","));
    // The second load finds holes and empty pages below the pages that are in use.
    let mut world = World::new();
    for _ in 0..2 {
        let mut top = load_into(&mut world, &level).unwrap();
        top.retain(|&entity| world.tree().parent(entity).is_none());
        assert_eq!(top.len(), 1000);
        assert!(top.is_sorted());
        for (&entity, text) in top.iter().zip(&entities) {
            assert_eq!(world.has::<Size>(entity), text.contains("size"));
            assert_eq!(world.has::<MaxSpeed>(entity), text.contains("max_speed"));
        }
        world.despawn_batch(&top[..900]).unwrap();
    }
}
