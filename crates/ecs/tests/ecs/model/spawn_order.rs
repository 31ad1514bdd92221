//! The order of spawns, against a list, through every way to spawn and to bring a world back.

use proptest::collection::vec;
use quadrille_ecs::Save;
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::to_value;

use super::{for_random, queue_all};

#[component]
struct Rock(u8);

#[component]
struct Label(String);

fn spawn_either(commands: &mut Commands, is_rock: bool) -> Entity {
    match is_rock {
        true => commands.spawn(Rock(0)),
        false => commands.spawn(Label(String::new())),
    }
}

fn loaded(save: &Save) -> World {
    let mut world = World::new();
    world.load(save).unwrap();
    world
}

#[test]
fn entities_stay_in_the_order_spawned() {
    let steps = vec((0..11, 1..400usize), 1..25);
    for_random(60, steps, |steps| {
        let (mut world, mut order) = (World::new(), Vec::<Entity>::new());
        let mut kept = (world.snapshot(), order.clone());
        for (step, count) in steps {
            match step {
                0 => order.extend((0..count).map(|_| world.spawn(Rock(0)))),
                1 => order.extend(world.spawn_batch((0..count).map(|_| Rock(0)))),
                2 => order.extend(world.spawn_batch((0..count).map(|_| Label(String::new())))),
                3 => {
                    let kinds = Vec::from_iter((0..count).map(|index| index % 3 == 0));
                    order.extend(queue_all(&mut world, kinds, spawn_either));
                }
                4 => {
                    let doomed = Vec::from_iter(order.iter().copied().step_by(count % 5 + 1));
                    world.despawn_batch(&doomed).unwrap();
                }
                5 => (order.iter().take(count)).for_each(|&it| world.despawn(it).unwrap()),
                6 => kept = (world.snapshot(), order.clone()),
                7 => {
                    world.restore(&kept.0);
                    order.clone_from(&kept.1);
                }
                8 => world = loaded(&Save::from_bytes(&world.save().unwrap().to_bytes()).unwrap()),
                9 => {
                    let save = world.save().unwrap();
                    world = loaded(&Save::from_value(&save.to_value().unwrap()).unwrap());
                    assert_eq!(world.save().unwrap().to_bytes(), save.to_bytes());
                }
                _ if order.is_empty() => {}
                _ => {
                    let raised = order.remove(count % order.len());
                    let checksum = world.checksum();
                    let numbers = world.entities().filter_map(|it| world.spawn_number(it));
                    world.restore_spawn_number(raised, numbers.max().unwrap() + 1);
                    order.push(raised);
                    assert_eq!(world.checksum(), checksum);
                }
            }
            order.retain(|&entity| world.contains(entity));
            assert_eq!(world.roots_in_spawn_order(), order);
        }
    });
}

#[test]
fn entities_that_a_save_does_not_list_follow_in_slot_order() -> Result {
    let mut world = World::new();
    let [first, gone, third] = [0; 3].map(|_| world.spawn(Rock(0)));
    world.despawn(gone)?;
    let newest = world.spawn(Rock(0));
    let mut tree = world.save()?.to_value()?;
    let mut order_with = |runs: &[(u32, u32)]| -> Result<_> {
        tree.set_field("spawn_order", to_value(&runs)?);
        Ok(loaded(&Save::from_value(&tree)?).roots_in_spawn_order())
    };
    assert_eq!(order_with(&[])?, [first, newest, third]);
    assert_eq!(order_with(&[(2, 9)])?, [third, first, newest]);
    for bad in [[(0, 2), (1, 1)], [(0, 0), (1, 256)], [(0, 0), (2, 1)]] {
        let error = order_with(&bad).unwrap_err().to_string();
        assert!(error.contains("key `spawn_order`: slots"), "{error}");
    }
    Ok(())
}
