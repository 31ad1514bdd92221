//! The key that quads are sorted by.

/// A sort key for drawing. The high 32 bits are the layer, and the low 32 bits are the y position
/// of an entity with `YSort`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(pub(crate) u64);

impl Depth {
    /// Under everything.
    pub const BACK: Self = Self(0);
    /// That of layer 0.
    pub const GROUND: Self = Self::of_layer(0);

    /// The bottom of a layer.
    #[inline(always)]
    pub const fn of_layer(layer: i32) -> Self {
        Self(((layer as u32 ^ 1 << 31) as u64) << 32)
    }

    /// Its layer.
    #[inline(always)]
    pub const fn layer(self) -> i32 {
        ((self.0 >> 32) as u32 ^ 1 << 31) as i32
    }

    /// Above everything else in the layer.
    pub const fn over_layer(layer: i32) -> Self {
        Self(Self::of_layer(layer).0 | u32::MAX as u64)
    }

    /// In the same layer, at this y. The lower covers the higher.
    #[inline(always)]
    pub fn at_height(self, y: f32) -> Self {
        // Adding 0 makes -0 and 0 one height.
        let bits = (y + 0.0).to_bits();
        let falling = if bits >> 31 == 0 {
            bits ^ i32::MAX as u32
        } else {
            bits
        };
        Self(self.0 >> 32 << 32 | u64::from(falling))
    }
}
