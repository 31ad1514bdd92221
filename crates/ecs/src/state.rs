//! States: which mode a game is in, as a stack that is part of the world.

use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::schema::HasSchema;
use crate::value::Value;
use crate::value::history::TypeHistory;
use crate::world::World;
use crate::world::declare::{Component, Data, Readable, Resource};
use crate::world::reflect::{
    ComponentType, Declaration, Registration, ResourceType, computed_name,
};
use quadrille_macros::data;
use std::any::Any;
use std::collections::VecDeque;

/// Enter and exit systems may ask for further changes, up to this many in one run.
const MOST_CHANGES: usize = 1000;

/// The modes of one state machine. Declare one with [`#[state]`](macro@crate::state).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state",
    note = "put `#[state]` on its declaration"
)]
pub trait State: Data + PartialEq {
    #[doc(hidden)]
    const DECLARATION: Declaration<Self>;
}

/// The resource that holds a stack of states, of which the top one is current.
///
/// A change that is asked for happens at the start of the schedule's next run, so all the systems
/// of one run see one state.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// #[state]
/// enum Screen { Play, Paused }
///
/// fn show_menu(mut commands: Commands) { commands.spawn(During(Screen::Paused)); }
/// fn pause(mut screens: ResMut<States<Screen>>) { screens.push(Screen::Paused); }
///
/// let (mut world, mut schedule) = (World::new(), Schedule::new());
/// schedule.add_state(Screen::Play)?;
/// schedule.add((pause.in_state(Screen::Play), show_menu.on_enter(Screen::Paused)))?;
/// schedule.run(&mut world)?;
/// schedule.run(&mut world)?;
/// assert_eq!(world.len(), 1);
/// # Ok::<(), Error>(())
/// ```
#[data]
pub struct States<S> {
    current: S,
    /// The states below the current one, lowest first.
    #[serde(default = "Vec::new")]
    covered: Vec<S>,
    /// Whether the current state's enter systems have run.
    #[serde(default)]
    entered: bool,
    #[serde(default = "VecDeque::new")]
    changes: VecDeque<Change<S>>,
}

#[data]
enum Change<S> {
    Set(S),
    Push(S),
    Pop,
    Reset(S),
}

impl<S: State> Resource for States<S> {
    const DECLARATION: Declaration<Self> = Declaration::saved(S::DECLARATION.0.name)
        .with_schema(Self::schema)
        .with_history(TypeHistory {
            migrate: |from, stack| {
                migrate_stack(stack, |state| {
                    (S::DECLARATION.0.history.migrate)(from, state)
                })
            },
            ..S::DECLARATION.0.history
        });
}

/// Applies `migrate` to each state in a saved [`States`].
fn migrate_stack(stack: &mut Value, migrate: impl Fn(&mut Value) -> Result) -> Result {
    stack
        .field_mut("current")
        .into_iter()
        .try_for_each(&migrate)?;
    stack
        .field_mut("covered")
        .into_iter()
        .flat_map(Value::items_mut)
        .try_for_each(&migrate)?;
    for change in stack
        .field_mut("changes")
        .into_iter()
        .flat_map(Value::items_mut)
    {
        if let Value::Map(variant) = change {
            variant
                .iter_mut()
                .try_for_each(|(_, state)| migrate(state))?;
        }
    }
    Ok(())
}

impl<S: State> States<S> {
    /// The top of the stack.
    pub fn current(&self) -> &S {
        &self.current
    }

    /// Whether the state is current, or covered by others.
    pub fn contains(&self, state: &S) -> bool {
        self.current == *state || self.covered.contains(state)
    }

    /// Leaves the current state and enters `state`, which may be the same one again.
    pub fn set(&mut self, state: S) {
        self.changes.push_back(Change::Set(state));
    }

    /// Enters `state` on top of the current one, which is not left.
    pub fn push(&mut self, state: S) {
        self.changes.push_back(Change::Push(state));
    }

    /// Leaves the current state for the one it covers. The last state stays, with a logged warning.
    pub fn pop(&mut self) {
        self.changes.push_back(Change::Pop);
    }

