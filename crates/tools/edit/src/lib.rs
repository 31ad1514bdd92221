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
mod hold;
mod journal;
mod level;
mod prefab;
mod script;
mod target;
mod timeline;

use quadrille_ecs::World;
use quadrille_ecs::reflect::ComponentType;
use quadrille_level::StoredType;

pub use console::{
    Completions, EditContext, EntityFilter, GameConsole, complete, read_only_reason,
};
pub use edit::{Edit, Editing, LevelProblem};
pub use hold::hold_before_start;
pub use journal::{EditJournal, LeftEdits};
pub use level::SaveReport;
pub use prefab::PrefabValues;
pub use quadrille_level::type_names::{TypeOwner, short_name};
pub use quadrille_level::{prefab_names, value_text};
pub use quadrille_level_schema::level_schema;
pub use quadrille_reload::track_levels;
pub use quadrille_revise::SetAside;
pub use script::Script;
pub use target::EditTarget;

/// The components that can be given to an entity, by name.
pub fn addable_components(world: &World) -> Vec<ComponentType> {
    Vec::from_iter(
        StoredType::components(world)
            .into_iter()
            .map(|(_, kind)| kind),
    )
}
