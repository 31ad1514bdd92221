//! Methods of `Game` for recording a replay and playing one back.

use std::io::Write;

use quadrille_ecs::{Error, Result, value};

use super::Game;
use crate::timeline::replay::{Ending, Identity, Segment};
use crate::timeline::{Recorder, Replay, Stream};

/// Replays.
impl Game {
    /// Records every tick from this one on, with checksums, in place of any recording so far.
    pub fn record(&mut self) -> Result {
        self.start()?;
        let start = self.confirmed();
        match &mut self.timeline.recorder {
            Some(recorder) => recorder.restart(false, start),
            None => self.timeline.recorder = Some(Recorder::new(false, start)),
        }
        Ok(())
    }

    /// [`record`](Self::record), and write the replay's file to `output` as it goes: after the first tick,
    /// and then four times a second. Until [`finish_recording`](Self::finish_recording), what has been
    /// written is a replay that is [cut short](Replay::is_cut_short).
    pub fn record_into(&mut self, output: impl Write + Send + 'static) -> Result {
        self.record()?;
        let stream = Stream::new(self.identity()?, output);
        if let Some(recorder) = &mut self.timeline.recorder {
            recorder.stream = Some(stream);
        }
        Ok(())
    }

    /// Writes the rest to the output of [`record_into`](Self::record_into), and lets go of it. A write
    /// that failed earlier did not end the game, and is reported here.
    pub fn finish_recording(&mut self) -> Result {
        let Replay {
            game,
            track,
            ending,
        } = self.recording()?;
        let Some(mut stream) = self
            .timeline
            .recorder
            .as_mut()
            .and_then(|it| it.stream.take())
        else {
            return Ok(());
        };
        stream.failure.take().map_or(Ok(()), Err)?;
        stream.game = game;
        let all = track.journal.ticks();
        stream.write(Segment {
            start: stream.written_to.is_none().then_some(&track.start),
            ticks: stream.written_to.unwrap_or(all.start)..all.end,
            journal: &track.journal,
            checksum: &|count| track.checksums.get(&count).copied(),
            ending,
        })
    }

    pub(super) fn stream_recording(&mut self) {
        if let Some(recorder) = &mut self.timeline.recorder {
            recorder.stream_if_due(|| self.files.platform.now());
        }
    }

    /// Records only the last 600 to 1,200 ticks, at next to no cost and in bounded memory: enough
    /// to reproduce a panic. It does nothing if the game is being recorded already.
    pub fn record_recent(&mut self) -> Result {
        if self.timeline.recorder.is_none() {
            self.start()?;
            self.timeline.recorder = Some(Recorder::new(true, self.confirmed()));
        }
        Ok(())
    }

    /// What has been recorded. After a panic was caught, it ends with the tick that panicked.
    pub fn recording(&mut self) -> Result<Replay> {
        let unfinished = self.files.io.unfinished();
        let ending = match unfinished {
            Some(_) => Ending::PanicInTick,
            None if self.schedules.is_presenting => Ending::PanicInPicture,
            None => Ending::Clean,
        };
        if ending != Ending::Clean {
            self.confirm_all();
        }
        let is_current = self
            .timeline
            .recorder
            .as_ref()
            .is_some_and(|it| !it.is_behind);
        let now = (is_current && unfinished.is_none()).then(|| self.confirmed());
        let recorder = self.timeline.recorder.as_ref().ok_or_else(|| {
            Error::new("the game is not being recorded\n  help: call `record` first")
        })?;
        Ok(Replay {
            game: self.identity()?,
            track: recorder.track(now.as_ref(), unfinished)?,
            ending: Some(ending),
        })
    }

    /// Replaces the game with the one that the replay starts from. Ticks then take their input
    /// from it, touch no file, and fail if they leave another checksum than the one recorded. The
    /// game is over when the replay is.
    ///
    /// It is an error if the game's version, or the names or order of its `Tick` systems, are not
    /// the recorded ones.
    pub fn play(&mut self, replay: Replay) -> Result {
        self.refuse_in_match("play a replay")?;
        self.prepare()?;
        replay.check_traits(&self.traits()?)?;
        self.begin_external_change();
        self.load_snapshot_bytes(&replay.track.start)?;
        self.clock.tick_count = replay.ticks().start;
        self.timeline.playing = Some(replay);
        self.compare_with_replay()
    }

    /// Whether ticks take their input from a replay, and are checked against it.
    pub fn is_replaying(&self) -> bool {
        self.timeline.playing.is_some()
    }

    /// A hash of the game's version, the names and order of its `Tick` systems, and the same of its
    /// side worlds. It is the same on every platform and in every build profile.
    pub fn fingerprint(&mut self) -> Result<u64> {
        self.prepare()?;
        Ok(value::checksum(&self.traits()?)?)
    }

    fn identity(&self) -> Result<Identity> {
        Ok(Identity {
            title: self.settings.title.clone(),
            traits: self.traits()?,
        })
    }

    /// The lines that identify this game in a replay: its version, `Tick` systems and side worlds.
    /// The engine's own systems are left out, as they are the same for every game.
    fn traits(&self) -> Result<Vec<String>> {
        let graph = self.schedules.tick.graph()?;
        let systems = graph.lines().filter(|line| !line.starts_with("  after "));
        let systems = systems.filter(|line| !line.starts_with("quadrille:"));
        let version = (!self.settings.version.is_empty())
            .then(|| format!("version `{}`", self.settings.version));
        let mut traits = Vec::from_iter(version);
        traits.extend(systems.map(|line| format!("system `{line}`")));
        for side in &self.sides {
            let name = format!("side world `{}`", side.name);
            traits.extend(
                side.game
                    .traits()?
                    .iter()
                    .map(|own| format!("{own} of {name}")),
            );
            traits.push(name);
        }
        Ok(traits)
    }

    pub(super) fn mismatch_with_replay(&mut self) -> Option<String> {
        let replay = self.timeline.playing.take()?;
        let mismatch = replay.mismatch(self.clock.tick_count, || self.take_snapshot().checksum());
        self.timeline.playing = Some(replay);
        mismatch
    }

    pub(super) fn compare_with_replay(&mut self) -> Result {
        if let Some(mismatch) = self.mismatch_with_replay() {
            return Err(Error::new(format!(
                "{mismatch}\n  \
                 help: if the game has not changed since, `--check-determinism` can find the cause"
            )));
        }
        let ends_in_picture = |replay: &Replay| {
            self.clock.tick_count == replay.ticks().end
                && replay.ending == Some(Ending::PanicInPicture)
        };
        match self.timeline.playing.as_ref().is_some_and(ends_in_picture) {
            // A headless run has no frames, so it would not meet the panic.
            true => self.draw_still().map(drop),
            false => Ok(()),
        }
    }
}
