//! The command-line flags for a network match, and the code that joins one.

use std::time::Duration;

use clap::error::ErrorKind;
use clap::{ArgGroup, Args, value_parser};
use quadrille_ecs::Result;
use quadrille_runtime::Game;

#[derive(Args)]
#[command(next_help_heading = "Network match", group = ArgGroup::new("role").args(["player", "spectate"]))]
pub(super) struct NetworkFlags {
    /// Join a match, listening on this address, such as 0.0.0.0:7000
    #[arg(long, value_name = "ADDR", value_parser = address, requires_all = ["peer", "role"],
          conflicts_with_all = ["replay", "check_determinism", "sync_test", "local_players", "script", "schema"])]
    pub listen: Option<String>,

    /// Where each other player listens, in any order
    #[arg(long, value_name = "ADDR", value_parser = address, num_args = 1.., requires = "listen")]
    peer: Vec<String>,

    /// Play as this player, counting from 0
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=3), requires = "listen", allow_negative_numbers = true)]
    player: Option<u8>,

    /// Watch the one peer's match
    #[arg(long, requires = "listen", conflicts_with_all = ["spectator", "input"])]
    pub spectate: bool,

    /// Let the machine at this address watch; may be repeated
    #[arg(long, value_name = "ADDR", value_parser = address, requires = "listen")]
    spectator: Vec<String>,

    /// Hold input back by this many ticks, so that it reaches the others in time [default: 2]
    #[arg(long, value_name = "TICKS", value_parser = value_parser!(u8).range(0..=12), requires = "listen", allow_negative_numbers = true)]
    input_delay: Option<u8>,

    /// Run at most this many ticks on guessed input [default: 8]
    #[arg(long, value_name = "TICKS", value_parser = value_parser!(u8).range(0..=40), requires = "listen", allow_negative_numbers = true)]
    prediction: Option<u8>,

    /// Drop a peer that is silent for this long, and wait three times as long for one to join [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "listen", allow_negative_numbers = true)]
    timeout: Option<Duration>,

    /// Run headless with no network, rolling back before each tick, and fail if a tick ever differs
    #[arg(long, conflicts_with_all = ["replay", "check_determinism", "script", "record"])]
    pub sync_test: bool,
}

impl NetworkFlags {
    /// Refuses the bad usage that clap cannot see.
    pub fn check(&self) -> Result<(), clap::Error> {
        let players = self.peer.len() + 1;
        let fault = match self.player {
            None if self.spectate && players > 2 => "`--spectate` takes one `--peer`".into(),
            Some(_) if players > 4 => "a match has at most 4 players, so at most 3 peers".into(),
            Some(player) if usize::from(player) >= players => format!(
                "there is no player {player}: these peers make {players} players, who count from 0"
            ),
            _ => return Ok(()),
        };
        Err(clap::Error::raw(ErrorKind::ValueValidation, fault + "\n"))
    }
}

#[cfg(feature = "net")]
impl NetworkFlags {
    /// Joins the match that the flags describe, if they describe one.
    pub fn join(&self, game: &mut Game) -> Result {
        use quadrille_net::{Match, Udp};

        let Some(listen) = &self.listen else {
            return Ok(());
        };
        let udp = Udp::bind(listen, &[&self.peer[..], &self.spectator].concat())?;
        let mut part = match self.player {
            Some(player) => Match::player(player.into(), udp).with_spectators(self.spectator.len()),
            None => Match::spectator(udp),
        };
        if let Some(ticks) = self.input_delay {
            part = part.with_input_delay(ticks.into());
        }
        if let Some(ticks) = self.prediction {
            part = part.with_prediction(ticks.into());
        }
        if let Some(timeout) = self.timeout {
            part = part.with_timeout(timeout);
        }
        part.join(game)
    }
}

#[cfg(feature = "net")]
pub(super) use quadrille_net::sync_test;

#[cfg(not(feature = "net"))]
impl NetworkFlags {
    pub fn join(&self, _: &mut Game) -> Result {
        self.listen.as_ref().map_or(Ok(()), |_| Err(not_built()))
    }
}

#[cfg(not(feature = "net"))]
pub(super) fn sync_test(_: &mut Game, _: u64) -> Result<u64> {
    Err(not_built())
}

#[cfg(not(feature = "net"))]
fn not_built() -> quadrille_ecs::Error {
    quadrille_ecs::Error::new(
        "this build has no multiplayer\n  help: turn on the `net` feature of `quadrille`",
    )
}

fn address(text: &str) -> Result<String, &'static str> {
    match text.rsplit_once(':') {
        Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => Ok(text.into()),
        _ => Err("expected an address and a port, such as 192.168.1.5:7000"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|it| (0.1..=86_400.0).contains(it));
    (seconds.map(Duration::from_secs_f64)).ok_or("expected a number of seconds from 0.1 to 86400")
}
