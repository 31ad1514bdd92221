//! Builds this machine's input for a tick: plays the input script, applies the bindings to the
//! controls, and maps the pointer through the cameras.

use quadrille_ecs::Result;

use super::Game;
use crate::input::bindings;
use crate::{Action, Bindings, Controls, Input, InputScript, Time};

/// Input.
impl Game {
    /// This machine's keyboard, mouse and gamepads.
    pub fn controls(&mut self) -> &mut Controls {
        self.world.resource_or_default()
    }

    /// The keys of each action, and the number of players at this machine.
    pub fn bindings(&mut self) -> &mut Bindings {
        self.world.resource_or_default()
    }

    /// Declares actions. It is an error if two differ and share a name, or past the limit of 64,
    /// with 480 bytes of names.
    pub fn add_actions(&mut self, actions: impl IntoIterator<Item = Action>) -> Result {
        (actions.into_iter()).try_for_each(|action| self.bindings().declare(action))
    }

    /// Plays a script on this machine's controls, by [`Time::tick`].
    pub fn set_script(&mut self, script: InputScript) {
        self.script = script;
    }

    /// Says which of a network's players this machine's player 0 is.
    #[doc(hidden)]
    pub fn set_local_player(&mut self, player: usize) {
        self.bindings().first_player = player;
    }

    /// What this machine's players do in the next tick, for [`tick_with`](Self::tick_with).
    pub fn take_input(&mut self) -> Result<Input> {
        self.take_input_at(self.world.resource::<Time>()?.tick())
    }

    /// As [`take_input`](Self::take_input), with the script played up to another tick than the clock's.
    pub(super) fn take_input_at(&mut self, tick: u64) -> Result<Input> {
        self.prepare()?;
        bindings::sync_with_profile(&mut self.world)?;
        let scripted = (self.script).play(tick, self.window_size, self.world.resource_or_default());
        let mut bindings = self.bindings().clone();
        bindings.set_players(bindings.players().max(scripted));
        let mut players = self.controls().take_for(&mut bindings);
        *self.bindings() = bindings;
        players[0].place_pointer(|view, at| {
            let layout = self.screen_layout(view);
            [
                layout.size(),
                layout.to_screen(at),
                self.world_point(view, at),
            ]
        });
        Ok(Input::new(players))
    }
}

/// The bindings and the number of queued input messages. They are restored after a tick is run
/// again, because that tick already changed them the first time.
pub(super) struct LocalInputState {
    bindings: Bindings,
    messages: usize,
}

impl LocalInputState {
    pub fn of(game: &mut Game) -> Self {
        Self {
            bindings: game.bindings().clone(),
            messages: game.controls().waiting_messages(),
        }
    }

    pub fn restore(self, game: &mut Game) {
        *game.bindings() = self.bindings;
        game.controls().forget_messages_past(self.messages);
    }
}
