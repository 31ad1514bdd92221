//! The quad, the one primitive that everything is drawn with, laid out as the GPU reads it.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::color::Color;

/// A parallelogram that is filled with a colour, an image or a shape. Its points are in the world.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Quad {
    /// The corner at which the two edges start.
    pub corner: [f32; 2],
    /// The edge that is the bottom one before any rotation.
    pub across: [f32; 2],
    /// The edge that is the left one before any rotation.
    pub up: [f32; 2],
    /// Red, green, blue and opacity.
    pub color: [u8; 4],
    pub(crate) style: QuadStyle,
    /// An image's `[x, y, width, height]` as four `u16`s, or two `f32`s that depend on the kind.
    detail: [u32; 2],
}

impl Quad {
    /// A quad from its corner and two edges. The style says what `detail` means.
    #[inline(always)]
    pub fn new(
        [corner, across, up]: [Vec2; 3],
        color: Color,
        style: QuadStyle,
        detail: [u32; 2],
    ) -> Self {
        let (corner, across, up) = (corner.into(), across.into(), up.into());
        Self {
            corner,
            across,
            up,
            color: color.to_array(),
            style,
            detail,
        }
    }

    /// Gives a light the place among the list's words of its cone and its shadows.
    pub fn set_light_words(&mut self, place: u32) {
        self.detail[1] = place;
    }
}

/// The detail of an image's quad, from `[x, y, width, height]`.
#[inline(always)]
pub fn pack_rect(rect: [u16; 4]) -> [u32; 2] {
    let [x, y, width, height] = rect.map(u32::from);
    [x | y << 16, width | height << 16]
}

/// The kind in bits 0 to 3, flags in 4 to 8, and an image's index from 9 up. The shader has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct QuadStyle(u32);

impl QuadStyle {
    /// One colour.
    pub const FLAT: Self = Self(0);
    const NEAREST: Self = Self(1);
    const LINEAR: Self = Self(2);
    /// The detail is the radius of the corners and the width of the outline, which is 0 for a fill.
    pub const BOX: Self = Self(3);
    /// The second detail is the width of the outline.
    pub const ELLIPSE: Self = Self(4);
    /// The half of the quad by its corner. Orientation flags mark the edges that are a polygon's own:
    /// `across`, `up`, and the third.
    pub const TRIANGLE: Self = Self(5);
    /// Fades from half opacity to none along `up`: the outer half of a smooth edge.
    pub const FRINGE: Self = Self(6);
    /// The first detail is the intensity.
    pub const LIGHT: Self = Self(7);

    // Only a styled pass can draw the kinds from here on.
    const MIPMAPPED: Self = Self(8);
    /// A box that is one segment of a line, and leaves to its neighbours the pixels that are nearer to
    /// them. The second detail is the place of its words.
    pub const SEGMENT: Self = Self(9);
    /// A triangle with a colour at each corner. The first detail is the place of its words.
    pub const MESH: Self = Self(10);
    const MESH_NEAREST: Self = Self(11);
    const MESH_LINEAR: Self = Self(12);

    const KIND: u32 = 15;
    const ADDS: u32 = 1 << 7;
    const OFF_GRID: u32 = 1 << 8;

    /// Shows the list's image of this index, with its texels blended or sharp.
    #[inline(always)]
    pub fn image(index: u32, is_smooth: bool) -> Self {
        let Self(kind) = if is_smooth {
            Self::LINEAR
        } else {
            Self::NEAREST
        };
        Self(kind | index << 9)
    }

    /// Shows the list's image of this index through its mipmaps.
    pub fn mipmapped(index: u32) -> Self {
        Self(Self::MIPMAPPED.0 | index << 9)
    }

    /// A [`MESH`](Self::MESH) that shows this style's image.
    pub fn on_mesh(self) -> Self {
        let Self(kind) = match self.0 & Self::KIND == Self::NEAREST.0 {
            true => Self::MESH_NEAREST,
            false => Self::MESH_LINEAR,
        };
        Self(kind | self.0 & !Self::KIND)
    }

    /// With its image or its edges laid this way.
    #[inline(always)]
    pub fn oriented(self, orientation: Orientation) -> Self {
        Self(self.0 | u32::from(orientation.0) << 4)
    }

    /// If `adds`, it brightens what is behind it and does not cover that.
    #[inline(always)]
    pub fn blended(self, adds: bool) -> Self {
        Self(self.0 | if adds { Self::ADDS } else { 0 })
    }

    /// Keeps it from being moved onto the grid of a pixel-perfect picture.
    pub fn off_grid(self) -> Self {
        Self(self.0 | Self::OFF_GRID)
    }

    /// The index of the image that it shows.
    #[inline(always)]
    pub fn image_index(self) -> Option<u32> {
        const WITH_IMAGE: u32 = 1 << QuadStyle::NEAREST.0
            | 1 << QuadStyle::LINEAR.0
            | 1 << QuadStyle::MIPMAPPED.0
            | 1 << QuadStyle::MESH_NEAREST.0
            | 1 << QuadStyle::MESH_LINEAR.0;
        (WITH_IMAGE >> (self.0 & Self::KIND) & 1 == 1).then_some(self.0 >> 9)
    }
}

/// One of the eight ways to lay an image in a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation(u8);

impl Orientation {
    /// `diagonal` swaps the image's x and y, and then the flips apply.
    #[inline(always)]
    pub const fn new(flip_x: bool, flip_y: bool, diagonal: bool) -> Self {
        Self(flip_x as u8 | (flip_y as u8) << 1 | (diagonal as u8) << 2)
    }
}
