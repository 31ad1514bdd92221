//! Decodes image files. The format is detected from the contents, whatever the file is called.
//!
//! ```
//! // A GIF of one pixel.
//! let gif = b"GIF89a\x01\0\x01\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";
//! assert_eq!(quadrille_images::decode(gif)?.size(), [1, 1]);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};
use quadrille_draw_list::Image;
use quadrille_ecs::{Error, Result};
use quadrille_runtime::{Game, Plugin};

/// WebP cannot be decoded. It is listed so that the error is about an image, with advice, and not
/// about a level.
const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "bmp", "gif", "webp"];
const ASEPRITE_MARK: &[u8] = &[0xe0, 0xa5];

/// Lets a game load PNG, JPEG, BMP and GIF files.
pub struct ImagesPlugin;

impl Plugin for ImagesPlugin {
    const NAME: &str = "quadrille:images";

    fn build(self, game: &mut Game) -> Result {
        (game.assets()).add_loader("an image", EXTENSIONS, |_, bytes| decode(&bytes));
        Ok(())
    }
}

/// The image in a file's bytes. An error says what is wrong with them.
pub fn decode(bytes: &[u8]) -> Result<Image> {
    if bytes.is_empty() {
        return Err(Error::new("the file is empty"));
    }
    if bytes.get(4..6) == Some(ASEPRITE_MARK) && image::guess_format(bytes).is_err() {
        return Err(Error::new(
            "this is one of Aseprite's own files\n  help: end its name in `.aseprite`; in code, load it as an `Atlas`",
        ));
    }
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut limits = image::Limits::default();
    // The largest image that is allowed, at 16 bits a channel.
    limits.max_alloc = Some(Image::MOST_PIXELS * 8 + (1 << 20));
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    Image::check_size(width, height)?;
    let orientation = decoder.orientation().map_err(explain)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(explain)?;
    image.apply_orientation(orientation);
    Image::new(image.width(), image.height(), image.into_rgba8().into_raw())
}

fn explain(error: ImageError) -> Error {
    Error::new(match error {
        ImageError::Unsupported(cause) => {
            format!("cannot read it as an image: {cause}\n  help: save it as PNG, JPEG, BMP or GIF")
        }
        ImageError::Limits(_) => {
            "the image is too large; it may have as many pixels as 8192×8192".into()
        }
        cause => format!("the image is damaged: {cause}"),
    })
}
