//! Carries out, at the end of a tick, what its systems asked of the `Saves` resource.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering;
use std::time::Duration;

use quadrille_ecs::value::{Decoder, encode};
use quadrille_ecs::{Error, Map, Result};
use quadrille_formats::spelling::quoted;
use quadrille_save::SlotInfo;

use super::Game;
use crate::io::saves::{Outcomes, Request, SaveOutcome, Saves};
use crate::io::{TickIo, profile};

/// Carries out the tick's save requests and profile writes.
pub(super) fn serve(game: &mut Game, io: &TickIo, has_tick_failed: bool) -> Result {
    let failed = |slot, error: Error| {
        let cause = error.to_string();
        SaveOutcome::Failed { slot, cause }
    };
    let refused = profile::flush(&mut game.world).into_iter();
    let mut outcomes = Vec::from_iter(refused.map(|error| failed(None, error)));
    // Check with shared access first: mutable access marks the resource as changed, and snapshots
    // would stop sharing it.
    let is_idle = |saves: &Saves| saves.requests.is_empty() && saves.outcomes.is_empty();
    if !game.world.has_resource::<Saves>() || outcomes.is_empty() && is_idle(game.world.resource()?)
    {
        return Ok(());
    }
    let mut saves = std::mem::take(game.world.resource_mut::<Saves>()?);
    game.files.outcome_readers.in_ticks |= saves.outcomes.are_read.into_inner();
    // Only the last request can go on after the tick, as any later one has to find it done.
    let may_outlast = game.files.slot_writer.may_outlast_tick
        && game.world.threads() > 1
        && !(has_tick_failed || io.is_recorded() || game.is_in_match());
    let last = (saves.requests).pop_if(|last| may_outlast && matches!(last, Request::Save(..)));
    for request in saves.requests {
        outcomes.push(
            request
                .serve(game, io, has_tick_failed)
                .unwrap_or_else(|error| {
                    tracing::warn!("{error}");
                    failed(request.into_slot(), error)
                }),
        );
    }
    let mut last_write = None;
    if let Some(Request::Save(slot, notes)) = last {
        let write = prepare_write(game, &slot, &notes);
        let write = game.files.slot_writer.start(move || write?());
        io.answer_later(&write);
        last_write = Some((slot, write));
    }
    (game.files.outcome_readers.unshown).extend(last_write.clone());
    game.world.resource_mut::<Saves>()?.outcomes = Outcomes::new(outcomes, last_write);
    Ok(())
}

/// Takes a snapshot, and returns a function that encodes it and puts it in the slot. A panic there
/// is an error, on whichever thread it runs.
fn prepare_write(
    game: &mut Game,
    slot: &str,
    notes: &Map<String, String>,
) -> Result<impl FnOnce() -> Result + Send + use<>> {
    // This waits for the write before, so that two snapshots are never held for writing.
    let folder = game.save_folder();
    let (save, slot, mut notes) = (game.save_later()?, slot.to_owned(), notes.clone());
    let write = move || {
        let mut save = save()?;
        // Notes that came with a loaded save give way to new ones.
        save.metadata_mut().retain(|key, _| {
            let is_the_games = ["game", "tick", "version"].contains(&key.as_str());
            is_the_games || key.starts_with("quadrille:") || !notes.contains_key(key)
        });
        notes.append(save.metadata_mut());
        *save.metadata_mut() = notes;
        folder?.write(&slot, &save)
    };
    let panicked = |_| Err(Error::new("the game panicked while it was being saved"));
    Ok(move || catch_unwind(AssertUnwindSafe(write)).unwrap_or_else(panicked))
}

/// Whether the next tick would probably wait for a slot to be written, so that a frame had better
/// go on without it.
///
/// It first waits a millisecond by the game's clock. A clock that a test moves by hand never shows
/// that, so such a test runs the same ticks in each frame however slow the disk is.
pub(super) fn would_stall_tick(game: &Game) -> bool {
    let is_read =
        |saves: &Saves| saves.outcomes.last_write.is_some() && game.files.outcome_readers.in_ticks;
    let (writer, platform) = (&game.files.slot_writer, &game.files.platform);
    if !writer.is_busy() || !game.world.find_resource().is_some_and(is_read) {
        return false;
    }
    let began = platform.now();
    while writer.is_busy() && platform.now().saturating_sub(began) < Duration::from_millis(1) {
        std::thread::sleep(Duration::from_micros(200));
    }
    writer.is_busy()
}

