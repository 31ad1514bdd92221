//! Runs consecutive rules as one *batch*: a few pages at a time through all of them, with the pages
//! spread over the threads.
//!
//! A rule touches only its own entity, so an entity's values pass through the rules in their order
//! whatever happens to other pages meanwhile. How the pages are cut into jobs, and who runs which,
//! changes no result: each page has a loop to itself in any case.
#![allow(unsafe_code)]

use super::node::SystemNode;
use crate::bits::SetBits;
use crate::lock::Lock;
use crate::panics::{Payload, discard};
use crate::system::{Claim, Pass};
use crate::world::World;
use crate::world::tree::current;
use smallvec::SmallVec;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// The most rules in a batch. Each keeps a few frames on the stack while the batch runs.
const MOST_RULES: usize = 64;
/// The most pages in a job. They should stay in the cache from the first rule to the last.
const PAGES_IN_A_JOB: usize = 16;
/// With few pages, jobs are made smaller until each thread has this many, so that all end together.
const JOBS_FOR_A_THREAD: usize = 8;
/// The least work for which a thread is called in.
const NANOSECONDS_FOR_A_THREAD: f32 = 6_000.0;
/// A job that is shorter than this can take longer to move to another core's cache than to run.
const SHORT_JOB_NANOSECONDS: f32 = 20_000.0;
/// About what a light rule takes for a page.
const FIRST_GUESS_NANOSECONDS: f32 = 100.0;

/// Which rule panicked, by its place in the batch.
pub type Panicked = Result<(), (usize, Payload)>;

/// How many of these nodes, from the first, make one batch. It is 0 if the first is no rule.
pub fn batch_len(nodes: &[SystemNode]) -> usize {
    let joins = |place: &usize| {
        let (earlier, node) = (&nodes[..*place], &nodes[*place]);
        node.is_rule && earlier.iter().all(|earlier| can_interleave(earlier, node))
    };
    (0..nodes.len().min(MOST_RULES)).take_while(joins).count()
}

/// A run condition and a `Changed` look at all entities before or after their rule's loop, and so
/// must not meet another rule's writes or events.
fn can_interleave(a: &SystemNode, b: &SystemNode) -> bool {
    a.claims.iter().all(|a| {
        let is_around = |b: &&Claim| a.is_between_runs() || b.is_between_runs();
        !(b.claims.iter().filter(is_around)).any(|b| a.conflicts_with(b))
    })
}

/// [`SystemNode::run_alone`] for a rule, on as many threads as it has pages, whether or not that pays.
/// That is how the determinism check traces a fault that needs threads to one rule.
///
/// # Safety
/// The node is a rule, last declared and bound for this world.
pub unsafe fn spread_alone(node: &mut SystemNode, world: &mut World) {
    world.settle();
    world.turns += 1;
    let (nodes, mut batch) = (std::slice::from_mut(node), RuleBatch::default());
    let turn = Turn {
        world,
        first: world.turns,
        guess: f32::INFINITY,
    };
    // SAFETY: one rule is a batch, and the caller promises that it is bound to this world. `&mut World`
    // means that no other system runs.
    let outcome = current::within(world, || unsafe {
        batch.borrow_passes(nodes, 0, None, turn)
    });
    if let Err(payload) = (outcome.map_err(|panic| panic.1)).and(nodes[0].apply(world)) {
        SystemNode::raise(nodes, 0, payload);
    }
}

/// What a batch keeps from one run to the next. Only its speed depends on it.
#[derive(Default)]
pub struct RuleBatch {
    /// For each word of 64 pages, and in that for each pass, the pages that it may match.
    pages: Vec<u64>,
    /// Each is a word, and some of its pages.
    jobs: Vec<(usize, u64)>,
    shares: Vec<Share>,
    /// A running mean of the time that one rule takes for one page.
    nanoseconds: Option<f32>,
}

/// The passes that have been lent so far, as a list on the stack, last first.
#[derive(Clone, Copy)]
struct Lent<'a> {
    place: usize,
    pass: &'a dyn Pass,
    earlier: Option<&'a Lent<'a>>,
}

#[derive(Clone, Copy)]
struct Turn<'w> {
    world: &'w World,
    first: u64,
    /// What the rules were said to cost, with `cost`.
    guess: f32,
}

