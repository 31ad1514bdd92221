//! A round: one GGRS session, among a fixed set of players. When one of them goes, the rest agree on
//! a tick and begin another round there.
//!
//! GGRS has no input for the frames within the input delay, so those are not ticks: frame `delay` is
//! the round's first tick. Input gathered in frame `n` is therefore for its tick `n`.

mod packed;
mod proxy;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ggrs::{GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};
use quadrille_ecs::Result;
use quadrille_input::{Input, PlayerInput};
use quadrille_runtime::{Game, Rollback, Time};

use crate::ggrs_message::{self, Message};
use crate::settings::MAX_PREDICTION;
use proxy::GgrsProxy;

pub use packed::Packed;

/// Turns off GGRS's timeouts, since the session has its own.
const NEVER: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);

pub struct GgrsConfig;

impl ggrs::Config for GgrsConfig {
    type Input = Packed;
    type InputPredictor = Packed;
    /// The game keeps its own snapshots, and only those of ticks that are not confirmed.
    type State = ();
    /// A link's number.
    type Address = usize;
}

/// GGRS's socket: a queue of messages for it to read, and a queue of those that it has written.
#[derive(Clone, Default)]
struct MemorySocket(Arc<Mutex<[Messages; 2]>>);

type Messages = Vec<(usize, ggrs::Message)>;

impl MemorySocket {
    fn lock(&self) -> MutexGuard<'_, [Messages; 2]> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ggrs::NonBlockingSocket<usize> for MemorySocket {
    fn send_to(&mut self, message: &ggrs::Message, link: &usize) {
        self.lock()[1].push((*link, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Messages {
        std::mem::take(&mut self.lock()[0])
    }
}

/// Where one of the match's players is.
#[derive(Clone, Copy, PartialEq)]
pub enum PlayerSlot {
    Local,
    Link(usize),
    Empty,
}

pub struct Round {
    ggrs: P2PSession<GgrsConfig>,
    socket: MemorySocket,
    slots: Vec<PlayerSlot>,
    /// By link.
    proxies: Vec<(usize, GgrsProxy)>,
    /// The tick of the match at which it began.
    pub first_tick: u64,
    delay: i32,
    prediction: i32,
    /// The input of the frames from `first_unconfirmed` on, as they were last run.
    unconfirmed: VecDeque<Input>,
    first_unconfirmed: i32,
}

impl Round {
    pub fn new(
        game: &Game,
        slots: Vec<PlayerSlot>,
        first_tick: u64,
        delay: usize,
        prediction: usize,
    ) -> Result<Self> {
        let rate = game.world().resource::<Time>()?.rate();
        let taken = Vec::from_iter(slots.iter().filter(|&&slot| slot != PlayerSlot::Empty));
        let mut builder = SessionBuilder::new()
            .with_num_players(taken.len())?
            .with_fps((rate.round() as usize).max(1))?
            .with_input_delay(delay)
            // Wider than `can_advance` allows, so that GGRS never declines a frame.
            .with_max_prediction_window(prediction + delay + 2)
            .with_disconnect_notify_delay(NEVER)
            .with_disconnect_timeout(NEVER);
        let mut proxies = Vec::new();
        for (handle, &&slot) in taken.iter().enumerate() {
            builder = match slot {
                PlayerSlot::Link(link) => {
                    proxies.push((link, GgrsProxy::new(taken.len(), delay as i32)));
                    builder.add_player(PlayerType::Remote(link), handle)?
                }
                _ => builder.add_player(PlayerType::Local, handle)?,
            };
        }
        let socket = MemorySocket::default();
        Ok(Self {
            ggrs: builder.start_p2p_session(socket.clone())?,
            socket,
            slots,
            proxies,
            first_tick,
            delay: delay as i32,
            prediction: prediction as i32,
            unconfirmed: VecDeque::new(),
            first_unconfirmed: delay as i32,
        })
    }

    pub fn receive(&mut self, link: usize, message: Message, now: Duration) {
        let furthest = self.ggrs.current_frame() + 2 * self.delay + MAX_PREDICTION as i32;
        let Some((_, proxy)) = self.proxies.iter_mut().find(|proxy| proxy.0 == link) else {
            return;
        };
        let admitted = proxy.admit(message, furthest, now);
        if !admitted.is_empty() {
            let converted = admitted.iter().filter_map(ggrs_message::convert);
            self.socket.lock()[0].extend(converted.map(|raw| (link, raw)));
            // Polls at once, as the proxy must know what GGRS has taken before it admits more.
            self.poll(now);
        }
    }

    fn poll(&mut self, now: Duration) {
        self.ggrs.poll_remote_clients();
        self.ggrs.events().for_each(drop);
        for (link, raw) in std::mem::take(&mut self.socket.lock()[1]) {
            let proxy = self.proxies.iter_mut().find(|proxy| proxy.0 == link);
            if let Some(((_, proxy), message)) = proxy.zip(ggrs_message::convert(&raw)) {
                proxy.queue_outgoing(message, now);
            }
        }
    }

    /// What is due to be sent, and to which link.
    pub fn take_outgoing(&mut self, now: Duration) -> Vec<(usize, Message)> {
        self.poll(now);
        let each = (self.proxies.iter_mut()).flat_map(|(link, proxy)| {
            proxy
                .take_outgoing(now)
                .into_iter()
                .map(|message| (*link, message))
        });
        each.collect()
    }

    pub fn is_running(&self) -> bool {
        self.ggrs.current_state() == SessionState::Running
    }

    pub fn can_advance(&self) -> bool {
        let confirmed = self.ggrs.confirmed_frame().max(self.delay - 1);
        self.is_running() && self.ggrs.current_frame() - confirmed <= self.prediction
    }

    /// The tick of the match whose input [`advance`](Self::advance) takes next.
    pub fn next_input(&self) -> u64 {
        self.first_tick + self.ggrs.current_frame() as u64
    }

    /// Whether the next frame is within the input delay, and so runs no tick.
    pub fn is_warming_up(&self) -> bool {
        self.ggrs.current_frame() < self.delay
    }

    /// Corrects wrong guesses, and runs one more frame. It returns how many ticks were taken back.
    pub fn advance(&mut self, game: &mut Game, own: Packed) -> Result<usize> {
        self.ggrs
            .add_local_input(self.handle(PlayerSlot::Local), own)?;
        let (mut frame, mut taken_back) = (self.ggrs.current_frame(), 0);
        for request in self.ggrs.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame: past, .. } => {
                    let kept = (past - self.first_unconfirmed).max(0) as usize;
                    taken_back += self.unconfirmed.len() - kept;
                    self.unconfirmed.truncate(kept);
                    game.roll_back(kept)?;
                    frame = past;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    if frame >= self.delay {
                        let input =
                            self.input_by_slot(inputs.iter().map(|(packed, _)| packed.unpack()));
                        self.unconfirmed.push_back(input.clone());
                        game.predict(input)?;
                    }
                    frame += 1;
                }
            }
        }
        Ok(taken_back)
    }

