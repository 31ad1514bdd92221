//! Checks for changed files at the start of each frame, and reloads them.

use std::path::Path;

use quadrille_assets::{Assets, FileRead};
use quadrille_content::{Merge, Origins, Prefer, adopt_setup_levels, reload_level};
use quadrille_draw::DrawPlugin;
use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::text::decode_text;
use quadrille_level::{Location, location_of};
use quadrille_runtime::{Game, Phase, Plugin};

use crate::banner;
use crate::sources::SourceFiles;
use crate::watcher::Watcher;

struct Reloader {
    watcher: Watcher,
    sources: SourceFiles,
    /// The simulation's files that have changed, and failed to reload.
    failed: Set<AssetPath>,
    /// Those that have changed, and wait for a replay or a match to end.
    pending: Set<AssetPath>,
    /// The origins whose files have been looked for, by their serials.
    origins: Set<u64>,
}

/// Reloads a game's files when they change.
pub struct ReloadPlugin;

impl Plugin for ReloadPlugin {
    const NAME: &str = "quadrille:reload";

    fn build(self, game: &mut Game) -> Result {
        if game.has_plugin::<DrawPlugin>() {
            game.add_systems(
                Phase::LATE_DRAW,
                banner::draw.named("quadrille:reload_problems"),
            )?;
        }
        game.assets().prefer_disk();
        game.assets().reload_log().take_reads();
        track_levels(game);
        reload_setup(game)?;
        let mut reloader = Reloader {
            watcher: Watcher::new(),
            sources: SourceFiles::default(),
            failed: Set::new(),
            pending: Set::new(),
            origins: Set::new(),
        };
        game.add_frame_hook(move |game| {
            reloader.poll(game);
            Ok(())
        });
        Ok(())
    }
}

/// Has the game track where each entity of a level came from, which reloading and saving edits need.
/// It covers the files of the set-up and all later levels, and keeps their text in memory.
pub fn track_levels(game: &mut Game) {
    game.keep_in_snapshots::<Origins>();
    let assets = game.assets().clone();
    let name_of = |path| match assets.locate(path) {
        file if file.is_file() => file.display().to_string(),
        _ => assets.disk().name(path),
    };
    adopt_setup_levels(game.transients_mut(), &name_of);
}

/// Reads the set-up's levels again. They were spawned before their files were watched, and perhaps from
/// embedded copies that are older than the disk's.
fn reload_setup(game: &mut Game) -> Result {
    game.with_files(|world, files| {
        for origin in Origins::of(world).to_vec() {
            if let Location::File(path) = location_of(origin.level()) {
                let (path, name) = (AssetPath::new(path), origin.level().name());
                reload_level(&files.level_of(path, name, files.read(path)?)?, world)?;
            }
        }
        if Origins::of(world)
            .iter()
            .any(|it| !it.entities().is_empty())
        {
            let mut merge = Merge::new(world, Prefer::Content);
            files.update(world, &mut merge)?;
            merge.finish(world);
        }
        Ok(())
    })
}

/// Logs a problem when it is new.
fn report(assets: &Assets, subject: &str, outcome: Result<(), String>) {
    if assets
        .reload_log()
        .set_problem(subject, outcome.as_ref().err().map(String::as_str))
        && let Err(problem) = outcome
    {
        tracing::error!("{problem}");
    }
}

impl Reloader {
    /// Starts tracking the files that the game has read since the last call.
    fn track_readings(&mut self, assets: &Assets) {
        for (path, reading) in assets.reload_log().take_reads() {
            match reading {
                FileRead::Opened(file, stamp) => self.watcher.add(path, file, stamp),
                FileRead::Simulated(bytes) => drop(self.sources.bytes.insert(path, bytes)),
                FileRead::Level(name) => drop(self.sources.levels.insert(path, name)),
            }
        }
    }

    fn poll(&mut self, game: &mut Game) {
        let assets = game.assets().clone();
        let now = game.platform().now();
        self.track_readings(&assets);
        if !self.watcher.is_due(now) {
            return;
        }
        // Any change to the world would make it diverge from the replay, or from the other players.
        let may_change = !game.is_replaying() && !game.is_in_match();
        let is_paused = assets.reload_log().is_paused();
        if may_change && !is_paused {
            self.discover_levels(game);
        }
        let changed = self.watcher.scan(now, &assets);
        for path in changed {
            if assets.is_in_use(path) {
                let outcome = assets.reload(path).map_err(|error| error.to_string());
                if outcome.is_ok() {
                    tracing::info!("reloaded {path}");
                    assets.reload_log().count_reload();
                }
                report(&assets, &format!("asset {path}"), outcome);
            }
            if self.sources.bytes.contains_key(&path) && self.pending.insert(path) && !may_change {
                tracing::warn!("{path} is not reloaded during a replay or a network match");
            }
            // This change may fix a file that failed earlier.
            self.pending.extend(&self.failed);
        }
        if may_change && !is_paused && !self.pending.is_empty() {
            let pending = Vec::from_iter(std::mem::take(&mut self.pending));
            self.apply_changes(game, pending);
        }
    }

    /// Finds levels that were not read through the game's files: those that the game read by
    /// itself, or that the editor saved under a new name. A level parsed from memory may have a
    /// name that is not a file's.
    fn discover_levels(&mut self, game: &Game) {
        for origin in Origins::of(game.world()) {
            let (level, file) = (origin.level(), Path::new(origin.level().name()));
            let is_known = self.sources.levels.values().any(|it| it == level.name());
            if is_known || !self.origins.insert(origin.serial()) {
                continue;
            }
            let (path, stamp) = (game.assets().path_of(file), FileRead::stamp(file));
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

    /// Tries the files together, as some only make sense together, and then one by one, so that a
    /// broken one does not hold up the rest.
    fn apply_changes(&mut self, game: &mut Game, paths: Vec<AssetPath>) {
        if paths.len() == 1 || !self.try_apply(game, &paths, false) {
            for path in paths {
                self.try_apply(game, &[path], true);
            }
        }
    }

    fn try_apply(&mut self, game: &mut Game, paths: &[AssetPath], is_last: bool) -> bool {
        let (outcome, assets) = (self.sources.update(game, paths), game.assets());
        // Only add new files: the others keep their old bytes until their changes are applied.
        for (path, reading) in assets.reload_log().take_reads() {
            match reading {
                FileRead::Opened(file, stamp) => self.watcher.add(path, file, stamp),
                FileRead::Simulated(bytes) if outcome.is_ok() => {
                    self.sources.bytes.entry(path).or_insert(bytes);
                }
                _ => {}
            }
        }
        if let Ok(changes @ 1..) = outcome {
            let names = Vec::from_iter(paths.iter().map(|path| path.as_str())).join(", ");
            let noun = if changes == 1 { "change" } else { "changes" };
            tracing::info!("reloaded {names}: {changes} {noun}");
            assets.reload_log().count_reload();
        }
        let outcome = outcome.map(drop).map_err(|error| error.to_string());
        for path in paths.iter().filter(|_| outcome.is_ok() || is_last) {
            match outcome {
                Ok(()) => self.failed.remove(path),
                Err(_) => self.failed.insert(*path),
            };
            report(assets, &format!("source {path}"), outcome.clone());
        }
        outcome.is_ok()
    }
}
