//! What the quads of one draw call must share.

/// All that a batch is drawn with, besides its quads' own images. Each number is an index into one
/// of the [`DrawList`](crate::DrawList)'s lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RenderState {
    /// Its material's shader.
    pub shader: Option<u32>,
    /// Its material's images.
    pub images: [Option<u32>; Self::MOST_IMAGES],
    /// An image that is laid out as the quads' own is.
    pub normal_map: Option<u32>,
    /// How it mixes with what is behind it.
    pub blend: BlendMode,
    /// The group that is drawn in the place of the batch's one quad.
    pub group: Option<u32>,
}

impl RenderState {
    /// How many images a material can have. WebGL2 gives a shader 16 in all.
    pub const MOST_IMAGES: usize = 4;
}

/// The ways of blending that cannot share a draw call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BlendMode {
    /// Covers, or with an opacity of 0 adds.
    #[default]
    Over,
    /// Darkens.
    Multiply,
    /// Lightens.
    Screen,
}
