//! One system in a schedule, with its settings, and how it takes its turn.
#![allow(unsafe_code)]

use super::state_keys::Declared;
use crate::panics::Payload;
use crate::reflect::ComponentType;
use crate::state::Edge;
use crate::system::{Body, Claim, Claims, Mode, SharedSystem, Target};
use crate::tree::current;
use crate::{Condition, Error, Result, State, World};
use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

#[derive(Clone)]
pub enum Label {
    Key(String),
    Function(TypeId, &'static str),
}

impl Label {
    pub(super) fn names(&self, node: &Node) -> bool {
        match self {
            Label::Key(key) => node.key == *key,
            Label::Function(function, _) => node.function == *function,
        }
    }

    pub(super) fn text(&self) -> &str {
        match self {
            Label::Key(key) => key,
            Label::Function(_, path) => bare_name(path),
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
pub struct Gate {
    pub(super) condition: Box<dyn SharedSystem>,
    drops_events: bool,
    /// Its function's path, or what stands for that.
    pub function: String,
}

impl Gate {
    /// `label` tells apart the conditions that one closure of this crate makes.
    pub fn new<C: Condition<M>, M>(condition: C, drops_events: bool, label: Option<&str>) -> Self {
        Self {
            condition: condition.into_condition(),
            drops_events,
            function: label.unwrap_or(std::any::type_name::<C>()).to_owned(),
        }
    }
}

/// When a system runs that has no place among the ordinary ones.
pub enum Trigger {
    Setup,
    State(StateTrigger),
}

pub struct StateTrigger {
    pub edge: Edge,
    pub machine: TypeId,
    pub label: String,
    pub is_for: Box<StateTest>,
}

type StateTest = dyn Fn(&dyn Any) -> bool + Send;

impl Trigger {
    pub fn state<S: State>(edge: Edge, state: S) -> Self {
        Trigger::State(StateTrigger {
            edge,
            machine: TypeId::of::<S>(),
            label: format!("{}::{state:?}", S::DECLARATION.0.label()),
            is_for: Box::new(move |other| other.downcast_ref() == Some(&state)),
        })
    }
}

pub struct Node {
    pub(super) body: Body,
    pub gates: Vec<Gate>,
    pub is_off: bool,
    /// Whether it has gates or is off, so that a plain system's turn tests one flag.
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
    pub name: &'static str,
    pub path: &'static str,
    /// Unique in the process.
    pub id: u64,
    /// Known from the first [`survey`](Self::survey) on.
    pub declared: Option<Declared>,
    /// Its place in the order of adding.
    pub added: usize,
    pub before: Vec<Label>,
    pub after: Vec<Label>,
    pub triggers: Vec<Trigger>,
    pub read_only: bool,
    /// Those of the system and of its conditions.
    pub claims: Vec<Claim>,
}

impl Node {
    pub fn new(function: TypeId, path: &'static str, body: Body) -> Self {
        static IDS: AtomicU64 = AtomicU64::new(0);
        Self {
            body,
            gates: Vec::new(),
            is_off: false,
            is_guarded: false,
            always: false,
            nanoseconds: 0.0,
            last_turn: Duration::ZERO,
            failure: None,
            key: String::new(),
            pinned_key: None,
            function,
            name: bare_name(path),
            path,
            id: IDS.fetch_add(1, Ordering::Relaxed),
            declared: None,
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
        matches!(self.body, Body::Exclusive(_))
    }

    pub fn is_barrier(&self) -> bool {
        self.claims.iter().any(Claim::is_barrier)
    }

    pub fn set_off(&mut self, is_off: bool) {
        self.is_off = is_off;
        self.is_guarded = is_off || !self.gates.is_empty();
    }

    /// Works out the claims, and refuses a system that breaks a rule.
    pub fn declare(&mut self, ruled: &[ComponentType], presentation: Option<&str>) -> Result {
        let key = &self.key;
        let mut own = Claims::new(ruled);
        match &self.body {
            Body::Shared(system) => system.declare(&mut own),
            Body::Exclusive(_) => _ = own.add(Target::World, Mode::Write, "&mut World".into()),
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
        for gate in &self.gates {
            let mut condition = Claims::new(ruled);
            gate.condition.declare(&mut condition);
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
        // SAFETY: the same contract.
        if self.is_guarded && !unsafe { self.pass_gates(world, turn) } {
            return false;
        }
        let Body::Shared(system) = &mut self.body else {
            return true;
        };
        // SAFETY: the same contract.
        let outcome = unsafe { system.run(world, turn, self.always) };
        self.note(outcome)
    }

    /// # Safety
    /// That of `run`.
    #[inline(never)]
    unsafe fn pass_gates(&mut self, world: &World, turn: u64) -> bool {
        if self.is_off {
            self.sit_out(world);
            return false;
        }
        for gate in &mut self.gates {
            // SAFETY: the conditions' claims are among the node's.
            match unsafe { gate.condition.run(world, turn, true) } {
                Ok(true) => {}
                Ok(false) if gate.drops_events => {
                    self.sit_out(world);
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
        world.turns += 1;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            // SAFETY: the caller's promise, and `&mut World` means that no other system runs.
            let allowed = current::within(world, || unsafe { self.run(world, world.turns) });
            if let (true, Body::Exclusive(system)) = (allowed, &self.body) {
                let outcome = system(world);
                self.note(outcome);
            }
        }));
        if let Err(payload) = outcome.and(self.apply(world)) {
            Self::raise(std::slice::from_mut(self), 0, payload);
        }
    }

    /// Needs the node's claims.
    pub fn sit_out(&mut self, world: &World) {
        for gate in &mut self.gates {
            gate.condition.sit_out(world);
        }
        if let Body::Shared(system) = &mut self.body {
            system.sit_out(world);
        }
    }

    /// Applies the system's commands. It follows a panic too, so that no promised id is left over.
    pub fn apply(&mut self, world: &mut World) -> Result<(), Payload> {
        let Body::Shared(system) = &mut self.body else {
            return Ok(());
        };
        let applied = catch_unwind(AssertUnwindSafe(|| system.apply(world)));
        if let Some(error) = world.command_failure.take() {
            self.failure = Some(match self.failure.take() {
                Some(own) => own.and(error),
                None => error,
            });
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

    /// Goes on with the panic of the node at `place`. It is all that this run reports.
    #[cold]
    pub fn raise(nodes: &mut [Node], place: usize, payload: Payload) -> ! {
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
