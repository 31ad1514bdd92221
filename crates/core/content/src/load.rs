//! After a save is loaded, merges the running release's levels and prefabs into the world.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result, Save, World, resource};
use quadrille_level::{
    Level, Location, Prefabs, StoredType, add_prefabs, migrate_prefabs, sections_of,
};

use crate::baseline::Baseline;
use crate::blueprint::{Blueprint, Values};
use crate::copies::update_copies;
use crate::declared::{add_declared_levels, follow_moved_levels};
use crate::draft::Draft;
use crate::infer_levels::infer_played_levels;
use crate::matching::ContentKind;
use crate::merge::Merge;
use crate::origins::{Origin, Origins};
use crate::patch::{Patch, RootPlacement};
use crate::record::{LevelRecord, Presence, Record, Replaced, hash_of};
use crate::release::{InitialResources, Release};
use crate::sources::ContentSources;
use crate::three_way::is_same;

/// The prefabs of each level, as the last load read them.
#[resource(name = "quadrille:prefab_versions", transient)]
#[derive(Clone, Default)]
pub(crate) struct PrefabVersions(BTreeMap<Location, Prefabs>);

impl PrefabVersions {
    /// Returns `current` with each prefab in `replaced` taken from the level that originally
    /// supplied it. `None` if that level has not been read.
    pub fn with_original_versions(
        &self,
        current: &Prefabs,
        replaced: &Replaced,
    ) -> Option<Prefabs> {
        let mut prefabs = current.clone();
        for (name, location) in replaced {
            prefabs.take_from(self.0.get(location)?, name);
        }
        Some(prefabs)
    }
}

/// The paths of the game's files that the world has spawned as levels.
pub fn recorded_files(world: &World) -> impl Iterator<Item = &str> {
    let levels = world.find_resource::<Record>().map(|it| &it.levels);
    (levels.into_iter().flatten()).filter_map(|level| match &level.location {
        Location::File(path) => Some(&**path),
        _ => None,
    })
}

/// Merges the levels as they are now into a world that `save` was loaded into, and with them their
/// prefabs and the copies of those. If no text or type has changed, neither does the world.
///
/// A world with no record takes the prefabs of the levels that it seems to have played, and keeps
/// the rest.
pub fn update_levels(
    world: &mut World,
    save: &Save,
    merge: &mut Merge,
    sources: &ContentSources,
) -> Result {
    let (read, at_start) = (sources.read, sources.at_start);
    let has_record = world.has_resource::<Record>();
    let mut record = world.remove_resource().unwrap_or_else(|| {
        let mut record = Record::default();
        for location in sources.scenes.clone() {
            let scene = LevelRecord::new(record.new_id(), location, Presence::Absent);
            record.levels.push(scene);
        }
        record
    });
    let release = world.resource::<Release>()?;
    follow_moved_levels(&mut record, release, sources);
    add_declared_levels(&mut record, release);
    if !has_record {
        let named = Vec::from_iter(record.levels.iter().map(|it| it.location.clone()));
        let read = |location: &Location| match release.text_of(location) {
            Some(text) => Ok(text),
            None => read(location),
        };
        let sources = ContentSources {
            read: &read,
            scenes: Vec::new(),
            ..*sources
        };
        for location in infer_played_levels(world, &named, &sources) {
            record.levels.retain(|it| it.location != location);
            let level = LevelRecord::new(record.new_id(), location, Presence::Absent);
            record.levels.push(level);
        }
    }
    let mut texts = BTreeMap::new();
    for level in &record.levels {
        if texts.contains_key(&level.location) {
            continue;
        }
        let text = match &level.location {
            location @ Location::Memory(_) => release.text_of(location),
            // A release may well drop a level that has nothing left in the world.
            location if level.baseline.is_none() => read(location).ok(),
            location => merge.tolerate(read(location))?,
        };
        texts.insert(level.location.clone(), text);
    }
    let mut update = Update {
        texts: Texts::from_iter(texts.into_iter().filter_map(|(at, text)| Some((at, text?)))),
        resources: HashMap::new(),
        world,
        merge,
        at_start,
    };
    let outcome = (update.migrate_prefabs(&record, save)).and_then(|()| update.run(&mut record));
    world.insert_resource(record);
    outcome
}

type Texts = BTreeMap<Location, Level>;

struct Update<'a> {
    world: &'a mut World,
    merge: &'a mut Merge,
    at_start: InitialResources<'a>,
    /// The current text of each level that can be read.
    texts: Texts,
    /// What the content gave each resource, and what it gives now. Later levels override earlier ones.
    resources: HashMap<StoredType, [Option<Value>; 2]>,
}