    /// The input of the oldest tick that has become final. It is only right straight after
    /// [`advance`](Self::advance), before more input arrives.
    pub fn pop_confirmed(&mut self) -> Option<Input> {
        let is_final = self.first_unconfirmed <= self.ggrs.confirmed_frame();
        let input = self.unconfirmed.pop_front_if(|_| is_final)?;
        self.first_unconfirmed += 1;
        Some(input)
    }

    /// Spreads GGRS's inputs over the match's players, with an absent one for each empty slot.
    fn input_by_slot(&self, mut inputs: impl Iterator<Item = PlayerInput>) -> Input {
        Input::new(self.slots.iter().map(|slot| match slot {
            PlayerSlot::Empty => PlayerInput::disconnected(),
            _ => inputs.next().unwrap_or_default(),
        }))
    }

    /// GGRS's handle for a slot. GGRS numbers only the slots that are taken.
    fn handle(&self, slot: PlayerSlot) -> usize {
        let before = self.slots.iter().take_while(|&&other| other != slot);
        before.filter(|&&other| other != PlayerSlot::Empty).count()
    }

    /// How many ticks this machine is ahead of the one furthest behind.
    pub fn lead(&self) -> i32 {
        self.ggrs.frames_ahead()
    }

    /// The link whose input is furthest behind.
    pub fn slowest_link(&self) -> Option<usize> {
        Some(self.proxies.iter().min_by_key(|proxy| proxy.1.received)?.0)
    }

    pub fn ping(&self, link: usize) -> Option<Duration> {
        let stats = self
            .ggrs
            .network_stats(self.handle(PlayerSlot::Link(link)))
            .ok()?;
        Some(Duration::from_millis(stats.ping as u64))
    }
}
