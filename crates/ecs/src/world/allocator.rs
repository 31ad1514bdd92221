//! Chooses the slot of each new entity.
//!
//! Each page has a *kind*: the set of components that its entities were spawned with. A spawn takes
//! the lowest free slot in a page of its kind, else the lowest empty page, so that similar entities
//! stay together.
//!
//! It is apart from the table of living entities so that `Commands` can take slots while other
//! systems read that table.

use crate::bits::{IndexSet, PAGE, RowMask, SetBits, locate, slot_at};
use crate::entity::{EntityTable, RETIRED};
use crate::type_table::TypeTable;
use crate::world::bundle::Bundle;
use crate::world::reflect::ComponentType;
use rustc_hash::FxHashMap;
use std::any::TypeId;

const MAX_PAGES: usize = (1 << 24) - 1;
const NO_PAGE: usize = usize::MAX;

/// The sorted names of the components that a page's entities were spawned with.
pub type PageKind = std::sync::Arc<[String]>;

#[derive(Clone, Copy, Default)]
pub struct KindId(u32);

#[derive(Default)]
pub struct Allocator {
    pages: Vec<Page>,
    /// The pages that belong to no kind and have a slot left.
    empty: Pages,
    /// For each kind, its pages that have a free slot.
    open: Vec<Pages>,
    kinds: Vec<PageKind>,
    kinds_by_names: FxHashMap<PageKind, KindId>,
    kinds_by_bundle: TypeTable,
}

#[derive(Clone, Default)]
struct Page {
    /// The slots that are alive, reserved for a queued spawn, or retired.
    taken: RowMask,
    retired: RowMask,
    kind: KindId,
}

/// A set of pages that knows its lowest.
struct Pages {
    set: IndexSet,
    lowest: usize,
}

impl Default for Pages {
    fn default() -> Self {
        let (set, lowest) = (IndexSet::EMPTY, NO_PAGE);
        Self { set, lowest }
    }
}

impl Pages {
    #[inline]
    fn insert(&mut self, page: usize) {
        self.set.insert(page);
        self.lowest = self.lowest.min(page);
    }

    #[inline]
    fn remove(&mut self, page: usize) {
        self.set.remove(page);
        if page == self.lowest {
            self.lowest = self.set.first_from(page).unwrap_or(NO_PAGE);
        }
    }
}

impl Allocator {
    #[inline(always)]
    pub fn kind_of_bundle<B: Bundle>(&mut self) -> KindId {
        match self.kinds_by_bundle.get(TypeId::of::<B>()) {
            Some(kind) => KindId(kind),
            None => self.learn_bundle(TypeId::of::<B>(), B::list_types),
        }
    }

    #[cold]
    fn learn_bundle(&mut self, bundle: TypeId, list: fn(&mut Vec<ComponentType>)) -> KindId {
        let mut types = Vec::new();
        list(&mut types);
        let kind = self.kind_of(types);
        self.kinds_by_bundle.insert(bundle, kind.0);
        kind
    }

    pub fn kind_of(&mut self, types: impl IntoIterator<Item = ComponentType>) -> KindId {
        let counted =
            (types.into_iter()).filter(|ty| !ty.is_tag() && !ty.is_transient() && !ty.is_managed());
        let mut names = Vec::from_iter(counted.map(|ty| ty.name().to_owned()));
        names.sort_unstable();
        names.dedup();
        self.kind_named(names.into())
    }

    fn kind_named(&mut self, names: PageKind) -> KindId {
        *self
            .kinds_by_names
            .entry(names)
            .or_insert_with_key(|names| {
                self.kinds.push(names.clone());
                self.open.push(Pages::default());
                KindId(self.open.len() as u32 - 1)
            })
    }

    /// The page that the kind's next spawn goes to, and its free rows.
    #[inline(always)]
    pub fn free_rows(&mut self, kind: KindId) -> (usize, RowMask) {
        let number = self.next_page(kind);
        (number, !self.pages[number].taken)
    }

    /// The kind's next open page after `number`, if there is one nearby, and its free rows.
    #[inline]
    pub fn free_rows_after(&self, kind: KindId, number: usize) -> Option<(usize, RowMask)> {
        let from = number + 1;
        let later = self.open[kind.0 as usize].set.word(from / 64) >> (from % 64);
        let next = from + SetBits(later).next()?;
        Some((next, !self.pages[next].taken))
    }

    /// Takes some of what [`free_rows`](Self::free_rows) gave.
    #[inline]
    pub fn take_rows(&mut self, number: usize, rows: RowMask) {
        let page = &mut self.pages[number];
        page.taken = page.taken | rows;
        if page.taken.is_full() {
            self.open[page.kind.0 as usize].remove(number);
        }
    }

