//! Runs a *stage*: a range of systems that ends where commands apply. Its *tasks*, each a system or a
//! batch of rules, run in order on this thread when that is cheaper, and otherwise in parallel.
#![allow(unsafe_code)]

use super::graph::Dependency;
use super::node::SystemNode;
use super::rule_batch::{RuleBatch, batch_len};
use crate::lock::Lock;
use crate::panics::Payload;
use crate::threads::Crew;
use crate::world::World;
use crate::world::tree::current;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

/// About what it costs to call in a thread, and to move a system's data to its cache and back.
const HANDOFF_NANOSECONDS: f32 = 25_000.0;

pub struct SystemStage {
    /// Its places among the schedule's systems.
    pub range: Range<usize>,
    /// Whether the last system has commands.
    has_commands: bool,
    /// Without any, each task is one system, and a run need not look at the tasks.
    has_rules: bool,
    tasks: Vec<Task>,
    graph: TaskGraph,
    worth_threads: bool,
}

struct Task {
    /// Its places in the stage.
    range: Range<usize>,
    /// Present if they are rules.
    batch: Option<Box<RuleBatch>>,
}

struct TaskGraph {
    /// For each task, the tasks that wait for it.
    dependents: Vec<Vec<usize>>,
    /// For each task, how many it waits for.
    waits: Vec<usize>,
    /// The time from each task's start to the stage's end, given unlimited threads.
    critical_paths: Vec<f32>,
}

/// Whether a run reads the clock. With one thread only a profiler has it do so, so that a target with
/// no clock needs none.
#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    Off,
    /// For the scheduler's own use. The rules of a batch get even shares of its time.
    Tasks,
    /// For a profiler. Rules run one after the other, so that each has a time of its own.
    Systems,
}

/// Splits the systems into stages.
pub fn plan(nodes: &[SystemNode], edges: &[Vec<Dependency>]) -> Vec<SystemStage> {
    let (mut stages, mut start) = (Vec::new(), 0);
    for end in 1..=nodes.len() {
        if nodes
            .get(end)
            .is_none_or(|next| ends_before(&nodes[start..end], next))
        {
            stages.push(SystemStage::new(start..end, nodes, edges));
            start = end;
        }
    }
    stages
}

/// A stage ends where commands apply, and an exclusive system is one by itself. Pages settle only
/// between stages, so one also ends between a system that inserts values and one that reaches them.
fn ends_before(stage: &[SystemNode], next: &SystemNode) -> bool {
    let mut claims = stage.iter().flat_map(|node| &node.claims);
    next.is_exclusive()
        || claims.any(|claim| {
            claim.is_barrier() || next.claims.iter().any(|later| claim.unsettles(later))
        })
}

impl SystemStage {
    fn new(range: Range<usize>, nodes: &[SystemNode], edges: &[Vec<Dependency>]) -> Self {
        let (nodes, edges) = (&nodes[range.clone()], &edges[range.clone()]);
        let (mut tasks, mut task_of) = (Vec::new(), Vec::new());
        while let start = task_of.len()
            && start < nodes.len()
        {
            let rules = batch_len(&nodes[start..]);
            task_of.resize(start + rules.max(1), tasks.len());
            tasks.push(Task {
                range: start..task_of.len(),
                batch: (rules > 0).then(Box::default),
            });
        }
        let mut graph = TaskGraph {
            dependents: vec![Vec::new(); tasks.len()],
            waits: vec![0; tasks.len()],
            critical_paths: vec![0.0; tasks.len()],
        };
        for (edges, &task) in edges.iter().zip(&task_of) {
            let places = edges
                .iter()
                .filter_map(|edge| edge.from.checked_sub(range.start));
            for from in places
                .map(|place| task_of[place])
                .filter(|&from| from != task)
            {
                graph.dependents[from].push(task);
                graph.waits[task] += 1;
            }
        }
        let mut stage = Self {
            range,
            has_commands: nodes.iter().any(SystemNode::is_barrier),
            has_rules: nodes.iter().any(|node| node.is_rule),
            tasks,
            graph,
            worth_threads: false,
        };
        stage.estimate_parallelism(nodes);
        stage
    }

    /// Decides from the systems' times whether threads would pay.
    fn estimate_parallelism(&mut self, nodes: &[SystemNode]) {
        let time = |nodes: &[SystemNode]| nodes.iter().map(|node| node.nanoseconds).sum::<f32>();
        let paths = &mut self.graph.critical_paths;
        for (number, task) in self.tasks.iter().enumerate().rev() {
            let rest = self.graph.dependents[number]
                .iter()
                .map(|&next| paths[next]);
            paths[number] = time(&nodes[task.range.clone()]) + rest.fold(0.0, f32::max);
        }
        let longest = paths.iter().copied().fold(0.0, f32::max);
        self.worth_threads = time(nodes) - longest > 4.0 * HANDOFF_NANOSECONDS;
    }

