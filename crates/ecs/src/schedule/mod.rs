//! Schedules: systems in an order, run on as many threads as give the same result.
#![allow(unsafe_code)]

mod binding;
mod config;
mod graph;
mod inspect;
mod node;
mod order;
mod pairing;
mod part_keys;
mod rule_batch;
mod similarity;
mod stage;
mod state_keys;

pub use config::{IntoSystems, SystemRef, Systems};
pub use inspect::SystemInfo;

use crate::error::{Error, Result};
use crate::state::{Machine, State};
use crate::world::World;
use crate::world::reflect::{ComponentType, declared_components};
use crate::world::system_state::{ScheduleToken, numbered};
use node::SystemNode;
use stage::{SystemStage, Timing};
use std::any::{Any, TypeId};

/// Reading the clock costs more than a small system does, so after the first few runs only one in
/// this many is timed.
const TIMED_EVERY: u64 = 64;
const TIMED_AT_FIRST: u64 = 8;

/// Systems in an order. Running it gives the result of running them one by one; threads overlap
/// only systems that cannot tell the difference.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// #[resource] struct Score(u32);
/// fn earn(mut score: ResMut<Score>) { score.0 += 1; }
/// fn double(mut score: ResMut<Score>) { score.0 *= 2; }
///
/// let mut world = World::new();
/// world.insert_resource(Score(1));
/// let mut schedule = Schedule::new();
/// schedule.add((earn, double))?;
/// schedule.run(&mut world)?;
/// assert_eq!(world.resource::<Score>()?.0, 4);
/// # Ok::<(), Error>(())
/// ```
pub struct Schedule {
    name: String,
    owner: ScheduleToken,
    is_presentation: bool,
    /// Whether it owns all the state under its name, and so may hand that to its systems or drop
    /// it.
    forgets_others: bool,
    /// The hooks (setup, enter and exit systems), then the ordinary systems, each in running order.
    nodes: Vec<SystemNode>,
    hooks: usize,
    machines: Vec<Box<dyn Machine>>,
    stages: Vec<SystemStage>,
    /// The world that the nodes are declared, bound and planned for, as `binding_of` gives it.
    bound: Option<(u64, usize)>,
    runs: u64,
    /// Whether every run is timed.
    is_profiled: bool,
}

type Observer<'a> = dyn FnMut(&str, &mut World) + 'a;

/// Identifies what a plan is valid for: the world, and its number of types with constraints. A new
/// constraint widens what a `Column` can reach, so it needs a new plan.
#[inline]
fn binding_of(world: &World) -> Option<(u64, usize)> {
    Some((
        world.id,
        world.columns.constraints.constrained_types().len(),
    ))
}

/// The types with constraints that the program declares, and then those of `more`.
fn constrained_types(more: &[ComponentType]) -> Vec<ComponentType> {
    let mut types = Vec::from_iter(
        declared_components().filter(|ty| !ty.0.constraints.is_empty() && !more.contains(ty)),
    );
    types.extend(more);
    types.sort_by_key(|ty| ty.rust_name());
    types
}

impl Default for Schedule {
    fn default() -> Self {
        Self::new()
    }
}

impl Schedule {
    /// An empty schedule, named `main`.
    pub fn new() -> Self {
        Self::named("main")
    }

    /// An empty schedule. A world keeps its systems' state under this name, which is numbered if
    /// another schedule there has it.
    pub fn named(name: &str) -> Self {
        Self {
            // A `/` would make its state look like another schedule's.
            name: name.replace('/', "|"),
            owner: ScheduleToken::default(),
            is_presentation: false,
            forgets_others: true,
            nodes: Vec::new(),
            hooks: 0,
            machines: Vec::new(),
            stages: Vec::new(),
            bound: None,
            runs: 0,
            is_profiled: false,
        }
    }

    /// An empty schedule that only presents the world. It refuses systems that could spawn, or
    /// change anything that is not transient, and its systems' own state is not saved.
    pub fn presentation(name: &str) -> Self {
        let mut schedule = Self::named(name);
        schedule.is_presentation = true;
        schedule
    }

