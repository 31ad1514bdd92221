//! Inspects and edits a running game, with no window: [`Editing`] with undo, the console and its
//! [`Script`]s, saving edits into a level, and the [`level_schema`]. The editor's
//! panels are built on it.
//!
//! This crate's own items are for the engine, and may change in any release.

mod console;
mod edit;
mod level;
mod schema;
mod script;
mod target;

use quadrille_ecs::World;
use quadrille_ecs::reflect::ComponentType;
use quadrille_files::Origins;
use quadrille_files::editing::StoredType;
use quadrille_runtime::Game;

pub use console::{Completions, EntityFilter, complete};
pub use edit::{Edit, Editing};
pub use level::SaveReport;
pub use quadrille_files::editing::{prefab_names, value_text};
pub use schema::level_schema;
pub use script::Script;
pub use target::EditTarget;

/// Has the game track where each entity of a level came from, which saving edits needs. It covers
/// the levels that are spawned from now on, and keeps their text in memory.
pub fn track_levels(game: &mut Game) {
    Origins::track(game.transients_mut());
}

/// A type's name without the `quadrille:` of a built-in.
pub fn short_name(name: &str) -> &str {
    name.strip_prefix("quadrille:").unwrap_or(name)
}

/// Whose a type is, by the namespace of its name. A short name finds them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TypeOwner {
    /// It has no namespace, as `health`.
    Game,
    /// As `quadrille:position`.
    Engine,
    /// It has any other namespace, as `weather:wind`.
    Plugin,
}

impl TypeOwner {
    /// The owner of the type with this full name.
    pub fn of(name: &str) -> Self {
        match split_namespace(name) {
            None => TypeOwner::Game,
            Some(("quadrille", _)) => TypeOwner::Engine,
            Some(_) => TypeOwner::Plugin,
        }
    }
}

/// A name's namespace, and the rest. A colon among a generic type's arguments does not count.
fn split_namespace(name: &str) -> Option<(&str, &str)> {
    name.split_once(':').filter(|it| !it.0.contains('<'))
}

/// The components that can be given to an entity, by name.
pub fn addable_components(world: &World) -> Vec<ComponentType> {
    Vec::from_iter(
        StoredType::components(world)
            .into_iter()
            .map(|(_, kind)| kind),
    )
}
