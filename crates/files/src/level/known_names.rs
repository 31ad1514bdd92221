//! Looks up the prefab and component names that a level can use, for importers that generate
//! levels.

use std::cell::RefCell;
use std::collections::BTreeMap;

use quadrille_ecs::World;
use quadrille_ecs::reflect::ComponentType;

use super::catalog::{candidates, names_match_loosely};
use super::prefabs::Prefabs;

#[doc(hidden)]
pub struct KnownNames {
    types: Vec<ComponentType>,
    prefabs: Prefabs,
    /// The result for each name, so that each is searched for once.
    found: RefCell<BTreeMap<String, Option<&'static str>>>,
}

impl KnownNames {
    pub fn of(world: &World) -> Self {
        let mut types = world.component_types();
        types.retain(|kind| !kind.is_transient());
        Self {
            types,
            prefabs: Prefabs::of(world),
            found: RefCell::default(),
        }
    }

    /// The full name of the component that a level would mean by this.
    pub fn component(&self, name: &str) -> Option<&'static str> {
        let find = || Some(self.types[*candidates(&self.types, name).first()?].name());
        *(self.found.borrow_mut().entry(name.to_owned())).or_insert_with(find)
    }

    pub fn components(&self) -> impl Iterator<Item = &str> {
        (self.types.iter()).map(|kind| kind.name().trim_start_matches("quadrille:"))
    }

    /// The prefab of this name, or else of one that differs only in letter case and underscores.
    pub fn prefab(&self, name: &str) -> Option<&str> {
        let exact = self.prefabs().find(|&known| known == name);
        exact.or_else(|| {
            self.prefabs()
                .find(|known| names_match_loosely(known, name))
        })
    }

    pub fn prefabs(&self) -> impl Iterator<Item = &str> {
        self.prefabs.names()
    }
}
