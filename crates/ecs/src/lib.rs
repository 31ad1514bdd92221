//! A fast, deterministic entity-component-system library whose world is plain data.
//!
//! Entities are rows, components are columns, and systems are functions over the columns. Adding or
//! removing a component never moves an entity, and a schedule gives the same result on any number
//! of threads.
//!
//! ```
//! use quadrille_ecs::prelude::*;
//!
//! #[component] struct Position(f32);
//! #[component] struct Velocity(f32);
//! #[component] struct Frozen;
//!
//! // A rule: it runs for each entity that matches, on as many cores as pay.
//! fn walk(position: &mut Position, velocity: &Velocity, _: Without<Frozen>) {
//!     position.0 += velocity.0;
//! }
//!
//! let mut world = World::new();
//! let runner = world.spawn((Position(0.0), Velocity(3.0)));
//! let mut schedule = Schedule::new();
//! schedule.add(walk)?;
//! schedule.run(&mut world)?;
//! assert_eq!(world.get::<Position>(runner).unwrap().0, 3.0);
//! # Ok::<(), Error>(())
//! ```

// The attributes name this crate, also when they are used inside it.
extern crate self as quadrille_ecs;

// Each group depends only on those before it.
mod bits;
mod cpu;
mod error;
mod lock;
mod namespace;
mod panics;
mod threads;
mod tuples;
mod type_table;

mod entity;

pub mod value;

pub mod schema;

mod world;

mod system;

mod query;

mod reaction;
mod relation;
mod rule;
mod state;

mod schedule;

pub mod prelude;

pub use entity::Entity;
pub use error::{Error, Result};
pub use query::{
    Changed, EntitySlice, Filter, Iter, MembershipFilter, Or, Others, Query, QueryData,
    ReadOnlyData, With, Without,
};
pub use reaction::{Entered, Index, Indexed, Left, Removed};
pub use relation::{Relation, Relations, Sources, Targets};
pub use rule::RuleParam;
pub use schedule::{IntoSystems, Schedule, SystemInfo, SystemRef, Systems};
/// For `#[serde(with = "…")]` and `manual_serde` in a game that does not depend on serde.
pub use serde;
pub use state::{During, State, States};
pub use system::{
    CommandQueue, Commands, Condition, Either, EventBuffer, EventReader, EventWriter, Local,
    Outputs, ParamGroup, Res, ResMut, Rng, SystemOutput, SystemParam, Uniform, Workers,
};
pub use world::bundle::Bundle;
pub use world::column::Column;
pub use world::declare::{Component, Data, Map, Readable, Resource, Set, Transient};
pub use world::event::{Event, LoggedEvent};
pub use world::save::{Difference, Save};
pub use world::snapshot::Snapshot;
pub use world::storage::{Mut, Storage};
pub use world::tree::{Children, Name, Parent, Tree};
pub use world::{SpawnBatch, World, reflect};

/// It derives `Clone`, `Debug` and serde's traits, unless a `#[derive]` below it does, and serde's
/// attributes work. A type with no size is a tag, and costs one bit an entity.
///
/// | option | meaning |
/// |---|---|
/// | `name = "…"` | its name in levels and saves, in place of the type's in snake_case; the crate's [`namespace!`] goes before either |
/// | `transient` | presentation or a cache: never saved, and nothing is derived |
/// | `storage = …` | `slots` (the default), `packed`, `map`, or a [`Storage`] of your own |
/// | `requires(A, B)` | inserting it adds their defaults, and they cannot be removed from under it |
/// | `excludes(C)` | inserting either removes the other |
/// | `group = "…"` | inserting it removes the others of that group |
/// | `unique` | inserting it removes it from its last holder |
/// | `index` | an [`Index`] finds entities by its value; derives `Eq` and `Hash` |
/// | `version = N` | its version in saves; 1 by default |
/// | `migrate = function` | a `fn(from: u32, &mut Value) -> Result` that rewrites a [value](value::Value) of an older version, wherever it sits in a save |
/// | `renamed_from = "…"` | a name that it has in older saves; may be repeated |
/// | `manual_serde` | you implement `Serialize` and `Deserialize` |
///
/// When a constraint removes a component, those that require it go too.
///
/// It also gives the type a [`schema`], from which tools learn its fields and doc comments.
/// `#[schema(…)]` on the type or on a field adds hints. Loading ignores them. On an option, a list
/// or a vector, the first three apply to each item.
///
/// | hint | meaning |
/// |---|---|
/// | `range = 0.0..=1.0` or `range = 1..` | the numbers that make sense; the editor keeps to them |
/// | `angle` | it is in radians; the editor shows degrees |
/// | `asset = "image"` | the kind of file that the path names |
/// | `initial = expression` | what the editor and the console start a new one with |
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// #[component]
/// #[derive(Default)]
/// struct Velocity(f32);
///
/// #[component(requires(Velocity), group = "steering", unique)]
/// struct PlayerSteering;
///
/// #[component(group = "steering")]
/// struct AiSteering;
///
/// let mut world = World::new();
/// let striker = world.spawn(AiSteering);
/// world.insert(striker, PlayerSteering)?;
/// assert!(world.has::<Velocity>(striker) && !world.has::<AiSteering>(striker));
/// # Ok::<(), Error>(())
/// ```
pub use quadrille_macros::component;

