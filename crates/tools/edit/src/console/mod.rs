//! The console: text commands that inspect and edit a running game.

mod complete;
mod edit_commands;
mod filter;
mod query_commands;
mod words;

use std::path::Path;

use quadrille_ecs::{Error, Result};
use quadrille_formats::spelling::{help, quoted, shown};
use quadrille_runtime::Game;

pub use complete::{Completions, complete};
pub use filter::EntityFilter;

use crate::Editing;
use words::Words;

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

fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|it| it.0).chain(["help"])
}

/// The command that a line starts with, if it is not empty, and the words after it.
fn command(line: &str) -> Result<Option<(&'static str, Words<'_>)>> {
    let mut words = Words::of(line);
    let Some(word) = words.next()? else {
        return Ok(None);
    };
    let Some(name) = command_names().find(|name| name.eq_ignore_ascii_case(&word)) else {
        let all = Vec::from_iter(command_names()).join(", ");
        let help = help(&word, command_names(), &format!("the commands are {all}"));
        return Err(Error::new(format!(
            "unknown command {}{help}",
            quoted(&word)
        )));
    };
    words.usage = name;
    Ok(Some((name, words)))
}

/// Says whether a line has a command, and refuses one that is unknown.
pub(crate) fn check(line: &str) -> Result<bool> {
    command(line).map(|found| found.is_some())
}

fn usage(name: &str) -> String {
    let arguments = COMMANDS
        .iter()
        .find(|it| it.0 == name)
        .map_or("", |it| it.1);
    format!("{name} {arguments}").trim_end().to_owned()
}

fn help_text(topic: Option<String>) -> Vec<String> {
    let is_known = COMMANDS.iter().any(|it| Some(it.0) == topic.as_deref());
    let wanted = COMMANDS
        .iter()
        .filter(|it| !is_known || Some(it.0) == topic.as_deref());
    let mut lines = Vec::from_iter(wanted.map(|it| format!("{:<40} {}", usage(it.0), it.2)));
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
        let Some((name, mut words)) = command(line)? else {
            return Ok(Vec::new());
        };
        let nothing = || Error::new(format!("there is nothing to {name}"));
        match name {
            "help" => Ok(help_text(words.next()?)),
            "ls" => query_commands::list(game.world(), words),
            "find" => query_commands::find(game.world(), words),
            "get" => query_commands::get(game.world(), words),
            "undo" => {
                words.end()?;
                Ok(vec![format!(
                    "undid {}",
                    self.undo(game).ok_or_else(nothing)?
                )])
            }
            "redo" => {
                words.end()?;
                Ok(vec![format!(
                    "redid {}",
                    self.redo(game).ok_or_else(nothing)?
                )])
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
