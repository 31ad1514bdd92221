//! Makes a save: encodes a snapshot's typed values as names and bytes.

use super::check::in_context;
use super::slots::{Page, Slots, check_page_count};
use super::{
    Encoded, Events, Reader, Save, SavedColumn, SavedState, SpawnOrder, add_part, carried_part_key,
};
use crate::bits::{PAGE, RowMask};
use crate::error::Result;
use crate::world::World;
use crate::world::reflect::ComponentType;
use crate::world::snapshot::{LocalState, ReaderState, Snapshot};
use crate::world::system_state::SystemRecord;
use std::collections::BTreeMap;

impl World {
    /// The [save](Snapshot::save) of a snapshot taken now. Call it between runs of the schedule,
    /// as a loaded world goes on from the start of a run.
    pub fn save(&mut self) -> Result<Save> {
        self.save_columns(true)
    }

    /// [`save`](Self::save), with a tag on every value, so that its [bytes](Save::to_bytes) are as in
    /// format 2. It is for a save that is kept inside another, which may be written as text.
    pub fn save_with_tags(&mut self) -> Result<Save> {
        self.save_columns(false)
    }

    /// Encodes each page while it is in the cache, and so never copies the whole world.
    fn save_columns(&mut self, allows_bulk: bool) -> Result<Save> {
        let snapshot = self.snapshot_without_columns();
        let columns = self.columns.ids().map(|id| (self.columns.type_of(id), id));
        let columns = columns.filter(|&(ty, id)| {
            !ty.is_transient() && self.columns.column(id).summary().iter().next().is_some()
        });
        snapshot.save_with(columns, allows_bulk, |ty, id| {
            let column = self.columns.column(id);
            let pages = (column.summary().iter()).map(|it| (it, column.page(it).holders));
            SavedColumn::of_pages(ty, &Vec::from_iter(pages), allows_bulk, |number, target| {
                self.frozen_page(id, number, target)
            })
        })
    }
}

impl Snapshot {
    /// All that the snapshot holds, apart from its types. It is an error if a type's `Serialize`
    /// fails, or a value nests too deep.
    pub fn save(&self) -> Result<Save> {
        let columns = self.columns.iter().map(|(ty, pages)| (*ty, pages));
        self.save_with(columns, true, |ty, pages| {
            let all = Vec::from_iter(pages.iter().map(|(number, page)| (number, page.holders)));
            SavedColumn::of_pages(ty, &all, true, |number, _| pages.get(number).cloned())
        })
    }

    /// A save with these columns in place of the snapshot's own.
    fn save_with<C>(
        &self,
        columns: impl Iterator<Item = (ComponentType, C)>,
        allows_bulk: bool,
        encode: impl Fn(ComponentType, C) -> Result<SavedColumn>,
    ) -> Result<Save> {
        let columns = columns.filter(|column| !column.0.is_derived());
        let columns = columns.map(|(ty, column)| {
            in_context("component", ty.name(), encode(ty, column)).map(|column| (ty, column))
        });
        let state = (columns.collect::<Result<_>>())
            .and_then(|columns| self.state(columns, allows_bulk))
            .map_err(|error| error.context("cannot save the world"))?;
        Ok(Save {
            metadata: self.unknown_data.metadata(self),
            state,
        })
    }

    fn system_records(&self) -> BTreeMap<String, Vec<SystemRecord>> {
        let saved = |record: &SystemRecord| SystemRecord {
            origin: None,
            ..record.clone()
        };
        let schedules = self.systems.records.iter();
        schedules
            .map(|(name, records)| (name.clone(), records.iter().map(saved).collect()))
            .collect()
    }

    fn state(
        &self,
        columns: Vec<(ComponentType, SavedColumn)>,
        allows_bulk: bool,
    ) -> Result<SavedState> {
        check_page_count(self.entities.len())?;
        let page = |number| match self.entities.get(number) {
            Some(page) => Page::new(&page.generations, page.alive, &page.kind),
            None => Page::new(&[1; PAGE], RowMask::NONE, &[]),
        };
        let pages = (0..self.entities.len()).map(page).collect();
        let mut state = SavedState {
            seed: self.seed,
            runs: self.runs,
            pages,
            types: Some(self.unknown_data.type_versions()),
            systems: self.system_records(),
            spawn_order: SpawnOrder::of(self),
            ..SavedState::default()
        };

        let types = Vec::from_iter(columns.iter().map(|column| column.0));
        let columns = columns.into_iter();
        (state.components).extend(columns.map(|(ty, column)| (ty.name().into(), column)));
        for (ty, frozen) in &self.resources {
            let value = Encoded::of(ty.data().version(), &[frozen.view()]);
            state
                .resources
                .insert(ty.name().into(), in_context("resource", ty.name(), value)?);
        }
        for (ty, waiting) in &self.events {
            let (codec, list) = (ty.data().saved(), &**waiting.events);
            let values = Encoded::new(ty.data().version(), (codec.list_len)(list), |encoder| {
                Ok((codec.encode_list)(list, encoder)?)
            });
            let values = in_context("event", ty.name(), values)?;
            let (first, sent_by_last_run) = (waiting.first, waiting.sent_by_last_run);
            state.events.insert(
                ty.name().into(),
                Events {
                    first,
                    sent_by_last_run,
                    values,
                },
            );
        }
        for (key, local) in &self.systems.locals {
            let value = match local {
                LocalState::Typed(frozen) => Encoded::of(1, &[frozen.view()]),
                LocalState::Loaded(local) => {
                    state.carry(carried_part_key(&key.system, &key.part), &local.versions);
                    Encoded::of(1, &[&local.value])
                }
            };
            add_part(
                &mut state.locals,
                &key.system,
                &key.part,
                in_context("system", &key.system, value)?,
            );
        }
        for (key, position) in &self.systems.readers {
            let position = in_context("system", &key.system, reader(position))?;
            add_part(&mut state.readers, &key.system, &key.part, position);
        }
        self.unknown_data
            .write_back(&mut state, self, &types, allows_bulk)?;
        state.check_size().map(|()| state)
    }
}

fn reader(state: &ReaderState) -> Result<Reader> {
    Ok(match state {
        ReaderState::Changes(ty, unseen) => Reader::Changes {
            of: ty.name().into(),
            unseen: Slots::of_set(unseen),
        },
        ReaderState::Removals(ty, newcomers, gone) => Reader::Removals {
            of: ty.name().into(),
            newcomers: Slots::of_set(newcomers),
            gone: gone.iter().map(|gone| gone.0).collect(),
            values: Encoded::of(
                ty.data().version(),
                &Vec::from_iter(gone.iter().map(|gone| gone.1.view())),
            )?,
        },
        ReaderState::Matches(matched, despawned) => Reader::Matches {
            matched: Slots::of_set(matched),
            despawned: despawned.clone(),
        },
        ReaderState::Events(ty, position) => Reader::Events {
            of: ty.name().into(),
            next: position.next,
            missed: position.missed,
        },
    })
}
