//! A round: one GGRS session, among a fixed set of players. When one of them goes, the rest agree on
//! a tick and begin another round there.
//!
//! GGRS has no input for the frames within the input delay, so those are not ticks: frame `delay` is
//! the round's first tick. Input gathered in frame `n` is therefore for its tick `n`.

mod gate;
mod message;
mod packed;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ggrs::{GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};
use quadrille_app::{Game, Input, PlayerInput, Time};
use quadrille_ecs::Result;

use gate::Gate;
pub use message::Message;
pub use packed::Packed;

use crate::settings::MAX_PREDICTION;

/// Silence is judged outside GGRS.
const NEVER: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);

pub struct Rules;

impl ggrs::Config for Rules {
    type Input = Packed;
    type InputPredictor = Packed;
    /// The game keeps its own snapshots, and only those of ticks that are not confirmed.
    type State = ();
    /// A link's number.
    type Address = usize;
}

/// GGRS's socket: what it is about to read, and what it has written.
#[derive(Clone, Default)]
struct Mailbox(Arc<Mutex<[Letters; 2]>>);

type Letters = Vec<(usize, ggrs::Message)>;

impl Mailbox {
    fn open(&self) -> MutexGuard<'_, [Letters; 2]> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ggrs::NonBlockingSocket<usize> for Mailbox {
    fn send_to(&mut self, message: &ggrs::Message, link: &usize) {
        self.open()[1].push((*link, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Letters {
        std::mem::take(&mut self.open()[0])
    }
}

/// Where one of the match's players is.
#[derive(Clone, Copy, PartialEq)]
pub enum Seat {
    Here,
    Link(usize),
    Empty,
}

pub struct Round {
    ggrs: P2PSession<Rules>,
    mailbox: Mailbox,
    seats: Vec<Seat>,
    /// By link.
    gates: Vec<(usize, Gate)>,
    /// The tick of the match at which it began.
    pub first_tick: u64,
    delay: i32,
    prediction: i32,
    /// The input of the frames from `settled` on, as they were last run.
    unsettled: VecDeque<Input>,
    settled: i32,
}

impl Round {
    pub fn new(
        game: &Game,
        seats: Vec<Seat>,
        first_tick: u64,
        delay: usize,
        prediction: usize,
    ) -> Result<Self> {
        let rate = game.world().resource::<Time>()?.rate();
        let taken = Vec::from_iter(seats.iter().filter(|&&seat| seat != Seat::Empty));
        let mut builder = SessionBuilder::new()
            .with_num_players(taken.len())?
            .with_fps((rate.round() as usize).max(1))?
            .with_input_delay(delay)
            // Wider than `can_advance` allows, so that GGRS never declines a frame.
            .with_max_prediction_window(prediction + delay + 2)
            .with_disconnect_notify_delay(NEVER)
            .with_disconnect_timeout(NEVER);
        let mut gates = Vec::new();
        for (handle, &&seat) in taken.iter().enumerate() {
            builder = match seat {
                Seat::Link(link) => {
                    gates.push((link, Gate::new(taken.len(), delay as i32)));
                    builder.add_player(PlayerType::Remote(link), handle)?
                }
                _ => builder.add_player(PlayerType::Local, handle)?,
            };
        }
        let mailbox = Mailbox::default();
        Ok(Self {
            ggrs: builder.start_p2p_session(mailbox.clone())?,
            mailbox,
            seats,
            gates,
            first_tick,
            delay: delay as i32,
            prediction: prediction as i32,
            unsettled: VecDeque::new(),
            settled: delay as i32,
        })
    }

    pub fn receive(&mut self, link: usize, message: Message, now: Duration) {
        let furthest = self.ggrs.current_frame() + 2 * self.delay + MAX_PREDICTION as i32;
        let Some((_, gate)) = self.gates.iter_mut().find(|gate| gate.0 == link) else {
            return;
        };
        let admitted = gate.admit(message, furthest, now);
        if !admitted.is_empty() {
            let letters = admitted.iter().filter_map(message::convert);
            self.mailbox.open()[0].extend(letters.map(|letter| (link, letter)));
            // At once, as the gate must know what GGRS has taken before it admits more.
            self.poll(now);
        }
    }

    fn poll(&mut self, now: Duration) {
        self.ggrs.poll_remote_clients();
        self.ggrs.events().for_each(drop);
        for (link, letter) in std::mem::take(&mut self.mailbox.open()[1]) {
            let gate = self.gates.iter_mut().find(|gate| gate.0 == link);
            if let Some(((_, gate), message)) = gate.zip(message::convert(&letter)) {
                gate.post(message, now);
            }
        }
    }

    /// What is due to be sent, and to which link.
    pub fn collect(&mut self, now: Duration) -> Vec<(usize, Message)> {
        self.poll(now);
        let each = (self.gates.iter_mut()).flat_map(|(link, gate)| {
            gate.collect(now)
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
        self.ggrs.add_local_input(self.handle(Seat::Here), own)?;
        let (mut frame, mut taken_back) = (self.ggrs.current_frame(), 0);
        for request in self.ggrs.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame: past, .. } => {
                    let kept = (past - self.settled).max(0) as usize;
                    taken_back += self.unsettled.len() - kept;
                    self.unsettled.truncate(kept);
                    game.roll_back(kept)?;
                    frame = past;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    if frame >= self.delay {
                        let input = self.seat(inputs.iter().map(|(packed, _)| packed.unpack()));
                        self.unsettled.push_back(input.clone());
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
    pub fn settle(&mut self) -> Option<Input> {
        let is_final = self.settled <= self.ggrs.confirmed_frame();
        let input = self.unsettled.pop_front_if(|_| is_final)?;
        self.settled += 1;
        Some(input)
    }

    fn seat(&self, mut inputs: impl Iterator<Item = PlayerInput>) -> Input {
        Input::new(self.seats.iter().map(|seat| match seat {
            Seat::Empty => PlayerInput::of_absentee(),
            _ => inputs.next().unwrap_or_default(),
        }))
    }

    fn handle(&self, seat: Seat) -> usize {
        let before = self.seats.iter().take_while(|&&other| other != seat);
        before.filter(|&&other| other != Seat::Empty).count()
    }

    /// How many ticks this machine is ahead of the one furthest behind.
    pub fn lead(&self) -> i32 {
        self.ggrs.frames_ahead()
    }

    /// The link whose input is furthest behind.
    pub fn straggler(&self) -> Option<usize> {
        Some(self.gates.iter().min_by_key(|gate| gate.1.received)?.0)
    }

    pub fn ping(&self, link: usize) -> Option<Duration> {
        let stats = self
            .ggrs
            .network_stats(self.handle(Seat::Link(link)))
            .ok()?;
        Some(Duration::from_millis(stats.ping as u64))
    }
}
