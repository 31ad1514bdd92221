//! Tracks the level files that a game's edits belong to, and their versions across saves, reloads
//! and rewinds.
//!
//! A save always starts from the text as it was first read, and applies every edit that has not
//! been undone. So undoing an edit restores the original text, even after a save.
//!
//! A change to a prefab can renumber the entities of every level, so it is a *rewrite*: each file's edits
//! so far are written into its text, and that is where later ones start. Undoing it brings back the
//! files as they were.
//!
//! An `Origin` is the world's record of one spawned level. A `LevelEntityRef` identifies an entity within a
//! level's file.

mod classes;
mod copies;
mod drafts;
mod recorder;
mod saving;
mod showing;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use quadrille_content::{Origin, Origins, match_level_entities};
use quadrille_ecs::{Entity, World};
use quadrille_formats::text::decode_text;
use quadrille_level::{Level, Prefabs, have_same_text};
use quadrille_runtime::{Game, InScene};

use crate::timeline::{self, Handle};
use quadrille_revise::{LevelEntityRef, SetAside};

pub(crate) use recorder::{FileRevision, RevisionRecorder};
pub use saving::SaveReport;

pub(crate) use drafts::UnsavedText;
pub(crate) use showing::{Documents, Rewrite};

use classes::Classes;
use saving::is_same_file;

#[derive(Clone, Default)]
pub(crate) struct Levels {
    files: Vec<File>,
    /// The level that edit mode shows, and the prefab that it shows alone in its place.
    open: Option<usize>,
    open_prefab: Option<OpenPrefab>,
    /// The origins that play has spawned from the disk, and that may lack unsaved edits.
    fresh: HashSet<u64>,
    pub classes: Classes,
    /// The errors of the maps and sheets that edit mode could not read.
    pub unread: Vec<String>,
    /// For each origin, by its serial number: the indices of its file and of that file's version.
    seen: HashMap<u64, Option<(usize, usize)>>,
    /// The file and the member of each entity that an edit spawned or despawned. An origin knows
    /// only the entities that are in its text.
    members_by_handle: HashMap<Handle, (usize, LevelEntityRef)>,
    /// The latest prefabs, for edits that spawn one that their file does not know. A rewound world
    /// may lack it.
    prefabs: Option<Prefabs>,
    /// The origins from before the first edit or reload, which a rewind can bring back.
    first: Vec<Origin>,
}

/// A prefab that is edited as a level of one entity.
#[derive(Clone)]
struct OpenPrefab {
    name: String,
    file: usize,
    /// The file that it is written in.
    owner: usize,
}

#[derive(Clone)]
struct File {
    /// The name that it was first spawned under.
    first_name: String,
    /// What the disk should hold, if the file is there.
    disk: Option<Level>,
    /// Whether it is only a prefab's text, which is saved as a part of another file.
    is_prefab: bool,
    /// Whether another level has been saved over it, so that it is never written again.
    is_replaced: bool,
    faults: Vec<SetAside>,
    /// The text that revisions apply to.
    base: Level,
    /// `None` for the edits of a game with no level, until they are saved.
    path: Option<PathBuf>,
    /// Each text that the world may have been spawned from.
    versions: Vec<Version>,
    /// The index of the version that the world's origins have. It is the disk's text, except after a rewrite.
    anchor: usize,
    /// The index of the version that the last save wrote, or else of the first.
    last_saved: usize,
}

/// One text of a file.
#[derive(Clone)]
pub(crate) struct Version {
    level: Level,
    prefabs: Prefabs,
    /// The member of the base that each of its entities is. `None` if this version is the base.
    members: Option<Vec<Option<LevelEntityRef>>>,
}

impl Version {
    fn member(&self, place: u32) -> Option<LevelEntityRef> {
        match &self.members {
            Some(members) => members.get(place as usize)?.clone(),
            None => Some(LevelEntityRef::Written(place)),
        }
    }

