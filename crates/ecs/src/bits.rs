//! Bitsets of entity slots and of pages.
//!
//! An entity's *slot* is its index in the world. Slots are grouped in *pages* of 256, and a slot's
//! *row* is its index in its page. A `RowMask` has a bit for each row of one page.

use std::ops::{BitAnd, BitOr, Not};

/// Slots in a page.
pub const PAGE: usize = 256;
/// 64-bit words in a page's mask.
pub const WORDS: usize = PAGE / 64;

/// Up to this many rows of a page are best visited bit by bit.
pub const FEW: usize = 48;

/// A slot's page, and its row in that page.
#[inline(always)]
pub fn locate(slot: u32) -> (usize, usize) {
    (slot as usize / PAGE, slot as usize % PAGE)
}

#[inline(always)]
pub fn slot_at(page: usize, row: usize) -> u32 {
    (page * PAGE + row) as u32
}

/// The positions of a word's set bits, lowest first.
#[derive(Clone, Copy, Default)]
pub struct SetBits(pub u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let position = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(position)
    }
}

/// What a filter computes with: a page's mask when iterating, one `bool` for a look-up.
pub trait Bits: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    const ALL: Self;

    /// What stands for the holders of a column's page, which are these as a whole.
    #[inline(always)]
    fn of_column(holders: &RowMask, _whole: Whole, pick: impl Fn(&RowMask) -> Self) -> Self {
        pick(holders)
    }
}

/// What is known of a set of rows without a look at its mask. A filter that computes with this finds
/// the pages that match as a whole at a fraction of the cost.
#[derive(Clone, Copy, PartialEq)]
pub struct Whole(u16);

impl Whole {
    pub const UNKNOWN: Self = Self(0);
    pub const NOBODY: Self = Self(1);

    /// All the living entities, of which there are `more` than one. With 0 that is not known.
    #[inline(always)]
    pub fn living(more: u8) -> Self {
        Self(u16::from(more) * 2)
    }

    /// How many the rows are, if they are known to be all the living entities.
    #[inline(always)]
    pub fn count(self) -> Option<usize> {
        (2..2 * PAGE as u16)
            .contains(&self.0)
            .then_some(usize::from(self.0 / 2) + 1)
    }
}

impl Bits for Whole {
    const ALL: Self = Self(u16::MAX);

    #[inline(always)]
    fn of_column(_: &RowMask, whole: Whole, _: impl Fn(&RowMask) -> Self) -> Self {
        whole
    }
}

impl BitAnd for Whole {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }
}

impl BitOr for Whole {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, _: Self) -> Self {
        Self::UNKNOWN
    }
}

impl Not for Whole {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::NOBODY => Self::ALL,
            Self::ALL => Self::NOBODY,
            _ => Self::UNKNOWN,
        }
    }
}

impl Bits for bool {
    const ALL: Self = true;
}

impl Bits for RowMask {
    const ALL: Self = RowMask([!0; WORDS]);
}

/// One row of a page, or a mask of them.
pub trait RowSelection: Copy {
    /// The row, if this is not a mask.
    fn single(self) -> Option<usize>;
    /// Whether each column has room for just these rows, so that their values are its first.
    const ARE_SETTLED: bool = false;

    /// The part that is in `mask`, if any is.
    fn within(self, mask: &RowMask) -> Option<Self>;
    /// Visits the words of its mask that may have a bit.
    fn each_word(self, visit: impl FnMut(usize, u64));
}

impl RowSelection for usize {
    #[inline(always)]
    fn single(self) -> Option<usize> {
        Some(self)
    }

    #[inline(always)]
    fn within(self, mask: &RowMask) -> Option<usize> {
        mask.has(self).then_some(self)
    }

    #[inline(always)]
    fn each_word(self, mut visit: impl FnMut(usize, u64)) {
        visit(self / 64 % WORDS, 1 << (self % 64));
    }
}

impl RowSelection for RowMask {
    #[inline(always)]
    fn single(self) -> Option<usize> {
        None
    }

    #[inline(always)]
    fn within(self, mask: &RowMask) -> Option<RowMask> {
        Some(self & *mask).filter(|rows| !rows.is_empty())
    }

    #[inline(always)]
    fn each_word(self, mut visit: impl FnMut(usize, u64)) {
        let RowMask([a, b, c, d]) = self;
        visit(0, a);
        visit(1, b);
        visit(2, c);
        visit(3, d);
    }
}

/// The living entities of a page that matches as a [`Whole`]. Their mask is read only if need be.
#[derive(Clone, Copy)]
pub struct SettledRows<'w>(pub &'w SlotSet, pub usize);

impl RowSelection for SettledRows<'_> {
    const ARE_SETTLED: bool = true;

    #[inline(always)]
    fn single(self) -> Option<usize> {
        None
    }

    fn within(self, _: &RowMask) -> Option<Self> {
        unreachable!("only an `Option` narrows its rows, and that is not flat data")
    }

    #[inline(always)]
    fn each_word(self, visit: impl FnMut(usize, u64)) {
        self.0.mask(self.1).each_word(visit);
    }
}

