//! Orders: game events that are sent as part of a player's input, and so are recorded and reach other machines.

use std::borrow::Cow;

use quadrille_ecs::reflect::{event_name, event_names, event_value};
use quadrille_ecs::value::{Value, encode, from_value, to_value};
use quadrille_ecs::{Data, Error, Event, Result};
use quadrille_formats::spelling::{help, quoted};
use serde::{Deserialize, Serialize};

/// The most bytes of one player's messages that fit in a tick. The rest wait for the next tick.
pub(crate) const BYTES_A_TICK: usize = 256;

/// An event's name and its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Message(pub Cow<'static, str>, pub Value);

impl Message {
    pub fn of<M: Event + Data>(message: &M) -> Result<Self> {
        Self(event_name::<M>().into(), to_value(message)?).checked()
    }

    /// The event of this name, with a value that must fit it.
    pub fn named(name: &str, value: &Value) -> Result<Self> {
        Self(name.to_owned().into(), checked_event(name, value)?).checked()
    }

    /// Parses a message from an input script. `json` may be empty for an event with no fields.
    pub fn parse(name: &str, json: &str) -> Result<Self> {
        let json = if json.is_empty() { "null" } else { json };
        let mut reader = serde_json::Deserializer::from_str(json);
        let value = event_value(name, &mut reader).ok_or_else(|| unknown(name))?;
        let value = value.and_then(|value| reader.end().map(|()| value));
        let value = value.map_err(|cause| {
            let cause = quadrille_formats::spelling::shown(&cause.to_string());
            Error::new(format!("bad value for {}: {cause}", quoted(name)))
        })?;
        Self(name.to_owned().into(), value).checked()
    }

    /// `None` for a message of another type, and for one from elsewhere that does not fit its type.
    pub fn read<M: Event + Data>(&self) -> Option<M> {
        (self.0 == event_name::<M>()).then(|| from_value(&self.1).ok())?
    }

    /// The encoded size, including a length byte each for the name and the value.
    pub fn size(&self) -> usize {
        encode(&self.1).map_or(usize::MAX, |bytes| 2 + self.0.len() + bytes.len())
    }

    fn checked(self) -> Result<Self> {
        match self.size() {
            ..=BYTES_A_TICK => Ok(self),
            size => Err(Error::new(format!(
                "message {} takes {size} bytes, and the limit is {BYTES_A_TICK}",
                quoted(&self.0)
            ))),
        }
    }
}

fn unknown(name: &str) -> Error {
    let names = event_names().filter(|name| !name.starts_with("quadrille:"));
    let help = help(name, names, "a message is a type declared with `#[event]`");
    Error::new(format!("unknown message {}{help}", quoted(name)))
}

/// A value as the event type of this name writes it.
///
/// # Errors
///
/// If there is no such type, with the nearest name, or if the value does not fit it.
pub fn checked_event(name: &str, value: &Value) -> Result<Value> {
    let value = event_value(name, value.deserializer()).ok_or_else(|| unknown(name))?;
    value.map_err(|cause| Error::new(format!("bad value for {}: {cause}", quoted(name))))
}

/// Drops the messages past a tick's limit, which only a changed program sends.
pub(crate) fn keep_within_limit(messages: &mut Vec<Message>) {
    let mut total = 0usize;
    messages.retain(|message| {
        total = total.saturating_add(message.size());
        total <= BYTES_A_TICK
    });
}
