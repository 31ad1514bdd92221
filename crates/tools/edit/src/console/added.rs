//! The console commands that plug-ins add, and what those and editor panels change a game through.

use std::sync::Arc;

use quadrille_ecs::reflect::ResourceType;
use quadrille_ecs::serde::Serialize;
use quadrille_ecs::value::to_value;
use quadrille_ecs::{Component, Entity, Error, Resource, Result, World, resource};
use quadrille_runtime::Game;

use super::command_names;
use crate::edit::{Edit, Editing};
use crate::target::EditTarget;

type Run = Arc<dyn Fn(&mut EditContext, &[String]) -> Result<String> + Send + Sync>;

#[derive(Clone)]
pub(super) struct AddedCommand {
    /// Its name, what follows it, and what it does.
    pub description: (&'static str, &'static str, &'static str),
    pub run: Run,
}

#[resource(name = "quadrille:console_commands", transient)]
#[derive(Default)]
struct AddedCommands(Vec<AddedCommand>);

pub(super) fn added_commands(world: &World) -> &[AddedCommand] {
    (world.find_resource::<AddedCommands>()).map_or(&[], |commands| &commands.0)
}

/// Lets a plug-in add to a [`Game`]'s console.
pub trait GameConsole {
    /// Adds a command to the editor's console and to `--script`. `arguments` and `help` are what
    /// `help` shows, as in `"X Y"` and `"set the wind"`. `run` gets the words after the name, and
    /// returns what to print. All that it changes is one undo step.
    ///
    /// # Errors
    ///
    /// If the name is taken, or is not one word in lower case.
    fn add_command(
        &mut self,
        name: &'static str,
        arguments: &'static str,
        help: &'static str,
        run: impl Fn(&mut EditContext, &[String]) -> Result<String> + Send + Sync + 'static,
    ) -> Result;
}

impl GameConsole for Game {
    fn add_command(
        &mut self,
        name: &'static str,
        arguments: &'static str,
        help: &'static str,
        run: impl Fn(&mut EditContext, &[String]) -> Result<String> + Send + Sync + 'static,
    ) -> Result {
        let is_allowed = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '_' | '-' | ':');
        if name.is_empty() || !name.chars().all(is_allowed) {
            return Err(Error::new(format!(
                "a console command cannot be named {name:?}\n  help: write one word in lower case"
            )));
        }
        if command_names(self.world()).any(|taken| taken == name) {
            return Err(format!("two console commands are named `{name}`").into());
        }
        let commands = self.transients_mut().resource_or_default::<AddedCommands>();
        commands.0.push(AddedCommand {
            description: (name, arguments, help),
            run: Arc::new(run),
        });
        Ok(())
    }
}

/// A game, as a plug-in's console command or editor panel sees it. Its changes are edits like any
/// other: they can be undone, and saved into the level.
pub struct EditContext<'a> {
    game: &'a mut Game,
    editing: &'a mut Editing,
    selected: Option<Entity>,
    has_edited: bool,
}

impl<'a> EditContext<'a> {
    /// Its edits join one undo step, until [`Editing::end_step`].
    pub fn new(game: &'a mut Game, editing: &'a mut Editing, selected: Option<Entity>) -> Self {
        Self {
            game,
            editing,
            selected,
            has_edited: false,
        }
    }

    /// The world.
    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// In a panel, the entity that the inspector shows.
    pub fn selected(&self) -> Option<Entity> {
        self.selected
    }

    /// Replaces a component that an entity has.
    pub fn set<T: Component + Serialize>(&mut self, entity: Entity, value: T) -> Result {
        self.apply(Edit::replace(entity, value)?)
    }

    /// Replaces a resource that the world has.
    pub fn set_resource<R: Resource + Serialize>(&mut self, value: R) -> Result {
        let target = EditTarget::Resource(ResourceType::of::<R>());
        self.apply(Edit::Replace(target, to_value(&value)?))
    }

    /// Runs a line of the console, such as `spawn /bat bat`, and returns its output.
    pub fn run(&mut self, line: &str) -> Result<String> {
        self.begin_edit()?;
        self.editing.run(self.game, line)
    }

    /// Whether it has been asked to change anything.
    pub fn has_edited(&self) -> bool {
        self.has_edited
    }

    fn apply(&mut self, edit: Edit) -> Result {
        self.begin_edit()?;
        self.editing.apply(self.game, edit).map(drop)
    }

    fn begin_edit(&mut self) -> Result {
        read_only_reason(self.game).map_or(Ok(()), Err)?;
        self.has_edited = true;
        self.editing.begin_step();
        Ok(())
    }
}

/// Why the world must not be changed, if it must not.
pub fn read_only_reason(game: &Game) -> Option<&'static str> {
    match (game.is_in_match(), game.is_replaying()) {
        (true, _) => Some("In a network match the editor only looks"),
        (_, true) => Some("A replay cannot be changed"),
        _ => None,
    }
}
