//! The names that a game gives its layers, for the editor to show.

use quadrille_ecs::{Map, resource};

/// What the layers of each set are called, from the lowest bit up, as in
/// `{"collision": ["ground", "hero"]}`. The engine's sets are `collision` and `cameras`.
#[resource(name = "quadrille:layer_names")]
#[derive(Default, PartialEq)]
#[serde(transparent)]
pub struct LayerNames(pub Map<String, Vec<String>>);
