//! The `SystemParam` trait, and the parameters that are made of others: tuples, groups and
//! `Either`.
#![allow(unsafe_code)]

use super::{Binder, Claims};
use crate::error::Result;
use crate::world::World;

/// Something a system can take. Group several in a struct with
/// [`#[derive(SystemParam)]`](macro@crate::SystemParam).
#[diagnostic::on_unimplemented(
    message = "a system cannot take `{Self}`",
    note = "a component comes through `Query<&T>`, a resource through `Res<T>` or `ResMut<T>`",
    note = "`&mut World` must be a system's only parameter"
)]
pub trait SystemParam: RawParam {
    /// The parameter, borrowing a world for `'w`.
    type Item<'w>;
}

pub type ParamItem<'w, P> = <P as SystemParam>::Item<'w>;

/// How a schedule runs a [`SystemParam`]. It is not exported, so no other crate can implement it.
pub trait RawParam {
    type State: Send + 'static;
    /// Whether it reports changes, so that a system is skipped while its parameters have none to
    /// report.
    const REACTIVE: bool = false;

    fn declare(claims: &mut Claims);

    fn bind(binder: &mut Binder) -> Result<Self::State>;

    /// Collects changes and events before a run, and tells whether there are any.
    #[inline(always)]
    fn begin(_state: &mut Self::State, _world: &World) -> bool {
        false
    }

    /// # Safety
    /// The state was bound to this world, and the declared claims are held for `'w`.
    unsafe fn fetch<'w>(
        state: &'w mut Self::State,
        world: &'w World,
    ) -> Result<ParamItem<'w, Self>>
    where
        Self: SystemParam;

    /// Follows a run, with the claims still held. `turn` grows in system order.
    #[inline(always)]
    fn finish(_state: &mut Self::State, _world: &World, _turn: u64) {}

    /// Called in place of a run while the system is switched off or out of its state.
    fn skip_run(_state: &mut Self::State, _world: &World) {}

    /// Follows a run of a system that claims commands, once no other system runs.
    fn apply(_state: &mut Self::State, _world: &mut World) {}
}

/// The methods of [`RawParam`] that hand over to `$Inner`.
macro_rules! runs_as {
    ($Inner:ty) => {
        type State = <$Inner as RawParam>::State;
        const REACTIVE: bool = <$Inner>::REACTIVE;

        fn bind(binder: &mut Binder) -> Result<Self::State> {
            <$Inner>::bind(binder)
        }

        #[inline(always)]
        fn begin(state: &mut Self::State, world: &World) -> bool {
            <$Inner>::begin(state, world)
        }

        #[inline(always)]
        fn finish(state: &mut Self::State, world: &World, turn: u64) {
            <$Inner>::finish(state, world, turn);
        }

        fn skip_run(state: &mut Self::State, world: &World) {
            <$Inner>::skip_run(state, world);
        }

        fn apply(state: &mut Self::State, world: &mut World) {
            <$Inner>::apply(state, world);
        }
    };
}

macro_rules! tuple_param {
    ($($P:ident $n:tt),*) => {
        impl<$($P: SystemParam),*> SystemParam for ($($P,)*) {
            type Item<'w> = ($($P::Item<'w>,)*);
        }

        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($P: SystemParam),*> RawParam for ($($P,)*) {
            type State = ($($P::State,)*);
            const REACTIVE: bool = false $(|| $P::REACTIVE)*;

            fn declare(claims: &mut Claims) {
                $($P::declare(claims);)*
            }

            fn bind(binder: &mut Binder) -> Result<Self::State> {
                Ok(($($P::bind(binder.parameter(std::any::type_name::<$P>()))?,)*))
            }

            #[inline(always)]
            fn begin(state: &mut Self::State, world: &World) -> bool {
                false $(| $P::begin(&mut state.$n, world))*
            }

            #[inline(always)]
            unsafe fn fetch<'w>(state: &'w mut Self::State, world: &'w World) -> Result<ParamItem<'w, Self>> {
                // SAFETY: each member's state was bound with the tuple's. The caller holds the
                // tuple's claims, which are the members', and the schedule has refused members that
                // conflict.
                Ok(unsafe { ($($P::fetch(&mut state.$n, world)?,)*) })
            }

            #[inline(always)]
            fn finish(state: &mut Self::State, world: &World, turn: u64) {
                $($P::finish(&mut state.$n, world, turn);)*
            }

            fn skip_run(state: &mut Self::State, world: &World) {
                $($P::skip_run(&mut state.$n, world);)*
            }

            fn apply(state: &mut Self::State, world: &mut World) {
                $($P::apply(&mut state.$n, world);)*
            }
        }
    };
}

