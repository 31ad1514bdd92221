//! Chooses the slot of each spawn: the lowest free one of its kind, else the lowest empty page.
//!
//! It is apart from the table of living entities so that `Commands` can take slots while other
//! systems read that table.

use super::EntityTable;
use super::table::RETIRED;
use crate::Bundle;
use crate::bits::{IndexSet, Mask, PAGE, locate, slot_at};
use crate::reflect::ComponentType;
use crate::type_table::TypeTable;
use rustc_hash::FxHashMap;
use std::any::TypeId;

const MAX_PAGES: usize = (1 << 24) - 1;
const NO_PAGE: usize = usize::MAX;

/// The sorted names of the components that a page's entities were spawned with.
pub type Kind = std::sync::Arc<[String]>;

#[derive(Clone, Copy, Default)]
pub struct KindId(u32);

#[derive(Default)]
pub struct Allocator {
    pages: Vec<Page>,
    /// The pages that belong to no kind and have a slot left.
    empty: Pages,
    /// For each kind, its pages that have a free slot.
    open: Vec<Pages>,
    kinds: Vec<Kind>,
    kinds_by_names: FxHashMap<Kind, KindId>,
    kinds_by_bundle: TypeTable,
}

#[derive(Clone, Default)]
struct Page {
    /// Alive, promised to a queued spawn, or retired.
    taken: Mask,
    kind: KindId,
    /// The taken slots that are not retired.
    population: u16,
    retired: u16,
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
    fn insert(&mut self, page: usize) {
        self.set.insert(page);
        self.lowest = self.lowest.min(page);
    }

    fn remove(&mut self, page: usize) {
        self.set.remove(page);
        if page == self.lowest {
            self.lowest = self.set.first_from(page).unwrap_or(NO_PAGE);
        }
    }
}

impl Page {
    #[inline]
    fn is_full(&self) -> bool {
        usize::from(self.population + self.retired) == PAGE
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
        let counted = (types.into_iter()).filter(|ty| !ty.is_tag() && !ty.is_transient());
        let mut names = Vec::from_iter(counted.map(|ty| ty.name().to_owned()));
        names.sort_unstable();
        names.dedup();
        self.kind_named(names.into())
    }

    fn kind_named(&mut self, names: Kind) -> KindId {
        *self
            .kinds_by_names
            .entry(names)
            .or_insert_with_key(|names| {
                self.kinds.push(names.clone());
                self.open.push(Pages::default());
                KindId(self.open.len() as u32 - 1)
            })
    }

    #[inline]
    pub fn take(&mut self, kind: KindId) -> u32 {
        let mut number = self.open[kind.0 as usize].lowest;
        if number == NO_PAGE {
            number = self.open_page(kind);
        }
        let page = &mut self.pages[number];
        let word = page.taken.0.iter().position(|&bits| bits != !0);
        let word = word.expect("an open page has a free slot");
        let bits = &mut page.taken.0[word];
        let row = word * 64 + bits.trailing_ones() as usize;
        *bits |= *bits + 1;
        page.population += 1;
        if page.is_full() {
            self.open[kind.0 as usize].remove(number);
        }
        slot_at(number, row)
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

    #[inline]
    pub fn give_back(&mut self, slot: u32, retire: bool) {
        let (number, row) = locate(slot);
        let page = &mut self.pages[number];
        let was_full = page.is_full();
        page.population -= 1;
        if retire {
            page.retired += 1;
        } else {
            page.taken.0[row / 64] &= !(1 << (row % 64));
        }
        if page.population == 0 {
            self.open[page.kind.0 as usize].remove(number);
            if !page.is_full() {
                self.empty.insert(number);
            }
        } else if was_full && !retire {
            self.open[page.kind.0 as usize].insert(number);
        }
    }

    pub fn kind_of_page(&self, number: usize) -> Kind {
        self.kinds[self.pages[number].kind.0 as usize].clone()
    }

    /// Sets a page as a snapshot has it. Ids promised in it are forgotten.
    pub fn set_page(&mut self, number: usize, generations: &[u32; PAGE], alive: Mask, kind: Kind) {
        let kind = self.kind_named(kind);
        while self.pages.len() <= number {
            self.empty.insert(self.pages.len());
            self.pages.push(Page::default());
        }
        let mut retired = Mask::NONE;
        (0..PAGE)
            .filter(|&row| generations[row] == RETIRED)
            .for_each(|row| retired.set(row));
        let page = Page {
            taken: alive | retired,
            kind,
            population: alive.count() as u16,
            retired: retired.count() as u16,
        };
        self.empty.remove(number);
        self.open[self.pages[number].kind.0 as usize].remove(number);
        match page.population {
            _ if page.is_full() => {}
            0 => self.empty.insert(number),
            _ => self.open[kind.0 as usize].insert(number),
        }
        self.pages[number] = page;
    }

    /// Whether the slot is taken for an entity that does not live yet.
    #[inline]
    pub fn is_promised(&self, slot: u32, table: &EntityTable) -> bool {
        let (number, row) = locate(slot);
        let taken = self
            .pages
            .get(number)
            .is_some_and(|page| page.taken.has(row));
        taken && !table.alive().has(slot) && !table.is_retired(slot)
    }
}
