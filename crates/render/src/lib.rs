//! Draws Quadrille's draw lists on wgpu: into a [`Picture`], which needs no display, or onto a window.
//!
//! Games use this through the `quadrille` crate.

mod gpu;
mod painter;
mod picture;
mod screen;

pub use picture::Picture;
#[doc(hidden)]
pub use screen::{Presented, Screen};
