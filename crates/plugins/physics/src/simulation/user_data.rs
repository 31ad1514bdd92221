//! What the engine packs into the `user_data` of rapier's bodies and colliders.

use quadrille_ecs::Entity;
use rapier2d::prelude::Collider;

#[derive(Clone, Copy)]
pub struct UserData {
    pub entity: Entity,
    /// The number of an outline's first one-way segment.
    pub one_way_from: Option<u32>,
    /// Whether it is one of the parts of a large tile map.
    pub is_part: bool,
}

impl UserData {
    pub fn new(entity: Entity) -> Self {
        Self {
            entity,
            one_way_from: None,
            is_part: false,
        }
    }

    pub fn of(collider: &Collider) -> Option<Self> {
        Self::read(collider.user_data)
    }

    pub fn read(bits: u128) -> Option<Self> {
        Some(Self {
            entity: Entity::from_bits(bits as u64)?,
            one_way_from: ((bits >> 64) as u32).checked_sub(1),
            is_part: bits >> 96 != 0,
        })
    }

    pub fn bits(self) -> u128 {
        let one_way = self.one_way_from.map_or(0, |from| from + 1);
        u128::from(self.entity.to_bits())
            | u128::from(one_way) << 64
            | u128::from(self.is_part) << 96
    }

    /// Whether it is an outline with ends, behind which parry takes everything for solid.
    pub fn is_open_line(self) -> bool {
        self.is_part || self.one_way_from.is_some()
    }

    pub fn is_one_way(self, segment: u32) -> bool {
        self.one_way_from.is_some_and(|from| segment >= from)
    }
}
