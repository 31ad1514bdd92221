//! Text: reads fonts, chooses one for each letter, shapes and wraps lines, and rasterises glyphs
//! into images that are drawn like sprites. It needs no GPU.
//!
//! ```
//! use quadrille_draw::Text;
//!
//! let mut game = quadrille_runtime::Game::new("Greeting");
//! game.add_plugin(quadrille_text::TextPlugin)?;
//! game.world_mut().spawn((quadrille_space::Position::new(50.0, 50.0), Text::new("Hi")));
//! assert_eq!(game.draw_still()?.quads().len(), 2);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod atlas;
mod choice;
mod color;
mod coverage;
mod fonts;
mod hyphens;
mod layout;
mod raster;
mod typesetter;

use quadrille_draw::{DrawPlugin, GameDrawing};
use quadrille_ecs::Result;
use quadrille_runtime::{Game, Plugin};

/// Lets a game load fonts and draw text.
pub struct TextPlugin;

impl Plugin for TextPlugin {
    const NAME: &str = "quadrille:text";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(DrawPlugin)?;
        let load = |_: &str, bytes| fonts::Font::decode(bytes);
        game.assets().add_loader("a font", fonts::EXTENSIONS, load);
        game.set_typesetter(typesetter::TextRenderer::default());
        Ok(())
    }
}