    /// Adds systems at the end of the order, unless `before` or `after` moves them.
    ///
    /// It is an error, and none is added, if a system's parameters conflict, if a key is taken, or
    /// if the order has a cycle.
    pub fn add<M>(&mut self, systems: impl IntoSystems<M>) -> Result {
        self.add_nodes(systems.into_systems().0)
    }

    /// [`add`](Self::add), at the end of a section and not of the whole schedule. Sections run in
    /// the order in which they compare, and `add` uses the empty one, which is first.
    ///
    /// With a `namespace`, a system named `walk` gets the name `namespace:walk`, and `before("walk")`
    /// means that one. A name that has a `:` is left as it is.
    pub fn add_to_section(
        &mut self,
        section: &[String],
        namespace: Option<&str>,
        Systems(mut nodes): Systems,
    ) -> Result {
        for node in &mut nodes {
            node.section = section.to_vec();
            namespace.inspect(|namespace| node.qualify(namespace));
        }
        self.add_nodes(nodes)
    }

    fn add_nodes(&mut self, nodes: Vec<SystemNode>) -> Result {
        let (before, constrained) = (self.nodes.len(), constrained_types(&[]));
        let added = nodes
            .into_iter()
            .try_for_each(|node| self.push(node, &constrained));
        order::number(&mut self.nodes);
        let order = added.and_then(|()| order::sort(&self.nodes));
        let order = order.inspect_err(|_| {
            self.nodes.truncate(before);
            order::number(&mut self.nodes);
        })?;

        let mut nodes = Vec::from_iter(self.nodes.drain(..).map(Some));
        self.nodes
            .extend(order.into_iter().filter_map(|place| nodes[place].take()));
        self.nodes.sort_by_key(|node| !node.is_hook());
        self.hooks = self.nodes.partition_point(SystemNode::is_hook);
        (self.bound, self.runs) = (None, 0);
        Ok(())
    }

    fn push(&mut self, mut node: SystemNode, constrained: &[ComponentType]) -> Result {
        let is_taken = |key: &str| self.nodes.iter().any(|other| other.key == key);
        node.key = match node.pinned_key.clone() {
            None => numbered(&node.name, is_taken),
            Some(key) if is_taken(&key) => {
                let message = format!("two systems in `{}` are named `{key}`", self.name);
                return Err(Error::new(message).help("give each its own name in `named`"));
            }
            Some(key) if key.contains('/') => {
                return Err(Error::new(format!(
                    "a system cannot be named `{key}`: a name has no `/`"
                )));
            }
            Some(key) => key,
        };
        node.added = self.nodes.len();
        node.declare(constrained, self.is_presentation.then_some(&self.name))?;
        self.nodes.push(node);
        Ok(())
    }

    /// Makes this schedule drive a state machine, which starts in `initial` in a world that has no
    /// [`States<S>`](crate::States) yet. Its enter and exit systems belong in this schedule.
    pub fn add_state<S: State>(&mut self, initial: S) -> Result {
        let (state, schedule) = (S::DECLARATION.0.label(), &self.name);
        let problem = match (self.is_presentation, self.drives(TypeId::of::<S>())) {
            (true, _) => "it only presents the world",
            (_, true) => "it is there already",
            _ => {
                self.machines.push(Box::new(initial));
                self.bound = None;
                return Ok(());
            }
        };
        Err(Error::new(format!(
            "cannot add state `{state}` to `{schedule}`: {problem}"
        )))
    }

    fn drives(&self, state: TypeId) -> bool {
        self.machines
            .iter()
            .any(|machine| (&**machine as &dyn Any).type_id() == state)
    }

    /// Ties the systems to a world, which [`run`](Self::run) does by itself. From here on the world
    /// keeps events, removals and leavers for them.
    ///
    /// After a load, each system gets the state that it saved, whatever has been added or removed
    /// around it. It is an error if some state could be either of two systems', or cannot be migrated.
    #[inline]
    pub fn prepare(&mut self, world: &mut World) -> Result {
        // Binding can register types that have constraints, and so call for another round.
        while self.bound != binding_of(world) {
            self.bind(world)?;
        }
        Ok(())
    }