    /// The entity for each of its places, which is taken out of `known`.
    fn take_entities(&self, known: &mut HashMap<LevelEntityRef, Entity>) -> Vec<Option<Entity>> {
        let ends = known.keys().filter_map(|member| match member {
            LevelEntityRef::Written(place) => Some(place + 1),
            _ => None,
        });
        let count = (self.members.as_ref()).map_or(ends.max().unwrap_or(0), |it| it.len() as u32);
        (0..count)
            .map(|place| known.remove(&self.member(place)?))
            .collect()
    }
}

impl File {
    fn new(level: Level, prefabs: Prefabs, path: Option<PathBuf>) -> File {
        File {
            first_name: level.name().to_owned(),
            disk: path.as_ref().map(|_| level.clone()),
            is_prefab: false,
            is_replaced: false,
            faults: Vec::new(),
            base: level.clone(),
            path,
            versions: vec![Version {
                level,
                prefabs,
                members: None,
            }],
            anchor: 0,
            last_saved: 0,
        }
    }

    /// The last version that has the origin's text and prefabs.
    fn version_of(&self, origin: &Origin) -> Option<usize> {
        let is_its = |it: &Version| {
            have_same_text(&it.level, origin.level()) && it.prefabs == *origin.prefabs()
        };
        self.versions.iter().rposition(is_its)
    }

    fn has_had_name(&self, name: &str) -> bool {
        self.first_name == name || self.versions.iter().any(|it| it.level.name() == name)
    }

    /// Whether the world's origins have a text for it that the disk does not.
    fn is_rewritten(&self) -> bool {
        let anchor = &self.versions[self.anchor].level;
        self.disk
            .as_ref()
            .is_some_and(|disk| !have_same_text(disk, anchor))
    }
}

/// Records that a file was changed from outside, and that the new text is now its base.
pub(crate) struct Reload {
    file: usize,
    /// For each entity that the file held before, its index in the new text.
    places: HashMap<LevelEntityRef, u32>,
}

impl Reload {
    fn translate(&self, member: &mut LevelEntityRef) {
        match (self.places.get(member), &*member) {
            (Some(&place), _) => *member = LevelEntityRef::Written(place),
            (None, LevelEntityRef::Written(_)) => *member = LevelEntityRef::Dead,
            (None, _) => {}
        }
    }

    /// Makes a step's revisions of this file apply to the new base. Saved ones are dropped, as the
    /// base includes them.
    pub fn rebase_revisions(&self, revisions: &mut Vec<FileRevision>, is_saved: bool) {
        revisions.retain(|it| !(is_saved && it.file == self.file));
        for entry in revisions.iter_mut().filter(|it| it.file == self.file) {
            if let Ok(revision) = &mut entry.revision {
                Arc::make_mut(revision).for_each_member(|member| self.translate(member));
            }
        }
    }
}

/// The last level that replaced the others, or else the last one that was added to them.
fn main_origin(world: &World) -> Option<&Origin> {
    let is_added = |origin: &Origin| {
        let mut entities = origin.entities().iter().flatten();
        entities
            .find(|&&it| world.contains(it))
            .is_some_and(|&it| world.has::<InScene>(it))
    };
    let origins = Origins::of(world);
    origins.iter().rfind(|it| !is_added(it)).or(origins.last())
}

