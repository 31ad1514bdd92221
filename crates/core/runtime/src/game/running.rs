//! The game loop: runs `Start`, fixed ticks and frames.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::Duration;

use quadrille_content::Release;
use quadrille_ecs::{Result, Schedule, World};
use quadrille_input::{Input, InputCheckpoint, note_actions};

use super::saving::Defaults;
use super::{Game, slots};
use crate::exit::Exit;
use crate::files::Files;
use crate::io::profile::Profile;
use crate::io::readings::{TickKind, TickReadings};
use crate::io::saves::Saves;
use crate::io::{TickIo, TickRecord, TickSource, profile};
use crate::pacing::CATCH_UP_BUDGET;
use crate::phase::{Frame, LocalFrame, Start, Tick};
use crate::scenes;
use crate::snapshot::GameSnapshot;
use crate::time::{FrameTime, LAST_TICK_COUNT, Time};

pub(super) const SIDE_WORLD_INFIX: &str = " of side world ";

/// Optional tracing of a tick. With `Some`, systems run one at a time, and each adds its name and a
/// snapshot of the world after it.
#[derive(Default)]
pub(super) struct Trace(pub Option<Vec<(String, GameSnapshot)>>);

impl Trace {
    fn run(
        &mut self,
        schedule: &mut Schedule,
        world: &mut World,
        after_hook: &mut dyn FnMut(&mut World),
    ) -> Result {
        let Some(list) = &mut self.0 else {
            return schedule.run_with(world, after_hook);
        };
        schedule.run_stepwise(world, after_hook, |key, world| {
            list.push((format!("system `{key}`"), GameSnapshot::of_world(world)));
        })
    }

    /// Calls `run`, and adds the side world's name to each system that it traces.
    pub fn in_side(&mut self, name: &str, run: impl FnOnce(&mut Self) -> Result) -> Result {
        let before = self.0.as_ref().map_or(0, Vec::len);
        let outcome = run(self);
        for (system, _) in self.0.iter_mut().flatten().skip(before) {
            *system += &format!("{SIDE_WORLD_INFIX}`{name}`");
        }
        outcome
    }
}

/// Running.
impl Game {
    /// Checks the schedules and runs `Start`, once. Ticking, drawing or saving does so if nothing has.
    pub fn start(&mut self) -> Result {
        if let Some(join) = self.plugins.join.take() {
            join(self)?;
        }
        self.prepare()?;
        if !self.has_started && !self.is_held() {
            let source = TickSource::Live(Input::default());
            self.simulate(source, &mut Trace::default()).1?;
        }
        self.start_local().map(drop)
    }

    /// Whether the game asks to end, is [closing](Self::is_closing), or its replay has ended. Runners stop
    /// then; stepping by hand still works.
    pub fn is_over(&self) -> bool {
        if self.is_closing() {
            return true;
        }
        if let Some(session) = &self.plugins.session {
            return session.is_over() || self.is_asked_to_end();
        }
        // A replay asks too, so that a condition that panicked does so again.
        let ends_itself = self.ends_itself();
        let replay = self.timeline.playing.as_ref();
        self.endings.ticks_left == Some(0)
            || replay.map_or(ends_itself, |replay| {
                self.clock.tick_count >= replay.ticks().end
            })
    }

    pub(super) fn is_asked_to_end(&self) -> bool {
        (self.world.resource::<Exit>()).is_ok_and(|exit| exit.requested)
    }

    pub(super) fn ends_itself(&self) -> bool {
        self.is_asked_to_end()
            || self
                .endings
                .exit_conditions
                .iter()
                .any(|holds| holds(&self.world))
            || self.sides.iter().any(|side| side.game.is_over())
    }

    /// The number of the next tick in histories and replays. It is [`Time::tick`], except that it
    /// counts on through a load or a level that sets the clock.
    pub fn tick_count(&self) -> u64 {
        self.clock.tick_count
    }

    /// Runs one tick now, with the input that the controls have gathered, or the replay's. In a
    /// network match it first waits until the other machines allow it.
    pub fn tick(&mut self) -> Result {
        if self.is_in_match() {
            return self.tick_in_match().and_then(|()| self.follow_lone_tick());
        }
        self.start()?;
        self.run_hooks(|plugins| &mut plugins.tick_hooks)?;
        let source = self.next_source()?;
        let is_replayed = matches!(source, TickSource::Recorded(_));
        let outcome = self.simulate_and_record(source, &mut Trace::default())?.1;
        if is_replayed {
            self.compare_with_replay()?;
        }
        outcome.and_then(|()| self.follow_lone_tick())
    }

    /// Runs one tick now, with input from elsewhere, such as other players.
    pub fn tick_with(&mut self, input: Input) -> Result {
        self.refuse_in_match("be given its input")?;
        self.start()?;
        self.run_hooks(|plugins| &mut plugins.tick_hooks)?;
        self.simulate_and_record(TickSource::Live(input), &mut Trace::default())?
            .1?;
        self.follow_lone_tick()
    }

