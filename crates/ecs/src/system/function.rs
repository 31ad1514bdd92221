//! Turns a function into something that a schedule can run.
#![allow(unsafe_code)]

use super::{Binder, Claims, RawParam, SystemParam};
use crate::error::{Error, Result};
use crate::world::World;

/// What a system may return: `()`, or a `Result<(), E>`.
#[diagnostic::on_unimplemented(message = "a system returns `()` or `Result<(), E>`, not `{Self}`")]
pub trait SystemOutput: Outcome {}

impl SystemOutput for () {}
impl<E: Into<Error> + 'static> SystemOutput for Result<(), E> {}

/// What a system or a condition returns. Only a condition says `false`.
pub trait Outcome: 'static {
    fn into_result(self) -> Result<bool>;
}

impl Outcome for () {
    #[inline(always)]
    fn into_result(self) -> Result<bool> {
        Ok(true)
    }
}

impl<E: Into<Error> + 'static> Outcome for Result<(), E> {
    #[inline(always)]
    fn into_result(self) -> Result<bool> {
        self.map(|()| true).map_err(Into::into)
    }
}

impl Outcome for bool {
    #[inline(always)]
    fn into_result(self) -> Result<bool> {
        Ok(self)
    }
}

pub enum SystemBody {
    Shared(Box<dyn SharedSystem>),
    Exclusive(Box<ExclusiveSystem>),
}

type ExclusiveSystem = dyn Fn(&mut World) -> Result<bool> + Send;

/// A system that runs beside others. The methods are [`RawParam`]'s, for all its parameters.
pub trait SharedSystem: Send {
    fn declare(&self, claims: &mut Claims);
    fn bind(&mut self, binder: &mut Binder) -> Result;
    /// With `always`, it runs even if it is reactive and has nothing to react to.
    ///
    /// # Safety
    /// It was last bound to this world, and its claims are held.
    unsafe fn run(&mut self, world: &World, turn: u64, always: bool) -> Result<bool>;
    fn skip_run(&mut self, world: &World);
    fn apply(&mut self, world: &mut World);

    fn as_rule(&mut self) -> Option<&mut dyn RuleSystem> {
        None
    }
}

/// A system that is written for one entity.
pub trait RuleSystem {
    /// [`SharedSystem::run`], with the loop left to `borrower`. That is not called if the rule has
    /// nothing to react to, or lacks a resource. It tells whether what the loop sent is to count.
    ///
    /// # Safety
    /// The rule was last bound to this world. Its claims are held, except for those on the values
    /// that its loop fetches, which [`Pass::run`] asks for.
    unsafe fn lend_pass(
        &mut self,
        world: &World,
        turn: u64,
        always: bool,
        borrower: &mut dyn FnMut(&dyn Pass) -> bool,
    ) -> Result<bool>;
}

/// A rule's loop, for one run. Pages go by *words* of 64, with a bit for each.
pub trait Pass: Sync {
    /// The pages of this word that may hold a match.
    fn pages(&self, word: usize) -> u64;

    /// Runs the rule on the matches in these pages.
    ///
    /// # Safety
    /// Meanwhile, nothing else touches the values that the rule claims in those pages.
    unsafe fn run(&self, word: usize, pages: u64);
}

/// A function whose arguments are all parameters. `Marker` tells the arities apart.
///
/// It is `Fn` and not `FnMut`, as state that a closure captured would be missing from saves.
pub trait ParamFunction<Marker>: Send + 'static {
    type Params: SystemParam;
    type Output;

    fn declare(claims: &mut Claims);
    fn call(&self, params: <Self::Params as SystemParam>::Item<'_>) -> Self::Output;
}