    #[inline(always)]
    pub fn take(&mut self, kind: KindId) -> u32 {
        let number = self.next_page(kind);
        let taken = &mut self.pages[number].taken;
        let word = taken.0.iter().position(|&bits| bits != !0);
        let word = word.expect("an open page has a free slot");
        let bits = taken.0[word];
        taken.0[word] = bits | (bits + 1);
        if taken.0[word] == !0 && taken.is_full() {
            self.open[kind.0 as usize].remove(number);
        }
        slot_at(number, word * 64 + bits.trailing_ones() as usize)
    }

    /// Takes this very slot, if it is free. An empty page goes back to the kind that it last had.
    pub fn take_slot(&mut self, slot: u32) -> bool {
        let (number, row) = locate(slot);
        let page = self.pages.get_mut(number);
        let Some(page) = page.filter(|page| !page.taken.has(row)) else {
            return false;
        };
        page.taken.set(row);
        self.empty.remove(number);
        self.update_page_lists(number);
        true
    }

    #[inline(always)]
    fn next_page(&mut self, kind: KindId) -> usize {
        match self.open[kind.0 as usize].lowest {
            NO_PAGE => self.open_page(kind),
            number => number,
        }
    }

    #[cold]
    fn open_page(&mut self, kind: KindId) -> usize {
        let mut number = self.empty.lowest;
        if number == NO_PAGE {
            number = self.pages.len();
            assert!(number < MAX_PAGES, "the world has no entity slot left");
            self.pages.push(Page::default());
        } else {
            self.empty.remove(number);
        }
        self.pages[number].kind = kind;
        self.open[kind.0 as usize].insert(number);
        number
    }

    #[inline(always)]
    pub fn give_back(&mut self, slot: u32, retire: bool) {
        let (number, row) = locate(slot);
        let page = &mut self.pages[number];
        let (word, bit) = (page.taken.0[row / 64], 1 << (row % 64));
        // Fast path: this word alone usually shows that the page was not full and will not be
        // empty.
        if word != !0 && word & !bit != page.retired.0[row / 64] && !retire {
            page.taken.0[row / 64] = word & !bit;
        } else {
            self.give_back_row(number, row, retire);
        }
    }

    #[inline(never)]
    fn give_back_row(&mut self, number: usize, row: usize, retire: bool) {
        let rows = RowMask::one(row);
        self.give_back_rows(number, rows, if retire { rows } else { RowMask::NONE });
    }

    /// Those of the rows that are `retired` are never handed out again.
    #[inline]
    pub fn give_back_rows(&mut self, number: usize, rows: RowMask, retired: RowMask) {
        let page = &mut self.pages[number];
        page.retired = page.retired | retired;
        page.taken = (page.taken & !rows) | retired;
        self.update_page_lists(number);
    }

    /// Moves a page to its kind's open pages, to the empty pages, or to neither if it is full.
    #[inline]
    fn update_page_lists(&mut self, number: usize) {
        let page = &self.pages[number];
        let (open, is_empty) = (
            &mut self.open[page.kind.0 as usize],
            page.taken == page.retired,
        );
        match (is_empty, page.taken.is_full()) {
            (false, false) => open.insert(number),
            (true, false) => {
                open.remove(number);
                self.empty.insert(number);
            }
            (_, true) => open.remove(number),
        }
    }

    pub fn kind_of_page(&self, number: usize) -> PageKind {
        self.kinds[self.pages[number].kind.0 as usize].clone()
    }

    /// Sets a page as a snapshot has it. Ids that were reserved in it are forgotten.
    pub fn set_page(
        &mut self,
        number: usize,
        generations: &[u32; PAGE],
        alive: RowMask,
        kind: PageKind,
    ) {
        let kind = self.kind_named(kind);
        while self.pages.len() <= number {
            self.empty.insert(self.pages.len());
            self.pages.push(Page::default());
        }
        let mut retired = RowMask::NONE;
        if generations.contains(&RETIRED) {
            (0..PAGE)
                .filter(|&row| generations[row] == RETIRED)
                .for_each(|row| retired.set(row));
        }
        self.empty.remove(number);
        self.open[self.pages[number].kind.0 as usize].remove(number);
        let taken = alive | retired;
        self.pages[number] = Page {
            taken,
            retired,
            kind,
        };
        self.update_page_lists(number);
    }

    /// Whether the slot is reserved for an entity that is not alive yet.
    #[inline]
    pub fn is_reserved(&self, slot: u32, table: &EntityTable) -> bool {
        let (number, row) = locate(slot);
        let taken = self
            .pages
            .get(number)
            .is_some_and(|page| page.taken.has(row));
        taken && !table.alive().has(slot) && !table.is_retired(slot)
    }
}
