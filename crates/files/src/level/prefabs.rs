//! The prefabs that a world has learnt from its levels, and spawning them from code.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;

use quadrille_ecs::{Bundle, Commands, Entity, Error, Result, World, resource};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::catalog::Catalog;
use super::files::stored_text;
use super::plan::Plan;
use super::spawn::carry_out;
use super::template::{Template, Templates};
use super::{MAX_DEPTH, Sections};
use crate::json::{Node, Tree};
use crate::spelling::{hint, shown};

/// Saved as each prefab's JSON with no comments or spaces, so a checksum does not depend on how
/// the level was laid out, or where it was read from.
#[resource(name = "quadrille:prefabs", manual_serde)]
#[derive(Clone, Debug, Default)]
pub struct Prefabs(Arc<BTreeMap<String, Arc<Tree>>>);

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
    /// Those that the world has now.
    pub fn of(world: &World) -> Prefabs {
        world.resource::<Prefabs>().cloned().unwrap_or_default()
    }

    /// These, and those of `others` that have other names.
    pub fn or(&self, others: &Prefabs) -> Prefabs {
        let all = others.0.iter().chain(&*self.0);
        Prefabs(Arc::new(
            all.map(|(name, tree)| (name.clone(), Arc::clone(tree)))
                .collect(),
        ))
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

    fn insert(&mut self, name: String, text: String) -> Result {
        let tree = Tree::parse(format!("prefab `{}`", shown(&name)), text, MAX_DEPTH)?;
        Arc::make_mut(&mut self.0).insert(name, Arc::new(tree));
        Ok(())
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
    /// From [`Commands`], nothing: the prefab is spawned with the other commands, and an error is logged.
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
    let prefabs = Prefabs::of(world);
    let Some(body) = prefabs.get(name) else {
        let hint = hint(name, prefabs.names());
        return Err(Error::new(format!(
            "unknown prefab `{}`{hint}",
            shown(name)
        )));
    };
    let no_level = Sections::default();
    let mut templates = Templates::new(Catalog::of(world), &no_level, &prefabs);
    let prefab = templates.prefab(name.into(), body)?;
    let given = prefab.final_name().map(|name| name.text().into_owned());
    let mut plan = Plan::default();
    match takes_name {
        true => plan.add(&prefab, 0, body)?,
        false => plan.add(&Template::unnamed(prefab), 0, body)?,
    }
    Ok((
        carry_out(&plan, &templates.catalog, &no_level, world)?[0],
        given,
    ))
}

impl SpawnPrefab for World {
    type Output = Result<Entity>;

    fn spawn_prefab(&mut self, name: &str, extra: impl Bundle) -> Result<Entity> {
        let top = spawn_copy(self, name, true)?.0;
        self.insert(top, extra)
            .inspect_err(|_| drop(self.despawn(top)))?;
        Ok(top)
    }
}

impl SpawnPrefab for Commands<'_> {
    type Output = ();

    fn spawn_prefab(&mut self, name: &str, extra: impl Bundle) {
        let name = name.to_owned();
        self.run(move |world: &mut World| {
            if let Err(error) = world.spawn_prefab(&name, extra) {
                tracing::error!("{error}");
            }
        });
    }
}
