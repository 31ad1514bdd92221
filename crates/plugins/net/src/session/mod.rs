//! This machine's part in a match, from the first hello to the last goodbye.
//!
//! ```text
//! Joining → Gathering ⇄ Playing
//!               ↓          ↓
//!            Leaving → Over
//! ```
//!
//! Players *gather*, or resynchronise, before each round: they stop at their last confirmed tick,
//! take what they lack from whoever has more, and begin once all report the same tick and the same
//! players gone. So a confirmed tick is never taken back. A spectator only ever gathers. The
//! [`Agreement`] decides who is gone.

mod departures;
mod desync;
mod health;
mod membership;
mod messaging;
mod ticking;

use std::collections::VecDeque;
use std::time::Duration;

use quadrille_ecs::Result;
use quadrille_input::Input;
use quadrille_runtime::{Game, PollReason, Rollback, Session, Time};

use crate::agreement::Agreement;
use crate::hello::Hello;
use crate::history::ConfirmedHistory;
use crate::link::Link;
use crate::network::{Network, NetworkEvent, NoticePlugin};
use crate::round::{Packed, Round};
use crate::settings::MatchSettings;
use crate::transport::Transport;

/// A longer gap between turns is this machine's own fault, and does not count against its peers.
const LONGEST_GAP: Duration = Duration::from_millis(500);
/// How many ticks a spectator tries to keep buffered, to smooth out jitter.
const SPECTATOR_BUFFER_TICKS: f64 = 8.0;

enum MatchPhase {
    Joining,
    Gathering,
    Playing(Box<Round>),
    Leaving { until: Duration },
    Over,
}

pub struct MatchSession {
    transport: Box<dyn Transport>,
    settings: MatchSettings,
    hello: Hello,
    links: Vec<Link>,
    phase: MatchPhase,
    /// How the match ends. It is returned once the goodbyes are said.
    outcome: Result,
    has_begun: bool,
    /// A bit for each player who has gone.
    gone: u8,
    /// Those of them who had gone when the newest round began.
    gone_before_round: u8,
    /// A spectator takes no part in it, so its own stays empty.
    agreement: Agreement,
    history: ConfirmedHistory,
    /// Confirmed ticks from another machine that have yet to be run. They follow those in
    /// `history`.
    received_ticks: VecDeque<Input>,
    /// This machine's input for the ticks after those in `history`. A new round plays it again.
    local_inputs: VecDeque<Packed>,
    /// The game's tick count, and its clock's tick, at the start of the match.
    first_count: u64,
    first_clock: u64,
    /// The time in the match, and the platform's when that was read.
    now: Duration,
    read_at: Option<Duration>,
    /// When a tick was last confirmed, the phase changed, or a link was cut.
    progress_at: Duration,
    /// It rises with each tick that is due and has to wait, and falls with each that runs.
    lag: u32,
    serial: u64,
    rolled_back: u64,
    events: Vec<NetworkEvent>,
}

impl MatchSession {
    pub fn new(
        game: &mut Game,
        transport: Box<dyn Transport>,
        settings: MatchSettings,
    ) -> Result<Self> {
        let names = transport.peers();
        let others = names.len() - settings.spectators;
        let links = (names.into_iter().enumerate()).map(|(n, name)| Link::new(name, n >= others));
        let players = settings.player.map_or(0, |_| others + 1);
        let session = Self {
            hello: Hello::new(game, &settings, players)?,
            transport,
            settings,
            links: links.collect(),
            phase: MatchPhase::Joining,
            outcome: Ok(()),
            has_begun: false,
            gone: 0,
            gone_before_round: 0,
            agreement: Agreement::new(settings.player.unwrap_or(0), players),
            history: ConfirmedHistory::default(),
            received_ticks: VecDeque::new(),
            local_inputs: VecDeque::new(),
            first_count: game.tick_count(),
            first_clock: game.world().resource::<Time>()?.tick(),
            now: Duration::ZERO,
            read_at: None,
            progress_at: Duration::ZERO,
            lag: 0,
            serial: 0,
            rolled_back: 0,
            events: Vec::new(),
        };
        game.add_plugin(NoticePlugin)?;
        game.share_with_local::<Network>();
        game.transients_mut().insert_resource(Network {
            local_player: settings.player,
            ..Network::default()
        });
        // No player of a spectator's game is at this machine.
        game.set_local_player(settings.player.unwrap_or(usize::MAX));
        tracing::info!("waiting for {}", session.missing_peers());
        Ok(session)
    }

    fn players(&self) -> usize {
        let host = self.links.first().and_then(|link| link.hello.as_ref());
        let knowing = host.filter(|_| self.is_spectator()).unwrap_or(&self.hello);
        knowing.players.into()
    }

    fn is_spectator(&self) -> bool {
        self.settings.player.is_none()
    }

    /// The game's tick count at the last confirmed tick.
    fn confirmed_count(&self) -> u64 {
        self.first_count + self.history.len
    }

    fn enter(&mut self, phase: MatchPhase) {
        (self.phase, self.progress_at) = (phase, self.now);
    }

    fn is_ending(&self) -> bool {
        matches!(self.phase, MatchPhase::Leaving { .. } | MatchPhase::Over)
    }

    fn read_clock(&mut self, game: &Game) {
        let reading = game.platform().now();
        let before = self.read_at.replace(reading).unwrap_or(reading);
        self.now += reading.saturating_sub(before).min(LONGEST_GAP);
    }
}

impl Session for MatchSession {
    fn poll(&mut self, game: &mut Game, turn: PollReason) -> Result<bool> {
        self.read_clock(game);
        let mut has_ticked = false;
        if !self.is_over() {
            self.receive_packets();
            has_ticked = self.run_ticks(game, turn)?;
            self.compare_checksums(game);
            self.watch_health(turn, has_ticked);
            self.update_phase(game)?;
            self.send_packets();
        }
        self.publish(game, turn);
        if self.is_over() {
            game.roll_back(0)?;
            std::mem::replace(&mut self.outcome, Ok(()))?;
        }
        Ok(has_ticked)
    }

    fn wait(&mut self) {
        self.transport.wait();
    }

    /// A player who is ahead does most of the guessing, so slows down until that is shared.
    fn speed(&self) -> f64 {
        match &self.phase {
            MatchPhase::Playing(round) => 1.0 - 0.02 * f64::from(round.lead().clamp(0, 5)),
            _ if self.is_spectator() => {
                (1.0 + (self.received_ticks.len() as f64 - SPECTATOR_BUFFER_TICKS) / 40.0).min(8.0)
            }
            _ => 1.0,
        }
    }

    fn leave(&mut self) {
        self.end(Ok(()), membership::GOODBYE_TIMEOUT);
    }

    fn is_over(&self) -> bool {
        matches!(self.phase, MatchPhase::Over)
    }

    fn close(&mut self, game: &mut Game) {
        game.set_local_player(0);
        game.transients_mut().remove_resource::<Network>();
    }
}

/// A game that is dropped, or panics, says goodbye so that the others need not wait for a timeout.
impl Drop for MatchSession {
    fn drop(&mut self) {
        if !self.is_over() {
            self.enter(MatchPhase::Over);
            self.send_packets();
        }
    }
}
