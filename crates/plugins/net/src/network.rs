//! The `Network` resource, which tells `Frame` and `Draw` systems the state of a match.

use std::time::Duration;

use glam::vec2;
use quadrille_draw::Draw;
use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_runtime::{Game, Plugin};

/// The most events that are kept in a game that runs no frames to clear them.
const MAX_EVENTS: usize = 64;

/// The state of the network match, which the world has only during one.
///
/// It differs between machines, so it is for `Frame` and `Draw`. `Tick` goes by its input:
/// `input.players()`, and each player's `has_left()`.
#[resource(name = "quadrille:network", transient)]
#[derive(Debug, Default)]
pub struct Network {
    pub(crate) local_player: Option<usize>,
    pub(crate) players: Vec<(PlayerState, Option<Duration>)>,
    pub(crate) events: Vec<NetworkEvent>,
    pub(crate) confirmed: u64,
    pub(crate) rolled_back: u64,
    pub(crate) notice: Option<String>,
}

/// How a player of a match is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayerState {
    /// The match has not begun.
    Joining,
    /// All is well.
    Playing,
    /// They answer, but the game keeps waiting for their input.
    Slow,
    /// Nothing has come from them for a second.
    Silent,
    /// They said goodbye. A spectator has this for any player that its host has seen go.
    Left,
    /// They were cut off from this machine, or from a player who goes on with it, for the whole timeout.
    Lost,
}

/// News of a match. Each is logged too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetworkEvent {
    /// Everybody has joined.
    Began,
    /// This player is now in this state.
    Player(usize, PlayerState),
    /// Another machine has another world at this tick count. The match is ending.
    Desynced(u64),
}

impl Network {
    /// This machine's player, or `None` on a spectator's.
    pub fn local_player(&self) -> Option<usize> {
        self.local_player
    }

    /// How many players the match began with. A spectator has 0 until it has met its host.
    pub fn players(&self) -> usize {
        self.players.len()
    }

    /// How a player is doing.
    pub fn state(&self, player: usize) -> Option<PlayerState> {
        Some(self.players.get(player)?.0)
    }

    /// How long a packet takes to another player and back, once that is measured.
    pub fn ping(&self, player: usize) -> Option<Duration> {
        self.players.get(player)?.1
    }

    /// What has happened in this frame.
    pub fn events(&self) -> &[NetworkEvent] {
        &self.events
    }

    /// The tick count up to which the game is final.
    pub fn confirmed_tick(&self) -> u64 {
        self.confirmed
    }

    /// How many ticks have been run on wrong guesses and taken back.
    pub fn rolled_back_ticks(&self) -> u64 {
        self.rolled_back
    }

    pub(crate) fn report(&mut self, event: NetworkEvent) {
        if self.events.len() == MAX_EVENTS {
            self.events.remove(0);
        }
        self.events.push(event);
    }
}

/// Says in the picture whom the game is waiting for.
pub(crate) struct NoticePlugin;

impl Plugin for NoticePlugin {
    const NAME: &str = "quadrille:network_notices";

    fn build(self, game: &mut Game) -> Result {
        game.add_systems(Draw, show_notice.named("quadrille:show_notice"))
    }
}

fn show_notice(network: Option<Res<Network>>, mut draw: Draw) {
    if let Some(notice) = network.as_ref().and_then(|network| network.notice.as_ref()) {
        let width = draw.view().x;
        let mut brush = draw.on_screen().layer(i32::MAX);
        brush.rect(vec2(0.0, 0.0), vec2(width, 36.0), Color::BLACK);
        brush.text(notice, vec2(12.0, 8.0), 16.0, Color::WHITE);
    }
}