    /// Runs `ticks` ticks without waiting, or fewer if the game ends.
    pub fn run_ticks(&mut self, ticks: u64) -> Result {
        self.start()?;
        for _ in 0..ticks {
            if self.is_over() {
                break;
            }
            self.tick()?;
        }
        Ok(())
    }

    /// Reads the clock, runs the ticks that are due, then `Frame`. Ticks that cannot be caught up in
    /// a tenth of a second are dropped, so a slow game slows down and never freezes. A slot that
    /// a tick saves is written [on another thread](Self::wait_for_saves).
    pub fn frame(&mut self) -> Result {
        self.frame_at(1.0)
    }

    /// [`frame`](Self::frame), on a clock that runs at from 0 to 1,000 times its speed. The ticks
    /// are the same ones, further apart or closer. At 0 none runs, and the last is shown exactly.
    pub fn frame_at(&mut self, speed: f64) -> Result {
        self.start()?;
        self.local.is_in_frame = true;
        let outcome = self.run_frame(speed);
        self.local.is_in_frame = false;
        outcome
    }

    fn run_frame(&mut self, speed: f64) -> Result {
        self.run_hooks(|plugins| &mut plugins.frame_hooks)?;
        if self.is_in_match() {
            return self.frame_in_match();
        }
        let began = self.files.platform.now();
        let delta = self.clock.pacing.read(began, speed);
        self.clock.interpolating &= speed > 0.0;
        let due = self
            .clock
            .pacing
            .take_due(self.world.resource::<Time>()?.period());
        for left in (0..due).rev() {
            if self.is_over() {
                break;
            }
            if self.is_held() {
                self.world.resource_mut::<Time>()?.end_tick();
                continue;
            }
            if slots::would_stall_tick(self) {
                self.clock.interpolating = false;
                self.clock.pacing.postpone(left + 1);
                break;
            }
            // Only the frame's last tick is ever seen.
            if left == 0 {
                self.remember_for_interpolation()?;
            }
            self.tick_in_frame()?;
            self.clock.interpolating = left == 0;
            if self.files.platform.now().saturating_sub(began) >= CATCH_UP_BUDGET {
                break;
            }
        }
        self.run_frame_systems(delta)
    }

