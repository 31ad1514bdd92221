//! The deserializer's error type, which rewords serde's messages for someone who is editing a
//! level.

use std::fmt::{self, Display};

use quadrille_formats::json::JsonNode;
use quadrille_formats::spelling::{hint, shown};
use serde::de::{self, Expected, Unexpected};

pub(super) const MISSING_FIELD: &str = "missing field";

/// A cause, and perhaps a hint on a second line.
#[derive(Debug)]
pub(super) struct ReadError(pub String);

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ReadError {}

impl ReadError {
    fn unknown(what: &str, name: &str, known: &[&str]) -> Self {
        let hint = hint(name, known.iter().copied());
        ReadError(format!("unknown {what} `{}`{hint}", shown(name)))
    }
}

impl de::Error for ReadError {
    fn custom<T: Display>(message: T) -> Self {
        ReadError(message.to_string())
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Str(text) => format!("the string \"{}\"", shown(text)),
            Unexpected::Unit => "`null`".into(),
            Unexpected::Seq => "an array".into(),
            Unexpected::Map => "an object".into(),
            other => other.to_string(),
        };
        ReadError(format!("expected {expected}, found {found}"))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        ReadError(format!("expected {expected}, found an array of {length}"))
    }

    fn unknown_variant(variant: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("variant", variant, known)
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("field", field, known)
    }

    fn missing_field(field: &'static str) -> Self {
        ReadError(format!("{MISSING_FIELD} `{field}`"))
    }
}

/// How a value is reached from the one that holds it.
#[derive(Clone, Copy)]
pub(super) enum Step<'t> {
    /// It is a key, not a value.
    None,
    Key(JsonNode<'t>),
    Index(usize),
}

impl Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Step::None => Ok(()),
            Step::Key(key) => write!(f, ".{}", key.shown()),
            Step::Index(index) => write!(f, "[{index}]"),
        }
    }
}
