//! Pixels in memory, ready for a renderer.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use quadrille_ecs::{Error, Result};

use crate::color::{Color, times};

/// The asset that a `Sprite` shows. Files give one, and a game can make its own
/// and name it with `Assets::insert`.
pub struct Image {
    id: u64,
    size: [u16; 2],
    pixels: Mutex<Pixels>,
}

/// Rows from the top, as red, green, blue and opacity, with the colours multiplied by the opacity.
pub struct Pixels {
    /// Four bytes for each pixel, or none in a [render target](Image::render_target).
    pub rgba: Vec<u8>,
    /// Whoever changes the pixels raises this.
    pub revision: u64,
}

impl Image {
    /// The most pixels that a side can have.
    const LONGEST_SIDE: u32 = 16_384;
    /// The most pixels that there can be in all.
    pub const MOST_PIXELS: u64 = 8192 * 8192;

    /// An image from rows of red, green, blue and opacity, the top row first.
    ///
    /// # Errors
    ///
    /// If the bytes are too many or too few, a side is not from 1 to 16,384 pixels, or there are more
    /// pixels than in 8192×8192.
    pub fn new(width: u32, height: u32, mut rgba: Vec<u8>) -> Result<Self> {
        Self::check_size(width, height)?;
        let needed = width as usize * height as usize * 4;
        if rgba.len() != needed {
            let given = rgba.len();
            return Err(Error::new(format!(
                "an image of {width}×{height} has {needed} bytes, not {given}"
            )));
        }
        for [r, g, b, a] in rgba
            .as_chunks_mut()
            .0
            .iter_mut()
            .filter(|pixel| pixel[3] != 255)
        {
            [*r, *g, *b] = [*r, *g, *b].map(|channel| times(channel, *a));
        }
        Ok(Self::premultiplied([width as u16, height as u16], rgba))
    }

    /// An image from the colour of each pixel, `x` from the left and `y` from the top.
    pub fn from_fn(width: u32, height: u32, color: impl Fn(u32, u32) -> Color) -> Result<Self> {
        Self::check_size(width, height)?;
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self::new(
            width,
            height,
            places.flat_map(|(x, y)| color(x, y).to_array()).collect(),
        )
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u16; 2] {
        self.size
    }

    /// Refuses a size that no image may have.
    pub fn check_size(width: u32, height: u32) -> Result {
        let pixels = u64::from(width) * u64::from(height);
        if (1..=Self::MOST_PIXELS).contains(&pixels) && width.max(height) <= Self::LONGEST_SIDE {
            return Ok(());
        }
        Err(Error::new(format!(
            "the image is {width}×{height}; a side may have 1 to {} pixels, and the whole as many as 8192×8192",
            Self::LONGEST_SIDE
        )))
    }

    /// An id that is unique within this process.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Locks the pixels, to read or change them.
    pub fn pixels(&self) -> MutexGuard<'_, Pixels> {
        self.pixels.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An image from [`Pixels::rgba`], which must have four bytes for each pixel.
    pub fn premultiplied(size: [u16; 2], rgba: Vec<u8>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self {
            id,
            size,
            pixels: Mutex::new(Pixels { rgba, revision: 0 }),
        }
    }

    /// An image for a camera to draw into. Its pixels are only on the graphics device.
    pub fn render_target(size: [u16; 2]) -> Self {
        Self::premultiplied(size, Vec::new())
    }

    /// A copy in which the pixels of one solid colour are clear.
    pub fn without(&self, Color { r, g, b, .. }: Color) -> Self {
        let mut rgba = self.pixels().rgba.clone();
        let pixels = rgba.as_chunks_mut().0.iter_mut();
        pixels
            .filter(|pixel| **pixel == [r, g, b, 255])
            .for_each(|pixel| *pixel = [0; 4]);
        Self::premultiplied(self.size, rgba)
    }

    /// Magenta and black checks, to stand in for what cannot be shown.
    pub fn placeholder() -> Self {
        let colors = [Color::MAGENTA, Color::BLACK];
        let pixels = (0..32 * 32).map(|index| colors[(index / 8 + index / 256) % 2]);
        Self::premultiplied([32; 2], pixels.flat_map(Color::to_array).collect())
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Image({}×{})", self.size[0], self.size[1])
    }
}
