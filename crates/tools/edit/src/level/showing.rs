//! Makes the world show the files' texts as they are with their edits: anew in edit mode, and by a
//! reload during play.
//!
//! Afterwards each origin is pointed back at its file's anchor, as if the edits had been made in this very
//! world. Hot reload then sees only what the disk has changed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use quadrille_content::{Merge, Origin, Origins, Prefer, reload_level, remove_first_level};
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_formats::spelling::quoted;
use quadrille_level::{Level, Prefabs, add_prefabs, have_same_text, sections_of};
use quadrille_revise::{
    LevelEntityRef, SetAside, find_entities, prefab_alone, spawn_leniently, with_prefab,
    without_marks,
};
use quadrille_runtime::{Files, Game};

use super::drafts::placed_at;
use super::saving::is_same_file;
use super::{File, Levels, OpenPrefab, UNSAVED, Version, empty_level};
use crate::hold::hold_before_start;
use crate::timeline::EditTracker;

/// How many maps and sheets that cannot be read are listed.
const MOST_UNREAD: usize = 16;

/// The files as they are on the other side of a rewrite.
pub(crate) struct Documents(Vec<File>, Option<usize>, Option<OpenPrefab>);

/// The files' texts, while a rewrite changes them.
pub(crate) struct Rewrite<'a> {
    levels: &'a mut Levels,
    pub texts: Vec<Level>,
}

impl Rewrite<'_> {
    /// The file of the level, or of the prefab that is shown in its place.
    pub fn shown(&mut self, world: &World) -> usize {
        self.levels.main(world)
    }

    /// The file at this path, or with `None` the main level.
    pub fn file_at(&mut self, game: &mut Game, path: Option<&Path>) -> Result<usize> {
        let Some(path) = path else {
            return Ok(self.levels.main_level(game.world()));
        };
        self.levels.file_at(path).map(Ok).unwrap_or_else(|| {
            let file = File::read(game, Some(path))?;
            self.texts.push(file.base.clone());
            self.levels.files.push(file);
            Ok(self.texts.len() - 1)
        })
    }

    /// The file that gives the world this prefab, and the prefab as a level of one entity.
    pub fn prefab(&self, world: &World, name: &str) -> Result<(usize, Level)> {
        let names = Origins::of(world).iter().map(|it| it.level().name());
        let in_world = names.filter_map(|name| self.levels.file_named(name));
        let files = (0..self.texts.len())
            .chain(self.levels.open)
            .chain(in_world);
        let found = files
            .rev()
            .find_map(|file| Some((file, prefab_alone(&self.texts[file], name)?)));
        let (file, alone) = found
            .ok_or_else(|| format!("no level that can be edited has a prefab {}", quoted(name)))?;
        Ok((file, alone?))
    }

    /// What a save would write in each level's file.
    pub fn saved_texts(&self) -> Result<Vec<String>> {
        let mut texts = self.texts.clone();
        if let Some(OpenPrefab { name, file, owner }) = &self.levels.open_prefab {
            texts[*owner] =
                with_prefab(&texts[*owner], name, Some(&without_marks(&texts[*file])?))?;
        }
        let levels = texts
            .iter()
            .zip(&self.levels.files)
            .filter(|it| !it.1.is_prefab);
        levels
            .map(|it| Ok(without_marks(it.0)?.text().to_owned()))
            .collect()
    }

    /// Writes the open prefab, if there is one, into its file, and goes back to the level.
    pub fn close_prefab(&mut self) -> Result {
        if let Some(OpenPrefab { name, file, owner }) = self.levels.open_prefab.take() {
            let alone = without_marks(&self.texts[file])?;
            self.texts[owner] = with_prefab(&self.texts[owner], &name, Some(&alone))?;
        }
        Ok(())
    }

    pub fn open_prefab(&mut self, world: &World, name: &str) -> Result {
        self.levels.open = Some(self.levels.main_level(world));
        self.close_prefab()?;
        let (owner, alone) = self.prefab(world, name)?;
        let file = self.levels.file_named(alone.name()).unwrap_or_else(|| {
            let file = File::new(alone.clone(), Prefabs::of(world), None);
            self.levels.files.push(File {
                is_prefab: true,
                ..file
            });
            self.texts.push(alone.clone());
            self.texts.len() - 1
        });
        self.texts[file] = alone;
        self.levels.open_prefab = Some(OpenPrefab {
            name: name.to_owned(),
            file,
            owner,
        });
        Ok(())
    }
}