/// A set of the rows of one page.
#[derive(Clone, Copy, Default, Debug, Eq)]
pub struct RowMask(pub [u64; WORDS]);

// Comparing the arrays would take both out of registers.
impl PartialEq for RowMask {
    #[inline(always)]
    fn eq(&self, RowMask(other): &RowMask) -> bool {
        let RowMask([a, b, c, d]) = *self;
        (a ^ other[0]) | (b ^ other[1]) | (c ^ other[2]) | (d ^ other[3]) == 0
    }
}

impl RowMask {
    pub const NONE: RowMask = RowMask([0; WORDS]);

    #[inline(always)]
    pub fn one(row: usize) -> RowMask {
        // Computed in registers: a wide load after a narrow store would stall.
        RowMask([0, 1, 2, 3].map(|word| u64::from(word == row / 64) << (row % 64)))
    }

    /// The rows lower than `row`, which may be `PAGE`.
    #[inline]
    pub fn below(row: usize) -> RowMask {
        let word = |first: usize| !u64::MAX.unbounded_shl(row.saturating_sub(first).min(64) as u32);
        RowMask([word(0), word(64), word(128), word(192)])
    }

    #[inline(always)]
    pub fn has(&self, row: usize) -> bool {
        self.0[row / 64 % WORDS] & (1 << (row % 64)) != 0
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize) {
        self.0[row / 64 % WORDS] |= 1 << (row % 64);
    }

    /// Takes out `row`, and tells whether that leaves the mask empty.
    #[inline(always)]
    pub fn unset(&mut self, row: usize) -> bool {
        let word = &mut self.0[row / 64 % WORDS];
        *word &= !(1 << (row % 64));
        // A wide load right after a narrow store stalls, so the word is tested first.
        *word == 0 && self.is_empty()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.0[0] & self.0[1] & self.0[2] & self.0[3] == !0
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&bits| bits != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn last(&self) -> Option<usize> {
        let last = |word: usize| Some(word * 64 + self.0[word].checked_ilog2()? as usize);
        last(3)
            .or_else(|| last(2))
            .or_else(|| last(1))
            .or_else(|| last(0))
    }

    #[inline(always)]
    pub fn rows(self) -> RowIter {
        RowIter {
            waiting: self,
            base: 0,
        }
    }

    /// The rows, highest first.
    #[inline(always)]
    pub fn rows_from_last(self) -> impl Iterator<Item = usize> {
        let RowMask([a, b, c, d]) = self;
        let mirrored = RowMask([d, c, b, a].map(u64::reverse_bits));
        mirrored.rows().map(|row| PAGE - 1 - row)
    }

    /// How many of the rows are lower than `row`.
    pub fn rank(&self, row: usize) -> usize {
        (*self & RowMask::below(row)).count()
    }

    /// The rows that differ from the row before them.
    #[inline(always)]
    pub fn edges(self) -> RowMask {
        RowMask(std::array::from_fn(|word| {
            let carry = match word {
                0 => self.0[0] & 1,
                _ => self.0[word - 1] >> 63,
            };
            self.0[word] ^ (self.0[word] << 1 | carry)
        }))
    }
}

/// The rows of a mask, lowest first.
#[derive(Clone, Copy)]
pub struct RowIter {
    /// The words from `base` on. They shift down as they empty, and so stay in registers.
    waiting: RowMask,
    base: usize,
}

impl Iterator for RowIter {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.waiting.0[0] == 0 {
            let RowMask([_, b, c, d]) = self.waiting;
            if b | c | d == 0 {
                return None;
            }
            (self.waiting, self.base) = (RowMask([b, c, d, 0]), self.base + 64);
        }
        let bits = self.waiting.0[0];
        self.waiting.0[0] = bits & (bits - 1);
        Some(self.base + bits.trailing_zeros() as usize)
    }
}

impl BitAnd for RowMask {
    type Output = RowMask;

    #[inline(always)]
    fn bitand(self, RowMask(other): RowMask) -> RowMask {
        let RowMask([a, b, c, d]) = self;
        RowMask([a & other[0], b & other[1], c & other[2], d & other[3]])
    }
}

impl BitOr for RowMask {
    type Output = RowMask;

    #[inline(always)]
    fn bitor(self, other: RowMask) -> RowMask {
        !(!self & !other)
    }
}

impl Not for RowMask {
    type Output = RowMask;

    #[inline(always)]
    fn not(self) -> RowMask {
        let RowMask([a, b, c, d]) = self;
        RowMask([!a, !b, !c, !d])
    }
}

/// A growable set of small numbers, such as pages.
#[derive(Clone, Default)]
pub struct IndexSet(Vec<u64>);

impl IndexSet {
    pub const EMPTY: IndexSet = IndexSet(Vec::new());

