//! serde's `SeqAccess`, `MapAccess` and `EnumAccess` for level values. The fields of a struct are
//! merged across layers here.

use std::borrow::Cow;
use std::collections::HashSet;
use std::vec;

use quadrille_ecs::schema::{Schema, SchemaFn};
use quadrille_formats::json::{JsonKind, JsonNode};
use serde::de::value::{BytesDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use super::error::{MISSING_FIELD, ReadError, Step};
use super::parts::Parts;
use super::reader::{AXES, Reader, Result};
use super::{Attempt, inside_some};

/// Reads a nested value, and adds `step` to the field path of any error.
fn read<'de, 't, S: DeserializeSeed<'de>>(
    reader: Reader<'_, 't>,
    step: Step,
    seed: S,
) -> Result<S::Value> {
    seed.deserialize(reader)
        .map_err(|error| reader.attempt.trace(reader.node, step, error))
}

struct Items<'a, 't, I> {
    attempt: &'a Attempt<'a, 't>,
    items: I,
    parts: Parts,
    taken: usize,
}

impl<'de, 't, I: Iterator<Item = JsonNode<'t>>> de::SeqAccess<'de> for Items<'_, 't, I> {
    type Error = ReadError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(item) = self.items.next() else {
            self.attempt.push_key_part("]");
            return Ok(None);
        };
        self.taken += 1;
        read(
            Reader::new(self.attempt, item).typed(self.parts.item(self.taken - 1)),
            Step::Index(self.taken - 1),
            seed,
        )
        .map(Some)
    }
}

pub(super) fn visit_items<'de, 't, V: Visitor<'de>>(
    reader: Reader<'_, 't>,
    items: impl Iterator<Item = JsonNode<'t>>,
    visitor: V,
) -> Result<V::Value> {
    let mut access = Items {
        attempt: reader.attempt,
        items,
        parts: reader.parts(),
        taken: 0,
    };
    let value = visitor.visit_seq(&mut access)?;
    match access.items.next() {
        Some(_) => reader.refuse(&format!("an array of {}", access.taken)),
        None => Ok(value),
    }
}

/// What a vector's layers give for each axis. `[x, y]` gives them all, and `{"x": …}` one.
fn axes<'t>(reader: Reader<'_, 't>, length: usize) -> Result<[Option<JsonNode<'t>>; 4]> {
    let names = &AXES[..length];
    let mut axes = [None; 4];
    for &layer in reader.below.iter().chain([&reader.node]) {
        match layer.kind() {
            JsonKind::Array if layer.items().count() == length => {
                axes.iter_mut()
                    .zip(layer.items())
                    .for_each(|(axis, item)| *axis = Some(item));
            }
            JsonKind::Object if layer == reader.node || inside_some(layer).is_none() => {
                for (key, value) in layer.entries() {
                    let axis = names.iter().position(|&name| name == key.text());
                    let axis = axis.ok_or_else(|| key.unknown("field", names.iter().copied()));
                    axes[reader.check(axis)?] = Some(value);
                }
            }
            _ if layer == reader.node => {
                return reader.refuse(&format!("`[{}]`", names.join(", ")));
            }
            _ => axes = [None; 4],
        }
    }
    Ok(axes)
}

pub(super) fn visit_vector<'de, V: Visitor<'de>>(
    reader: Reader,
    length: usize,
    visitor: V,
) -> Result<V::Value> {
    let axes = axes(reader, length)?;
    if let Some(missing) = axes[..length].iter().position(Option::is_none) {
        return Err(ReadError(format!("{MISSING_FIELD} `{}`", AXES[missing])));
    }
    visit_items(reader, axes.into_iter().flatten(), visitor)
}