    /// A tick whose save may still be being written when it returns.
    fn tick_in_frame(&mut self) -> Result {
        self.files.slot_writer.may_outlast_tick = true;
        let outcome = catch_unwind(AssertUnwindSafe(|| self.tick()));
        self.files.slot_writer.may_outlast_tick = false;
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Stores the poses and zooms that the frames after the next tick interpolate from.
    pub(super) fn remember_for_interpolation(&mut self) -> Result {
        (self.plugins.drawer.as_ref()).map_or(Ok(()), |drawer| drawer.remember(&mut self.world))
    }

    pub(super) fn run_frame_systems(&mut self, delta: Duration) -> Result {
        // Write out the latest ticks here too, as a paused game runs no further tick that would do
        // it.
        self.stream_recording();
        self.world.resource_mut::<FrameTime>()?.advance(delta);
        (self.files.preloads.drain(..)).for_each(|path| self.files.assets.preload(path));
        slots::collect_late_outcomes(self);
        let outcome = self.present(|game| {
            game.run_local_frame(delta)
                .and(game.schedules.frame.run(&mut game.world))
        });
        self.world.resource_mut::<FrameTime>()?.rolled_back_to = None;
        outcome
    }

    /// Runs `Frame` or `Draw` systems, then writes their changes to the profile and the bindings.
    pub(super) fn present(&mut self, run: impl FnOnce(&mut Self) -> Result) -> Result {
        self.schedules.is_presenting = true;
        let outcome = slots::without_waiting(self, run);
        self.schedules.is_presenting = false;
        profile::flush(&mut self.world);
        outcome.and(profile::sync_bindings(&mut self.world))
    }

    /// Ties the schedules to the worlds, once.
    pub(super) fn prepare(&mut self) -> Result {
        if self.defaults.is_some() {
            return Ok(());
        }
        let profile = Profile::new(Arc::clone(&self.files.io), self.save_folder());
        self.world.insert_resource(profile);
        self.world.resource_or_default::<Saves>();
        // Encoding it waits for the slot that is being written.
        self.world.exempt_from_write_checks::<Saves>();
        self.prepare_worlds()?;
        self.holding.setup = self.holding.keeps_setup.then(|| self.take_snapshot());
        Ok(())
    }

    pub(super) fn prepare_worlds(&mut self) -> Result {
        if self.defaults.is_some() {
            return Ok(());
        }
        if let Some(drawer) = &self.plugins.drawer {
            for (name, phase) in [
                ("Start", Start),
                ("Tick", Tick),
                ("Frame", Frame),
                ("LocalFrame", LocalFrame),
            ] {
                drawer.check_schedule(name, self.schedule(phase))?;
            }
        }
        for refuse in &self.local.world.refusals {
            refuse(&self.schedules.start).and(refuse(&self.schedules.tick))?;
        }
        // Before `Start` runs, so that its events are kept for their readers.
        self.bind_schedules()?;
        self.prepare_sides()?;
        self.defaults = Some(Defaults::of(&self.world));
        Release::end_setup(&mut self.world);
        Ok(())
    }

    pub(super) fn bind_schedules(&mut self) -> Result {
        let schedules = [
            &mut self.schedules.tick,
            &mut self.schedules.frame,
            &mut self.schedules.draw,
        ];
        (schedules.into_iter()).try_for_each(|schedule| schedule.prepare(&mut self.world))
    }

    /// The replay's record of the next tick if it has one, and otherwise live input from the
    /// controls.
    pub(super) fn next_source(&mut self) -> Result<TickSource> {
        let live = TickSource::Live(self.take_input()?);
        let replay = self.timeline.playing.as_ref();
        let recorded = replay.and_then(|replay| replay.track.journal.get(self.clock.tick_count));
        Ok(recorded.cloned().map_or(live, TickSource::Recorded))
    }

    /// Runs `Start` if it has not run, or else one tick, without adding it to the history or the
    /// recorder. Returns the tick's record and its result.
    pub(super) fn simulate(
        &mut self,
        source: TickSource,
        trace: &mut Trace,
    ) -> (Arc<TickRecord>, Result) {
        let io = Arc::clone(&self.files.io);
        // Close any record that a panic left open, and write profile changes made between ticks, so
        // that neither becomes part of this tick's record.
        io.end();
        profile::flush(&mut self.world);
        let (mut input, jumped) = match &source {
            TickSource::Live(input) => (input.clone(), Ok(())),
            TickSource::Recorded(record) => (
                Input::clone(&record.input),
                (record.jump.as_ref()).map_or(Ok(()), |save| self.load_snapshot_bytes(save)),
            ),
        };
        if let Some(bindings) = self.world.find_resource() {
            note_actions(&mut input, bindings);
        }
        let local_state =
            matches!(source, TickSource::Recorded(_)).then(|| InputCheckpoint::of(&mut self.world));
        let readings = TickReadings {
            io: Arc::clone(&io),
            kind: match source {
                TickSource::Recorded(_) => TickKind::Recorded,
                TickSource::Live(_) if self.is_in_match() => TickKind::Match,
                TickSource::Live(_) => TickKind::Live,
            },
        };
        io.begin(source);
        self.plugins.tell_watchers(&mut self.world, Some(&readings));
        let run = AssertUnwindSafe(|| match self.has_started {
            true => self.tick_worlds(&input, &io, trace),
            false => self.start_worlds(&io, trace),
        });
        let outcome = catch_unwind(run);
        self.plugins.tell_watchers(&mut self.world, None);
        let outcome = outcome.unwrap_or_else(|panic| {
            slots::forget_requests(self);
            resume_unwind(panic)
        });
        let served = slots::serve(self, &io, outcome.is_err());
        let record = io.end();
        if let Some(local_state) = local_state {
            local_state.restore(&mut self.world);
        }
        let kept = profile::sync_bindings(&mut self.world);
        (record, jumped.and(outcome).and(served).and(kept))
    }

    pub(super) fn start_worlds(&mut self, io: &TickIo, trace: &mut Trace) -> Result {
        self.has_started = true;
        trace.run(&mut self.schedules.start, &mut self.world, &mut |_| {})?;
        let files = self.files.reader(io);
        read_files(&mut self.world, &files)?;
        self.count_from_clock()?;
        self.start_sides(io, trace)
    }

    pub(super) fn count_from_clock(&mut self) -> Result {
        self.clock.tick_count = self.world.resource::<Time>()?.tick().min(LAST_TICK_COUNT);
        Ok(())
    }

    pub(super) fn tick_worlds(&mut self, input: &Input, io: &TickIo, trace: &mut Trace) -> Result {
        self.clock.interpolating = false;
        self.clock.tick_count += 1;
        self.world.resource_mut::<Input>()?.clone_from(input);
        self.follow_switches();
        let files = self.files.reader(io);
        // A state's systems run in the tick that enters it, and need the level that it asks for.
        let mut entered = Ok(());
        let mut after_hook = |world: &mut World| {
            if scenes::has_requests(world) {
                let served = read_files(world, &files);
                entered = std::mem::replace(&mut entered, Ok(())).and(served);
            }
        };
        // A failing system does not stop the others, so the tick has happened either way.
        let outcome = trace.run(&mut self.schedules.tick, &mut self.world, &mut after_hook);
        self.world.resource_mut::<Time>()?.end_tick();
        if let Some(drawer) = &self.plugins.drawer {
            drawer.end_tick(&mut self.world);
        }
        let served = read_files(&mut self.world, &files);
        // A bad level comes first, as the systems that miss it fail too.
        entered
            .and(outcome)
            .and(served)
            .and(self.tick_sides(io, trace))
    }
}

/// Carries out scene requests, then runs the importers.
fn read_files(world: &mut World, files: &Files) -> Result {
    let served = scenes::apply_requests(world, files);
    served.and(files.import(world))
}
