//! Looks up the prefab and component names that a level can use, for importers that generate
//! levels.

use std::cell::RefCell;
use std::collections::BTreeMap;

use quadrille_ecs::World;
use quadrille_ecs::reflect::ComponentType;

use crate::catalog::{candidates, is_short_for_plugin_type, names_match_loosely};
use crate::prefabs::Prefabs;
use crate::type_names::short_name;

/// The components and prefabs that a level can name in some world.
pub struct KnownNames {
    types: Vec<ComponentType>,
    prefabs: Prefabs,
    /// The result for each name, so that each is searched for once.
    found: RefCell<BTreeMap<String, Option<&'static str>>>,
}

impl KnownNames {
    /// The names that `world` has now.
    pub fn of(world: &World) -> Self {
        let mut types = world.component_types();
        types.retain(|kind| !kind.is_transient());
        Self {
            types,
            prefabs: Prefabs::of(world),
            found: RefCell::default(),
        }
    }

    /// The full name of the component that a level would mean by this. If several plug-ins have one,
    /// it is their short name, which the level then reports as ambiguous.
    pub fn component(&self, name: &str) -> Option<&'static str> {
        let find = || {
            let found = candidates(&self.types, name);
            let full = self.types[*found.first()?].name();
            match found.len() > 1 && is_short_for_plugin_type(name, full) {
                true => full.split_once(':').map(|(_, short)| short),
                false => Some(full),
            }
        };
        *(self.found.borrow_mut().entry(name.to_owned())).or_insert_with(find)
    }

    /// The components' names, for spelling hints.
    pub fn components(&self) -> impl Iterator<Item = &str> {
        (self.types.iter()).map(|kind| short_name(kind.name()))
    }

    /// The prefab of this name, or else of one that differs only in letter case and underscores.
    pub fn prefab(&self, name: &str) -> Option<&str> {
        let exact = self.prefabs().find(|&known| known == name);
        exact.or_else(|| {
            self.prefabs()
                .find(|known| names_match_loosely(known, name))
        })
    }

    /// The prefabs' names, in order.
    pub fn prefabs(&self) -> impl Iterator<Item = &str> {
        self.prefabs.names()
    }
}
