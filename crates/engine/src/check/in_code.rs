//! The files that a game's code names, by `asset!` or in `App`.

use std::collections::BTreeMap;

use quadrille_formats::asset_path::AssetPath;
use quadrille_runtime::Game;

/// One use of `asset!`.
pub struct AssetMention {
    /// The asset's path.
    pub path: &'static str,
    /// The source file, with the line and the column in it.
    pub place: (&'static str, u32, u32),
}

inventory::collect!(AssetMention);

/// Each file, with the first place that names it.
pub(super) fn files(game: &Game) -> BTreeMap<AssetPath, String> {
    let mut mentions = Vec::from_iter(inventory::iter::<AssetMention>);
    mentions.sort_by_key(|mention| mention.place);
    let mut files = BTreeMap::new();
    for &AssetMention { path, place } in mentions {
        let (file, line, column) = place;
        (files.entry(path.into())).or_insert_with(|| format!("{file}:{line}:{column}"));
    }
    for &path in game.preloads() {
        files.entry(path).or_insert_with(|| "`preload`".into());
    }
    files.remove(&AssetPath::NONE);
    files
}
