//! Runs a stretch of systems that ends where commands apply: in order on this thread when that is
//! cheaper, and else side by side.
#![allow(unsafe_code)]

use super::graph::Edge;
use super::node::Node;
use crate::World;
use crate::lock::Lock;
use crate::panics::Payload;
use crate::tree::current;
use rayon_core::Scope;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

/// About what it costs to wake a thread, and to be woken by it in the end.
const HANDOFF_NANOSECONDS: f32 = 25_000.0;

pub struct Stage {
    /// Its places among the schedule's systems.
    pub range: Range<usize>,
    /// Whether the last system has commands.
    has_commands: bool,
    /// The rest is by place in the stage.
    followers: Vec<Vec<usize>>,
    waits: Vec<usize>,
    /// The time from each system's start to the stage's end, with threads to spare.
    chains: Vec<f32>,
    worth_threads: bool,
}

/// Splits the systems at each barrier. An exclusive system is a stage by itself.
pub fn plan(nodes: &[Node], edges: &[Vec<Edge>]) -> Vec<Stage> {
    let mut start = 0;
    let groups = nodes.chunk_by(|earlier, later| !earlier.is_barrier() && !later.is_exclusive());
    let stages = groups.map(|group| {
        let range = start..start + group.len();
        start = range.end;
        let mut stage = Stage {
            has_commands: group.iter().any(Node::is_barrier),
            followers: vec![Vec::new(); group.len()],
            waits: vec![0; group.len()],
            chains: vec![0.0; group.len()],
            worth_threads: false,
            range,
        };
        for (place, edges) in edges[stage.range.clone()].iter().enumerate() {
            for from in edges
                .iter()
                .filter_map(|edge| edge.from.checked_sub(stage.range.start))
            {
                stage.followers[from].push(place);
                stage.waits[place] += 1;
            }
        }
        stage.weigh(group);
        stage
    });
    stages.collect()
}

impl Stage {
    /// Decides from the systems' times whether threads would pay.
    fn weigh(&mut self, nodes: &[Node]) {
        for place in (0..nodes.len()).rev() {
            let rest = self.followers[place].iter().map(|&next| self.chains[next]);
            self.chains[place] = nodes[place].nanoseconds + rest.fold(0.0, f32::max);
        }
        let total: f32 = nodes.iter().map(|node| node.nanoseconds).sum();
        let longest = self.chains.iter().copied().fold(0.0, f32::max);
        self.worth_threads = total - longest > 4.0 * HANDOFF_NANOSECONDS;
    }

    /// Runs the stage's nodes, and tells whether any may have failed.
    ///
    /// # Safety
    /// The nodes are those it was planned from, last declared and bound for this world.
    #[inline]
    pub unsafe fn run(&mut self, nodes: &mut [Node], world: &mut World, timed: bool) -> bool {
        if nodes[0].is_exclusive() {
            match timed {
                // SAFETY: the same contract.
                true => _ = measure(&mut nodes[0], |node| unsafe { node.run_alone(world) }),
                // SAFETY: the same contract.
                false => unsafe { nodes[0].run_alone(world) },
            }
            return nodes[0].failure.is_some();
        }
        let first_turn = world.turns + 1;
        world.turns += nodes.len() as u64;
        let run = Run {
            world,
            first_turn,
            timed,
        };
        let mut outcome = match self.worth_threads && world.threads.count() > 1 {
            // SAFETY: the same contract, and `&mut World` means that no other system runs.
            true => unsafe { self.run_side_by_side(nodes, run) },
            // SAFETY: as above.
            false => unsafe { run_in_order(nodes, run) },
        };
        if self.has_commands {
            let last = nodes.len() - 1;
            let applied = match timed {
                true => apply_timed(&mut nodes[last], world),
                false => nodes[last].apply(world),
            };
            let applied = applied.map_err(|payload| (last, payload));
            let has_failed = nodes[last].failure.is_some();
            outcome = outcome.and_then(|failed| applied.map(|()| failed || has_failed));
        }
        if timed {
            self.weigh(nodes);
        }
        outcome.unwrap_or_else(|(place, payload)| Node::raise(nodes, place, payload))
    }

    /// # Safety
    /// That of `run`, and no other system is running.
    unsafe fn run_side_by_side(&self, nodes: &mut [Node], run: Run) -> Outcome {
        let board = Lock::new(Board {
            ready: (0..nodes.len())
                .filter(|&place| self.waits[place] == 0)
                .collect(),
            nodes: nodes.iter_mut().map(Some).collect(),
            waits: self.waits.clone(),
            workers: 1,
            panic: None,
        });
        // SAFETY: the same contract.
        run.world
            .threads
            .scope(|scope| unsafe { self.work(&board, run, scope) });
        board.into_inner().panic.map_or(Ok(true), Err)
    }

