//! Entity references in values that are outside any world.

use std::cell::RefCell;

use quadrille_ecs::Entity;

/// What an entity reference points to. It can be encoded as an `Entity`, to be stored in a value.
#[derive(Clone, Copy, PartialEq)]
pub enum RefTarget {
    /// An entity of the level, by its number.
    Inside(usize),
    /// One of the [`ExternalPaths`].
    Outside(usize),
    /// A path that leads nowhere.
    Dangling(usize),
    /// An entity that is not alive.
    Dead,
}

impl RefTarget {
    /// Encodes it.
    pub fn entity(self) -> Entity {
        let (kind, number) = match self {
            RefTarget::Inside(number) => (1, number as u32),
            RefTarget::Outside(number) => (2, number as u32),
            RefTarget::Dangling(number) => (3, number as u32),
            RefTarget::Dead => (1, u32::MAX),
        };
        Entity::from_bits(kind << 32 | u64::from(number)).expect("no kind is zero")
    }

    /// Decodes what [`entity`](Self::entity) gave.
    pub fn of(entity: Entity) -> RefTarget {
        match (entity.to_bits() >> 32, entity.to_bits() as u32) {
            (_, u32::MAX) => RefTarget::Dead,
            (1, number) => RefTarget::Inside(number as usize),
            (2, number) => RefTarget::Outside(number as usize),
            (_, number) => RefTarget::Dangling(number as usize),
        }
    }
}

/// The paths that lead out of a level, to entities that the world must have.
#[derive(Default)]
pub struct ExternalPaths(RefCell<Vec<String>>);

impl ExternalPaths {
    /// The target that stands for `path`, which is added if it is new.
    pub fn ref_target(&self, path: &str) -> RefTarget {
        let mut paths = self.0.borrow_mut();
        let known = paths.iter().position(|known| known == path);
        RefTarget::Outside(known.unwrap_or_else(|| {
            paths.push(path.to_owned());
            paths.len() - 1
        }))
    }

    /// The path of a [`RefTarget::Outside`] that this list gave out.
    pub fn path(&self, number: usize) -> String {
        self.0.borrow()[number].clone()
    }
}