    /// Runs the stage's nodes, and tells whether any may have failed.
    ///
    /// # Safety
    /// The nodes are those it was planned from, last declared and bound for this world.
    #[inline]
    pub unsafe fn run(
        &mut self,
        nodes: &mut [SystemNode],
        world: &mut World,
        timing: Timing,
    ) -> bool {
        if nodes[0].is_exclusive() {
            // SAFETY: the caller promises that the node is declared and bound for this world.
            let mut run = |nodes: &mut [SystemNode]| unsafe { nodes[0].run_alone(world) };
            match timing {
                Timing::Off => run(nodes),
                _ => measure(nodes, run),
            }
            return nodes[0].failure.is_some();
        }
        world.settle();
        let first_turn = world.turns + 1;
        world.turns += nodes.len() as u64;
        let run = Run {
            world,
            first_turn,
            timing,
        };
        // SAFETY: the caller promises that the stage was planned from these nodes and that they are
        // bound to this world. `&mut World` means that no other system runs.
        let mut outcome = unsafe {
            match self.worth_threads && world.threads.count() > 1 {
                true => self.run_side_by_side(nodes, run),
                false => self.run_in_order(nodes, run),
            }
        };
        if self.has_commands {
            let last = nodes.len() - 1;
            let applied = match timing {
                Timing::Off => nodes[last].apply(world),
                _ => apply_timed(&mut nodes[last], world),
            };
            let applied = applied.map_err(|payload| (last, payload));
            let has_failed = nodes[last].failure.is_some();
            outcome = outcome.and_then(|failed| applied.map(|()| failed || has_failed));
        }
        if timing != Timing::Off {
            self.estimate_parallelism(nodes);
        }
        outcome.unwrap_or_else(|(place, payload)| SystemNode::raise(nodes, place, payload))
    }

    /// # Safety
    /// The nodes are those it was planned from, last declared and bound for this world, and no
    /// other system is running.
    #[inline]
    unsafe fn run_in_order(&mut self, nodes: &mut [SystemNode], run: Run) -> Outcome {
        let mut running = 0;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            current::within(run.world, || {
                let mut failed = false;
                // SAFETY: the caller promises that the nodes are planned and bound, and that no other
                // system runs. Both loops run one task at a time.
                unsafe {
                    if self.has_rules || run.timing != Timing::Off {
                        for task in &mut self.tasks {
                            running = task.range.start;
                            failed |= run.task(&mut nodes[task.range.clone()], task)?;
                        }
                    } else {
                        for (place, node) in nodes.iter_mut().enumerate() {
                            running = place;
                            failed |= run.system(node, place);
                        }
                    }
                }
                Ok(failed)
            })
        }));
        outcome.unwrap_or_else(|payload| Err((running, payload)))
    }

    /// # Safety
    /// The nodes are those it was planned from, last declared and bound for this world, and no
    /// other system is running.
    unsafe fn run_side_by_side(&mut self, mut nodes: &mut [SystemNode], run: Run) -> Outcome {
        let graph = &self.graph;
        let tasks = self.tasks.iter_mut();
        let shared = Lock::new(WorkQueue {
            ready: (0..tasks.len())
                .filter(|&task| graph.waits[task] == 0)
                .collect(),
            tasks: Vec::from_iter(
                tasks.map(|task| Some((nodes.split_off_mut(..task.range.len())?, task))),
            ),
            waits: graph.waits.clone(),
            panic: None,
        });
        // Each thread runs ready tasks until there are none, and calls in another for those left
        // waiting. No thread waits for another, so none can hang.
        run.world.threads.run_with_crew(&|crew: &Crew, _| {
            let mut queue = shared.lock();
            while let Some((number, (nodes, task))) = queue.take_most_urgent(&graph.critical_paths)
            {
                let waiting: f32 = queue
                    .ready
                    .iter()
                    .map(|&task| graph.critical_paths[task])
                    .sum();
                drop(queue);
                if waiting > HANDOFF_NANOSECONDS {
                    crew.call_helper();
                }
                let outcome = catch_unwind(AssertUnwindSafe(|| {
                    // SAFETY: the caller promises that the nodes are planned and bound, and that no
                    // system runs but from this queue. A task is ready only when each earlier one
                    // that conflicts with it has ended, and each later one waits for it.
                    current::within(run.world, || unsafe { run.task(nodes, task) })
                }));
                queue = shared.lock();
                match outcome.unwrap_or_else(|payload| Err((task.range.start, payload))) {
                    Ok(_) => queue.release(&graph.dependents[number]),
                    Err(panic) => queue.stop(number, panic),
                }
            }
        });
        (shared.into_inner().panic).map_or(Ok(true), |(_, panic)| Err(panic))
    }
}

/// Whether a system may have failed, or which one panicked.
type Outcome = Result<bool, (usize, Payload)>;

#[derive(Clone, Copy)]
struct Run<'w> {
    world: &'w World,
    first_turn: u64,
    timing: Timing,
}

