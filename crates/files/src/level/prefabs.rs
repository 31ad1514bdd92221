//! Stores the prefabs that a world's levels have defined, and spawns them from code.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use quadrille_ecs::reflect::{ComponentType, Reserved};
use quadrille_ecs::{Bundle, Commands, Entity, Error, Result, World, resource};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::catalog::Catalog;
use super::content::record_prefab_copy;
use super::files::stored_text;
use super::plan::Plan;
use super::spawn::spawn_plan;
use super::template::{Template, Templates};
use super::{MAX_DEPTH, Sections};
use crate::json::{Node, Tree};
use crate::spelling::{hint, shown};

/// Saved as each prefab's JSON with no comments or spaces, so a checksum does not depend on how
/// the level was laid out, or where it was read from.
#[resource(name = "quadrille:prefabs", read_only, manual_serde)]
#[derive(Default)]
pub struct Prefabs(Arc<BTreeMap<String, Arc<Tree>>>, Arc<TopTypes>);

/// The components of the top entity of each prefab that a system has spawned.
type TopTypes = Mutex<BTreeMap<String, Arc<[ComponentType]>>>;

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl PartialEq for Prefabs {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.texts().eq(other.texts())
    }
}

impl Prefabs {
    /// The world's current prefabs.
    pub fn of(world: &World) -> Prefabs {
        world.resource::<Prefabs>().cloned().unwrap_or_default()
    }

    /// These, and those of `others` that have other names.
    pub fn or(&self, others: &Prefabs) -> Prefabs {
        let all = others.0.iter().chain(&*self.0);
        let all = all.map(|(name, tree)| (name.clone(), Arc::clone(tree)));
        Prefabs(Arc::new(all.collect()), Arc::default())
    }

    /// Takes the prefab of this name from `others`, if they have one.
    pub(super) fn take_from(&mut self, others: &Prefabs, name: &str) {
        if let Some(tree) = others.0.get(name) {
            self.set(name.to_owned(), Arc::clone(tree));
        }
    }

    /// All but those of these names.
    pub(super) fn without(mut self, names: &BTreeSet<String>) -> Prefabs {
        if !names.is_empty() {
            Arc::make_mut(&mut self.0).retain(|name, _| !names.contains(name));
            self.1 = Arc::default();
        }
        self
    }

    /// A prefab's JSON.
    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|tree| tree.text())
    }

    pub(super) fn get(&self, name: &str) -> Option<Node<'_>> {
        self.0.get(name).map(|tree| tree.root())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Each prefab's name and JSON.
    pub(super) fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(name, tree)| (name.as_str(), tree.text()))
    }

    /// These prefabs and a level's, which replace any of the same name.
    pub(super) fn with<'t>(
        &self,
        level: impl Iterator<Item = (Node<'t>, Node<'t>)>,
        files: &HashSet<Node<'t>>,
    ) -> Result<Prefabs> {
        let mut all = self.clone();
        for (name, body) in level {
            all.insert(name.text().into_owned(), stored_text(body, files))?;
        }
        Ok(all)
    }

    pub(super) fn insert(&mut self, name: String, text: String) -> Result {
        let tree = Tree::parse(format!("prefab `{}`", shown(&name)), text, MAX_DEPTH)?;
        self.set(name, Arc::new(tree));
        Ok(())
    }

    fn set(&mut self, name: String, tree: Arc<Tree>) {
        Arc::make_mut(&mut self.0).insert(name, tree);
        self.1 = Arc::default();
    }

    /// Expands a prefab, and gives `then` the plan, its types, and the name that it has for its top
    /// entity. Unless `takes_name`, the plan leaves that out.
    fn expand<T>(
        &self,
        catalog: Catalog<ComponentType>,
        name: &str,
        takes_name: bool,
        then: impl FnOnce(&Plan, &Catalog<ComponentType>, Option<String>) -> Result<T>,
    ) -> Result<T> {
        let Some(body) = self.get(name) else {
            let (name, hint) = (shown(name), hint(name, self.names()));
            return Err(Error::new(format!("unknown prefab `{name}`{hint}")));
        };
        let mut templates = Templates::new(catalog, &Sections::default(), self);
        let prefab = templates.prefab(name.into(), body)?;
        let given = prefab.final_name().map(|name| name.text().into_owned());
        let mut plan = Plan::default();
        match takes_name {
            true => plan.add(&prefab, 0, body)?,
            false => plan.add(&Template::unnamed(prefab), 0, body)?,
        }
        then(&plan, &templates.catalog, given)
    }

    /// The component types of a prefab's top entity, which decide the page that its id is reserved
    /// in. A system cannot see which generic types its world has registered, so the list is empty
    /// for a prefab with a generic component.
    fn top_types(&self, name: &str) -> Arc<[ComponentType]> {
        let mut known = self.1.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(types) = known.get(name) {
            return Arc::clone(types);
        }
        let types = self.expand(
            Catalog::of(&World::new()),
            name,
            false,
            |plan, catalog, _| Ok(plan.components(0).map(|it| catalog.get(it.0)).collect()),
        );
        let types: Arc<[_]> = types.unwrap_or_default();
        known.extend(
            self.get(name)
                .map(|_| (name.to_owned(), Arc::clone(&types))),
        );
        types
    }
}