impl Levels {
    /// Finds the file and the version of each of the world's levels, and returns the files that
    /// were changed from outside.
    pub fn detect_reloads(&mut self, game: &Game) -> Vec<Reload> {
        let mut reloads = Vec::new();
        let first = std::mem::take(&mut self.first);
        for origin in first.iter().chain(Origins::of(game.world())) {
            if self.seen.contains_key(&origin.serial()) {
                continue;
            }
            self.prefabs = Some(Prefabs::of(game.world()));
            let level = origin.level();
            // A file that was saved under another name, and has changed since, is a level of its own.
            let is_same_level = |&place: &usize| {
                let File { path, versions, .. } = &self.files[place];
                (path.as_ref()).is_none_or(|path| is_same_file(path, level.name().as_ref()))
                    || versions.iter().any(|it| have_same_text(&it.level, level))
            };
            let known = self.file_named(level.name()).filter(is_same_level);
            let place = known.unwrap_or_else(|| {
                self.files.push(File::new(
                    level.clone(),
                    origin.prefabs().clone(),
                    Some(level.name().into()),
                ));
                self.files.len() - 1
            });
            let file = &self.files[place];
            let is_on_disk = |path: &PathBuf| {
                let text = game
                    .platform()
                    .read(path)
                    .and_then(|it| decode_text("", &it));
                text.is_ok_and(|text| text == level.text())
            };
            let last = &file.versions[file.anchor];
            if known.is_some() && !origin.is_reloaded() {
                self.fresh.insert(origin.serial());
            }
            let has_changed = match have_same_text(&last.level, level) {
                // Its unsaved edits are a part of its text, and cannot be carried over to another.
                _ if file.is_rewritten() => false,
                true if origin.is_reloaded() => last.prefabs != *origin.prefabs(),
                // A rewound game spawns a level with the prefabs of its past.
                true => file.version_of(origin).is_none(),
                false => file.path.as_ref().is_some_and(is_on_disk),
            };
            if has_changed {
                reloads.extend(self.rebase(place, origin, game.world()));
            }
            let file = &self.files[place];
            let with_its_text = || {
                file.versions
                    .iter()
                    .rposition(|it| have_same_text(&it.level, level))
            };
            let version = file.version_of(origin).or_else(with_its_text);
            self.seen
                .insert(origin.serial(), version.map(|version| (place, version)));
        }
        reloads
    }

    fn file_named(&self, name: &str) -> Option<usize> {
        let named = self
            .files
            .iter()
            .rposition(|file| !file.is_replaced && file.has_had_name(name));
        // A path can be spelt in many ways.
        named.or_else(|| self.file_at(name.as_ref()))
    }

    /// Returns whether nothing has been edited, saved or reloaded yet. Until then it keeps only the
    /// current origins, so a game that is merely played does not pile up its levels here.
    pub fn skip_if_unused(&mut self, world: &World) -> bool {
        let origins = Origins::of(world);
        let is_unused = self.files.is_empty() && !origins.iter().any(Origin::is_reloaded);
        if is_unused {
            origins.clone_into(&mut self.first);
        }
        is_unused
    }

    /// Points the world's origins at the texts that were last saved, so that a reload does not
    /// apply their edits a second time.
    pub fn sync_origins(&mut self, game: &mut Game) {
        for index in 0..Origins::of(game.world()).len() {
            let origin = &Origins::of(game.world())[index];
            let seen = self.seen.get(&origin.serial()).copied().flatten();
            let Some((place, old)) = seen.filter(|&(it, old)| old < self.files[it].last_saved)
            else {
                continue;
            };
            let file = &self.files[place];
            let origin =
                self.repointed(game, origin, (place, old), &file.versions[file.last_saved]);
            (self.seen).insert(origin.serial(), Some((place, file.last_saved)));
            Origins::change(game.transients_mut(), |all| all[index] = origin);
        }
    }

    /// An origin of one version of a file, as it is for another. Its entities stay the same.
    fn repointed(
        &self,
        game: &Game,
        origin: &Origin,
        (place, old): (usize, usize),
        new: &Version,
    ) -> Origin {
        let (old, entities) = (&self.files[place].versions[old], timeline::entities(game));
        let members_by_handle = self.members_by_handle.iter().filter(|it| it.1.0 == place);
        let members_by_handle = members_by_handle
            .filter_map(|(handle, it)| Some((it.1.clone(), *entities.get(handle)?)))
            .filter(|it| game.world().contains(it.1));
        let written = (origin.entities().iter().zip(0..))
            .filter_map(|(entity, place)| Some((old.member(place)?, (*entity)?)));
        let mut known =
            HashMap::<LevelEntityRef, Entity>::from_iter(members_by_handle.chain(written));
        known.remove(&LevelEntityRef::Dead);
        origin.with(
            new.level.clone(),
            new.prefabs.clone(),
            new.take_entities(&mut known),
        )
    }

