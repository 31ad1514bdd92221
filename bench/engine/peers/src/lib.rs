//! The workloads' description, which Quadrille's side shares.

#[path = "../../src/scenes.rs"]
pub mod scenes;