impl Serialize for Prefabs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.texts())
    }
}

impl<'de> Deserialize<'de> for Prefabs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut prefabs = Prefabs::default();
        for (name, text) in BTreeMap::deserialize(deserializer)? {
            prefabs.insert(name, text).map_err(de::Error::custom)?;
        }
        Ok(prefabs)
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for quadrille_ecs::World {}
    impl Sealed for quadrille_ecs::Commands<'_> {}
}

/// Spawns a prefab from any level that the world has loaded. For [`World`] and [`Commands`].
pub trait SpawnPrefab: sealed::Sealed {
    /// From a [`World`], the top entity, or an error with nothing spawned.
    ///
    /// From [`Commands`], the id that the top entity will have. The prefab is spawned with the other
    /// commands. If that fails, the error is the system's, and the id is that of a dead entity.
    type Output;

    /// Spawns the prefab `name` with its children, then inserts `extra` on the top entity.
    fn spawn_prefab(&mut self, name: &str, extra: impl Bundle) -> Self::Output;
}

/// The names of the prefabs that the world has, in order.
pub fn prefab_names(world: &World) -> Vec<String> {
    Prefabs::of(world).names().map(str::to_owned).collect()
}

/// Spawns a prefab, and returns its top entity with the name that the prefab has for it. Unless
/// `takes_name`, the entity is not given that, so it cannot clash.
pub fn spawn_copy(
    world: &mut World,
    name: &str,
    takes_name: bool,
) -> Result<(Entity, Option<String>)> {
    let (members, given) = spawn_tree(world, name, takes_name, None)?;
    Ok((members[0].0, given))
}

/// The entities of a copy with their classes, and the name that the prefab has for the top one.
type Spawned = (Vec<(Entity, String)>, Option<String>);

/// As [`spawn_copy`]. The top entity takes the id `top`, if there is one.
pub(super) fn spawn_tree(
    world: &mut World,
    name: &str,
    takes_name: bool,
    top: Option<Reserved>,
) -> Result<Spawned> {
    Prefabs::of(world).expand(
        Catalog::of(world),
        name,
        takes_name,
        |plan, catalog, given| {
            let entities = spawn_plan(plan, catalog, &Sections::default(), world, top)?;
            Ok((plan.with_classes(entities), given))
        },
    )
}

fn spawn_with_extra(
    world: &mut World,
    name: &str,
    extra: impl Bundle,
    top: Option<Reserved>,
) -> Result<Entity> {
    let (members, _) = spawn_tree(world, name, true, top)?;
    let (top, parts) = (members[0].0, members[1..].iter().map(|it| it.0));
    let completed =
        (world.insert(top, extra)).and_then(|()| record_prefab_copy(world, name, top, parts));
    completed.inspect_err(|_| drop(world.despawn(top)))?;
    Ok(top)
}

impl SpawnPrefab for World {
    type Output = Result<Entity>;

    fn spawn_prefab(&mut self, name: &str, extra: impl Bundle) -> Result<Entity> {
        spawn_with_extra(self, name, extra, None)
    }
}

impl SpawnPrefab for Commands<'_> {
    type Output = Entity;

    fn spawn_prefab(&mut self, name: &str, extra: impl Bundle) -> Entity {
        let prefabs = self.read_only_resource::<Prefabs>();
        let types = prefabs.map(|it| it.top_types(name)).unwrap_or_default();
        let name = name.to_owned();
        self.spawn_with(&types, move |world, top| {
            spawn_with_extra(world, &name, extra, Some(top)).map(drop)
        })
    }
}
