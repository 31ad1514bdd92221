//! One system in a schedule: its settings, its run conditions, and the code that runs it.
#![allow(unsafe_code)]

use super::state_keys::DeclaredSystem;
use crate::error::{Error, Result};
use crate::panics::Payload;
use crate::state::{State, StateEdge};
use crate::system::{
    AccessMode, Claim, ClaimTarget, Claims, Condition, Pass, SharedSystem, SystemBody,
};
use crate::world::World;
use crate::world::reflect::ComponentType;
use crate::world::tree::current;
use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

#[derive(Clone)]
pub enum SystemLabel {
    Key(String),
    Function(TypeId, &'static str),
}

impl SystemLabel {
    pub(super) fn names(&self, node: &SystemNode) -> bool {
        match self {
            SystemLabel::Key(key) => node.key == *key,
            SystemLabel::Function(function, _) => node.function == *function,
        }
    }

    pub(super) fn text(&self) -> &str {
        match self {
            SystemLabel::Key(key) => key,
            SystemLabel::Function(_, path) => bare_name(path),
        }
    }
}

/// `game::combat::fight<Orc>` as `fight`.
fn bare_name(path: &str) -> &str {
    let (mut depth, mut start, mut end) = (0, 0, path.len());
    for (place, letter) in path.char_indices() {
        match letter {
            '<' if depth == 0 => (depth, end) = (1, place),
            '<' => depth += 1,
            '>' if !path[..place].ends_with('-') => depth -= 1,
            ':' if depth == 0 => (start, end) = (place + 1, path.len()),
            _ => {}
        }
    }
    path[start..end].trim_matches(['{', '}'])
}

/// A run condition.
pub struct RunCondition {
    pub(super) condition: Box<dyn SharedSystem>,
    drops_events: bool,
    /// Its function's path, or what stands for that.
    pub function: String,
}

impl RunCondition {
    /// `label` tells apart the conditions that one closure of this crate makes.
    pub fn new<C: Condition<M>, M>(condition: C, drops_events: bool, label: Option<&str>) -> Self {
        Self {
            condition: condition.into_condition(),
            drops_events,
            function: label.unwrap_or(std::any::type_name::<C>()).to_owned(),
        }
    }
}

/// What runs a *hook*: a system that runs once, or on a change of state, and not in every run.
pub enum Trigger {
    Setup,
    State(StateTrigger),
}

pub struct StateTrigger {
    pub edge: StateEdge,
    pub machine: TypeId,
    pub label: String,
    pub is_for: Box<StateTest>,
}

type StateTest = dyn Fn(&dyn Any) -> bool + Send;

impl StateTrigger {
    /// As `entering Screen::Play`. Saves record this text.
    pub fn describe(&self) -> String {
        match self.edge {
            StateEdge::Enter => format!("entering {}", self.label),
            StateEdge::Exit => format!("leaving {}", self.label),
        }
    }
}

impl Trigger {
    pub fn state<S: State>(edge: StateEdge, state: S) -> Self {
        Trigger::State(StateTrigger {
            edge,
            machine: TypeId::of::<S>(),
            label: format!("{}::{state:?}", S::DECLARATION.0.label()),
            is_for: Box::new(move |other| other.downcast_ref() == Some(&state)),
        })
    }
}

pub struct SystemNode {
    pub(super) body: SystemBody,
    pub is_rule: bool,
    pub run_conditions: Vec<RunCondition>,
    pub is_off: bool,
    /// Whether it has run conditions or is off, so that a plain system tests only one flag.
    is_guarded: bool,
    pub always: bool,
    /// How long it takes: a guess, and then a running mean.
    pub nanoseconds: f32,
    /// Its last timed turn, with its commands.
    pub last_turn: Duration,
    /// The error of this run.
    pub failure: Option<Error>,
    pub key: String,
    pub pinned_key: Option<String>,
    pub function: TypeId,
    pub name: String,
    pub path: &'static str,
    /// Unique in the process.
    pub id: u64,
    /// The state that it keeps, once [`inspect_state`](Self::inspect_state) has run.
    pub declared: Option<DeclaredSystem>,
    /// The section of the schedule that it is in.
    pub section: Vec<String>,
    /// Its place in the order of sections, and within one in the order of adding.
    pub added: usize,
    pub before: Vec<SystemLabel>,
    pub after: Vec<SystemLabel>,
    pub triggers: Vec<Trigger>,
    pub read_only: bool,
    /// Those of the system and of its conditions.
    pub claims: Vec<Claim>,
}

impl SystemNode {
    /// Puts its name in a namespace, and also the names that it is ordered against.
    pub(super) fn qualify(&mut self, namespace: &str) {
        let labels = self.before.iter_mut().chain(&mut self.after);
        let others = labels.filter_map(|label| match label {
            SystemLabel::Key(key) => Some(key),
            SystemLabel::Function(..) => None,
        });
        for name in others.chain(&mut self.pinned_key).chain([&mut self.name]) {
            if !name.contains(':') {
                *name = format!("{namespace}:{name}");
            }
        }
    }

