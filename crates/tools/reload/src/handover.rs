//! The game's side of `quadrille dev`: it saves and exits when asked, and the next build resumes
//! from that save.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use quadrille_assets::Assets;
use quadrille_ecs::{Result, World, resource};
use quadrille_runtime::{Game, Time};
use quadrille_save::{read_save, write_save};

use crate::mailbox::{DevMessage, MAILBOX_ENV_VAR, Mailbox};

/// How often the mailbox is checked.
const POLL_INTERVAL: Duration = Duration::from_millis(15);

#[resource(name = "quadrille:dev", transient)]
struct Link {
    mailbox: Mailbox,
    state: Mutex<LinkState>,
}

#[derive(Default)]
struct LinkState {
    last_look: Option<Instant>,
    is_asked_to_end: bool,
    first_tick: u64,
    frames: u64,
    has_played: bool,
}

impl Link {
    fn state(&self) -> MutexGuard<'_, LinkState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Also polls the mailbox. Every runner, with or without a window, calls this between ticks and
    /// after frames, to ask whether the game is over.
    fn is_asked_to_end(&self, assets: &Assets, tick: u64) -> bool {
        let mut state = self.state();
        // By the second frame, the window has opened and the first has been drawn.
        if !state.has_played && (state.frames > 1 || tick != state.first_tick) {
            state.has_played = true;
            // This message only ends the timing of the edit, so an error does not matter.
            _ = self.mailbox.send(DevMessage::Playing, "");
        }
        if state
            .last_look
            .is_none_or(|last| last.elapsed() >= POLL_INTERVAL)
        {
            state.last_look = Some(Instant::now());
            state.is_asked_to_end |= self.mailbox.take(DevMessage::Restart);
            let errors = self.mailbox.read(DevMessage::Errors);
            let errors = errors.as_deref().map(String::from_utf8_lossy);
            assets
                .reload_log()
                .set_problem("the build", errors.as_deref());
        }
        state.is_asked_to_end
    }
}

/// Whether `quadrille dev` has a save of the last build's play for [`resume`] to load.
pub fn has_play_to_resume() -> bool {
    std::env::var_os(MAILBOX_ENV_VAR)
        .is_some_and(|folder| Mailbox(folder.into()).has(DevMessage::Save))
}

/// Under `quadrille dev`, connects a game that has not started yet to the mailbox, and loads the
/// last build's save. Otherwise it does nothing.
pub fn resume(game: &mut Game) -> Result {
    let Some(folder) = std::env::var_os(MAILBOX_ENV_VAR) else {
        return Ok(());
    };
    let (mailbox, assets) = (Mailbox(folder.into()), game.assets().clone());
    if mailbox.has(DevMessage::Save)
        && !game.is_replaying()
        && let Err(error) =
            read_save(mailbox.file(DevMessage::Save)).and_then(|save| game.load(&save))
    {
        tracing::warn!("the game starts again, as its save no longer fits: {error}");
    }
    let tick = |world: &World| world.resource::<Time>().map_or(0, Time::tick);
    let state = Mutex::new(LinkState {
        first_tick: tick(game.world()),
        ..LinkState::default()
    });
    game.world_mut().insert_resource(Link { mailbox, state });
    game.add_frame_hook(|game| {
        if let Ok(link) = game.world().resource::<Link>() {
            link.state().frames += 1;
        }
        Ok(())
    });
    game.exit_when(move |world| {
        (world.resource::<Link>()).is_ok_and(|it| it.is_asked_to_end(&assets, tick(world)))
    });
    Ok(())
}

/// Whether `quadrille dev` has asked the game to make way for a new build.
pub fn is_restarting(game: &Game) -> bool {
    (game.world().resource::<Link>()).is_ok_and(|link| link.state().is_asked_to_end)
}

/// Saves a game that has ended because `quadrille dev` asked. Otherwise it does nothing.
pub fn suspend(game: &mut Game) -> Result {
    let Ok(link) = game.world().resource::<Link>() else {
        return Ok(());
    };
    if !link.state().is_asked_to_end {
        return Ok(());
    }
    let mailbox = link.mailbox.clone();
    match game.is_held() {
        // The editor shows a level as it is written, so there is no play to carry over.
        true => _ = mailbox.take(DevMessage::Save),
        false => write_save(mailbox.file(DevMessage::Save), &game.save()?)?,
    }
    mailbox.send(DevMessage::Suspended, "")
}
