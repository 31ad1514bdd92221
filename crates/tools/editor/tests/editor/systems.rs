//! The schedule and the memory.

use crate::game::Health;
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
