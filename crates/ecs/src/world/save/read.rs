//! Loads a save: decodes it into a snapshot, which is complete and checked before the world is
//! touched.

use super::bulk::{BulkPage, BulkReader};
use super::check::in_context;
use super::slots::ordered_entities;
use super::upgrade::{SavedValues, Types, renamed_part};
use super::{
    Encoded, Events, Reader, Save, SavedColumn, SavedLocal, SavedState, UnknownData, Versions,
    add_part, carried_key, carried_part_key, parts,
};
use crate::entity::Entity;
use crate::error::Result;
use crate::value::Decoder;
use crate::world::event::{EventType, ReaderPosition, WaitingEvents};
use crate::world::reflect::{
    AnyValue, ComponentType, DataType, ResourceType, declared_components, declared_events,
    declared_resources, is_annotation,
};
use crate::world::snapshot::{ColumnPage, Frozen, LocalState, Pages, ReaderState, Snapshot};
use crate::world::system_state::{StateKey, SystemRecord, unnumbered};
use crate::world::{World, tree};
use std::collections::BTreeSet;
use std::sync::Arc;

impl World {
    /// Replaces all that is not transient with what the save holds.
    ///
    /// Returns a warning for each thing that this program could not use. Data of an unknown type is
    /// kept, and goes into later saves. A generic type is unknown until it is
    /// [registered](Self::register), or a schedule that uses it is prepared.
    ///
    /// It is an error, and nothing changes, if a value does not fit its type, a type is of a newer
    /// version, a constraint would remove a saved component, or the save contradicts itself.
    pub fn load(&mut self, save: &Save) -> Result<Vec<String>> {
        self.load_with(save, Snapshot::check_constraints)
    }

    /// [`load`](Self::load), for a world that is only read: a constraint that the save breaks is no
    /// error.
    pub fn load_despite_constraints(&mut self, save: &Save) -> Result<Vec<String>> {
        self.load_with(save, |_| Ok(()))
    }

    fn load_with(&mut self, save: &Save, check: fn(&Snapshot) -> Result) -> Result<Vec<String>> {
        // The load replaces the world's copy for snapshots, so the two need not be held at once.
        self.forget_mirror();
        let loaded = Loader::new(self, &save.state).and_then(|it| it.finish(check));
        let (snapshot, warnings) = loaded.map_err(|error| error.context("cannot load the save"))?;
        self.replace_with(&snapshot)?;
        Ok(warnings)
    }
}

struct Loader<'a> {
    state: &'a SavedState,
    versions: Arc<Versions>,
    components: Types<ComponentType>,
    resources: Types<ResourceType>,
    events: Types<EventType>,
    snapshot: Snapshot,
    unknown_data: UnknownData,
    warnings: Vec<String>,
}

fn key(system: &str, part: &str) -> StateKey {
    StateKey {
        system: system.into(),
        part: part.into(),
        saved: true,
    }
}

impl<'a> Loader<'a> {
    fn new(world: &World, state: &'a SavedState) -> Result<Self> {
        let mut components = world.component_types();
        components.extend(declared_components().filter(|ty| is_annotation(ty.name())));
        let mut resources = world.resource_types();
        resources.extend(declared_resources().filter(|ty| is_annotation(ty.name())));
        let derived = Vec::from_iter(
            components
                .iter()
                .filter_map(|ty| Some((ty.reverse()?.ty)())),
        );
        components.extend(derived.into_iter().chain(tree::TYPES));
        let components = Types::new(&components, ComponentType::data, &state.components);
        let resources = Types::new(&resources, ResourceType::data, &state.resources);
        let mut events = Vec::from_iter(world.channels.types());
        let unmet = |ty: &EventType| world.channels.types().all(|met| met.name() != ty.name());
        events.extend(declared_events().filter(unmet));
        let events = Types::new(&events, EventType::data, &state.events);

        let rename = |name: &str| {
            let found = components.find(name).ok().flatten();
            found.map_or(name, |ty| ty.name()).to_owned()
        };
        let snapshot = Snapshot {
            seed: state.seed,
            runs: state.runs,
            ..ordered_entities(&state.pages, &state.spawn_order, rename)?
        };
        Ok(Loader {
            state,
            versions: state.type_versions(),
            components,
            resources,
            events,
            snapshot,
            unknown_data: UnknownData::default(),
            warnings: Vec::new(),
        })
    }

