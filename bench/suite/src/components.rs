//! The components of the workloads, and the macros that declare them inside an adapter.
//!
//! Each library wants its own attributes on a component, so each gets its own types of the same
//! shapes. The adapter supplies a macro `component!`, which is called as
//! `component!(CLASS [GENERICS] TYPE; ITEM)` with one of these classes:
//!
//! - `hot`: read or written in most passes, and kept for life;
//! - `cold`: kept for life;
//! - `optional`: data that few hold, or that comes and goes;
//! - `tag`: no data.

use crate::library::{Ecs, Read, Spawn};
use std::ops::DerefMut;

/// A component that wraps a `Raw`.
pub trait Value<Raw>: Copy + From<Raw> + DerefMut<Target = Raw> + 'static {}
impl<Raw, T: Copy + From<Raw> + DerefMut<Target = Raw> + 'static> Value<Raw> for T {}

/// A library's world and one choice of storage for the components. [`mode!`](crate::mode) makes one.
pub trait Mode: Sized + 'static {
    /// The adapter.
    type World: Spawn<Body<Self>>
        + Read<Self::Pos>
        + Read<Self::Vel>
        + Read<Self::Health>
        + Read<Self::Mat>;
    /// A position.
    type Pos: Value<[f32; 2]>;
    /// A velocity.
    type Vel: Value<[f32; 2]>;
    /// A number to read and write by handle.
    type Health: Value<f32>;
    /// A matrix, which makes an entity costly to move.
    type Mat: Value<[f32; 16]>;
    /// A child's offset from its parent.
    type Offset: Value<[f32; 2]>;
    /// The 8 bytes that are added and removed.
    type Extra: Value<[f32; 2]>;
    /// A kilobyte.
    type Big: Value<[[u64; 32]; 4]>;
    /// A tag.
    type Tag: Default;
}

/// The components of an ordinary entity.
pub type Body<M> = (
    <M as Mode>::Pos,
    <M as Mode>::Vel,
    <M as Mode>::Health,
    <M as Mode>::Mat,
);

pub(crate) type Handle<M> = <<M as Mode>::World as Ecs>::Entity;

/// The 8 markers and 20 kinds, chosen by number. [`kinds!`](crate::kinds) implements it.
pub trait Kinds: Mode {
    /// Registers the markers and the kinds.
    fn register_kinds(_world: &mut Self::World) {}

    /// Gives a marker to each of `entities`.
    fn mark(world: &mut Self::World, marker: usize, entities: &[Handle<Self>]);

    /// Spawns a body together with the component of its kind.
    fn spawn_kind(world: &mut Self::World, kind: usize, body: Body<Self>);

    /// Spawns an empty entity, then inserts those same components one by one.
    fn build_kind(world: &mut Self::World, kind: usize, body: Body<Self>) {
        Self::spawn_kind(world, kind, body);
    }
}

/// 500 more component types, chosen by number. [`wide!`](crate::wide) implements it.
pub trait WideTypes: Mode {
    /// Registers one of the types.
    fn register_wide(world: &mut Self::World, index: usize);

    /// Gives one of the types to each of `entities`.
    fn insert_wide(world: &mut Self::World, index: usize, entities: &[Handle<Self>]);

    /// Adds a pass for each of the first 200 types, which adds its value to the holders' health.
    fn add_tiny_queries(world: &mut Self::World);
}

