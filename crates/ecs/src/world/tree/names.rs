//! Names, which are unique among siblings.

use super::Parent;
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::world::declare::Readable;
use crate::world::reflect::{Declaration, Description};
use crate::world::storage::StorageChoice;
use crate::world::{LinkHooks, World};
use quadrille_macros::data;
use rustc_hash::FxHashMap;

/// Held by each entity that has a name. [`World::set_name`] changes it.
#[data]
pub struct Name(String);

impl Name {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Refuses a name that would not read back from a path.
    pub fn check(name: &str) -> Result {
        let problem = match name {
            "" => "it is empty",
            "." | ".." => "that is a step in a path",
            _ if name.starts_with('#') => "in a path, `#` starts the id of an entity with no name",
            _ if name.contains(['/', '*', '?']) => "`/`, `*` and `?` have a meaning in paths",
            _ if name.contains(char::is_control) => "it has a control character",
            _ => return Ok(()),
        };
        Err(Error::new(format!("{name:?} cannot be a name: {problem}")))
    }
}

impl Readable for Name {
    const DECLARATION: Declaration<Self> = Declaration::saved(|| "quadrille:name");
    const STORAGE: StorageChoice<Self> = StorageChoice::PACKED;
    const DESCRIPTION: &'static Description<Self> =
        &Description::with_links(LinkHooks::on_despawn(|world, entity, _| {
            world.remove_name(entity)
        }));
}

/// The named children of each parent, and the named roots. It follows from the columns.
#[derive(Default)]
pub struct NameIndex(FxHashMap<Option<Entity>, std::collections::HashMap<String, Entity>>);

impl NameIndex {
    pub fn find(&self, parent: Option<Entity>, name: &str) -> Option<Entity> {
        self.0.get(&parent)?.get(name).copied()
    }

    fn insert(&mut self, parent: Option<Entity>, name: String, entity: Entity) {
        self.0.entry(parent).or_default().insert(name, entity);
    }

    fn remove(&mut self, parent: Option<Entity>, name: &str) {
        if let Some(names) = self.0.get_mut(&parent) {
            names.remove(name);
            if names.is_empty() {
                self.0.remove(&parent);
            }
        }
    }
}

impl World {
    /// Names or renames an entity. It is an error if it is not alive, if a sibling has that name,
    /// or if a path could not hold it: it is empty, `.` or `..`, starts with `#`, or has `/`, `*`, `?`
    /// or a control character.
    pub fn set_name(&mut self, entity: Entity, name: &str) -> Result {
        self.check_alive(entity, "name")?;
        Name::check(name)?;
        let parent = self.tree().parent(entity);
        self.check_name_is_free(entity, parent, name)?;
        self.remove_name(entity);
        self.names.insert(parent, name.to_owned(), entity);
        self.put_managed(entity, Name(name.to_owned()));
        Ok(())
    }

    /// Takes away the entity's name, if it has one.
    pub fn remove_name(&mut self, entity: Entity) {
        if let Some(name) = self.take_managed::<Name>(entity) {
            self.names.remove(self.tree().parent(entity), &name.0);
        }
    }

    /// Builds the index anew from the columns.
    pub(crate) fn index_names(&mut self) {
        let mut index = NameIndex::default();
        for slot in self.columns.of::<Name>().slots() {
            let entity = self.entities.handle(slot);
            let Name(name) = self.get(entity).expect("the column lists its holders");
            index.insert(self.get(entity).map(Parent::entity), name.clone(), entity);
        }
        self.names = index;
    }

    /// Files the entity's name under the parent that it is about to get.
    pub(super) fn move_name(&mut self, entity: Entity, parent: Option<Entity>) -> Result {
        if let Some(Name(name)) = self.get(entity).cloned() {
            self.check_name_is_free(entity, parent, &name)?;
            self.names.remove(self.tree().parent(entity), &name);
            self.names.insert(parent, name, entity);
        }
        Ok(())
    }

    fn check_name_is_free(&self, entity: Entity, parent: Option<Entity>, name: &str) -> Result {
        let Some(holder) = self
            .names
            .find(parent, name)
            .filter(|&holder| holder != entity)
        else {
            return Ok(());
        };
        let (entity, path) = (self.tree().label(entity), self.tree().path(holder));
        let message =
            format!("entity {entity} cannot be `{path}`: entity {holder} is there already");
        Err(Error::new(message).help("names are unique among siblings, so rename one of them"))
    }
}
