//! Writes one value on one line, in level syntax.

use std::mem::discriminant;

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Result};
use quadrille_formats::json::{ARRAY, OBJECT, push_float, push_key, push_list, push_string};

use crate::read::SOME;
use crate::sections::MAX_DEPTH;

/// Writes a value on one line, in level syntax.
pub struct ValueWriter<'a> {
    path: &'a mut dyn FnMut(Entity) -> String,
    /// Whether a whole float goes without its `.0`, which an untagged type may read otherwise.
    pub is_brief: bool,
    /// Whether an object has spaces inside its braces.
    pub is_padded: bool,
    /// Values that the user typed, with the text to write for each, such as a colour's name.
    pub typed_texts: &'a [(Value, String)],
}

/// The depth inside an array or object that opens at `depth`.
pub(crate) fn deeper(depth: usize) -> Result<usize> {
    if depth == MAX_DEPTH {
        return Err(Error::new(format!(
            "a level nests at most {MAX_DEPTH} deep"
        )));
    }
    Ok(depth + 1)
}

/// The value as it is written under a component's name.
pub fn as_component(kind: ComponentType, value: Value) -> Value {
    match value {
        Value::Null if kind.is_tag() => Value::Bool(true),
        Value::Map(fields) if kind.is_tag() && fields.is_empty() => Value::Bool(true),
        // A bare `null` would remove the component.
        Value::Null | Value::Some(_) => Value::Some(Box::new(value)),
        _ => value,
    }
}

impl<'a> ValueWriter<'a> {
    /// A writer whose text reads back as the same value. `path` gives the path of an entity.
    pub fn exact(path: &'a mut dyn FnMut(Entity) -> String) -> Self {
        ValueWriter {
            path,
            is_brief: false,
            is_padded: false,
            typed_texts: &[],
        }
    }

    pub(crate) fn brief(path: &'a mut dyn FnMut(Entity) -> String) -> Self {
        ValueWriter {
            is_brief: true,
            ..ValueWriter::exact(path)
        }
    }

    /// The text of `value`. It fails if that would nest deeper than a level may.
    pub fn text(&mut self, value: &Value) -> Result<String> {
        let mut out = String::new();
        self.value(&mut out, value, 0).map(|()| out)
    }

    pub(crate) fn value(&mut self, out: &mut String, value: &Value, depth: usize) -> Result {
        if let Some((_, text)) = self.typed_texts.iter().rfind(|it| it.0 == *value) {
            out.push_str(text);
            return Ok(());
        }
        let start = out.len();
        match value {
            Value::Null => out.push_str("null"),
            Value::Float(number) => push_float(out, *number),
            Value::String(text) => push_string(out, text),
            Value::Entity(entity) => push_string(out, &(self.path)(*entity)),
            Value::Bool(_) | Value::Unsigned(_) | Value::Negative(_) => out.extend(self.key(value)),
            Value::Some(inner) => {
                out.push('{');
                push_key(out, SOME);
                self.value(out, inner, deeper(depth)?)?;
                out.push('}');
            }
            Value::Bytes(bytes) => {
                let numbers = bytes.iter().map(|&byte| Value::Unsigned(byte.into()));
                self.value(out, &Value::Seq(numbers.collect()), depth)?;
            }
            Value::Seq(items) => self.array(out, items, depth)?,
            Value::Map(entries) => self.map(out, entries, deeper(depth)?)?,
            _ => return Err(Error::new(format!("a level cannot hold {value:?}"))),
        }
        if self.is_brief && out[start..].ends_with(".0") && out[start..] != *"-0.0" {
            out.truncate(out.len() - ".0".len());
        }
        if self.is_padded && out[start..].starts_with("{\"") {
            out.insert(start + 1, ' ');
            out.insert(out.len() - 1, ' ');
        }
        Ok(())
    }

    fn array<'v>(
        &mut self,
        out: &mut String,
        items: impl IntoIterator<Item = &'v Value>,
        depth: usize,
    ) -> Result {
        let depth = deeper(depth)?;
        push_list(out, ARRAY, None, items, |out, item| {
            self.value(out, item, depth)
        })
    }

    /// An object if its keys can say what the map's keys are, and otherwise an array of pairs.
    fn map(&mut self, out: &mut String, entries: &[(Value, Value)], depth: usize) -> Result {
        let uniform = entries.windows(2).all(|pair| {
            let number = |key: &Value| matches!(key, Value::Unsigned(_) | Value::Negative(_));
            let (a, b) = (&pair[0].0, &pair[1].0);
            discriminant(a) == discriminant(b) || number(a) && number(b)
        });
        let keys: Option<Vec<String>> = entries.iter().map(|(key, _)| self.key(key)).collect();
        match keys.filter(|keys| uniform && *keys != [SOME]) {
            Some(keys) => push_list(
                out,
                OBJECT,
                None,
                keys.iter().zip(entries),
                |out, (key, (_, value))| {
                    push_key(out, key);
                    self.value(out, value, depth)
                },
            ),
            None => push_list(out, ARRAY, None, entries, |out, (key, value)| {
                self.array(out, [key, value], depth)
            }),
        }
    }

    /// The text of a value that can be an object's key.
    pub fn key(&mut self, value: &Value) -> Option<String> {
        Some(match value {
            Value::Bool(value) => value.to_string(),
            Value::Unsigned(number) => number.to_string(),
            Value::Negative(number) => number.to_string(),
            Value::String(text) => text.to_string(),
            Value::Entity(entity) => (self.path)(*entity),
            _ => return None,
        })
    }
}
