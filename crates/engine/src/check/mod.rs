//! Checks the files that a game needs: those that its world and its code name, and then those of
//! each level or map among them.

pub(crate) mod description;
pub(crate) mod in_code;
mod kinds;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use quadrille_content::recorded_files;
use quadrille_ecs::{Entity, Error, Map, Parent, Result, Set, Snapshot, Without, World};
use quadrille_formats::asset_path::AssetPath;
use quadrille_level::{Level, named_files, prefab_names, spawn_copy};
use quadrille_runtime::{Files, Game, Persistent};
use tracing::subscriber::{NoSubscriber, with_default};

/// Starts a game, and checks the files of its world and its code. Returns how many there are.
/// `name` is what messages call the world.
pub(crate) fn check_game(name: &str, game: &mut Game) -> Result<usize> {
    #[cfg(all(feature = "audio", not(target_family = "wasm")))]
    quadrille_audio::Microphone::default().connect(game)?;
    game.start()?;
    let in_code = in_code::files(game);
    check(name, game, in_code)
}

/// Checks the files of a world alone, and returns how many there are. Sounds are checked only if a
/// `Microphone` is connected.
pub(crate) fn check_world(name: &str, game: &mut Game) -> Result<usize> {
    check(name, game, BTreeMap::new())
}

fn check(name: &str, game: &mut Game, in_code: BTreeMap<AssetPath, String>) -> Result<usize> {
    let mut walk = Walk::default();
    // A bad file is reported with the place that names it, so the loaders need not log it too.
    with_default(NoSubscriber::new(), || walk.run(name, game, in_code))?;
    for (feature, paths) in &walk.undecoded {
        let others = match paths.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        tracing::warn!(
            "this build cannot decode {}{others}, so the check sees only that the file is there\n  \
             help: add \"{feature}\" to the features of `quadrille` in Cargo.toml",
            paths[0]
        );
    }
    match walk.problems.is_empty() {
        true => Ok(walk.seen.len()),
        false => Err(Error::new(walk.problems.join("\n"))),
    }
}

/// A level that something names, and that is yet to be spawned.
struct NamedLevel {
    level: Level,
    /// Where it is named.
    place: String,
    /// The index in [`Walk::worlds`] of the world that names it.
    world: usize,
}

#[derive(Default)]
struct Walk {
    seen: BTreeSet<AssetPath>,
    bad: BTreeSet<AssetPath>,
    waiting: VecDeque<NamedLevel>,
    /// The first world, and the world after each level that has been spawned.
    worlds: Vec<Snapshot>,
    problems: Vec<String>,
    /// What the game has said is wrong so far. It says the same again for each later level.
    known_problems: Set<String>,
    /// The files that this build cannot decode, by the feature that it lacks.
    undecoded: Map<&'static str, Vec<AssetPath>>,
}

impl Walk {
    fn run(&mut self, name: &str, game: &mut Game, in_code: BTreeMap<AssetPath, String>) -> Result {
        game.check().map_err(|error| error.context(name))?;
        self.visit_world(name, game)?;
        self.visit_files(game, in_code);
        let mut failed = Vec::new();
        loop {
            while let Some(named) = self.waiting.pop_front() {
                match self.spawn(game, &named.level, named.world) {
                    Ok(()) => self.visit_level(game, &named.level),
                    Err(error) => failed.push((named, error)),
                }
            }
            // Only the code knows the order of its levels, and one may need another's prefabs.
            let fits = |(named, _): &(NamedLevel, _)| {
                (0..self.worlds.len()).any(|world| self.spawn(game, &named.level, world).is_ok())
            };
            match failed.iter().position(fits) {
                Some(index) => self.visit_level(game, &failed.remove(index).0.level),
                None => break,
            }
        }
        let describe = |(named, error): (NamedLevel, _)| format!("{}: {error}", named.place);
        self.problems.extend(failed.into_iter().map(describe));
        game.world_mut().restore(&self.worlds[0]);
        Ok(())
    }

    /// Puts a level into one of the worlds so far, as `Scenes::switch` would, or else as
    /// `Scenes::load` would. The error is that of the switch.
    fn spawn(&self, game: &mut Game, level: &Level, world: usize) -> Result {
        let before = &self.worlds[world];
        game.with_files(|world, files| {
            let spawn = |world: &mut World| files.spawn(world, |it| level.spawn(it)).map(drop);
            world.restore(before);
            let old = world.query_filtered::<Entity, (Without<Parent>, Without<Persistent>)>();
            for entity in Vec::from_iter(old) {
                // It may have gone already, along with another.
                _ = world.despawn(entity);
            }
            spawn(world).or_else(|error| {
                world.restore(before);
                spawn(world).map_err(|_| error)
            })
        })
    }

