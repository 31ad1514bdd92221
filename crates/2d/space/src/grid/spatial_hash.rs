//! A spatial hash: sorts points by the square cell that they lie in, in linear time and memory
//! however far apart they are.
//!
//! The cell in column `x` and row `y` goes in bucket `x + y × stride`, modulo the number of
//! buckets. So the points of neighbouring cells in a row are contiguous in memory, and a block of
//! cells is one slice for each row. Far cells may share a bucket, so callers still measure each
//! distance.

use std::ops::Range;

use glam::{DVec2, Vec2};

/// Adding this to an `f64` leaves the nearest whole number in its low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// Points further out than this many cells share the outermost one.
const FURTHEST: f64 = (1u64 << 50) as f64;
/// The buckets make at least this many rows, so that a block a few cells high never wraps round
/// onto its own buckets.
const MIN_ROWS: i64 = 8;

/// Points sorted by the cell that they are in, so that those near a place lie in a few runs.
#[derive(Clone, Debug, Default)]
pub struct SpatialHash {
    /// The reciprocal of the cell size.
    per_unit: f64,
    stride: i64,
    /// A power of two.
    bucket_count: i64,
    /// The corners of the bounding box of the finite points.
    low: DVec2,
    high: DVec2,
    /// Where each bucket begins in the sorted order, and where the last one ends.
    starts: Vec<u32>,
    /// Each point's bucket, while sorting.
    buckets: Vec<u32>,
}

/// A rectangle of cells, as rows of buckets. No bucket is in it twice.
#[derive(Clone, Copy)]
pub struct CellBlock {
    first: i64,
    columns: i64,
    /// How many rows it has.
    pub rows: i64,
}

impl SpatialHash {
    /// A counting sort by bucket. Calls `place` with each point's index and its index in the sorted
    /// order.
    #[inline(always)]
    pub fn sort(&mut self, points: &[Vec2], cell_size: f64, mut place: impl FnMut(usize, usize)) {
        self.lay_out(points, cell_size);
        let (mut buckets, mut starts) = (
            std::mem::take(&mut self.buckets),
            std::mem::take(&mut self.starts),
        );
        buckets.clear();
        buckets.extend(points.iter().map(|&point| self.bucket(point) as u32));
        starts.clear();
        starts.resize(self.bucket_count as usize + 1, 0);
        for &bucket in &buckets {
            starts[bucket as usize] += 1;
        }
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        for (index, &bucket) in buckets.iter().enumerate().rev() {
            let start = &mut starts[bucket as usize];
            *start -= 1;
            place(index, *start as usize);
        }
        (self.buckets, self.starts) = (buckets, starts);
    }

    /// Chooses the number of buckets and the stride. Each cell gets a bucket of its own if the
    /// points' bounds are small enough for that.
    #[inline(always)]
    fn lay_out(&mut self, points: &[Vec2], cell_size: f64) {
        self.per_unit = 1.0 / cell_size;
        (self.low, self.high) = bounds(points);
        let span = |low, high| (self.cell(high) - self.cell(low)).max(0) + 3;
        let (width, height) = (span(self.low.x, self.high.x), span(self.low.y, self.high.y));
        let wanted = width.saturating_mul(height.max(MIN_ROWS));
        let wanted = wanted.min(2 * points.len() as i64).clamp(64, 1 << 30);
        self.bucket_count = (wanted as u64).next_power_of_two() as i64;
        let widest = (self.bucket_count / height).max(self.bucket_count.isqrt());
        // An odd stride takes a column through every bucket before it repeats one.
        self.stride = (width.min(widest).min(self.bucket_count / MIN_ROWS) - 1) | 1;
    }

