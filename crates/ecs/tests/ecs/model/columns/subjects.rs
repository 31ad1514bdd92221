//! One component for each storage, counting its values, and the plain ones that go beside them.

use crate::storages::Listed;
use quadrille_ecs::{Data, prelude::*};
use std::cell::Cell;

thread_local!(static COUNTED: Cell<isize> = const { Cell::new(0) });

/// How many subjects this thread has made and not dropped.
pub fn values_alive() -> isize {
    COUNTED.get()
}

/// It has no size, so that a tag can hold one.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
#[serde(from = "()")]
struct Counted;

impl Clone for Counted {
    fn clone(&self) -> Self {
        ().into()
    }
}

impl From<()> for Counted {
    fn from((): ()) -> Self {
        COUNTED.set(COUNTED.get() + 1);
        Counted
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        COUNTED.set(COUNTED.get() - 1);
    }
}

/// The component whose storage is on trial.
pub trait Subject: Component + Data {
    const IS_TAG: bool = size_of::<Self>() == 0;

    fn new(number: u32) -> Self;
    /// Always 0 for a tag.
    fn get(&self) -> u32;
    fn set(&mut self, number: u32);
}

macro_rules! subject {
    ($Name:ident, $storage:ident) => {
        /// The box lets a sanitizer see a leak, or a use after the drop.
        #[component(storage = $storage)]
        pub struct $Name(Box<u32>, Counted);

        impl Subject for $Name {
            fn new(number: u32) -> Self {
                Self(Box::new(number), ().into())
            }

            fn get(&self) -> u32 {
                *self.0
            }

            fn set(&mut self, number: u32) {
                *self.0 = number;
            }
        }
    };
}

subject!(InSlots, slots);
subject!(InPacked, packed);
subject!(InMap, map);
subject!(InOwn, Listed);

#[component]
pub struct InTag(Counted);

impl Subject for InTag {
    fn new(_: u32) -> Self {
        Self(().into())
    }

    fn get(&self) -> u32 {
        0
    }

    fn set(&mut self, _: u32) {}
}

pub const TEAMS: u32 = 5;

#[component(index)]
pub struct Team(pub u32);

#[component(storage = packed)]
pub struct Dense(pub u32);

#[component]
pub struct Mark;

/// Singles out a few entities for the visits that take quadratic time.
#[component]
pub struct Rare;
