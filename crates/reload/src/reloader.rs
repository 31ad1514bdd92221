//! Looks for changed files as each frame begins, and takes them in.

use std::path::Path;

use quadrille_app::{AssetPath, Assets, Game, Late, Reading};
use quadrille_ecs::prelude::*;
use quadrille_files::{Origins, decode_text};

use crate::banner;
use crate::sources::Sources;
use crate::watcher::Watcher;

struct Reloader {
    watcher: Watcher,
    sources: Sources,
    /// The simulation's files that have changed, and could not be taken in.
    refused: Set<AssetPath>,
    /// Those that have changed, and wait for a replay or a match to end.
    due: Set<AssetPath>,
    /// The origins whose files have been looked for, by their serials.
    origins: Set<u64>,
}

/// Has a game take in changes to its files, from the next level that it spawns on.
pub fn watch(game: &mut Game) -> Result {
    game.add_late_systems(Late::Draw, banner::draw.named("quadrille:reload_problems"))?;
    game.assets().prefer_disk();
    game.assets().take_readings();
    Origins::track(game.world_mut());
    let mut reloader = Reloader {
        watcher: Watcher::new(),
        sources: Sources::default(),
        refused: Set::new(),
        due: Set::new(),
        origins: Set::new(),
    };
    game.add_frame_hook(move |game| reloader.poll(game));
    Ok(())
}

/// Logs a problem when it is new.
fn report(assets: &Assets, subject: &str, outcome: Result<(), String>) {
    if assets.set_reload_problem(subject, outcome.as_ref().err().map(String::as_str))
        && let Err(problem) = outcome
    {
        tracing::error!("{problem}");
    }
}

impl Reloader {
    /// Takes in what the game has read.
    fn catch_up(&mut self, assets: &Assets) {
        for (path, reading) in assets.take_readings() {
            match reading {
                Reading::Opened(file, stamp) => self.watcher.add(path, file, stamp),
                Reading::Simulated(bytes) => drop(self.sources.bytes.insert(path, bytes)),
                Reading::Level(name) => drop(self.sources.levels.insert(path, name)),
            }
        }
    }

    fn poll(&mut self, game: &mut Game) {
        let assets = game.assets().clone();
        let now = game.platform().now();
        self.catch_up(&assets);
        if !self.watcher.is_due(now) {
            return;
        }
        // Any change to the world would part it from the replay, or from the other players'.
        let may_change = !game.is_replaying() && !game.is_in_match();
        if may_change {
            self.learn_levels(game);
        }
        let changed = self.watcher.look(now, &assets);
        for path in changed {
            if assets.is_in_use(path) {
                let outcome = assets.reload(path).map_err(|error| error.to_string());
                if outcome.is_ok() {
                    tracing::info!("reloaded {path}");
                    assets.count_reload();
                }
                report(&assets, &format!("asset {path}"), outcome);
            }
            if self.sources.bytes.contains_key(&path) && self.due.insert(path) && !may_change {
                tracing::warn!("{path} is not reloaded during a replay or a network match");
            }
            // It may be what a refused file was waiting for.
            self.due.extend(&self.refused);
        }
        if may_change && !self.due.is_empty() {
            let due = Vec::from_iter(std::mem::take(&mut self.due));
            self.take_in(game, due);
        }
    }

    /// A level that the game read by itself, or that the editor has saved under a new name, was never
    /// read through the game's files. Its name may also be no file's, if the game parsed it from memory.
    fn learn_levels(&mut self, game: &Game) {
        for origin in Origins::of(game.world()) {
            let (level, file) = (origin.level(), Path::new(origin.level().name()));
            let is_known = self.sources.levels.values().any(|it| it == level.name());
            if is_known || !self.origins.insert(origin.serial()) {
                continue;
            }
            let (path, stamp) = (game.assets().path_of(file), Reading::stamp(file));
            let Some(bytes) = stamp.and_then(|_| game.platform().read(file).ok()) else {
                continue;
            };
            let is_its_text = decode_text("", &bytes).is_ok_and(|text| text == level.text());
            if is_its_text && path.folder() == level.folder() {
                self.sources.bytes.insert(path, bytes.into());
                self.sources.levels.insert(path, level.name().to_owned());
                self.watcher.add(path, file.to_owned(), stamp);
            }
        }
    }

    /// Some files only make sense together, and a broken one must not hold up the rest.
    fn take_in(&mut self, game: &mut Game, paths: Vec<AssetPath>) {
        if paths.len() == 1 || !self.attempt(game, &paths, false) {
            for path in paths {
                self.attempt(game, &[path], true);
            }
        }
    }

    fn attempt(&mut self, game: &mut Game, paths: &[AssetPath], is_last: bool) -> bool {
        let (outcome, assets) = (self.sources.update(game, paths), game.assets());
        // Only files that are new to it count, as it keeps the others' bytes until they are taken in.
        for (path, reading) in assets.take_readings() {
            match reading {
                Reading::Opened(file, stamp) => self.watcher.add(path, file, stamp),
                Reading::Simulated(bytes) if outcome.is_ok() => {
                    self.sources.bytes.entry(path).or_insert(bytes);
                }
                _ => {}
            }
        }
        if let Ok(changes @ 1..) = outcome {
            let names = Vec::from_iter(paths.iter().map(|path| path.as_str())).join(", ");
            let noun = if changes == 1 { "change" } else { "changes" };
            tracing::info!("reloaded {names}: {changes} {noun}");
            assets.count_reload();
        }
        let outcome = outcome.map(drop).map_err(|error| error.to_string());
        for path in paths.iter().filter(|_| outcome.is_ok() || is_last) {
            match outcome {
                Ok(()) => self.refused.remove(path),
                Err(_) => self.refused.insert(*path),
            };
            report(assets, &format!("source {path}"), outcome.clone());
        }
        outcome.is_ok()
    }
}
