//! Plug-ins, and what they can add to a game beside systems and data.

use std::any::{Any, TypeId};
use std::sync::Arc;

use quadrille_content::{MergeRules, Release};
use quadrille_ecs::reflect::ResourceType;
use quadrille_ecs::{Error, Resource, Result, World};

use super::{Drawer, Flag, Game, Join, Session};
use crate::files::Importer;
use crate::io::readings::TickReadings;

/// A part of a game that is written once and added with `App::plugin`. The engine's own subsystems
/// are plug-ins, and have no other way in.
///
/// ```
/// use quadrille_ecs::prelude::*;
/// use quadrille_runtime::{Game, Phase, Plugin};
///
/// #[resource]
/// #[derive(Default)]
/// struct Rainfall(u32);
///
/// fn rain(mut rainfall: ResMut<Rainfall>) {
///     rainfall.0 += 1;
/// }
///
/// struct Weather;
///
/// impl Plugin for Weather {
///     const NAME: &str = "weather";
///
///     fn build(self, game: &mut Game) -> Result {
///         game.require_resource::<Rainfall>();
///         game.add_systems(Phase::PHYSICS.after("weather"), rain)
///     }
/// }
///
/// let mut game = Game::new("Autumn");
/// game.add_plugin(Weather)?;
/// game.run_ticks(3)?;
/// assert_eq!(game.world().resource::<Rainfall>()?.0, 3);
/// # Ok::<(), Error>(())
/// ```
pub trait Plugin: 'static {
    /// Its name, of letters, digits, `_`, `-` and `:`. A system `rain` that it adds is named
    /// `NAME:rain`. Saves keep the state of systems under those names, so it should never change.
    const NAME: &'static str;

    /// Adds its systems, resources and the rest, and any plug-ins that it needs.
    fn build(self, game: &mut Game) -> Result;
}

type Hook = Box<dyn FnMut(&mut Game) -> Result + Send>;
type ProblemSource = Box<dyn Fn(&Game) -> Vec<String> + Send>;
type TickWatcher = fn(&mut World, Option<&TickReadings>);
type InsertDefault = fn(&mut World);
type TransientCopy = Arc<dyn Any + Send + Sync>;

/// What plug-ins have added to a game.
#[derive(Default)]
pub(super) struct Plugins {
    added: Vec<(&'static str, TypeId)>,
    /// The name of the one whose `build` is running.
    pub building: Option<&'static str>,
    pub frame_hooks: Vec<Hook>,
    pub tick_hooks: Vec<Hook>,
    pub local_hooks: Vec<Hook>,
    tick_watchers: Vec<TickWatcher>,
    checks: Vec<Hook>,
    problem_sources: Vec<ProblemSource>,
    pub flags: Vec<Flag>,
    pub drawer: Option<Box<dyn Drawer>>,
    pub join: Option<Join>,
    pub session: Option<Box<dyn Session>>,
    /// Each has a function that inserts the resource if the world lacks it.
    required: Vec<(ResourceType, InsertDefault)>,
    kept: Vec<KeptResource>,
}

/// A type of transient resource that snapshots hold.
struct KeptResource {
    ty: TypeId,
    copy: fn(&World) -> Option<TransientCopy>,
    restore: fn(&mut World, &[TransientCopy]),
}

impl Plugins {
    pub fn tell_watchers(&self, world: &mut World, tick: Option<&TickReadings>) {
        (self.tick_watchers.iter()).for_each(|watcher| watcher(world, tick));
    }

    pub fn add_required_resources(&self, world: &mut World) {
        self.required.iter().for_each(|(_, insert)| insert(world));
    }

    pub fn requires(&self, resource: ResourceType) -> bool {
        self.required.iter().any(|it| it.0 == resource)
    }

    pub fn copy_transients(&self, world: &World) -> Vec<TransientCopy> {
        Vec::from_iter(self.kept.iter().filter_map(|kept| (kept.copy)(world)))
    }

    /// A resource that is not among `copies` gets its default.
    pub fn restore_transients(&self, world: &mut World, copies: &[TransientCopy]) {
        (self.kept.iter()).for_each(|kept| (kept.restore)(world, copies));
    }
}

/// Plug-ins.
impl Game {
    /// Adds a plug-in. Adding one that has no fields again does nothing, so a plug-in adds those that
    /// it needs without asking.
    ///
    /// # Errors
    ///
    /// If another has its name, if it has settings and was added already, or if its `build` fails.
    pub fn add_plugin<P: Plugin>(&mut self, plugin: P) -> Result {
        if !self.claim_name(P::NAME, TypeId::of::<P>(), size_of::<P>() > 0)? {
            return Ok(());
        }
        let outer = self.plugins.building.replace(P::NAME);
        let outcome = plugin.build(self);
        self.plugins.building = outer;
        outcome.map_err(|error| error.context(format_args!("plug-in `{}`", P::NAME)))
    }

    /// Whether a plug-in of this type has been added.
    pub fn has_plugin<P: Plugin>(&self) -> bool {
        self.plugins.added.contains(&(P::NAME, TypeId::of::<P>()))
    }

