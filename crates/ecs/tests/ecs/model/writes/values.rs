//! A component for each storage, and how to write to whatever a query gives.

use crate::storages::Listed;
use quadrille_ecs::{Data, EntitySlice, Indexed, prelude::*};
use std::sync::Mutex;

/// The component that is written. It knows its holder, so a query need not fetch the `Entity`.
pub trait Subject: Indexed + Data {
    fn new(number: u32) -> Self;
    /// Its holder's place in the list of entities.
    fn number(&self) -> usize;
    fn writes(&self) -> u32;
    fn add_write(&mut self);
}

macro_rules! subject {
    ($Name:ident, $storage:ident, $Pair:ty) => {
        #[component(storage = $storage, index)]
        pub struct $Name($Pair);

        impl Subject for $Name {
            fn new(number: u32) -> Self {
                Self([number, 0].into())
            }

            fn number(&self) -> usize {
                self.0[0] as usize
            }

            fn writes(&self) -> u32 {
                self.0[1]
            }

            fn add_write(&mut self) {
                self.0[1] += 1;
            }
        }
    };
}

subject!(WrittenInSlots, slots, [u32; 2]);
subject!(WrittenInPacked, packed, [u32; 2]);
subject!(WrittenInMap, map, [u32; 2]);
subject!(WrittenInOwn, Listed, Box<[u32; 2]>);

/// Every entity has one.
#[component(transient)]
pub struct Body(#[expect(dead_code)] pub u32);

#[component]
pub struct Wanted;

#[component(transient)]
pub struct Shunned;

/// Makes the writes of one run, and notes whose values they were.
pub struct Writer {
    pub written: Mutex<Vec<usize>>,
    /// It panics after this many.
    pub limit: usize,
}

/// What a [`Writer`] panics with.
pub struct LimitReached;

/// Something that a query gives: an item, or slices.
pub trait Fetched: Sized {
    /// Writes once to each subject in it.
    fn write(self, _: &Writer) {}
}

impl<S: Subject> Fetched for &mut S {
    fn write(self, writer: &Writer) {
        self.add_write();
        let mut written = writer.written.lock().unwrap();
        written.push(self.number());
        if written.len() >= writer.limit {
            drop(written);
            // Unlike `panic!`, it prints nothing.
            std::panic::resume_unwind(Box::new(LimitReached));
        }
    }
}

impl<S: Subject> Fetched for &mut [S] {
    fn write(self, writer: &Writer) {
        self.iter_mut().for_each(|subject| subject.write(writer));
    }
}

impl<S: Subject> Fetched for Mut<'_, S> {
    fn write(mut self, writer: &Writer) {
        (&mut *self).write(writer);
    }
}

impl<T: Fetched> Fetched for Option<T> {
    fn write(self, writer: &Writer) {
        if let Some(inner) = self {
            inner.write(writer);
        }
    }
}

impl<A: Fetched, B: Fetched> Fetched for (A, B) {
    fn write(self, writer: &Writer) {
        self.0.write(writer);
        self.1.write(writer);
    }
}

impl Fetched for &Body {}
impl Fetched for &[Body] {}
impl Fetched for Entity {}
impl Fetched for EntitySlice<'_> {}
