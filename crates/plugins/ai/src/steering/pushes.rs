//! Works out how some members of a crowd push each other apart, with SIMD.
//!
//! Each push is rounded to a whole number of 65,536ths before it is added. Whole numbers add up the
//! same in any order, so the result does not depend on the cells, the lanes or the strips.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u32x8};
use glam::Vec2;
use quadrille_math as math;
use quadrille_space::grid::SpatialHash;

/// The members in one SIMD batch. A wider batch spans more cells, and so tests more candidates that
/// turn out to be too far away.
const LANES: usize = 8;
/// What sorting a batch and setting it up costs, where testing a candidate against it costs 1.
const BATCH_WORK: usize = 40;
/// How much work lies between two landmarks.
pub const LANDMARK_WORK: usize = 2000;
/// From 128 to 256, an `f32` counts in 65,536ths. So adding this rounds a push, and leaves it in the
/// low bits.
const ROUNDER: f32 = 192.0;

/// The sum of the pushes on one member.
#[derive(Clone, Copy, Default)]
pub struct Push {
    x: i32,
    y: i32,
    /// How many members are at the very same point, itself included.
    stacked: u32,
}

impl Push {
    pub fn vector(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32) / 65536.0
    }

    pub fn is_stacked(self) -> bool {
        self.stacked > 1
    }
}

/// Scratch buffers. Only their allocations carry over from tick to tick.
#[derive(Default)]
pub struct Pushes {
    /// Each member's index in the order of the cells, which `sorted` and `pushes` are in.
    sorted_indexes: Vec<u32>,
    cells: SpatialHash,
    sorted: Vec<Member>,
    pushes: Vec<Push>,
    /// The centres of a few members, with about the same amount of work between each and the next.
    pub landmarks: Vec<Vec2>,
}

#[derive(Clone, Copy, Default)]
struct Member {
    centre: Vec2,
    radius: f32,
}

impl Pushes {
    /// The push on each member, in their order. No radius is negative or NaN.
    pub fn find(
        &mut self,
        centres: &[Vec2],
        radii: &[f32],
        level: Level,
    ) -> impl Iterator<Item = Push> {
        dispatch!(level, _ => self.sort(centres, radii));
        self.pushes.resize(centres.len(), Push::default());
        self.landmarks.clear();
        let (pushes, landmarks) = (&mut self.pushes[..], &mut self.landmarks);
        dispatch!(level, simd => push_all(simd, &self.cells, &self.sorted, pushes, landmarks));
        (self.sorted_indexes.iter()).map(|&place| self.pushes[place as usize])
    }

    #[inline(always)]
    fn sort(&mut self, centres: &[Vec2], radii: &[f32]) {
        self.sorted_indexes.resize(centres.len(), 0);
        self.sorted.resize(centres.len(), Member::default());
        let (sorted_indexes, sorted) = (&mut self.sorted_indexes[..], &mut self.sorted[..]);
        // A little more than the radius, so that one ring of cells covers it despite rounding.
        let cell_size = math::clamp(f64::from(usual_radius(radii)), 1e-6, 1e30) * 1.0001;
        self.cells.sort(centres, cell_size, |index, place| {
            let (centre, radius) = (centres[index], radii[index]);
            (sorted_indexes[index], sorted[place]) = (place as u32, Member { centre, radius });
        });
    }
}

/// The largest radius, leaving out those over twice the geometric mean. A member with a huge radius
/// then searches more cells, rather than making the cells coarse for all.
#[inline(always)]
fn usual_radius(radii: &[f32]) -> f32 {
    // The bits of a positive float are close to its logarithm.
    let bits = radii.iter().map(|radius| radius.to_bits());
    let sum = bits.clone().map(u64::from).fold(0, u64::wrapping_add);
    let count = bits.clone().filter(|&bits| bits != 0).count();
    let limit = (sum / count.max(1) as u64) as u32 + (1 << 23);
    let usual = bits.map(|bits| if bits <= limit { bits } else { 0 });
    f32::from_bits(usual.fold(0, u32::max))
}

/// Sums the pushes on each member. Those that are adjacent in the sorted order have nearly
/// the same neighbours, so each candidate is tested against a whole SIMD batch of them.
#[inline(always)]
fn push_all<S: Simd>(
    simd: S,
    cells: &SpatialHash,
    sorted: &[Member],
    pushes: &mut [Push],
    landmarks: &mut Vec<Vec2>,
) {
    let mut work = 0;
    for (batch, pushes) in sorted.chunks(LANES).zip(pushes.chunks_mut(LANES)) {
        let last = batch.len() - 1;
        let own_x = f32x8::from_fn(simd, |lane| batch[lane.min(last)].centre.x);
        let own_y = f32x8::from_fn(simd, |lane| batch[lane.min(last)].centre.y);
        let radius = f32x8::from_fn(simd, |lane| batch[lane.min(last)].radius);
        let (one, rounder) = (f32x8::splat(simd, 1.0), f32x8::splat(simd, ROUNDER));
        let (limit, falloff) = (radius * radius, one / radius);
        let none = u32x8::splat(simd, 0);
        let (mut push_x, mut push_y, mut stacked) = (none, none, none);

        let reach = radius.reduce_max();
        let block = cells.around(batch[0].centre, batch[last].centre, reach);
        for row in 0..if reach > 0.0 { block.rows } else { 0 } {
            for run in cells.row(block, row) {
                work += run.len();
                for other in &sorted[run] {
                    let (x, y) = (own_x - other.centre.x, own_y - other.centre.y);
                    let square = x * x + y * y;
                    let scale = one / square.sqrt() - falloff;
                    let counts = square.simd_gt(0.0) & square.simd_lt(limit);
                    let (x, y) = (x * scale + rounder, y * scale + rounder);
                    push_x += counts.select(x, rounder).to_bits() - rounder.to_bits();
                    push_y += counts.select(y, rounder).to_bits() - rounder.to_bits();
                    stacked += square.simd_eq(0.0).select(none + 1, none);
                }
            }
        }
        for (lane, push) in pushes.iter_mut().enumerate() {
            let (x, y, stacked) = (push_x[lane] as i32, push_y[lane] as i32, stacked[lane]);
            *push = Push { x, y, stacked };
        }
        work += BATCH_WORK;
        while work >= LANDMARK_WORK {
            landmarks.push(batch[0].centre);
            work -= LANDMARK_WORK;
        }
    }
}
