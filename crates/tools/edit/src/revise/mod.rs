//! Writes the editor's edits into a level's text, and leaves all else as it was written.
//!
//! `model` applies the edits to the level's entities. `structure` writes their names and hierarchy.
//! `values` reads that text back, and says what to write where a value differs from the model's.
//! The last two repeat until nothing differs, so the result is known to load as the model.

mod apply;
mod document;
mod model;
mod patch;
mod paths;
mod relocate;
mod structure;
mod values;

use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_formats::json::{JsonTree, json_string};
use quadrille_level::fields::FieldPath;
use quadrille_level::syntax::MAX_DEPTH;
use quadrille_level::{ExpandedLevel, ExternalPaths, Level, Prefabs, StoredType};

use model::Model;

pub use relocate::relocated;
use structure::Structure;
use values::ValueTexts;

/// An override can force a prefab's children to be written out, and their values then need another
/// pass.
const MAX_PASSES: usize = 8;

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
    Write(ValueEdit),
    /// `made` numbers the entity and the prefab's children, each parent before its own.
    Spawn {
        made: Vec<u64>,
        prefab: Option<String>,
        parent: Option<LevelEntityRef>,
    },
    /// `made` numbers the copy of each entity, the top one first.
    Clone {
        made: Vec<(LevelEntityRef, u64)>,
        parent: Option<LevelEntityRef>,
    },
    Rename(LevelEntityRef, Option<String>),
    Reparent(LevelEntityRef, Option<LevelEntityRef>),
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
            Revision::Rename(member, _) | Revision::Despawn(member) => vec![member],
        };
        members.into_iter().for_each(visit);
    }
}

/// A level with edits written into it.
pub struct Revised {
    /// The new text, under the old name.
    pub level: Level,
    /// Each of its entities in the order written, if an edit can name it.
    pub members: Vec<Option<LevelEntityRef>>,
    /// What could not be written as it was made.
    pub warnings: Vec<String>,
}

/// The level after these edits. The world is asked for its types only.
pub fn revise(
    level: &Level,
    stored: &Prefabs,
    revisions: &[&Revision],
    world: &World,
) -> Result<Revised> {
    let spawned = revisions.iter().filter_map(|revision| match revision {
        Revision::Spawn { prefab, .. } => Some(new_object(prefab.as_deref())),
        _ => None,
    });
    let spawned = spawned.collect::<Result<Vec<JsonTree>>>()?;
    let extras = Vec::from_iter(spawned.iter().map(JsonTree::root));
    let base = ExpandedLevel::of(level, world, stored, &extras)?;
    let external_paths = ExternalPaths::default();
    let mut model = Model::after(&base, &external_paths, revisions)?;

    let mut texts = ValueTexts::default();
    for _ in 0..MAX_PASSES {
        let mut structure = Structure::new(&model, &texts);
        let text = document::write(level, &mut structure);
        for item in structure.written_out {
            model.make_values_explicit(item)?;
        }
        let revised = Level::parse(level.name(), text)?.in_folder(level.folder());
        let mut expanded = ExpandedLevel::of(&revised, world, stored, &[])?;
        if expanded.entity_count() != model.order.len() {
            break;
        }
        expanded.numbers.clone_from(&model.order);
        if !values::add_corrections(&model, &expanded, level, &mut texts)? {
            let members = model.order.iter().map(|&it| model.items[it].member.clone());
            return Ok(Revised {
                members: members.collect(),
                warnings: model.warnings,
                level: revised.clone(),
            });
        }
    }
    let name = level.name();
    Err(Error::new(format!(
        "{name}: the edits cannot be written so that they read back the same"
    )))
}

fn new_object(prefab: Option<&str>) -> Result<JsonTree> {
    let is = prefab.map(|name| format!("\"is\": {}", json_string(name)));
    let text = format!("{{{}}}", is.unwrap_or_default());
    JsonTree::parse("a new entity".into(), text, MAX_DEPTH)
}
