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
mod bitmap_layout;
mod bitmap_text;
mod bmfont;
mod choice;
mod color;
mod coverage;
mod fonts;
mod hyphens;
mod layout;
mod pixel_grid;
mod raster;
mod typesetter;

use std::sync::Arc;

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
        let load = |name: &str, bytes: Arc<[u8]>| bmfont::BitmapFont::decode(name, &bytes);
        (game.assets()).add_loader("a bitmap font", &[bmfont::EXTENSION], load);
        game.set_typesetter(typesetter::TextRenderer::default());
        Ok(())
    }
}
