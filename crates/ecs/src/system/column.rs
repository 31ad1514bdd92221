//! Makes `Column` a system parameter.
#![allow(unsafe_code)]

use super::{AccessMode, Binder, ClaimTarget, Claims, ParamItem, RawParam, SystemParam};
use crate::error::Result;
use crate::world::column::Column;
use crate::world::declare::Component;
use crate::world::reflect::ComponentType;
use crate::world::storage::TypedId;
use crate::world::{World, constraints};

impl<T: Component> SystemParam for Column<'_, T> {
    type Item<'w> = Column<'w, T>;
}

impl<T: Component> RawParam for Column<'_, T> {
    type State = TypedId<T>;

    fn declare(claims: &mut Claims) {
        let own = ComponentType::of::<T>();
        let affected_types = constraints::affected_types(own, claims.constrained);
        for &ty in &affected_types {
            let through = if ty == own {
                ""
            } else {
                " (by its constraints)"
            };
            for target in [ClaimTarget::Values(ty), ClaimTarget::Members(ty)] {
                claims.add(
                    target,
                    AccessMode::Write,
                    format!("Column<{own:?}>{through}"),
                );
            }
        }
        // A removal asks whether the entity holds something that requires `T`.
        for ty in constraints::dependents(own, claims.constrained)
            .filter(|ty| !affected_types.contains(ty))
        {
            claims.add(
                ClaimTarget::Members(ty),
                AccessMode::Read,
                format!("Column<{own:?}> (by its constraints)"),
            );
        }
    }

    fn bind(binder: &mut Binder) -> Result<TypedId<T>> {
        binder.world.columns.register()
    }

    #[inline(always)]
    unsafe fn fetch<'w>(id: &'w mut Self::State, world: &'w World) -> Result<ParamItem<'w, Self>> {
        // SAFETY: the id was bound to this world, and the caller holds the claims from `declare`,
        // which cover `T` and all that its constraints reach.
        Ok(unsafe { Column::new(world, *id) })
    }
}
