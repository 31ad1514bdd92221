//! `Words`: a text or a translation's key, wherever one is a field's whole value.

use std::fmt;

use quadrille_ecs::data;
use quadrille_ecs::schema::{Form, HasSchema, Schema};
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::args::{Arg, Args};

/// Something to say. In a level it is `"Hello"`, or `{"key": "greeting", "args": {"name": "Ada"}}`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Words {
    /// What is said if there is no key, or no translation of it.
    pub text: String,
    /// The key of a translation.
    pub key: String,
    /// What goes into it.
    pub args: Args,
    /// Whether it has markup.
    pub rich: bool,
}

impl Words {
    /// The translation with this key.
    pub fn key(key: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            ..Self::default()
        }
    }

    /// The same, with an argument.
    #[must_use]
    pub fn with_arg(mut self, name: &str, value: impl Into<Arg>) -> Self {
        self.args.set(name, value);
        self
    }

    /// The same, with what a level has written beside it, and not in it.
    #[must_use]
    pub fn joined(mut self, key: String, mut args: Args, rich: bool) -> Self {
        self.args.0.append(&mut args.0);
        Self {
            key: if key.is_empty() { self.key } else { key },
            rich: self.rich || rich,
            ..self
        }
    }

    /// The same, read as markup.
    #[must_use]
    pub fn rich(self) -> Self {
        Self { rich: true, ..self }
    }
}

impl<T: Into<String>> From<T> for Words {
    fn from(text: T) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

/// Something to say.
#[data]
#[derive(Default)]
#[serde(default, deny_unknown_fields)]
struct WordsInFull {
    /// What is said if there is no key, or no translation of it.
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
    /// The key of a translation.
    #[serde(skip_serializing_if = "String::is_empty")]
    key: String,
    /// What goes into it.
    #[serde(skip_serializing_if = "Args::is_empty")]
    args: Args,
    /// Whether it has markup.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rich: bool,
}

impl HasSchema for Words {
    fn schema() -> Schema {
        Schema::new(Form::OneOf(&[String::schema, WordsInFull::schema]))
    }
}

impl Serialize for Words {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.key.is_empty() && self.args.is_empty() && !self.rich {
            return serializer.serialize_str(&self.text);
        }
        let Self {
            text,
            key,
            args,
            rich,
        } = self.clone();
        WordsInFull {
            text,
            key,
            args,
            rich,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WordsVisitor)
    }
}

struct WordsVisitor;

impl<'de> Visitor<'de> for WordsVisitor {
    type Value = Words;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string, or an object with a translation's `key`")
    }

    fn visit_str<E>(self, text: &str) -> Result<Words, E> {
        Ok(text.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Words, A::Error> {
        let WordsInFull {
            text,
            key,
            args,
            rich,
        } = WordsInFull::deserialize(MapAccessDeserializer::new(map))?;
        Ok(Words {
            text,
            key,
            args,
            rich,
        })
    }
}