    fn visit_level(&mut self, game: &mut Game, level: &Level) {
        if let Err(error) = game.check() {
            self.problems.push(format!("{}: {error}", level.name()));
        }
        // The game's `Draw` systems may fail for want of what its code would have added.
        _ = self.visit_world(level.name(), game);
    }

    fn visit_world(&mut self, name: &str, game: &mut Game) -> Result {
        self.worlds.push(game.world_mut().snapshot());
        let named = named_files(game.world());
        let places = (named.iter()).map(|(&path, place)| (path, format!("{name}: {place}")));
        self.visit_files(game, places);
        if named.keys().any(|path| self.bad.contains(path)) {
            self.known_problems.extend(game.problems());
            return Ok(());
        }
        // Only the code that uses a file knows which type it must be. Drawing finds mistakes such
        // as a sound used as a sprite.
        if !named.is_empty() {
            game.draw_still().and_then(|_| game.check())?;
        }
        self.add_new_problems(name, game.problems());
        if !named.is_empty() {
            self.visit_prefabs(name, game);
        }
        Ok(())
    }

    /// Spawns each prefab in turn, to find its further problems. One that cannot be spawned alone
    /// is skipped, as it is a part of others.
    fn visit_prefabs(&mut self, name: &str, game: &mut Game) {
        let level = game.world_mut().snapshot();
        for prefab in prefab_names(game.world()) {
            let Ok((copy, _)) = spawn_copy(game.world_mut(), &prefab, false) else {
                continue;
            };
            // The name is used only in messages, so it does not matter if it is taken.
            _ = game.world_mut().set_name(copy, &prefab);
            let imported = game.with_files(|world, files| files.import(world));
            // A refusal means nothing here, as each copy may be given what the prefab lacks.
            _ = game.check();
            let problems = imported.err().map(|error| error.to_string()).into_iter();
            let place = format!("{name}: prefab `{prefab}`");
            self.add_new_problems(&place, problems.chain(game.problems()));
            game.world_mut().restore(&level);
        }
    }

    fn add_new_problems(&mut self, place: &str, problems: impl IntoIterator<Item = String>) {
        for problem in problems {
            if self.known_problems.insert(problem.clone()) {
                self.problems.push(format!("{place}: {problem}"));
            }
        }
    }

    /// Checks those of the files that are new, each of which comes with the place that names it.
    fn visit_files(
        &mut self,
        game: &mut Game,
        named: impl IntoIterator<Item = (AssetPath, String)>,
    ) {
        game.with_files(|world, files| {
            let spawned = spawned_files(world);
            for (path, place) in named {
                if !self.seen.insert(path) || spawned.contains(&path) {
                    continue;
                }
                match self.visit_file(path, world, files) {
                    Ok(None) => {}
                    Ok(Some(level)) => self.waiting.push_back(NamedLevel {
                        level,
                        place,
                        world: self.worlds.len() - 1,
                    }),
                    Err(error) => {
                        self.bad.insert(path);
                        self.problems.push(format!("{place}: {error}"));
                    }
                }
            }
        });
    }

    /// Returns the file as a level if it is one. A file of no known format only has to be there.
    fn visit_file(
        &mut self,
        path: AssetPath,
        world: &World,
        files: &Files,
    ) -> Result<Option<Level>> {
        if let Some(checked) = files.check(path, &files.name(path), &files.read(path)?) {
            return checked.map(|_| None);
        }
        if let Some(feature) = kinds::feature_for(path) {
            self.undecoded.entry(feature).or_default().push(path);
        }
        kinds::as_level(path, world, files)
    }
}

/// The levels and maps that are in the world already, and so have been read.
fn spawned_files(world: &World) -> BTreeSet<AssetPath> {
    let levels = recorded_files(world).map(AssetPath::new);
    #[cfg(feature = "import")]
    let imports = world.query_ref::<&quadrille_import::Import, ()>();
    #[cfg(feature = "import")]
    let levels = levels.chain(imports.into_iter().map(|import| import.file));
    levels.collect()
}