crate::tuples::for_each_tuple!(tuple_param);

/// A system parameter that is built from others. `#[derive(SystemParam)]` implements it. Implement
/// it by hand for a struct that also has fields which are not parameters.
///
/// ```
/// # use quadrille_ecs::{ParamGroup, prelude::*};
/// #[resource] struct Score(u32);
/// struct Doubled(u32);
///
/// impl ParamGroup for Doubled {
///     type Fields = Res<'static, Score>;
///     type Group<'w> = Doubled;
///
///     fn group<'w>(score: <Self::Fields as SystemParam>::Item<'w>) -> Self::Group<'w> {
///         Doubled(score.0 * 2)
///     }
/// }
///
/// let mut world = World::new();
/// world.insert_resource(Score(4));
/// world.run(|doubled: Doubled| assert_eq!(doubled.0, 8))?;
/// # Ok::<(), Error>(())
/// ```
pub trait ParamGroup {
    /// The parameter, or tuple of them, that it is built from, with `'static` for each lifetime.
    type Fields: SystemParam;
    /// The struct, with the lifetime `'w`.
    type Group<'w>;

    /// Builds the struct.
    fn group<'w>(fields: <Self::Fields as SystemParam>::Item<'w>) -> Self::Group<'w>;
}

#[diagnostic::do_not_recommend]
impl<G: ParamGroup> SystemParam for G {
    type Item<'w> = G::Group<'w>;
}

#[diagnostic::do_not_recommend]
impl<G: ParamGroup> RawParam for G {
    runs_as!(G::Fields);

    fn declare(claims: &mut Claims) {
        claims.group(G::Fields::declare);
    }

    #[inline(always)]
    unsafe fn fetch<'w>(
        state: &'w mut Self::State,
        world: &'w World,
    ) -> Result<ParamItem<'w, Self>> {
        // SAFETY: a group's state and claims are those of its fields. The caller promises that the
        // state is bound to this world and that the claims are held.
        unsafe { G::Fields::fetch(state, world) }.map(G::group)
    }
}

/// Two parameters that conflict, to use one at a time. Nest it for more.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Height(f32);
/// # #[component] struct Leader;
/// fn follow(mut both: Either<Query<&Height, With<Leader>>, Query<&mut Height>>) -> Result {
///     let lead = both.first().single()?.0;
///     both.second().for_each(|height| height.0 = lead);
///     Ok(())
/// }
/// ```
pub struct Either<'w, A: SystemParam, B: SystemParam> {
    state: &'w mut (A::State, B::State),
    world: &'w World,
}

const FETCHED_BEFORE: &str = "it was fetched when the system began, and the world has not changed";

impl<A: SystemParam, B: SystemParam> Either<'_, A, B> {
    /// Borrows the first parameter.
    pub fn first(&mut self) -> A::Item<'_> {
        // SAFETY: `Either::fetch` was promised that both states are bound to this world and both
        // parameters' claims are held. `&mut self` ends any borrow of the second parameter.
        unsafe { A::fetch(&mut self.state.0, self.world) }.expect(FETCHED_BEFORE)
    }

    /// Borrows the second parameter.
    pub fn second(&mut self) -> B::Item<'_> {
        // SAFETY: `Either::fetch` was promised that both states are bound to this world and both
        // parameters' claims are held. `&mut self` ends any borrow of the first parameter.
        unsafe { B::fetch(&mut self.state.1, self.world) }.expect(FETCHED_BEFORE)
    }
}

impl<A: SystemParam, B: SystemParam> SystemParam for Either<'_, A, B> {
    type Item<'w> = Either<'w, A, B>;
}

impl<A: SystemParam, B: SystemParam> RawParam for Either<'_, A, B> {
    runs_as!((A, B));

    fn declare(claims: &mut Claims) {
        claims.either(A::declare, B::declare);
    }

    unsafe fn fetch<'w>(
        state: &'w mut Self::State,
        world: &'w World,
    ) -> Result<ParamItem<'w, Self>> {
        // SAFETY: the caller promises that both states are bound to this world and both parameters'
        // claims are held. The first item is dropped before the second is fetched.
        unsafe {
            A::fetch(&mut state.0, world)?;
            B::fetch(&mut state.1, world)?;
        }
        Ok(Either { state, world })
    }
}
