//! Sets of components that are spawned or inserted together.

use crate::entity::{Entity, EntityTable};
use crate::error::Result;
use crate::world::declare::Component;
use crate::world::reflect::ComponentType;
use crate::world::storage::{ColumnEditor, Columns, Fill, TypedId};

/// A component, or a tuple of bundles: what `spawn` and `insert` take.
///
/// Bundles compose by nesting. When a type comes twice, the later value wins.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// # #[component] struct Health(u32);
/// # #[component] struct Trade;
/// fn npc() -> impl Bundle { Health(10) }
/// fn merchant() -> impl Bundle { (npc(), Trade) }
///
/// let mut world = World::new();
/// let boss = world.spawn((merchant(), Health(500)));
/// assert_eq!(world.get::<Health>(boss).unwrap().0, 500);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component or a tuple of components",
    note = "put `#[component]` on the declaration of each type"
)]
pub trait Bundle: RawBundle + Sized + Send + 'static {}

/// How a world stores a [`Bundle`]. It is not exported, so no other crate can implement it.
pub trait RawBundle: Sized {
    type Ids: Fill<Self>;

    fn list_types(types: &mut Vec<ComponentType>);

    fn register(columns: &mut Columns) -> Result<Self::Ids>;

    /// Whether a constraint concerns any of the types.
    fn is_constrained(ids: Self::Ids, editor: &ColumnEditor) -> bool;

    /// Stores the values. With `constraints`, each first removes what it conflicts with.
    fn put(
        self,
        ids: Self::Ids,
        editor: &mut ColumnEditor,
        entity: Entity,
        constraints: Option<&EntityTable>,
    );

    /// Adds what the values require. It comes after `put`, so that a given value beats a default.
    fn add_required(
        ids: Self::Ids,
        editor: &mut ColumnEditor,
        entity: Entity,
        entities: &EntityTable,
    );
}

/// Inserts the bundle on a living entity, and applies its types' constraints.
#[inline(always)]
pub fn apply<B: Bundle>(
    bundle: B,
    ids: B::Ids,
    editor: &mut ColumnEditor,
    entity: Entity,
    entities: &EntityTable,
) {
    if B::is_constrained(ids, editor) {
        apply_with_constraints(bundle, ids, editor.reborrow(), entity, entities);
    } else {
        bundle.put(ids, editor, entity, None);
    }
}

#[inline(never)]
pub fn apply_with_constraints<B: Bundle>(
    bundle: B,
    ids: B::Ids,
    mut editor: ColumnEditor,
    entity: Entity,
    entities: &EntityTable,
) {
    bundle.put(ids, &mut editor, entity, Some(entities));
    B::add_required(ids, &mut editor, entity, entities);
}

#[diagnostic::do_not_recommend]
impl<T: Component> Bundle for T {}

#[diagnostic::do_not_recommend]
impl<T: Component> RawBundle for T {
    type Ids = TypedId<T>;

    fn list_types(types: &mut Vec<ComponentType>) {
        types.push(ComponentType::of::<T>());
    }

    #[inline(always)]
    fn register(columns: &mut Columns) -> Result<Self::Ids> {
        columns.register()
    }

    #[inline(always)]
    fn is_constrained(id: Self::Ids, editor: &ColumnEditor) -> bool {
        editor.constraints().has_constraints(id.erase())
    }

    #[inline(always)]
    fn put(
        self,
        id: Self::Ids,
        editor: &mut ColumnEditor,
        entity: Entity,
        constraints: Option<&EntityTable>,
    ) {
        if let Some(entities) = constraints {
            editor.remove_conflicts(id.erase(), entity, entities);
        }
        editor.put(id, entity, self);
    }

    fn add_required(
        id: Self::Ids,
        editor: &mut ColumnEditor,
        entity: Entity,
        entities: &EntityTable,
    ) {
        editor.add_required(id.erase(), entity, entities);
    }
}

macro_rules! tuple_bundle {
    ($($B:ident $n:tt),*) => {
        impl<$($B: Bundle),*> Bundle for ($($B,)*) {}

        #[allow(unused_variables, clippy::unused_unit)]
        impl<$($B: Bundle),*> RawBundle for ($($B,)*) {
            type Ids = ($($B::Ids,)*);

            fn list_types(types: &mut Vec<ComponentType>) {
                $($B::list_types(types);)*
            }

            #[inline(always)]
            fn register(columns: &mut Columns) -> Result<Self::Ids> {
                Ok(($($B::register(columns)?,)*))
            }

            #[inline(always)]
            fn is_constrained(ids: Self::Ids, editor: &ColumnEditor) -> bool {
                false $(|| $B::is_constrained(ids.$n, editor))*
            }

            #[inline(always)]
            fn put(self, ids: Self::Ids, editor: &mut ColumnEditor, entity: Entity, constraints: Option<&EntityTable>) {
                $(self.$n.put(ids.$n, editor, entity, constraints);)*
            }

            fn add_required(ids: Self::Ids, editor: &mut ColumnEditor, entity: Entity, entities: &EntityTable) {
                $($B::add_required(ids.$n, editor, entity, entities);)*
            }
        }
    };
}

crate::tuples::for_each_tuple!(tuple_bundle);
