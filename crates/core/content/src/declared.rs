//! Reconciles two lists of declared levels, which are those that a program names during set-up: the
//! list in a save, and the running program's.

use quadrille_level::Location;

use crate::record::{LevelRecord, Presence, Record};
use crate::release::Release;
use crate::sources::ContentSources;

/// Treats a declared level whose file is gone as moved, if the program now declares a new file with
/// the same file name.
pub(crate) fn follow_moved_levels(
    record: &mut Record,
    release: &Release,
    sources: &ContentSources,
) {
    for old in record.declared.clone() {
        let is_its_new_place = |new: &&Location| {
            new.file_name().is_some()
                && new.file_name() == old.file_name()
                && !record.declared.contains(new)
                && record.levels.iter().all(|it| it.location != **new)
        };
        if let Some(new) = release.declared().find(is_its_new_place)
            && release.declared().all(|it| *it != old)
            && (sources.read)(&old).is_err()
        {
            record.relocate(&old, new);
        }
    }
}

/// Adds the levels that this release declares and the one that made the save did not.
pub(crate) fn add_declared_levels(record: &mut Record, release: &Release) {
    let declared = Vec::from_iter(release.declared().cloned());
    // If the program names other levels instead, the save is not of its set-up at all.
    let is_extended =
        !record.declared.is_empty() && record.declared.iter().all(|it| declared.contains(it));
    let has_switched = record.levels.iter().any(|it| it.presence == Presence::Left);
    let mut place = 0;
    for location in &declared {
        if let Some(known) = record.levels.iter().position(|it| it.location == *location) {
            place = place.max(known + 1);
        } else if !record.declared.contains(location) {
            let presence = match is_extended && release.first.as_ref() != Some(location) {
                true if has_switched => Presence::Left,
                true => Presence::Present,
                false => Presence::Absent,
            };
            let level = LevelRecord::new(record.new_id(), location.clone(), presence);
            record.levels.insert(place, level);
            place += 1;
        }
    }
    if !declared.is_empty() {
        record.declared = declared;
    }
}
