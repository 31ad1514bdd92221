//! What a workload may ask of a library: one small trait for each ability.
//!
//! Calls take slices of entities, so that an adapter can look a column up once or use a batch call.

/// A library's world, with the passes that were added to it.
pub trait Ecs: 'static {
    /// The library's handle.
    type Entity: Copy;

    /// Despawns each of `entities`.
    fn despawn(&mut self, entities: &[Self::Entity]);

    /// Despawns with one call to the library for each entity. An adapter whose `despawn` is a
    /// batch call overrides this.
    fn despawn_each(&mut self, entities: &[Self::Entity]) {
        self.despawn(entities);
    }

    /// Runs the passes once, in the order they were added.
    fn run(&mut self);

    /// Called outside the timer when a world is built, for a library that can tidy its layout.
    fn settle(&mut self) {}
}

/// Making a type known.
pub trait Register<T>: Ecs {
    /// Called once, before the first use of `T`.
    fn register(&mut self) {}
}

/// Spawning from a tuple of components.
pub trait Spawn<B>: Ecs {
    /// Spawns with one call to the library for each entity.
    fn spawn(&mut self, bundles: impl Iterator<Item = B>, spawned: impl FnMut(Self::Entity));

    /// Spawns by the library's batch call.
    fn spawn_batch(&mut self, bundles: impl Batch<B>, spawned: impl FnMut(Self::Entity));
}

/// Bundles whose number is known.
pub trait Batch<B>: ExactSizeIterator<Item = B> + 'static {}
impl<B, I: ExactSizeIterator<Item = B> + 'static> Batch<B> for I {}

/// Spawning with no components.
pub trait SpawnEmpty: Ecs {
    /// Spawns one empty entity.
    fn spawn_empty(&mut self) -> Self::Entity;
}

/// Adding and removing a component or a tag.
pub trait Insert<T>: Register<T> {
    /// Gives `value` to each of `entities`, none of which has one.
    fn insert(&mut self, entities: &[Self::Entity], value: T);

    /// Takes `T` from each of `entities`.
    fn remove(&mut self, entities: &[Self::Entity]);

    /// The number of holders. Never timed.
    fn count(&mut self) -> usize;
}

/// Reading a component.
pub trait Read<T>: Register<T> {
    /// Visits the value of each of `entities`, in that order.
    fn get(&mut self, entities: &[Self::Entity], visit: impl FnMut(&T));

    /// Visits every value, in any order. Never timed.
    fn each(&mut self, visit: impl FnMut(&T));
}

/// A function that a system may hold and threads may share.
pub trait Shared: Copy + Send + Sync + 'static {}
impl<F: Copy + Send + Sync + 'static> Shared for F {}

/// Passes that write `W` and read `R`.
pub trait Join<W, R>: Ecs {
    /// Adds a pass over the holders of both, in the library's fastest form.
    fn join(&mut self, rule: impl Fn(&mut W, &R) + Shared);
}

/// [`Join`] through the library's iterator.
pub trait ForLoop<W, R>: Ecs {
    /// Adds a pass written as a `for` loop with one turn for each entity.
    fn for_loop(&mut self, rule: impl Fn(&mut W, &R) + Shared);
}

/// Passes that write `W` and read `A` and `B`.
pub trait Join3<W, A, B>: Ecs {
    /// Adds a pass over the holders of all three.
    fn join3(&mut self, rule: impl Fn(&mut W, &A, &B) + Shared);
}

/// [`Join`] narrowed by the tag `T`.
pub trait Filter<W, R, T>: Ecs {
    /// Adds a pass over the entities that have the tag.
    fn with(&mut self, rule: impl Fn(&mut W, &R) + Shared);

    /// Adds a pass over the entities that lack the tag.
    fn without(&mut self, rule: impl Fn(&mut W, &R) + Shared);
}

/// A world that runs frames.
pub trait Threads: Ecs {
    /// Called once, before any rule is added. With one thread, a rule is the library's plain loop.
    fn set_threads(&mut self, threads: usize);
}

/// [`Join`] as a pass of a frame, which the library may spread over its threads or run beside
/// another pass, as long as the result is that of running them in order.
///
/// The name is for a library in another language, which has its own copy of each rule.
pub trait Rule<W, R>: Threads {
    /// Adds a pass over the holders of both.
    fn rule(&mut self, name: &str, rule: impl Fn(&mut W, &R) + Shared);
}