    fn finish(mut self, check: fn(&Snapshot) -> Result) -> Result<(Snapshot, Vec<String>)> {
        let state = self.state;
        for (name, column) in &state.components {
            in_context("component", name, self.column(name, column))?;
        }
        self.snapshot.check_tree()?;
        check(&self.snapshot)?;
        for (ty, _) in self.snapshot.columns.clone() {
            if ty
                .reverse()
                .is_some_and(|reverse| !(reverse.rebuild)(&mut self.snapshot))
            {
                self.warnings.push(format!(
                    "some `{}` links were dropped: their targets are not alive",
                    ty.name()
                ));
            }
        }
        for (name, value) in &state.resources {
            in_context("resource", name, self.resource(name, value))?;
        }
        for (name, events) in &state.events {
            in_context("event", name, self.waiting(name, events))?;
        }
        for (system, part, local) in parts(&state.locals) {
            let value = in_context("system", system, local.only_value())?;
            let versions = self.versions_of(&carried_part_key(system, part));
            let local = LocalState::Loaded(Arc::new(SavedLocal { value, versions }));
            self.snapshot
                .systems
                .locals
                .push((key(system, part), local));
        }
        for (system, part, reader) in parts(&state.readers) {
            in_context("system", system, self.reader(system, part, reader))?;
        }
        let mut systems = state.systems.clone();
        (systems.values_mut().flatten()).for_each(|record| self.rename_readers(record));
        let systems = systems
            .into_iter()
            .map(|(name, records)| (name, Arc::new(records)));
        self.snapshot.systems.records = Arc::new(systems.collect());
        self.snapshot.unknown_data = Arc::new(self.unknown_data);
        let mut told = BTreeSet::new();
        self.warnings.retain(|warning| told.insert(warning.clone()));
        Ok((self.snapshot, self.warnings))
    }

    /// The versions of the types inside one piece of the save.
    fn versions_of(&self, key: &str) -> Arc<Versions> {
        let carried = self.state.carried.get(key);
        carried.map_or_else(|| self.versions.clone(), |own| Arc::new(own.clone()))
    }

    fn keep_versions(&mut self, key: String) {
        let versions = self.versions_of(&key);
        self.unknown_data.versions.insert(key, versions);
    }

    /// Checks values that are to be kept, so that they cannot fail the next save.
    fn unknown(&mut self, noun: &str, name: &str, values: &Encoded) -> Result {
        self.keep_versions(carried_key(noun, name));
        let name = name.escape_debug();
        self.warnings.push(format!(
            "unknown {noun} `{name}`: its data is kept, and nothing can read it"
        ));
        values.iter().try_for_each(|value| value.map(drop))
    }

    /// Reads the values of one piece of the save, of any version. `owner` gives the entity that holds
    /// one, if any does.
    fn typed<T>(
        &mut self,
        (key, values): (String, &Encoded),
        ty: &DataType,
        owner: impl Fn(&Snapshot, usize) -> Option<Entity>,
        read: impl Fn(&mut Decoder) -> Result<T>,
    ) -> Result<T> {
        let saved = SavedValues {
            values,
            versions: &self.versions_of(&key),
            label: &|index| {
                let owner = owner(&self.snapshot, index);
                owner.map_or_else(String::new, |entity| format!("entity {entity}: "))
            },
        };
        saved.read(ty, &mut self.warnings, read)
    }

    fn column(&mut self, name: &str, column: &SavedColumn) -> Result {
        let Some(ty) = self.components.find(name)?.filter(|ty| !ty.is_derived()) else {
            let mut owners = Vec::new();
            for entry in column.entries() {
                owners.extend(self.snapshot.owner(entry?.0));
            }
            (self.unknown_data.components).insert(name.into(), (owners, column.clone()));
            return self.unknown("component", name, &column.values);
        };
        let (key, mut pages) = (carried_key("component", name), Vec::new());
        let unread = self.bulk_pages(ty, &key, column, &mut pages)?;
        pages.append(&mut self.tagged_pages(ty.data(), &key, column)?);
        for page in &unread {
            pages.append(&mut self.tagged_pages(ty.data(), &key, &column.with_tags(page)?)?);
        }
        pages.sort_by_key(|page| page.0);
        (self.snapshot.columns).extend((!pages.is_empty()).then(|| (ty, Pages::from_iter(pages))));
        Ok(())
    }

