//! A dump is strict JSON, and loads back to the same values.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_files::{SpawnPrefab, dump};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

use crate::game::*;

fn reload(world: &World) -> (World, Vec<Entity>) {
    let text = dump(world).unwrap();
    serde_json::from_str::<serde_json::Value>(&text).expect("strict JSON");
    load(&text)
}

fn through_a_dump<T: Component + Clone>(value: T) -> T {
    let mut world = World::new();
    world.spawn((value,));
    let (world, spawned) = reload(&world);
    world.get::<T>(spawned[0]).expect("the component").clone()
}

#[test]
fn a_dump_is_laid_out_for_reading() {
    let (world, _) = load(
        r#"{"resources": {"gravity": [0, -9.8]}, "entities": [
            {"name": "ship", "Position": {"x": 0.1, "y": 2}, "flying": true, "quadrille:size": [1, 1e20],
             "children": [{}, {"target": "../#0", "collider": {"circle": 8}}]}]}"#,
    );
    let expected = r#"{
  "version": 1,
  "resources": {
    "gravity": [0.0, -9.8]
  },
  "entities": [
    {
      "name": "ship",
      "flying": true,
      "position": [0.1, 2.0],
      "quadrille:size": [1.0, 1e20],
      "children": [
        {},
        {
          "collider": {"circle": 8.0},
          "target": "/ship/#0"
        }
      ]
    }
  ]
}
"#;
    assert_eq!(dump(&world).unwrap(), expected);
}

#[test]
fn an_empty_world_still_has_entities_and_transients_are_left_out() {
    let mut world = World::new();
    assert!(dump(&world).unwrap().contains("\"entities\": []"));
    world.spawn((Cache,));
    assert!(!dump(&world).unwrap().contains("cache"));
}

#[test]
fn a_dump_of_a_loaded_dump_is_the_same_and_keeps_the_prefabs() {
    let (world, _) = load(FULL);
    let (mut again, _) = reload(&world);
    assert_eq!(dump(&again).unwrap(), dump(&world).unwrap());
    let guard = again.spawn_prefab("guard", ()).unwrap();
    assert_eq!(again.get::<Armour>(guard).unwrap().weight, 2);
}

#[test]
fn what_plain_json_cannot_hold_comes_back() {
    for maybe in [None, Some(None), Some(Some(None)), Some(Some(Some(1)))] {
        let sundry = Sundry {
            floats: vec![f32::INFINITY, f32::NEG_INFINITY],
            maybe,
            by_name: [("$some".into(), 1)].into(),
            ..Sundry::awkward()
        };
        assert_eq!(through_a_dump(sundry.clone()), sundry);
    }
    assert_eq!(through_a_dump(Target(None)), Target(None));
    assert_eq!(through_a_dump(Visible(false)), Visible(false));
    let far = Goal::Place(Vec2::INFINITY);
    assert_eq!(through_a_dump(far.clone()), far);
    through_a_dump(Braced {});
}

#[test]
fn every_f32_comes_back_bit_for_bit() {
    let mut random = Pcg32::new(1, 1);
    let mut floats = vec![
        -0.0,
        7.038531e-26,
        f32::MAX,
        f32::MIN_POSITIVE,
        1e-45,
        16_777_216.0,
        f32::NAN,
    ];
    floats.extend((0..20_000).map(|_| f32::from_bits(random.next_u32())));
    let back = through_a_dump(Sundry {
        floats: floats.clone(),
        ..Sundry::default()
    })
    .floats;
    let bits = |floats: Vec<f32>| {
        Vec::from_iter(floats.iter().map(|x| (!x.is_nan()).then(|| x.to_bits())))
    };
    assert_eq!(bits(back), bits(floats));
}

#[test]
fn references_come_back_to_named_unnamed_and_dead_entities() {
    let (mut world, e) = load(r#"[{"name": "a \"b\"", "children": [{}, {}]}, {}, {}, {}]"#);
    world.despawn(e[3]).unwrap();
    world.despawn(e[4]).unwrap();
    let escort = Orders(vec![Order::Escort(vec![
        e[0], e[2], e[5], e[3], e[4], e[3],
    ])]);
    let follow = Plan::Follow {
        whom: e[2],
        offset: Vec2::X,
    };
    world
        .insert(e[0], (escort, follow, Goal::Entity(e[3])))
        .unwrap();
    world.insert_resource(Hero(Some(e[5])));

    let (world, e) = reload(&world);
    let Order::Escort(escorted) = &world.get::<Orders>(e[0]).unwrap().0[0] else {
        panic!("an escort")
    };
    assert_eq!(escorted[..3], [e[0], e[2], e[3]]);
    assert!(escorted[3..].iter().all(|&dead| !world.contains(dead)));
    assert!(escorted[3] == escorted[5] && escorted[3] != escorted[4]);
    assert_eq!(world.get::<Goal>(e[0]), Some(&Goal::Entity(escorted[3])));
    assert_eq!(
        world.get::<Plan>(e[0]),
        Some(&Plan::Follow {
            whom: e[2],
            offset: Vec2::X
        })
    );
    assert_eq!(world.resource::<Hero>().unwrap().0, Some(e[3]));
}
