//! Declarations that the attributes refuse.

use quadrille_ecs::prelude::*;

#[component(sparse)]
struct UnknownOption;

#[resource(name = "high score")]
struct BadName;

#[component]
struct Is;

#[component]
struct Borrowing<'a>(&'a str);

#[event(key = target)]
struct KeyWithoutMerge;

#[relation(on_target_death = weep)]
struct UnknownPolicy;

#[derive(SystemParam)]
struct NoLifetime;

#[derive(SystemParam)]
struct ShortReference<'w>(Query<'w, &'w Name>);

fn main() {}