    pub fn new(function: TypeId, path: &'static str, mut body: SystemBody) -> Self {
        static IDS: AtomicU64 = AtomicU64::new(0);
        Self {
            is_rule: match &mut body {
                SystemBody::Shared(system) => system.as_rule().is_some(),
                SystemBody::Exclusive(_) => false,
            },
            body,
            run_conditions: Vec::new(),
            is_off: false,
            is_guarded: false,
            always: false,
            nanoseconds: 0.0,
            last_turn: Duration::ZERO,
            failure: None,
            key: String::new(),
            pinned_key: None,
            function,
            name: bare_name(path).to_owned(),
            path,
            id: IDS.fetch_add(1, Ordering::Relaxed),
            declared: None,
            section: Vec::new(),
            added: 0,
            before: Vec::new(),
            after: Vec::new(),
            triggers: Vec::new(),
            read_only: false,
            claims: Vec::new(),
        }
    }

    pub fn is_hook(&self) -> bool {
        !self.triggers.is_empty()
    }

    pub fn is_setup(&self) -> bool {
        self.triggers
            .iter()
            .any(|trigger| matches!(trigger, Trigger::Setup))
    }

    pub fn state_triggers(&self) -> impl Iterator<Item = &StateTrigger> {
        self.triggers.iter().filter_map(|trigger| match trigger {
            Trigger::State(trigger) => Some(trigger),
            Trigger::Setup => None,
        })
    }

    pub fn is_exclusive(&self) -> bool {
        matches!(self.body, SystemBody::Exclusive(_))
    }

    pub fn is_barrier(&self) -> bool {
        self.claims.iter().any(Claim::is_barrier)
    }

    pub fn set_off(&mut self, is_off: bool) {
        self.is_off = is_off;
        self.is_guarded = is_off || !self.run_conditions.is_empty();
    }

    /// Works out the claims, and refuses a system that may not have them.
    pub fn declare(&mut self, constrained: &[ComponentType], presentation: Option<&str>) -> Result {
        let key = &self.key;
        let mut own = Claims::new(constrained);
        match &self.body {
            SystemBody::Shared(system) => system.declare(&mut own),
            SystemBody::Exclusive(_) => {
                _ = own.add(ClaimTarget::World, AccessMode::Write, "&mut World".into())
            }
        }
        own.check(key)?;
        let mut claims = own.list;
        let refuse = |what: String, claim: &Claim| {
            Error::new(format!("{what}, but takes `{}`", claim.wording))
        };
        if let Some(claim) = claims.iter().find(|claim| self.read_only && claim.writes()) {
            return Err(
                refuse(format!("system `{key}` is declared read-only"), claim)
                    .help("send an event, and let another system make the change"),
            );
        }
        if let Some((schedule, claim)) =
            presentation.zip(claims.iter().find(|claim| claim.changes_state()))
        {
            return Err(refuse(
                format!("system `{key}` is in `{schedule}`, which only presents the world"),
                claim,
            )
            .help(match claim.is_on_own_type() {
                true => "move it to the simulation, or declare what it changes `transient`",
                false => "move it to the simulation",
            }));
        }
        for run_if in &self.run_conditions {
            let mut condition = Claims::new(constrained);
            condition.between_runs(|claims| run_if.condition.declare(claims));
            if let Some(claim) = condition
                .list
                .iter()
                .find(|claim| claim.writes() || claim.sends())
            {
                return Err(refuse(
                    format!("a condition of system `{key}` may only read"),
                    claim,
                ));
            }
            claims.append(&mut condition.list);
        }
        self.claims = claims;
        self.set_off(self.is_off);
        Ok(())
    }

    /// Runs the conditions and, unless the system is exclusive, the system. Tells whether the
    /// conditions held and nothing failed.
    ///
    /// # Safety
    /// The node was last declared and bound for this world, and no system that conflicts with it
    /// is running.
    #[inline(always)]
    pub unsafe fn run(&mut self, world: &World, turn: u64) -> bool {
        // SAFETY: the caller promises that the node, with its conditions, is bound to this world,
        // and that no conflicting system is running.
        if self.is_guarded && !unsafe { self.check_conditions(world, turn) } {
            return false;
        }
        let SystemBody::Shared(system) = &mut self.body else {
            return true;
        };
        // SAFETY: the caller promises that the system is bound to this world, and that no
        // conflicting system is running, so its claims are held.
        let outcome = unsafe { system.run(world, turn, self.always) };
        self.note(outcome)
    }

