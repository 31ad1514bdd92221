//! Slips that a newcomer makes, each with a message that says what to write.

use quadrille_ecs::prelude::*;

#[component]
struct Gold(u32);

struct Undeclared;

fn not_a_component(world: &mut World) {
    world.spawn(Undeclared);
}

fn not_a_system(world: &mut World) {
    _ = world.run(|_: &Gold, _: Commands| {});
}

fn writing_what_the_world_keeps(world: &mut World, entity: Entity) {
    world.remove::<Parent>(entity);
}

fn main() {}
