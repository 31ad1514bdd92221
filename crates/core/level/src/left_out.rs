//! Lets an error say that a type is unknown only because the build leaves its subsystem out.

use quadrille_ecs::resource;

/// The subsystems that this build lacks. Each has the names of its types, and the advice to give for
/// a level that has one.
#[resource(name = "quadrille:left_out", transient)]
#[derive(Clone, Default)]
pub struct LeftOut(pub Vec<(&'static [&'static str], &'static str)>);
