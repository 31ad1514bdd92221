//! Composing, overriding and spawning prefabs.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::to_value;
use quadrille_files::SpawnPrefab;

use crate::game::*;

const PREFABS: &str = r#""prefabs": {
    "npc": { "health": { "current": 5, "max": 7 }, "flying": true, "position": [1, 2], "ai": true,
             "collider": { "box": { "width": 1, "height": 2 } },
             "sundry": { "health": { "current": 1, "max": 2 }, "by_name": { "a": 1 }, "floats": [1, 2], "point": [1, 2] },
             "armour": { "weight": 3, "current": 4 },
             "children": [ { "name": "eye", "size": 1, "target": "../hand" }, { "visible": true }, { "name": "hand" } ] },
    "merchant": { "is": "npc", "size": 2, "max_speed": 1 },
    "monster": { "is": ["npc"], "size": 3 },
    "sturdy": { "health": { "max": 99 } },
    "gun": { "name": "gun", "size": 9 }
}"#;

fn level(entity: &str) -> String {
    format!(r#"{{{PREFABS}, "entities": [{entity}]}}"#)
}

#[test]
fn later_prefabs_then_the_entitys_own_keys_override() {
    assert_eq!(
        first::<Size>(&level(r#"{"is": ["merchant", "monster"]}"#)),
        Size(3)
    );
    assert_eq!(
        first::<Size>(&level(r#"{"is": ["monster", "merchant"]}"#)),
        Size(2)
    );
    assert_eq!(
        first::<Size>(&level(r#"{"Size": 4, "is": ["monster"]}"#)),
        Size(4)
    );
    assert_eq!(
        first::<MaxSpeed>(&level(r#"{"is": ["merchant", "monster"]}"#)),
        MaxSpeed(1.0)
    );
}

#[test]
fn struct_fields_merge_at_any_depth() {
    let text = level(
        r#"{"is": ["npc", "sturdy"], "health": {"current": 6}, "position": {"y": 9}, "armour": {"max": 5},
            "sundry": {"health": {"max": 3}, "point": {"x": 8}}}"#,
    );
    assert_eq!(
        first::<Health>(&text),
        Health {
            current: 6.0,
            max: 99.0
        }
    );
    assert_eq!(first::<Position>(&text).0, Vec2::new(1.0, 9.0));
    assert_eq!(
        first::<Armour>(&text),
        Armour {
            weight: 3,
            health: Health {
                current: 4.0,
                max: 5.0
            }
        }
    );
    assert_eq!(
        first::<Sundry>(&text).health,
        Some(Health {
            current: 1.0,
            max: 3.0
        })
    );
    assert_eq!(first::<Sundry>(&text).point, Point { x: 8, y: 2 });
}

#[test]
fn maps_arrays_and_variants_replace() {
    let text = level(
        r#"{"is": "npc", "collider": {"circle": 8}, "sundry": {"by_name": {"b": 2}, "floats": [3]}}"#,
    );
    assert_eq!(first::<Collider>(&text), Collider::Circle(8.0));
    assert_eq!(first::<Sundry>(&text).by_name, [("b".into(), 2)].into());
    assert_eq!(first::<Sundry>(&text).floats, [3.0]);
}

#[test]
fn null_removes_a_component_a_field_or_the_children() {
    let (world, e) = load(&level(
        r#"{"is": "npc", "position": null, "flying": false, "health": {"max": null}, "sundry": {"health": null}, "children": null}"#,
    ));
    assert!(!world.has::<Position>(e[0]) && !world.has::<Flying>(e[0]));
    assert_eq!(
        world.get::<Health>(e[0]),
        Some(&Health {
            current: 5.0,
            max: 10.0
        })
    );
    assert_eq!(world.get::<Sundry>(e[0]).unwrap().health, None);
    assert_eq!(e.len(), 1);
}

#[test]
fn what_was_removed_does_not_merge_into_what_comes_after() {
    let text = r#"{"prefabs": {"a": {"health": {"current": 1, "max": 2}}, "b": {"health": null}},
                   "entities": [{"is": ["a", "b"], "health": {"current": 3}}]}"#;
    assert_eq!(
        first::<Health>(text),
        Health {
            current: 3.0,
            max: 10.0
        }
    );
}

#[test]
fn an_entitys_own_exclusive_component_beats_its_prefabs() {
    let (world, e) = load(&level(r#"{"player": true, "is": "npc"}"#));
    assert!(world.has::<Player>(e[0]) && !world.has::<Ai>(e[0]));
}

#[test]
fn children_of_the_same_name_merge_and_others_are_added() {
    let (world, e) = load(&level(
        r#"{"is": "npc", "children": [{"is": "gun"}, {"name": "eye", "size": 5}, {}]}"#,
    ));
    let tree = world.tree();
    let names: Vec<_> = tree.children(e[0]).map(|child| tree.name(child)).collect();
    assert_eq!(names, [Some("eye"), None, Some("hand"), Some("gun"), None]);
    assert_eq!(world.get::<Size>(e[1]), Some(&Size(5)));
    assert_eq!(world.get::<Target>(e[1]).unwrap().0, Some(e[3]));
}

#[test]
fn a_prefab_reached_twice_gives_its_children_once() {
    assert_eq!(
        load(&level(r#"{"is": ["merchant", "monster"]}"#)).1.len(),
        4
    );
}

#[test]
fn references_in_a_prefab_stay_within_each_copy() {
    let (world, e) = load(&level(r#"{"is": "npc"}, {"is": "npc"}"#));
    assert_eq!(world.get::<Target>(e[1]).unwrap().0, Some(e[3]));
    assert_eq!(world.get::<Target>(e[5]).unwrap().0, Some(e[7]));
}

#[test]
fn a_prefab_is_checked_even_if_nothing_uses_it() {
    assert_errors(&[
        (
            r#"{"prefabs": {"a": {"sise": 1}}}"#,
            "1:20: unknown component `sise` in prefab `a`",
        ),
        (
            r#"{"prefabs": {"a": {"health": {"mxa": 1}}}}"#,
            "1:31: unknown field `mxa` in `health` in prefab `a`",
        ),
        (
            r#"{"prefabs": {"a": {"children": [{"name": "b", "size": 999}]}}}"#,
            "1:55: expected a whole number from 0 to 255, found `999` in `size` on `b` in prefab `a`",
        ),
        (
            r#"{"prefabs": {"a": []}}"#,
            "1:19: expected an object of components, found an array of 0 in prefab `a`",
        ),
        (
            r#"{"prefabs": {"box": {}}, "entities": [{"is": "bxo"}]}"#,
            "1:46: unknown prefab `bxo` on `/#0`\n  help: did you mean `box`?",
        ),
        (
            r#"{"is": [7]}"#,
            "1:9: expected the name of a prefab, found `7`",
        ),
        (
            r#"{"prefabs": {"a": {"health": {"max": 1}}}, "entities": [{"name": "e", "is": "a"}]}"#,
            "1:30: missing field `current` in `health` on `/e`",
        ),
    ]);
}

#[test]
fn a_cycle_is_refused_and_spelt_out() {
    assert_errors(&[
        (
            r#"{"prefabs": {"a": {"is": "a"}}}"#,
            "1:26: a cycle of prefabs, `a` → `a`, in prefab `a`",
        ),
        (
            r#"{"prefabs": {"a": {"is": "b"}, "b": {"children": [{"is": "a"}]}}}"#,
            "1:58: a cycle of prefabs, `a` → `b` → `a`,",
        ),
    ]);
}

#[test]
fn a_later_level_uses_and_replaces_the_prefabs_of_an_earlier_one() {
    let (mut world, _) = load(&level(""));
    let text = r#"{"prefabs": {"npc": {"visible": false}}, "entities": [{"is": "monster"}]}"#;
    let e = load_into(&mut world, text).unwrap();
    assert_eq!(
        (world.get::<Size>(e[0]), world.get::<Visible>(e[0])),
        (Some(&Size(3)), Some(&Visible(false)))
    );
    assert_eq!(e.len(), 1);
}

#[test]
fn code_spawns_a_prefab_by_name() {
    let (mut world, _) = load(&level(""));
    let monster = world.spawn_prefab("monster", Position(Vec2::ONE)).unwrap();
    assert_eq!(world.get::<Position>(monster).unwrap().0, Vec2::ONE);
    assert_eq!(world.get::<Size>(monster), Some(&Size(3)));
    assert_eq!(world.tree().children(monster).count(), 3);

    let error = world.spawn_prefab("monstre", ()).unwrap_err().to_string();
    assert_eq!(
        error,
        "unknown prefab `monstre`\n  help: did you mean `monster`?"
    );
    let error = world.spawn_prefab("sturdy", ()).unwrap_err().to_string();
    assert!(
        error.starts_with("prefab `sturdy`:1:11: missing field `current`"),
        "{error}"
    );
    assert_eq!(world.len(), 4);
}

#[test]
fn a_system_spawns_a_prefab_through_commands() {
    let (mut world, _) = load(&level(""));
    let summon = |mut commands: Commands| {
        let monster = commands.spawn_prefab("monster", ());
        let gun = commands.spawn_prefab("gun", Size(1));
        commands.set_name(gun, "spare");
        commands.set_parent(gun, monster);
    };
    world.run(summon).unwrap();
    let gun = world.tree().glob("/*/spare")[0];
    assert_eq!(world.get::<Size>(gun), Some(&Size(1)));
}

#[test]
fn a_rule_spawns_a_prefab_for_each_entity_and_fails_if_there_is_none_of_that_name() {
    let (mut world, _) = load(&level(""));
    world.spawn(Size(1));
    world.spawn(Size(2));
    let summon = |name: &'static str| {
        let rule = move |size: &Size, commands: &mut CommandQueue| {
            commands.spawn_prefab(name, Size(size.0 * 10));
        };
        rule.named("summon")
    };
    world.run(summon("monster")).unwrap();
    let tops = world.query_ref::<&Size, Without<Parent>>();
    assert!(tops.iter().map(|size| size.0).eq([1, 2, 10, 20]));
    let before = world.len();
    let error = world.run(summon("monstre")).unwrap_err().to_string();
    assert!(
        error.starts_with("system `summon` failed: unknown prefab `monstre`"),
        "{error}"
    );
    assert_eq!(world.len(), before);
}

#[test]
fn a_system_gives_a_prefab_the_id_that_the_world_would() {
    let [mut queued, mut direct] = [(); 2].map(|()| load(&level("")).0);
    for world in [&mut queued, &mut direct] {
        world.spawn(());
    }
    let summon = |mut commands: Commands| _ = commands.spawn_prefab("monster", ());
    queued.run(summon).unwrap();
    direct.spawn_prefab("monster", ()).unwrap();
    assert!(queued.entities().eq(direct.entities()));
}

#[test]
fn a_prefab_that_cannot_be_spawned_is_its_systems_error_and_its_id_is_dead() {
    #[resource(transient)]
    struct Summoned(Entity);
    for (name, cause) in [
        (
            "monstre",
            "unknown prefab `monstre`\n  help: did you mean `monster`?",
        ),
        ("sturdy", "prefab `sturdy`:1:11: missing field `current`"),
    ] {
        let (mut world, _) = load(&level(""));
        let summon = move |mut commands: Commands| {
            let summoned = commands.spawn_prefab(name, ());
            commands.insert_resource(Summoned(summoned));
            commands.spawn_prefab("gun", ());
        };
        let error = world.run(summon.named("summon")).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("system `summon` failed: {cause}")),
            "{error}"
        );
        assert_eq!(world.len(), 1);
        let summoned = world.resource::<Summoned>().unwrap().0;
        world.spawn(());
        world.spawn_prefab("monster", ()).unwrap();
        assert!(!world.contains(summoned));
    }
}

#[test]
fn prefabs_are_plain_world_data() {
    let saved = |text: &str| {
        let (world, _) = load(text);
        let (kind, value) = world.resource_values()[0];
        (kind, to_value(&value).unwrap())
    };
    let (kind, value) = saved(&level(""));
    assert_eq!(
        saved(&level("").replace('\n', " // laid out another way\n")).1,
        value
    );

    let mut restored = World::new();
    restored.insert_any_resource(kind.deserialize(value.deserializer()).unwrap());
    let monster = restored.spawn_prefab("monster", ()).unwrap();
    assert_eq!(restored.get::<Size>(monster), Some(&Size(3)));
}

#[test]
fn a_string_in_a_prefab_may_look_like_a_path() {
    let text = r#"{"prefabs": {"a": {"notice": {"picture": "./bat.png", "about": "."}}},
                   "entities": [{"is": "a"}]}"#;
    let (world, e) = load(text);
    let notice = world.get::<Notice>(e[0]).unwrap();
    assert_eq!(
        (&*notice.inner.picture, notice.inner.about),
        ("./bat.png", e[0])
    );
}
