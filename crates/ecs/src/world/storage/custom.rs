//! Storages written in safe code, and the adapter that makes any of them sound to query.
#![allow(unsafe_code)]

use rustc_hash::FxHashMap;
use std::any::type_name;
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

/// A home of your own for a component's values, chosen by `#[component(storage = MyStorage)]`.
///
/// It maps slots to opaque values `V`. The world keeps the set of holders and the order of
/// iteration, and changes values in place, so three methods are enough. A storage that loses a
/// value or mixes two up causes a panic, never undefined behaviour.
///
/// ```
/// use quadrille_ecs::{Storage, prelude::*};
/// use std::collections::BTreeMap;
///
/// struct Sorted<V>(BTreeMap<u32, V>);
///
/// impl<V: Send + Sync + 'static> Storage<V> for Sorted<V> {
///     fn new() -> Self { Sorted(BTreeMap::new()) }
///     fn insert(&mut self, slot: u32, value: V) { self.0.insert(slot, value); }
///     fn remove(&mut self, slot: u32) -> Option<V> { self.0.remove(&slot) }
///     fn get(&self, slot: u32) -> Option<&V> { self.0.get(&slot) }
/// }
///
/// #[component(storage = Sorted)]
/// struct Bounty(u32);
///
/// let mut world = World::new();
/// let outlaw = world.spawn(Bounty(100));
/// world.query::<&mut Bounty>().for_each(|bounty| bounty.0 *= 2);
/// assert_eq!(world.get::<Bounty>(outlaw).unwrap().0, 200);
/// ```
pub trait Storage<V>: Send + Sync + 'static {
    /// An empty storage.
    fn new() -> Self;
    /// Keeps `value` for `slot`, which has none.
    fn insert(&mut self, slot: u32, value: V);
    /// Hands back the slot's value.
    fn remove(&mut self, slot: u32) -> Option<V>;
    /// The slot's value.
    fn get(&self, slot: u32) -> Option<&V>;
}

/// The storage behind `storage = map`.
pub struct MapStorage<V>(FxHashMap<u32, V>);

impl<V: Send + Sync + 'static> Storage<V> for MapStorage<V> {
    fn new() -> Self {
        Self(FxHashMap::default())
    }

    fn insert(&mut self, slot: u32, value: V) {
        self.0.insert(slot, value);
    }

    fn remove(&mut self, slot: u32) -> Option<V> {
        self.0.remove(&slot)
    }

    fn get(&self, slot: u32) -> Option<&V> {
        self.0.get(&slot)
    }
}

/// A value in a [`Storage`]. The storage can neither make one nor look inside, and the label
/// proves that two slots never get the same value, whatever the storage returns.
pub struct Held<T> {
    value: UnsafeCell<T>,
    label: (u64, u32),
}

// SAFETY: `&Held` gives no access to the value outside this module. Here `locate` only hands out
// its address, and the column's claims decide who may read or write through that, as they do for
// every other storage. `T` is `Send + Sync`, so any thread may.
unsafe impl<T: Send + Sync> Sync for Held<T> {}

/// A [`Storage`] with its types erased.
pub trait ErasedStorage: Send + Sync {
    /// # Safety
    /// `value` points to a value of the storage's type, which this takes over even if it panics.
    unsafe fn insert(&mut self, slot: u32, value: *const u8);

    /// # Safety
    /// `out` has room for a value of the storage's type.
    unsafe fn remove(&mut self, slot: u32, out: *mut u8);

    /// The address of the slot's value, good until the storage is next borrowed mutably.
    fn locate(&self, slot: u32) -> *mut u8;
}

struct Adapter<T, S> {
    storage: S,
    /// Unique in the process, so that a value that came from another world's storage is caught.
    owner: u64,
    of: PhantomData<T>,
}

pub fn create<T: Send + Sync + 'static, S: Storage<Held<T>>>() -> Box<dyn ErasedStorage> {
    static OWNERS: AtomicU64 = AtomicU64::new(0);
    Box::new(Adapter {
        storage: S::new(),
        owner: OWNERS.fetch_add(1, Ordering::Relaxed),
        of: PhantomData,
    })
}

impl<T: Send + Sync + 'static, S: Storage<Held<T>>> ErasedStorage for Adapter<T, S> {
    unsafe fn insert(&mut self, slot: u32, value: *const u8) {
        // SAFETY: the caller promises that `value` points to a `T`, and gives up ownership of it.
        let value = UnsafeCell::new(unsafe { value.cast::<T>().read() });
        let label = (self.owner, slot);
        self.storage.insert(slot, Held { value, label });
    }

    unsafe fn remove(&mut self, slot: u32, out: *mut u8) {
        match self.storage.remove(slot) {
            // SAFETY: the caller promises that `out` has room for a `T`.
            Some(held) if held.label == (self.owner, slot) => unsafe {
                out.cast::<T>().write(held.value.into_inner());
            },
            _ => lost::<T>(slot),
        }
    }

    fn locate(&self, slot: u32) -> *mut u8 {
        match self.storage.get(slot) {
            Some(held) if held.label == (self.owner, slot) => held.value.get().cast(),
            _ => lost::<T>(slot),
        }
    }
}

#[cold]
fn lost<T>(slot: u32) -> ! {
    let component = type_name::<T>();
    panic!("the storage of `{component}` did not return the value it was given for slot {slot}")
}