    /// Leaves every state, from the top down, and enters `state`.
    pub fn reset(&mut self, state: S) {
        self.changes.push_back(Change::Reset(state));
    }
}

/// Despawns its entity when the state is left, after the exit systems. In a level it is `during_`
/// and the state's name: `"during_screen": "Play"`.
#[data]
pub struct During<S>(pub S);

impl<S: State> Readable for During<S> {
    const DECLARATION: Declaration<Self> = Declaration::saved(|| {
        computed_name::<Self>(|| format!("during_{}", (S::DECLARATION.0.name)()))
    })
    .with_schema(Self::schema)
    .with_history(TypeHistory {
        prefix: "during_",
        ..S::DECLARATION.0.history
    });
}

impl<S: State> Component for During<S> {}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StateEdge {
    Enter,
    Exit,
}

/// Runs the enter or the exit systems of one state.
pub type RunHooks<'a> = dyn FnMut(&mut World, StateEdge, &dyn Any) + 'a;

/// A state machine with its type erased: its initial state.
pub trait Machine: Any + Send {
    fn start(&self, world: &mut World) -> Result;
    /// The function that makes all the changes that are due.
    fn settler(&self) -> fn(&mut World, &mut RunHooks) -> Result;
}

impl<S: State> Machine for S {
    fn start(&self, world: &mut World) -> Result {
        world.register::<During<S>>()?;
        world.register_resource::<States<S>>()?;
        if !world.has_resource::<States<S>>() {
            world.insert_resource(States {
                current: self.clone(),
                covered: Vec::new(),
                entered: false,
                changes: VecDeque::new(),
            });
        }
        Ok(())
    }

    fn settler(&self) -> fn(&mut World, &mut RunHooks) -> Result {
        settle::<S>
    }
}

fn settle<S: State>(world: &mut World, run: &mut RunHooks) -> Result {
    for _ in 0..MOST_CHANGES {
        let states = world.resource::<States<S>>()?;
        if states.entered && states.changes.is_empty() {
            return Ok(());
        }
        step::<S>(world, run)?;
    }
    let state = S::DECLARATION.0.label();
    Err(Error::new(format!(
        "state `{state}` changed {MOST_CHANGES} times in one run and has not settled"
    ))
    .help("look for enter or exit systems that set each other's states"))
}

/// Enters the current state if that is due, and else makes the next change.
fn step<S: State>(world: &mut World, run: &mut RunHooks) -> Result {
    let states = world.resource_mut::<States<S>>()?;
    let current = states.current.clone();
    if !std::mem::replace(&mut states.entered, true) {
        run(world, StateEdge::Enter, &current);
        return Ok(());
    }
    let next = match states.changes.pop_front() {
        None => return Ok(()),
        Some(Change::Push(state)) => {
            states.covered.push(current);
            (states.current, states.entered) = (state, false);
            return Ok(());
        }
        Some(Change::Pop) if states.covered.is_empty() => {
            tracing::warn!("cannot pop state `{current:?}`: it is the last on its stack");
            return Ok(());
        }
        Some(Change::Reset(state)) if !states.covered.is_empty() => {
            states.changes.push_front(Change::Reset(state));
            None
        }
        Some(Change::Pop) => None,
        Some(Change::Set(state) | Change::Reset(state)) => Some(state),
    };
    run(world, StateEdge::Exit, &current);
    let states = world.resource_mut::<States<S>>()?;
    let still_on_the_stack = states.covered.contains(&current);
    states.entered = next.is_none();
    if let Some(state) = next.or_else(|| states.covered.pop()) {
        states.current = state;
    }
    if !still_on_the_stack {
        let scoped = world.query::<(Entity, &During<S>)>().into_iter();
        let ended = scoped.filter_map(|(entity, during)| (during.0 == current).then_some(entity));
        for entity in Vec::from_iter(ended) {
            // An error only says that it has died with its parent.
            _ = world.despawn(entity);
        }
    }
    Ok(())
}

impl Registration {
    pub const fn state<S: State>() -> Self {
        Self::State(
            ResourceType::of::<States<S>>(),
            ComponentType::of::<During<S>>(),
        )
    }
}
