//! Resources as system parameters.
#![allow(unsafe_code)]

use super::{AccessMode, Binder, ClaimTarget, Claims, ParamItem, RawParam, SystemParam};
use crate::error::Result;
use crate::world::declare::Resource;
use crate::world::reflect::ResourceType;
use crate::world::storage::CellId;
use crate::world::{World, missing_resource};
use std::ops::{Deref, DerefMut};

/// Reads a resource. If the world lacks it the system fails; `Option<Res<T>>` gives `None`.
pub struct Res<'w, T>(pub(crate) &'w T);

/// Reads and writes a resource. If the world lacks it the system fails; `Option<ResMut<T>>` gives
/// `None`.
pub struct ResMut<'w, T>(&'w mut T);

impl<T> DerefMut for ResMut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

macro_rules! resource_param {
    ($Param:ident, $mode:ident, $get:ident) => {
        impl<T> Deref for $Param<'_, T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                self.0
            }
        }

        impl<T: Resource> SystemParam for Option<$Param<'_, T>> {
            type Item<'w> = Option<$Param<'w, T>>;
        }

        impl<T: Resource> RawParam for Option<$Param<'_, T>> {
            type State = CellId;

            fn declare(claims: &mut Claims) {
                const {
                    assert!(!(T::IS_READ_ONLY && matches!(AccessMode::$mode, AccessMode::Write)))
                };
                let ty = ResourceType::of::<T>();
                let wording = format!("{}<{ty:?}>", stringify!($Param));
                claims.add(ClaimTarget::Resource(ty.data()), AccessMode::$mode, wording);
            }

            fn bind(binder: &mut Binder) -> Result<CellId> {
                binder.world.resources.register(ResourceType::of::<T>())
            }

            #[inline(always)]
            #[allow(unused_unsafe)]
            unsafe fn fetch<'w>(id: &'w mut Self::State, world: &'w World) -> Result<ParamItem<'w, Self>> {
                // SAFETY: the caller holds the claim from `declare` for `'w`. For `ResMut` that is
                // a claim to write, so nothing else touches the cell.
                Ok(unsafe { world.resources.cells.$get(*id) }.map($Param))
            }
        }

        impl<T: Resource> SystemParam for $Param<'_, T> {
            type Item<'w> = $Param<'w, T>;
        }

        impl<T: Resource> RawParam for $Param<'_, T> {
            type State = CellId;

            fn declare(claims: &mut Claims) {
                Option::<Self>::declare(claims);
            }

            fn bind(binder: &mut Binder) -> Result<CellId> {
                Option::<Self>::bind(binder)
            }

            #[inline(always)]
            unsafe fn fetch<'w>(id: &'w mut Self::State, world: &'w World) -> Result<ParamItem<'w, Self>> {
                // SAFETY: this has the state and the claims of `Option<Self>`. The caller promises
                // that the state is bound to this world and that the claims are held.
                let resource = unsafe { Option::<Self>::fetch(id, world) }?;
                resource.ok_or_else(|| missing_resource(ResourceType::of::<T>()))
            }
        }
    };
}

resource_param!(Res, Read, get);
resource_param!(ResMut, Write, get_claimed);
