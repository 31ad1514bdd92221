//! The order in which entities were spawned, which breaks ties in the draw order.
//!
//! Each spawn takes the next number of a counter. Only comparisons of the numbers mean anything.
//! They are in snapshots and saves, and in no checksum.

use crate::bits::{PAGE, RowMask};

/// The spawn numbers of one page's rows. Those of dead rows mean nothing.
#[derive(Clone)]
pub enum PageOrder {
    /// Each row has this number plus its index, wrapping. A page that was filled in one go is
    /// like this, and so needs no memory for its order.
    Rising(u64),
    Listed(Box<[u64; PAGE]>),
}

impl PageOrder {
    #[inline(always)]
    pub fn get(&self, row: usize) -> u64 {
        match self {
            Self::Rising(first) => first.wrapping_add(row as u64),
            Self::Listed(numbers) => numbers[row % PAGE],
        }
    }

    /// Gives one row its number. The rows in `others` keep theirs.
    #[inline(always)]
    pub fn set(&mut self, row: usize, number: u64, others: &RowMask) {
        match self {
            Self::Rising(first) if first.wrapping_add(row as u64) == number => {}
            Self::Rising(_) => self.break_run(row, number, others),
            Self::Listed(numbers) => numbers[row % PAGE] = number,
        }
    }

    #[cold]
    fn break_run(&mut self, row: usize, number: u64, others: &RowMask) {
        *self = if others.is_empty() {
            Self::Rising(number.wrapping_sub(row as u64))
        } else {
            let mut numbers = Box::new(std::array::from_fn(|row| self.get(row)));
            numbers[row] = number;
            Self::Listed(numbers)
        };
    }

    /// Numbers `rows` upwards from `first`. The rows in `others` keep their numbers.
    pub fn set_rows(&mut self, rows: RowMask, first: u64, others: &RowMask) {
        let Some(lowest) = rows.first() else { return };
        self.set(lowest, first, others);
        let is_unbroken = rows == RowMask::below(lowest + rows.count()) & !RowMask::below(lowest);
        if !(is_unbroken && matches!(self, Self::Rising(_))) {
            for (row, number) in rows.rows().zip(first..) {
                self.set(row, number, &rows);
            }
        }
    }

    /// The bytes that it holds on the heap.
    pub fn heap_size(&self) -> usize {
        match self {
            Self::Rising(_) => 0,
            Self::Listed(numbers) => size_of_val(&**numbers),
        }
    }
}

/// The spawn numbers of entities in neighbouring slots.
pub enum SpawnNumbers<'w> {
    /// They count up from this one.
    Rising(u64),
    /// One for each.
    Listed(&'w [u64]),
}
