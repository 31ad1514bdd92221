//! Rewrites the paths of files in a level's text, for a copy of it in another folder.

use quadrille_ecs::{Result, World};

use super::Level;
use super::expanded::ExpandedLevel;
use super::prefabs::Prefabs;
use super::read::files_in;
use super::stored_type::StoredType;
use crate::asset_path::{AssetPath, GAME_PREFIX};
use crate::json::Node;

/// The level with each relative file path replaced by what `format_path` returns for it.
pub fn relocated(
    level: &Level,
    stored: &Prefabs,
    world: &World,
    format_path: impl Fn(AssetPath) -> String,
) -> Result<Level> {
    let expanded = ExpandedLevel::of(level, world, stored, &[])?;
    let prefabs = expanded.sections.prefabs().map(|(_, body)| body);
    let mut values = expanded.values_within(prefabs.chain(expanded.sections.entities()));
    values.extend(&expanded.resources);
    let paths = values
        .into_iter()
        .flat_map(|(stored_type, value)| match stored_type {
            StoredType::Component(kind) => files_in(kind, value),
            StoredType::Resource(kind) => files_in(kind, value),
        });
    let replacements = paths
        .filter(|node| !node.text().starts_with(GAME_PREFIX))
        .filter_map(|node| {
            Some((
                node,
                format_path(level.folder().try_join(&node.text()).ok()?),
            ))
        });
    let text = level
        .tree
        .root()
        .with_strings_replaced(replacements.collect::<Vec<(Node, String)>>());
    Level::of_text(level.name().to_owned(), level.with_body(&text))
}
