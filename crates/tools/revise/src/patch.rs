//! Proposes text for a changed value, keeping what it can of the text that was there.

use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result};
use quadrille_formats::json::{JsonLayout, json_string};
use quadrille_level::fields::entry;
use quadrille_level::syntax::{AXES, DEAD, ValueWriter, as_component};
use quadrille_level::{RefTarget, StoredType};

use crate::model::Model;

type Entries = [(Value, Value)];

pub(crate) struct Patcher<'a> {
    model: &'a Model<'a, 'a>,
    holder: Option<usize>,
    /// Whether the text overrides a prefab's, and so may leave out fields.
    has_prefab: bool,
    /// Whether to write as a dump does, and not as a person would.
    is_exact: bool,
}

impl<'a> Patcher<'a> {
    pub fn new(model: &'a Model, holder: Option<usize>, has_prefab: bool, is_exact: bool) -> Self {
        Patcher {
            model,
            holder,
            has_prefab,
            is_exact,
        }
    }

    fn path(&self, entity: Entity, wants_relative: bool) -> String {
        match RefTarget::of(entity) {
            RefTarget::Inside(item) => self.model.path(self.holder, item, wants_relative),
            RefTarget::Outside(number) => self.model.external_paths.path(number),
            _ => format!("{DEAD}{}", entity.to_bits() >> 32),
        }
    }

    fn with_writer<T>(&self, write: impl FnOnce(&mut ValueWriter) -> T) -> T {
        let path = &mut |entity| self.path(entity, false);
        let mut writer = ValueWriter::exact(path);
        writer.is_padded = self.model.base.is_padded;
        if !self.is_exact {
            (writer.is_brief, writer.typed_texts) = (true, &self.model.typed_texts);
        }
        write(&mut writer)
    }

    pub fn to_text(&self, value: &Value) -> Result<String> {
        self.with_writer(|writer| writer.text(value))
    }

    /// A whole component or resource.
    pub fn whole(&self, stored_type: StoredType, value: &Value) -> Result<String> {
        match stored_type {
            StoredType::Component(kind) => self.to_text(&as_component(kind, value.clone())),
            StoredType::Resource(_) => self.to_text(value),
        }
    }

    /// The smallest override that turns a prefab's `old` into `new`, assuming that every object in
    /// it merges.
    pub fn overriding(&self, old: &Value, new: &Value) -> Result<String> {
        let mut fields = Vec::new();
        match (old, new) {
            (Value::Map(old), Value::Map(new)) if !are_variants(old, new) => {
                for (key, before, after) in changed(old, new) {
                    let text = match (before, after) {
                        (Some(before), Some(after)) => self.overriding(before, after)?,
                        (_, after) => self.to_text(after.unwrap_or(&Value::Null))?,
                    };
                    fields.push((self.key(key), text));
                }
            }
            (Value::Seq(old), Value::Seq(new)) if is_vector(old) && old.len() == new.len() => {
                let mut axes = (0..new.len()).filter(|&axis| old[axis] != new[axis]);
                if let (Some(axis), None) = (axes.next(), axes.next()) {
                    fields.push((AXES[axis].to_owned(), self.to_text(&new[axis])?));
                }
            }
            _ => {}
        }
        if fields.is_empty() {
            return self.to_text(new);
        }
        let entry = |(key, text): &(String, String)| format!("{}: {text}", json_string(key));
        let fields = Vec::from_iter(fields.iter().map(entry));
        let space = if self.model.base.is_padded { " " } else { "" };
        Ok(format!("{{{space}{}{space}}}", fields.join(", ")))
    }

    fn key(&self, key: &Value) -> String {
        self.with_writer(|writer| writer.key(key))
            .unwrap_or_default()
    }

    /// `text`, which gives `old` and starts on a line of this indent, changed to give `new`.
    pub fn patched(&self, text: &str, indent: &str, old: &Value, new: &Value) -> Result<String> {
        if old == new {
            return Ok(text.to_owned());
        }
        let was_typed = !self.is_exact && self.model.typed_texts.iter().any(|it| it.0 == *new);
        match (text.as_bytes()[0], old, new) {
            _ if was_typed => self.to_text(new),
            (b'{', Value::Map(old), Value::Map(new)) if !are_variants(old, new) => {
                let changes = changed(old, new).map(|(key, old, new)| (self.key(key), old, new));
                self.patched_object(JsonLayout::of(text, indent), changes)
            }
            (b'{', Value::Seq(old), Value::Seq(new)) if old.len() == new.len() => {
                let axes = AXES.iter().zip(old.iter().zip(new));
                let axes = axes.filter(|(_, (old, new))| old != new);
                let changes = axes.map(|(axis, it)| (axis.to_string(), Some(it.0), Some(it.1)));
                self.patched_object(JsonLayout::of(text, indent), changes)
            }
            (b'[', Value::Seq(old), Value::Seq(items)) => {
                let patched = self.patched_array(JsonLayout::of(text, indent), old, items)?;
                patched.map_or_else(|| self.to_text(new), Ok)
            }
            (b'"', _, &Value::Entity(entity)) => {
                let was_relative = !text.starts_with("\"/") && !text.starts_with("\"#dead");
                Ok(json_string(&self.path(entity, was_relative)))
            }
            (b'"', _, Value::Seq(channels)) if !self.is_exact => {
                hex_color(channels).map_or_else(|| self.to_text(new), Ok)
            }
            _ => self.to_text(new),
        }
    }

