//! Saves and loads a whole game as one [`Save`]. Side worlds are stored as a resource of the main
//! world, so any tool that stores, converts or compares saves covers them too.

use quadrille_ecs::reflect::ResourceType;
use quadrille_ecs::value::{Decoder, Value, encode, to_value};
use quadrille_ecs::{Result, Save, Set, World};
use quadrille_formats::spelling::quoted;

use super::Game;
use super::running::Trace;
use crate::io::TickIo;
use crate::io::saves::Saves;
use crate::snapshot::{SavedSides, next_load_generation};
use crate::time::Time;

/// The metadata key for the resources that the saving game had registered but did not hold,
/// separated by spaces.
pub(super) const ABSENT: &str = "quadrille:absent";

/// The encoded value of each resource before `Start`. They fill the gaps in a save that is older
/// than the resource.
pub(super) struct Defaults(Vec<(ResourceType, Vec<u8>)>);

impl Defaults {
    pub fn of(world: &World) -> Self {
        let values = world.resource_values().into_iter();
        Self(Vec::from_iter(
            values.filter_map(|(ty, value)| Some((ty, encode(&value).ok()?))),
        ))
    }

    pub fn value(&self, resource: ResourceType) -> Option<Value> {
        let (_, bytes) = self.0.iter().find(|it| it.0 == resource)?;
        let first = resource.deserialize(&mut Decoder::new(bytes)).ok()?;
        to_value(&first.value()?).ok()
    }

    /// Inserts the default of each resource that the world lacks, except those that the saving game
    /// had removed.
    fn fill(&self, world: &mut World, was_removed: impl Fn(ResourceType) -> bool) -> Result {
        let held = Set::from_iter(world.resource_values().iter().map(|(ty, _)| ty.name()));
        for (ty, bytes) in &self.0 {
            if !held.contains(ty.name()) && !was_removed(*ty) {
                world.insert_any_resource(ty.deserialize(&mut Decoder::new(bytes))?);
            }
        }
        Ok(())
    }
}

fn absent_in(save: &Save) -> Option<&str> {
    save.metadata().get(ABSENT).map(String::as_str)
}

/// Saves.
impl Game {
    /// A resource as it was before `Start`, if the game had it then.
    pub fn initial_resource_value(&self, resource: ResourceType) -> Option<Value> {
        self.defaults.as_ref()?.value(resource)
    }

    /// The game with its side worlds. The metadata has its title as `game`, the clock's `tick`, and
    /// its `version` if it has one.
    pub fn save(&mut self) -> Result<Save> {
        self.save_later()?()
    }

    /// Takes a snapshot, and leaves the rest of [`save`](Self::save) to a function for any thread.
    pub(super) fn save_later(&mut self) -> Result<impl FnOnce() -> Result<Save> + Send + use<>> {
        let snapshot = self.snapshot()?;
        let tick = self.world.resource::<Time>()?.tick().to_string();
        let mut absent = Set::new();
        self.list_absent(&mut absent);
        let notes = [
            ("game", self.settings.title.clone()),
            ("version", self.settings.version.clone()),
            ("tick", tick),
        ];
        let notes = notes.into_iter().filter(|note| !note.1.is_empty());
        let notes = notes.chain([(ABSENT, Vec::from_iter(absent).join(" "))]);
        Ok(move || {
            let mut save = snapshot.to_save()?;
            let theirs = std::mem::take(save.metadata_mut());
            (save.metadata_mut()).extend(notes.map(|(key, note)| (key.to_owned(), note)));
            super::foreign_saves::restore_metadata(&mut save, theirs);
            Ok(save)
        })
    }

    /// Replaces the game with a saved one. If it has not started, `Start` will not run.
    ///
    /// What the game's levels, prefabs and maps have changed since the save is merged in, wherever
    /// play has not changed the same thing. Resources and side worlds that the game has gained keep
    /// the values that they start with. Data that it cannot use is kept for the next save, with a
    /// logged warning. After an error the game is as it was.
    pub fn load(&mut self, save: &Save) -> Result {
        self.load_as_saved(save)?;
        self.update_content(save)
    }

