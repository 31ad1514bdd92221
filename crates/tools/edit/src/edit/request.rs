//! [`Edit`]: the changes that the editor and the console can make to a game.

use glam::IVec2;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::serde::Serialize;
use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Component, Entity, Result, World};
use quadrille_level::type_names::short_name;
use quadrille_tiles::Tile;

use crate::target::EditTarget;

/// One change to a game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Gives it this value. Only the fields that differ from the world's count as edited.
    Set(EditTarget, Value),
    /// Gives it this value, all of which counts as edited.
    Replace(EditTarget, Value),
    /// Gives a field such as `shield.cur`, or with `""` the whole, a value in level syntax.
    SetText(EditTarget, String, String),
    /// Adds it with its type's [initial value](quadrille_ecs::schema::Schema::initial).
    Add(EditTarget),
    /// Sets cells of an entity's tile map, at a cost that does not grow with the map.
    Paint(Entity, Vec<(IVec2, Option<Tile>)>),
    /// Takes a component from an entity.
    Remove(Entity, ComponentType),
    /// Makes an empty entity, or a copy of a prefab.
    Spawn {
        /// `None` makes it a root.
        parent: Option<Entity>,
        /// The prefab's name.
        prefab: Option<String>,
    },
    /// Copies an entity and its descendants, under a name that is free.
    Clone(Entity),
    /// Names an entity, or takes its name away.
    Rename(Entity, Option<String>),
    /// Makes an entity the last child of another, or with `None` a root. Its components stay.
    Reparent(Entity, Option<Entity>),
    /// Despawns an entity and its descendants.
    Despawn(Entity),
}

impl Edit {
    /// The [`Replace`](Self::Replace) that gives an entity this component.
    pub fn replace<T: Component + Serialize>(entity: Entity, value: T) -> Result<Edit> {
        let target = EditTarget::Component(entity, ComponentType::of::<T>());
        Ok(Edit::Replace(target, to_value(&value)?))
    }

    /// The entities that must be alive.
    pub(super) fn subjects(&self) -> impl Iterator<Item = Entity> {
        let pair = match *self {
            Edit::Set(target, _)
            | Edit::Replace(target, _)
            | Edit::SetText(target, ..)
            | Edit::Add(target) => [target.holder(), None],
            Edit::Spawn { parent, .. } => [parent, None],
            Edit::Reparent(entity, parent) => [Some(entity), parent],
            Edit::Remove(entity, _)
            | Edit::Paint(entity, _)
            | Edit::Clone(entity)
            | Edit::Rename(entity, _)
            | Edit::Despawn(entity) => [Some(entity), None],
        };
        pair.into_iter().flatten()
    }

    pub(super) fn label(&self, world: &World) -> String {
        let path = |entity: &Entity| world.tree().path(*entity);
        let what = |target: &EditTarget| target.describe(world).replace('`', "");
        match self {
            Edit::Set(target, _) | Edit::Replace(target, _) | Edit::SetText(target, ..) => {
                format!("set {}", what(target))
            }
            Edit::Add(target) => format!("add {}", what(target)),
            Edit::Remove(entity, kind) => {
                format!("remove {} from {}", short_name(kind.name()), path(entity))
            }
            Edit::Spawn { prefab, .. } => {
                format!("spawn {}", prefab.as_deref().unwrap_or("an entity"))
            }
            Edit::Paint(entity, _) => format!("paint {}", path(entity)),
            Edit::Clone(entity) => format!("clone {}", path(entity)),
            Edit::Rename(entity, _) => format!("rename {}", path(entity)),
            Edit::Reparent(entity, _) => format!("move {}", path(entity)),
            Edit::Despawn(entity) => format!("despawn {}", path(entity)),
        }
    }
}
