//! Finds the fields that a flattened, untagged or internally tagged type has dropped.
//!
//! serde reads those through a buffer of its own, and passes over their unknown fields in silence. So
//! the typed value is written out again, and compared with what was saved.

use super::migration::{Note, Scope};
use crate::reflect::DataType;
use crate::value::{Value, to_value};
use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct IgnoredFields {
    /// The ways to the fields that have been tested, by the names along them.
    tested: BTreeSet<Vec<String>>,
}

/// The way from a value to one inside it.
#[derive(Clone, Default)]
struct Way {
    /// The place of each item or entry.
    places: Vec<usize>,
    /// The keys of those entries that have text for one.
    names: Vec<String>,
}

fn tree_of(ty: &DataType, typed: &dyn Any) -> Option<Value> {
    let view: &dyn erased_serde::Serialize = (ty.saved().view)(typed);
    to_value(view).ok()
}

impl IgnoredFields {
    /// Notes in `scope` each field of `saved` that has had no part in `typed`, which was just read there.
    pub fn find(&mut self, ty: &DataType, saved: &Value, typed: &dyn Any, scope: &mut Scope) {
        // A migration moves fields as it likes.
        let Some(written) = tree_of(ty, typed).filter(|_| !scope.has_migrated) else {
            return;
        };
        let mut missing = Vec::new();
        find_missing(saved, &written, &mut Way::default(), &mut missing);
        for way in missing {
            let field = way.names.last().cloned().unwrap_or_default();
            let is_it = |note: &Note| matches!(note, Note::Dropped(_, noted) if *noted == field);
            if scope.notes.iter().any(is_it) || !self.tested.insert(way.names) {
                continue;
            }
            // It may have been read under an alias. If not, nonsense in its place changes nothing.
            let mut spoilt = saved.clone();
            *way.places
                .iter()
                .fold(&mut spoilt, |value, &place| inner(value, place)) = Value::Bytes(vec![0xff]);
            let again = scope
                .fresh_probe()
                .read(|| ty.deserialize(spoilt.deserializer()));
            if again.is_ok_and(|again| tree_of(ty, &*again).as_ref() == Some(&written)) {
                scope.notes.insert(Note::Dropped(String::new(), field));
            }
        }
    }
}

fn inner(value: &mut Value, place: usize) -> &mut Value {
    match value {
        Value::Seq(items) => &mut items[place],
        Value::Map(entries) => &mut entries[place].1,
        _ => value,
    }
}

/// Adds the way to each field of `saved` that `written` lacks.
fn find_missing(saved: &Value, written: &Value, way: &mut Way, missing: &mut Vec<Way>) {
    match (saved, written) {
        (Value::Seq(saved), Value::Seq(written)) => {
            for (place, (saved, written)) in saved.iter().zip(written).enumerate() {
                way.places.push(place);
                find_missing(saved, written, way, missing);
                way.places.pop();
            }
        }
        (Value::Map(saved), Value::Map(written)) => {
            let named = written
                .iter()
                .filter_map(|(key, value)| Some((key.as_str()?, value)));
            let named = BTreeMap::from_iter(named);
            for (place, (key, saved)) in saved.iter().enumerate() {
                let names = way.names.len();
                way.places.push(place);
                way.names.extend(key.as_str().map(str::to_owned));
                match (key.as_str().map(|name| named.get(name)), written.get(place)) {
                    (Some(None), _) => missing.push(way.clone()),
                    (Some(Some(&written)), _) | (None, Some((_, written))) => {
                        find_missing(saved, written, way, missing);
                    }
                    (None, None) => {}
                }
                way.places.pop();
                way.names.truncate(names);
            }
        }
        _ => {}
    }
}
