//! Matches the system state in a world to the systems of a schedule that has changed since, as
//! after loading an older save.
//!
//! A system's key is its name, numbered in order, so adding, removing or moving another of that
//! name shifts it. Keys are hashed into checksums and seed the random streams, so state never moves
//! to another key. Instead each system is paired with its [record](super::record) and goes on under
//! the key there, and a new system gets an unused one. Conditions and parts are paired in the same
//! way.

use super::pairing::Pairing;
use super::similarity::{CERTAIN, NAMED, NameSplitter, Signature};
use crate::error::{Error, Result};
use crate::world::World;
use crate::world::reflect::DataType;
use crate::world::snapshot::{LocalState, SystemStates};
use crate::world::system_state::{SystemRecord, are_same, numbered, system_key, unnumbered};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;

/// The most pairs of an old and a new item that are compared: 4,096 systems on each side.
const MAX_PAIRS: usize = 1 << 24;

/// A system or a condition as a schedule has it, with the keys that it gets in a new world.
#[derive(Clone, Default)]
pub struct DeclaredSystem {
    pub record: SystemRecord,
    /// For each part, its type if it is a local.
    pub locals: Vec<Option<&'static DataType>>,
    pub conditions: Vec<DeclaredSystem>,
}

impl World {
    /// Records the systems of `schedule` with the keys of their state, and drops the state that no
    /// system owns now. It is an error, and nothing changes, if some state could belong to either
    /// of two systems.
    pub(super) fn assign_keys(&mut self, schedule: &str, systems: &[&DeclaredSystem]) -> Result {
        let mut old = (self.records.get(schedule)).map_or_else(Vec::new, |old| old.to_vec());
        let states = self.freeze_systems();
        let mut keys = KeyAssigner::new(&states, self.unknown_data.is_foreign());
        keys.add_unrecorded(schedule, &mut old);
        keys.reserved.extend(self.unknown_data.system_paths());
        let new = keys.systems(schedule, &old, systems, ListOf::Systems)?;

        let owned = parts_of(schedule, &new);
        let described = Vec::from_iter(old.into_iter().filter(SystemRecord::is_described));
        let released = parts_of(schedule, &described);
        // Another program's state is set aside for the next save.
        let is_lost = !self.unknown_data.is_foreign();
        self.drop_state(|system, part| {
            let Some(key) = system_key(schedule, system) else {
                return false;
            };
            let both = (system.to_owned(), part.to_owned());
            let is_gone = !new.iter().any(|record| record.key == key)
                || released.contains(&both) && !owned.contains(&both);
            if is_gone && is_lost {
                tracing::info!(
                    "dropping `{part}` of system `{system}`, which its schedule no longer has"
                );
            }
            is_gone
        });
        Arc::make_mut(&mut self.records).insert(schedule.to_owned(), Arc::new(new));
        Ok(())
    }
}

fn parts_of(schedule: &str, records: &[SystemRecord]) -> BTreeSet<(String, String)> {
    let mut parts = BTreeSet::new();
    for record in records {
        record.for_each_part(schedule, &mut |system, part| {
            parts.insert((system.to_owned(), part.to_owned()));
        });
    }
    parts
}

/// `closure#10` comes after `closure#2`.
fn by_number(key: &str) -> (String, usize, String) {
    (unnumbered(key).to_owned(), key.len(), key.to_owned())
}

