//! The determinism check: runs a game several times on the same input, and reports where two runs
//! first diverge.
//!
//! The first run is the reference, and records a checksum after every system. Each later run starts
//! from a snapshot of the same initial state, and is compared with those checksums.

use std::sync::Arc;

use quadrille_ecs::{Difference, Error, Result};
use quadrille_input::Input;

use super::Game;
use super::running::{SIDE_WORLD_INFIX, Trace};
use crate::io::{TickRecord, TickSource};
use crate::snapshot::GameSnapshot;

/// The first run keeps up to this many bytes of snapshots, to report which values differ. If a run
/// diverges later than those reach, the check is repeated, keeping snapshots from that tick on.
const KEPT_BYTES: usize = 64 << 20;
/// A world with more entities than this is saved and loaded only in every second tick, or every
/// third, and so on.
const ENTITIES_SAVED_A_TICK: usize = 10_000;
const FEWEST_THREADS: usize = 4;
const DIFFERENCES_SHOWN: usize = 5;

/// How a later run differs from the first.
#[derive(Clone, Copy, PartialEq)]
enum RunMode {
    Again,
    /// On several threads but one system at a time, so that a fault inside a rule or
    /// `par_for_each` is traced to its system.
    Threads,
    /// With systems in parallel, as a game normally runs, but with the vector path off.
    Parallel,
    Snapshots,
    Saves,
}

impl RunMode {
    const ALL: [RunMode; 5] = [
        RunMode::Again,
        RunMode::Threads,
        RunMode::Parallel,
        RunMode::Snapshots,
        RunMode::Saves,
    ];

    /// For the error message: a description of the run, and advice on likely causes.
    fn description(self) -> (&'static str, &'static str) {
        match self {
            RunMode::Again => (
                "a second run",
                "look for the order of a `HashMap` or `HashSet` (use `Map` and `Set`), a reading of \
                 the clock (use `Time`), a `static` (use a `Local` or a resource), or transient data",
            ),
            RunMode::Threads | RunMode::Parallel => (
                "a run on several threads",
                "look for a `static`, an atomic or a lock that threads share, or a thread-local",
            ),
            RunMode::Snapshots => (
                "a run by way of snapshots",
                "look for transient data that the outcome depends on, a `Clone` that does not copy \
                 everything, or a value that changes through a shared reference",
            ),
            RunMode::Saves => (
                "a run by way of saves",
                "look for a `#[serde(skip)]` field or transient data that the outcome depends on, \
                 or a saved `HashMap` or `HashSet` (use `Map` and `Set`)",
            ),
        }
    }
}

/// What happened in `Start`, or in one tick, during the first run.
struct ReferenceStep {
    record: Arc<TickRecord>,
    /// After each system, and then at the end.
    checksums: Vec<u64>,
    /// A snapshot for each checksum, with the name of what ran just before it. Empty if snapshots
    /// were not kept.
    states: Vec<(String, GameSnapshot)>,
}

/// The first run, which the others are compared with.
struct ReferenceRun {
    steps: Vec<ReferenceStep>,
    keep_from: usize,
    kept_bytes: usize,
    last_kept: Option<GameSnapshot>,
}

impl ReferenceRun {
    fn keeping_from(step: usize) -> Self {
        Self {
            steps: Vec::new(),
            keep_from: step,
            kept_bytes: 0,
            last_kept: None,
        }
    }

    fn push(&mut self, record: Arc<TickRecord>, mut states: Vec<(String, GameSnapshot)>) {
        let checksums = states.iter().map(|state| state.1.checksum()).collect();
        if self.steps.len() < self.keep_from || self.kept_bytes > KEPT_BYTES {
            states = Vec::new();
        }
        for (_, state) in &states {
            self.kept_bytes += state.unshared_size(self.last_kept.as_ref());
            self.last_kept = Some(state.clone());
        }
        self.steps.push(ReferenceStep {
            record,
            checksums,
            states,
        });
    }
}

/// Where a run first differed from the reference run.
struct Divergence {
    mode: RunMode,
    step: usize,
    /// `None` in `Start`.
    tick: Option<u64>,
    after: String,
    /// `None` if the first run's world was not kept.
    differences: Option<Vec<Difference>>,
}

impl Divergence {
    fn into_error(self) -> Error {
        let ((run, help), after) = (self.mode.description(), self.after);
        let when = (self.tick).map_or("in `Start`".to_owned(), |tick| format!("at tick {tick}"));
        let mut text = format!(
            "the game is not deterministic: {when}, after {after}, {run} differs from the first"
        );
        let differences = self.differences.unwrap_or_default();
        for difference in differences.iter().take(DIFFERENCES_SHOWN) {
            text += &format!("\n  {difference}");
        }
        if differences.len() > DIFFERENCES_SHOWN {
            text += &format!("\n  and {} more", differences.len() - DIFFERENCES_SHOWN);
        }
        Error::new(format!("{text}\n  help: {help}"))
    }
}

