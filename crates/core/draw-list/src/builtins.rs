//! The settings of the built-in effects for some quads, laid out as the shader reads them.

use bytemuck::{Pod, Zeroable};

/// What the built-in effects do to a quad. The default does nothing.
///
/// A quad's *record* is the place of its material's values among the list's
/// [`words`](crate::DrawList::words). If it has [`PRESENT`](Self::PRESENT) set, this lies just before them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Builtins {
    /// The constants of this type.
    pub flags: u32,
    /// A colour to mix in, by its opacity.
    pub flash: [u8; 4],
    /// The colour of a [`SILHOUETTE`](Self::SILHOUETTE).
    pub silhouette: [u8; 4],
    /// The place of a count, and then of so many pairs of colours. 0 for none.
    pub palette: u32,
    /// How much of the colour is taken out, from 0 to 1.
    pub greyscale: f32,
    /// How much it shines by itself, from 0 to 1.
    pub emission: f32,
    /// How far a silhouette reaches beyond a sprite, in texels.
    pub border_texels: f32,
    /// The same for anything else, in units of the world.
    pub border: f32,
    /// How much has dissolved, from 0 to 1.
    pub dissolve: f32,
    /// The colour of what is about to.
    pub dissolve_edge: [u8; 4],
    /// The size of the holes, in the entity's units.
    pub dissolve_grain: f32,
    /// The place of a count, and then of so many colours. 0 for none.
    pub gradient: u32,
    /// The way from its first colour to its last.
    pub gradient_direction: [f32; 2],
    /// The columns of the transform from the world to the entity's space.
    pub to_local: [f32; 6],
    /// The corner and the size of what the entity draws, in its own space.
    pub extent: [f32; 4],
}

impl Builtins {
    /// The bit of a record that says that it has these.
    pub const PRESENT: u32 = 1 << 31;

    /// Only the shape is drawn, in one colour.
    pub const SILHOUETTE: u32 = 1;
    /// Only the border of the silhouette is drawn.
    pub const HOLLOW: u32 = 2;
    /// The gradient runs from the middle outwards.
    pub const RADIAL: u32 = 4;
    /// The batch's normal map applies.
    pub const NORMAL_MAP: u32 = 8;
    /// Its batch's blend is `Multiply`.
    pub const MULTIPLIES: u32 = 16;
    /// Its batch's blend is `Screen`.
    pub const SCREENS: u32 = 32;
    /// The first of four bits, for its left, right, bottom and top, which say that the side has no border.
    pub const INNER_SIDE: u32 = 64;
}
