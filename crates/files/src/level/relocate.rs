//! Rewrites the paths of files in a level's text, for a copy of it in another folder.

use quadrille_ecs::{Result, World};

use super::Level;
use super::datum::Datum;
use super::outline::Outline;
use super::prefabs::Prefabs;
use super::read::files_in;
use crate::AssetPath;
use crate::asset_path::FROM_GAME;
use crate::json::Node;

/// The level with each path that is relative to it as `spell` gives that.
pub fn relocated(
    level: &Level,
    stored: &Prefabs,
    world: &World,
    spell: impl Fn(AssetPath) -> String,
) -> Result<Level> {
    let outline = Outline::of(level, world, stored, &[])?;
    let prefabs = outline.sections.prefabs().map(|(_, body)| body);
    let mut values = outline.values_within(prefabs.chain(outline.sections.entities()));
    values.extend(&outline.resources);
    let paths = values.into_iter().flat_map(|(datum, value)| match datum {
        Datum::Component(kind) => files_in(kind, value),
        Datum::Resource(kind) => files_in(kind, value),
    });
    let respelled = paths
        .filter(|node| !node.text().starts_with(FROM_GAME))
        .filter_map(|node| Some((node, spell(level.folder().try_join(&node.text()).ok()?))));
    let text = level
        .tree
        .root()
        .respelled(respelled.collect::<Vec<(Node, String)>>());
    Level::of_text(level.name().to_owned(), level.with_body(&text))
}
