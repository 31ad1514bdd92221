//! A rule sees only its own entity, and only during its call.

use quadrille_ecs::prelude::*;
use std::sync::Mutex;

#[component]
struct Gold(u32);

#[resource]
struct Total(u32);

struct Undeclared;

fn writing_a_resource(world: &mut World) {
    fn add_up(_: &Gold, _: ResMut<Total>) {}
    _ = world.run(add_up);
}

fn seeing_other_entities(world: &mut World) {
    fn envy(_: &mut Gold, _: Query<&Gold>) {}
    _ = world.run(envy);
}

fn not_a_component(world: &mut World) {
    fn polish(_: &mut Undeclared) {}
    _ = world.run(polish);
}

fn asking_for_a_lasting_reference(world: &mut World) {
    fn keep(_: &'static mut Gold) {}
    _ = world.run(keep);
}

fn keeping_a_reference(world: &mut World) {
    static KEPT: Mutex<Vec<&Gold>> = Mutex::new(Vec::new());
    _ = world.run(|gold: &Gold| KEPT.lock().unwrap().push(gold));
}

fn main() {}
