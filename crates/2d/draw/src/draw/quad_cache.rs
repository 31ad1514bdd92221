//! Caches the quad for each distinct sprite, so that drawing many copies of one costs a single key
//! comparison each.

use glam::{Affine2, Vec2};
use quadrille_draw_list::{Color, Quad, QuadStyle, pack_rect};
use quadrille_formats::asset_path;
use quadrille_space::{Anchor, Size};

use super::textures::Textures;
use super::{Region, Repeat, Sprite};
use crate::layers::Blend;

const SLOTS: usize = 4096;

/// The part of a quad that depends only on the sprite: all but its pose, size and colour.
#[derive(Clone, Copy)]
pub(super) struct QuadTemplate {
    /// The corner and the size of what is drawn, in fractions of the entity's rectangle.
    start: Vec2,
    reach: Vec2,
    natural_size: Vec2,
    style: QuadStyle,
    detail: [u32; 2],
}

impl QuadTemplate {
    pub const RECTANGLE: Self = Self {
        start: Vec2::ZERO,
        reach: Vec2::ONE,
        natural_size: Vec2::ZERO,
        style: QuadStyle::FLAT,
        detail: [0; 2],
    };

    #[inline(always)]
    pub fn quad(
        &self,
        pose: &Affine2,
        size: Option<&Size>,
        anchor: Option<&Anchor>,
        color: Color,
        blend: Blend,
    ) -> Quad {
        let (size, default_anchor) = size.map_or((self.natural_size, Vec2::splat(0.5)), |size| {
            (size.0, Vec2::ZERO)
        });
        let start = (self.start - anchor.map_or(default_anchor, |anchor| anchor.0)) * size;
        let reach = self.reach * size;
        let frame = [
            pose.transform_point2(start),
            pose.x_axis * reach.x,
            pose.y_axis * reach.y,
        ];
        Quad::new(
            frame,
            color,
            self.style.blended(blend == Blend::Add),
            self.detail,
        )
    }
}

/// A direct-mapped cache: each sprite hashes to one slot, and evicts whatever was there.
#[derive(Default)]
pub(super) struct QuadCache {
    slots: Vec<([u64; 3], QuadTemplate)>,
    /// Counts draw lists. It is part of every key, because image indices change from one list to
    /// the next.
    generation: u32,
}

impl Sprite {
    /// Whether it is drawn as a single quad, with no slicing or repeating.
    #[inline(always)]
    pub(super) fn is_simple(&self) -> bool {
        (self.repeat == Repeat::No) & (self.slice == [0; 4])
    }
}

impl QuadCache {
    pub fn begin(&mut self) {
        self.generation = self.generation.checked_add(1).unwrap_or_else(|| {
            self.slots.clear();
            1
        });
    }

    /// The template for a simple sprite. It has no area while the sprite's file is loading.
    #[inline(always)]
    pub fn get(&mut self, sprite: &Sprite, textures: &mut Textures) -> &QuadTemplate {
        let join = |[low, high]: [u32; 2]| u64::from(low) | u64::from(high) << 32;
        let (kind, number, hash) = match sprite.region {
            Region::Whole => (0, 0, 0),
            Region::Index(index) => (1, index.into(), index.into()),
            Region::Name(name) => (2, name.number().into(), name.number().into()),
            Region::Rect(rect) => {
                let packed = join(pack_rect(rect));
                (3, packed, packed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52)
            }
        };
        let image = asset_path::index(sprite.image) as u32;
        let grid = sprite
            .grid
            .map_or(1 << 32, |[x, y]| u64::from(x) | u64::from(y) << 16);
        let flips = u64::from(sprite.flip_x) | u64::from(sprite.flip_y) << 1;
        let key = [
            join([image, self.generation]),
            number,
            grid | (kind | flips << 2 | (sprite.filter as u64) << 4) << 40,
        ];
        let slot = (hash + u64::from(image) * 157 + flips * 1031) as usize % SLOTS;
        let differs = |[a, b, c]: [u64; 3]| (a ^ key[0]) | (b ^ key[1]) | (c ^ key[2]) != 0;
        if self.slots.get(slot).is_none_or(|held| differs(held.0)) {
            self.make(slot, key, sprite, textures);
        }
        &self.slots[slot].1
    }

    #[cold]
    #[inline(never)]
    fn make(&mut self, slot: usize, key: [u64; 3], sprite: &Sprite, textures: &mut Textures) {
        let nothing = QuadTemplate {
            reach: Vec2::ZERO,
            ..QuadTemplate::RECTANGLE
        };
        let template = textures.region(sprite).map_or(nothing, |region| {
            let [start, across, up] =
                region.trimmed(region.flipped([Vec2::ZERO, Vec2::X, Vec2::Y]));
            QuadTemplate {
                start,
                reach: across + up,
                natural_size: region.size(),
                style: region.style,
                detail: pack_rect(region.rect),
            }
        });
        self.slots.resize(SLOTS, ([0; 3], nothing));
        self.slots[slot] = (key, template);
    }
}
