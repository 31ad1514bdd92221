//! Fields that serde cannot load are refused with a way out.

use quadrille_ecs::prelude::*;

#[component]
struct Labels(Vec<&'static str>);

#[resource]
struct Board([[u8; 64]; 8]);

fn main() {}
