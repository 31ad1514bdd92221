//! Makes `Tree` a system parameter.
#![allow(unsafe_code)]

use super::{Binder, Claims, ParamItem, RawParam, SystemParam};
use crate::error::Result;
use crate::world::World;
use crate::world::tree::Tree;

// The tree changes only through `&mut World`, so reading it needs no claim.
impl SystemParam for Tree<'_> {
    type Item<'w> = Tree<'w>;
}

impl RawParam for Tree<'_> {
    type State = ();

    fn declare(_: &mut Claims) {}

    fn bind(_: &mut Binder) -> Result {
        Ok(())
    }

    #[inline]
    unsafe fn fetch<'w>(_: &'w mut Self::State, world: &'w World) -> Result<ParamItem<'w, Self>> {
        Ok(world.tree())
    }
}
