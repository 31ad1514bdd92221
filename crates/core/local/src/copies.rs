//! Keeps in the local world a copy of each prefab that the simulation asks for.
//!
//! The request is saved and rolled back with its entity, so a load, a rewind or a new level brings the right HUD with it.

use quadrille_ecs::prelude::*;
use quadrille_level::{Level, Prefabs, add_prefabs, spawn_copy};

/// On a simulated entity: while it has this, each machine's local world has a copy of the prefab of this name, with
/// that entity as its [`Owner`]. In a level it is `"local": "hud"`.
#[component(name = "quadrille:local")]
#[derive(Default, PartialEq, Eq)]
pub struct LocalPrefab(pub String);

/// On a local entity: the simulated one that it stands for. It is despawned when that is, and by a load.
#[component(name = "quadrille:owner", transient)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner(pub Entity);

#[derive(Default)]
pub(crate) struct Copies {
    /// By owner. A copy that local code has despawned keeps its entry, and so does not come back.
    made: Map<Entity, (String, Option<Entity>)>,
    /// Names and texts of levels whose prefabs only the local world has, until they are read.
    pub unread: Vec<(&'static str, &'static str)>,
    built_in: Prefabs,
    /// The simulation's, as of the last frame.
    prefabs: Option<Prefabs>,
    /// What is wrong with each prefab that could not be spawned.
    pub problems: Map<String, String>,
}

impl Copies {
    /// With `is_loaded`, the simulation's ids no longer mean what they did.
    pub fn follow(&mut self, simulation: &World, local: &mut World, is_loaded: bool) -> Result {
        let is_edited = self.follow_prefabs(simulation, local)?;
        let owned = local.query_ref::<(Entity, &Owner), ()>();
        let orphans = owned
            .iter()
            .filter(|it| is_loaded || !simulation.contains(it.1.0));
        let mut gone = Vec::from_iter(orphans.map(|it| it.0));
        self.made.retain(|&owner, (name, copy)| {
            let is_wanted = simulation
                .get::<LocalPrefab>(owner)
                .is_some_and(|it| it.0 == *name);
            let stays = is_wanted && !is_loaded && !is_edited;
            gone.extend(copy.filter(|_| !stays));
            stays
        });
        for entity in gone {
            // It may have gone already, along with another.
            _ = local.despawn(entity);
        }
        let wanted = simulation.query_ref::<(Entity, &LocalPrefab), ()>();
        if wanted.count() == self.made.len() {
            return Ok(());
        }
        let mut new = Vec::from_iter(wanted.iter().filter(|it| !self.made.contains_key(&it.0)));
        new.sort_by_key(|it| simulation.spawn_number(it.0));
        self.problems
            .retain(|name, _| wanted.iter().any(|it| it.1.0 == *name));
        for (owner, LocalPrefab(name)) in new {
            let copy = spawn(local, name, owner).inspect_err(|error| {
                let problem = format!("`local` on `{}`: {error}", simulation.tree().path(owner));
                if self
                    .problems
                    .insert(name.clone(), problem.clone())
                    .is_none()
                {
                    tracing::warn!("{problem}");
                }
            });
            self.made.insert(owner, (name.clone(), copy.ok()));
        }
        Ok(())
    }

    /// The prefabs that the local world has, given the simulation.
    pub fn prefabs(&mut self, simulation: &World) -> Result<Prefabs> {
        for (name, text) in std::mem::take(&mut self.unread) {
            self.built_in = add_prefabs(&Level::parse(name, text)?, simulation, &self.built_in)?;
        }
        Ok(Prefabs::of(simulation).or(&self.built_in))
    }

    /// Gives the local world the simulation's prefabs. Returns whether the copies should be made again.
    fn follow_prefabs(&mut self, simulation: &World, local: &mut World) -> Result<bool> {
        let now = Prefabs::of(simulation);
        let before = self.prefabs.replace(now.clone());
        if before.as_ref() == Some(&now) {
            return Ok(false);
        }
        local.insert_resource(self.prefabs(simulation)?);
        let before = before.unwrap_or_default();
        let is_edited = before
            .names()
            .any(|name| before.text(name) != now.text(name));
        Ok(!std::mem::take(&mut self.problems).is_empty() || is_edited)
    }
}

fn spawn(local: &mut World, prefab: &str, owner: Entity) -> Result<Entity> {
    let (copy, name) = spawn_copy(local, prefab, false)?;
    // Only the first copy can have the name.
    _ = local.set_name(copy, name.as_deref().unwrap_or(prefab));
    local.insert(copy, Owner(owner)).map(|()| copy)
}
