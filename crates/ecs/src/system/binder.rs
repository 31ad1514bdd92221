//! Ties a system's parameters to a world, which keeps their state under the system's key.

use super::Claims;
use crate::World;
use std::sync::Arc;

/// Names one piece of a system's state.
#[derive(Clone, PartialEq, Eq)]
pub struct StateKey {
    /// The schedule's name and the system's key: `tick/walk`.
    pub system: Arc<str>,
    /// What it is, numbered if that repeats: `local`, `events:damage#2`.
    pub part: Arc<str>,
    /// Whether it belongs to the simulation, and not to presentation.
    pub saved: bool,
}

pub struct Binder<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) reaches_values_twice: bool,
    system: Arc<str>,
    saved: bool,
    parts: Vec<String>,
}

impl<'a> Binder<'a> {
    pub(crate) fn new(world: &'a mut World, system: String, claims: &Claims, saved: bool) -> Self {
        Self {
            world,
            reaches_values_twice: claims.reach_values_twice(),
            system: system.into(),
            saved,
            parts: Vec::new(),
        }
    }

    /// Parts are numbered among those of their name, so that adding a parameter of another sort
    /// leaves the state in old saves where it is.
    pub(crate) fn key(&mut self, part: &str) -> StateKey {
        let earlier = self.parts.iter().filter(|other| *other == part).count();
        self.parts.push(part.to_owned());
        StateKey {
            system: self.system.clone(),
            part: match earlier {
                0 => part.into(),
                _ => format!("{part}#{}", earlier + 1).into(),
            },
            saved: self.saved,
        }
    }
}