    #[cold]
    fn bind(&mut self, world: &mut World) -> Result {
        self.bound = None;
        order::check_labels(&self.nodes)?;
        self.check_hooks()?;
        self.machines
            .iter()
            .try_for_each(|machine| machine.start(world))?;
        let name = world.schedules.claim(&self.name, &self.owner);
        let keeps_records = self.forgets_others && !self.is_presentation;
        let records = (keeps_records.then(|| self.record(&name, world))).transpose()?;
        let (binding, constrained) = (
            binding_of(world),
            constrained_types(world.columns.constraints.constrained_types()),
        );
        for node in &mut self.nodes {
            node.declare(&constrained, self.is_presentation.then_some(&self.name))?;
            let record = records.as_ref().map(|records| &records[node.added]);
            let bound = node.bind(world, &name, !self.is_presentation, record);
            bound.map_err(|error| error.context(format!("system `{}`", node.key)))?;
        }
        let systems = &self.nodes[self.hooks..];
        self.stages = stage::plan(systems, &graph::edges(systems));
        self.bound = binding;
        Ok(())
    }

    fn check_hooks(&self) -> Result {
        for hook in &self.nodes[..self.hooks] {
            if let Some(trigger) = hook
                .state_triggers()
                .find(|trigger| !self.drives(trigger.machine))
            {
                let (key, state, schedule) = (&hook.key, &trigger.label, &self.name);
                let message = format!(
                    "system `{key}` waits for `{state}`, but `{schedule}` does not drive that state"
                );
                return Err(Error::new(message)
                    .help("add the state with `App::state` and the system to `Tick`, or call `add_state` on its schedule"));
            }
        }
        Ok(())
    }

    /// Runs every system once.
    ///
    /// A system that returns an error does not stop the others, so that the world ends up the same
    /// on any number of threads. The error returned names each system that failed.
    ///
    /// While `tracing` is on at the level `TRACE`, each system runs in a span called `system`.
    ///
    /// # Panics
    /// If a system does, with that system's name.
    #[inline]
    pub fn run(&mut self, world: &mut World) -> Result {
        self.run_with(world, &mut |_| {})
    }

    /// [`run`](Self::run), which calls `after_hook` as each setup, enter or exit system ends.
    pub fn run_with(
        &mut self,
        world: &mut World,
        after_hook: &mut dyn FnMut(&mut World),
    ) -> Result {
        self.prepare(world)?;
        let mut failures = None;
        if self.hooks + self.machines.len() > 0 {
            self.run_hooks(world, &mut failures, &mut |_, world| after_hook(world))?;
        }
        let due = self.runs < TIMED_AT_FIRST || self.runs.is_multiple_of(TIMED_EVERY);
        let timing = if cfg!(target_os = "unknown") {
            // A browser has no `Instant`.
            Timing::Off
        } else if self.is_profiled || tracing::span_enabled!(tracing::Level::TRACE) {
            Timing::Systems
        } else if due && world.threads.count() > 1 {
            Timing::Tasks
        } else {
            Timing::Off
        };
        self.runs += 1;
        let (mut number, mut done) = (0, 0);
        while self.hooks + done < self.nodes.len() {
            // The previous stage may have changed anything, even which world this is, and with that
            // where the stages end.
            self.prepare(world)?;
            if (self.stages.get(number)).is_none_or(|stage| stage.range.start != done) {
                std::hint::cold_path();
                match self
                    .stages
                    .binary_search_by_key(&done, |stage| stage.range.start)
                {
                    Ok(found) => number = found,
                    Err(_) => {
                        let id = self.nodes[self.hooks + done].id;
                        self.run_alone_where(world, &mut failures, &mut |_, _| {}, |node| {
                            node.id == id
                        })?;
                        done += 1;
                        continue;
                    }
                }
            }
            let stage = &mut self.stages[number];
            (number, done) = (number + 1, stage.range.end);
            let nodes = &mut self.nodes[self.hooks..][stage.range.clone()];
            // SAFETY: `prepare` has just made sure that the nodes are declared and bound for this
            // world, and that the stages were planned from them. `nodes` is this stage's range.
            if unsafe { stage.run(nodes, world, timing) } {
                nodes
                    .iter_mut()
                    .for_each(|node| collect_failure(node, &mut failures));
            }
        }
        self.end_run(world, failures)
    }

