//! The edits that can be written into a level, and how they name its entities.

use glam::IVec2;
use quadrille_ecs::Entity;
use quadrille_ecs::value::Value;
use quadrille_level::StoredType;
use quadrille_level::fields::FieldPath;
use quadrille_tiles::Tile;

/// An entity, as an edit names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LevelEntityRef {
    /// By its place in the level, in the order written.
    Written(u32),
    /// By a number that the edit which made it chose.
    Made(u64),
    /// One that the world has before the level is spawned, by its path.
    Outside(String),
    /// One that the level cannot name, by its path.
    Foreign(String),
    /// One that is not alive.
    Dead,
}

/// An edit of a level. A `parent` of `None` is the top.
#[derive(Clone, Debug)]
pub enum Revision {
    /// Sets or removes a value.
    Write(ValueEdit),
    /// Sets cells of an entity's tile map.
    Paint(LevelEntityRef, Vec<(IVec2, Option<Tile>)>),
    /// Adds an entity.
    Spawn {
        /// Numbers the entity and the prefab's children, each parent before its own.
        made: Vec<u64>,
        /// What it is a copy of.
        prefab: Option<String>,
        /// Where it goes.
        parent: Option<LevelEntityRef>,
    },
    /// Copies an entity's text.
    Clone {
        /// Numbers the copy of each entity, the top one first.
        made: Vec<(LevelEntityRef, u64)>,
        /// Where it goes.
        parent: Option<LevelEntityRef>,
    },
    /// Names an entity, or takes its name away.
    Rename(LevelEntityRef, Option<String>),
    /// Gives an entity another parent.
    Reparent(LevelEntityRef, Option<LevelEntityRef>),
    /// Removes an entity.
    Despawn(LevelEntityRef),
}

/// Sets or removes a component or a resource.
#[derive(Clone, Debug)]
pub struct ValueEdit {
    /// `None` for a resource.
    pub holder: Option<LevelEntityRef>,
    /// Its type.
    pub stored_type: StoredType,
    /// `None` removes it.
    pub value: Option<Value>,
    /// The parts of `value` that are taken, if the level has a value for the rest.
    pub fields: Vec<FieldPath>,
    /// What each entity in `value` is.
    pub links: Vec<(Entity, LevelEntityRef)>,
    /// How a part of `value` was typed, such as a colour by its name.
    pub spelling: Option<(Value, String)>,
}

impl Revision {
    /// Visits each entity that it names.
    pub fn for_each_member(&mut self, visit: impl FnMut(&mut LevelEntityRef)) {
        let members: Vec<&mut LevelEntityRef> = match self {
            Revision::Write(ValueEdit { holder, links, .. }) => {
                Vec::from_iter(links.iter_mut().map(|link| &mut link.1).chain(holder))
            }
            Revision::Spawn { parent, .. } => parent.iter_mut().collect(),
            Revision::Clone { made, parent } => {
                Vec::from_iter(made.iter_mut().map(|pair| &mut pair.0).chain(parent))
            }
            Revision::Reparent(member, parent) => [member].into_iter().chain(parent).collect(),
            Revision::Paint(member, _)
            | Revision::Rename(member, _)
            | Revision::Despawn(member) => vec![member],
        };
        members.into_iter().for_each(visit);
    }
}