    #[inline(always)]
    fn cell(&self, coordinate: f64) -> i64 {
        let cells = coordinate * self.per_unit;
        // NaN fails the first comparison, so it lands in the outermost cell.
        let cells = if cells < FURTHEST { cells } else { FURTHEST };
        let cells = if cells > -FURTHEST { cells } else { -FURTHEST };
        (cells + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
    }

    #[inline(always)]
    fn bucket_of(&self, column: i64, row: i64) -> i64 {
        let bucket = (row as u32).wrapping_mul(self.stride as u32);
        i64::from(bucket.wrapping_add(column as u32)) & (self.bucket_count - 1)
    }

    #[inline(always)]
    fn bucket(&self, point: Vec2) -> i64 {
        self.bucket_of(self.cell(point.x.into()), self.cell(point.y.into()))
    }

    /// The cells that a square touches, and whether they hold every finite point.
    pub fn square(&self, centre: DVec2, half_side: f64) -> (CellBlock, bool) {
        // The margin covers rounding errors in these sums and in the caller's distances.
        let half_side = half_side + (half_side + centre.abs().max_element()) * 1e-12;
        let (low, high) = (centre - half_side, centre + half_side);
        let is_all = low.cmple(self.low).all() && high.cmpge(self.high).all();
        let (low, high) = (low.max(self.low), high.min(self.high));
        if !low.cmple(high).all() {
            return (self.block(0, 0, 0), is_all);
        }
        let (column, row) = (self.cell(low.x), self.cell(low.y));
        let (columns, rows) = (self.cell(high.x) - column + 1, self.cell(high.y) - row + 1);
        let block = self.block(self.bucket_of(column, row), columns, rows);
        (block, is_all || block.columns == self.bucket_count)
    }

    /// The cells within `reach` units of a run of sorted points.
    #[inline(always)]
    pub fn around(&self, first: Vec2, last: Vec2, reach: f32) -> CellBlock {
        // The margin covers the rounding of a distance in `f32`.
        let reach = (f64::from(reach) * self.per_unit * (1.0 + 1e-6)).min(1e9) as i64 + 1;
        let (first, last) = (self.bucket(first), self.bucket(last));
        let corner = first - reach * (self.stride + 1);
        self.block(corner, last - first + 1 + 2 * reach, 1 + 2 * reach)
    }

    #[inline(always)]
    fn block(&self, first: i64, columns: i64, rows: i64) -> CellBlock {
        let span = (rows - 1).saturating_mul(self.stride);
        let span = span.saturating_add(columns);
        let (columns, rows) = match span >= self.bucket_count || columns >= self.stride {
            true => (span.min(self.bucket_count), 1),
            false => (columns, rows),
        };
        CellBlock {
            first,
            columns,
            rows,
        }
    }

    /// The sorted indexes of the points in one row of a block. The second range is empty unless the
    /// row wraps past the last bucket.
    #[inline(always)]
    pub fn row(&self, block: CellBlock, row: i64) -> [Range<usize>; 2] {
        let first = (block.first + row * self.stride) & (self.bucket_count - 1);
        let end = first + block.columns;
        let start = |bucket: i64| self.starts[bucket as usize] as usize;
        [
            start(first)..start(end.min(self.bucket_count)),
            0..start((end - self.bucket_count).max(0)),
        ]
    }
}

#[inline(always)]
fn bounds(points: &[Vec2]) -> (DVec2, DVec2) {
    // Compares integers that sort as the floats do, because the compiler vectorises `min` and `max`
    // only for integers.
    let ordered = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let (mut low, mut high) = ([i32::MAX; 2], [i32::MIN; 2]);
    for point in points {
        for (axis, value) in point.to_array().into_iter().enumerate() {
            let key = ordered(value.to_bits() as i32);
            low[axis] = low[axis].min(key);
            high[axis] = high[axis].max(key);
        }
    }
    let corner = |keys: [i32; 2], otherwise: f32| {
        let values = keys.map(|key| f32::from_bits(ordered(key) as u32));
        DVec2::from(
            values.map(|value| f64::from(if value.is_finite() { value } else { otherwise })),
        )
    };
    (corner(low, f32::MIN), corner(high, f32::MAX))
}
