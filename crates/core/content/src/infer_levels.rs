//! Infers which levels were spawned, and in what order, for a save that has no record of its
//! content. The evidence is the prefabs in the save.
//!
//! A level's prefabs replace earlier ones of the same names. So all prefabs of the last level
//! spawned match the save's, those of the level before match unless the last replaced them, and so
//! on.

use std::collections::{BTreeMap, BTreeSet};

use quadrille_ecs::World;
use quadrille_level::{Level, Location, Prefabs, add_prefabs, sections_of};

use crate::sources::ContentSources;

struct Candidate {
    location: Location,
    /// The names of its prefabs, each with whether the save has that very text.
    prefabs: Vec<(String, bool)>,
    /// Whether the world has an entity of a name that only this level gives.
    is_here: bool,
}

/// The files that seem to have been spawned, in order. `named` has the levels that the program or
/// the world's scenes name. Those of them that are left out came first.
pub(crate) fn infer_played_levels(
    world: &World,
    named: &[Location],
    sources: &ContentSources,
) -> Vec<Location> {
    let saved = Prefabs::of(world);
    let read = |location: &Location| Some((location.clone(), (sources.read)(location).ok()?));
    let compare = |level: &Level| {
        let own = add_prefabs(level, world, &saved).unwrap_or_default();
        let is_same = |name: &str| {
            own.text(name)
                .is_some_and(|it| saved.text(name) == Some(it))
        };
        Vec::from_iter(sections_of(level).prefab_names().map(|name| {
            let is_same = is_same(&name);
            (name, is_same)
        }))
    };
    let (mut candidates, mut given, mut entities) =
        (Vec::new(), BTreeSet::new(), BTreeMap::<_, u32>::new());
    for (location, level) in named.iter().filter_map(read) {
        given.extend(sections_of(&level).prefab_names());
        entities.extend(top_names(&level).map(|name| (name, 1)));
        candidates.push(Candidate {
            prefabs: compare(&level),
            is_here: false,
            location,
        });
    }
    // A file with the same file name as a named level is more likely a copy of it than another
    // level.
    let mut files = (sources.level_files)();
    files.retain(|it| {
        named
            .iter()
            .all(|named| named.file_name() != it.file_name())
    });
    let others = Vec::from_iter(files.iter().filter_map(read));
    for name in others.iter().flat_map(|it| top_names(&it.1)) {
        *entities.entry(name).or_default() += 1;
    }
    for (location, level) in others {
        let is_its_own = |name: String| !given.contains(&name) && saved.text(&name).is_some();
        let is_in_world = |name: String| {
            entities[&name] == 1 && world.tree().lookup(&format!("/{name}")).is_some()
        };
        let is_here = top_names(&level).any(is_in_world);
        if is_here || sections_of(&level).prefab_names().any(is_its_own) {
            let prefabs = compare(&level);
            candidates.push(Candidate {
                location,
                prefabs,
                is_here,
            });
        }
    }

    let (mut order, mut replaced) = (Vec::new(), BTreeSet::<String>::new());
    loop {
        let count = |candidate: &Candidate, counts: &dyn Fn(&str, bool) -> bool| {
            let left = candidate
                .prefabs
                .iter()
                .filter(|it| !replaced.contains(&it.0));
            left.filter(|it| counts(&it.0, it.1)).count()
        };
        let explains =
            |name: &str, is_same| is_same || !given.contains(name) && saved.text(name).is_some();
        let useful = (0..candidates.len())
            .filter(|&it| candidates[it].is_here || count(&candidates[it], &explains) > 0);
        let disagreements = |&it: &usize| count(&candidates[it], &|_, is_same| !is_same);
        // A level that has a prefab which the save lacks was patched, so its mismatches prove
        // nothing.
        let is_patched_here = |it: &Candidate| {
            it.is_here
                && it
                    .prefabs
                    .iter()
                    .any(|(name, _)| saved.text(name).is_none())
        };
        let doubt = |it: &usize| (!is_patched_here(&candidates[*it]), disagreements(it));
        let Some(last) = useful.min_by_key(doubt) else {
            order.reverse();
            return order;
        };
        let last = candidates.remove(last);
        replaced.extend(last.prefabs.into_iter().map(|it| it.0));
        order.push(last.location);
    }
}

fn top_names(level: &Level) -> impl Iterator<Item = String> {
    let members = sections_of(level)
        .entities()
        .flat_map(|entity| entity.entries());
    let names = members.filter(|(key, _)| key.text() == "name");
    Vec::from_iter(names.map(|(_, name)| name.text().into_owned())).into_iter()
}
