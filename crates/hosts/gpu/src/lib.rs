//! Draws Quadrille's draw lists on wgpu: into a [`Picture`], which needs no display, or onto a window.
//!
//! Games use this through the `quadrille` crate.

mod gpu;
mod picture;
mod pipelines;
mod renderer;
mod surface;
mod textures;

pub use picture::Picture;
pub use surface::{Presented, WindowSurface};

pub use wgpu;