    fn rebase(&mut self, place: usize, origin: &Origin, world: &World) -> Option<Reload> {
        let (file, level, prefabs) = (&mut self.files[place], origin.level(), origin.prefabs());
        let last = &file.versions[file.anchor];
        let compare =
            |old, new| match_level_entities((old, &last.prefabs), (new, prefabs), world).ok();
        let is_unmoved =
            |matches: &[_]| matches.iter().zip(0..).all(|(&old, new)| old == Some(new));
        let matches = compare(&last.level, level)?;
        // Only another level's prefabs have changed, and every entity has kept its index.
        if have_same_text(&last.level, level)
            && is_unmoved(&matches)
            && (last.members.is_none()
                || compare(&file.base, &file.base).is_some_and(|it| is_unmoved(&it)))
        {
            let (prefabs, last) = (prefabs.clone(), last.clone());
            file.anchor = file.versions.len();
            file.versions.push(Version { prefabs, ..last });
            return None;
        }
        let matches = matches.into_iter().zip(0..);
        let reload = Reload {
            file: place,
            places: matches
                .filter_map(|(old, new)| Some((last.member(old? as u32)?, new)))
                .collect(),
        };
        for version in &mut file.versions {
            let written = reload.places.keys().filter_map(|member| match member {
                LevelEntityRef::Written(place) => Some(place + 1),
                _ => None,
            });
            let base = (0..written.max().unwrap_or(0)).map(|it| Some(LevelEntityRef::Written(it)));
            let members = version.members.get_or_insert_with(|| base.collect());
            members
                .iter_mut()
                .flatten()
                .for_each(|member| reload.translate(member));
        }
        let own = self
            .members_by_handle
            .values_mut()
            .filter(|it| it.0 == place);
        own.for_each(|(_, member)| reload.translate(member));
        (file.base, file.anchor) = (level.clone(), file.versions.len());
        file.disk = Some(level.clone());
        file.versions.push(Version {
            level: level.clone(),
            prefabs: prefabs.clone(),
            members: None,
        });
        Some(reload)
    }

    pub fn knows(&self, handle: Handle) -> bool {
        self.members_by_handle.contains_key(&handle)
    }

    /// The file that the entity is written in, and what it is there.
    pub fn member(
        &self,
        world: &World,
        entity: Entity,
        handle: Option<Handle>,
    ) -> Option<(usize, LevelEntityRef)> {
        let written = Origins::of(world).iter().find_map(|origin| {
            let (place, (file, version)) = (
                origin.place_of(entity)?,
                (*self.seen.get(&origin.serial())?)?,
            );
            Some((file, self.files[file].versions[version].member(place)?))
        });
        written.or_else(|| self.members_by_handle.get(&handle?).cloned())
    }

    /// The index of the file that new top-level entities and resources go in.
    fn main(&mut self, world: &World) -> usize {
        let name = main_origin(world).map_or(UNSAVED, |origin| origin.level().name());
        self.file_named(name).unwrap_or_else(|| {
            self.files
                .push(File::new(empty_level(name), Prefabs::default(), None));
            self.files.len() - 1
        })
    }

    /// The file of the level that edit mode goes back to.
    pub fn edited_path(&self, world: &World) -> Option<PathBuf> {
        self.open
            .map_or_else(|| self.main_path(world), |it| self.files[it].path.clone())
    }

    pub fn main_path(&self, world: &World) -> Option<PathBuf> {
        if let Some(open) = self.open.filter(|_| self.open_prefab.is_some()) {
            return self.files[open].path.clone();
        }
        let name = main_origin(world).map(|origin| origin.level().name());
        match self.file_named(name.unwrap_or(UNSAVED)) {
            Some(file) => self.files[file].path.clone(),
            None => name.map(PathBuf::from),
        }
    }
}

fn empty_level(name: &str) -> Level {
    Level::parse(name, "{\n  \"entities\": []\n}\n").expect("it is a level")
}

/// What messages call the level of a game that has none.
const UNSAVED: &str = "the new level";