/// Finds, as a frame's systems begin, the writes that have ended since the frame before.
pub(super) fn collect_late_outcomes(game: &mut Game) {
    let readers = &mut game.files.outcome_readers;
    let saves = game.world.find_resource::<Saves>();
    let last = saves.and_then(|saves| saves.outcomes.last_write.as_ref());
    let ended = readers.unshown.extract_if(.., |it| it.1.has_ended());
    // The last tick's own write is still among its outcomes.
    let late = ended.filter(|it| !last.is_some_and(|last| last.1.is(&it.1)));
    readers.late = Vec::from_iter(late.map(|(slot, write)| SaveOutcome::of_write(&slot, &write)));
}

/// Runs `Frame` or `Draw` systems, which get the outcomes that are there, and wait for none.
pub(super) fn without_waiting(game: &mut Game, run: impl FnOnce(&mut Game) -> Result) -> Result {
    let Some(Saves { outcomes, .. }) = game.world.find_resource() else {
        return run(game);
    };
    let late = &game.files.outcome_readers.late;
    let were_read = outcomes.are_read.load(Ordering::Relaxed);
    let is_partial = outcomes.last_write.is_some() || !late.is_empty();
    if is_partial {
        let for_frame = Some([late, outcomes.so_far()].concat());
        game.world.resource_mut::<Saves>()?.outcomes.for_frame = for_frame;
    }
    let outcome = catch_unwind(AssertUnwindSafe(|| run(game)));
    if is_partial && let Ok(saves) = game.world.resource_mut::<Saves>() {
        saves.outcomes.for_frame = None;
    }
    // What these systems read says nothing of the next tick.
    if let Some(Saves { outcomes, .. }) = game.world.find_resource() {
        outcomes.are_read.store(were_read, Ordering::Relaxed);
    }
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

/// Drops the requests of a tick that panicked, which the next tick would otherwise serve.
pub(super) fn forget_requests(game: &mut Game) {
    if let Ok(saves) = game.world.resource_mut::<Saves>() {
        saves.requests.clear();
    }
}

impl Request {
    fn into_slot(self) -> Option<String> {
        match self {
            Request::Save(slot, _) | Request::Load(slot) | Request::Remove(slot) => Some(slot),
            Request::List => None,
        }
    }

    fn serve(&self, game: &mut Game, io: &TickIo, has_tick_failed: bool) -> Result<SaveOutcome> {
        // Slots differ between machines, and another player's input must not overwrite this
        // player's saves.
        if game.is_in_match() && !matches!(self, Request::List) {
            io.ask(|| game.refuse_in_match("use its slots").map(|()| Vec::new()))?;
        }
        // This check runs inside `ask`, so that a replay gets the same outcome as the original run.
        let refuse_after_failure = |slot| match has_tick_failed {
            true => Err(Error::new(format!(
                "slot {} is left as it was, because the tick that asked to change it failed",
                quoted(slot)
            ))),
            false => Ok(()),
        };
        Ok(match self {
            Request::Save(slot, notes) => {
                io.ask(|| {
                    refuse_after_failure(slot)?;
                    prepare_write(game, slot, notes)?().map(|()| Vec::new())
                })?;
                SaveOutcome::Saved(slot.clone())
            }
            Request::Load(slot) => {
                // The answer is the game as the load left it, so a replay needs no slot.
                let loaded = io.ask(|| {
                    game.load_at_tick_end(&game.save_folder()?.read(slot)?)?;
                    game.take_snapshot().to_bytes()
                })?;
                if io.is_recorded() {
                    game.load_snapshot_bytes(&loaded)?;
                }
                SaveOutcome::Loaded(slot.clone())
            }
            Request::Remove(slot) => {
                io.ask(|| {
                    refuse_after_failure(slot)?;
                    game.save_folder()?.remove(slot).map(|()| Vec::new())
                })?;
                SaveOutcome::Removed(slot.clone())
            }
            Request::List => {
                let listing = io.ask(|| match game.is_in_match() {
                    true => encode(&Vec::<SlotInfo>::new()),
                    false => encode(&game.slots()?),
                })?;
                SaveOutcome::Listed(Decoder::new(&listing).decode()?)
            }
        })
    }
}

impl Game {
    /// The slots that are in use, by name, as a menu shows them. A tick asks [`Saves::list`] instead.
    pub fn slots(&self) -> Result<Vec<SlotInfo>> {
        SlotInfo::list(&self.save_folder()?)
    }
}