impl RuleBatch {
    /// # Safety
    /// The nodes are rules that [`batch_len`] puts in one batch, last declared and bound for this
    /// world, and no other system that conflicts with one of them is running.
    #[inline(never)]
    pub unsafe fn run(&mut self, nodes: &mut [SystemNode], world: &World, first: u64) -> Panicked {
        let guess = match self.nanoseconds {
            None => nodes.iter().map(|node| node.nanoseconds).sum(),
            Some(_) => 0.0,
        };
        // SAFETY: the caller promises all that `borrow_passes` needs, and nothing is lent yet.
        unsafe {
            self.borrow_passes(
                nodes,
                0,
                None,
                Turn {
                    world,
                    first,
                    guess,
                },
            )
        }
    }

    /// Has each of `nodes` lend its pass, one inside the other, and then runs them all. The first is
    /// at `place` in the batch.
    ///
    /// # Safety
    /// As for [`run`](Self::run), of a batch that ends with `nodes`. `earlier` is what the rest of it
    /// has lent.
    unsafe fn borrow_passes(
        &mut self,
        nodes: &mut [SystemNode],
        place: usize,
        earlier: Option<&Lent>,
        turn: Turn,
    ) -> Panicked {
        // SAFETY: the rules are bound to this world, and only each other's claims can be in their
        // way. By `can_interleave`, none that is used outside a loop conflicts with any. The loops
        // run only in `run_passes`, which each path reaches once, with the passes of this batch.
        unsafe {
            let Some((node, later)) = nodes.split_first_mut() else {
                return self.run_passes(earlier, turn);
            };
            let mut rest = None;
            let lent = catch_unwind(AssertUnwindSafe(|| {
                node.lend_pass(turn.world, turn.first + place as u64, &mut |pass| {
                    let lent = Lent {
                        place,
                        pass,
                        earlier,
                    };
                    let outcome = self.borrow_passes(later, place + 1, Some(&lent), turn);
                    // From the rule that panicked on, how far a loop got is a matter of chance.
                    !matches!(rest.insert(outcome), Err((panicked, _)) if *panicked <= place)
                })
            }));
            match (lent, rest) {
                (Ok(()), Some(rest)) => rest,
                (Ok(()), None) => self.borrow_passes(later, place + 1, earlier, turn),
                // A condition panicked. One by one, the rules before it would have run.
                (Err(payload), None) => self.run_passes(earlier, turn).and(Err((place, payload))),
                (Err(payload), Some(rest)) => rest.and(Err((place, payload))),
            }
        }
    }

    /// # Safety
    /// The passes are those of one batch, and no other system that conflicts with one is running.
    unsafe fn run_passes(&mut self, last: Option<&Lent>, turn: Turn) -> Panicked {
        let lent = std::iter::successors(last, |lent| lent.earlier);
        let mut passes = SmallVec::<[_; MOST_RULES]>::from_iter(lent);
        passes.reverse();
        let (world, passes) = (turn.world, passes.as_slice());
        let threads = self.plan(passes, turn);
        let (jobs, first_panic) = (&self.jobs, FirstPanic::default());
        // Returns how many loops it ran, at one for each rule and page.
        let run_job = |job: usize| {
            let ((word, wanted), mut loops) = (jobs[job], 0);
            for (lent, pages) in passes.iter().zip(&self.pages[word * passes.len()..]) {
                let pages = pages & wanted;
                if pages != 0 {
                    // SAFETY: no two jobs have a page in common, each job is run once, and it runs
                    // one pass at a time. The caller promises that nothing else is in the way.
                    first_panic.guard(lent.place, job, || unsafe { lent.pass.run(word, pages) });
                    loops += pages.count_ones();
                }
            }
            loops
        };
        let is_timed = world.threads.count() > 1 && jobs.len() > 1;
        let own_pace = Lock::new(None);
        world.threads.run_together(threads - 1, &|thread| {
            let start = (is_timed && thread == 0).then(Instant::now);
            let loops: u32 = current::within(world, || match threads {
                1 => (0..jobs.len()).map(run_job).sum(),
                _ => Share::jobs_for(&self.shares, thread).map(run_job).sum(),
            });
            if let Some(start) = start.filter(|_| loops > 0) {
                *own_pace.lock() = Some(start.elapsed().as_nanos() as u64 as f32 / loops as f32);
            }
        });
        if let Some(pace) = own_pace.into_inner() {
            let mean = self.nanoseconds.get_or_insert(pace);
            *mean += (pace - *mean) / 4.0;
        }
        first_panic.into_result()
    }

