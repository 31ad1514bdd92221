//! Data that is not `Send` never gets into a world, so no other thread touches or drops it.

use quadrille_ecs::prelude::*;
use std::rc::Rc;

#[component(transient)]
struct Shared(Rc<u32>);

#[resource(transient)]
struct Counter(std::cell::Cell<u32>);

fn in_a_command(mut commands: Commands, shared: Rc<u32>) {
    commands.run(move |_| drop(shared));
}

fn main() {}