const AFTER_SYSTEMS: &str = "the work that follows the systems";

/// The determinism check.
impl Game {
    /// Runs up to `ticks` ticks, after `Start` if that is due. Then runs them again from the same
    /// beginning and on the same input: on one thread, on several, by way of snapshots, and by way
    /// of saves. Returns the number of ticks, and leaves the game after the last.
    ///
    /// The error names the first tick, system, entity and component at which two runs differ, or
    /// a value that changed without being written. Only the first run reads or writes files. A game
    /// that is [closing](Self::is_closing) stops the check, which then returns 0.
    pub fn check_determinism(&mut self, ticks: u64) -> Result<u64> {
        self.prepare()?;
        let (threads, vector_path) = (self.world.threads(), self.settings.vector_path);
        // The first run checks every value, and gives an error where a snapshot's own check would panic.
        let write_checks = self.world.write_checks();
        self.set_write_checks(false);
        let outcome = self.compare_runs(ticks, threads.max(FEWEST_THREADS));
        self.set_write_checks(write_checks);
        self.set_threads(threads);
        self.set_vector_path(vector_path);
        outcome
    }

    fn set_write_checks(&mut self, on: bool) {
        self.world.set_write_checks(on);
        (self.sides.iter_mut()).for_each(|side| side.game.set_write_checks(on));
    }

    /// [`World::check_writes`](quadrille_ecs::World::check_writes), for the side worlds too.
    fn check_writes(&self) -> Result {
        self.world.check_writes()?;
        self.sides.iter().try_for_each(|side| {
            let place = |error: Error| error.context(format!("in side world `{}`", side.name));
            side.game.check_writes().map_err(place)
        })
    }

    fn compare_runs(&mut self, ticks: u64, threads: usize) -> Result<u64> {
        let origin = self.take_snapshot();
        let at_fault = |when: &str, error: Error| {
            error.context(format!("the game is not deterministic: {when}"))
        };
        (self.check_writes()).map_err(|error| at_fault("before the first tick", error))?;
        let mut first = ReferenceRun::keeping_from(0);
        self.set_threads(1);
        if !self.has_started {
            let mut trace = Trace(Some(Vec::new()));
            let (record, outcome) = self.simulate(TickSource::Live(Input::default()), &mut trace);
            outcome?;
            first.push(record, self.with_final_state(trace));
            (self.check_writes()).map_err(|error| at_fault("in `Start`", error))?;
        }
        // The local world runs beside the first run only. The others take its orders from the records.
        self.start_local()?;
        let (mut count, mut mismatch) = (0, None);
        while count < ticks && mismatch.is_none() && !self.is_over() {
            self.timeline.is_touched = false;
            self.run_hooks(|plugins| &mut plugins.tick_hooks)?;
            let edited = self
                .timeline
                .is_touched
                .then(|| self.take_snapshot().to_bytes());
            let when = format!("at tick {}", self.clock.tick_count);
            let (source, mut trace) = (self.next_source()?, Trace(Some(Vec::new())));
            let (mut record, outcome) = self.simulate_and_record(source, &mut trace)?;
            if let Some(save) = edited {
                Arc::make_mut(&mut record).jump = Some(save?.into());
            }
            // A mismatch with the replay is reported last, as the later runs may find its cause.
            mismatch = self.mismatch_with_replay();
            if mismatch.is_none() {
                outcome?;
            }
            first.push(record, self.with_final_state(trace));
            (self.check_writes()).map_err(|error| at_fault(&when, error))?;
            self.follow_lone_tick()?;
            count += 1;
        }
        self.begin_external_change();
        let end = self.take_snapshot();
        for mode in RunMode::ALL {
            let Some(mut divergence) = self.rerun(&origin, &first.steps, mode, threads)? else {
                if self.is_closing() {
                    return self.apply_snapshot(&end).map(|()| 0);
                }
                continue;
            };
            if divergence.differences.is_none() {
                let second = self.kept_at(divergence.step, &origin, &first.steps)?;
                let closer = self.rerun(&origin, &second.steps, mode, threads)?;
                divergence = (closer.filter(|it| it.differences.is_some())).unwrap_or(divergence);
            }
            return Err(divergence.into_error());
        }
        match mismatch {
            None => Ok(count),
            Some(mismatch) => Err(Error::new(format!(
                "{mismatch}\n  help: the runs made now agree with each other, so look for a change \
                 to the game since, or a value that is chosen once for the process"
            ))),
        }
    }

    fn with_final_state(&mut self, trace: Trace) -> Vec<(String, GameSnapshot)> {
        let mut states = trace.0.unwrap_or_default();
        states.push((AFTER_SYSTEMS.to_owned(), self.take_snapshot()));
        states
    }

