//! Scenes: loading, unloading and switching levels while the game runs.

use quadrille_content::{
    MergeRules, Presence, current_level, leave_levels, spawn_level, unload_scene,
};
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::ComponentType;
use quadrille_level::Level;

use crate::files::Files;
use crate::io::saves::Saves;

/// Loads and unloads levels. Requests are carried out in order, at the end of the tick (or of `Start`)
/// that makes them, and those of a state's enter or exit system as soon as that ends. A level's path
/// is from the game's folder. A bad one changes nothing, the others are still carried out, and its
/// error is the tick's.
#[resource(name = "quadrille:scenes")]
#[derive(Default)]
#[serde(transparent)]
pub struct Scenes {
    requests: Vec<Request>,
}

#[data]
#[serde(rename_all = "snake_case")]
enum Request {
    Switch(String),
    Load(String),
    Unload(String),
    Restart,
}

impl Scenes {
    /// Replaces every entity that is not [`Persistent`] with this level's. Resources stay, except
    /// those that the level sets.
    pub fn switch(&mut self, level: impl Into<String>) {
        self.requests.push(Request::Switch(level.into()));
    }

    /// [Switches](Self::switch) to the level that the game started from, or last switched to.
    pub fn restart(&mut self) {
        self.requests.push(Request::Restart);
    }

    /// Adds this level to what is there, and marks its top-level entities [`InScene`].
    pub fn load(&mut self, level: impl Into<String>) {
        self.requests.push(Request::Load(level.into()));
    }

    /// Despawns the entities that are [`InScene`] of this name, as it was given to [`load`](Self::load).
    pub fn unload(&mut self, level: impl Into<String>) {
        self.requests.push(Request::Unload(level.into()));
    }
}

/// Keeps a top-level entity and its children through [`Scenes::switch`].
#[component(name = "quadrille:persistent")]
#[derive(Clone, Copy, Default)]
pub struct Persistent;

/// Despawns its entity when the level of this name is [unloaded](Scenes::unload).
#[component(name = "quadrille:in_scene")]
#[derive(PartialEq, Eq)]
pub struct InScene(pub String);

pub(crate) fn has_requests(world: &World) -> bool {
    (world.resource::<Scenes>()).is_ok_and(|scenes| !scenes.requests.is_empty())
}

pub(crate) fn apply_requests(world: &mut World, files: &Files) -> Result {
    // Check with shared access first, because mutable access marks the resource as changed.
    if world.resource::<Scenes>()?.requests.is_empty() {
        return Ok(());
    }
    // A dumped level also sets `Saves`, which would drop a save requested in the same tick. So the
    // resource is set aside meanwhile.
    let saves = world.remove_resource::<Saves>();
    let outcome = serve_all(world, files);
    world.remove_resource::<Saves>();
    if let Some(saves) = saves {
        world.insert_resource(saves);
    }
    outcome
}

/// A bad request does not stop those after it. The first error is returned, and the rest are logged.
fn serve_all(world: &mut World, files: &Files) -> Result {
    let mut outcome = Ok(());
    for request in std::mem::take(&mut world.resource_mut::<Scenes>()?.requests) {
        match serve(world, files, request) {
            Err(error) if outcome.is_err() => tracing::error!("{error}"),
            Err(error) => outcome = Err(error),
            Ok(()) => {}
        }
    }
    outcome
}

fn serve(world: &mut World, files: &Files, request: Request) -> Result {
    match request {
        Request::Switch(name) => {
            let level = files.level(name.into())?;
            files.spawn(world, |world| switch(world, &level))?;
        }
        Request::Restart => {
            let level =
                files.level_at(current_level(world).ok_or("there is no level to restart")?)?;
            files.spawn(world, |world| switch(world, &level))?;
        }
        Request::Load(name) => {
            let level = files.level((&name).into())?;
            let spawn =
                |world: &mut World| spawn_level(&level, world, Presence::Scene(name.clone()));
            for entity in files.spawn(world, spawn)? {
                if world.contains(entity) && !world.has::<Parent>(entity) {
                    world.insert(entity, InScene(name.clone()))?;
                }
            }
        }
        Request::Unload(name) => {
            let members = world.query::<(Entity, &InScene)>().into_iter();
            let members = Vec::from_iter(
                members
                    .filter(|(_, scene)| scene.0 == name)
                    .map(|(entity, _)| entity),
            );
            despawn_all(world, members);
            unload_scene(world, &name);
        }
    }
    Ok(())
}

/// The level is spawned twice. The first time, with the old entities set aside where their names
/// do not clash, shows that it is good before anything is lost. The second takes the slots that the
/// old ones leave, and so is visited in the same order as when it is played alone.
fn switch(world: &mut World, level: &Level) -> Result<Vec<Entity>> {
    let old =
        Vec::from_iter(world.query_filtered::<Entity, (Without<Parent>, Without<Persistent>)>());
    let aside = world.spawn(());
    old.iter()
        .try_for_each(|&root| world.set_parent(root, aside))?;
    let trial = level.spawn(world);
    if trial.is_err() {
        old.iter()
            .try_for_each(|&root| world.set_parent(root, None))?;
    }
    world.despawn(aside)?;
    despawn_all(world, trial?);
    leave_levels(world);
    level.spawn(world)
}

fn despawn_all(world: &mut World, entities: Vec<Entity>) {
    for entity in entities {
        // An error only means that the entity was already despawned along with another.
        _ = world.despawn(entity);
    }
}

/// Tells merges how scenes mark their entities.
pub(crate) fn add_merge_rules(rules: &mut MergeRules) {
    rules.persistent = Some(ComponentType::of::<Persistent>());
    rules.join_scene = Some(|world, entity, scene| world.insert(entity, InScene(scene.to_owned())));
}
