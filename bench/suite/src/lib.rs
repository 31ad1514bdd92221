//! The workloads, each written once against the traits in [`library`].
//!
//! This crate knows no ECS. An adapter implements the traits, declares the components its own way
//! with [`components!`], and lists the workloads it can run with [`enter!`].

mod components;
mod digest;
mod entry;
pub mod game;
pub mod library;
mod rounds;
mod scene;
pub mod swarm;
pub mod workloads;

pub use components::{Body, Kinds, Mode, Value, WideTypes};
pub use digest::{Digest, digest_column};
pub use entry::{Entry, is_built};
pub use rounds::Rounds;
pub use seq_macro::seq;