impl Run<'_> {
    /// A rule's panic is in the outcome, and another system's unwinds.
    ///
    /// # Safety
    /// The nodes are the task's, last declared and bound for this world, and no system that conflicts
    /// with one of them is running.
    #[inline(always)]
    unsafe fn task(self, nodes: &mut [SystemNode], task: &mut Task) -> Outcome {
        // SAFETY: the caller's promise covers all of the task's nodes, and so any part of them.
        unsafe {
            if self.timing == Timing::Off {
                return self.part(nodes, task, 0);
            }
            run_timed(nodes, self.timing, &mut move |nodes, offset| {
                self.part(nodes, task, offset)
            })
        }
    }

    /// Runs a system that is no rule, and tells whether it failed.
    ///
    /// # Safety
    /// The node was last declared and bound for this world, and no system that conflicts with it is
    /// running.
    #[inline(always)]
    unsafe fn system(self, node: &mut SystemNode, place: usize) -> bool {
        // SAFETY: the caller promises that the node is bound, and that nothing is in its way.
        !unsafe { node.run(self.world, self.first_turn + place as u64) } && node.failure.is_some()
    }

    /// Runs some of a task's nodes, of which the first is at `offset` in it.
    ///
    /// # Safety
    /// As for [`task`](Self::task).
    #[inline(always)]
    unsafe fn part(self, nodes: &mut [SystemNode], task: &mut Task, offset: usize) -> Outcome {
        let start = task.range.start + offset;
        let turn = self.first_turn + start as u64;
        // SAFETY: the caller promises that the nodes are bound to this world, and that no conflicting
        // system is running. Any part of a batch is a batch.
        unsafe {
            let Some(batch) = &mut task.batch else {
                return Ok(self.system(&mut nodes[0], start));
            };
            let outcome = batch.run(nodes, self.world, turn);
            outcome.map_err(|(place, payload)| (start + place, payload))?;
        }
        Ok(nodes.iter().any(|node| node.failure.is_some()))
    }
}

#[cold]
fn run_timed(
    nodes: &mut [SystemNode],
    timing: Timing,
    run: &mut dyn FnMut(&mut [SystemNode], usize) -> Outcome,
) -> Outcome {
    let together = if timing == Timing::Systems {
        1
    } else {
        nodes.len()
    };
    let mut failed = false;
    for (offset, nodes) in nodes.chunks_mut(together).enumerate() {
        failed |= measure(nodes, |nodes| run(nodes, offset))?;
        for node in nodes {
            node.nanoseconds += (node.last_turn.as_nanos() as u64 as f32 - node.nanoseconds) / 4.0;
        }
    }
    Ok(failed)
}

/// Times the turn of some nodes, inside a span for outside profilers.
#[cold]
fn measure<T>(nodes: &mut [SystemNode], turn: impl FnOnce(&mut [SystemNode]) -> T) -> T {
    let _span = tracing::trace_span!("system", name = nodes[0].key).entered();
    let start = Instant::now();
    let outcome = turn(nodes);
    let share: Duration = start.elapsed() / nodes.len() as u32;
    nodes.iter_mut().for_each(|node| node.last_turn = share);
    outcome
}

#[cold]
fn apply_timed(node: &mut SystemNode, world: &mut World) -> Result<(), Payload> {
    let _span = tracing::trace_span!("commands", name = node.key).entered();
    let start = Instant::now();
    let outcome = node.apply(world);
    node.last_turn += start.elapsed();
    outcome
}

type Work<'n> = (&'n mut [SystemNode], &'n mut Task);

/// What the threads of one stage share.
struct WorkQueue<'n> {
    /// Those that have not started.
    tasks: Vec<Option<Work<'n>>>,
    waits: Vec<usize>,
    ready: Vec<usize>,
    /// The first task that panicked, and the place and the payload of its system.
    panic: Option<(usize, (usize, Payload))>,
}

impl<'n> WorkQueue<'n> {
    fn take_most_urgent(&mut self, critical_paths: &[f32]) -> Option<(usize, Work<'n>)> {
        let chain = |entry: &usize| critical_paths[self.ready[*entry]];
        let entry = (0..self.ready.len()).max_by(|a, b| chain(a).total_cmp(&chain(b)))?;
        let task = self.ready.swap_remove(entry);
        Some((task, self.tasks[task].take()?))
    }

    fn release(&mut self, dependents: &[usize]) {
        for &next in dependents {
            self.waits[next] -= 1;
            if self.waits[next] == 0 && self.panic.as_ref().is_none_or(|panic| next < panic.0) {
                self.ready.push(next);
            }
        }
    }

    /// Records a panic, and starts no later task. Earlier ones still run, so that the panic that is
    /// reported is the one that a single thread would meet.
    fn stop(&mut self, task: usize, panic: (usize, Payload)) {
        self.ready.retain(|&other| other < task);
        if self.panic.as_ref().is_none_or(|first| task < first.0) {
            self.panic = Some((task, panic));
        }
    }
}