    /// [`run_with`](Self::run_with), one system at a time, for tools that ask which system did what.
    /// It calls `after` with each system's key, once that system and its commands have run.
    pub fn run_stepwise(
        &mut self,
        world: &mut World,
        after_hook: &mut dyn FnMut(&mut World),
        mut after: impl FnMut(&str, &mut World),
    ) -> Result {
        let mut failures = None;
        self.run_hooks(world, &mut failures, &mut |key, world| {
            after_hook(world);
            after(key, world);
        })?;
        self.run_alone_where(world, &mut failures, &mut after, |node| !node.is_hook())?;
        self.end_run(world, failures)
    }

    fn end_run(&self, world: &mut World, failures: Option<Error>) -> Result {
        world.columns.compact_some();
        world.channels.end_run(!self.is_presentation);
        world.runs = world.runs.wrapping_add(u64::from(!self.is_presentation));
        failures.map_or(Ok(()), Err)
    }

    fn run_hooks(
        &mut self,
        world: &mut World,
        failures: &mut Option<Error>,
        after: &mut Observer,
    ) -> Result {
        self.prepare(world)?;
        self.run_alone_where(world, failures, after, SystemNode::is_setup)?;
        for machine in 0..self.machines.len() {
            let mut prepared = Ok(());
            let settled = self.machines[machine].settler()(world, &mut |world, edge, state| {
                let is_due = |hook: &SystemNode| {
                    hook.state_triggers()
                        .any(|on| on.edge == edge && (on.is_for)(state))
                };
                if let Err(error) = self.run_alone_where(world, failures, after, is_due) {
                    prepared = Err(error);
                }
            });
            prepared.and(settled)?;
        }
        self.prepare(world)?;
        self.nodes[..self.hooks]
            .iter_mut()
            .for_each(|hook| hook.skip_run(world));
        Ok(())
    }

    fn run_alone_where(
        &mut self,
        world: &mut World,
        failures: &mut Option<Error>,
        after: &mut Observer,
        is_due: impl Fn(&SystemNode) -> bool,
    ) -> Result {
        for place in 0..self.nodes.len() {
            if is_due(&self.nodes[place]) {
                self.prepare(world)?;
                let node = &mut self.nodes[place];
                // SAFETY: `prepare` has just made sure that the node is declared and bound for this
                // world.
                unsafe {
                    match node.is_rule && world.threads.count() > 1 {
                        true => rule_batch::spread_alone(node, world),
                        false => node.run_alone(world),
                    }
                }
                collect_failure(node, failures);
                after(&node.key, world);
            }
        }
        Ok(())
    }

    /// The systems in running order, each with those it waits for and why.
    ///
    /// ```text
    /// walk
    /// burn
    /// collide
    ///   after walk: `&mut Position` then `&Position`
    /// ```
    pub fn graph(&self) -> Result<String> {
        order::check_labels(&self.nodes)?;
        let (systems, mut text) = (self.systems(), String::new());
        for system in &systems {
            text += &match &system.triggers {
                Some(triggers) => format!("{} ({triggers})\n", system.key),
                None => format!("{}\n", system.key),
            };
            for (earlier, reason) in &system.waits_for {
                text += &format!("  after {}: {reason}\n", systems[*earlier].key);
            }
        }
        Ok(text)
    }
}

fn collect_failure(node: &mut SystemNode, failures: &mut Option<Error>) {
    if let Some(error) = node.failure.take() {
        let error = error.context(format!("system `{}` failed", node.key));
        error.add_to(failures);
    }
}

impl World {
    /// Runs systems once, as a schedule named `run` would. Their state stays in the world, so a
    /// second call goes on from the first. Every closure has the key `closure`, so give one that has
    /// state a [name](IntoSystems::named).
    pub fn run<M>(&mut self, systems: impl IntoSystems<M>) -> Result {
        let mut schedule = Schedule::named("run");
        schedule.forgets_others = false;
        schedule.add(systems)?;
        schedule.run(self)
    }
}