    /// Runs ready systems until there are none, and calls in more threads for those left waiting.
    /// No thread waits for another, so none can hang.
    ///
    /// # Safety
    /// That of `run`, and all running systems came from this board.
    unsafe fn work<'s>(&'s self, shared: &'s Lock<Board>, run: Run<'s>, scope: Option<&Scope<'s>>) {
        let mut board = shared.lock();
        while let Some((place, node)) = board.take_most_urgent(&self.chains) {
            let waiting: f32 = board.ready.iter().map(|&place| self.chains[place]).sum();
            let hire = waiting > HANDOFF_NANOSECONDS && board.workers < run.world.threads.count();
            board.workers += usize::from(hire);
            drop(board);
            if let Some(scope) = scope.filter(|_| hire) {
                // SAFETY: the same contract.
                scope.spawn(move |scope| unsafe { self.work(shared, run, Some(scope)) });
            }
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                // SAFETY: a system is ready only when each earlier one that conflicts with it has
                // ended, and each later one waits for it.
                current::within(run.world, || unsafe { run.system(place, node) })
            }));
            board = shared.lock();
            match outcome {
                Ok(_) => board.release(&self.followers[place]),
                Err(payload) => board.stop(place, payload),
            }
        }
        board.workers -= 1;
    }
}

/// Whether a system may have failed, or which one panicked.
type Outcome = Result<bool, (usize, Payload)>;

#[derive(Clone, Copy)]
struct Run<'w> {
    world: &'w World,
    first_turn: u64,
    /// With one thread only a profiler sets it, so that a target with no clock needs none.
    timed: bool,
}

impl Run<'_> {
    /// Tells whether the system failed.
    ///
    /// # Safety
    /// That of [`Node::run`].
    #[inline(always)]
    unsafe fn system(self, place: usize, node: &mut Node) -> bool {
        let (world, turn) = (self.world, self.first_turn + place as u64);
        let went_well = if self.timed {
            // SAFETY: the same contract.
            let (went_well, time) = measure(node, move |node| unsafe { node.run(world, turn) });
            node.nanoseconds += (time.as_nanos() as u64 as f32 - node.nanoseconds) / 4.0;
            went_well
        } else {
            // SAFETY: the same contract.
            unsafe { node.run(world, turn) }
        };
        !went_well && node.failure.is_some()
    }
}

/// Times a system's turn, inside a span for outside profilers.
#[cold]
fn measure<T>(node: &mut Node, turn: impl FnOnce(&mut Node) -> T) -> (T, Duration) {
    let _span = tracing::trace_span!("system", name = node.key).entered();
    let start = Instant::now();
    let outcome = turn(node);
    node.last_turn = start.elapsed();
    (outcome, node.last_turn)
}

#[cold]
fn apply_timed(node: &mut Node, world: &mut World) -> Result<(), Payload> {
    let _span = tracing::trace_span!("commands", name = node.key).entered();
    let start = Instant::now();
    let outcome = node.apply(world);
    node.last_turn += start.elapsed();
    outcome
}

/// # Safety
/// The nodes were last declared and bound for this world, and no other system is running.
#[inline]
unsafe fn run_in_order(nodes: &mut [Node], run: Run) -> Outcome {
    let mut running = 0;
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        current::within(run.world, || {
            let mut failed = false;
            for (place, node) in nodes.iter_mut().enumerate() {
                running = place;
                // SAFETY: the same contract, and they run one at a time.
                failed |= unsafe { run.system(place, node) };
            }
            failed
        })
    }));
    outcome.map_err(|payload| (running, payload))
}

/// What the threads of one stage share.
struct Board<'n> {
    /// Those that have not started.
    nodes: Vec<Option<&'n mut Node>>,
    waits: Vec<usize>,
    ready: Vec<usize>,
    workers: usize,
    panic: Option<(usize, Payload)>,
}

impl<'n> Board<'n> {
    fn take_most_urgent(&mut self, chains: &[f32]) -> Option<(usize, &'n mut Node)> {
        let chain = |entry: &usize| chains[self.ready[*entry]];
        let entry = (0..self.ready.len()).max_by(|a, b| chain(a).total_cmp(&chain(b)))?;
        let place = self.ready.swap_remove(entry);
        Some((place, self.nodes[place].take()?))
    }

    fn release(&mut self, followers: &[usize]) {
        for &next in followers {
            self.waits[next] -= 1;
            if self.waits[next] == 0 && self.panic.as_ref().is_none_or(|panic| next < panic.0) {
                self.ready.push(next);
            }
        }
    }

    /// Earlier systems still run, so that the panic reported is the one that one thread would meet.
    fn stop(&mut self, place: usize, payload: Payload) {
        self.ready.retain(|&other| other < place);
        if self.panic.as_ref().is_none_or(|panic| place < panic.0) {
            self.panic = Some((place, payload));
        }
    }
}
