//! Rules: systems that are written for one entity.
//!
//! A rule runs as a system with one query, made of all its per-entity parameters. It lends its loop
//! to the schedule as a [`Pass`], which may be run on any pages, in any order, on any thread. What
//! the loop sends is kept by page, and put in order at the end.
#![allow(unsafe_code)]

mod output;
mod param;

pub use param::RuleParam;

use crate::error::Result;
use crate::lock::Lock;
use crate::query::{Matcher, Query};
use crate::system::{
    Binder, Claims, Pass, RawParam, RuleSystem, SharedSystem, SystemBody, SystemFunction,
};
use crate::world::World;
use output::{Failures, RuleOutput};
use param::{PerEntity, RawRuleParam};

/// A function whose arguments are all rule parameters. `Marker` tells the arities apart.
pub trait RuleFunction<Marker>: Send + Sync + 'static {
    type Params: RuleParam;
    type Output;

    fn declare(claims: &mut Claims);
    fn call(&self, params: <Self::Params as RuleParam>::Item<'_>) -> Self::Output;
}

macro_rules! rule_function {
    () => {};
    ($($P:ident $n:tt),+) => {
        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl<Function, Output, $($P: RuleParam),*> RuleFunction<fn($($P),*) -> Output> for Function
        where
            // The first bound infers the parameters; the second keeps them from escaping.
            Function: Fn($($P),*) -> Output + Fn($($P::Item<'_>),*) -> Output + Send + Sync + 'static,
        {
            type Params = ($($P,)*);
            type Output = Output;

            fn declare(claims: &mut Claims) {
                claims.rule(|query| {
                    $(query.next_parameter(); <($P::Data, $P::Filter)>::declare(query);)*
                });
                $(claims.next_parameter(); $P::Whole::declare(claims);)*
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

crate::tuples::for_each_tuple!(rule_function);

pub struct TakesEntity;

// A function that takes nothing of an entity's is an ordinary system, and runs once.
impl<F, M: 'static> SystemFunction<(TakesEntity, M)> for F
where
    F: RuleFunction<M, Params: RawRuleParam<Reach = PerEntity>, Output: RuleOutput>,
{
    fn into_body(self) -> SystemBody {
        SystemBody::Shared(Box::new(Rule {
            function: self,
            state: None,
            sent: Lock::default(),
        }))
    }
}

/// The parameters of the system that a rule runs as.
type Params<'w, P, O> = (RuleQuery<'w, P, O>, <P as RawRuleParam>::Whole);
type RuleQuery<'w, P, O> =
    Query<'w, <O as RuleOutput>::Data<<P as RawRuleParam>::Data>, <P as RawRuleParam>::Filter>;

struct Rule<F: RuleFunction<M, Output: RuleOutput>, M> {
    function: F,
    state: Option<<Params<'static, F::Params, F::Output> as RawParam>::State>,
    sent: Lock<Sent<<F::Params as RawRuleParam>::Part>>,
}

/// What a rule's loops have sent, and how they have failed.
#[derive(Default)]
struct Sent<Part> {
    /// Each with the first page that it is for.
    parts: Vec<(usize, Part, Failures)>,
    /// Emptied parts, whose memory is used again.
    spare: Vec<Part>,
}

impl<F: RuleFunction<M, Output: RuleOutput>, M> SharedSystem for Rule<F, M> {
    fn declare(&self, claims: &mut Claims) {
        F::declare(claims);
    }

    fn bind(&mut self, binder: &mut Binder) -> Result {
        // Saves record the parameters, so they go by what the user wrote and not by the query.
        let written = format!("Rule{}", std::any::type_name::<F::Params>());
        let query = RuleQuery::<F::Params, F::Output>::bind(binder.parameter(&written))?;
        self.state = Some((query, <F::Params as RawRuleParam>::Whole::bind(binder)?));
        Ok(())
    }

    unsafe fn run(&mut self, world: &World, turn: u64, always: bool) -> Result<bool> {
        let words = world.entities.alive().pages().word_count();
        // SAFETY: the caller promises that the rule is bound to this world and that its claims are
        // held. Each page is run once, on this thread, and nothing else runs meanwhile.
        unsafe {
            self.lend_pass(world, turn, always, &mut |pass| {
                let words = (0..words).map(|word| (word, pass.pages(word)));
                (words.filter(|word| word.1 != 0)).for_each(|(word, pages)| pass.run(word, pages));
                true
            })
        }
    }

    fn as_rule(&mut self) -> Option<&mut dyn RuleSystem> {
        Some(self)
    }

    fn skip_run(&mut self, _: &World) {}

    fn apply(&mut self, world: &mut World) {
        if let Some(state) = &mut self.state {
            Params::<F::Params, F::Output>::apply(state, world);
        }
    }
}

impl<F: RuleFunction<M, Output: RuleOutput>, M> RuleSystem for Rule<F, M> {
    unsafe fn lend_pass(
        &mut self,
        world: &World,
        turn: u64,
        always: bool,
        borrower: &mut dyn FnMut(&dyn Pass) -> bool,
    ) -> Result<bool> {
        let state = self.state.as_mut().expect("a rule is bound before it runs");
        let has_changes = Params::<F::Params, F::Output>::begin(state, world);
        let mut outcome = Ok(());
        if !Params::<F::Params, F::Output>::REACTIVE || has_changes || always {
            // SAFETY: the caller promises that the rule, and so `state`, was last bound to this
            // world. Only `Pass::run` reaches values through the query, and the caller promises
            // that the other claims are held until this returns.
            let params = unsafe { Params::<F::Params, F::Output>::fetch(state, world) };
            outcome = params.and_then(|(query, mut whole)| {
                // A run that a panic cut short may have left some.
                self.sent.get_mut().parts.clear();
                let counts = borrower(&RulePass::<F, M> {
                    function: &self.function,
                    query,
                    shared: F::Params::share(&mut whole),
                    sent: &self.sent,
                });
                let (Sent { parts, spare }, mut failures) =
                    (self.sent.get_mut(), Failures::default());
                parts.retain(|_| counts);
                parts.sort_unstable_by_key(|part| part.0);
                for (_, mut part, failed) in parts.drain(..) {
                    F::Params::flush(&mut whole, &mut part);
                    spare.push(part);
                    failures.append(failed);
                }
                failures.into_result(world)
            });
        }
        Params::<F::Params, F::Output>::finish(state, world, turn);
        outcome.map(|()| true)
    }
}

struct RulePass<'w, 'r, F: RuleFunction<M, Output: RuleOutput>, M> {
    function: &'r F,
    query: RuleQuery<'w, F::Params, F::Output>,
    shared: <F::Params as RawRuleParam>::Shared<'w>,
    sent: &'r Lock<Sent<<F::Params as RawRuleParam>::Part>>,
}

impl<F: RuleFunction<M, Output: RuleOutput>, M> Pass for RulePass<'_, '_, F, M> {
    fn pages(&self, word: usize) -> u64 {
        self.query.pages_in(word)
    }

    unsafe fn run(&self, word: usize, pages: u64) {
        let sends = size_of::<<F::Params as RawRuleParam>::Part>() > 0;
        let spare = sends.then(|| self.sent.lock().spare.pop()).flatten();
        let (mut part, mut failures) = (spare.unwrap_or_default(), Failures::default());
        let (function, sent_to, failed) = (self.function, &mut part, &mut failures);
        // SAFETY: the caller promises that nothing else runs on these pages meanwhile.
        unsafe {
            self.query
                .for_each_in(word, pages, self.shared, move |item, shared| {
                    let (data, subject) =
                        F::Output::split::<<F::Params as RawRuleParam>::Data>(item);
                    let mut scratch = Default::default();
                    let params = F::Params::item(data, shared, sent_to, &mut scratch);
                    function.call(params).note(subject, failed);
                });
        }
        if sends || !failures.is_empty() {
            let first_page = word * 64 + pages.trailing_zeros() as usize;
            self.sent.lock().parts.push((first_page, part, failures));
        }
    }
}
