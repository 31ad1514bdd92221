//! Adapters for the other libraries and the baselines, with the workloads instantiated for them.
//!
//! Nothing here depends on Quadrille, so a change to it does not rebuild this crate.

mod baselines;
mod bevy;
#[cfg(feature = "entt")]
mod entt;
mod flecs;
mod hecs;
mod legion;
mod passes;
mod plain;
mod shipyard;
mod sparsey;
mod specs;
mod threads;

use bench_suite::Entry;

/// Every workload of every peer and baseline, in each mode that could be its best.
pub fn entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    hecs::enter(&mut entries);
    bevy::enter(&mut entries);
    specs::enter(&mut entries);
    shipyard::enter(&mut entries);
    sparsey::enter(&mut entries);
    legion::enter(&mut entries);
    flecs::enter(&mut entries);
    #[cfg(feature = "entt")]
    entt::enter(&mut entries);
    baselines::enter(&mut entries);
    entries
}
