//! Keeps unsaved edits on the disk as they are made, so that they outlast a kill or a power cut.
//!
//! Each editor has a journal in the game's save folder, and holds a lock on a file beside it. A journal
//! whose lock is free was left by one that did not end in order.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use quadrille_ecs::value::checksum;
use quadrille_ecs::{Error, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::atomic::write_atomically;
use quadrille_formats::text::read_text;
use quadrille_level::{Level, Prefabs};
use quadrille_revise::relocated;
use quadrille_runtime::Game;
use serde::{Deserialize, Serialize};

use crate::edit::Editing;
use crate::level::UnsavedText;

#[derive(Deserialize, Serialize)]
struct Contents {
    /// Games of one title, such as `quadrille run level.json`, share a save folder.
    game_folder: PathBuf,
    /// The level that was open.
    level: Option<PathBuf>,
    files: Vec<UnsavedText>,
}

fn folder_of(game: &Game) -> Result<PathBuf> {
    Ok(game.save_folder()?.path().join("journals"))
}

fn game_folder(game: &Game) -> PathBuf {
    let folder = game
        .assets()
        .folder()
        .unwrap_or_else(|| game.platform().game_folder());
    Path::new(".")
        .join(&folder)
        .canonicalize()
        .unwrap_or(folder)
}

/// A journal, and the lock that says that it is in use.
struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Claim {
    fn take(path: PathBuf) -> Result<Claim> {
        let lock = File::create(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Claim { path, _lock: lock })
    }

    fn remove(self) {
        let Claim { path, _lock: lock } = self;
        _ = fs::remove_file(&path);
        drop(lock);
        _ = fs::remove_file(path.with_extension("lock"));
    }
}

/// The journal of one [`Editing`].
#[derive(Default)]
pub struct EditJournal {
    claim: Option<Claim>,
    /// The [revision](Editing::revision) that was last written.
    revision: u64,
    writing: Option<JoinHandle<Result>>,
}

impl EditJournal {
    /// Brings it up to date on another thread, once a step has ended. Call it in each frame.
    ///
    /// # Errors
    ///
    /// If it, or the write before, could not be written.
    pub fn keep(&mut self, editing: &Editing, game: &Game) -> Result {
        if self.writing.as_ref().is_some_and(|it| !it.is_finished()) {
            return Ok(());
        }
        let context = |error: Error| error.context("unsaved edits are not kept safe");
        self.wait().map_err(context)?;
        if editing.is_in_step()
            || std::mem::replace(&mut self.revision, editing.revision()) == editing.revision()
        {
            return Ok(());
        }
        match editing.is_unsaved() {
            true => self.write(editing, game).map_err(context),
            false => self.discard(),
        }
    }

    fn write(&mut self, editing: &Editing, game: &Game) -> Result {
        let claim = match self.claim.take() {
            Some(claim) => claim,
            None => {
                let (folder, now) = (
                    folder_of(game)?,
                    SystemTime::UNIX_EPOCH.elapsed()?.as_nanos(),
                );
                fs::create_dir_all(&folder)?;
                Claim::take(folder.join(format!("{now}-{}.json", std::process::id())))?
            }
        };
        let (path, texts) = (
            self.claim.insert(claim).path.clone(),
            editing.unsaved_texts(game),
        );
        let level = editing
            .edited_path(game)
            .map(std::path::absolute)
            .transpose()?;
        let game_folder = game_folder(game);
        let write = move || {
            let contents = Contents {
                game_folder,
                level,
                files: texts()?,
            };
            write_atomically(path, serde_json::to_vec(&contents)?)
        };
        // As much stack as a main thread has.
        self.writing = Some(thread::Builder::new().stack_size(8 << 20).spawn(write)?);
        Ok(())
    }

    /// Waits for the write that is going on, if any.
    pub fn wait(&mut self) -> Result {
        let ended = self.writing.take().map(JoinHandle::join);
        ended.map_or(Ok(()), |it| {
            it.unwrap_or_else(|_| Err("the journal's thread has panicked".into()))
        })
    }

    /// Removes it, as its edits are saved or given up.
    pub fn discard(&mut self) -> Result {
        let written = self.wait();
        self.claim.take().into_iter().for_each(Claim::remove);
        written
    }
}

/// The unsaved edits of an editor that did not end in order.
pub struct LeftEdits {
    claim: Claim,
    contents: Contents,
}

impl LeftEdits {
    /// The latest that this game has.
    pub fn find(game: &Game) -> Option<LeftEdits> {
        let paths = fs::read_dir(folder_of(game).ok()?)
            .ok()?
            .flatten()
            .map(|it| it.path());
        let mut paths =
            Vec::from_iter(paths.filter(|it| it.extension().is_some_and(|it| it == "json")));
        paths.sort();
        paths.into_iter().rev().find_map(|path| {
            let claim = Claim::take(path).ok()?;
            let contents: Contents = serde_json::from_slice(&fs::read(&claim.path).ok()?).ok()?;
            let is_there = contents
                .level
                .as_deref()
                .and_then(Path::parent)
                .is_none_or(Path::exists);
            (is_there && contents.game_folder == game_folder(game))
                .then_some(LeftEdits { claim, contents })
        })
    }

    /// The name of each file, and whether it has changed on the disk since the edits were made.
    pub fn files(&self) -> Vec<(String, bool)> {
        let describe = |file: &UnsavedText| match &file.path {
            None => ("a new level".to_owned(), false),
            Some(path) => {
                let is_json = path.extension().is_some_and(|it| it == "json");
                let now = read_text(path)
                    .ok()
                    .and_then(|it| checksum(it.as_str()).ok());
                (path.display().to_string(), is_json && now != file.made_from)
            }
        };
        self.contents.files.iter().map(describe).collect()
    }

    /// Opens their level with the edits, as one unsaved step that can be undone.
    pub fn restore(&self, editing: &mut Editing, game: &mut Game) -> Result {
        editing.open_level(game, self.contents.level.as_deref())?;
        editing.rewrite(game, "restore unsaved edits", true, |files, game, _| {
            for unsaved in &self.contents.files {
                let file = files.file_at(game, unsaved.path.as_deref())?;
                let (old, prefabs) = (&files.texts[file], Prefabs::of(game.world()));
                let mut text = old.with_text(&*unsaved.text)?;
                if old.folder().as_str() != unsaved.folder {
                    let written =
                        Level::parse(old.name(), &unsaved.text)?.in_folder(&*unsaved.folder);
                    let moved = relocated(&written, &prefabs, game.world(), |it: AssetPath| {
                        it.relative_to(old.folder())
                    })?;
                    text = old.with_text(moved.text())?;
                }
                files.texts[file] = text;
            }
            Ok(())
        })
    }

    /// Removes them from the disk.
    pub fn discard(self) {
        self.claim.remove();
    }
}
