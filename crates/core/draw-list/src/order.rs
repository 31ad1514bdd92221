//! Sorts a pass's quads: by depth, then by when their root entity was spawned, then in the order
//! that they were added.
//!
//! It sorts runs of quads and not single ones, so a whole tile layer is one item, and runs that are
//! already in order are not moved.

use crate::depth::Depth;
use crate::quad::Quad;

const DIGIT_BITS: u32 = 11;
/// Below this many spans, a comparison sort is faster than the radix sort.
const FEW: usize = 512;
/// A depth that no quad has, as its y part is a NaN. Setting it makes the next quad start a new
/// run.
const NO_DEPTH: Depth = Depth(1);

/// A range of quads or of runs, and what it is sorted by.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    key: u64,
    start: u32,
    end: u32,
}

impl Span {
    /// Starts a span. `close` fills in its end later.
    #[inline(always)]
    fn starting_at(start: usize, key: u64) -> Self {
        let start = start as u32;
        Self { key, start, end: 0 }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Order {
    /// Ranges of quads of one depth, which is their key. The first is at the lowest depth.
    runs: Vec<Span>,
    /// The depth of the last run.
    depth: Depth,
    /// Ranges of runs, each from entities that were spawned one right after another. The key is the
    /// first one's spawn number. The first group has what was drawn before any entity.
    groups: Vec<Span>,
    /// The spawn number that would continue the last group.
    next_spawn: u64,
    /// Is added to each spawn number.
    pub spawn_offset: u64,
    /// The first run that was drawn after the entities.
    entities_end: usize,
    spare_spans: Vec<Span>,
    spare_quads: Vec<Quad>,
    spare_numbers: Vec<u32>,
}

impl Order {
    pub fn clear(&mut self) {
        self.depth = Depth(0);
        self.runs.clear();
        self.runs.push(Span::default());
        self.groups.clear();
        self.groups.push(Span::default());
        // No entity continues the first group.
        (self.next_spawn, self.spawn_offset) = (u64::MAX, 0);
    }

    /// Takes note that the next quads are of `count` entities, whose spawn numbers count up from
    /// `first`. It may be told of the last entity again.
    #[inline(always)]
    pub fn begin_entities(&mut self, first: u64, count: usize) {
        let first = first + self.spawn_offset;
        let continues = self.next_spawn.wrapping_sub(first) <= 1;
        self.next_spawn = first + count as u64;
        if continues {
            return;
        }
        self.depth = NO_DEPTH;
        match self.groups.last_mut() {
            // Nothing of the last group was in view.
            Some(group) if group.start as usize == self.runs.len() => group.key = first,
            _ => self.groups.push(Span::starting_at(self.runs.len(), first)),
        }
    }

    /// The highest layer so far, other than the very top.
    pub fn top_layer(&self) -> i32 {
        let layers = self.runs.iter().map(|run| Depth(run.key).layer());
        layers
            .filter(|&layer| layer < i32::MAX)
            .max()
            .unwrap_or(i32::MIN)
    }

    /// Takes note that the next quads are of no entity.
    pub fn end_entities(&mut self) {
        self.depth = NO_DEPTH;
        self.entities_end = self.runs.len();
    }

    /// Takes note that the quad at `index`, the next one, has this depth.
    #[inline(always)]
    pub fn note(&mut self, depth: Depth, index: usize) {
        if depth != self.depth {
            self.depth = depth;
            self.runs.push(Span::starting_at(index, depth.0));
        }
    }

    /// Takes note that the quad at `index`, the last one, is gone.
    pub fn forget_from(&mut self, index: usize) {
        let is_own_run =
            self.runs.len() > 1 && self.runs[self.runs.len() - 1].start as usize == index;
        if is_own_run
            && self
                .groups
                .last()
                .is_none_or(|group| (group.start as usize) < self.runs.len())
        {
            self.runs.pop();
            self.depth = NO_DEPTH;
        }
    }

    /// Sorts `quads`, and returns how many have a depth below `mark`. Each list `beside` them is empty,
    /// or has a number for each quad and is sorted alike.
    pub fn sort(
        &mut self,
        quads: &mut Vec<Quad>,
        beside: [&mut Vec<u32>; 2],
        mark: Depth,
    ) -> usize {
        let (mut is_by_depth, below) = close(&mut self.runs, quads.len(), mark.0);
        let (is_by_spawn, _) = close(&mut self.groups, self.entities_end, 0);
        if !is_by_spawn {
            self.sort_by_spawn();
            is_by_depth = self.runs.is_sorted_by_key(|run| run.key);
        }
        if !is_by_depth {
            sort_spans(&mut self.runs, &mut self.spare_spans);
        }
        if !(is_by_spawn && is_by_depth) {
            self.spare_quads.clear();
            gather(quads, &self.runs, &mut self.spare_quads);
            std::mem::swap(quads, &mut self.spare_quads);
            for numbers in beside.into_iter().filter(|numbers| !numbers.is_empty()) {
                self.spare_numbers.clear();
                gather(numbers, &self.runs, &mut self.spare_numbers);
                std::mem::swap(numbers, &mut self.spare_numbers);
            }
        }
        below
    }

    /// Puts the runs in the order of their groups.
    fn sort_by_spawn(&mut self) {
        sort_spans(&mut self.groups, &mut self.spare_spans);
        self.spare_spans.clear();
        gather(&self.runs, &self.groups, &mut self.spare_spans);
        (self.spare_spans).extend_from_slice(&self.runs[self.entities_end..]);
        std::mem::swap(&mut self.runs, &mut self.spare_spans);
    }
}

/// Ends each span where the next starts, and the last at `end`. Returns whether they are in order,
/// and how many items have a key below `mark`.
fn close(spans: &mut [Span], end: usize, mark: u64) -> (bool, usize) {
    let (mut end, mut above, mut is_sorted, mut below) = (end as u32, u64::MAX, true, 0);
    for span in spans.iter_mut().rev() {
        span.end = std::mem::replace(&mut end, span.start);
        is_sorted &= span.key <= std::mem::replace(&mut above, span.key);
        below += if span.key < mark {
            span.end - span.start
        } else {
            0
        };
    }
    (is_sorted, below as usize)
}

/// Appends the items of each span to `out`.
fn gather<T: Copy>(items: &[T], spans: &[Span], out: &mut Vec<T>) {
    for span in spans {
        match &items[span.start as usize..span.end as usize] {
            [item] => out.push(*item),
            several => out.extend_from_slice(several),
        }
    }
}

/// A stable radix sort over just the bits in which keys differ. The first span is the lowest already.
fn sort_spans(spans: &mut Vec<Span>, spare: &mut Vec<Span>) {
    if spans.len() < FEW {
        return spans.sort_by_key(|span| span.key);
    }
    let sample = spans[1].key;
    let mut differing = (spans[1..].iter()).fold(0, |bits, span| bits | span.key ^ sample);
    spare.resize(spans.len(), Span::default());
    spare[0] = spans[0];
    while differing != 0 {
        let shift = differing.trailing_zeros();
        let mask = (1 << DIGIT_BITS) - 1;
        differing &= !(mask << shift);
        let digit = |span: &Span| (span.key >> shift & mask) as usize;
        let mut places = [0u32; 1 << DIGIT_BITS];
        spans[1..].iter().for_each(|span| places[digit(span)] += 1);
        places
            .iter_mut()
            .fold(1, |first, count| first + std::mem::replace(count, first));
        for span in &spans[1..] {
            let place = &mut places[digit(span)];
            spare[*place as usize] = *span;
            *place += 1;
        }
        std::mem::swap(spans, spare);
    }
}
