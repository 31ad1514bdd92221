//! Turns image assets into the pixels that window systems take for icons and cursors.

use std::sync::Arc;

use glam::UVec2;
use quadrille_assets::{Asset, Assets};
use quadrille_draw_list::Image;
use quadrille_formats::asset_path::AssetPath;

/// The pixels of an icon or a cursor.
#[derive(Clone, Debug, PartialEq)]
pub struct WindowImage {
    /// The width and the height, neither of which is 0.
    pub size: UVec2,
    /// Rows from the top, as red, green, blue and opacity. The colours are not multiplied by the opacity.
    pub rgba: Vec<u8>,
}

impl WindowImage {
    /// A copy of `image`, shrunk by the least whole factor that makes it fit `longest_side`. Also
    /// gives that factor.
    pub(crate) fn fitting(image: &Image, longest_side: u32) -> (Self, u32) {
        let [width, height] = image.size().map(u32::from);
        let factor = width.max(height).div_ceil(longest_side);
        let size = UVec2::new(width.div_ceil(factor), height.div_ceil(factor));
        // Each new pixel's sum of red, green, blue and opacity, and how many old ones went into it.
        let mut sums = vec![([0u32; 4], 0u32); size.element_product() as usize];
        for (place, pixel) in (0..).zip(image.pixels().rgba.as_chunks::<4>().0) {
            let (x, y) = (place % width / factor, place / width / factor);
            let (sum, count) = &mut sums[(y * size.x + x) as usize];
            *sum = [0, 1, 2, 3].map(|channel| sum[channel] + u32::from(pixel[channel]));
            *count += 1;
        }
        // An asset's colours are multiplied by its opacity, so dividing by that undoes it.
        let rgba = sums.into_iter().flat_map(|([r, g, b, a], count)| {
            let [r, g, b] = [r, g, b].map(|color| (color * 255 + a / 2) / a.max(1));
            [r, g, b, a / count].map(|channel| channel.min(255) as u8)
        });
        let rgba = rgba.collect();
        (Self { size, rgba }, factor)
    }
}

/// The image that the host was last given.
#[derive(Default)]
pub(crate) struct ShownImage(pub Option<Arc<Image>>);

impl ShownImage {
    /// Moves on to the image at `path`, unless that is still loading, and returns whether it is
    /// another than before. A file that has failed counts as none.
    pub fn follow(&mut self, assets: &Assets, path: Option<AssetPath>) -> bool {
        let path = path.filter(|path| !path.is_empty());
        let image = match path.map(|path| assets.get::<Image>(path)) {
            Some(Asset::Loading) => return false,
            asset => asset.and_then(Asset::ready),
        };
        let id = |image: &Option<Arc<Image>>| image.as_ref().map(|image| image.id());
        id(&std::mem::replace(&mut self.0, image)) != id(&self.0)
    }
}
