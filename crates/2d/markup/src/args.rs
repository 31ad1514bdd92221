//! The values that go into a text.

use std::fmt;

use quadrille_ecs::{Map, data};

/// A value that goes into a text. Whatever it holds stays text, and is never taken for markup or a key.
#[data]
#[derive(PartialEq)]
#[serde(
    untagged,
    expecting = "expected a number, a text, or an object with a translation's `key`"
)]
pub enum Arg {
    /// It can choose among plurals.
    Number(f64),
    /// It is shown as it is.
    Text(String),
    /// Another of the game's translated texts.
    Translated {
        /// That text's key.
        key: String,
    },
}

/// A number has at most two decimals, and a translation that has not been looked up is its key.
impl fmt::Display for Arg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Arg::Number(number) => write!(f, "{}", Arg::rounded(*number)),
            Arg::Text(text) | Arg::Translated { key: text } => f.write_str(text),
        }
    }
}

impl Arg {
    /// The text with this key.
    pub fn key(key: impl Into<String>) -> Self {
        Self::Translated { key: key.into() }
    }

    /// A number as it is shown.
    pub fn rounded(number: f64) -> f64 {
        // Adding 0 turns -0 into 0.
        match number.fract() == 0.0 {
            true => number + 0.0,
            false => (number * 100.0).round() / 100.0 + 0.0,
        }
    }
}

macro_rules! from_numbers {
    ($($type:ty)*) => {$(
        impl From<$type> for Arg {
            fn from(number: $type) -> Self {
                Self::Number(number as f64)
            }
        }
    )*};
}
from_numbers!(u8 u16 u32 u64 usize i32 i64 f32 f64);

impl From<String> for Arg {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Arg {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// A text's arguments by name. A translation has one as `{ $name }`, and any other text as `{name}`.
#[data]
#[derive(Default, PartialEq)]
#[serde(transparent)]
pub struct Args(pub Map<String, Arg>);

impl Args {
    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Sets one.
    pub fn set(&mut self, name: &str, value: impl Into<Arg>) {
        match self.0.get_mut(name) {
            Some(old) => *old = value.into(),
            None => _ = self.0.insert(name.to_owned(), value.into()),
        }
    }

    /// These and one more.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Arg>) -> Self {
        self.set(name, value);
        self
    }

    /// The same, to be put into markup.
    #[must_use]
    pub fn escaped(mut self) -> Self {
        for value in self.0.values_mut() {
            if let Arg::Text(text) = value {
                *text = escape(text);
            }
        }
        self
    }

    /// The text with each `{name}` replaced. Any other brace stays, and what is put in is not looked at again.
    pub fn fill(&self, text: &str) -> String {
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece
                .split_once('}')
                .and_then(|(name, rest)| Some((self.0.get(name)?, rest)))
            {
                Some((value, rest)) => filled.extend([&value.to_string(), rest]),
                None => filled.extend(["{", piece]),
            }
        }
        filled
    }
}

/// The markup that shows just this text.
pub fn escape(text: &str) -> String {
    text.replace('[', "[[")
}