    /// Returns whether the plug-in is new.
    fn claim_name(&mut self, name: &'static str, ty: TypeId, has_settings: bool) -> Result<bool> {
        let is_allowed = |letter: char| letter.is_alphanumeric() || "_-:".contains(letter);
        let problem = match self.plugins.added.iter().find(|added| added.0 == name) {
            _ if name.is_empty() || !name.chars().all(is_allowed) => {
                format!("a plug-in cannot be named {name:?}: use letters, digits, `_`, `-` and `:`")
            }
            Some(&(_, other)) if other != ty => format!("two plug-ins are named `{name}`"),
            Some(_) if has_settings => format!(
                "plug-in `{name}` was added twice, so one of its settings would be lost\n  \
                 help: add it once, before any plug-in that needs it"
            ),
            Some(_) => return Ok(false),
            None => {
                self.plugins.added.push((name, ty));
                return Ok(true);
            }
        };
        Err(Error::new(problem))
    }

    /// Adds a kind of file that the simulation reads.
    pub fn add_importer(&mut self, importer: impl Importer) {
        self.files.importers.push(Box::new(importer));
    }

    /// Adds a function that runs as each frame begins, before its ticks. An error ends the game.
    pub fn add_frame_hook(&mut self, hook: impl FnMut(&mut Game) -> Result + Send + 'static) {
        self.plugins.frame_hooks.push(Box::new(hook));
    }

    /// Adds a function that runs before each new tick, outside a network match. What it changes
    /// counts as an edit, so the game's logic belongs in systems and not here. A replay has those edits
    /// already, so a hook should make none while the game [is replaying](Self::is_replaying).
    pub fn add_tick_hook(&mut self, hook: impl FnMut(&mut Game) -> Result + Send + 'static) {
        self.plugins.tick_hooks.push(Box::new(hook));
    }

    /// Adds a function that gets the [`TickReadings`] as `Start` or any tick begins, even a replayed
    /// or a predicted one, and `None` when its systems have run. It may change only transient data.
    /// A resource that holds the readings meanwhile can answer ticks without spoiling a replay.
    pub fn watch_ticks(&mut self, watcher: fn(&mut World, Option<&TickReadings>)) {
        self.plugins.tick_watchers.push(watcher);
    }

    /// Adds a function to [`check`](Self::check). It refuses content that cannot be played, and
    /// asks the assets for each file that its components name.
    pub fn add_check(&mut self, check: impl FnMut(&mut Game) -> Result + Send + 'static) {
        self.plugins.checks.push(Box::new(check));
    }

    /// Runs the plug-ins' checks, as `--check` does, and waits for the files that they ask for. What
    /// is wrong with those is then in [`problems`](Self::problems).
    pub fn check(&mut self) -> Result {
        let assets = self.assets().clone();
        assets.with_blocking_loads(|| self.run_hooks(|plugins| &mut plugins.checks))
    }

    /// Adds a function to [`problems`](Self::problems). The editor calls it in every frame.
    pub fn add_problem_source(&mut self, source: impl Fn(&Game) -> Vec<String> + Send + 'static) {
        self.plugins.problem_sources.push(Box::new(source));
    }

    /// What is wrong without stopping the game, such as a missing image or a clip's misspelt name.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = self.assets().problems();
        problems.extend(self.local.world.problems().cloned());
        problems.extend((self.plugins.problem_sources.iter()).flat_map(|source| source(self)));
        problems
    }

    /// Sets what turns the world into a picture.
    pub fn set_drawer(&mut self, drawer: impl Drawer) {
        self.plugins.drawer = Some(Box::new(drawer));
    }

    /// Whether a drawer has been set.
    pub fn has_drawer(&self) -> bool {
        self.plugins.drawer.is_some()
    }

    /// Inserts a resource's default unless the world has it. A load of a save that lacks it always
    /// gives it the value that the game starts with.
    pub fn require_resource<R: Resource + Default>(&mut self) {
        let insert = |world: &mut World| {
            if !world.has_resource::<R>() {
                world.insert_resource(R::default());
            }
        };
        insert(self.world_mut());
        self.plugins
            .required
            .push((ResourceType::of::<R>(), insert));
    }

    /// Has snapshots hold a copy of a transient resource, so that it is rewound with the world,
    /// though it is never saved or hashed. It starts as its default, and a load resets it to that.
    /// It should be cheap to clone.
    ///
    /// # Panics
    ///
    /// If the resource is not transient, since a load would then lose it.
    pub fn keep_in_snapshots<R: Resource + Clone + Default>(&mut self) {
        let kind = ResourceType::of::<R>();
        assert!(
            kind.is_transient(),
            "`{}` is saved, so snapshots hold it already",
            kind.name()
        );
        let ty = TypeId::of::<R>();
        if self.plugins.kept.iter().all(|kept| kept.ty != ty) {
            self.world.resource_or_default::<R>();
            self.plugins.kept.push(KeptResource {
                ty,
                copy: |world| Some(Arc::new(world.find_resource::<R>()?.clone())),
                restore: |world, copies| {
                    let copy = copies.iter().find_map(|copy| copy.downcast_ref::<R>());
                    *world.resource_or_default() = copy.cloned().unwrap_or_default();
                },
            });
        }
    }

    /// How a load or a reload merges changed content into particular components.
    pub fn merge_rules(&mut self) -> Result<&mut MergeRules> {
        Ok(&mut self.world.resource_mut::<Release>()?.rules)
    }

    /// Runs all the hooks of one list, and returns the first error. A hook may add more.
    pub(super) fn run_hooks(&mut self, list: fn(&mut Plugins) -> &mut Vec<Hook>) -> Result {
        let mut hooks = std::mem::take(list(&mut self.plugins));
        let mut outcome = Ok(());
        for hook in &mut hooks {
            outcome = outcome.and(hook(self));
        }
        hooks.append(list(&mut self.plugins));
        *list(&mut self.plugins) = hooks;
        outcome
    }
}
