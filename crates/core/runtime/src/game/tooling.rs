//! Support for tools that edit a running game, such as the console: a hook that runs before each
//! tick, and tool state that is stored in snapshots and rewound with them.

use std::any::Any;
use std::sync::Arc;

use quadrille_ecs::{Result, World};
use quadrille_files::Origins;

use super::Game;

pub(super) type PreTickHook = Box<dyn FnMut(&mut Game) -> Result<bool> + Send>;

/// What tools know about a world beyond its data: where its entities came from, and notes on edits.
/// Snapshots hold it, but it is never saved or hashed.
#[derive(Clone, Debug, Default)]
pub(super) struct ToolState {
    origins: Option<Origins>,
    edits: Option<Arc<dyn Any + Send + Sync>>,
}

impl ToolState {
    pub fn of(game: &Game) -> Self {
        ToolState {
            origins: game.world.find_resource::<Origins>().cloned(),
            edits: game.edit_notes.clone(),
        }
    }

    pub fn restore(&self, game: &mut Game) {
        game.edit_notes.clone_from(&self.edits);
        if let Ok(origins) = game.world.resource_mut::<Origins>() {
            *origins = self.origins.clone().unwrap_or_default();
        }
    }
}

#[doc(hidden)]
impl Game {
    /// Sets a function that runs before each new tick, and says whether it changed the game.
    pub fn set_pre_tick_hook(
        &mut self,
        pre_tick_hook: impl FnMut(&mut Game) -> Result<bool> + Send + 'static,
    ) {
        self.pre_tick_hook = Some(Box::new(pre_tick_hook));
    }

    pub(super) fn run_pre_tick_hook(&mut self) -> Result<bool> {
        let Some(mut pre_tick_hook) = self.pre_tick_hook.take() else {
            return Ok(false);
        };
        let outcome = pre_tick_hook(self);
        self.pre_tick_hook = Some(pre_tick_hook);
        outcome
    }

    /// The value last given to [`note_edits`](Self::note_edits) in the timeline that led to the
    /// present.
    pub fn edit_notes<T: Any>(&self) -> Option<&T> {
        self.edit_notes.as_deref()?.downcast_ref()
    }

    /// Stores a value until the next call, a load, or a restore of another snapshot.
    pub fn note_edits(&mut self, notes: impl Any + Send + Sync) {
        self.edit_notes = Some(Arc::new(notes));
    }

    /// The world, for changing transient data only. Unlike `world_mut`, it does not mark the game
    /// as changed for the history or the recorder.
    pub fn transients_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