pub fn check_size(old: usize, new: usize) -> Result<(usize, usize)> {
    match old.saturating_mul(new) > MAX_PAIRS {
        true => Err(Error::new(format!(
            "cannot compare {old} saved systems or parameters with {new}: the limit is {MAX_PAIRS} pairs"
        ))),
        false => Ok((old, new)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum ListOf {
    Systems,
    /// They have no names to go by.
    Conditions,
}

pub struct KeyAssigner<'a> {
    /// The world's state by system and part, with the values of the locals.
    pub state: BTreeMap<&'a str, BTreeMap<&'a str, Option<&'a LocalState>>>,
    /// The paths of the systems that have state, in the world or set aside for the next save.
    reserved: BTreeSet<String>,
    /// Whether the state may be another program's.
    is_foreign: bool,
    pub splitter: NameSplitter,
}

impl<'a> KeyAssigner<'a> {
    fn new(states: &'a SystemStates, is_foreign: bool) -> Self {
        let locals = states.locals.iter().map(|(key, local)| (key, Some(local)));
        let readers = states.readers.iter().map(|(key, _)| (key, None));
        let mut state = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (key, local) in locals.chain(readers) {
            (state.entry(&*key.system).or_default()).insert(&*key.part, local);
        }
        KeyAssigner {
            reserved: state.keys().map(|&path| path.to_owned()).collect(),
            state,
            is_foreign,
            splitter: NameSplitter::new(),
        }
    }

    /// Adds a record with no description for each system under `within` that has state and no record.
    fn add_unrecorded(&self, within: &str, records: &mut Vec<SystemRecord>) {
        let recorded = BTreeSet::from_iter(records.iter().map(|record| record.key.clone()));
        let paths = self.paths_under(within).into_iter();
        let keys = BTreeSet::from_iter(
            paths
                .filter_map(|path| system_key(within, path))
                .map(by_number),
        );
        for (.., key) in keys.into_iter().filter(|key| !recorded.contains(&key.2)) {
            let path = format!("{within}/{key}");
            let parts = self.state.get(&*path).into_iter().flat_map(BTreeMap::keys);
            let mut record = SystemRecord {
                parts: parts.map(|&part| (part.to_owned(), 0)).collect(),
                name: key.clone(),
                key,
                ..SystemRecord::default()
            };
            record.parts.sort_by_cached_key(|part| by_number(&part.0));
            // A condition has no conditions of its own.
            if !within.contains('/') {
                self.add_unrecorded(&path, &mut record.conditions);
            }
            records.push(record);
        }
    }

    fn paths_under(&self, within: &str) -> Vec<&'a str> {
        let start = format!("{within}/");
        let from_start = (Bound::Included(start.as_str()), Bound::Unbounded);
        let later = self
            .state
            .range::<str, _>(from_start)
            .map(|(&path, _)| path);
        later.take_while(|path| path.starts_with(&start)).collect()
    }

    /// The records of `new`, each with the keys of the old system that it is paired with.
    fn systems(
        &self,
        within: &str,
        old: &[SystemRecord],
        new: &[&DeclaredSystem],
        list_of: ListOf,
    ) -> Result<Vec<SystemRecord>> {
        let mut records = Vec::from_iter(new.iter().map(|new| new.record.clone()));
        let is_rebuilt = old.iter().all(|old| old.origin.is_none());
        let partners = match is_rebuilt && are_same(old, &records) {
            true => (0..old.len()).map(Some).collect(),
            false => self.pair_systems(within, old, new, list_of)?,
        };
        let reserved = self
            .reserved
            .iter()
            .filter_map(|path| system_key(within, path));
        let reserved = reserved.chain(old.iter().map(|old| &*old.key));
        let wanted = (records.iter().zip(&partners))
            .map(|(new, partner)| (&*new.name, partner.map(|place| &*old[place].key)));
        let keys = distinct_keys(wanted.collect(), reserved.collect());
        for (place, (record, key)) in records.iter_mut().zip(keys).enumerate() {
            if let Some(old) = partners[place].map(|place| &old[place]) {
                let path = format!("{within}/{key}");
                let conditions = Vec::from_iter(&new[place].conditions);
                record.conditions =
                    self.systems(&path, &old.conditions, &conditions, ListOf::Conditions)?;
                let parts = self.parts(&path, old, new[place])?;
                (record.parts.iter_mut().zip(parts)).for_each(|(part, key)| part.0 = key);
            }
            record.key = key;
        }
        Ok(records)
    }

    /// For each of `new`, the index of the old system that it is paired with.
    fn pair_systems(
        &self,
        within: &str,
        old: &[SystemRecord],
        new: &[&DeclaredSystem],
        list_of: ListOf,
    ) -> Result<Vec<Option<usize>>> {
        let size = check_size(old.len(), new.len())?;
        let olds = Vec::from_iter(old.iter().map(|old| self.splitter.describe(old)));
        let news = Vec::from_iter(new.iter().map(|new| self.splitter.describe(&new.record)));
        let unchanged = unchanged_namesakes(&olds, &news);
        let may_be = |old: &Signature, new: &Signature| {
            list_of == ListOf::Conditions
                || old.is_namesake_of(new)
                    && (!self.is_foreign
                        || !old.record.is_described()
                        || old.may_be_of_one_program_with(new))
        };
        let similarity = |old: usize, place: usize| {
            let (was, is) = (&olds[old], &news[place]);
            let has_same_name = was.record.name == is.record.name;
            let nodes = [was, is].map(|it| it.record.origin.map(|it| it.0));
            if nodes[0].is_some() && nodes[0] == nodes[1] {
                2 * CERTAIN
            } else if !has_same_name && was.has_been_named(is) {
                NAMED
            } else if is.record.named || unchanged.contains(unnumbered(&was.record.name)) {
                CERTAIN * u32::from(has_same_name)
            } else if !may_be(was, is) {
                0
            } else if was.record.is_described() {
                was.similarity(is)
            } else if was.shares_state_with(is) {
                1 + u32::from(was.has_the_parts_of(is))
                    + 2 * u32::from(self.locals_fit(within, was.record, new[place]))
            } else {
                0
            }
        };
        let pairing = Pairing::new(size, similarity, |place| old[place].is_described());

        for (place, was) in olds.iter().enumerate() {
            let closest = pairing.closest_new(place);
            // One that has changed beyond recognition may still be the same system.
            let is_candidate = |&new: &usize| {
                let is = &news[new];
                pairing.old_of[new].is_none()
                    && was.shares_state_with(is)
                    && (closest.contains(&new)
                        || list_of == ListOf::Systems && may_be(was, is) && was.has_a_part_of(is))
            };
            let mut candidates = Vec::from_iter((0..new.len()).filter(is_candidate));
            if let Some(partner) = pairing.new_of[place] {
                // It may instead have moved, and left its path to one that has no use for its state.
                let is_doubtful =
                    !was.shares_state_with(&news[partner]) && similarity(place, partner) < CERTAIN;
                candidates.retain(|&new| is_doubtful && was.parameters == news[new].parameters);
                candidates.extend((!candidates.is_empty()).then_some(partner));
            }
            if !candidates.is_empty() {
                let candidates = Vec::from_iter(candidates.iter().map(|&new| news[new].record));
                return Err(undecided_system(within, was.record, &candidates, list_of));
            }
        }
        Ok(pairing.old_of)
    }
}

/// The system names whose saved state has no record, and is just what the schedule's systems of
/// that name would have left. That state is matched by key alone.
fn unchanged_namesakes<'r>(olds: &[Signature<'r>], news: &[Signature]) -> BTreeSet<&'r str> {
    let mut groups = BTreeMap::<&str, Vec<&Signature>>::new();
    for old in olds {
        (groups.entry(unnumbered(&old.record.name)).or_default()).push(old);
    }
    groups.retain(|&name, group| {
        let namesakes = || {
            news.iter()
                .filter(|new| unnumbered(&new.record.name) == name)
        };
        let is_saved = |kind: &&String| {
            !kind.contains(':') || group.iter().any(|old| old.part_kinds.contains(kind))
        };
        let has_its_state = |new: &Signature| {
            let own = group.iter().find(|old| old.record.name == new.record.name);
            (new.part_kinds.iter().filter(is_saved))
                .all(|kind| own.is_some_and(|own| own.part_kinds.contains(kind)))
        };
        let has_its_system = |old: &&Signature| {
            !old.record.is_described() && namesakes().any(|new| new.record.name == old.record.name)
        };
        group.iter().all(has_its_system) && namesakes().all(has_its_state)
    });
    groups.into_keys().collect()
}