impl File {
    /// A level that is not on the disk is empty, and is made by its first save.
    fn read(game: &mut Game, path: Option<&Path>) -> Result<File> {
        let prefabs = Prefabs::of(game.world());
        let Some(path) = path else {
            return Ok(File::new(empty_level(UNSAVED), prefabs, None));
        };
        let (name, in_game) = (path.display().to_string(), game.assets().path_of(path));
        game.assets().reload_log().note_opened(in_game, path);
        let bytes = match game.platform().read(path) {
            Err(_) if !path.exists() => {
                let file = File::new(
                    empty_level(&name).at_path(in_game),
                    prefabs,
                    Some(path.into()),
                );
                return Ok(File { disk: None, ..file });
            }
            bytes => bytes?,
        };
        let level = game.with_files(|_, files| files.level_of(in_game, &name, bytes.into()))?;
        Ok(File::new(level, prefabs, Some(path.into())))
    }

    /// Whether the disk now has another text for it that can be read.
    fn is_outdated(&self, game: &Game) -> bool {
        self.path
            .as_ref()
            .zip(self.disk.as_ref())
            .is_some_and(|(path, disk)| {
                let level = game
                    .platform()
                    .read(path)
                    .and_then(|it| Level::parse("", it));
                level.is_ok_and(|level| !have_same_text(&level, disk))
                    && !game.is_imported_file(path)
            })
    }

    /// Starts again from this text.
    fn reset(&mut self, level: Level) {
        let prefabs = self.versions[self.anchor].prefabs.clone();
        self.base = level.clone();
        self.versions = vec![Version {
            level,
            prefabs,
            members: None,
        }];
        (self.anchor, self.last_saved) = (0, 0);
    }
}

impl Levels {
    pub(super) fn file_at(&self, path: &Path) -> Option<usize> {
        let is_there = |file: &File| file.path.as_ref().is_some_and(|it| is_same_file(it, path));
        self.files.iter().position(is_there)
    }

    /// The same files as the disk has them, with this one open.
    pub fn opening(&self, game: &mut Game, path: Option<&Path>) -> Result<Levels> {
        let mut levels = Levels::default();
        for mut file in self.files.iter().cloned() {
            if let Some(mut disk) = file.disk.clone() {
                if file.is_outdated(game)
                    && let Ok(now) = File::read(game, file.path.as_deref())
                {
                    (disk, file.disk) = (now.base, now.disk);
                }
                file.reset(disk);
                levels.files.push(file);
            }
        }
        let (file, known) = (
            File::read(game, path)?,
            path.and_then(|it| levels.file_at(it)),
        );
        match known {
            Some(place) => levels.files[place].reset(file.base.clone()),
            None => levels.files.push(file.clone()),
        }
        let open = known.unwrap_or(levels.files.len() - 1);
        (levels.files[open].disk, levels.open) = (file.disk, Some(open));
        Ok(levels)
    }

    /// Has edit mode show the level that it last did, or else the one that is being played.
    pub fn choose_level(&mut self, world: &World) {
        self.open = self.open.or_else(|| Some(self.main(world)));
    }

    pub fn open_prefab(&self) -> Option<&str> {
        Some(&self.open_prefab.as_ref()?.name)
    }

    /// The one top entity of the open prefab.
    pub fn prefab_root(&self, world: &World) -> Option<Entity> {
        self.open_prefab.as_ref()?;
        *Origins::of(world).last()?.entities().first()?
    }

    /// The file that edit mode shows.
    fn shown(&self) -> Option<usize> {
        self.open_prefab.as_ref().map(|it| it.file).or(self.open)
    }

    /// What has been set aside in that file.
    pub fn faults(&self) -> &[SetAside] {
        self.shown().map_or(&[], |file| &self.files[file].faults)
    }

    /// Whether the disk has another text for the open level, or with `or_others` for any file.
    pub fn is_outdated(&self, game: &Game, or_others: bool) -> bool {
        let mut files = self.files.iter().enumerate();
        files.any(|(place, file)| (or_others || self.open == Some(place)) && file.is_outdated(game))
    }