/// It derives as [`#[component]`](macro@component) does, and takes its `name`, `transient`,
/// `version`, `migrate`, `renamed_from` and `manual_serde`.
///
/// | option | meaning |
/// |---|---|
/// | `read_only` | no system can take it as `ResMut`, so [`Commands::read_only_resource`] can read it; it changes only through `&mut World` |
pub use quadrille_macros::resource;

/// It derives as [`#[component]`](macro@component) does, and takes its `name`, `transient`,
/// `version`, `migrate`, `renamed_from` and `manual_serde`. [`EventWriter`] has an example.
///
/// | option | meaning |
/// |---|---|
/// | `key = field` or `key = (a, b)`, with `merge = function` | a reader gets one event for each key: the first, after `function(&mut first, &later)` for each later one |
/// | `shown_by = field` or `shown_by = (a, b)` | when a tick is run again, presentation takes an event for one that it has had if these fields are equal; by default all must be |
/// | `limit = N` | how many unread events wait from one run to the next; 1,048,576 by default |
pub use quadrille_macros::event;

/// It derives as [`#[component]`](macro@component) does, and takes its `name`, `version`,
/// `migrate`, `renamed_from` and `manual_serde`. [`Relations`] has an example.
///
/// | option | meaning |
/// |---|---|
/// | `many` | a source may have many targets; without it, one. A target may always have many sources |
/// | `on_target_death = …` | `unlink` (the default), or `despawn` the source too |
pub use quadrille_macros::relation;

/// It derives as [`#[component]`](macro@component) does, and also `Eq`. [`States`] has an example.
pub use quadrille_macros::state;

/// It derives as [`#[component]`](macro@component) does, and takes its `version`, `migrate`,
/// `renamed_from` and `manual_serde`. A save has its version under its `name`, which it also takes.
pub use quadrille_macros::data;

/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Health(u32);
/// #[derive(SystemParam)]
/// struct Wounds<'w> {
///     health: Query<'w, &'static mut Health>,
///     rng: Rng<'w>,
/// }
///
/// fn poison(Wounds { mut health, mut rng }: Wounds) {
///     health.for_each(|health| health.0 = health.0.saturating_sub(rng.range(1..=6)));
/// }
/// # World::new().run(poison).unwrap();
/// ```
pub use quadrille_macros::SystemParam;

/// What the attributes expand to. It is not part of the API, and changes without notice.
#[doc(hidden)]
pub mod __private {
    pub use crate::namespace::{__QUADRILLE_NAMESPACE, QualifiedName, is_crate_root, is_namespace};
    pub use crate::schema::probe::*;
    pub use crate::value::history::{HasTypeHistory, TypeHistory, TypeVersion};
    pub use crate::value::migration::{is_due, marked, migrated, needs_mark};
    pub use crate::world::constraints::{Constraints, Requirement, exclusion};
    pub use crate::world::event::{Coalesce, coalesce};
    pub use crate::world::reflect::codec::Declaration;
    pub use crate::world::reflect::names::generic_name;
    pub use crate::world::reflect::registry::Registration;
    pub use crate::world::reflect::types::Description;
    pub use crate::world::storage::{CopyFields, MapStorage, StorageChoice};
    pub use {inventory, serde};

    /// `<Probe<T>>::IS_COPY` finds the inherent constant if `T` is `Copy`, and else the trait's.
    pub struct Probe<T: ?Sized>(std::marker::PhantomData<T>);

    impl<T: Copy> Probe<T> {
        pub const IS_COPY: bool = true;
    }

    pub trait NotCopy {
        const IS_COPY: bool = false;
    }

    impl<T: ?Sized> NotCopy for Probe<T> {}

    pub const fn can_be_saved<T: crate::Data>() {}
}
