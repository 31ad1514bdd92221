//! A picture of a game, with its pixels in memory.

use std::fmt;

use quadrille_draw_list::Color;
use quadrille_ecs::Result;
use quadrille_runtime::Game;

use crate::offscreen;

/// A rendered image of a game. Making one needs a graphics driver, which may be a software one, and
/// no display.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    /// Rows from the top, as image files have them.
    rgba: Vec<u8>,
}

impl Picture {
    /// The game as of its last tick, at the size of its window.
    ///
    /// It is an error in a browser, which cannot wait for pixels to be read back.
    pub fn of(game: &mut Game) -> Result<Self> {
        let list = game.draw_still()?;
        let (size, rgba) = offscreen::render(&list)?;
        let [width, height] = size;
        Ok(Self {
            width,
            height,
            rgba,
        })
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixel `x` from the left and `y` from the bottom, as in the world, if there is one.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Color> {
        (x < self.width && y < self.height).then(|| {
            let index = (self.height - 1 - y) as usize * self.width as usize + x as usize;
            let [r, g, b, a] = self.rgba.as_chunks().0[index];
            Color::rgba(r, g, b, a)
        })
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgba)?;
        writer.finish()?;
        Ok(bytes)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Picture({}×{})", self.width, self.height)
    }
}
