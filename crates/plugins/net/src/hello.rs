//! The handshake packet: who a machine is, and the settings and state that must be the same on
//! every machine.

use std::hash::{BuildHasher, RandomState};

use quadrille_ecs::Result;
use quadrille_runtime::{Game, Time};
use serde::{Deserialize, Serialize};

use crate::agreement::MAX_PLAYERS;
use crate::settings::{MAX_DELAY, MAX_PREDICTION, MatchSettings};

/// Raise it when any packet changes. It is sent as part of the engine's version, which every release
/// compares, so that builds with one version number and different packets refuse each other too.
const PROTOCOL: u32 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hello {
    /// New for each match, and never 0.
    pub nonce: u64,
    /// The receiver's nonce, once it is known. It shows that this is an answer, and not a stray
    /// packet from another match.
    pub echo: u64,
    engine: String,
    /// `None` for a spectator.
    pub player: Option<u8>,
    /// A spectator does not know, and says 0.
    pub players: u8,
    /// Whether the sender takes the receiver for a spectator.
    pub is_to_spectator: bool,
    pub input_delay: u8,
    pub prediction: u8,
    title: String,
    fingerprint: u64,
    seed: u64,
    rate: f64,
    tick: u64,
    /// The checksum at the start. It covers the level, and every file that was imported into it.
    world: u64,
}

impl Hello {
    pub fn new(game: &mut Game, settings: &MatchSettings, players: usize) -> Result<Self> {
        let time = game.world().resource::<Time>()?;
        let (rate, tick) = (time.rate(), time.tick());
        Ok(Self {
            nonce: RandomState::new().hash_one(game.platform().now()) | 1,
            echo: 0,
            engine: format!("{}, protocol {PROTOCOL}", env!("CARGO_PKG_VERSION")),
            player: settings.player.map(|player| player as u8),
            players: players as u8,
            is_to_spectator: false,
            input_delay: settings.input_delay as u8,
            prediction: settings.prediction as u8,
            title: game.title().chars().take(80).collect(),
            fingerprint: game.fingerprint()?,
            seed: game.world().seed(),
            rate,
            tick,
            world: game.checksum()?,
        })
    }

    /// Whether an honest machine of this release could have sent it.
    pub fn is_valid(&self) -> bool {
        self.nonce != 0
            && usize::from(self.players) <= MAX_PLAYERS
            && self.player.is_none_or(|player| player < self.players)
            && usize::from(self.input_delay) <= MAX_DELAY
            && usize::from(self.prediction) <= MAX_PREDICTION
    }

    /// Why this machine cannot be in a match with the other, which it may take for a spectator.
    pub fn mismatch(&self, other: &Self, is_spectator: bool) -> Option<String> {
        let differs = |what: &str, here: String, there: String| {
            (here != there).then(|| format!("the {what} differs: {here} here, and {there} there"))
        };
        let text = |text: &str| format!("{:?}", String::from_iter(text.chars().take(80)));
        let game = |it: &Self| format!("{:016x} ({})", it.fingerprint, text(&it.title));
        let with_help = |cause: Option<String>, help| Some(format!("{}\n  help: {help}", cause?));
        let other_game = differs("game's fingerprint", game(self), game(other));
        let checks = [
            differs(
                "version of the engine",
                text(&self.engine),
                text(&other.engine),
            ),
            with_help(
                other_game.filter(|_| self.fingerprint != other.fingerprint),
                "run the same version of the same game",
            ),
            self.role_mismatch(other, is_spectator),
            differs("seed", self.seed.to_string(), other.seed.to_string()),
            differs("tick rate", self.rate.to_string(), other.rate.to_string()),
            differs(
                "level's first tick",
                self.tick.to_string(),
                other.tick.to_string(),
            ),
            with_help(
                differs(
                    "level",
                    format!("{:016x}", self.world),
                    format!("{:016x}", other.world),
                ),
                "start from the same level or save, with the same files; `--ticks 0 --save FILE` \
                 on each machine and `quadrille diff` show what differs",
            ),
        ];
        checks.into_iter().flatten().next()
    }

    fn role_mismatch(&self, other: &Self, is_spectator: bool) -> Option<String> {
        let role = |is_spectator| {
            if is_spectator {
                "a spectator"
            } else {
                "a player"
            }
        };
        if is_spectator != other.player.is_none() {
            let (is, listed) = (role(!is_spectator), role(is_spectator));
            return Some(format!("it joins as {is}, and is listed here as {listed}"));
        }
        if other.is_to_spectator != self.player.is_none() {
            let (listed, is) = (role(other.is_to_spectator), role(!other.is_to_spectator));
            return Some(format!(
                "it lists this machine as {listed}, which joins as {is}"
            ));
        }
        let (own, theirs) = self.player.zip(other.player)?;
        if self.players != other.players {
            return Some(format!(
                "the number of players differs: {} here, and {} there\n  \
                 help: give each player all the others as peers",
                self.players, other.players
            ));
        }
        (own == theirs).then(|| format!("both are player {own}"))
    }
}
