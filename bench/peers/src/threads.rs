//! Spreads a pass over rayon's threads, for the libraries that leave that to their users.

use crate::passes::{zip, zip3};
use rayon::prelude::*;
use std::sync::Mutex;

/// The most entities in one job.
pub const BATCH: usize = 2048;

/// Starts the pool. The calling thread is one of its threads, so it need not sleep and be woken
/// for every pass.
pub fn start_pool(threads: usize) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    // This fails only if there is a pool already, as when tests share a process.
    _ = pool.use_current_thread().build_global();
}

/// Calls `work` with each number below `count`, in parallel.
pub fn in_parallel(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(work);
}

/// Does `work` on each of `jobs`, in parallel.
pub fn spread<J: Send>(jobs: impl Iterator<Item = J>, work: impl Fn(J) + Sync) {
    // Jobs are taken by number, so that rayon's code is compiled once and not for every pass.
    let jobs = Vec::from_iter(jobs.map(|job| Mutex::new(Some(job))));
    in_parallel(jobs.len(), &|index| {
        work(jobs[index].lock().unwrap().take().unwrap());
    });
}

/// Runs `rule` on the rows of each pair of slices, in parallel.
pub fn spread_slices<'a, W: Send + 'a, R: Sync + 'a>(
    tables: impl Iterator<Item = (&'a mut [W], &'a [R])>,
    rule: impl Fn(&mut W, &R) + Copy + Sync,
) {
    let jobs = tables.flat_map(|(w, r)| w.chunks_mut(BATCH).zip(r.chunks(BATCH)));
    spread(jobs, |(w, r)| zip(w, r, rule));
}

/// [`spread_slices`] with two slices to read.
pub fn spread_slices3<'a, W: Send + 'a, A: Sync + 'a, B: Sync + 'a>(
    tables: impl Iterator<Item = (&'a mut [W], &'a [A], &'a [B])>,
    rule: impl Fn(&mut W, &A, &B) + Copy + Sync,
) {
    let jobs = tables.flat_map(|(w, a, b)| {
        let read = a.chunks(BATCH).zip(b.chunks(BATCH));
        w.chunks_mut(BATCH).zip(read)
    });
    spread(jobs, |(w, (a, b))| zip3(w, a, b, rule));
}
