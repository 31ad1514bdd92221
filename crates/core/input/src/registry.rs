//! The list of a game's declared actions, which also warns when an undeclared one is used.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use quadrille_ecs::{Error, Set};
use quadrille_formats::spelling::{help, quoted};

use crate::action::Action;

/// Limits the log and memory use in a game that generates action names as it runs.
const MOST_WARNINGS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct ActionRegistry {
    pub actions: Vec<Action>,
    warned_of: Arc<Mutex<Set<String>>>,
}

impl ActionRegistry {
    pub fn find(&self, name: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.name() == name)
    }

    /// As [`find`](Self::find), for a caller that has no error to return.
    pub fn find_or_warn(&self, name: &str) -> Option<&Action> {
        let found = self.find(name);
        if found.is_none() {
            self.warn(name);
        }
        found
    }

    pub fn unknown(&self, name: &str) -> Error {
        Error::new(format!(
            "unknown action {}{}",
            quoted(name),
            self.help(name)
        ))
    }

    #[cold]
    fn warn(&self, name: &str) {
        let mut names = (self.warned_of.lock()).unwrap_or_else(PoisonError::into_inner);
        if names.len() < MOST_WARNINGS && !names.contains(name) {
            names.insert(name.to_owned());
            let (name, help) = (quoted(name), self.help(name));
            tracing::warn!("unknown action {name} is never down{help}");
        }
    }

    fn help(&self, name: &str) -> String {
        let known = self.actions.iter().map(Action::name);
        let mut advice = "declare it with `App::actions`".to_owned();
        if !self.actions.is_empty() {
            advice += ", which has ";
            advice += &Vec::from_iter(known.clone().map(quoted)).join(", ");
        }
        help(name, known, &advice)
    }
}

/// A `PlayerInput`'s link to its game's declared actions. It is ignored when inputs are compared or
/// saved.
#[derive(Clone, Default)]
pub(crate) struct Declared(pub Option<Arc<ActionRegistry>>);

impl PartialEq for Declared {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Declared {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("..")
    }
}