/// Declares one component through the adapter's `component!`.
#[macro_export]
macro_rules! declare {
    (tag $name:ident) => {
        component!(tag [] $name; #[derive(Clone, Copy, Debug, Default)] pub struct $name;);
    };
    ($class:ident $name:ident $(<$n:ident>)? ($raw:ty)) => {
        component!($class [$(const $n: usize)?] $name$(<$n>)?;
            #[derive(Clone, Copy, Debug, Default, PartialEq)]
            pub struct $name$(<const $n: usize>)?($raw);
        );

        impl$(<const $n: usize>)? From<$raw> for $name$(<$n>)? {
            #[inline(always)]
            fn from(raw: $raw) -> Self {
                Self(raw)
            }
        }

        impl$(<const $n: usize>)? std::ops::Deref for $name$(<$n>)? {
            type Target = $raw;

            #[inline(always)]
            fn deref(&self) -> &$raw {
                &self.0
            }
        }

        impl$(<const $n: usize>)? std::ops::DerefMut for $name$(<$n>)? {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut $raw {
                &mut self.0
            }
        }
    };
}

/// Declares the components that a [`Mode`] names.
#[macro_export]
macro_rules! components {
    () => {
        $crate::declare!(hot Pos([f32; 2]));
        $crate::declare!(hot Vel([f32; 2]));
        $crate::declare!(cold Health(f32));
        $crate::declare!(cold Mat([f32; 16]));
        $crate::declare!(cold Offset([f32; 2]));
        $crate::optional_components!();
    };
}

/// The part of [`components!`] that few entities hold, for a mode that stores only that differently.
#[macro_export]
macro_rules! optional_components {
    () => {
        $crate::declare!(optional Extra([f32; 2]));
        $crate::declare!(optional Big([[u64; 32]; 4]));
        $crate::declare!(tag Tag);
    };
}

/// Declares a [`Mode`] of an adapter and the components in scope.
#[macro_export]
macro_rules! mode {
    ($mode:ident, $world:ty) => {
        pub struct $mode;

        impl $crate::Mode for $mode {
            type World = $world;
            type Pos = Pos;
            type Vel = Vel;
            type Health = Health;
            type Mat = Mat;
            type Offset = Offset;
            type Extra = Extra;
            type Big = Big;
            type Tag = Tag;
        }
    };
}

/// Declares the markers and kinds, and implements [`Kinds`] for a mode.
#[macro_export]
macro_rules! kinds {
    ($mode:ident, $world:ty) => {
        $crate::seq!(N in 0..8 { $crate::declare!(tag Marker~N); });
        $crate::seq!(N in 0..20 { $crate::declare!(optional Kind~N(f32)); });

        impl $crate::Kinds for $mode {
            fn register_kinds(world: &mut $world) {
                $crate::seq!(N in 0..8 { $crate::library::Register::<Marker~N>::register(world); });
                $crate::seq!(N in 0..20 { $crate::library::Register::<Kind~N>::register(world); });
            }

            fn mark(world: &mut $world, marker: usize, entities: &[<$world as $crate::library::Ecs>::Entity]) {
                $crate::seq!(N in 0..8 {
                    match marker {
                        #(N => $crate::library::Insert::insert(world, entities, Marker~N),)*
                        _ => unreachable!("there are 8 markers"),
                    }
                })
            }

            fn spawn_kind(world: &mut $world, kind: usize, (pos, vel, health, mat): $crate::Body<Self>) {
                use $crate::library::Spawn;
                $crate::seq!(N in 0..20 {
                    match kind {
                        #(N => world.spawn(std::iter::once((pos, vel, health, mat, Kind~N(1.0))), drop),)*
                        _ => unreachable!("there are 20 kinds"),
                    }
                })
            }

            fn build_kind(world: &mut $world, kind: usize, (pos, vel, health, mat): $crate::Body<Self>) {
                use $crate::library::{Insert, SpawnEmpty};
                let entity = &[world.spawn_empty()];
                world.insert(entity, pos);
                world.insert(entity, vel);
                world.insert(entity, health);
                world.insert(entity, mat);
                $crate::seq!(N in 0..20 {
                    match kind {
                        #(N => world.insert(entity, Kind~N(1.0)),)*
                        _ => unreachable!("there are 20 kinds"),
                    }
                })
            }
        }
    };
}

/// Without the feature `wide`, declares nothing.
#[cfg(not(feature = "wide"))]
#[macro_export]
macro_rules! wide {
    ($mode:ident, $world:ty) => {};
}

/// Declares the 500 types, and implements [`WideTypes`] for a mode.
#[cfg(feature = "wide")]
#[macro_export]
macro_rules! wide {
    ($mode:ident, $world:ty) => {
        $crate::declare!(optional Wide<N>(f32));

        impl $crate::WideTypes for $mode {
            fn register_wide(world: &mut $world, index: usize) {
                fn register<const N: usize>(world: &mut $world) {
                    $crate::library::Register::<Wide<N>>::register(world);
                }
                $crate::seq!(N in 0..500 { [#(register::<N>,)*][index](world) })
            }

            fn insert_wide(world: &mut $world, index: usize, entities: &[<$world as $crate::library::Ecs>::Entity]) {
                fn insert<const N: usize>(world: &mut $world, entities: &[<$world as $crate::library::Ecs>::Entity]) {
                    $crate::library::Insert::insert(world, entities, Wide::<N>::from(N as f32));
                }
                $crate::seq!(N in 0..500 { [#(insert::<N>,)*][index](world, entities) })
            }

            fn add_tiny_queries(world: &mut $world) {
                fn add<const N: usize>(world: &mut $world) {
                    $crate::library::Join::join(world, |health: &mut Health, wide: &Wide<N>| **health += **wide);
                }
                $crate::seq!(N in 0..200 { [#(add::<N>,)*].iter().for_each(|add| add(world)) })
            }
        }
    };
}

/// Calls a macro with `Type index` pairs for each size of tuple that the workloads spawn.
#[macro_export]
macro_rules! tuples {
    ($each:ident) => {
        $each!(A 0, B 1, C 2, D 3);
        $each!(A 0, B 1, C 2, D 3, E 4);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
        $each!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
    };
}