    #[inline(always)]
    pub fn word(&self, word: usize) -> u64 {
        self.0.get(word).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn word_count(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn has(&self, index: usize) -> bool {
        self.word(index / 64) & (1 << (index % 64)) != 0
    }

    #[inline]
    pub fn insert(&mut self, index: usize) {
        if index / 64 >= self.0.len() {
            std::hint::cold_path();
            self.0.resize(index / 64 + 1, 0);
        }
        self.0[index / 64] |= 1 << (index % 64);
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        if let Some(word) = self.0.get_mut(index / 64) {
            *word &= !(1 << (index % 64));
        }
    }

    pub fn add_all(&mut self, other: &IndexSet) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word |= other;
        }
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// The lowest member that is not lower than `floor`.
    #[inline]
    pub fn next_from(&self, floor: usize) -> Option<usize> {
        let in_word = SetBits(self.word(floor / 64) >> (floor % 64)).next();
        (in_word.map(|bit| floor + bit)).or_else(|| self.first_from(floor / 64 * 64 + 64))
    }

    /// The lowest member, given that none is lower than `floor`.
    pub fn first_from(&self, floor: usize) -> Option<usize> {
        let word = (floor / 64..self.0.len()).find(|&word| self.0[word] != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        (self.0.iter().enumerate())
            .flat_map(|(word, &bits)| SetBits(bits).map(move |bit| word * 64 + bit))
    }
}

/// A set of slots, with a summary of the pages that hold any.
#[derive(Clone, Default)]
pub struct SlotSet {
    masks: Vec<RowMask>,
    pages: IndexSet,
}

impl SlotSet {
    #[inline(always)]
    pub fn pages(&self) -> &IndexSet {
        &self.pages
    }

    /// The mask of each page, up to the last that ever had a member.
    #[inline(always)]
    pub fn masks(&self) -> &[RowMask] {
        &self.masks
    }

    #[inline(always)]
    pub fn mask(&self, page: usize) -> &RowMask {
        self.masks.get(page).unwrap_or(&RowMask::NONE)
    }

    #[inline(always)]
    pub fn has(&self, slot: u32) -> bool {
        let (page, row) = locate(slot);
        self.mask(page).has(row)
    }

    #[inline]
    pub fn insert(&mut self, slot: u32) {
        let (page, row) = locate(slot);
        let word = &mut self.grow_to(page).0[row / 64];
        if std::mem::replace(word, *word | 1 << (row % 64)) == 0 {
            self.pages.insert(page);
        }
    }

    /// Tells whether the slot was there.
    #[inline]
    pub fn remove(&mut self, slot: u32) -> bool {
        let (page, row) = locate(slot);
        let present = self.has(slot);
        if present && self.masks[page].unset(row) {
            self.pages.remove(page);
        }
        present
    }

    #[inline(always)]
    pub fn add_rows(&mut self, page: usize, rows: RowMask) {
        if !rows.is_empty() {
            let mask = self.grow_to(page);
            *mask = *mask | rows;
            self.pages.insert(page);
        }
    }

    #[inline(always)]
    pub fn set_mask(&mut self, page: usize, mask: RowMask) {
        if !mask.is_empty() {
            *self.grow_to(page) = mask;
            self.pages.insert(page);
        } else if let Some(old) = self.masks.get_mut(page) {
            *old = mask;
            self.pages.remove(page);
        }
    }

    /// Takes time in proportion to the pages in use, and not to the capacity.
    pub fn clear(&mut self) {
        self.pages
            .iter()
            .for_each(|page| self.masks[page] = RowMask::NONE);
        self.pages.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let slots = |page: usize| self.masks[page].rows().map(move |row| slot_at(page, row));
        self.pages.iter().flat_map(slots)
    }

    #[inline]
    fn grow_to(&mut self, page: usize) -> &mut RowMask {
        if page >= self.masks.len() {
            std::hint::cold_path();
            self.masks.resize(page + 1, RowMask::NONE);
        }
        &mut self.masks[page]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rank_below_and_edges_agree_with_counting_rows() {
        let mask = RowMask([0x8000_0000_0000_00f1, 1, 0, 0xf000_0000_0000_0002]);
        for row in 0..PAGE {
            let lower = mask.rows().filter(|&other| other < row).count();
            assert_eq!(mask.rank(row), lower);
            assert_eq!((mask & RowMask::below(row)).count(), lower);
            let differs = row > 0 && mask.has(row) != mask.has(row - 1);
            assert_eq!(mask.edges().has(row), differs);
        }
        assert!(RowMask::below(PAGE).is_full());
    }

    #[test]
    fn summary_holds_exactly_the_pages_with_members() {
        let mut set = SlotSet::default();
        for slot in [70_000, 3, 200] {
            set.insert(slot);
        }
        assert!(set.remove(3) && !set.remove(3) && set.remove(70_000));
        assert_eq!(Vec::from_iter(set.pages().iter()), [0]);
        assert_eq!(Vec::from_iter(set.iter()), [200]);
    }
}
