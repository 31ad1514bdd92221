//! Turns a level and its revisions into a new text.
//!
//! `model` applies the edits to the level's entities. `structure` writes their names and hierarchy.
//! `values` reads that text back, and says what to write where a value differs from the model's.
//! The last two repeat until nothing differs, so the result is known to load as the model.

use quadrille_ecs::{Error, Result, World};
use quadrille_formats::json::{JsonTree, json_string};
use quadrille_level::syntax::MAX_DEPTH;
use quadrille_level::{ExpandedLevel, ExternalPaths, Level, Prefabs};

use crate::revision::{LevelEntityRef, Revision};
use crate::structure::Structure;
use crate::values::ValueTexts;
use crate::{apply, document, values};

/// An override can force a prefab's children to be written out, and their values then need another
/// pass.
const MAX_PASSES: usize = 8;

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
    let mut model = apply::model_after(&base, &external_paths, revisions)?;

    let mut texts = ValueTexts::default();
    for _ in 0..MAX_PASSES {
        let mut structure = Structure::new(&model, &texts);
        let text = document::write(level, &mut structure);
        for item in structure.written_out {
            model.make_values_explicit(item)?;
        }
        let revised = level.with_text(text)?;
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
