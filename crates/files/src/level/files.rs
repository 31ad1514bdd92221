//! Lists the asset files that a world refers to, in components, resources and prefabs.
//!
//! A prefab is kept as text and used by levels of other folders, so its paths are rewritten to
//! start at the game's folder.

use std::collections::{BTreeMap, HashSet};

use quadrille_ecs::World;
use quadrille_ecs::value::Encoder;

use super::prefabs::Prefabs;
use crate::asset_path::{AssetPath, GAME_PREFIX, scope};
use crate::json::{Kind, Node};
use crate::spelling::quoted;

/// Each file that the world names, with the first place that does, such as "`sprite` on `/hero`".
pub fn named_files(world: &World) -> BTreeMap<AssetPath, String> {
    let mut files = BTreeMap::new();
    let mut note = |paths: Vec<AssetPath>, place: &dyn Fn() -> String| {
        for path in paths {
            files.entry(path).or_insert_with(place);
        }
    };
    // A value that cannot be written is reported by whatever saves it.
    let within = |value| scope::written_by(|| drop(Encoder::new().encode(&value)));
    let short = |name: &'static str| name.trim_start_matches("quadrille:");
    for entity in world.entities() {
        for (kind, value) in world.values_of(entity) {
            let place = || {
                format!(
                    "`{}` on `{}`",
                    short(kind.name()),
                    world.tree().path(entity)
                )
            };
            note(within(value), &place);
        }
    }
    for (kind, value) in world.resource_values() {
        note(within(value), &|| {
            format!("resource `{}`", short(kind.name()))
        });
    }
    let prefabs = Prefabs::of(world);
    for name in prefabs.names() {
        let nodes = prefabs.get(name).into_iter().flat_map(Node::subtree);
        let paths = nodes.filter_map(stored_path).collect();
        note(paths, &|| format!("prefab {}", quoted(name)));
    }
    files
}

fn stored_path(node: Node) -> Option<AssetPath> {
    let is_path = node.kind() == Kind::String && node.text().starts_with(GAME_PREFIX);
    is_path.then(|| AssetPath::new(&node.text()))
}

/// A level's prefab as the world keeps it. `paths` are the strings that name files.
pub(super) fn stored_text<'t>(body: Node<'t>, paths: &HashSet<Node<'t>>) -> String {
    let mut text = String::new();
    body.push_compact_with(&mut text, &|node| {
        let path = || scope::folder().try_join(&node.text()).ok();
        let path = paths.contains(&node).then(path)??;
        Some(format!("{GAME_PREFIX}{path}"))
    });
    text
}

/// A stored prefab's JSON as a dump writes it.
pub(super) fn dumped_text(body: Node) -> String {
    let mut text = String::new();
    body.push_compact_with(&mut text, &|node| {
        let path = stored_path(node)?;
        Some(scope::formatted(path).unwrap_or_else(|| path.to_string()))
    });
    text
}
