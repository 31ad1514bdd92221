//! A system's own variables, which live in the world so that they are saved with it.
#![allow(unsafe_code)]

use super::{Binder, Claims, ParamItem, RawParam, SystemParam};
use crate::error::Result;
use crate::world::World;
use crate::world::declare::Data;
use crate::world::reflect::{DataType, Declaration};
use crate::world::storage::CellId;
use std::ops::{Deref, DerefMut};

/// A value that one system keeps from run to run, starting from its default.
///
/// The world holds it under the system's key. For scratch space that need not be saved, take a
/// `Local<Transient<T>>`.
pub struct Local<'w, T>(pub(super) &'w mut T);

impl<T> Deref for Local<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for Local<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

impl Binder<'_> {
    /// The cell of this part of the system's state.
    pub(super) fn local<T: Data + Default>(&mut self, part: &str) -> Result<CellId> {
        let ty: &DataType = const { &Declaration::<T>::saved(|| "local").0 };
        let key = self.local_key(part, ty);
        let is_dry_run = self.layout.is_some();
        let (locals, unbound) = (&mut self.world.locals, &mut self.world.unbound_locals);
        let id = locals
            .find(&key, ty)
            .unwrap_or_else(|| locals.add(key.clone(), ty));
        if locals.get_any(id).is_none() && !is_dry_run {
            // A key has one value, also when its system now takes a `Local` of another type.
            locals.thaw(&[], |other| *other == key);
            let kept = unbound.iter().position(|local| local.0 == key);
            let mut value = None;
            if let Some(place) = kept {
                value = unbound[place].1.adopt(&key, ty)?;
                unbound.swap_remove(place);
            }
            locals.replace(id, value.or_else(|| Some(Box::new(T::default()))));
        }
        Ok(id)
    }
}

impl<T: Data + Default> SystemParam for Local<'_, T> {
    type Item<'w> = Local<'w, T>;
}

impl<T: Data + Default> RawParam for Local<'_, T> {
    type State = CellId;

    fn declare(_: &mut Claims) {}

    fn bind(binder: &mut Binder) -> Result<CellId> {
        binder.local::<T>("local")
    }

    #[inline(always)]
    unsafe fn fetch<'w>(id: &'w mut Self::State, world: &'w World) -> Result<ParamItem<'w, Self>> {
        // SAFETY: no two parameters that are bound to a world have the same key, so only this one
        // uses the cell, and `id` is borrowed mutably for `'w`.
        let value = unsafe { world.locals.get_claimed(*id) };
        Ok(Local(
            value.expect("a local gets its value when it is bound"),
        ))
    }
}
