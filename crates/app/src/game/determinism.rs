//! Runs a game several times over on the same input, and says where two runs first part.
//!
//! The first run goes straight through, and leaves a checksum after every system. Each later run
//! starts from a snapshot of the same beginning, and is held to those.

use std::sync::Arc;

use quadrille_ecs::{Difference, Error, Result};

use super::running::{OF_A_SIDE, Trace};
use super::{Game, GameSnapshot};
use crate::Input;
use crate::outside::{Source, Step};

/// The first run's worlds are kept up to this many bytes, to say what differs. For a difference
/// that comes later, the check is made again, keeping the worlds from there on.
const KEPT_BYTES: usize = 64 << 20;
/// A larger world goes through a save in every second tick, or third, and so on.
const ENTITIES_SAVED_A_TICK: usize = 10_000;
const FEWEST_THREADS: usize = 4;
const DIFFERENCES_SHOWN: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Again,
    /// One system at a time, so that a fault inside `par_for_each` is pinned on its system.
    Threads,
    /// As a game really runs, but with the vector path off.
    SideBySide,
    Snapshots,
    Saves,
}

impl Way {
    const ALL: [Way; 5] = [
        Way::Again,
        Way::Threads,
        Way::SideBySide,
        Way::Snapshots,
        Way::Saves,
    ];

    /// The run, and what to look for.
    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Way::Again => (
                "a second run",
                "look for the order of a `HashMap` or `HashSet` (use `Map` and `Set`), a reading of \
                 the clock (use `Time`), a `static` (use a `Local` or a resource), or transient data",
            ),
            Way::Threads | Way::SideBySide => (
                "a run on several threads",
                "look for a `static`, an atomic or a lock that threads share, or a thread-local",
            ),
            Way::Snapshots => (
                "a run by way of snapshots",
                "look for transient data that the outcome depends on, a `Clone` that does not copy \
                 everything, or a value that changes through a shared reference",
            ),
            Way::Saves => (
                "a run by way of saves",
                "look for a `#[serde(skip)]` field or transient data that the outcome depends on, \
                 or a saved `HashMap` or `HashSet` (use `Map` and `Set`)",
            ),
        }
    }
}

/// `Start` or a tick, as the first run had it.
struct Turn {
    step: Arc<Step>,
    /// After each system, and then at the end.
    checksums: Vec<u64>,
    /// At the same moments, with what came before each. Empty if they were not kept.
    states: Vec<(String, GameSnapshot)>,
}

/// Gathers the turns of the first run.
struct Reference {
    turns: Vec<Turn>,
    keep_from: usize,
    kept_bytes: usize,
    last_kept: Option<GameSnapshot>,
}

impl Reference {
    fn keeping_from(turn: usize) -> Self {
        Self {
            turns: Vec::new(),
            keep_from: turn,
            kept_bytes: 0,
            last_kept: None,
        }
    }

    fn push(&mut self, step: Arc<Step>, mut states: Vec<(String, GameSnapshot)>) {
        let checksums = states.iter().map(|state| state.1.checksum()).collect();
        if self.turns.len() < self.keep_from || self.kept_bytes > KEPT_BYTES {
            states = Vec::new();
        }
        for (_, state) in &states {
            self.kept_bytes += state.size_beyond(self.last_kept.as_ref());
            self.last_kept = Some(state.clone());
        }
        self.turns.push(Turn {
            step,
            checksums,
            states,
        });
    }
}

/// Where a run parted from the first.
struct Parting {
    way: Way,
    turn: usize,
    /// `None` in `Start`.
    tick: Option<u64>,
    after: String,
    /// `None` if the first run's world was not kept.
    differences: Option<Vec<Difference>>,
}

impl Parting {
    fn into_error(self) -> Error {
        let ((run, help), after) = (self.way.wording(), self.after);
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

const THE_END: &str = "the work that follows the systems";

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
        let (threads, vector_path) = (self.world.threads(), self.vector_path);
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
        let origin = self.freeze();
        let at_fault = |when: &str, error: Error| {
            error.context(format!("the game is not deterministic: {when}"))
        };
        (self.check_writes()).map_err(|error| at_fault("before the first tick", error))?;
        let mut first = Reference::keeping_from(0);
        self.set_threads(1);
        if !self.has_started {
            let mut trace = Trace(Some(Vec::new()));
            let (step, outcome) = self.simulate(Source::Live(Input::default()), &mut trace);
            outcome?;
            first.push(step, self.ended(trace));
            (self.check_writes()).map_err(|error| at_fault("in `Start`", error))?;
        }
        let (mut count, mut mismatch) = (0, None);
        while count < ticks && mismatch.is_none() && !self.is_over() {
            let edited = self.play_interlude()?.then(|| self.freeze().to_bytes());
            let when = format!("at tick {}", self.tick_count);
            let (source, mut trace) = (self.next_source()?, Trace(Some(Vec::new())));
            let (mut step, outcome) = self.remembered(source, &mut trace)?;
            if let Some(save) = edited {
                Arc::make_mut(&mut step).jump = Some(save?.into());
            }
            // A mismatch waits, as the later runs may name its cause.
            mismatch = self.mismatch_with_replay();
            if mismatch.is_none() {
                outcome?;
            }
            first.push(step, self.ended(trace));
            (self.check_writes()).map_err(|error| at_fault(&when, error))?;
            count += 1;
        }
        self.open_to_changes();
        let end = self.freeze();
        for way in Way::ALL {
            let Some(mut parting) = self.rerun(&origin, &first.turns, way, threads)? else {
                if self.is_closing() {
                    return self.thaw(&end).map(|()| 0);
                }
                continue;
            };
            if parting.differences.is_none() {
                let second = self.kept_at(parting.turn, &origin, &first.turns)?;
                let closer = self.rerun(&origin, &second.turns, way, threads)?;
                parting = (closer.filter(|it| it.differences.is_some())).unwrap_or(parting);
            }
            return Err(parting.into_error());
        }
        match mismatch {
            None => Ok(count),
            Some(mismatch) => Err(Error::new(format!(
                "{mismatch}\n  help: the runs made now agree with each other, so look for a change \
                 to the game since, or a value that is chosen once for the process"
            ))),
        }
    }

