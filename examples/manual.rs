//! Compiles and runs the code in the manual's pages about the engine.
#![cfg(doctest)]

#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}

#[doc = include_str!("../docs/engine.md")]
mod engine {}
