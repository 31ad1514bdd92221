//! The `RuleParam` trait, and all that a rule can take.

use crate::entity::Entity;
use crate::query::{Changed, Filter, Or, QueryData, ReadCopy, With, Without};
use crate::system::{
    CommandQueue, Commands, EventBuffer, EventWriter, ParamItem, Res, Rng, SystemParam,
};
use crate::world::declare::{Component, Readable, Resource};
use crate::world::event::Event;
use crate::world::storage::Mut;
use crate::world::tree::Tree;
use std::marker::PhantomData;

/// Something a *rule* can take: a system that is written for one entity, and runs for each entity
/// that matches.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Position(f32);
/// # #[component] struct Velocity(f32);
/// # #[component] struct Frozen;
/// # #[resource] struct Wind(f32);
/// fn drift(velocity: &mut Velocity, wind: Res<Wind>) {
///     velocity.0 += wind.0;
/// }
///
/// fn walk(position: &mut Position, velocity: &Velocity, _: Without<Frozen>) {
///     position.0 += velocity.0;
/// }
///
/// let mut world = World::new();
/// world.insert_resource(Wind(0.5));
/// let leaf = world.spawn((Position(1.0), Velocity(2.0)));
/// world.run((drift, walk))?;
/// assert_eq!(world.get::<Position>(leaf).unwrap().0, 3.5);
/// # Ok::<(), Error>(())
/// ```
///
/// | parameter | gives |
/// |---|---|
/// | `&T`, `&mut T`, [`Mut<T>`](Mut) | the entity's component, which it must have |
/// | an `Option` of one of those | the component, if it has it |
/// | [`Entity`] | the entity |
/// | [`With`], [`Without`], [`Changed`], [`Or`] | nothing: they choose the entities |
/// | [`Res`], `Option<Res>`, [`Tree`] | what all entities share, to read |
/// | [`Rng`] | a random stream of this entity's own, which is new in each run |
/// | [`EventWriter`] | a way to send events, which arrive in slot order |
/// | `&mut` [`CommandQueue`] | a way to spawn, despawn, insert and remove, in slot order |
/// | a tuple | each of its members |
///
/// At least one must be from the first four rows. A function of resources and events alone is an
/// ordinary system, and runs once.
///
/// As a rule cannot see another entity's components, the schedule takes a few pages at a time through
/// consecutive rules while they are in the cache, and spreads the pages over the world's threads. The
/// result is that of running each rule in turn on each entity in slot order. Effects outside the
/// world, such as printing or changing an atomic, have no set order. After a panic, later rules may
/// have run on some entities, though nothing that they or the panicking rule sent or queued counts.
///
/// A small component may be lent as a copy, so its address says nothing.
///
/// A rule may return a `Result`. An error does not keep it from the other entities, and the schedule
/// reports the first with its entity.
#[diagnostic::on_unimplemented(
    message = "a rule cannot take `{Self}`",
    note = "a function that takes an entity's components is a rule, which cannot see other entities or write what they share"
)]
pub trait RuleParam: RawRuleParam {
    /// The parameter, for one entity.
    type Item<'a>;
}

/// How a rule gets a [`RuleParam`]. It is not exported, so no other crate can implement it.
pub trait RawRuleParam {
    type Reach: Reach;
    /// Its share of the rule's query.
    type Data: QueryData;
    type Filter: Filter;
    /// What the rule takes for it from the world, once in each run.
    type Whole: SystemParam;
    /// What every thread has of that.
    type Shared<'w>: Copy + Sync;
    /// What the loop over some pages sends.
    type Part: Default + Send;
    /// What lasts for one entity's turn.
    type Scratch: Default;

    fn share<'w>(whole: &mut ParamItem<'w, Self::Whole>) -> Self::Shared<'w>;

    fn item<'a, 'd: 'a, 'w: 'a>(
        data: <Self::Data as QueryData>::Item<'d>,
        shared: Self::Shared<'w>,
        part: &'a mut Self::Part,
        scratch: &'a mut Self::Scratch,
    ) -> <Self as RuleParam>::Item<'a>
    where
        Self: RuleParam;

    /// Passes on what a part holds, which leaves it empty.
    #[inline(always)]
    fn flush(_whole: &mut ParamItem<'_, Self::Whole>, _part: &mut Self::Part) {}
}

/// Whether a parameter is an entity's own, as a type, so that a bound can ask if any is.
pub trait Reach {
    type Or<Other: Reach>: Reach;
}

pub struct PerEntity;
pub struct WholeWorld;

impl Reach for PerEntity {
    type Or<Other: Reach> = PerEntity;
}

impl Reach for WholeWorld {
    type Or<Other: Reach> = Other;
}

/// Implements both traits for one type. The two closures are the bodies of `share` and `item`.
macro_rules! rule_param {
    (
        [$($bounds:tt)*] $Type:ty => $Item:ty $(, where $Bounded:ty: $Bound:path)?;
        reach: $Reach:ty, data: $Data:ty, filter: $Filter:ty, whole: $Whole:ty, shared: $Shared:ty,
        part: $Part:ty, scratch: $Scratch:ty;
        |$whole:pat_param| $share:expr;
        |$data:pat_param, $shared:pat_param, $part:pat_param, $scratch:pat_param| $item:expr;
        $($flush:item)?
    ) => {
        impl<$($bounds)*> RuleParam for $Type $(where $Bounded: $Bound)? {
            type Item<'a> = $Item;
        }

        impl<$($bounds)*> RawRuleParam for $Type $(where $Bounded: $Bound)? {
            type Reach = $Reach;
            type Data = $Data;
            type Filter = $Filter;
            type Whole = $Whole;
            type Shared<'w> = $Shared;
            type Part = $Part;
            type Scratch = $Scratch;

            #[inline(always)]
            fn share<'w>($whole: &mut ParamItem<'w, Self::Whole>) -> Self::Shared<'w> {
                $share
            }

            #[inline(always)]
            fn item<'a, 'd: 'a, 'w: 'a>(
                $data: <Self::Data as QueryData>::Item<'d>,
                $shared: Self::Shared<'w>,
                $part: &'a mut Self::Part,
                $scratch: &'a mut Self::Scratch,
            ) -> <Self as RuleParam>::Item<'a> {
                $item
            }

            $($flush)?
        }
    };
}

