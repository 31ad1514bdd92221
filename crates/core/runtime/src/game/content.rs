//! Updates a loaded save with the current release's levels, prefabs, maps and sheets. The merge
//! itself is in `quadrille_content`. This module supplies the files.

use std::path::Path;

use quadrille_content::{ContentSources, Merge, Prefer, Release, update_levels};
use quadrille_ecs::{Result, Save, Set};
use quadrille_formats::asset_path::AssetPath;
use quadrille_level::Location;

use super::Game;
use crate::io::TickIo;
use crate::scenes::InScene;

/// Content.
impl Game {
    /// Names the level that a new game starts from, whose prefabs a load takes even if this run
    /// never spawns it. A level that is spawned after this is not a part of every game's set-up.
    pub fn set_first_level(&mut self, path: Option<&Path>) -> Result {
        let in_game = |path: &Path| match path.to_str().filter(|_| path.is_relative()) {
            Some(path) => AssetPath::new(path),
            None => self.files.assets.path_of(path),
        };
        let location = path.map(|path| Location::File(in_game(path).to_string()));
        (self.world.resource_mut::<Release>()?).set_first_level(location);
        Ok(())
    }

    /// The second half of a [`load`](Self::load) of `save`: merges today's content into each world.
    /// A piece of it that cannot be read stays as it was saved, with a logged warning.
    pub fn update_content(&mut self, save: &Save) -> Result {
        if !self.files.io.is_in_tick() {
            self.refuse_in_match("be loaded")?;
            self.begin_external_change();
        }
        // A replay holds the game as the load left it, and so needs none of these files.
        let io = TickIo::default();
        let files = self.files.reader(&io);
        let (world, defaults) = (&mut self.world, self.defaults.as_ref());
        let scenes = Set::from_iter(world.query::<&InScene>().into_iter().map(|it| &*it.0));
        let scenes = scenes
            .into_iter()
            .map(|name| AssetPath::new(name).to_string());
        let in_game = |path: AssetPath| Location::File(path.to_string());
        let sources = ContentSources {
            scenes: scenes.map(Location::File).collect(),
            read: &|location| files.level_at(location),
            level_files: &|| files.with_prefabs().into_iter().map(in_game).collect(),
            at_start: &|kind| defaults?.value(kind),
        };

        let mut merge = Merge::new(world, Prefer::Play);
        update_levels(world, save, &mut merge, &sources)?;
        files.update(world, &mut merge)?;
        if merge.finish(world) > 0 {
            // New entities may ask for maps and sheets of their own.
            let merge = Merge::new(world, Prefer::Play);
            merge.tolerate(files.import(world))?;
        }
        (self.sides.iter_mut()).try_for_each(|side| side.game.update_content(save))
    }
}
