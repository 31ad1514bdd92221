//! The console: text commands that inspect and edit a running game.

mod added;
mod complete;
mod edit_commands;
mod filter;
mod query_commands;
mod words;

use std::path::Path;

use quadrille_ecs::{Error, Result, World};
use quadrille_formats::spelling::{help, quoted, shown};
use quadrille_runtime::Game;

use crate::edit::Editing;
use added::added_commands;
use words::CommandWords;

pub use added::{EditContext, GameConsole, read_only_reason};
pub use complete::{Completions, complete};
pub use filter::EntityFilter;

/// How many lines one command shows in a console. A script prints them all.
const MAX_LINES: usize = 1000;

/// Each command, what follows it, and what it does.
const COMMANDS: [(&str, &str, &str); 14] = [
    (
        "ls",
        "[PATH]",
        "list what is below an entity, or what a glob matches",
    ),
    (
        "find",
        "[GLOB] [COMPONENT] [!COMPONENT]...",
        "list the entities that match",
    ),
    (
        "get",
        "[PATH] [NAME[.FIELD]]",
        "show components, or with no path resources",
    ),
    (
        "set",
        "[PATH] NAME[.FIELD] VALUE",
        "set a component, or with no path a resource",
    ),
    (
        "add",
        "[PATH] NAME [VALUE]",
        "add a component, or with no path a resource",
    ),
    ("remove", "PATH COMPONENT...", "take components away"),
    (
        "spawn",
        "[PATH] [PREFAB] [{COMPONENTS}]",
        "make an entity; a path that ends in / leaves it unnamed",
    ),
    ("clone", "PATH [NAME]", "copy an entity and its descendants"),
    (
        "rename",
        "PATH [NAME]",
        "name an entity, or take its name away",
    ),
    (
        "move",
        "PATH PARENT",
        "give an entity another parent; / is the top",
    ),
    ("despawn", "PATH...", "end entities and their descendants"),
    ("undo", "", "take back the last change"),
    ("redo", "", "make it again"),
    ("save", "[FILE]", "write the changes into the level"),
];

fn commands(world: &World) -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let added = added_commands(world).iter();
    COMMANDS.into_iter().chain(added.map(|it| it.description))
}

fn command_names(world: &World) -> impl Iterator<Item = &'static str> {
    commands(world).map(|it| it.0).chain(["help"])
}

/// The command that a line starts with, if it is not empty, and the words after it.
fn command<'l>(world: &World, line: &'l str) -> Result<Option<(&'static str, CommandWords<'l>)>> {
    let mut words = CommandWords::of(line);
    let Some(word) = words.next()? else {
        return Ok(None);
    };
    let Some(name) = command_names(world).find(|name| name.eq_ignore_ascii_case(&word)) else {
        let all = Vec::from_iter(command_names(world)).join(", ");
        let help = help(
            &word,
            command_names(world),
            &format!("the commands are {all}"),
        );
        return Err(Error::new(format!(
            "unknown command {}{help}",
            quoted(&word)
        )));
    };
    words.usage = name;
    Ok(Some((name, words)))
}

/// Says whether a line has a command, and refuses one that is unknown.
pub(crate) fn check(world: &World, line: &str) -> Result<bool> {
    command(world, line).map(|found| found.is_some())
}

fn usage(name: &str) -> String {
    let arguments = COMMANDS
        .iter()
        .find(|it| it.0 == name)
        .map_or("", |it| it.1);
    format!("{name} {arguments}").trim_end().to_owned()
}

fn help_text(world: &World, topic: Option<String>) -> Vec<String> {
    let is_known = commands(world).any(|it| Some(it.0) == topic.as_deref());
    let wanted = commands(world).filter(|it| !is_known || Some(it.0) == topic.as_deref());
    let line = |(name, arguments, help)| format!("{:<40} {help}", format!("{name} {arguments}"));
    let mut lines = Vec::from_iter(wanted.map(line));
    lines.push(
        "A path is /a/b, a glob with * ? **, a bare name, or #ID. A value is as in a level.".into(),
    );
    lines
}

/// The console.
impl Editing {
    /// Runs one line of the console, and returns its output. A line that changes anything is one
    /// undo step.
    ///
    /// # Errors
    ///
    /// With the cause. Nothing has changed then.
    pub fn run(&mut self, game: &mut Game, line: &str) -> Result<String> {
        let mut lines = self.run_line(game, line)?;
        if lines.len() > MAX_LINES {
            let more = lines.drain(MAX_LINES..).count();
            lines.push(format!("and {more} more"));
        }
        Ok(lines.join("\n"))
    }

    pub(crate) fn run_line(&mut self, game: &mut Game, line: &str) -> Result<Vec<String>> {
        let Some((name, mut words)) = command(game.world(), line)? else {
            return Ok(Vec::new());
        };
        let mut added = added_commands(game.world()).iter();
        if let Some(added) = added.find(|it| it.description.0 == name).cloned() {
            let words = std::iter::from_fn(|| words.next().transpose());
            let words: Vec<String> = words.collect::<Result<_>>()?;
            let output = self.as_one_step(game, |editing, game| {
                (added.run)(&mut EditContext::new(game, editing, None), &words)
            });
            let (_, arguments, _) = added.description;
            let with_usage = |error| Error::new(format!("{error}\n  help: {name} {arguments}"));
            return Ok(output
                .map_err(with_usage)?
                .lines()
                .map(str::to_owned)
                .collect());
        }
        let nothing = || Error::new(format!("there is nothing to {name}"));
        match name {
            "help" => Ok(help_text(game.world(), words.next()?)),
            "ls" => query_commands::list(game.world(), words),
            "find" => query_commands::find(game.world(), words),
            "get" => query_commands::get(game.world(), words),
            "undo" | "redo" => {
                words.end()?;
                let (verb, label) = match name {
                    "undo" => ("undid", self.undo(game)),
                    _ => ("redid", self.redo(game)),
                };
                Ok(vec![format!("{verb} {}", label.ok_or_else(nothing)?)])
            }
            "save" => {
                let path = words.next()?;
                words.end()?;
                let saved = match path {
                    Some(path) => self.save_as(game, Path::new(&path))?,
                    None => self.save(game)?,
                };
                Ok(saved.to_string().lines().map(str::to_owned).collect())
            }
            _ => self.transact(game, |transaction| {
                transaction.set_label(|_| shown(line.trim()));
                edit_commands::run(name, transaction, words)
            }),
        }
    }
}
