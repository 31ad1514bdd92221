//! Finds the fields that a flattened, untagged or internally tagged type has dropped.
//!
//! serde reads those through a buffer of its own, and passes over their unknown fields in silence. So
//! the typed value is written out again, and compared with what was saved.

use crate::value::migration::{LoadWarning, Scope};
use crate::value::{Value, to_value};
use crate::world::reflect::DataType;
use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct IgnoredFields {
    /// The paths of the fields that have been tested, as lists of field names.
    tested: BTreeSet<Vec<String>>,
}

/// The path from a value to one inside it.
#[derive(Clone, Default)]
struct InnerPath {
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
        find_missing(saved, &written, &mut InnerPath::default(), &mut missing);
        for path in missing {
            let field = path.names.last().cloned().unwrap_or_default();
            let is_it =
                |note: &LoadWarning| matches!(note, LoadWarning::Dropped(_, it) if *it == field);
            if scope.notes.iter().any(is_it) || !self.tested.insert(path.names) {
                continue;
            }
            // It may have been read under an alias. To find out, corrupts it and reads the value
            // again: if the result is the same, the field was ignored.
            let mut corrupted = saved.clone();
            *path
                .places
                .iter()
                .fold(&mut corrupted, |value, &place| inner(value, place)) =
                Value::Bytes(vec![0xff]);
            let again = scope
                .fresh_probe()
                .read(|| ty.deserialize(corrupted.deserializer()));
            if again.is_ok_and(|again| tree_of(ty, &*again).as_ref() == Some(&written)) {
                scope
                    .notes
                    .insert(LoadWarning::Dropped(String::new(), field));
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

/// Adds the path of each field of `saved` that `written` lacks.
fn find_missing(
    saved: &Value,
    written: &Value,
    path: &mut InnerPath,
    missing: &mut Vec<InnerPath>,
) {
    match (saved, written) {
        (Value::Seq(saved), Value::Seq(written)) => {
            for (place, (saved, written)) in saved.iter().zip(written).enumerate() {
                path.places.push(place);
                find_missing(saved, written, path, missing);
                path.places.pop();
            }
        }
        (Value::Map(saved), Value::Map(written)) => {
            let named = written
                .iter()
                .filter_map(|(key, value)| Some((key.as_str()?, value)));
            let named = BTreeMap::from_iter(named);
            for (place, (key, saved)) in saved.iter().enumerate() {
                let names = path.names.len();
                path.places.push(place);
                path.names.extend(key.as_str().map(str::to_owned));
                match (key.as_str().map(|name| named.get(name)), written.get(place)) {
                    (Some(None), _) => missing.push(path.clone()),
                    (Some(Some(&written)), _) | (None, Some((_, written))) => {
                        find_missing(saved, written, path, missing);
                    }
                    (None, None) => {}
                }
                path.places.pop();
                path.names.truncate(names);
            }
        }
        _ => {}
    }
}
