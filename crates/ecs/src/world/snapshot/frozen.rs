//! The immutable pages and values that snapshots share. Each caches its hash.
//!
//! To *freeze* something is to copy it into a snapshot, and to *thaw* it is to copy it back.

use super::checksum::Digest;
use super::write_check::digest_of;
use crate::bits::{PAGE, RowMask};
use crate::entity::PageOrder;
use crate::world::allocator::PageKind;
use crate::world::reflect::{AnyValue, ComponentType, DataType, ValueRef};
use std::sync::{Arc, OnceLock};

/// The pages of one table, by number. A page that is as in a new world is left out.
pub struct Pages<P>(Arc<FrozenList<P>>);

struct FrozenList<P> {
    pages: Vec<Option<Arc<P>>>,
    hash: OnceLock<u64>,
}

impl<P> Default for Pages<P> {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl<P> Clone for Pages<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// The numbers ascend.
impl<P> FromIterator<(usize, P)> for Pages<P> {
    fn from_iter<I: IntoIterator<Item = (usize, P)>>(numbered: I) -> Self {
        let mut pages = Vec::new();
        for (number, page) in numbered {
            pages.resize_with(number, || None);
            pages.push(Some(Arc::new(page)));
        }
        Self::new(pages)
    }
}

impl<P> Pages<P> {
    pub fn new(mut pages: Vec<Option<Arc<P>>>) -> Self {
        while pages.pop_if(|last| last.is_none()).is_some() {}
        let hash = OnceLock::new();
        Self(Arc::new(FrozenList { pages, hash }))
    }

    /// One more than the number of the last page.
    pub fn len(&self) -> usize {
        self.0.pages.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.pages.is_empty()
    }

    pub fn get(&self, number: usize) -> Option<&Arc<P>> {
        self.0.pages.get(number)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Arc<P>)> {
        let pages = self.0.pages.iter().enumerate();
        pages.filter_map(|(number, page)| Some((number, page.as_ref()?)))
    }

    /// Replaces the pages of these numbers, which ascend, with what `freeze` gives.
    pub(super) fn update(&mut self, numbers: &[usize], mut freeze: impl FnMut(usize) -> Option<P>) {
        let Some(last) = numbers.last() else { return };
        let mut numbers = numbers.iter().copied().peekable();
        let pages = (0..self.len().max(last + 1)).map(|number| match numbers.next_if_eq(&number) {
            Some(_) => freeze(number).map(Arc::new),
            None => self.get(number).cloned(),
        });
        *self = Self::new(pages.collect());
    }

    /// The numbers of the pages that the two do not share, ascending.
    pub fn unshared(&self, other: &Self) -> impl Iterator<Item = usize> {
        let len = if Arc::ptr_eq(&self.0, &other.0) {
            0
        } else {
            self.len().max(other.len())
        };
        (0..len).filter(|&number| {
            self.get(number).map(Arc::as_ptr) != other.get(number).map(Arc::as_ptr)
        })
    }

    pub(super) fn hash(&self, compute: impl FnOnce() -> u64) -> u64 {
        *self.0.hash.get_or_init(compute)
    }

    pub(super) fn unshared_size(&self, other: Option<&Self>, size: impl Fn(&P) -> usize) -> usize {
        let none = Self::default();
        let own = self
            .unshared(other.unwrap_or(&none))
            .filter_map(|number| self.get(number));
        match own.map(|page| size_of::<P>() + size(page)).sum() {
            0 => 0,
            pages => pages + self.len() * size_of::<usize>(),
        }
    }
}

/// The entities of one page: each slot's generation, and which are alive.
pub struct EntityPage {
    /// Of each slot's owner, or of its next one; 0 for a retired slot.
    pub generations: Box<[u32; PAGE]>,
    pub alive: RowMask,
    /// Empty when nobody is alive.
    pub kind: PageKind,
    /// It is no part of the hash.
    pub order: PageOrder,
    pub(super) hash: OnceLock<u64>,
}

impl EntityPage {
    /// `None` for a page that nobody has ever lived in.
    pub fn new(
        generations: [u32; PAGE],
        alive: RowMask,
        kind: PageKind,
        order: PageOrder,
    ) -> Option<Self> {
        let is_new = alive.is_empty() && generations.iter().all(|&generation| generation == 1);
        (!is_new).then(|| Self {
            generations: Box::new(generations),
            alive,
            kind: if alive.is_empty() {
                PageKind::default()
            } else {
                kind
            },
            order,
            hash: OnceLock::new(),
        })
    }
}

/// One page of a column. It has at least one holder.
pub struct ColumnPage {
    pub holders: RowMask,
    /// A `Vec` of the column's type, with a value for each holder.
    pub values: AnyValue,
    digest: OnceLock<Digest>,
    /// Of each value. Only the check for unseen writes asks for them.
    value_digests: OnceLock<Box<[Digest]>>,
}

impl ColumnPage {
    pub fn new(holders: RowMask, values: AnyValue) -> Self {
        let digest = OnceLock::new();
        Self {
            holders,
            values,
            digest,
            value_digests: OnceLock::new(),
        }
    }

    /// Each value, with the digest that it had at the first call.
    pub(super) fn digested_values(
        &self,
        ty: &'static DataType,
    ) -> impl Iterator<Item = (&dyn std::any::Any, Digest)> {
        let values = || (0..).map_while(move |place| (ty.saved().list_item)(&*self.values, place));
        let digests = || values().map(|value| digest_of(ty, value)).collect();
        values().zip(self.value_digests.get_or_init(digests).iter().copied())
    }

    pub(super) fn digest(&self, ty: ComponentType) -> Digest {
        *self
            .digest
            .get_or_init(|| Digest::of_list(ty.data(), &*self.values))
    }

    /// What a value owns on the heap is judged by the length of its encoding.
    pub(super) fn size(&self, ty: ComponentType) -> usize {
        let owned = if ty.0.ops.needs_drop {
            self.digest(ty).len
        } else {
            0
        };
        self.holders.count() * ty.0.ops.layout.size() + owned
    }
}

/// A resource, a local, or a removed component.
pub struct Frozen {
    pub ty: &'static DataType,
    pub value: AnyValue,
    digest: OnceLock<Digest>,
}

impl Frozen {
    pub fn new(ty: &'static DataType, value: AnyValue) -> Arc<Self> {
        let digest = OnceLock::new();
        Arc::new(Self { ty, value, digest })
    }

    pub fn copy_of(ty: &'static DataType, value: &dyn std::any::Any) -> Arc<Self> {
        Self::new(ty, (ty.saved().clone)(value))
    }

    pub fn thaw(&self) -> AnyValue {
        (self.ty.saved().clone)(&*self.value)
    }

    pub fn view(&self) -> ValueRef<'_> {
        ValueRef::new(self.ty, &*self.value).expect("only saved types are frozen")
    }

    pub(super) fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| Digest::of(&self.view()))
    }

    pub(super) fn size(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.value) + self.digest().len
    }
}
