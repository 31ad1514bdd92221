//! What a tool that edits a running game keeps with it: work to do between ticks, and notes that
//! go back and forth with the snapshots.

use std::any::Any;
use std::sync::Arc;

use quadrille_ecs::{Result, World};
use quadrille_files::Origins;

use super::Game;

pub(super) type Interlude = Box<dyn FnMut(&mut Game) -> Result<bool> + Send>;

/// What is known of one moment of a world beyond its data. It is never saved or hashed.
#[derive(Clone, Debug, Default)]
pub(super) struct Notes {
    origins: Option<Origins>,
    edits: Option<Arc<dyn Any + Send + Sync>>,
}

impl Notes {
    pub fn of(game: &Game) -> Self {
        Notes {
            origins: game.world.find_resource::<Origins>().cloned(),
            edits: game.edit_notes.clone(),
        }
    }

    pub fn put_back(&self, game: &mut Game) {
        game.edit_notes.clone_from(&self.edits);
        if let Ok(origins) = game.world.resource_mut::<Origins>() {
            *origins = self.origins.clone().unwrap_or_default();
        }
    }
}

#[doc(hidden)]
impl Game {
    /// Sets a function that runs before each new tick, and says whether it changed the game.
    pub fn set_interlude(
        &mut self,
        interlude: impl FnMut(&mut Game) -> Result<bool> + Send + 'static,
    ) {
        self.interlude = Some(Box::new(interlude));
    }

    pub(super) fn play_interlude(&mut self) -> Result<bool> {
        let Some(mut interlude) = self.interlude.take() else {
            return Ok(false);
        };
        let outcome = interlude(self);
        self.interlude = Some(interlude);
        outcome
    }

    /// What was last [noted](Self::note_edits) on the way to this moment.
    pub fn edit_notes<T: Any>(&self) -> Option<&T> {
        self.edit_notes.as_deref()?.downcast_ref()
    }

    /// Keeps a value until the next one, a load, or a return to another moment.
    pub fn note_edits(&mut self, notes: impl Any + Send + Sync) {
        self.edit_notes = Some(Arc::new(notes));
    }

    /// The world, to change only what is transient in it, which a recording need not take in.
    pub fn transients_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
