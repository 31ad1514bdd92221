//! Makes a save: encodes a snapshot's typed values as names and bytes.

use super::check::in_context;
use super::slots::{Page, Slots, check_page_count};
use super::{
    Encoded, Events, Reader, Save, SavedColumn, SavedState, SpawnOrder, add_part, carried_part_key,
};
use crate::bits::{Mask, PAGE};
use crate::error::Result;
use crate::world::World;
use crate::world::reflect::DataType;
use crate::world::snapshot::{ColumnPage, LocalState, Pages, ReaderState, Snapshot};
use crate::world::system_state::SystemRecord;
use std::collections::BTreeMap;

impl World {
    /// The [save](Snapshot::save) of a snapshot taken now. Call it between runs of the schedule,
    /// as a loaded world goes on from the start of a run.
    pub fn save(&mut self) -> Result<Save> {
        self.snapshot().save()
    }
}

impl Snapshot {
    /// All that the snapshot holds, apart from its types. It is an error if a type's `Serialize`
    /// fails, or a value nests too deep.
    pub fn save(&self) -> Result<Save> {
        let state = self
            .state()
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

    fn state(&self) -> Result<SavedState> {
        check_page_count(self.entities.len())?;
        let page = |number| match self.entities.get(number) {
            Some(page) => Page::new(&page.generations, page.alive, &page.kind),
            None => Page::new(&[1; PAGE], Mask::NONE, &[]),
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

        for (ty, pages) in self.columns.iter().filter(|(ty, _)| !ty.is_derived()) {
            let column = in_context("component", ty.name(), column(ty.data(), pages))?;
            state.components.insert(ty.name().into(), column);
        }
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
        self.unknown_data.write_back(&mut state, self)?;
        Ok(state)
    }
}

fn column(ty: &DataType, pages: &Pages<ColumnPage>) -> Result<SavedColumn> {
    let holders = Slots::of_pages(pages.iter().map(|(number, page)| (number, page.holders)));
    let count = holders.count();
    let values = Encoded::new(ty.version(), count, |encoder| {
        for (place, (_, page)) in pages.iter().enumerate() {
            (ty.saved().encode_list)(&*page.values, encoder)?;
            // Plain values are all about as long as the first, so the bytes need not grow and move.
            if place == 0 && page.holders.is_full() {
                encoder.reserve((encoder.bytes().len() / PAGE).min(256) * count);
            }
        }
        Ok(())
    })?;
    Ok(SavedColumn { holders, values })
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
