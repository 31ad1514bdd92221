//! Puts quads in order of depth, keeping the order of arrival within one. What is sorted is runs of
//! equal depth, so a layer of tiles is one item, and runs that arrive in order cost nothing.

use super::Quad;
use super::layers::Depth;

const DIGIT_BITS: u32 = 11;
/// Below this many runs, counting digits costs more than comparing.
const FEW: usize = 512;

#[derive(Clone, Copy, Debug, Default)]
struct Run {
    depth: Depth,
    start: u32,
    end: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Order {
    runs: Vec<Run>,
    /// The depth of the last run. Quads that come before any run are at the lowest.
    depth: Depth,
    spare_runs: Vec<Run>,
    spare_quads: Vec<Quad>,
}

impl Order {
    pub fn clear(&mut self) {
        self.depth = Depth(0);
        self.runs.clear();
        self.runs.push(Run::default());
    }

    /// Takes note that the quad at `index`, the next one, has this depth.
    #[inline(always)]
    pub fn note(&mut self, depth: Depth, index: usize) {
        if depth != self.depth {
            self.depth = depth;
            self.runs.push(Run {
                depth,
                start: index as u32,
                end: 0,
            });
        }
    }

    /// Returns how many quads lie below `mark`.
    pub fn sort(&mut self, quads: &mut Vec<Quad>, mark: Depth) -> usize {
        let (mut end, mut above, mut is_sorted, mut below) =
            (quads.len() as u32, Depth(u64::MAX), true, 0);
        for run in self.runs.iter_mut().rev() {
            run.end = std::mem::replace(&mut end, run.start);
            is_sorted &= run.depth <= std::mem::replace(&mut above, run.depth);
            below += if run.depth < mark {
                run.end - run.start
            } else {
                0
            };
        }
        if !is_sorted {
            self.sort_runs();
            self.spare_quads.clear();
            for run in &self.runs {
                match &quads[run.start as usize..run.end as usize] {
                    [quad] => self.spare_quads.push(*quad),
                    several => self.spare_quads.extend_from_slice(several),
                }
            }
            std::mem::swap(quads, &mut self.spare_quads);
        }
        below as usize
    }

    /// A radix sort over just the bits in which depths differ. The first run is the lowest already.
    fn sort_runs(&mut self) {
        if self.runs.len() < FEW {
            return self.runs.sort_by_key(|run| run.depth);
        }
        let sample = self.runs[1].depth.0;
        let mut differing =
            (self.runs[1..].iter()).fold(0, |bits, run| bits | run.depth.0 ^ sample);
        self.spare_runs.resize(self.runs.len(), Run::default());
        self.spare_runs[0] = self.runs[0];
        while differing != 0 {
            let shift = differing.trailing_zeros();
            let mask = (1 << DIGIT_BITS) - 1;
            differing &= !(mask << shift);
            let digit = |run: &Run| (run.depth.0 >> shift & mask) as usize;
            let mut places = [0u32; 1 << DIGIT_BITS];
            self.runs[1..]
                .iter()
                .for_each(|run| places[digit(run)] += 1);
            places
                .iter_mut()
                .fold(1, |first, count| first + std::mem::replace(count, first));
            for run in &self.runs[1..] {
                let place = &mut places[digit(run)];
                self.spare_runs[*place as usize] = *run;
                *place += 1;
            }
            std::mem::swap(&mut self.runs, &mut self.spare_runs);
        }
    }
}
