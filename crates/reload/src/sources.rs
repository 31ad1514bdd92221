//! The files that the world was made from, as they were then, and the step from those to new ones.

use std::sync::Arc;

use quadrille_app::{AssetPath, Clips, Files, Game, InScene};
use quadrille_ecs::{Map, Parent, Result, World};
use quadrille_files::{Origin, Origins};

use crate::maps;

#[derive(Clone, Default)]
pub struct Sources {
    pub bytes: Map<AssetPath, Arc<[u8]>>,
    /// Those that are levels, with the names that they were spawned under.
    pub levels: Map<AssetPath, String>,
}

impl Sources {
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
        let old_maps = self.lend(game, maps::import_again_quietly);
        let outcome = new.lend(game, |world, files| {
            let mut changes = 0;
            for (path, bytes) in fresh {
                if let Some(name) = new.levels.get(&path) {
                    changes += files.level_of(path, name, bytes)?.reload(world)?;
                }
                changes += usize::from(Clips::reload_sheet(world, files, path)?);
            }
            join_scenes(world, &origins)?;
            changes += maps::update(world, files, old_maps.as_ref())?;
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

    /// Runs `body` with these bytes in place of the disk's.
    fn lend<T>(&self, game: &mut Game, body: impl FnOnce(&mut World, &Files) -> T) -> T {
        game.with_files(|world, files| {
            (self.bytes.iter()).for_each(|(&path, bytes)| files.assume(path, Arc::clone(bytes)));
            body(world, files)
        })
    }
}

/// An entity that is added to a level that `Scenes::load` brought must leave with it.
fn join_scenes(world: &mut World, before: &[Origin]) -> Result {
    for (old, new) in before.iter().zip(Origins::of(world).to_vec()) {
        let mut members = old.entities().iter().flatten();
        let scene = members.find_map(|&entity| world.get::<InScene>(entity));
        let Some(scene) = scene.filter(|_| old.serial() != new.serial()).cloned() else {
            continue;
        };
        for &entity in new.entities().iter().flatten() {
            let is_new = world.contains(entity) && old.place_of(entity).is_none();
            if is_new && !world.has::<Parent>(entity) {
                world.insert(entity, scene.clone())?;
            }
        }
    }
    Ok(())
}