macro_rules! data_params {
    ($([$($bounds:tt)*] $Type:ty => $Item:ty;)*) => {$(
        rule_param! {
            [$($bounds)*] $Type => $Item;
            reach: PerEntity, data: Self, filter: (), whole: (), shared: (), part: (), scratch: ();
            |_| {};
            |data, _, _, _| data;
        }
    )*};
}

data_params! {
    [] Entity => Entity;
    [T: Component] &mut T => &'a mut T;
    [T: Component] Mut<'_, T> => Mut<'a, T>;
    [T: Readable] Option<&T> => Option<&'a T>;
    [T: Component] Option<&mut T> => Option<&'a mut T>;
    [T: Component] Option<Mut<'_, T>> => Option<Mut<'a, T>>;
}

rule_param! {
    [T: Readable] &T => &'a T;
    reach: PerEntity, data: Self, filter: (), whole: (), shared: (), part: (), scratch: ReadCopy;
    |_| {};
    |value, _, _, copy| copy.of(value);
}

macro_rules! filter_params {
    ($($Filter:ident)*) => {$(
        rule_param! {
            [T] $Filter<T> => Self, where $Filter<T>: Filter;
            reach: PerEntity, data: (), filter: Self, whole: (), shared: (), part: (), scratch: ();
            |_| {};
            |_, _, _, _| $Filter(PhantomData);
        }
    )*};
}

filter_params!(With Without Changed Or);

rule_param! {
    [T: Resource] Res<'_, T> => Res<'a, T>;
    reach: WholeWorld, data: (), filter: (), whole: Self, shared: &'w T, part: (), scratch: ();
    |resource| resource.0;
    |_, resource, _, _| Res(resource);
}

rule_param! {
    [T: Resource] Option<Res<'_, T>> => Option<Res<'a, T>>;
    reach: WholeWorld, data: (), filter: (), whole: Self, shared: Option<&'w T>, part: (), scratch: ();
    |resource| resource.as_ref().map(|resource| resource.0);
    |_, resource, _, _| resource.map(Res);
}

rule_param! {
    [] Tree<'_> => Tree<'a>;
    reach: WholeWorld, data: (), filter: (), whole: Self, shared: Tree<'w>, part: (), scratch: ();
    |tree| *tree;
    |_, tree, _, _| tree;
}

// The rule's own stream gives one number in each run, which seeds every entity's.
rule_param! {
    [] Rng<'_> => Rng<'a>;
    reach: WholeWorld, data: Entity, filter: (), whole: Self, shared: u64, part: (), scratch: u64;
    |rng| rng.u64();
    |entity, seed, _, drawn| Rng::of_entity(seed, entity, drawn);
}

rule_param! {
    [E: Event] EventWriter<'_, E> => EventWriter<'a, E>;
    reach: WholeWorld, data: (), filter: (), whole: Self, shared: (), part: EventBuffer<E>, scratch: ();
    |_| {};
    |_, _, buffer, _| EventWriter(buffer);
    fn flush(writer: &mut ParamItem<'_, Self::Whole>, part: &mut EventBuffer<E>) {
        writer.0.append(part);
    }
}

rule_param! {
    [] &mut CommandQueue => &'a mut CommandQueue;
    reach: WholeWorld, data: (), filter: (), whole: Commands<'static>, shared: (), part: CommandQueue, scratch: ();
    |_| {};
    |_, _, queue, _| queue;
    fn flush(commands: &mut ParamItem<'_, Self::Whole>, part: &mut CommandQueue) {
        CommandQueue::append(commands, part);
    }
}

macro_rules! reach_of {
    () => { WholeWorld };
    ($First:ident $($Rest:ident)*) => { <$First::Reach as Reach>::Or<reach_of!($($Rest)*)> };
}

macro_rules! tuple_params {
    () => {};
    ($($P:ident $n:tt),+) => {
        rule_param! {
            [$($P: RuleParam),*] ($($P,)*) => ($($P::Item<'a>,)*);
            reach: reach_of!($($P)*), data: ($($P::Data,)*), filter: ($($P::Filter,)*),
            whole: ($($P::Whole,)*), shared: ($($P::Shared<'w>,)*), part: ($($P::Part,)*),
            scratch: ($($P::Scratch,)*);
            |whole| ($($P::share(&mut whole.$n),)*);
            |data, shared, part, scratch| {
                ($($P::item(data.$n, shared.$n, &mut part.$n, &mut scratch.$n),)*)
            };
            #[inline(always)]
            fn flush(whole: &mut ParamItem<'_, Self::Whole>, part: &mut Self::Part) {
                $($P::flush(&mut whole.$n, &mut part.$n);)*
            }
        }
    };
}

crate::tuples::for_each_tuple!(tuple_params);
