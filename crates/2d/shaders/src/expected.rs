//! Finds the shaders that a game may come to draw with, so that none is compiled in the middle of play.

use quadrille_ecs::prelude::*;
use quadrille_effects::{ExpectedShaders, Material};
use quadrille_formats::asset_path::AssetPath;
use quadrille_level::Prefabs;

#[resource(name = "quadrille:searched_prefabs", transient)]
#[derive(Default)]
pub(crate) struct SearchedPrefabs(Prefabs);

/// Expects the shaders of every prefab, and of every entity whether or not it is shown.
pub(crate) fn expect_shaders(
    mut expected: ResMut<ExpectedShaders>,
    prefabs: Option<Res<Prefabs>>,
    mut searched: ResMut<SearchedPrefabs>,
    newcomers: Entered<With<Material>>,
    materials: Query<&Material>,
) {
    if let Some(prefabs) = prefabs.filter(|prefabs| **prefabs != searched.0) {
        searched.0 = Prefabs::clone(&prefabs);
        let files = prefabs.names().flat_map(|name| prefabs.files(name));
        files.for_each(|path| expected.add(path));
    }
    let mut last = AssetPath::NONE;
    for material in newcomers.iter().filter_map(|entity| materials.get(entity)) {
        if std::mem::replace(&mut last, material.shader) != material.shader {
            expected.add(material.shader);
        }
    }
}
