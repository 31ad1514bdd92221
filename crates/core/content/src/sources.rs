//! What a game gives a load, so that it can read the running release's content.

use quadrille_ecs::Result;
use quadrille_level::{Level, Location};

use crate::release::InitialResources;

/// Where the running release's content is read from.
pub struct ContentSources<'a> {
    /// Reads a level.
    pub read: &'a dyn Fn(&Location) -> Result<Level>,
    /// Lists the game's files that may be levels with prefabs.
    pub level_files: &'a dyn Fn() -> Vec<Location>,
    /// The levels that the world has as scenes.
    pub scenes: Vec<Location>,
    /// The resources as they were before the start.
    pub at_start: InitialResources<'a>,
}
