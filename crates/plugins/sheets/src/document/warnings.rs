//! Collects and logs what a reader leaves out of a file.

use std::cell::RefCell;
use std::fmt::Display;

use quadrille_ecs::Set;
use quadrille_formats::spelling::quoted;

use super::{DocNode, DocPlace};

const MAX_WARNINGS: usize = 100;

/// What was left out or changed, each said once, at the first place where it applies.
#[derive(Default)]
pub struct Warnings {
    causes: RefCell<Set<String>>,
    messages: RefCell<Vec<String>>,
}

impl Warnings {
    /// Logs a warning, unless one with this cause has been logged.
    pub fn add(&self, place: &DocPlace, cause: impl Display) {
        let mut causes = self.causes.borrow_mut();
        if causes.len() <= MAX_WARNINGS && causes.insert(cause.to_string()) {
            let message = match causes.len() > MAX_WARNINGS {
                true => place.error("there are more warnings, which are not shown"),
                false => place.error(cause),
            };
            tracing::warn!("{message}");
            self.messages.borrow_mut().push(message.to_string());
        }
    }

    /// Warns that `what` is not supported.
    pub fn unsupported(&self, node: DocNode, what: impl Display) {
        self.add(&node.place(), format_args!("{what} is not supported"));
    }

    /// Names each part of `node` that is not among the words of `known`.
    pub fn unknown(&self, node: DocNode, what: &str, known: &[&str]) {
        for (key, value) in node.entries() {
            if !known.iter().any(|list| list.split(' ').any(|w| w == key)) {
                self.unsupported(value, format_args!("{} of {what}", quoted(&key)));
            }
        }
    }

    /// The warnings, as they were logged.
    pub fn into_messages(self) -> Vec<String> {
        self.messages.into_inner()
    }
}