    /// Whether hot reload must wait, since it compares the disk's texts with the origins'.
    pub fn is_rewritten(&self) -> bool {
        self.open_prefab.is_some() || self.files.iter().any(File::is_rewritten)
    }

    /// The files that have prefabs, or could be given some.
    pub fn prefab_files(world: &World) -> Vec<PathBuf> {
        let levels = Origins::of(world).iter().map(|it| it.level());
        let levels =
            levels.filter(|it| sections_of(it).prefabs.is_some() && Path::new(it.name()).is_file());
        levels.map(|it| it.name().into()).collect()
    }

    pub fn documents(&self) -> Documents {
        Documents(self.files.clone(), self.open, self.open_prefab.clone())
    }

    /// Crosses a rewrite. Where each file is, and what the disk has, stays.
    pub fn swap_documents(&mut self, Documents(files, open, prefab): &mut Documents) {
        files.extend(self.files.iter().skip(files.len()).cloned());
        for (other, file) in files.iter_mut().zip(&self.files) {
            (other.path, other.disk) = (file.path.clone(), file.disk.clone());
        }
        std::mem::swap(files, &mut self.files);
        std::mem::swap(prefab, &mut self.open_prefab);
        (self.open, *open) = (open.or(self.open), self.open);
    }

    /// Makes the texts that `change` leaves the start of each file's later edits, and returns them.
    pub fn rewrite(
        &mut self,
        game: &mut Game,
        revised: &[Version],
        change: impl FnOnce(&mut Rewrite, &mut Game) -> Result,
    ) -> Result<Vec<Version>> {
        let placed = |(version, file): (&Version, &File)| match &file.path {
            Some(path) => placed_at(&version.level, &version.prefabs, game, path),
            None => Ok(version.level.clone()),
        };
        let texts = revised
            .iter()
            .zip(&self.files)
            .map(placed)
            .collect::<Result<_>>()?;
        let mut rewrite = Rewrite {
            levels: self,
            texts,
        };
        change(&mut rewrite, game)?;
        for (text, file) in rewrite.texts.into_iter().zip(&mut self.files) {
            file.reset(text);
        }
        Ok(self.bases())
    }

    pub fn bases(&self) -> Vec<Version> {
        self.files.iter().map(|it| it.versions[0].clone()).collect()
    }

    /// Whether play has spawned a level that lacks edits. `is_edited` tells that of a file.
    pub fn has_stale_origins(&mut self, world: &World, is_edited: impl Fn(usize) -> bool) -> bool {
        let mut origins = Origins::of(world)
            .iter()
            .filter(|it| self.fresh.contains(&it.serial()));
        let is_stale = origins.any(|origin| {
            let file = self.file_named(origin.level().name());
            file.is_some_and(|it| is_edited(it) || self.files[it].is_rewritten())
        });
        if !is_stale {
            self.forget_stale_origins();
        }
        is_stale
    }

    pub fn forget_stale_origins(&mut self) {
        self.fresh.clear();
    }

    /// Points each origin at the text that its entities amount to now, for a reload to start from.
    pub fn describe_world(&mut self, game: &mut Game, revised: &[Version]) {
        let mut origins = Origins::of(game.world()).to_vec();
        for origin in origins
            .iter_mut()
            .filter(|it| !self.fresh.contains(&it.serial()))
        {
            if let Some(&Some(seen)) = self.seen.get(&origin.serial()) {
                *origin = self.repointed(game, origin, seen, &revised[seen.0]);
            }
        }
        Origins::change(game.transients_mut(), |all| *all = origins);
    }

    /// Reloads each of the world's levels from its file's text.
    pub fn reload(&self, world: &mut World, files: &Files, texts: &[Version]) -> Result {
        let mut changes = 0;
        for index in 0..Origins::of(world).len() {
            let origin = Origins::of(world)[index].clone();
            let Some(file) = self.file_named(origin.level().name()) else {
                continue;
            };
            let (old, new) = (origin.level(), &texts[file].level);
            if old.name() != new.name() {
                let renamed = Level::parse(new.name(), old.text())?.in_folder(old.folder());
                let renamed = origin.with(
                    renamed,
                    origin.prefabs().clone(),
                    origin.entities().to_vec(),
                );
                Origins::change(world, |all| all[index] = renamed);
            }
            changes += reload_level(new, world)?;
        }
        if changes > 0 {
            let mut merge = Merge::new(world, Prefer::Content);
            files.update(world, &mut merge)?;
            merge.finish(world);
        }
        Ok(())
    }

