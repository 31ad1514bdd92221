//! A game that the page has been handed, and the clean-up that is due when it ends.

use quadrille_ecs::Result;
use quadrille_runtime::Game;

use super::page::show_outcome;

/// Does all that must be done when the game ends. It gets the outcome of the run, and gives the one
/// that the page shows.
pub type OnEnd = Box<dyn FnOnce(&mut Game, Result) -> Result>;

pub(super) struct Run {
    pub game: Game,
    on_end: Option<OnEnd>,
}

impl Run {
    pub fn new(game: Game, on_end: OnEnd) -> Self {
        let on_end = Some(on_end);
        Self { game, on_end }
    }

    /// Ends the run if a step has failed or the game is over. The page then calls it no more.
    pub fn end_if_due(&mut self, step: Result) {
        if (step.is_err() || self.game.is_over())
            && let Some(on_end) = self.on_end.take()
        {
            show_outcome(&on_end(&mut self.game, step));
        }
    }
}
