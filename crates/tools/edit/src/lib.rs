//! Inspects and edits a running game, with no window: [`Editing`] with undo, the console and its
//! [`Script`]s, saving edits into a level, and the [`level_schema`]. The editor's
//! panels are built on it.
//!
//! ```
//! use quadrille_ecs::prelude::*;
//! use quadrille_edit::Editing;
//! use quadrille_runtime::Game;
//!
//! #[component]
//! struct Health(u32);
//!
//! let (mut game, mut editing) = (Game::new("Cave"), Editing::new());
//! editing.run(&mut game, r#"spawn /bat { "health": 3 }"#)?;
//! editing.run(&mut game, "set /bat health 5")?;
//! editing.undo(&mut game);
//! assert_eq!(editing.run(&mut game, "get /bat health")?, "3");
//! # Ok::<(), Error>(())
//! ```

mod console;
mod edit;
mod level;
mod revise;
mod schema;
mod script;
mod target;
mod timeline;

use quadrille_content::Origins;
use quadrille_ecs::World;
use quadrille_ecs::reflect::ComponentType;
use quadrille_level::StoredType;
use quadrille_runtime::Game;

pub use console::{
    Completions, EditContext, EntityFilter, GameConsole, complete, read_only_reason,
};
pub use edit::{Edit, Editing};
pub use level::SaveReport;
pub use quadrille_level::type_names::{TypeOwner, short_name};
pub use quadrille_level::{prefab_names, value_text};
pub use schema::level_schema;
pub use script::Script;
pub use target::EditTarget;

/// Has the game track where each entity of a level came from, which saving edits needs. It covers
/// the levels that are spawned from now on, and keeps their text in memory.
pub fn track_levels(game: &mut Game) {
    game.keep_in_snapshots::<Origins>();
}

/// The components that can be given to an entity, by name.
pub fn addable_components(world: &World) -> Vec<ComponentType> {
    Vec::from_iter(
        StoredType::components(world)
            .into_iter()
            .map(|(_, kind)| kind),
    )
}
