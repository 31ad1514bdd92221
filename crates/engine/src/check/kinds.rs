//! Tells what a file is when no importer or loader of the game has claimed it.

use quadrille_ecs::{Result, World};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::json::{JsonKind, JsonNode, JsonTree};
use quadrille_level::syntax::MAX_DEPTH;
use quadrille_level::{KnownNames, Level, json_of};
use quadrille_runtime::Files;

/// The cargo feature without which a file of this kind cannot be decoded. The crates that
/// have these lists are in the build only with the feature.
pub(super) fn feature_for(path: AssetPath) -> Option<&'static str> {
    match &*path.extension().to_ascii_lowercase() {
        "png" | "jpg" | "jpeg" | "bmp" | "gif" | "webp" | "ttf" | "otf" | "ttc" | "fnt"
        | "wgsl" => Some("render"),
        "wav" | "ogg" | "oga" | "mp3" | "flac" => Some("audio"),
        "ftl" | "theme" => Some("ui"),
        "ink" => Some("story"),
        _ => None,
    }
}

/// The file as a level, if it is a level or a map. JSON that is neither is the game's own data.
pub(super) fn as_level(path: AssetPath, world: &World, files: &Files) -> Result<Option<Level>> {
    match &*path.extension().to_ascii_lowercase() {
        "tmx" | "tmj" | "world" | "ldtk" | "ldtkl" => files.level(path).map(Some),
        "json" | "jsonc" => match files.level(path) {
            Ok(level) => Ok(seems_a_level(json_of(&level), world).then_some(level)),
            Err(error) => {
                let json = JsonTree::parse(files.name(path), files.read_text(path)?, MAX_DEPTH)?;
                match seems_a_level(json.root(), world) {
                    true => Err(error),
                    false => Ok(None),
                }
            }
        },
        _ => Ok(None),
    }
}

/// A level may be one bare entity or an array of them, and may have a misspelt key. So this goes by
/// whether most of the keys mean something in a level.
fn seems_a_level(root: JsonNode, world: &World) -> bool {
    if root.get("entities").or(root.get("prefabs")).is_some() {
        return true;
    }
    let objects = match root.kind() {
        JsonKind::Array => Vec::from_iter(root.items()),
        _ => vec![root],
    };
    let names = KnownNames::of(world);
    let vote = |(key, _): (JsonNode, _)| match &*key.text() {
        "name" | "version" | "$schema" => 0,
        "is" | "children" | "resources" => 1,
        key => names.component(key).map_or(-1, |_| 1),
    };
    let objects = (objects.into_iter()).filter(|it| it.kind() == JsonKind::Object);
    objects.flat_map(JsonNode::entries).map(vote).sum::<i64>() > 0
}