impl Update<'_> {
    fn has_changed(&self, level: &LevelRecord) -> bool {
        (self.texts.get(&level.location)).is_some_and(|text| hash_of(text) != level.hash)
    }

    /// Migrates the saved prefabs that no text will replace.
    fn migrate_prefabs(&mut self, record: &Record, save: &Save) -> Result {
        let names = |text| sections_of(text).prefab_names();
        let given = HashSet::<String>::from_iter(self.texts.values().flat_map(names));
        let is_unread = |location| !self.texts.contains_key(location);
        let is_orphan = |name: &str| {
            !given.contains(name) || record.prefab_files.get(name).is_some_and(is_unread)
        };
        let migrated = migrate_prefabs(self.world, save, is_orphan)?;
        if migrated != Prefabs::of(self.world) {
            self.world.insert_resource(migrated);
        }
        Ok(())
    }

    fn run(&mut self, record: &mut Record) -> Result {
        let (mut prefabs, versions, files) = self.read_prefabs(record)?;
        let has_new_prefabs = record.levels.iter().any(|level| {
            let own = versions.0.get(&level.location);
            let had_some = || record.prefab_files.values().any(|it| *it == level.location);
            self.has_changed(level)
                && own.is_some_and(|it| it.names().next().is_some() || had_some())
        });
        match has_new_prefabs {
            true => record.prefab_files = files,
            false => prefabs = Prefabs::of(self.world),
        }
        if prefabs != Prefabs::of(self.world) {
            self.world.insert_resource(prefabs.clone());
        }

        let given = Release::content_values(self.world, self.at_start);
        let types = self.world.known_types();
        let was_given = record.given.as_ref().map(|it| it.blueprint(&types));
        let was_given = self.merge.tolerate(was_given.transpose())?.flatten();
        let was_given = was_given.unwrap_or_default().resources;
        let is_patched =
            record.levels.iter().any(|level| self.has_changed(level)) || given != was_given;
        if is_patched {
            self.note_resources(was_given, given.clone());
            record.given = Release::baseline(self.world, given);
            for level in &mut record.levels {
                let is_stale = has_new_prefabs || self.has_changed(level);
                let prefabs = versions.with_original_versions(&prefabs, &level.replaced);
                let updated = self.update_level(level, prefabs.filter(|_| is_stale));
                self.merge.tolerate(updated)?;
            }
            self.update_resources()?;
        }
        if has_new_prefabs {
            let prefabs_for =
                |replaced: &Replaced| versions.with_original_versions(&prefabs, replaced);
            update_copies(self.world, record, self.merge, &prefabs_for)?;
        }
        self.restore_origins(record, &versions);
        self.world.insert_resource(versions);
        Ok(())
    }

    /// Returns the prefabs that the world would have after spawning the current levels, each
    /// level's own prefabs, and the level that each prefab comes from. A prefab that no level
    /// defines any more is kept.
    fn read_prefabs(&mut self, record: &Record) -> Result<(Prefabs, PrefabVersions, Replaced)> {
        let saved = Prefabs::of(self.world);
        let (mut prefabs, mut files) = (saved.clone(), record.prefab_files.clone());
        let mut versions = PrefabVersions::default();
        for LevelRecord { location, .. } in &record.levels {
            let read = self.texts.get(location).map(|text| {
                // A level that has been played again may have come before this one the first time.
                let all = add_prefabs(text, self.world, &prefabs)
                    .or_else(|_| add_prefabs(text, self.world, &self.with_all_texts(&prefabs)))?;
                Ok((all, Vec::from_iter(sections_of(text).prefab_names())))
            });
            let (all, names) = match self.merge.tolerate(read.transpose())?.flatten() {
                Some(read) => read,
                None => {
                    self.texts.remove(location);
                    let own = record.prefab_files.iter().filter(|it| it.1 == location);
                    (saved.clone(), own.map(|it| it.0.clone()).collect())
                }
            };
            let mut own = Prefabs::default();
            for name in names {
                own.take_from(&all, &name);
                files.insert(name, location.clone());
            }
            prefabs = own.or(&prefabs);
            if self.texts.contains_key(location) {
                versions.0.insert(location.clone(), own);
            }
        }
        Ok((prefabs, versions, files))
    }

    /// `prefabs`, plus any prefab of another name that a current level defines.
    fn with_all_texts(&self, prefabs: &Prefabs) -> Prefabs {
        let texts = self.texts.values().chain(self.texts.values());
        let add = |all: Prefabs, text: &Level| add_prefabs(text, self.world, &all).unwrap_or(all);
        prefabs.or(&texts.fold(prefabs.clone(), add))
    }

    /// Merges one level into the world. If `prefabs` is `None`, the level is treated as unchanged.
    fn update_level(&mut self, level: &mut LevelRecord, prefabs: Option<Prefabs>) -> Result {
        let types = self.world.known_types();
        let text = self.texts.get(&level.location).cloned().zip(prefabs);
        if level.presence == Presence::Absent && level.baseline.is_none() {
            // Nothing of it is in the world, but a patch may give it a resource.
            let is_unknown = level.hash == 0;
            match &text {
                Some((text, prefabs)) if has_resources(text) && is_unknown => {
                    level.set_text(self.world, text, prefabs);
                    return Ok(());
                }
                Some((text, _)) if !has_resources(text) => {
                    level.hash = hash_of(text);
                    return Ok(());
                }
                _ => {}
            }
        }
        if text.is_none() && level.resources.is_empty() {
            return Ok(());
        }
        let old = level.baseline.as_ref().map(|it| it.blueprint(&types));
        let old = old.transpose().map_err(|it| it.context(&level.location))?;
        let old: Blueprint = old.unwrap_or_default();
        let draft = (text.as_ref()).map(|(text, prefabs)| Draft::of_level(&types, prefabs, text));
        let draft = self.merge.tolerate(draft.transpose())?.flatten();
        let new = draft
            .as_ref()
            .map_or_else(|| Ok(old.clone()), Draft::blueprint)?;
        let top = RootPlacement::Level(&level.presence);
        let patch = Patch::between(old, new, ContentKind::Level);
        let patched = patch.apply(self.world, self.merge, &level.members, top)?;
        self.note_resources(patched.old_resources, patched.new_resources);
        if let Some(((text, prefabs), draft)) = text.zip(draft) {
            level.set_text(self.world, &text, &prefabs);
            level.members = Arc::new(patched.members);
            level.baseline = Some(Baseline::new(|| Ok(draft)));
        }
        Ok(())
    }

    fn note_resources(&mut self, old: Values, new: Values) {
        for (side, values) in [old, new].into_iter().enumerate() {
            for (stored_type, value) in values {
                self.resources.entry(stored_type).or_default()[side] = Some(value);
            }
        }
    }

    /// Merges the resources. For one that no level sets, the program's own value serves as the
    /// content's.
    fn update_resources(&mut self) -> Result {
        for (stored_type, [old, new]) in std::mem::take(&mut self.resources) {
            let given = (self.world.resource::<Release>()?).given(stored_type, self.at_start);
            let played = stored_type.get(self.world, None);
            // A load fills in a resource that the save lacks, with references to another world.
            let filled_in = stored_type.resource().and_then(self.at_start);
            let filled_in = filled_in.filter(|first| Some(first) == played.as_ref());
            let old = old.or(filled_in).or(played.and(given.clone()));
            let is_as_it_was = |value: &Value| old.as_ref().is_some_and(|old| is_same(old, value));
            match (new.or(given), stored_type.resource()) {
                (Some(new), _) if !is_as_it_was(&new) => {
                    (self.merge).change_value(
                        self.world,
                        (stored_type, None),
                        old.as_ref(),
                        &new,
                    )?;
                }
                // Any other resource may now be one that `Start` makes, and so has to stay.
                (None, Some(kind))
                    if self.world.resource::<Release>()?.counts_as_content(kind)
                        && stored_type
                            .get(self.world, None)
                            .is_some_and(|it| is_as_it_was(&it)) =>
                {
                    self.world.remove_any_resource(kind);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Rebuilds [`Origins`], if the world has it, so that hot reload and the editor know which
    /// entity came from which level.
    fn restore_origins(&mut self, record: &Record, versions: &PrefabVersions) {
        if !self.world.has_resource::<Origins>() {
            return;
        }
        let (world, mut origins) = (&*self.world, Vec::new());
        let mut neighbors = Vec::<Entity>::new();
        for level in &record.levels {
            let text = self.texts.get(&level.location);
            let text = text.filter(|_| level.baseline.is_some() && !self.has_changed(level));
            let is_in_use = level.has_living_members(world)
                || level.members.is_empty() && text.is_some_and(has_no_entities);
            if let Some(text) = text.filter(|_| is_in_use)
                && let Some(own) = versions.0.get(&level.location)
                && let Some(prefabs) =
                    versions.with_original_versions(&Prefabs::of(world), &level.replaced)
            {
                let (members, before) = (level.members.to_vec(), neighbors[..].into());
                let mut origin = Origin::new(text.clone(), own.or(&prefabs), members, before);
                origin.record = Some(level.id);
                origins.push(origin);
            }
            let is_named_root =
                |&it: &Entity| world.tree().parent(it).is_none() && world.tree().name(it).is_some();
            neighbors.extend(
                level
                    .members
                    .iter()
                    .flatten()
                    .copied()
                    .filter(is_named_root),
            );
        }
        Origins::change(self.world, |all| *all = origins);
    }
}

fn has_resources(level: &Level) -> bool {
    sections_of(level).resources().next().is_some()
}

fn has_no_entities(level: &Level) -> bool {
    sections_of(level).entities().next().is_none()
}
