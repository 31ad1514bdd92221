//! Runs the ticks of a match: predicted ones in a round, and confirmed ones from another machine.

use quadrille_ecs::Result;
use quadrille_input::Input;
use quadrille_runtime::{Game, PollReason, Rollback};

use super::{MatchPhase, MatchSession};
use crate::packet::TickInput;
use crate::round::Packed;

impl MatchSession {
    /// Returns whether the game advanced by a tick.
    pub(super) fn run_ticks(&mut self, game: &mut Game, turn: PollReason) -> Result<bool> {
        match self.phase {
            MatchPhase::Playing(_) if turn != PollReason::Frame => self.advance(game),
            MatchPhase::Gathering if !self.is_spectator() => {
                while self.run_received_tick(game)? {}
                Ok(false)
            }
            MatchPhase::Gathering if turn != PollReason::Frame => self.run_received_tick(game),
            _ => Ok(false),
        }
    }

    fn run_received_tick(&mut self, game: &mut Game) -> Result<bool> {
        let Some(input) = self.received_ticks.pop_front() else {
            return Ok(false);
        };
        game.roll_back(0)?;
        game.predict(input.clone())?;
        self.confirm(game, &input);
        Ok(true)
    }

    fn advance(&mut self, game: &mut Game) -> Result<bool> {
        let players = self.players();
        let (MatchPhase::Playing(round), Some(player)) = (&mut self.phase, self.settings.player)
        else {
            return Ok(false);
        };
        let mut has_ticked = false;
        while !has_ticked && round.can_advance() {
            let place = (round.next_input() - self.history.len) as usize;
            if place == self.local_inputs.len() {
                let clock = self.first_clock.saturating_add(round.next_input());
                (self.local_inputs)
                    .push_back(Packed::of(&game.take_input_as(player, players, clock)?));
            }
            has_ticked = !round.is_warming_up();
            self.rolled_back += round.advance(game, self.local_inputs[place])? as u64;
        }
        if has_ticked {
            for input in Vec::from_iter(std::iter::from_fn(|| round.pop_confirmed())) {
                self.confirm(game, &input);
            }
        }
        Ok(has_ticked)
    }

    /// Past the end of the game there is no tick to confirm.
    fn confirm(&mut self, game: &mut Game, input: &Input) {
        let Some((after, outcome)) = game.confirm() else {
            return;
        };
        let is_last = game.has_confirmed_end();
        self.history.push(TickInput::of(input), after, is_last);
        self.local_inputs.pop_front();
        self.progress_at = self.now;
        if is_last {
            self.end(outcome, self.settings.timeout);
        }
    }
}
