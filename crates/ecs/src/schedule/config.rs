//! What can be said about systems as they are added: order, conditions, cost and hooks.

use super::node::{RunCondition, SystemLabel, SystemNode, Trigger};
use crate::state::{State, StateEdge, States};
use crate::system::{Condition, Local, Res, SystemFunction};
use std::any::TypeId;
use std::time::Duration;

/// Systems with their settings, ready to add to a schedule.
#[must_use = "systems do nothing until they are added to a schedule"]
pub struct Systems(pub(super) Vec<SystemNode>);

/// A system, or a tuple of them. A setting on a tuple applies to each system in it.
///
/// A system is a function of up to 12 [parameters](crate::SystemParam), or of `&mut World` alone,
/// or a [rule](crate::RuleParam), which takes one entity's components. It returns `()` or a
/// `Result<()>`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a rule, a system or a tuple of them",
    label = "check its parameters against the notes",
    note = "a rule takes one entity's `&T`, `&mut T`, `Option<&T>`, `Entity` or filters such as `With<T>`, and beside those only `Res`, `Tree`, `Rng`, `EventWriter` and, in place of `Commands`, `&mut CommandQueue`",
    note = "a function that needs `Query`, `ResMut`, `Local`, `EventReader` or the like is a system: take its components through a `Query<(&A, &mut B)>`, and loop over that",
    note = "a component needs `#[component]`; a resource needs `#[resource]`, and comes as `Res<T>` and not as `&T`; `&mut World` must be the only parameter",
    note = "it must return `()` or `Result<()>`, ask for no `'static` borrow, and change nothing that it captures"
)]
pub trait IntoSystems<Marker>: Sized + Sealed<Marker> {
    /// The systems, with no further setting.
    fn into_systems(self) -> Systems;

    /// Pins the key under which the world keeps the system's state, which is otherwise the
    /// function's name. The system gets the state that a save has for the one that had this key.
    fn named(self, key: &str) -> Systems {
        each(self, |node| node.pinned_key = Some(key.to_owned()))
    }

    /// Moves the system ahead of another, given as its function or its key.
    fn before<M>(self, other: impl SystemRef<M>) -> Systems {
        let other = other.into_label();
        each(self, |node| node.before.push(other.clone()))
    }

    /// Moves the system behind another, given as its function or its key.
    fn after<M>(self, other: impl SystemRef<M>) -> Systems {
        let other = other.into_label();
        each(self, |node| node.after.push(other.clone()))
    }

    /// Runs the system only when the condition holds at its place in the order. Its events and
    /// changes wait for it meanwhile.
    fn run_if<M>(self, condition: impl Condition<M>) -> Systems {
        each(self, |node| {
            node.run_conditions
                .push(RunCondition::new(condition.clone(), false, None))
        })
    }

    /// Runs the system only while `state` is current. It drops the events sent meanwhile.
    fn in_state<S: State>(self, state: S) -> Systems {
        let label = format!("in {}::{state:?}", S::DECLARATION.0.label());
        let is_current = move |states: Res<States<S>>| *states.current() == state;
        // First, so that events are dropped whatever other conditions say.
        each(self, |node| {
            node.run_conditions
                .insert(0, RunCondition::new(is_current.clone(), true, Some(&label)))
        })
    }

    /// Runs the system only as `state` is entered, before the schedule's other systems.
    fn on_enter<S: State>(self, state: S) -> Systems {
        each(self, |node| {
            node.triggers
                .push(Trigger::state(StateEdge::Enter, state.clone()))
        })
    }

    /// Runs the system only as `state` is left, before the schedule's other systems.
    fn on_exit<S: State>(self, state: S) -> Systems {
        each(self, |node| {
            node.triggers
                .push(Trigger::state(StateEdge::Exit, state.clone()))
        })
    }

    /// Adds systems that prepare a world for this one. They run once in the world's life, at the
    /// start of the schedule's first run.
    fn setup<M>(self, setup: impl IntoSystems<M>) -> Systems {
        let first_time = |mut done: Local<bool>| !std::mem::replace(&mut *done, true);
        let mut systems = each(setup, |node| {
            node.run_conditions
                .push(RunCondition::new(first_time, false, Some("once")));
            node.triggers.push(Trigger::Setup)
        });
        systems.0.append(&mut self.into_systems().0);
        systems
    }

    /// Guesses how long the system takes, until the scheduler has timed it. It changes no result.
    fn cost(self, cost: Duration) -> Systems {
        each(self, |node| node.nanoseconds = cost.as_nanos() as f32)
    }

    /// Declares that the system only reads the world and sends events, which is checked when it is
    /// added. Any number of such systems run side by side, unless one reads another's events.
    fn read_only(self) -> Systems {
        each(self, |node| node.read_only = true)
    }

    /// Runs a reactive system even when it has nothing to react to.
    ///
    /// A system that takes `Entered`, `Left`, `Removed` or a query that needs `Changed` is
    /// otherwise skipped while all of those, and its event readers, are empty.
    fn always(self) -> Systems {
        each(self, |node| node.always = true)
    }
}

fn each<M>(systems: impl IntoSystems<M>, set: impl FnMut(&mut SystemNode)) -> Systems {
    let mut systems = systems.into_systems();
    // A set-up hook keeps its own settings.
    systems
        .0
        .iter_mut()
        .filter(|node| !node.is_setup())
        .for_each(set);
    systems
}

/// No other crate can name this, so none can implement [`IntoSystems`].
pub trait Sealed<Marker> {}

impl Sealed<()> for Systems {}

impl IntoSystems<()> for Systems {
    fn into_systems(self) -> Systems {
        self
    }
}

pub struct One;
pub struct Several;

impl<F, M> Sealed<(One, M)> for F {}
impl<T, M> Sealed<(Several, M)> for T {}

#[diagnostic::do_not_recommend]
impl<F: SystemFunction<M>, M> IntoSystems<(One, M)> for F {
    fn into_systems(self) -> Systems {
        Systems(vec![SystemNode::new(
            TypeId::of::<F>(),
            std::any::type_name::<F>(),
            self.into_body(),
        )])
    }
}

macro_rules! tuple_systems {
    ($($S:ident $M:ident $n:tt),*) => {
        impl<$($S: IntoSystems<$M>, $M),*> IntoSystems<(Several, ($($M,)*))> for ($($S,)*) {
            fn into_systems(self) -> Systems {
                let members: Vec<Systems> = vec![$(self.$n.into_systems()),*];
                Systems(members.into_iter().flat_map(|member| member.0).collect())
            }
        }
    };
}

crate::tuples::for_each_tuple!(tuple_systems with markers);

/// Names systems for `before` and `after`: a function, for every system made from it, or a key.
pub trait SystemRef<Marker>: IntoLabel<Marker> {}

impl SystemRef<()> for &str {}
impl<F: SystemFunction<M>, M> SystemRef<(One, M)> for F {}

/// The part of [`SystemRef`] that is not exported.
pub trait IntoLabel<Marker> {
    fn into_label(self) -> SystemLabel;
}

impl IntoLabel<()> for &str {
    fn into_label(self) -> SystemLabel {
        SystemLabel::Key(self.to_owned())
    }
}

impl<F: SystemFunction<M>, M> IntoLabel<(One, M)> for F {
    fn into_label(self) -> SystemLabel {
        SystemLabel::Function(TypeId::of::<F>(), std::any::type_name::<F>())
    }
}
