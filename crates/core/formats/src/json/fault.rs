//! An error that points at a node of a JSON file. Its line and column are computed only if it is
//! reported.

use quadrille_ecs::Error;

use super::{JsonKind, JsonNode};
use crate::spelling::hint;
use crate::text::error_after;

const MAX_MESSAGE: usize = 2000;

/// An error at a node. As an [`Error`] it starts with the file, the line and the column.
pub struct Fault<'t> {
    /// Where the error is.
    pub at: JsonNode<'t>,
    /// The cause on the first line, then any hint.
    pub message: String,
}

impl Fault<'_> {
    /// Adds words such as "on `/cave/bat`" to the cause.
    pub fn within(mut self, place: &str) -> Self {
        let end = self.message.find('\n').unwrap_or(self.message.len());
        self.message.insert_str(end, &format!(" {place}"));
        self
    }
}

impl From<Fault<'_>> for Error {
    fn from(Fault { at, mut message }: Fault) -> Error {
        // A type's own error may quote a whole value.
        if message.len() > MAX_MESSAGE {
            message.replace_range(message.floor_char_boundary(MAX_MESSAGE).., "…");
        }
        error_after(
            &at.tree.name,
            &at.tree.text[..at.slot().start as usize],
            message,
        )
    }
}

impl<'t> JsonNode<'t> {
    /// An error at this node.
    pub fn fault(self, message: impl Into<String>) -> Fault<'t> {
        Fault {
            at: self,
            message: message.into(),
        }
    }

    /// The error that `what` should have been here.
    pub fn expected(self, what: &str) -> Fault<'t> {
        self.fault(format!("expected {what}, found {}", self.describe()))
    }

    /// This node, if it is of the right kind.
    pub fn require(self, kind: JsonKind, what: &str) -> Result<Self, Fault<'t>> {
        if self.kind() == kind {
            Ok(self)
        } else {
            Err(self.expected(what))
        }
    }

    /// The error for a name that is not among the `known` ones, with a suggestion.
    pub fn unknown<'a>(self, what: &str, known: impl IntoIterator<Item = &'a str>) -> Fault<'t> {
        let hint = hint(&self.text(), known);
        self.fault(format!("unknown {what} `{}`{hint}", self.shown()))
    }

    /// The error for a name that appears twice.
    pub fn repeated(self, what: &str) -> Fault<'t> {
        self.fault(format!("duplicate {what} `{}`", self.shown()))
    }
}
