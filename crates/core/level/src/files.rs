//! Lists the asset files that a world refers to, in components, resources and prefabs.

use std::collections::BTreeMap;

use quadrille_ecs::World;
use quadrille_ecs::value::Encoder;
use quadrille_formats::asset_path::{self, AssetPath};
use quadrille_formats::spelling::quoted;

use crate::prefabs::Prefabs;
use crate::type_names::short_name;

/// Each file that the world names, with the first place that does, such as "`sprite` on `/hero`".
pub fn named_files(world: &World) -> BTreeMap<AssetPath, String> {
    let mut files = BTreeMap::new();
    let mut note = |paths: Vec<AssetPath>, place: &dyn Fn() -> String| {
        for path in paths {
            files.entry(path).or_insert_with(place);
        }
    };
    // A value that cannot be written is reported by whatever saves it.
    let within = |value| asset_path::written_by(|| drop(Encoder::new().encode(&value)));
    for entity in world.entities() {
        for (kind, value) in world.values_of(entity) {
            let (name, tree) = (short_name(kind.name()), world.tree());
            let place = || format!("`{name}` on `{}`", tree.path(entity));
            note(within(value), &place);
        }
    }
    for (kind, value) in world.resource_values() {
        note(within(value), &|| {
            format!("resource `{}`", short_name(kind.name()))
        });
    }
    let prefabs = Prefabs::of(world);
    for name in prefabs.names() {
        let paths = prefabs.files(name).collect();
        note(paths, &|| format!("prefab {}", quoted(name)));
    }
    files
}
