//! The schedule and the memory.

use quadrille_ecs::IntoSystems;
use quadrille_runtime::Tick;

use crate::game::{Health, LEVEL};
use crate::person::Person;

#[test]
fn systems_are_listed_with_what_they_wait_for() {
    let mut person = Person::new();
    person.click("Systems");
    person.reads("count: after bite: `&mut Health` then `&Health`");
    person.reads("of 20.0 ms");
}

#[test]
fn system_that_is_switched_off_does_not_run() {
    let mut person = Person::new();
    person.click("Systems");
    person.click("Run bite");
    person.play_to(10);
    assert_eq!(person.get::<Health>("/hero").current, 10.0);
}

#[test]
fn each_of_several_fused_rules_is_listed_and_has_a_switch() {
    let gain = |amount: u8| move |health: &mut Health| health.max += amount;
    let rules = (
        gain(1).named("eat"),
        gain(10).named("drink"),
        gain(4).named("sleep"),
    );
    let mut person = Person::with(Some(LEVEL), |game| game.add_systems(Tick, rules).unwrap());
    person.click("Systems");
    person.reads("drink: after eat: `&mut Health` then `&mut Health`");
    person.click("Run drink");
    person.play_to(3);
    assert_eq!(person.get::<Health>("/hero").max, 35);
}

#[test]
fn memory_is_listed_by_component() {
    let mut person = Person::with(None, |game| {
        game.world_mut()
            .spawn_batch((0..4096).map(|_| Health {
                current: 1.0,
                max: 1,
            }))
            .count();
    });
    person.click("Memory");
    person.reads("health: 4,096 held, 33.");
}
