//! The settings of this machine's part in a match, and their limits.

use std::time::Duration;

use crate::agreement::MAX_PLAYERS;

const MAX_SPECTATORS: usize = 16;
/// GGRS queues 128 inputs, and needs room for three delays and two windows.
pub const MAX_DELAY: usize = 12;
pub const MAX_PREDICTION: usize = 40;

#[derive(Clone, Copy)]
pub struct MatchSettings {
    /// `None` for a spectator.
    pub player: Option<usize>,
    pub spectators: usize,
    pub input_delay: usize,
    pub prediction: usize,
    pub timeout: Duration,
    pub goes_on_alone: bool,
    pub shows_notices: bool,
}

impl MatchSettings {
    /// Why a machine with this many peers cannot join with these settings.
    pub fn fault(&self, peers: usize) -> Option<String> {
        let over = |what, value: usize, most: usize| {
            (value > most).then(|| format!("{what} is {value}, and may be at most {most}"))
        };
        let players = (peers + 1).saturating_sub(self.spectators);
        let seating = match self.player {
            None if peers != 1 || self.spectators > 0 => {
                Some("a spectator has one peer, and no spectators of its own".into())
            }
            Some(_) if !(2..=MAX_PLAYERS).contains(&players) => Some(format!(
                "it has 2 to {MAX_PLAYERS} players, and these peers make {players}"
            )),
            Some(player) if player >= players => Some(format!(
                "there is no player {player}, as its {players} players count from 0"
            )),
            _ => None,
        };
        seating
            .or(over(
                "the number of spectators",
                self.spectators,
                MAX_SPECTATORS,
            ))
            .or(over("the input delay", self.input_delay, MAX_DELAY))
            .or(over("the prediction", self.prediction, MAX_PREDICTION))
    }
}
