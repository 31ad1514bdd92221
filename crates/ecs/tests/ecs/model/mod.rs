//! Seeded random runs, compared with models made of plain maps and lists.

mod columns;
mod constraints;
mod events;
mod games;
mod layouts;
mod rules;
mod schedules;
mod snapshots;
mod sparse;
mod spawn_order;
mod ties;
mod writes;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use quadrille_ecs::{Commands, World};
use std::sync::Mutex;

/// Tries `test` on the same inputs each time, and shrinks one that makes it panic.
/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for a longer or another search.
fn for_random<S: Strategy>(cases: u32, inputs: S, test: impl Fn(S::Value)) {
    let config = proptest::test_runner::contextualize_config(Config {
        cases,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    });
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        test(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Has one system queue a command for each item, and returns what those calls gave.
fn queue_all<T: Send + 'static, Out: Send + 'static>(
    world: &mut World,
    items: Vec<T>,
    command: fn(&mut Commands, T) -> Out,
) -> Vec<Out> {
    let (items, (sender, receiver)) = (Mutex::new(items), std::sync::mpsc::channel());
    let system = move |mut commands: Commands| {
        for item in items.lock().unwrap().drain(..) {
            sender.send(command(&mut commands, item)).unwrap();
        }
    };
    world.run(system).unwrap();
    receiver.into_iter().collect()
}

fn queue<T: Send + 'static>(world: &mut World, items: Vec<T>, command: fn(&mut Commands, T)) {
    queue_all(world, items, command);
}
