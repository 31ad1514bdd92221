//! Methods of `Game` for this machine's controls, bindings and input script.

use quadrille_ecs::Result;
use quadrille_input::{Action, Bindings, Controls, Input, InputScript, play_script, take_input};

use super::Game;
use crate::io::profile;
use crate::phase::Phase;
use crate::time::Time;

/// Input.
impl Game {
    /// This machine's keyboard, mouse, gamepads and touch screen.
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

    /// What this machine's players do in the next tick, for [`tick_with`](Self::tick_with).
    pub fn take_input(&mut self) -> Result<Input> {
        self.take_input_at(self.world.resource::<Time>()?.tick())
    }

    /// As [`take_input`](Self::take_input), with the script played up to another tick than the clock's.
    pub(super) fn take_input_at(&mut self, tick: u64) -> Result<Input> {
        self.prepare()?;
        profile::sync_bindings(&mut self.world)?;
        play_script(
            &mut self.world,
            &mut self.script,
            tick,
            self.settings.window_size,
        );
        if self.controls().has_steps() {
            self.run_local(Phase::LOCAL_INPUT)?;
        }
        let (drawer, local) = (self.plugins.drawer.as_deref(), &self.local.world.world);
        Ok(take_input(&mut self.world, |world, view, at| {
            drawer.map_or([view, at, at], |it| {
                it.locate_pointer([world, local], view, at)
            })
        }))
    }
}
