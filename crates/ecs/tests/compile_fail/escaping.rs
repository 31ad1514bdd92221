//! No borrow outlives the call or the system that it was lent to.

use quadrille_ecs::prelude::*;

#[component]
struct Gold(u32);

fn out_of_for_each(mut query: Query<&mut Gold>) {
    let mut kept = Vec::new();
    query.for_each(|gold| kept.push(gold));
}

fn out_of_a_pair(mut query: Query<&mut Gold>) {
    let mut kept = Vec::new();
    query.for_each_pair(|first, _| kept.push(first));
}

fn out_of_the_others(mut query: Query<&mut Gold>, entity: Entity) {
    let mut kept = Vec::new();
    query.for_each_with_others(|_, others| kept.push(others.get_mut(entity)));
}

fn out_of_a_slice(mut query: Query<&mut Gold>) {
    let mut kept = Vec::new();
    query.for_each_slice(|golds| kept.push(golds));
}

fn out_of_a_system(world: &mut World) {
    fn keep(_: Query<'static, &'static mut Gold>) {}
    _ = world.run(keep);
}

fn past_the_world(entity: Entity) -> Option<&'static Gold> {
    let mut world = World::new();
    world.query::<&Gold>().into_iter().nth(entity.to_bits() as usize)
}

fn main() {}