/// A key for each item: the one that it inherits, else its own, numbered if that is `reserved`.
///
/// The keys differ and have no `/` whatever a save says, as no two parameters may share a cell.
pub fn distinct_keys(wanted: Vec<(&str, Option<&str>)>, reserved: BTreeSet<&str>) -> Vec<String> {
    let mut given = BTreeSet::new();
    let mut keys = Vec::from_iter(wanted.iter().map(|&(_, inherited)| {
        inherited
            .filter(|key| !key.contains('/') && given.insert((*key).to_owned()))
            .map(str::to_owned)
    }));
    for (key, &(own, _)) in keys.iter_mut().zip(&wanted) {
        if key.is_none() && !reserved.contains(own) && given.insert(own.to_owned()) {
            *key = Some(own.to_owned());
        }
    }
    let fill = |(key, (own, _)): (Option<String>, (&str, _))| {
        key.unwrap_or_else(|| {
            let key = numbered(unnumbered(own), |key| {
                reserved.contains(key) || given.contains(key)
            });
            given.insert(key.clone());
            key
        })
    };
    keys.into_iter().zip(wanted).map(fill).collect()
}

fn undecided_system(
    within: &str,
    old: &SystemRecord,
    candidates: &[&SystemRecord],
    list_of: ListOf,
) -> Error {
    let candidates = candidates
        .iter()
        .map(|new| format!("`{}` ({})", new.name, new.function));
    let (name, candidates) = (
        old.name.escape_debug(),
        Vec::from_iter(candidates).join(" or "),
    );
    match list_of {
        ListOf::Systems => Error::new(format!(
            "cannot tell whether the saved state of system `{name}` in `{within}` belongs to {candidates}"
        ))
        .help(format!(
            "add `.named(\"{name}\")` to the system that had it, if that is still there, and give the others names too"
        )),
        ListOf::Conditions => Error::new(format!(
            "cannot tell whether the saved state of a condition of system `{within}` belongs to {candidates}"
        ))
        .help("make the new condition a function of its own, with a `Local` of a type of its own"),
    }
}