/// [`Join3`] as a [`Rule`].
pub trait Rule3<W, A, B>: Threads {
    /// Adds a pass over the holders of all three.
    fn rule3(&mut self, name: &str, rule: impl Fn(&mut W, &A, &B) + Shared);
}

/// [`Filter`] as a [`Rule`].
pub trait FilteredRule<W, R, T>: Threads {
    /// Adds a pass over the entities that have the tag.
    fn rule_with(&mut self, name: &str, rule: impl Fn(&mut W, &R) + Shared);

    /// Adds a pass over the entities that lack the tag.
    fn rule_without(&mut self, name: &str, rule: impl Fn(&mut W, &R) + Shared);
}

/// Passes that are split between threads.
pub trait Parallel<W>: Ecs {
    /// Adds a pass over every `W`. With one thread it is the library's plain, serial loop.
    fn parallel(&mut self, threads: usize, rule: impl Fn(&mut W) + Shared);
}

/// The number of counters in a [`Counters`] schedule, and of systems on each.
pub const COUNTERS: usize = 10;

/// The library's own scheduler.
pub trait Counters: Ecs {
    /// Makes [`Ecs::run`] run a schedule in which each of ten resources has ten systems that add 1
    /// to it.
    fn add_counters(&mut self, threads: usize);

    /// The sum of the resources.
    fn total(&mut self) -> u64;
}

/// Writes to the entities given, then returns the sum of `read` over the values that changed.
pub type ChangeStep<W> = Box<dyn FnMut(&mut W, &[<W as Ecs>::Entity]) -> u64>;

/// Change detection that is exact for each entity.
pub trait Changes<T>: Ecs {
    /// Starts to watch `T`. The first step's result is ignored, as it may count the spawns.
    fn watch(
        &mut self,
        write: impl Fn(&mut T) + Shared,
        read: impl Fn(&T) -> u64 + Shared,
    ) -> ChangeStep<Self>;
}

/// Events between two systems.
pub trait Events<T>: Ecs {
    /// Adds a pass that sends each holder of `T` an event that carries `amount` of its value, and
    /// a pass that applies each event to its target.
    fn add_events(
        &mut self,
        amount: impl Fn(&T) -> f32 + Shared,
        apply: impl Fn(&mut T, f32) + Shared,
    );
}

/// The entities that gained and lost a component.
pub struct Seen<E> {
    /// Those that gained it.
    pub entered: Vec<E>,
    /// Those that lost it.
    pub left: Vec<E>,
}

impl<E> Default for Seen<E> {
    fn default() -> Self {
        Self {
            entered: Vec::new(),
            left: Vec::new(),
        }
    }
}

/// Fills an empty [`Seen`] with what happened since the last call.
pub type ReactionStep<W> = Box<dyn FnMut(&mut W, &mut Seen<<W as Ecs>::Entity>)>;

/// Reacting to a component that comes and goes.
pub trait Reactions<T>: Insert<T> {
    /// Starts to watch `T`, which no entity has yet.
    fn react(&mut self) -> ReactionStep<Self>;
}

/// Parents and children, where `P` is a place in the world and `O` an offset from the parent.
pub trait Hierarchy<P, O>: Ecs {
    /// Puts `child` under `parent`.
    fn set_parent(&mut self, child: Self::Entity, parent: Self::Entity);

    /// Adds a pass that sets every `P` to `place(parent's P, O)`, parents first. A root stands in
    /// for its own parent.
    fn propagate(&mut self, place: impl Fn(&P, &O) -> P + Shared);
}

/// A user's relation, in which a source has one target and a target has many sources.
pub trait Relation: Ecs {
    /// Links each source to its target.
    fn relate(&mut self, links: &[(Self::Entity, Self::Entity)]);

    /// Appends the target of each of `sources` to `found`.
    fn targets(&mut self, sources: &[Self::Entity], found: &mut Vec<Self::Entity>);

    /// Appends the sources of each of `targets` to `found`.
    fn sources(&mut self, targets: &[Self::Entity], found: &mut Vec<Self::Entity>);
}

/// Going back to an earlier state.
pub trait Snapshots: Ecs {
    /// A state that stands apart from the world.
    type Snapshot;

    /// Takes one.
    fn snapshot(&mut self) -> Self::Snapshot;

    /// Puts the world back, and drops the snapshot.
    fn restore(&mut self, snapshot: Self::Snapshot);
}

/// The library's binary saves.
pub trait Saves: Ecs {
    /// The whole world as bytes.
    fn save(&mut self) -> Vec<u8>;

    /// Replaces the world with a saved one.
    fn load(&mut self, bytes: &[u8]);
}
