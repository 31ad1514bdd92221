//! Keeps the contents of the files that the world was built from, and updates the world when they
//! change.

use std::sync::Arc;

use quadrille_content::{Merge, Origins, Prefer, reload_level};
use quadrille_ecs::{Map, Result, World};
use quadrille_formats::asset_path::AssetPath;
use quadrille_runtime::{Files, Game};

#[derive(Clone, Default)]
pub struct SourceFiles {
    pub bytes: Map<AssetPath, Arc<[u8]>>,
    /// Those that are levels, with the names that they were spawned under.
    pub levels: Map<AssetPath, String>,
}

impl SourceFiles {
    /// Brings the world into line with these files as they are now, wholly or not at all. Returns
    /// how many things changed.
    pub fn update(&mut self, game: &mut Game, paths: &[AssetPath]) -> Result<usize> {
        let read = |_: &mut World, files: &Files| -> Result<Vec<_>> {
            paths
                .iter()
                .map(|&path| Ok((path, files.read(path)?)))
                .collect()
        };
        let mut fresh = game.with_files(read)?;
        fresh.retain(|(path, bytes)| self.bytes.get(path) != Some(bytes));
        if fresh.is_empty() {
            return Ok(0);
        }
        let mut new = self.clone();
        new.bytes.extend(fresh.iter().cloned());

        let before = game.world_mut().snapshot();
        let origins = Origins::of(game.world()).to_vec();
        let outcome = game.with_files(|world, files| {
            // These bytes take the place of the disk's.
            (new.bytes.iter()).for_each(|(&path, bytes)| files.assume(path, Arc::clone(bytes)));
            let mut changes = 0;
            for (path, bytes) in fresh {
                if let Some(name) = new.levels.get(&path) {
                    changes += reload_level(&files.level_of(path, name, bytes)?, world)?;
                }
            }
            let mut merge = Merge::new(world, Prefer::Content);
            files.update(world, &mut merge)?;
            changes += merge.finish(world);
            files.import(world).map(|()| changes)
        });
        match outcome {
            Ok(_) => *self = new,
            Err(_) => {
                game.world_mut().restore(&before);
                Origins::change(game.world_mut(), |all| *all = origins);
            }
        }
        outcome
    }
}