    fn patched_object<'v>(
        &self,
        mut object: JsonLayout,
        changes: impl Iterator<Item = (String, Option<&'v Value>, Option<&'v Value>)>,
    ) -> Result<String> {
        for (key, old, new) in changes {
            let new = new.or(self.has_prefab.then_some(&Value::Null));
            match (object.position(|other| other == key), old, new) {
                (Some(place), _, None) => object.remove(place),
                (Some(place), old, Some(new)) => {
                    let entry = &mut object.entries[place];
                    entry.value = match old {
                        Some(old) => self.patched(&entry.value, &entry.indent, old, new)?,
                        None => self.to_text(new)?,
                    };
                }
                (None, Some(old), Some(new)) if self.has_prefab => {
                    object.add(&key, &self.overriding(old, new)?);
                }
                (None, _, Some(new)) => object.add(&key, &self.to_text(new)?),
                (None, _, None) => {}
            }
        }
        Ok(object.text())
    }

    /// `None` if the array's items are not the value's.
    fn patched_array(
        &self,
        mut list: JsonLayout,
        old: &[Value],
        new: &[Value],
    ) -> Result<Option<String>> {
        // A colour may be written without its last channel.
        let written = list.entries.len();
        let (old, new) = match (old.split_at_checked(written), new.split_at_checked(written)) {
            _ if written == old.len() => (old, new),
            (Some(old), Some(new)) if old.1 == new.1 => (old.0, new.0),
            _ => return Ok(None),
        };
        let is_same = |(old, new): &(&Value, &Value)| old == new;
        let end = old
            .iter()
            .rev()
            .zip(new.iter().rev())
            .take_while(is_same)
            .count();
        let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
        for (entry, (old, new)) in list.entries.iter_mut().zip(old.iter().zip(new)) {
            entry.value = self.patched(&entry.value, &entry.indent, old, new)?;
        }
        for (place, item) in new.iter().enumerate().skip(old.len()) {
            list.insert(place, None, &self.to_text(item)?);
        }
        list.retain(|place, _| !(new.len()..old.len()).contains(&place));
        Ok(Some(list.text()))
    }
}

fn are_variants(old: &Entries, new: &Entries) -> bool {
    matches!((old, new), ([old], [new]) if old.0 != new.0)
}

fn is_vector(items: &[Value]) -> bool {
    (2..=AXES.len()).contains(&items.len()) && items.iter().all(|it| matches!(it, Value::Float(_)))
}

/// Each key whose value differs, with the old one and the new.
fn changed<'v>(
    old: &'v Entries,
    new: &'v Entries,
) -> impl Iterator<Item = (&'v Value, Option<&'v Value>, Option<&'v Value>)> {
    // Mostly a key has the same place in both, which keeps a large map linear.
    let find = |entries: &'v Entries, place: usize, key: &Value| match entries.get(place) {
        Some(found) if found.0 == *key => Some(&found.1),
        _ => entry(entries, key),
    };
    let (gone, now) = (old.iter().enumerate(), new.iter().enumerate());
    let gone = gone.filter(move |(place, it)| find(new, *place, &it.0).is_none());
    let now = now.map(move |(place, it)| (&it.0, find(old, place, &it.0), Some(&it.1)));
    let gone = gone.map(|(_, it)| (&it.0, Some(&it.1), None));
    gone.chain(now.filter(|(_, old, new)| old != new))
}

fn hex_color(channels: &[Value]) -> Option<String> {
    let channels = channels.iter().map(|channel| match channel {
        Value::Unsigned(level @ ..=255) => Some(format!("{level:02x}")),
        _ => None,
    });
    let digits = channels
        .collect::<Option<String>>()
        .filter(|it| it.len() == 8)?;
    Some(format!(
        "\"#{}\"",
        digits.strip_suffix("ff").unwrap_or(&digits)
    ))
}
