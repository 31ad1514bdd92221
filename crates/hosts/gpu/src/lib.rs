//! Draws Quadrille's draw lists on wgpu: into a [`Picture`], which needs no display, or onto a window.
//! It also decodes images, and lays out and rasterises text.
//!
//! Games use this through the `quadrille` crate.

mod decoding;
mod gpu;
mod picture;
mod pipelines;
mod renderer;
mod surface;
mod text;
mod textures;

use quadrille_ecs::Result;
use quadrille_runtime::Game;

pub use picture::Picture;
#[doc(hidden)]
pub use surface::{Presented, WindowSurface};

/// Lets a game load images and fonts, and draw text.
#[doc(hidden)]
pub fn install(game: &mut Game) -> Result {
    let assets = game.assets();
    assets.add_loader("an image", decoding::EXTENSIONS, |_, bytes| {
        decoding::decode(&bytes)
    });
    assets.add_loader("a font", text::fonts::EXTENSIONS, |_, bytes| {
        text::fonts::Font::decode(bytes)
    });
    game.set_typesetter(text::TextRenderer::default());
    Ok(())
}
#[doc(hidden)]
pub use wgpu;
