//! hecs's ways to copy a world: cloning its columns, and its column serialisation with bincode.

use super::Hecs;
use bench_suite::library::{Saves, Snapshots};
use bincode::Options;
use hecs::serialize::column::{self, DeserializeContext, SerializeContext};
use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Component, World};
use serde::{de::SeqAccess, ser::SerializeTuple};

macro_rules! component {
    ($class:ident $generics:tt $type:ty; $item:item) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $item
    };
}

bench_suite::components!();
bench_suite::mode!(Saved, Hecs);

fn body_columns() -> ColumnBatchType {
    let mut types = ColumnBatchType::new();
    types.add_bundle::<(Pos, Vel, Health, Mat)>();
    types
}

fn clone_column<T: Component + Copy>(from: &Archetype, to: &ColumnBatchBuilder) {
    let mut writer = to.writer::<T>().unwrap();
    from.get::<&T>()
        .unwrap()
        .iter()
        .for_each(|&value| assert!(writer.push(value).is_ok()));
}

/// The least that hecs could do: one clone, which a restore moves into place, with no care for
/// free slots or generations.
impl Snapshots for Hecs {
    type Snapshot = World;

    fn snapshot(&mut self) -> World {
        let mut copy = World::new();
        for archetype in self
            .world
            .archetypes()
            .filter(|archetype| !archetype.is_empty())
        {
            let batch = body_columns().into_batch(archetype.len());
            clone_column::<Pos>(archetype, &batch);
            clone_column::<Vel>(archetype, &batch);
            clone_column::<Health>(archetype, &batch);
            clone_column::<Mat>(archetype, &batch);
            copy.spawn_column_batch(batch.build().unwrap());
        }
        copy
    }

    fn restore(&mut self, snapshot: World) {
        self.world = snapshot;
    }
}

/// Knows that every archetype is that of a body.
struct Bodies;

const IDS: [u8; 4] = [0, 1, 2, 3];

impl SerializeContext for Bodies {
    fn component_count(&self, _: &Archetype) -> usize {
        IDS.len()
    }

    fn serialize_component_ids<S: SerializeTuple>(
        &mut self,
        _: &Archetype,
        mut out: S,
    ) -> Result<S::Ok, S::Error> {
        IDS.iter().try_for_each(|id| out.serialize_element(id))?;
        out.end()
    }

    fn serialize_components<S: SerializeTuple>(
        &mut self,
        archetype: &Archetype,
        mut out: S,
    ) -> Result<S::Ok, S::Error> {
        column::try_serialize::<Pos, _>(archetype, &mut out)?;
        column::try_serialize::<Vel, _>(archetype, &mut out)?;
        column::try_serialize::<Health, _>(archetype, &mut out)?;
        column::try_serialize::<Mat, _>(archetype, &mut out)?;
        out.end()
    }
}

impl DeserializeContext for Bodies {
    fn deserialize_component_ids<'de, A: SeqAccess<'de>>(
        &mut self,
        mut ids: A,
    ) -> Result<ColumnBatchType, A::Error> {
        while ids.next_element::<u8>()?.is_some() {}
        Ok(body_columns())
    }

    fn deserialize_components<'de, A: SeqAccess<'de>>(
        &mut self,
        count: u32,
        mut columns: A,
        batch: &mut ColumnBatchBuilder,
    ) -> Result<(), A::Error> {
        column::deserialize_column::<Pos, _>(count, &mut columns, batch)?;
        column::deserialize_column::<Vel, _>(count, &mut columns, batch)?;
        column::deserialize_column::<Health, _>(count, &mut columns, batch)?;
        column::deserialize_column::<Mat, _>(count, &mut columns, batch)
    }
}

impl Saves for Hecs {
    fn save(&mut self) -> Vec<u8> {
        let each = size_of::<(Pos, Vel, Health, Mat)>() + size_of::<hecs::Entity>();
        let mut bytes = Vec::with_capacity(self.world.len() as usize * each + 64);
        let mut serializer =
            bincode::Serializer::new(&mut bytes, bincode::options().with_fixint_encoding());
        column::serialize(&self.world, &mut Bodies, &mut serializer).unwrap();
        bytes
    }

    fn load(&mut self, bytes: &[u8]) {
        let mut deserializer =
            bincode::Deserializer::from_slice(bytes, bincode::options().with_fixint_encoding());
        self.world = column::deserialize(&mut Bodies, &mut deserializer).unwrap();
    }
}
