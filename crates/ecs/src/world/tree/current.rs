//! The world whose systems this thread is running, so that `Debug` can show an entity's path.
#![allow(unsafe_code)]

use crate::entity::Entity;
use crate::world::World;
use std::cell::Cell;
use std::fmt;
use std::ptr;

thread_local! {
    static CURRENT: Cell<*const World> = const { Cell::new(ptr::null()) };
}

/// Runs `work` with `world` as the current one.
#[inline]
pub fn within<T>(world: &World, work: impl FnOnce() -> T) -> T {
    struct Restore(*const World);

    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            CURRENT.set(self.0);
        }
    }

    let _restore = Restore(CURRENT.replace(world));
    work()
}

fn label(entity: Entity) -> Option<String> {
    // SAFETY: the pointer is null except during `within`, which borrows the world for that long.
    // The tree changes only through `&mut World`, so reading it needs no claim.
    let world = unsafe { CURRENT.get().as_ref() }?;
    Some(world.tree().label(entity))
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match label(*self) {
            Some(label) => f.write_str(&label),
            None => fmt::Display::fmt(self, f),
        }
    }
}
