//! Runs a *stage*: a range of systems that ends where commands apply. They run in order on this
//! thread when that is cheaper, and otherwise in parallel.
#![allow(unsafe_code)]

use super::graph::Dependency;
use super::node::SystemNode;
use crate::lock::Lock;
use crate::panics::Payload;
use crate::world::World;
use crate::world::tree::current;
use rayon_core::Scope;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

/// About what it costs to wake a thread, and to be woken by it in the end.
const HANDOFF_NANOSECONDS: f32 = 25_000.0;

pub struct SystemStage {
    /// Its places among the schedule's systems.
    pub range: Range<usize>,
    /// Whether the last system has commands.
    has_commands: bool,
    /// For each system, by its index in the stage, the systems that wait for it.
    dependents: Vec<Vec<usize>>,
    /// For each system, how many it waits for.
    waits: Vec<usize>,
    /// The time from each system's start to the stage's end, given unlimited threads.
    critical_paths: Vec<f32>,
    worth_threads: bool,
}

/// Splits the systems at each barrier. An exclusive system is a stage by itself.
pub fn plan(nodes: &[SystemNode], edges: &[Vec<Dependency>]) -> Vec<SystemStage> {
    let mut start = 0;
    let groups = nodes.chunk_by(|earlier, later| !earlier.is_barrier() && !later.is_exclusive());
    let stages = groups.map(|group| {
        let range = start..start + group.len();
        start = range.end;
        let mut stage = SystemStage {
            has_commands: group.iter().any(SystemNode::is_barrier),
            dependents: vec![Vec::new(); group.len()],
            waits: vec![0; group.len()],
            critical_paths: vec![0.0; group.len()],
            worth_threads: false,
            range,
        };
        for (place, edges) in edges[stage.range.clone()].iter().enumerate() {
            for from in edges
                .iter()
                .filter_map(|edge| edge.from.checked_sub(stage.range.start))
            {
                stage.dependents[from].push(place);
                stage.waits[place] += 1;
            }
        }
        stage.estimate_parallelism(group);
        stage
    });
    stages.collect()
}

impl SystemStage {
    /// Decides from the systems' times whether threads would pay.
    fn estimate_parallelism(&mut self, nodes: &[SystemNode]) {
        for place in (0..nodes.len()).rev() {
            let rest = self.dependents[place]
                .iter()
                .map(|&next| self.critical_paths[next]);
            self.critical_paths[place] = nodes[place].nanoseconds + rest.fold(0.0, f32::max);
        }
        let total: f32 = nodes.iter().map(|node| node.nanoseconds).sum();
        let longest = self.critical_paths.iter().copied().fold(0.0, f32::max);
        self.worth_threads = total - longest > 4.0 * HANDOFF_NANOSECONDS;
    }

