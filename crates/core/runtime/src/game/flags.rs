//! Command-line flags that plug-ins add to a game.

use std::sync::Arc;

use quadrille_ecs::{Error, Result};

use super::Game;

type Apply = Arc<dyn Fn(&mut Game, &str) -> Result + Send + Sync>;

/// A flag of a game that ends in `run_cli`. It takes effect after the level is spawned or the save
/// is loaded, and before the first tick.
#[derive(Clone)]
pub struct Flag {
    /// Its name, without the `--`.
    pub name: &'static str,
    /// What `--help` calls its value, if it takes one.
    pub value_name: Option<&'static str>,
    /// What `--help` says of it.
    pub help: &'static str,
    apply: Apply,
}

impl Flag {
    /// A flag with no value.
    pub fn switch(
        name: &'static str,
        help: &'static str,
        apply: impl Fn(&mut Game) -> Result + Send + Sync + 'static,
    ) -> Self {
        Self {
            value_name: None,
            ..Self::with_value(name, "", help, move |game, _| apply(game))
        }
    }

    /// A flag that is followed by a value.
    pub fn with_value(
        name: &'static str,
        value_name: &'static str,
        help: &'static str,
        apply: impl Fn(&mut Game, &str) -> Result + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            value_name: Some(value_name),
            help,
            apply: Arc::new(apply),
        }
    }

    /// Does what it stands for. An error names the flag.
    pub fn apply(&self, game: &mut Game, value: &str) -> Result {
        (self.apply)(game, value).map_err(|error| error.context(format_args!("--{}", self.name)))
    }
}

impl Game {
    /// Adds a flag. It is an error if another has its name, or if that is not lower-case letters,
    /// digits and hyphens.
    pub fn add_flag(&mut self, flag: Flag) -> Result {
        let name = flag.name;
        let is_allowed = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-');
        if !name.starts_with(char::is_lowercase) || !name.chars().all(is_allowed) {
            return Err(Error::new(format!(
                "a flag cannot be named {name:?}\n  help: write a name such as `wind-speed`"
            )));
        }
        if self.flags().iter().any(|other| other.name == name) {
            return Err(Error::new(format!("two flags are named `--{name}`")));
        }
        self.plugins.flags.push(flag);
        Ok(())
    }

    /// The flags that have been added.
    pub fn flags(&self) -> &[Flag] {
        &self.plugins.flags
    }
}
