//! Rewrites the paths of files in a level's text, for a copy of it in another folder.

use quadrille_ecs::{Result, World};
use quadrille_formats::asset_path::{self, AssetPath, GAME_PREFIX};
use quadrille_level::{ExpandedLevel, Level, Prefabs, json_of};

use crate::document::with_body;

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
        .flat_map(|(stored_type, value)| stored_type.files_in(value));
    let relative = paths.filter(|node| !node.text().starts_with(GAME_PREFIX));
    let replacements = relative.filter_map(|node| {
        let path = asset_path::resolve(level.folder(), &node.text())?;
        Some((node, format_path(path)))
    });
    let body = json_of(level).with_strings_replaced(replacements.collect());
    level.with_text(with_body(level, &body))
}