macro_rules! param_function {
    ($($P:ident $n:tt),*) => {
        #[allow(unused_variables, non_snake_case, clippy::too_many_arguments)]
        impl<Function, Output, $($P: SystemParam),*> ParamFunction<fn($($P),*) -> Output> for Function
        where
            // The first bound infers the parameters; the second keeps them from escaping.
            Function: Fn($($P),*) -> Output + Fn($($P::Item<'_>),*) -> Output + Send + 'static,
        {
            type Params = ($($P,)*);
            type Output = Output;

            fn declare(claims: &mut Claims) {
                $(claims.next_parameter(); $P::declare(claims);)*
            }

            #[inline(always)]
            fn call(&self, params: ($($P::Item<'_>,)*)) -> Output {
                // Through a function, so that the compiler picks the second bound.
                #[inline(always)]
                fn call<Output, $($P),*>(function: impl Fn($($P),*) -> Output, $($P: $P),*) -> Output {
                    function($($P),*)
                }
                call(self, $(params.$n),*)
            }
        }
    };
}

crate::tuples::for_each_tuple!(param_function);

struct FunctionSystem<F: ParamFunction<M>, M> {
    function: F,
    state: Option<<F::Params as RawParam>::State>,
}

fn shared<F: ParamFunction<M, Output: Outcome>, M: 'static>(function: F) -> Box<dyn SharedSystem> {
    Box::new(FunctionSystem {
        function,
        state: None,
    })
}

impl<F: ParamFunction<M, Output: Outcome>, M> SharedSystem for FunctionSystem<F, M> {
    fn declare(&self, claims: &mut Claims) {
        F::declare(claims);
    }

    fn bind(&mut self, binder: &mut Binder) -> Result {
        self.state = Some(F::Params::bind(binder)?);
        Ok(())
    }

    unsafe fn run(&mut self, world: &World, turn: u64, always: bool) -> Result<bool> {
        let state = self
            .state
            .as_mut()
            .expect("a system is bound before it runs");
        let has_changes = F::Params::begin(state, world);
        let outcome = if F::Params::REACTIVE && !has_changes && !always {
            Ok(true)
        } else {
            // SAFETY: the caller promises that the system, and so `state`, was last bound to this
            // world, and that its claims are held. The parameters end with the call below.
            let params = unsafe { F::Params::fetch(state, world) };
            params.and_then(|params| self.function.call(params).into_result())
        };
        F::Params::finish(state, world, turn);
        outcome
    }

    fn skip_run(&mut self, world: &World) {
        if let Some(state) = &mut self.state {
            F::Params::skip_run(state, world);
        }
    }

    fn apply(&mut self, world: &mut World) {
        if let Some(state) = &mut self.state {
            F::Params::apply(state, world);
        }
    }
}

/// One system: a function of parameters or of `&mut World`, or a rule.
pub trait SystemFunction<Marker>: 'static {
    fn into_body(self) -> SystemBody;
}

pub struct TakesParams;
pub struct TakesWorld;

impl<F: ParamFunction<M, Output: SystemOutput>, M: 'static> SystemFunction<(TakesParams, M)> for F {
    fn into_body(self) -> SystemBody {
        SystemBody::Shared(shared(self))
    }
}

impl<F, Output: SystemOutput> SystemFunction<(TakesWorld, Output)> for F
where
    F: Fn(&mut World) -> Output + Send + 'static,
{
    fn into_body(self) -> SystemBody {
        SystemBody::Exclusive(Box::new(move |world| self(world).into_result()))
    }
}

/// A function of system parameters that changes nothing and returns `bool`, for
/// [`run_if`](crate::IntoSystems::run_if).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a run condition",
    note = "a condition takes system parameters and returns `bool`, as in `|score: Res<Score>| score.0 > 9`"
)]
pub trait Condition<Marker>: Clone + RawCondition<Marker> {}

impl<F: ParamFunction<M, Output = bool> + Clone, M: 'static> Condition<M> for F {}

/// The part of [`Condition`] that is not exported.
pub trait RawCondition<Marker> {
    fn into_condition(self) -> Box<dyn SharedSystem>;
}

impl<F: ParamFunction<M, Output = bool>, M: 'static> RawCondition<M> for F {
    fn into_condition(self) -> Box<dyn SharedSystem> {
        shared(self)
    }
}
