//! Loading a save and going on equals never having stopped.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_files::{SpawnPrefab, read_save};
use quadrille_save::{SaveForm, encode_save};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

use super::village::*;
use super::{FORMS, text_of, through};
use crate::game::*;

fn reloaded(world: &mut World) -> [World; 2] {
    FORMS.map(|form| {
        let mut loaded = World::new();
        assert_eq!(
            loaded.load(&through(form, &world.save().unwrap())).unwrap(),
            [""; 0]
        );
        assert_eq!(loaded.checksum(), world.checksum());
        loaded
    })
}

#[test]
fn saves_and_loads_at_random_points_change_nothing() {
    for seed in 0..12 {
        let mut random = Pcg32::new(seed, 1);
        let (mut straight, mut broken) = (Village::new(seed), Village::new(seed));
        for _ in 0..12 {
            let ticks = random.next_u32() as usize % 12;
            let checksum = straight.run(ticks);
            assert_eq!(broken.run(ticks), checksum);
            let save = through(
                FORMS[random.next_u32() as usize % 2],
                &broken.world.save().unwrap(),
            );
            match random.next_u32() % 3 {
                0 => broken = Village::new(999),
                1 => _ = broken.run(5),
                _ => {
                    broken = Village::new(999);
                    broken.run(3);
                }
            }
            assert_eq!(broken.world.load(&save).unwrap(), [""; 0]);
            assert_eq!(broken.world.checksum(), checksum);
            if ticks > 0 && random.next_u32().is_multiple_of(2) {
                broken.schedule.prepare(&mut broken.world).unwrap();
                assert_eq!(broken.world.checksum(), checksum);
            }
        }
        assert_eq!(broken.run(10), straight.run(10));
    }
}

#[test]
fn a_loaded_world_spawns_the_same_ids_and_keeps_the_dead_dead() {
    let mut world = World::new();
    let sizes = Vec::from_iter(world.spawn_batch((0..700).map(|n| Size(n as u8))));
    let watcher = world.spawn(Orders(vec![Order::Escort(vec![sizes[3], sizes[4]])]));
    for &entity in sizes[..300].iter().step_by(3).chain(&sizes[512..]) {
        world.despawn(entity).unwrap();
    }
    let spawns = |world: &mut World| {
        Vec::from_iter((0..400).map(|n| {
            if n % 3 == 0 {
                world.spawn(Visible(true))
            } else {
                world.spawn(Size(0))
            }
        }))
    };
    let loaded = reloaded(&mut world);
    let expected = spawns(&mut world);
    for mut loaded in loaded {
        assert_eq!(spawns(&mut loaded), expected);
        assert!(loaded.entities().eq(world.entities()));
        assert_eq!(loaded.get::<Orders>(watcher), world.get::<Orders>(watcher));
        assert!(!loaded.contains(sizes[3]) && loaded.contains(sizes[4]));
    }
}

#[test]
fn the_order_in_which_types_were_registered_does_not_show() {
    let [mut a, mut b] = [World::new(), World::new()];
    a.register::<Size>().and(a.register::<Visible>()).unwrap();
    b.register::<Visible>().and(b.register::<Size>()).unwrap();
    let entity = a.spawn((Size(1), Visible(true)));
    b.load(&a.save().unwrap()).unwrap();
    assert_eq!(b.get::<Size>(entity), Some(&Size(1)));
    assert_eq!(b.save().unwrap().to_bytes(), a.save().unwrap().to_bytes());
}

#[test]
fn what_plain_json_cannot_hold_survives() {
    let (mut world, e) = load(FULL);
    let sundry = Sundry {
        floats: vec![0.1, -0.0, 7.038531e-26, 1e20, f32::NEG_INFINITY],
        maybe: Some(Some(None)),
        by_name: [("$entity".into(), 1)].into(),
        by_entity: [(e[1], 4)].into(),
        ..Sundry::awkward()
    };
    let plan = Plan::Follow {
        whom: e[1],
        offset: Vec2::INFINITY,
    };
    let entity = world.spawn((
        sundry.clone(),
        plan.clone(),
        Goal::Label("NaN".into()),
        MaxSpeed(f32::NAN),
    ));
    serde_json::from_str::<serde_json::Value>(&text_of(&world.save().unwrap()))
        .expect("strict JSON");
    for mut loaded in reloaded(&mut world) {
        assert_eq!(
            (loaded.get(entity), loaded.get(entity)),
            (Some(&sundry), Some(&plan))
        );
        assert!(loaded.get::<MaxSpeed>(entity).unwrap().0.is_nan());
        assert_eq!(loaded.tree().lookup("/ship/eye"), Some(e[1]));
        assert!(loaded.has::<Sources<Wields>>(e[1]));
        loaded.spawn_prefab("guard", ()).unwrap();
    }
}

#[test]
fn the_deepest_value_that_can_be_saved_loads() {
    let nest = |depth| (1..depth).fold(Nest(vec![]), |inner, _| Nest(vec![inner]));
    let mut world = World::new();
    world.spawn(nest(64));
    reloaded(&mut world);
    world.spawn(nest(65));
    let error = world.save().unwrap_err().to_string();
    assert_eq!(
        error,
        "cannot save the world: component `nest`: a value is nested deeper than the limit of 128"
    );
}

#[test]
fn a_chain_of_children_of_any_depth_loads() {
    let mut world = World::new();
    let chain = Vec::from_iter(world.spawn_batch([(); 20_000]));
    chain
        .windows(2)
        .for_each(|pair| world.set_parent(pair[1], pair[0]).unwrap());
    let mut loaded = World::new();
    loaded.load(&world.save().unwrap()).unwrap();
    loaded.despawn(chain[0]).unwrap();
    assert_eq!(loaded.len(), 0);
}

#[test]
fn either_form_converts_to_the_other_and_back() {
    let mut village = Village::new(1);
    village.run(40);
    let mut save = village.world.save().unwrap();
    save.metadata_mut()
        .insert("$title".into(), "Day \"40\"".into());
    let converted = through(SaveForm::Binary, &through(SaveForm::Text, &save));
    assert_eq!(text_of(&converted), text_of(&save));
    assert_eq!(converted.metadata(), save.metadata());
    assert!(encode_save(&save, SaveForm::Binary).unwrap().len() * 2 < text_of(&save).len());
}

/// These files are what format 1 wrote. Every later release must open them, so never write them again.
#[test]
fn the_saves_of_the_first_release_open() {
    for name in ["village-1.json", "village-1.save"] {
        let save = read_save(format!(
            "{}/tests/fixtures/{name}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap();
        assert_eq!(save.metadata()["title"], "The village");
        let mut village = Village::new(0);
        assert_eq!(village.world.load(&save).unwrap(), [""; 0]);
        assert_eq!(
            [village.run(0), village.run(30)],
            [0xfc12_1d42_ab1b_8981, 0xdb2e_172a_de5f_9634],
            "{name}"
        );
    }
}