/// A key as it is written, or the name of an axis or field that is written only by its place.
#[derive(Clone, Copy)]
enum Key<'t> {
    OfObject(JsonNode<'t>),
    OfPair(JsonNode<'t>),
    Axis(usize),
    Implied(&'static str),
}

impl<'t> Key<'t> {
    fn text(&self) -> Cow<'t, str> {
        match *self {
            Key::OfObject(node) | Key::OfPair(node) => node.text(),
            Key::Axis(axis) => AXES[axis].into(),
            Key::Implied(field) => field.into(),
        }
    }
}

/// The entries of a map or the fields of a struct.
pub(super) struct Entries<'a, 't> {
    attempt: &'a Attempt<'a, 't>,
    /// Each key, and how many of `layers` are its value.
    keys: vec::IntoIter<(Key<'t>, usize)>,
    layers: Vec<JsonNode<'t>>,
    parts: Parts,
    /// The last key that was read, and where its layers start and end.
    current: Option<Key<'t>>,
    start: usize,
    end: usize,
    /// For a map, the canonical form of each key so far, to detect duplicates.
    seen: Option<HashSet<String>>,
}

impl<'a, 't> Entries<'a, 't> {
    fn new(reader: Reader<'a, 't>, keys: Vec<(Key<'t>, usize)>, layers: Vec<JsonNode<'t>>) -> Self {
        let (attempt, keys) = (reader.attempt, keys.into_iter());
        Entries {
            attempt,
            keys,
            layers,
            parts: reader.parts(),
            current: None,
            start: 0,
            end: 0,
            seen: None,
        }
    }

    pub fn of_map(reader: Reader<'a, 't>) -> Result<Self> {
        let (keys, layers) = match reader.node.kind() {
            JsonKind::Object => reader
                .node
                .entries()
                .map(|(key, value)| ((Key::OfObject(key), 1), value))
                .unzip(),
            JsonKind::Array => {
                let pair = |item: JsonNode<'t>| {
                    item.pair()
                        .map(|(key, value)| ((Key::OfPair(key), 1), value))
                };
                reader.check(reader.node.items().map(pair).collect())?
            }
            _ => return reader.refuse("an object"),
        };
        Ok(Entries {
            seen: Some(HashSet::new()),
            ..Entries::new(reader, keys, layers)
        })
    }

    /// `known` is `None` if serde does not say what the fields are. If the struct has a `main`
    /// field, a value that is not an object is that field's.
    pub fn of_struct(
        reader: Reader<'a, 't>,
        known: Option<&[&str]>,
        main: Option<&'static str>,
    ) -> Result<Self> {
        let node = reader.node;
        let is_array = |layer: &JsonNode| layer.kind() == JsonKind::Array;
        let is_short = |layer: &JsonNode| {
            main.is_some() && !matches!(layer.kind(), JsonKind::Object | JsonKind::Null)
        };
        match known {
            _ if is_short(&node) => node,
            Some([]) if node.kind() == JsonKind::Bool(true) => {
                return Ok(Entries::new(reader, vec![], vec![]));
            }
            // A game's own `struct Point { x, y }` is a vector too.
            Some(known @ [_, _, ..])
                if AXES.starts_with(known) && reader.below.iter().chain([&node]).any(is_array) =>
            {
                let axes = axes(reader, known.len())?.into_iter().enumerate();
                let (keys, layers) = axes
                    .filter_map(|(axis, value)| Some(((Key::Axis(axis), 1), value?)))
                    .unzip();
                return Ok(Entries::new(reader, keys, layers));
            }
            Some(known) if node.kind() != JsonKind::Object => {
                let fields: Vec<String> = known
                    .iter()
                    .map(|field| format!("\"{field}\": …"))
                    .collect();
                return reader.refuse(&format!("`{{{}}}`", fields.join(", ")));
            }
            _ => reader.require(JsonKind::Object, "an object")?,
        };
        let merges = |layer: &JsonNode| {
            is_short(layer) || layer.kind() == JsonKind::Object && inside_some(*layer).is_none()
        };
        let merged = reader
            .below
            .rsplit(|layer| !merges(layer))
            .next()
            .unwrap_or_default();
        // Layers may spell one field differently, so they are merged by the field's own name.
        let parts = (!merged.is_empty()).then(|| reader.parts());
        let field_name = |key: &Key| parts.as_ref()?.field_name(&key.text());
        let name = |key: &Key<'t>| field_name(key).map_or_else(|| key.text(), Cow::from);
        let mut fields = Vec::new();
        for layer in merged.iter().chain([&node]) {
            let start = fields.len();
            if let Some(main) = main.filter(|_| is_short(layer)) {
                fields.push((Key::Implied(main), *layer));
                continue;
            }
            for (key, value) in layer.entries() {
                if let Some(known) = known.filter(|known| !known.contains(&&*key.text())) {
                    return reader.check(Err(key.unknown("field", known.iter().copied())));
                }
                if let Some(own) = field_name(&Key::OfObject(key))
                    && fields[start..].iter().any(|(other, _)| name(other) == own)
                {
                    return reader.check(Err(key.fault(format!("duplicate field `{own}`"))));
                }
                fields.push((Key::OfObject(key), value));
            }
        }
        if let Some(search) = reader.attempt.search {
            fields.retain(|(_, value)| !search.skipped.contains(value));
        }
        if !merged.is_empty() {
            fields.sort_by_cached_key(|(key, _)| name(key));
        }
        let (mut keys, mut layers) = (Vec::new(), Vec::new());
        for written in fields.chunk_by(|a, b| name(&a.0) == name(&b.0)) {
            let (key, value) = written[written.len() - 1];
            // With nothing under it to remove, `null` is a value: an option's `None`.
            if value.kind() != JsonKind::Null || written.len() == 1 && !reader.attempt.partial {
                keys.push((key, written.len()));
                layers.extend(written.iter().map(|&(_, value)| value));
            }
        }
        Ok(Entries::new(reader, keys, layers))
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = ReadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((key, count)) = self.keys.next() else {
            self.attempt.push_key_part("}");
            return Ok(None);
        };
        (self.current, self.start, self.end) = (Some(key), self.end, self.end + count);
        let reader = match key {
            Key::OfObject(node) => Reader::of_key(self.attempt, node),
            Key::OfPair(node) => Reader::new(self.attempt, node),
            Key::Axis(_) | Key::Implied(_) => {
                return seed
                    .deserialize(StrDeserializer::new(&key.text()))
                    .map(Some);
            }
        };
        let reader = reader.typed(self.parts.key(&key.text()));
        let Some(seen) = &mut self.seen else {
            return read(reader, Step::None, seed).map(Some);
        };
        let outer = self.attempt.key.replace(Some(String::new()));
        let result = read(reader, Step::None, seed);
        let canonical_key = self.attempt.key.replace(outer).unwrap_or_default();
        self.attempt.push_key_part(&canonical_key);
        let key = result?;
        if !seen.insert(canonical_key) {
            return reader.check(Err(reader.node.fault("the same key as an earlier one")));
        }
        Ok(Some(key))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let schema = self.current.and_then(|key| self.parts.value(&key.text()));
        let step = match self.current.take() {
            Some(Key::OfObject(key)) if self.attempt.poison.get() == Some(key) => {
                self.attempt.poison.set(None);
                return seed.deserialize(BytesDeserializer::new(&[0xff]));
            }
            Some(Key::OfObject(key)) => Step::Key(key),
            Some(Key::Implied(_)) => Step::None,
            Some(_) => Step::Index(self.start),
            None => {
                return Err(de::Error::custom(
                    "the type asked for a value before its key",
                ));
            }
        };
        let reader = Reader::layered(self.attempt, &self.layers[self.start..self.end]);
        read(reader.typed(schema.unwrap_or(Schema::opaque)), step, seed)
    }
}

/// `"name"`, or `{"name": data}`.
pub(super) struct VariantEntry<'a, 't> {
    name: Reader<'a, 't>,
    data: Option<JsonNode<'t>>,
    data_schema: SchemaFn,
}

impl<'a, 't> VariantEntry<'a, 't> {
    pub fn of(reader: Reader<'a, 't>, known: &[&str]) -> Result<Self> {
        let (name, data) = match reader.node.only_entry() {
            Some((name, data)) => (name, Some(data)),
            None if reader.node.kind() == JsonKind::String => (reader.node, None),
            None => return reader.refuse(&format!("one of `{}`", known.join("`, `"))),
        };
        Ok(VariantEntry {
            name: Reader::new(reader.attempt, name),
            data,
            data_schema: reader.parts().value(&name.text()).unwrap_or(Schema::opaque),
        })
    }

    fn with_data<T>(self, read: impl FnOnce(Reader<'a, 't>) -> Result<T>) -> Result<T> {
        let Reader {
            attempt,
            node: name,
            ..
        } = self.name;
        let Some(data) = self.data else {
            return self.name.refuse(&format!("`{{\"{}\": …}}`", name.shown()));
        };
        read(Reader::new(attempt, data).typed(self.data_schema))
            .map_err(|error| attempt.trace(data, Step::Key(name), error))
    }
}

impl<'de> de::EnumAccess<'de> for VariantEntry<'_, '_> {
    type Error = ReadError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((read(self.name, Step::None, seed)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for VariantEntry<'_, '_> {
    type Error = ReadError;

    fn unit_variant(self) -> Result<()> {
        let Some(data) = self.data.filter(|data| data.kind() != JsonKind::Null) else {
            return Ok(());
        };
        let what = format!("no value for `{}`", self.name.node.shown());
        self.name.check(Err(data.expected(&what)))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.with_data(|reader| seed.deserialize(reader))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.with_data(|reader| reader.deserialize_tuple(length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.with_data(|reader| reader.deserialize_struct("", fields, visitor))
    }
}