    /// Runs the stage's nodes, and tells whether any may have failed.
    ///
    /// # Safety
    /// The nodes are those it was planned from, last declared and bound for this world.
    #[inline]
    pub unsafe fn run(&mut self, nodes: &mut [SystemNode], world: &mut World, timed: bool) -> bool {
        if nodes[0].is_exclusive() {
            match timed {
                // SAFETY: the caller promises that the node is declared and bound for this world.
                true => _ = measure(&mut nodes[0], |node| unsafe { node.run_alone(world) }),
                // SAFETY: the caller promises that the node is declared and bound for this world.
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
            // SAFETY: the caller promises that the stage was planned from these nodes and that they
            // are bound to this world. `&mut World` means that no other system runs.
            true => unsafe { self.run_side_by_side(nodes, run) },
            // SAFETY: the caller promises that the nodes are declared and bound for this world.
            // `&mut World` means that no other system runs.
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
            self.estimate_parallelism(nodes);
        }
        outcome.unwrap_or_else(|(place, payload)| SystemNode::raise(nodes, place, payload))
    }

    /// # Safety
    /// The nodes are those it was planned from, last declared and bound for this world, and no
    /// other system is running.
    unsafe fn run_side_by_side(&self, nodes: &mut [SystemNode], run: Run) -> Outcome {
        let queue = Lock::new(WorkQueue {
            ready: (0..nodes.len())
                .filter(|&place| self.waits[place] == 0)
                .collect(),
            nodes: nodes.iter_mut().map(Some).collect(),
            waits: self.waits.clone(),
            workers: 1,
            panic: None,
        });
        // SAFETY: the caller promises that the stage was planned from these nodes, that they are
        // bound to this world, and that no other system runs. So every system that runs comes from
        // this queue.
        run.world
            .threads
            .scope(|scope| unsafe { self.work(&queue, run, scope) });
        queue.into_inner().panic.map_or(Ok(true), Err)
    }

    /// Runs ready systems until there are none, and calls in more threads for those left waiting.
    /// No thread waits for another, so none can hang.
    ///
    /// # Safety
    /// The queue's nodes are those it was planned from, last declared and bound for this world, and
    /// all running systems came from this queue.
    unsafe fn work<'s>(
        &'s self,
        shared: &'s Lock<WorkQueue>,
        run: Run<'s>,
        scope: Option<&Scope<'s>>,
    ) {
        let mut queue = shared.lock();
        while let Some((place, node)) = queue.take_most_urgent(&self.critical_paths) {
            let waiting: f32 = queue
                .ready
                .iter()
                .map(|&place| self.critical_paths[place])
                .sum();
            let adds_worker =
                waiting > HANDOFF_NANOSECONDS && queue.workers < run.world.threads.count();
            queue.workers += usize::from(adds_worker);
            drop(queue);
            if let Some(scope) = scope.filter(|_| adds_worker) {
                // SAFETY: the new worker has this worker's stage, world and queue, so its nodes are
                // planned and bound too, and every running system still comes from that queue.
                scope.spawn(move |scope| unsafe { self.work(shared, run, Some(scope)) });
            }
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                // SAFETY: the caller promises that the node is bound to this world. A system is
                // ready only when each earlier one that conflicts with it has ended, and each later
                // one waits for it.
                current::within(run.world, || unsafe { run.system(place, node) })
            }));
            queue = shared.lock();
            match outcome {
                Ok(_) => queue.release(&self.dependents[place]),
                Err(payload) => queue.stop(place, payload),
            }
        }
        queue.workers -= 1;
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
    /// The node was last declared and bound for this world, and no system that conflicts with it is
    /// running.
    #[inline(always)]
    unsafe fn system(self, place: usize, node: &mut SystemNode) -> bool {
        let (world, turn) = (self.world, self.first_turn + place as u64);
        let went_well = if self.timed {
            // SAFETY: the caller promises that the node is bound to this world, and that no
            // conflicting system is running.
            let (went_well, time) = measure(node, move |node| unsafe { node.run(world, turn) });
            node.nanoseconds += (time.as_nanos() as u64 as f32 - node.nanoseconds) / 4.0;
            went_well
        } else {
            // SAFETY: the caller promises that the node is bound to this world, and that no
            // conflicting system is running.
            unsafe { node.run(world, turn) }
        };
        !went_well && node.failure.is_some()
    }
}

/// Times a system's turn, inside a span for outside profilers.
#[cold]
fn measure<T>(node: &mut SystemNode, turn: impl FnOnce(&mut SystemNode) -> T) -> (T, Duration) {
    let _span = tracing::trace_span!("system", name = node.key).entered();
    let start = Instant::now();
    let outcome = turn(node);
    node.last_turn = start.elapsed();
    (outcome, node.last_turn)
}

#[cold]
fn apply_timed(node: &mut SystemNode, world: &mut World) -> Result<(), Payload> {
    let _span = tracing::trace_span!("commands", name = node.key).entered();
    let start = Instant::now();
    let outcome = node.apply(world);
    node.last_turn += start.elapsed();
    outcome
}

/// # Safety
/// The nodes were last declared and bound for this world, and no other system is running.
#[inline]
unsafe fn run_in_order(nodes: &mut [SystemNode], run: Run) -> Outcome {
    let mut running = 0;
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        current::within(run.world, || {
            let mut failed = false;
            for (place, node) in nodes.iter_mut().enumerate() {
                running = place;
                // SAFETY: the caller promises that the nodes are bound to this world and that no
                // other system runs, and this loop runs them one at a time.
                failed |= unsafe { run.system(place, node) };
            }
            failed
        })
    }));
    outcome.map_err(|payload| (running, payload))
}

/// What the threads of one stage share.
struct WorkQueue<'n> {
    /// Those that have not started.
    nodes: Vec<Option<&'n mut SystemNode>>,
    waits: Vec<usize>,
    ready: Vec<usize>,
    workers: usize,
    panic: Option<(usize, Payload)>,
}

impl<'n> WorkQueue<'n> {
    fn take_most_urgent(&mut self, critical_paths: &[f32]) -> Option<(usize, &'n mut SystemNode)> {
        let chain = |entry: &usize| critical_paths[self.ready[*entry]];
        let entry = (0..self.ready.len()).max_by(|a, b| chain(a).total_cmp(&chain(b)))?;
        let place = self.ready.swap_remove(entry);
        Some((place, self.nodes[place].take()?))
    }

    fn release(&mut self, dependents: &[usize]) {
        for &next in dependents {
            self.waits[next] -= 1;
            if self.waits[next] == 0 && self.panic.as_ref().is_none_or(|panic| next < panic.0) {
                self.ready.push(next);
            }
        }
    }

    /// Records a panic, and starts no later system. Earlier ones still run, so that the panic that
    /// is reported is the one that a single thread would meet.
    fn stop(&mut self, place: usize, payload: Payload) {
        self.ready.retain(|&other| other < place);
        if self.panic.as_ref().is_none_or(|panic| place < panic.0) {
            self.panic = Some((place, payload));
        }
    }
}
