//! Paths to the fields of a [`Value`]: finds the fields in which two values differ, and copies
//! chosen fields from one value into another.
//!
//! An edit, its undo, a save and a reload all change some fields of a value and leave the rest.

use quadrille_ecs::value::Value;

use crate::stored_type::StoredType;

/// Past this many entries, a map whose keys have changed differs as a whole.
const MAX_SEARCHED: usize = 256;

/// One step into a value.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldStep {
    /// To a struct's field, a map's value or a variant's data.
    Key(Value),
    /// To an item of a list, a tuple or a vector.
    Index(usize),
}

/// The path to a part of a value. An empty path means the whole value.
pub type FieldPath = Vec<FieldStep>;

/// The smallest parts in which two values differ.
pub fn differences(old: &Value, new: &Value) -> Vec<FieldPath> {
    let mut found = Vec::new();
    compare(old, new, &mut Vec::new(), &mut found);
    found
}

fn compare(old: &Value, new: &Value, way: &mut FieldPath, found: &mut Vec<FieldPath>) {
    let mut enter = |step, old: Option<&Value>, new: Option<&Value>| {
        way.push(step);
        match old.zip(new) {
            Some((old, new)) => compare(old, new, way, found),
            None => found.push(way.clone()),
        }
        way.pop();
    };
    match (old, new) {
        (Value::Seq(old), Value::Seq(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                enter(FieldStep::Index(index), Some(old), Some(new));
            }
        }
        (Value::Map(old), Value::Map(new)) if have_same_keys(old, new) => {
            for ((key, old), (_, new)) in old.iter().zip(new) {
                if old != new {
                    enter(FieldStep::Key(key.clone()), Some(old), Some(new));
                }
            }
        }
        // Two maps of one entry are most likely two variants.
        (Value::Map(old), Value::Map(new))
            if (old.len(), new.len()) != (1, 1) && old.len().max(new.len()) <= MAX_SEARCHED =>
        {
            let added = new.iter().filter(|(key, _)| entry(old, key).is_none());
            for (key, _) in old.iter().chain(added) {
                enter(
                    FieldStep::Key(key.clone()),
                    entry(old, key),
                    entry(new, key),
                );
            }
        }
        _ if old != new => found.push(way.clone()),
        _ => {}
    }
}

fn have_same_keys(old: &[(Value, Value)], new: &[(Value, Value)]) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old.0 == new.0)
}

/// The value under `key` among a map's entries.
pub fn entry<'v>(entries: &'v [(Value, Value)], key: &Value) -> Option<&'v Value> {
    let found = entries.iter().find(|entry| entry.0 == *key);
    found.map(|(_, value)| value)
}

/// The part of `value` at the end of `field`.
pub fn part<'v>(value: &'v Value, field: &[FieldStep]) -> Option<&'v Value> {
    field
        .iter()
        .try_fold(value, |value, step| match (value, step) {
            (Value::Map(entries), FieldStep::Key(key)) => entry(entries, key),
            (Value::Seq(items), &FieldStep::Index(index)) => items.get(index),
            _ => None,
        })
}

/// Returns `into` with `fields` copied from `from`, as normalized by the type. If that rejects the
/// result, as it does a field of another enum variant, ever larger enclosing parts are copied instead.
pub fn copy_fields(into: &Value, from: &Value, fields: &[FieldPath], of: StoredType) -> Value {
    let deepest = fields.iter().map(Vec::len).max().unwrap_or(0);
    let mixture = |depth: usize| {
        let mut mixed = into.clone();
        for field in fields {
            copy(&mut mixed, from, &field[..depth.min(field.len())]);
        }
        of.normalize(&mixed).ok()
    };
    let found = (0..=deepest).rev().find_map(mixture);
    found.unwrap_or_else(|| from.clone())
}

fn copy(into: &mut Value, from: &Value, field: &[FieldStep]) {
    match (&mut *into, from, field) {
        (Value::Map(own), Value::Map(other), [FieldStep::Key(key), rest @ ..]) => {
            let place = own.iter().position(|entry| entry.0 == *key);
            match (place, entry(other, key)) {
                (Some(place), Some(from)) => copy(&mut own[place].1, from, rest),
                (Some(place), None) => drop(own.remove(place)),
                (None, Some(from)) => own.push((key.clone(), from.clone())),
                (None, None) => {}
            }
        }
        (Value::Seq(own), Value::Seq(other), &[FieldStep::Index(index), ref rest @ ..])
            if index < own.len().min(other.len()) =>
        {
            copy(&mut own[index], &other[index], rest);
        }
        _ => *into = from.clone(),
    }
}