    /// Adds the bulk pages that the type reads as they are to `pages`, and returns the others. Those
    /// are read with tags: they are of an older type, are damaged, or need their fields' names.
    fn bulk_pages<'c>(
        &self,
        ty: ComponentType,
        key: &str,
        column: &'c SavedColumn,
        pages: &mut Vec<(usize, ColumnPage)>,
    ) -> Result<Vec<BulkPage<'c>>> {
        let mut bulk = column.bulk.pages().collect::<Result<Vec<_>>>()?;
        let mut reader = BulkReader::default();
        let read = |page| reader.read(ty.data(), ty.0.rows.as_ref()?, page);
        let saved = SavedValues {
            values: &column.values,
            versions: &self.versions_of(key),
            label: &|_| String::new(),
        };
        let lists = saved.if_unchanged(ty.data(), || Some(Vec::from_iter(bulk.iter().map(read))));
        let mut lists = lists.into_iter().flatten();
        bulk.retain(|page| match lists.next().flatten() {
            Some(list) => {
                pages.push((page.number, ColumnPage::new(page.holders, list)));
                false
            }
            None => true,
        });
        Ok(bulk)
    }

    fn tagged_pages(
        &mut self,
        ty: &DataType,
        key: &str,
        column: &SavedColumn,
    ) -> Result<Vec<(usize, ColumnPage)>> {
        self.typed(
            (key.into(), &column.values),
            ty,
            |snapshot, index| column.owners(snapshot).nth(index),
            |decoder| {
                let page = |(number, holders): (usize, crate::bits::RowMask)| {
                    let values = (ty.saved().decode_list)(decoder, holders.count())?;
                    Ok((number, ColumnPage::new(holders, values)))
                };
                column.holders.pages().into_iter().map(page).collect()
            },
        )
    }

    fn singles(
        &mut self,
        ty: &'static DataType,
        (key, saved): (String, &Encoded),
        owners: &[Entity],
    ) -> Result<Vec<Arc<Frozen>>> {
        self.typed(
            (key, saved),
            ty,
            |_, index| owners.get(index).copied(),
            |decoder| {
                (0..saved.count)
                    .map(|_| Ok(Frozen::new(ty, ty.deserialize(&mut *decoder)?)))
                    .collect()
            },
        )
    }

    fn resource(&mut self, name: &str, saved: &Encoded) -> Result {
        let Some(ty) = self.resources.find(name)? else {
            self.unknown_data
                .resources
                .insert(name.into(), saved.clone());
            return self.unknown("resource", name, saved);
        };
        let value = self.singles(ty.data(), (carried_key("resource", name), saved), &[])?;
        self.snapshot
            .resources
            .extend(value.into_iter().map(|value| (ty, value)));
        Ok(())
    }

    fn waiting(&mut self, name: &str, saved: &Events) -> Result {
        let Some(ty) = self.events.find(name)? else {
            self.unknown_data.events.insert(name.into(), saved.clone());
            return self.unknown("event", name, &saved.values);
        };
        let read = |decoder: &mut Decoder| {
            Ok((ty.data().saved().decode_list)(
                decoder,
                saved.values.count,
            )?)
        };
        let piece = (carried_key("event", name), &saved.values);
        let events: AnyValue = self.typed(piece, ty.data(), |_, _| None, read)?;
        let (first, sent_by_last_run, events) =
            (saved.first, saved.sent_by_last_run, Arc::new(events));
        self.snapshot.events.push((
            ty,
            WaitingEvents {
                first,
                sent_by_last_run,
                events,
            },
        ));
        Ok(())
    }

    /// Gives the parts in a record the names that [`reader`](Self::reader) gives their state.
    fn rename_readers(&self, record: &mut SystemRecord) {
        for (part, _) in &mut record.parts {
            let Some((kind, of)) = unnumbered(part).split_once(':') else {
                continue;
            };
            let name = match kind {
                "events" => self.events.find(of).ok().flatten().map(|ty| ty.name()),
                _ => self.components.find(of).ok().flatten().map(|ty| ty.name()),
            };
            *part = renamed_part(part, of, name.unwrap_or(of));
        }
        (record.conditions.iter_mut()).for_each(|condition| self.rename_readers(condition));
    }

    /// Keeps a reader of an unknown type, as that type's data is kept.
    fn keep_reader(&mut self, system: &str, part: &str, saved: &Reader) -> Result {
        if let Reader::Removals { values, .. } = saved {
            values.values()?;
            self.keep_versions(carried_part_key(system, part));
        }
        add_part(&mut self.unknown_data.readers, system, part, saved.clone());
        Ok(())
    }

    /// A reader knows only slots that are alive and hold its type, whatever an edited save says.
    fn reader(&mut self, system: &str, part: &str, saved: &Reader) -> Result {
        let held = |snapshot: &Snapshot, ty, slots: &super::Slots| {
            slots.within(|number| Some(snapshot.column(ty)?.get(number)?.holders))
        };
        let (part, state) = match saved {
            Reader::Matches { matched, despawned } => {
                let matched =
                    matched.within(|number| Some(self.snapshot.entities.get(number)?.alive));
                (
                    part.into(),
                    ReaderState::Matches(matched, despawned.clone()),
                )
            }
            Reader::Changes { of, unseen } => {
                let Some(ty) = self.components.find(of)? else {
                    return self.keep_reader(system, part, saved);
                };
                (
                    renamed_part(part, of, ty.name()),
                    ReaderState::Changes(ty, held(&self.snapshot, ty, unseen)),
                )
            }
            Reader::Removals {
                of,
                newcomers,
                gone,
                values,
            } => {
                let Some(ty) = self.components.find(of)? else {
                    return self.keep_reader(system, part, saved);
                };
                let gone = gone
                    .iter()
                    .copied()
                    .zip(self.singles(ty.data(), (carried_part_key(system, part), values), gone)?)
                    .collect();
                (
                    renamed_part(part, of, ty.name()),
                    ReaderState::Removals(ty, held(&self.snapshot, ty, newcomers), gone),
                )
            }
            &Reader::Events {
                ref of,
                next,
                missed,
            } => {
                let Some(ty) = self.events.find(of)? else {
                    return self.keep_reader(system, part, saved);
                };
                (
                    renamed_part(part, of, ty.name()),
                    ReaderState::Events(ty, ReaderPosition { next, missed }),
                )
            }
        };
        self.snapshot
            .systems
            .readers
            .push((key(system, &part), state));
        Ok(())
    }
}