    /// Puts the game back before its start, with the open level in place of its first. If the texts are
    /// the files' bases, what is wrong with that level is set aside.
    pub fn stage(&mut self, game: &mut Game, texts: &mut [Version], are_bases: bool) -> Result {
        game.return_to_setup()?;
        hold_before_start(game);
        game.with_files(|world, files| {
            remove_first_level(world)?;
            self.reload(world, files, texts)?;
            let (level, shown) = self.open.zip(self.shown()).ok_or("no level is open")?;
            let is_shown = |it: &Origin| self.file_named(it.level().name()) == Some(shown);
            if level != shown {
                world.insert_resource(add_prefabs(
                    &texts[level].level,
                    world,
                    &Prefabs::of(world),
                )?);
            }
            match Origins::of(world).iter().position(is_shown) {
                // It is a part of the set-up. New entities go in the last level.
                Some(index) => Origins::change(world, |all| all[index..].rotate_left(1)),
                None if are_bases => {
                    let (level, faults) = spawn_leniently(&texts[shown].level, world)?;
                    self.files[shown].reset(level.clone());
                    (texts[shown].level, self.files[shown].faults) = (level, faults);
                }
                None => {
                    let spawned = texts[shown].level.spawn(world)?;
                    find_entities(
                        &mut self.files[shown].faults,
                        &texts[shown].level,
                        world,
                        &spawned,
                    )?;
                }
            }
            self.unread.clear();
            while let Err(error) = files.import(world).map_err(|it: Error| it.to_string())
                && !self.unread.contains(&error)
                && self.unread.len() < MOST_UNREAD
            {
                self.unread.push(error);
            }
            Ok(())
        })
    }

    /// Points each origin, which has its file's text in `texts`, back at the file's anchor. The entities
    /// that the anchor lacks are known by handles.
    pub fn anchor(
        &mut self,
        game: &mut Game,
        texts: &[Version],
        are_bases: bool,
        tracker: &mut EditTracker,
    ) {
        (self.seen, self.members_by_handle, self.fresh) = Default::default();
        (self.first, self.prefabs) = (Vec::new(), Some(Prefabs::of(game.world())));
        if are_bases {
            let latest = Prefabs::of(game.world());
            for version in self.files.iter_mut().map(|it| &mut it.versions[0]) {
                version.prefabs = latest.or(&version.prefabs);
            }
        }
        let mut origins = Origins::of(game.world()).to_vec();
        for origin in &mut origins {
            let Some(place) = self.file_named(origin.level().name()) else {
                continue;
            };
            let (file, text) = (&self.files[place], &texts[place]);
            let members = (origin.entities().iter().zip(0..))
                .filter_map(|(entity, place)| Some((text.member(place)?, (*entity)?)));
            let (mut known, anchor) = (HashMap::from_iter(members), &file.versions[file.anchor]);
            let anchored = origin.with(
                anchor.level.clone(),
                anchor.prefabs.clone(),
                anchor.take_entities(&mut known),
            );
            for (member, entity) in known {
                let handle = tracker.new_handle(entity);
                self.members_by_handle.insert(handle, (place, member));
                let class = self.classes.in_origin(game.world(), origin, entity);
                self.classes
                    .by_handle
                    .extend(class.map(|class| (handle, class)));
            }
            self.seen
                .insert(anchored.serial(), Some((place, file.anchor)));
            *origin = anchored;
        }
        Origins::change(game.transients_mut(), |all| *all = origins);
    }
}

impl Version {
    /// Where an entity that an edit names is in this text.
    pub fn place_of(&self, member: &LevelEntityRef) -> Option<usize> {
        match (&self.members, member) {
            (Some(members), _) => members.iter().position(|it| it.as_ref() == Some(member)),
            (None, &LevelEntityRef::Written(place)) => Some(place as usize),
            (None, _) => None,
        }
    }
}
