//! The edges of relations. Random links and deaths are checked against a model.

use crate::observe::{Game, Log, error_of};
use quadrille_ecs::prelude::*;

#[relation]
#[derive(PartialEq)]
struct Wields {
    hand: u8,
}

#[relation(on_target_death = despawn)]
struct Serves;

#[test]
fn link_carries_data_that_either_end_can_find() {
    let mut world = World::new();
    let [orc, axe] = [(); 2].map(|()| world.spawn(()));
    world.link(orc, Wields { hand: 1 }, axe).unwrap();
    world.link(orc, Wields { hand: 2 }, axe).unwrap();
    let wields = world.relations::<Wields>();
    assert_eq!(
        (wields.get(orc, axe), wields.get(axe, orc)),
        (Some(&Wields { hand: 2 }), None)
    );
    assert_eq!((wields.target(orc), wields.target(axe)), (Some(axe), None));
    assert_eq!(world.unlink(orc, axe), Some(Wields { hand: 2 }));
    assert_eq!(world.unlink::<Wields>(orc, axe), None);
}

#[test]
fn dead_entity_cannot_be_linked() {
    let mut world = World::new();
    let [orc, axe] = [(); 2].map(|()| world.spawn(()));
    world.set_name(orc, "orc").unwrap();
    world.despawn(axe).unwrap();
    assert_eq!(
        error_of(world.link(orc, Wields { hand: 0 }, axe)),
        "cannot link entity 0v1 (/orc) to 1v1 by `Wields`: 1v1 is not alive"
    );
}

#[test]
fn ends_of_a_link_are_fetched_and_filtered_on() {
    let mut world = World::new();
    let [orc, troll, axe, bystander] = [(); 4].map(|()| world.spawn(()));
    for wielder in [troll, orc] {
        world.link(wielder, Wields { hand: 1 }, axe).unwrap();
    }
    assert!(
        world
            .query::<&Sources<Wields>>()
            .single()
            .unwrap()
            .iter()
            .eq([orc, troll])
    );
    assert!(
        world
            .query::<&Targets<Wields>>()
            .iter()
            .all(|held| held.get(axe).is_some())
    );
    let loose = world.query_ref::<Entity, (Without<Targets<Wields>>, Without<Sources<Wields>>)>();
    assert!(loose.iter().eq([bystander]));
}

#[test]
fn system_hears_that_a_weapon_is_gone() {
    fn disarm(lost: Removed<Targets<Wields>>, wields: Relations<Wields>, mut log: ResMut<Log>) {
        for (orc, held) in lost.iter() {
            assert_eq!(wields.target(orc), None);
            held.iter()
                .for_each(|(axe, data)| log.note(format!("{orc} {axe} {}", data.hand)));
        }
    }
    let mut game = Game::new(disarm);
    let [orc, axe] = [(); 2].map(|()| game.world.spawn(()));
    game.world.link(orc, Wields { hand: 2 }, axe).unwrap();
    game.tick();
    game.world.despawn(axe).unwrap();
    assert_eq!(game.tick(), "0v1 1v1 2");
}

#[test]
fn ring_of_100_000_links_dies_together() {
    let mut world = World::new();
    let ring = Vec::from_iter(world.spawn_batch(std::iter::repeat_n((), 100_000)));
    for (&servant, &master) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        world.link(servant, Serves, master).unwrap();
    }
    world.despawn(ring[0]).unwrap();
    assert!(world.is_empty());
}

#[relation(many)]
struct Rates(u32);

#[test]
fn thousands_of_links_at_either_end_stay_in_order_as_they_come_and_go() {
    let mut world = World::new();
    let hub = world.spawn(());
    let others = Vec::from_iter(world.spawn_batch(std::iter::repeat_n((), 3000)));
    let mut model = Map::new();
    for step in 0..45_000u32 {
        let random = quadrille_ecs::value::checksum(&step).unwrap() as usize;
        // The lists fill at random, and are then emptied from the front.
        let other = match step < 20_000 || step % 2 == 0 {
            true => others[random % others.len()],
            false => model.keys().next().copied().unwrap_or(others[0]),
        };
        if step < 20_000 && random >> 16 & 3 > 0 {
            world.link(hub, Rates(step), other).unwrap();
            world.link(other, Wields { hand: 0 }, hub).unwrap();
            model.insert(other, step);
        } else {
            let rating = world.unlink::<Rates>(hub, other).map(|it| it.0);
            let was_linked = world.unlink::<Wields>(other, hub).is_some();
            assert_eq!(
                (rating, was_linked),
                (model.remove(&other), rating.is_some())
            );
        }
        let (rates, wields) = (world.relations::<Rates>(), world.relations::<Wields>());
        assert_eq!(rates.get(hub, other).map(|it| &it.0), model.get(&other));
        assert_eq!(wields.sources(hub).len(), model.len());
        if step % 500 == 0 {
            assert!(wields.sources(hub).eq(model.keys().copied()));
            let targets = rates.targets(hub).map(|(to, rating)| (to, rating.0));
            assert_eq!(Vec::from_iter(targets), Vec::from_iter(model.clone()));
        }
        if step == 15_000 {
            let (save, checksum) = (world.save().unwrap(), world.checksum());
            world.load(&save).unwrap();
            assert_eq!(world.checksum(), checksum);
        }
    }
    assert!(world.get::<Sources<Wields>>(hub).is_none());
    assert!(world.get::<Targets<Rates>>(hub).is_none());
}
