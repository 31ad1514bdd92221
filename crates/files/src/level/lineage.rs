//! Origins as a line of text, so that a save can say which level each of its entities came from.

use quadrille_ecs::{Entity, World};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Level;
use super::origins::{Origin, Origins};
use super::outline::Outline;
use super::prefabs::Prefabs;
use crate::AssetPath;

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    folder: AssetPath,
    hash: u64,
    /// Runs of ids whose slots follow each other: the bits of the first, or 0 for none, and how many.
    runs: Vec<(u64, u32)>,
    neighbors: Vec<Entity>,
}

fn hash(level: &Level) -> u64 {
    xxh3_64(level.text().as_bytes())
}

impl Origins {
    /// The world's origins without their texts, if it has any.
    pub fn lineage(world: &World) -> Option<String> {
        let entry = |origin: &Origin| {
            let mut runs = Vec::<(u64, u32)>::new();
            for bits in origin
                .entities()
                .iter()
                .map(|it| it.map_or(0, Entity::to_bits))
            {
                match runs.last_mut() {
                    Some((first, count)) if *first != 0 && bits == *first + u64::from(*count) => {
                        *count += 1
                    }
                    _ => runs.push((bits, 1)),
                }
            }
            Entry {
                name: origin.level().name().to_owned(),
                folder: origin.level().folder(),
                hash: hash(origin.level()),
                runs,
                neighbors: origin.neighbors().to_vec(),
            }
        };
        let entries = Vec::from_iter(Origins::of(world).iter().map(entry));
        entries
            .first()
            .and_then(|_| serde_json::to_string(&entries).ok())
    }

    /// Gives a world that has just been loaded the origins of its [`lineage`](Self::lineage). One
    /// whose level `read` does not give, or gives with another text, is left out.
    pub fn recall(world: &mut World, lineage: &str, read: impl Fn(&str) -> Option<Vec<u8>>) {
        if !world.has_resource::<Origins>() {
            return;
        }
        let stored = Prefabs::of(world);
        let origin = |entry: Entry| {
            let level = Level::parse(&entry.name, read(&entry.name)?).ok()?;
            let level = Some(level.in_folder(entry.folder)).filter(|it| hash(it) == entry.hash)?;
            let count = Outline::of(&level, world, &stored, &[]).ok()?.len();
            let runs = entry.runs.iter().flat_map(|&(first, count)| {
                (0..count).map(move |step| Entity::from_bits(first.wrapping_add(step.into())))
            });
            let entities = Vec::from_iter(runs.take(count + 1));
            (entities.len() == count)
                .then(|| Origin::new(level, stored.clone(), entities, entry.neighbors.into()))
        };
        let entries = serde_json::from_str::<Vec<Entry>>(lineage).unwrap_or_default();
        let origins = entries.into_iter().filter_map(origin).collect();
        Origins::change(world, |all| *all = origins);
    }
}
