//! Spawns a world's prefabs from code.

use std::sync::{Arc, PoisonError};

use quadrille_ecs::reflect::{ComponentType, Reserved};
use quadrille_ecs::{Bundle, CommandQueue, Commands, Entity, Error, Result, World};
use quadrille_formats::spelling::{hint, shown};

use crate::catalog::Catalog;
use crate::level::SpawnHooks;
use crate::plan::Plan;
use crate::prefabs::Prefabs;
use crate::sections::Sections;
use crate::spawn::spawn_plan;
use crate::template::{Template, Templates};

impl Prefabs {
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

mod sealed {
    pub trait Sealed {}
    impl Sealed for quadrille_ecs::World {}
    impl Sealed for quadrille_ecs::Commands<'_> {}
    impl Sealed for quadrille_ecs::CommandQueue {}
}

/// Spawns a prefab from any level that the world has loaded. For [`World`], [`Commands`] and a
/// rule's [`CommandQueue`].
pub trait SpawnPrefab: sealed::Sealed {
    /// From a [`World`], the top entity, or an error with nothing spawned.
    ///
    /// From [`Commands`], the id that the top entity will have. The prefab is spawned with the other
    /// commands. If that fails, the error is the system's, and the id is that of a dead entity.
    ///
    /// From a [`CommandQueue`], nothing. It is otherwise as from `Commands`.
    type Output;

    /// Spawns the prefab `name` with its children, then inserts `extra` on the top entity.
    fn spawn_prefab(&mut self, name: &str, extra: impl Bundle) -> Self::Output;
}

/// Spawns a prefab, and returns its top entity with the name that the prefab has for it. Unless
/// `takes_name`, the entity is not given that, so it cannot clash. [`SpawnHooks`] are not run.
pub fn spawn_copy(
    world: &mut World,
    name: &str,
    takes_name: bool,
) -> Result<(Entity, Option<String>)> {
    let (members, given) = spawn_tree(world, name, takes_name, None)?;
    Ok((members[0].0, given))
}

/// Spawns a prefab, and returns its entities as [`spawn_with_classes`](crate::spawn_with_classes) does.
pub fn spawn_copy_with_classes(world: &mut World, name: &str) -> Result<Vec<(Entity, String)>> {
    spawn_tree(world, name, true, None).map(|(members, _)| members)
}

/// The entities of a copy with their classes, and the name that the prefab has for the top one.
type Spawned = (Vec<(Entity, String)>, Option<String>);

/// As [`spawn_copy`]. The top entity takes the id `top`, if there is one.
fn spawn_tree(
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
    let members = Vec::from_iter(members.into_iter().map(|it| it.0));
    let (top, hooks) = (members[0], world.find_resource::<SpawnHooks>());
    let hook = hooks.map(|it| it.prefab_spawned);
    let inserted = world.insert(top, extra);
    let completed = inserted.and_then(|()| hook.map_or(Ok(()), |hook| hook(world, name, &members)));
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

impl SpawnPrefab for CommandQueue {
    type Output = ();

    fn spawn_prefab(&mut self, name: &str, extra: impl Bundle) {
        let name = name.to_owned();
        self.try_run(move |world| world.spawn_prefab(&name, extra).map(drop));
    }
}
