//! No way of fetching gives a value out mutably twice.

use quadrille_ecs::prelude::*;

#[component]
struct Gold(u32);

fn one_entity_twice(mut query: Query<&mut Gold>, entity: Entity) {
    let (a, b) = (query.get_mut(entity), query.get_mut(entity));
    drop((a, b));
}

fn reading_inside_a_writing_loop(mut query: Query<&mut Gold>, entity: Entity) {
    for gold in &mut query {
        gold.0 += query.get(entity).unwrap().0;
    }
}

fn both_sides_of_either(mut either: Either<Query<&mut Gold>, Column<Gold>>) {
    let (a, b) = (either.first(), either.second());
    drop((a, b));
}

fn value_held_across_an_insert(mut column: Column<Gold>, a: Entity, b: Entity) -> u32 {
    let gold = column.get(a).unwrap();
    _ = column.insert(b, Gold(0));
    gold.0
}

fn despawn_inside_a_loop(world: &mut World) {
    for entity in world.query::<Entity>() {
        _ = world.despawn(entity);
    }
}

fn writing_through_a_shared_query(query: &Query<&mut Gold>) {
    query.iter().for_each(|gold| gold.0 += 1);
}

fn threads_sharing_a_sum(mut query: Query<&Gold>, sum: &mut u32) {
    query.par_for_each(|gold| *sum += gold.0);
}

fn main() {}