    /// [`load`](Self::load), which reads none of the game's files, and so keeps the save's content.
    pub fn load_as_saved(&mut self, save: &Save) -> Result {
        self.refuse_in_match("be loaded")?;
        self.prepare()?;
        self.begin_external_change();
        let had_started = self.has_started;
        self.replace_worlds(save, absent_in(save))?;
        match had_started {
            true => Ok(()),
            false => self.count_from_clock(),
        }
    }

    /// Loads a save that a system asked for, at the end of its tick.
    pub(crate) fn load_at_tick_end(&mut self, save: &Save) -> Result {
        self.replace_worlds(save, absent_in(save))?;
        self.update_content(save)
    }

    /// Loads the output of `GameSnapshot::to_bytes` exactly, with no default resources and no
    /// content update.
    pub(crate) fn load_snapshot_bytes(&mut self, bytes: &[u8]) -> Result {
        self.replace_worlds(&Save::from_bytes(bytes)?, None)
    }

    fn list_absent(&self, absent: &mut Set<&'static str>) {
        let held = Set::from_iter(self.world.resource_values().iter().map(|(ty, _)| ty.name()));
        let known = self.world.resource_types().into_iter();
        let saved = known
            .filter(|ty| !ty.is_transient())
            .map(ResourceType::name);
        absent.extend(saved.filter(|name| !held.contains(name) && !name.starts_with("quadrille:")));
        self.sides
            .iter()
            .for_each(|side| side.game.list_absent(absent));
    }

    fn replace_worlds(&mut self, save: &Save, absent: Option<&str>) -> Result {
        let (before, load_generation) = (self.take_snapshot(), self.load_generation);
        let outcome = self.replace_world(save, absent, self.is_foreign(save));
        // The main world's own load changes nothing if it fails.
        if outcome.is_err() && self.load_generation != load_generation {
            self.apply_snapshot(&before)?;
        }
        outcome
    }

    fn replace_world(&mut self, save: &Save, absent: Option<&str>, foreign: bool) -> Result {
        let has_slots = self.world.has_resource::<Saves>();
        for warning in self.world.load(save)? {
            tracing::warn!("{warning}");
        }
        if foreign {
            self.world.keep_all_of(save);
        }
        (
            self.has_started,
            self.clock.interpolating,
            self.load_generation,
        ) = (true, false, next_load_generation());
        self.plugins.restore_transients(&mut self.world, &[]);
        if let Some((defaults, absent)) = self.defaults.as_ref().zip(absent) {
            let is_absent = |ty: ResourceType| absent.split(' ').any(|name| name == ty.name());
            defaults.fill(&mut self.world, |ty| {
                is_absent(ty) && !self.plugins.requires(ty)
            })?;
        }
        // A bare world's save has none of what the loop needs.
        self.plugins.add_required_resources(&mut self.world);
        if has_slots {
            self.world.resource_or_default::<Saves>();
        }
        // Adding an empty set of systems forces the schedule to bind again, which drops the saved
        // state of systems that no longer exist.
        self.schedules.tick.add(())?;
        self.bind_schedules()?;
        self.replace_sides(absent, foreign)
    }

    fn replace_sides(&mut self, absent: Option<&str>, foreign: bool) -> Result {
        let SavedSides(mut saved) = self.world.remove_resource().unwrap_or_default();
        for side in &mut self.sides {
            let Some(tree) = saved.remove(&side.name) else {
                tracing::warn!("the save has no side world {}", quoted(&side.name));
                continue;
            };
            let loaded = Save::from_value(&tree)
                .and_then(|save| side.game.replace_world(&save, absent, foreign));
            loaded.map_err(|error| side.add_context(error))?;
        }
        for name in saved.keys() {
            tracing::warn!(
                "unknown side world {}: it is kept, and does not run",
                quoted(name)
            );
        }
        if !saved.is_empty() {
            self.world.insert_resource(SavedSides(saved));
        }
        self.start_sides(&TickIo::default(), &mut Trace::default())
    }
}
