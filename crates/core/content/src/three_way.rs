//! Three-way merge of one value that both new content and gameplay have changed. Gameplay's changes
//! always win.

use std::collections::{HashMap, HashSet};

use quadrille_ecs::value::{Value, checksum};
use quadrille_level::StoredType;
use quadrille_level::fields::{differences, part};

/// Whether two values are equal, in whatever order their maps' entries are.
pub(crate) fn is_same(a: &Value, b: &Value) -> bool {
    a == b || hash(a) == hash(b)
}

fn hash(value: &Value) -> Option<u64> {
    checksum(value).ok()
}

/// Returns `played`, with each part that still equals `old` taken from `new`. If the type rejects
/// the result, or drops a change that gameplay made, `played` is returned as it is.
pub(crate) fn merge_preferring_play(
    old: &Value,
    new: &Value,
    played: &Value,
    stored_type: StoredType,
) -> Value {
    let keeps_play = |mixed: &Value| {
        let changed = differences(old, played);
        changed.iter().all(|field| match part(played, field) {
            // A map or a list may hold new content beside play's changes.
            Some(Value::Map(_) | Value::Seq(_)) => part(mixed, field).is_some(),
            own => own == part(mixed, field),
        })
    };
    let mixed = stored_type.normalize(&merge_parts(old, new, played)).ok();
    mixed.filter(keeps_play).unwrap_or_else(|| played.clone())
}

fn merge_parts(old: &Value, new: &Value, played: &Value) -> Value {
    match (old, new, played) {
        _ if old == new => played.clone(),
        _ if old == played => new.clone(),
        (Value::Map(old), Value::Map(new), Value::Map(own)) if !are_variants([old, new, own]) => {
            Value::Map(merge_entries(old, new, own))
        }
        (Value::Seq(old), Value::Seq(new), Value::Seq(own)) if have_same_items(old, new, own) => {
            let items = old.iter().zip(new).zip(own);
            Value::Seq(
                items
                    .map(|((old, new), own)| merge_parts(old, new, own))
                    .collect(),
            )
        }
        _ => played.clone(),
    }
}

type Entries = [(Value, Value)];

/// A variant with data is a map of one entry, and the data of two variants does not mix.
fn are_variants(maps: [&Entries; 3]) -> bool {
    matches!(maps, [[a], [b], [c]] if a.0 != b.0 || a.0 != c.0)
}

fn merge_entries(old: &Entries, new: &Entries, played: &Entries) -> Vec<(Value, Value)> {
    fn by_key(entries: &Entries) -> HashMap<Option<u64>, &Value> {
        HashMap::from_iter(entries.iter().map(|(key, value)| (hash(key), value)))
    }
    let (olds, news, owns) = (by_key(old), by_key(new), by_key(played));
    let kept = played.iter().filter_map(|(key, own)| {
        let value = match (olds.get(&hash(key)), news.get(&hash(key))) {
            (Some(old), Some(new)) => merge_parts(old, new, own),
            (Some(old), None) if is_same(old, own) => return None,
            _ => own.clone(),
        };
        Some((key.clone(), value))
    });
    let is_added = |key| !olds.contains_key(&key) && !owns.contains_key(&key);
    let added = new.iter().filter(|(key, _)| is_added(hash(key)));
    kept.chain(added.cloned()).collect()
}

/// Whether each place in the three lists holds a version of one item, so that they can be merged
/// place by place.
fn have_same_items(old: &[Value], new: &[Value], played: &[Value]) -> bool {
    // Vectors merge whole: x from one side and y from the other is a position that nobody chose.
    let is_whole = |item: &Value| matches!(item, Value::Unsigned(_) | Value::Negative(_));
    let is_vector = old.iter().all(|item| matches!(item, Value::Float(_)))
        || old.len() == 2 && old.iter().all(is_whole);
    let has_moved_items = |list: &[Value]| {
        let changed = || {
            old.iter()
                .zip(list)
                .filter(|(before, after)| before != after)
        };
        let left = HashSet::<_>::from_iter(changed().map(|(before, _)| hash(before)));
        changed().any(|(_, after)| left.contains(&hash(after)))
    };
    [new.len(), played.len()] == [old.len(); 2]
        && !is_vector
        && !has_moved_items(new)
        && !has_moved_items(played)
}