    /// Cuts the pages into jobs, and returns how many threads are to share them.
    fn plan(&mut self, passes: &[&Lent], turn: Turn) -> usize {
        let words = turn.world.entities.alive().pages().word_count();
        self.pages.clear();
        for word in 0..words {
            (self.pages).extend(passes.iter().map(|lent| lent.pass.pages(word)));
        }
        let by_word = self.pages.chunks(passes.len().max(1));
        let matched = by_word.map(|pages| pages.iter().fold(0, |all, pages| all | pages));

        let (mut threads, mut in_a_job) = (turn.world.threads.count(), PAGES_IN_A_JOB);
        let mut are_short = false;
        if threads > 1 {
            let pages = matched.clone().map(u64::count_ones).sum::<u32>() as usize;
            let loops: u32 = self.pages.iter().map(|pages| pages.count_ones()).sum();
            let work = loops as f32 * self.nanoseconds.unwrap_or(FIRST_GUESS_NANOSECONDS);
            let work = work.max(turn.guess);
            let worthwhile = (work / NANOSECONDS_FOR_A_THREAD) as usize;
            in_a_job = (pages / (threads * JOBS_FOR_A_THREAD)).clamp(1, PAGES_IN_A_JOB);
            are_short = work * (in_a_job as f32) < SHORT_JOB_NANOSECONDS * pages as f32;
            threads = threads.min(pages).min(worthwhile).max(1);
        }

        self.jobs.clear();
        for (word, mut left) in matched.enumerate() {
            while left != 0 {
                let job = SetBits(left)
                    .take(in_a_job)
                    .fold(0, |job, page| job | 1 << page);
                self.jobs.push((word, job));
                left &= !job;
            }
        }
        self.shares.clear();
        let first_job = |thread: usize| self.jobs.len() * thread / threads;
        let shares = (0..threads)
            .map(|thread| Share::new(first_job(thread)..first_job(thread + 1), are_short));
        self.shares.extend(shares);
        threads
    }
}

/// One thread's share of the jobs.
///
/// A thread has the same share in each run, and so finds its pages in its own cache. When it is
/// through, it takes jobs from the far end of the others'.
#[repr(align(128))]
struct Share {
    /// The first job that is left in the low half, and the end in the high.
    left: AtomicU64,
    start: usize,
    /// How many jobs the others leave to a thread that has begun its share.
    kept: usize,
}

impl Share {
    fn new(jobs: Range<usize>, are_short: bool) -> Self {
        Self {
            left: AtomicU64::new((jobs.end as u64) << 32 | jobs.start as u64),
            start: jobs.start,
            kept: if are_short { 2 } else { 0 },
        }
    }

    fn take(&self, is_own: bool) -> Option<usize> {
        let halves = |left: u64| (left as u32 as usize, (left >> 32) as usize);
        let shrink = |left: u64| {
            let (first, end) = halves(left);
            // Only a thread whose own it is moves `first`, and that goes on until none is left.
            let kept = if is_own || first == self.start {
                0
            } else {
                self.kept
            };
            (first + kept < end).then(|| if is_own { left + 1 } else { left - (1 << 32) })
        };
        let (first, end) = halves(self.left.try_update(Relaxed, Relaxed, shrink).ok()?);
        Some(if is_own { first } else { end - 1 })
    }

    fn jobs_for(shares: &[Share], thread: usize) -> impl Iterator<Item = usize> {
        (0..shares.len()).flat_map(move |distance| {
            let share = &shares[(thread + distance) % shares.len()];
            std::iter::from_fn(move || share.take(distance == 0))
        })
    }
}

/// Finds the panic that running the rules one by one would meet: that of the first rule, in its first
/// job. What would have come before a panic still runs, and no more is begun of what would
/// have come after.
struct FirstPanic {
    /// The place of the rule in the high half and the job in the low, so that they compare in order.
    moment: AtomicU64,
    payload: Lock<Option<Payload>>,
}

impl Default for FirstPanic {
    fn default() -> Self {
        let (moment, payload) = (AtomicU64::new(u64::MAX), Lock::default());
        Self { moment, payload }
    }
}

impl FirstPanic {
    #[inline(always)]
    fn guard(&self, place: usize, job: usize, work: impl FnOnce()) {
        let moment = (place as u64) << 32 | job as u64;
        if moment < self.moment.load(Relaxed)
            && let Err(payload) = catch_unwind(AssertUnwindSafe(work))
        {
            self.hold(moment, payload);
        }
    }

    #[cold]
    fn hold(&self, moment: u64, payload: Payload) {
        let mut held = self.payload.lock();
        match moment < self.moment.fetch_min(moment, Relaxed) {
            true => held.replace(payload).into_iter().for_each(discard),
            false => discard(payload),
        }
    }

    fn into_result(self) -> Panicked {
        let place = (self.moment.into_inner() >> 32) as usize;
        (self.payload.into_inner()).map_or(Ok(()), |payload| Err((place, payload)))
    }
}