    fn ended(&mut self, trace: Trace) -> Vec<(String, GameSnapshot)> {
        let mut states = trace.0.unwrap_or_default();
        states.push((THE_END.to_owned(), self.freeze()));
        states
    }

    /// A run like the first as far as `turn`, which keeps that turn's worlds.
    fn kept_at(&mut self, turn: usize, origin: &GameSnapshot, turns: &[Turn]) -> Result<Reference> {
        let mut reference = Reference::keeping_from(turn);
        self.set_threads(1);
        self.set_vector_path(true);
        self.thaw(origin)?;
        for turn in &turns[..=turn] {
            let mut trace = Trace(Some(Vec::new()));
            let (step, _) = self.simulate(Source::Recorded(Arc::clone(&turn.step)), &mut trace);
            reference.push(step, self.ended(trace));
        }
        Ok(reference)
    }

    fn rerun(
        &mut self,
        origin: &GameSnapshot,
        turns: &[Turn],
        way: Way,
        threads: usize,
    ) -> Result<Option<Parting>> {
        let is_threaded = matches!(way, Way::Threads | Way::SideBySide);
        self.set_threads(if is_threaded { threads } else { 1 });
        self.set_vector_path(way != Way::SideBySide);
        self.thaw(origin)?;
        for (number, turn) in turns.iter().enumerate() {
            if self.is_closing() {
                break;
            }
            let tick = self.has_started.then_some(self.tick_count);
            let source = || Source::Recorded(Arc::clone(&turn.step));
            let before = self.freeze();
            if way == Way::Snapshots {
                _ = self.simulate(source(), &mut Trace::default());
                self.thaw(&before)?;
            }
            let mut trace = Trace((way != Way::SideBySide).then(Vec::new));
            let outcome = self.simulate(source(), &mut trace).1;
            let mut found = turn.compare(&before, &self.ended(trace))?;
            let period = self.world.len().div_ceil(ENTITIES_SAVED_A_TICK).max(1);
            if found.is_none() && way == Way::Saves && number.is_multiple_of(period) {
                let bytes = self.freeze().to_bytes()?;
                self.jump_to(&bytes)?;
                found = turn.compare_end("a save and a load", &self.freeze())?;
            }
            if let Some((after, differences)) = found {
                return Ok(Some(Parting {
                    way,
                    turn: number,
                    tick,
                    after,
                    differences,
                }));
            }
            let run = way.wording().0;
            outcome.map_err(|error| error.context(format!("only {run} fails")))?;
        }
        Ok(None)
    }
}

/// What came before the first difference, and the differences if they can be told.
type Found = Option<(String, Option<Vec<Difference>>)>;

impl Turn {
    /// `states` are those after each system and at the end, or that at the end alone.
    fn compare(&self, before: &GameSnapshot, states: &[(String, GameSnapshot)]) -> Result<Found> {
        let Some(((_, end), systems)) = states.split_last() else {
            return Ok(None);
        };
        for (place, (system, state)) in systems.iter().enumerate() {
            if self.checksums.get(place) != Some(&state.checksum()) {
                return Ok(Some((system.clone(), self.differences(place, state)?)));
            }
        }
        let mut found = self.compare_end(THE_END, end)?;
        if let Some((after, Some(differences))) = found.as_mut().filter(|_| systems.is_empty())
            && let Some(first) = differences.first()
        {
            *after = self.writers(before, first)?;
        }
        Ok(found)
    }

    fn compare_end(&self, after: &str, state: &GameSnapshot) -> Result<Found> {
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

    /// Systems that run side by side leave no world between them, so the best that can be said is
    /// which of them change the value in the first run. `before` is the game before the turn.
    fn writers(&self, before: &GameSnapshot, wrong: &Difference) -> Result<String> {
        let is_it =
            |it: &Difference| (it.entity(), it.subject()) == (wrong.entity(), wrong.subject());
        let (mut writers, mut before) = (Vec::new(), before);
        for (system, state) in &self.states {
            if system == THE_END || system.contains(OF_A_SIDE) {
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
