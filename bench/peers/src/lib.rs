//! Adapters for the other libraries and the baselines, with the workloads instantiated for them.
//!
//! Nothing here depends on Quadrille, so a change to it does not rebuild this crate.
#![cfg_attr(
    target_family = "wasm",
    expect(dead_code, reason = "some code is for the other peers")
)]

#[cfg(not(target_family = "wasm"))]
mod baselines;
mod bevy;
#[cfg(feature = "entt")]
mod entt;
#[cfg(not(target_family = "wasm"))]
mod flecs;
mod hecs;
#[cfg(not(target_family = "wasm"))]
mod legion;
mod passes;
mod plain;
#[cfg(not(target_family = "wasm"))]
mod shipyard;
#[cfg(not(target_family = "wasm"))]
mod sparsey;
#[cfg(not(target_family = "wasm"))]
mod specs;
mod threads;

use bench_suite::Entry;

/// Every workload of every peer and baseline, in each mode that could be its best. A build for a
/// browser has only hecs and bevy_ecs.
pub fn entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    hecs::enter(&mut entries);
    bevy::enter(&mut entries);
    #[cfg(not(target_family = "wasm"))]
    {
        specs::enter(&mut entries);
        shipyard::enter(&mut entries);
        sparsey::enter(&mut entries);
        legion::enter(&mut entries);
        flecs::enter(&mut entries);
        #[cfg(feature = "entt")]
        entt::enter(&mut entries);
        baselines::enter(&mut entries);
    }
    entries
}
