//! Finds the entities that have any of drawing's rarer components, so that the others need not be asked for
//! each.

use quadrille_draw_list::BlendMode;
use quadrille_ecs::prelude::*;
use quadrille_effects::{
    CastsShadow, Dissolve, DropShadow, Emissive, Flash, Gradient, Greyscale, NormalMap, Opacity,
    Outlined, Palette, VisibleTo,
};

use super::{Mask, Mesh, Trail};
use crate::layers::Blend;

/// A bit for each slot.
#[derive(Default)]
pub(super) struct Marks(Vec<u64>);

impl Marks {
    pub fn find(world: &World) -> Self {
        let mut marks = Self::default();
        macro_rules! holders_of {
            ($($type:ty),*) => {$(
                for entity in world.query_ref::<Entity, With<$type>>() {
                    marks.add(entity);
                }
            )*};
        }
        holders_of!(
            CastsShadow,
            Dissolve,
            DropShadow,
            Emissive,
            Flash,
            Gradient,
            Greyscale
        );
        holders_of!(
            Mask, Mesh, NormalMap, Opacity, Outlined, Palette, Trail, VisibleTo
        );
        let is_rare = |blend: &Blend| blend.mode() != BlendMode::Over;
        (world.query_ref::<(Entity, &Blend), ()>()).for_each_slice(|(entities, blends)| {
            // With no early exit, this is vectorised.
            if blends.iter().fold(false, |any, blend| any | is_rare(blend)) {
                let rare = entities.iter().zip(blends).filter(|it| is_rare(it.1));
                rare.for_each(|(entity, _)| marks.add(entity));
            }
        });
        marks
    }

    fn add(&mut self, entity: Entity) {
        let slot = entity.slot();
        self.0.resize(self.0.len().max(slot / 64 + 1), 0);
        self.0[slot / 64] |= 1 << (slot % 64);
    }

    #[inline]
    pub fn has(&self, entity: Entity) -> bool {
        let slot = entity.slot();
        (self.0.get(slot / 64)).is_some_and(|bits| bits >> (slot % 64) & 1 == 1)
    }

    /// `false` only if none of the `count` slots that start at the entity's is marked.
    #[inline]
    pub fn may_have_any(&self, first: Entity, count: usize) -> bool {
        let words = self.0.iter().take((first.slot() + count).div_ceil(64));
        words.skip(first.slot() / 64).any(|&bits| bits != 0)
    }
}