    /// Repeats the first run up to `step`, this time keeping that step's snapshots.
    fn kept_at(
        &mut self,
        step: usize,
        origin: &GameSnapshot,
        steps: &[ReferenceStep],
    ) -> Result<ReferenceRun> {
        let mut reference = ReferenceRun::keeping_from(step);
        self.set_threads(1);
        self.set_vector_path(true);
        self.apply_snapshot(origin)?;
        for step in &steps[..=step] {
            let mut trace = Trace(Some(Vec::new()));
            let (record, _) =
                self.simulate(TickSource::Recorded(Arc::clone(&step.record)), &mut trace);
            reference.push(record, self.with_final_state(trace));
        }
        Ok(reference)
    }

    fn rerun(
        &mut self,
        origin: &GameSnapshot,
        steps: &[ReferenceStep],
        mode: RunMode,
        threads: usize,
    ) -> Result<Option<Divergence>> {
        let is_threaded = matches!(mode, RunMode::Threads | RunMode::Parallel);
        self.set_threads(if is_threaded { threads } else { 1 });
        self.set_vector_path(mode != RunMode::Parallel);
        self.apply_snapshot(origin)?;
        for (number, step) in steps.iter().enumerate() {
            if self.is_closing() {
                break;
            }
            let tick = self.has_started.then_some(self.clock.tick_count);
            let source = || TickSource::Recorded(Arc::clone(&step.record));
            let before = self.take_snapshot();
            if mode == RunMode::Snapshots {
                _ = self.simulate(source(), &mut Trace::default());
                self.apply_snapshot(&before)?;
            }
            let mut trace = Trace((mode != RunMode::Parallel).then(Vec::new));
            let outcome = self.simulate(source(), &mut trace).1;
            let mut found = step.compare(&before, &self.with_final_state(trace))?;
            let period = self.world.len().div_ceil(ENTITIES_SAVED_A_TICK).max(1);
            if found.is_none() && mode == RunMode::Saves && number.is_multiple_of(period) {
                let bytes = self.take_snapshot().to_bytes()?;
                self.load_snapshot_bytes(&bytes)?;
                found = step.compare_end("a save and a load", &self.take_snapshot())?;
            }
            if let Some((after, differences)) = found {
                return Ok(Some(Divergence {
                    mode,
                    step: number,
                    tick,
                    after,
                    differences,
                }));
            }
            let run = mode.description().0;
            outcome.map_err(|error| error.context(format!("only {run} fails")))?;
        }
        Ok(None)
    }
}

/// The name of what ran just before the first difference, and the differing values if the reference
/// snapshot was kept. `None` if nothing differs.
type FirstDifference = Option<(String, Option<Vec<Difference>>)>;

impl ReferenceStep {
    /// `states` are those after each system and at the end, or that at the end alone.
    fn compare(
        &self,
        before: &GameSnapshot,
        states: &[(String, GameSnapshot)],
    ) -> Result<FirstDifference> {
        let Some(((_, end), systems)) = states.split_last() else {
            return Ok(None);
        };
        for (place, (system, state)) in systems.iter().enumerate() {
            if self.checksums.get(place) != Some(&state.checksum()) {
                return Ok(Some((system.clone(), self.differences(place, state)?)));
            }
        }
        let mut found = self.compare_end(AFTER_SYSTEMS, end)?;
        if let Some((after, Some(differences))) = found.as_mut().filter(|_| systems.is_empty())
            && let Some(first) = differences.first()
        {
            *after = self.writers(before, first)?;
        }
        Ok(found)
    }

    fn compare_end(&self, after: &str, state: &GameSnapshot) -> Result<FirstDifference> {
        let place = self.checksums.len() - 1;
        match self.checksums[place] == state.checksum() {
            true => Ok(None),
            false => Ok(Some((after.to_owned(), self.differences(place, state)?))),
        }
    }

    fn differences(&self, place: usize, state: &GameSnapshot) -> Result<Option<Vec<Difference>>> {
        let kept = self.states.get(place);
        kept.map(|(_, kept)| diff(kept, state)).transpose()
    }

    /// Names the systems that change the differing value in the first run. That is the best guess
    /// for a parallel run, which has no snapshots between systems. `before` is the game before this
    /// step.
    fn writers(&self, before: &GameSnapshot, wrong: &Difference) -> Result<String> {
        let is_it =
            |it: &Difference| (it.entity(), it.subject()) == (wrong.entity(), wrong.subject());
        let (mut writers, mut before) = (Vec::new(), before);
        for (system, state) in &self.states {
            if system == AFTER_SYSTEMS || system.contains(SIDE_WORLD_INFIX) {
                break;
            }
            if diff(before, state)?.iter().any(is_it) {
                writers.push(system.as_str());
            }
            before = state;
        }
        Ok(match writers.is_empty() {
            true => "all the systems".to_owned(),
            false => writers.join(" or "),
        })
    }
}

fn diff(a: &GameSnapshot, b: &GameSnapshot) -> Result<Vec<Difference>> {
    a.to_save()?.diff(&b.to_save()?)
}