    /// [`run`](Self::run) for a rule, which leaves its loop to `borrower` if it is to run.
    ///
    /// # Safety
    /// The node was last declared and bound for this world. No system that conflicts with it is
    /// running, except for rules that conflict only over the values in their loops.
    #[inline]
    pub unsafe fn lend_pass(
        &mut self,
        world: &World,
        turn: u64,
        borrower: &mut dyn FnMut(&dyn Pass) -> bool,
    ) {
        // SAFETY: the caller promises that the node, with its conditions, is bound to this world,
        // and that every claim is held that is needed outside its loop.
        unsafe {
            if (!self.is_guarded || self.check_conditions(world, turn))
                && let SystemBody::Shared(system) = &mut self.body
                && let Some(rule) = system.as_rule()
            {
                let outcome = rule.lend_pass(world, turn, self.always, borrower);
                self.note(outcome);
            }
        }
    }

    /// # Safety
    /// The node was last declared and bound for this world, and no system that conflicts with its
    /// conditions is running.
    #[inline(never)]
    unsafe fn check_conditions(&mut self, world: &World, turn: u64) -> bool {
        if self.is_off {
            self.skip_run(world);
            return false;
        }
        for run_if in &mut self.run_conditions {
            // SAFETY: the conditions are bound with the node, and their claims are among the
            // node's, which the caller holds.
            match unsafe { run_if.condition.run(world, turn, true) } {
                Ok(true) => {}
                Ok(false) if run_if.drops_events => {
                    self.skip_run(world);
                    return false;
                }
                outcome => return self.note(outcome),
            }
        }
        true
    }

    /// Runs the system with nothing beside it, and applies its commands.
    ///
    /// # Safety
    /// The node was last declared and bound for this world.
    pub unsafe fn run_alone(&mut self, world: &mut World) {
        world.settle();
        world.turns += 1;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            // SAFETY: the caller promises that the node is declared and bound for this world, and
            // `&mut World` means that no other system runs.
            let allowed = current::within(world, || unsafe { self.run(world, world.turns) });
            if let (true, SystemBody::Exclusive(system)) = (allowed, &self.body) {
                let outcome = system(world);
                self.note(outcome);
            }
        }));
        if let Err(payload) = outcome.and(self.apply(world)) {
            Self::raise(std::slice::from_mut(self), 0, payload);
        }
    }

    /// Drops the events that wait for the system and its conditions, in place of a run. The caller
    /// must hold the node's claims.
    pub fn skip_run(&mut self, world: &World) {
        for run_if in &mut self.run_conditions {
            run_if.condition.skip_run(world);
        }
        if let SystemBody::Shared(system) = &mut self.body {
            system.skip_run(world);
        }
    }

    /// Applies the system's commands. It is called after a panic too, so that no reserved id is
    /// left over.
    pub fn apply(&mut self, world: &mut World) -> Result<(), Payload> {
        let SystemBody::Shared(system) = &mut self.body else {
            return Ok(());
        };
        let applied = catch_unwind(AssertUnwindSafe(|| system.apply(world)));
        if let Some(error) = world.command_failure.take() {
            error.add_to(&mut self.failure);
        }
        applied
    }

    #[inline]
    fn note(&mut self, outcome: Result<bool>) -> bool {
        outcome.unwrap_or_else(|error| self.fail(error))
    }

    #[cold]
    fn fail(&mut self, error: Error) -> bool {
        self.failure = Some(error);
        false
    }

    /// Resumes the panic of the node at `place`, with its name. The run's other errors are dropped.
    #[cold]
    pub fn raise(nodes: &mut [SystemNode], place: usize, payload: Payload) -> ! {
        nodes.iter_mut().for_each(|node| node.failure = None);
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied());
        panic!(
            "system `{}` panicked: {}",
            nodes[place].key,
            text.unwrap_or("(no message)")
        )
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn key_is_the_functions_name_without_modules_or_arguments() {
        for (path, key) in [
            ("game::combat::fight", "fight"),
            (
                "game::fight<game::Orc, fn() -> alloc::vec::Vec<u8>>",
                "fight",
            ),
            ("<game::Orc as game::Brain>::think", "think"),
            ("game::Pool<u8>::refill", "refill"),
            ("game::main<u8>::{{closure}}", "closure"),
        ] {
            assert_eq!(super::bare_name(path), key);
        }
    }
}
