//! The resource through which a system ends the game.

use quadrille_ecs::{Res, ResMut, resource};
use quadrille_input::{Input, Key};

/// Ends the game on request. It is not saved, so a world saved on the way out does not quit when loaded.
#[resource(name = "quadrille:exit", transient)]
#[derive(Debug, Default)]
pub struct Exit {
    pub(crate) requested: bool,
}

impl Exit {
    /// Ends the game once the present tick or frame is complete.
    pub fn request(&mut self) {
        self.requested = true;
    }
}

/// A `Tick` system that ends the game when any player presses Escape.
pub fn exit_on_escape(input: Res<Input>, mut exit: ResMut<Exit>) {
    if input
        .players()
        .iter()
        .any(|player| player.pressed(Key::Escape))
    {
        exit.request();
    }
}
