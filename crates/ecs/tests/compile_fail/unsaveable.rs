//! A type that cannot be saved is refused, with `transient` as the way out.

use quadrille_ecs::prelude::*;

#[component]
struct Stopwatch(std::time::Instant);

fn main() {}
