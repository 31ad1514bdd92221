//! Finds the program that the command line means, and the features with which it ships.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

use cargo_metadata::{MetadataCommand, Package};
use serde::Deserialize;

use crate::cargo;
use crate::error::Result;

/// What `ship` and `dev --web` both take.
#[derive(clap::Args, Clone)]
pub struct GameOptions {
    /// The game, if there are several programs
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// The game's package, in a workspace
    #[arg(short, long)]
    package: Option<String>,
    /// More cargo features, with commas between
    #[arg(short = 'F', long, value_delimiter = ',')]
    features: Vec<String>,
    /// Leave out all of the default features, and not only `dev`
    #[arg(long)]
    no_default_features: bool,
    /// Check the files with this build of the game, instead of making a development build
    #[arg(long, value_name = "PROGRAM")]
    pub check_with: Option<PathBuf>,
    /// A setting for cargo, which overrides this command's own
    #[arg(long, value_name = "KEY=VALUE")]
    config: Vec<OsString>,
    /// Have cargo leave Cargo.lock as it is
    #[arg(long)]
    locked: bool,
    /// Have cargo use no network
    #[arg(long)]
    offline: bool,
}

/// `[package.metadata.quadrille]` in the game's Cargo.toml.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShipSettings {
    /// Files and folders that ship whether or not anything names them.
    pub include: Option<Vec<String>>,
    /// What tells the game from all others, to macOS and in a browser's storage.
    pub identifier: Option<String>,
}

/// One program of a package.
pub struct GameProgram {
    pub name: String,
    /// The file that has its `main`.
    pub source: PathBuf,
    pub package: Package,
    pub workspace: PathBuf,
    pub options: GameOptions,
}

impl GameOptions {
    /// What each run of cargo is given.
    pub fn cargo_options(&self) -> Vec<OsString> {
        let settings = (self.config.iter()).flat_map(|it| ["--config".into(), it.clone()]);
        let flags = [("--locked", self.locked), ("--offline", self.offline)];
        let flags = flags.into_iter().filter(|flag| flag.1);
        Vec::from_iter(settings.chain(flags.map(|flag| flag.0.into())))
    }

    /// The programs that fit the options, of which there is at least one.
    pub fn find(&self) -> Result<Vec<GameProgram>> {
        let mut command = cargo::command("metadata");
        command.args(["--format-version=1", "--no-deps"]);
        let metadata = MetadataCommand::parse(cargo::output(command.args(self.cargo_options()))?)?;
        let games_in = |packages: Vec<&Package>| {
            let programs = packages.into_iter().flat_map(|package| {
                let programs = package.targets.iter().filter(|target| target.is_bin());
                programs.map(move |target| (package, target))
            });
            Vec::from_iter(programs.map(|(package, target)| GameProgram {
                name: target.name.clone(),
                source: target.src_path.clone().into(),
                package: package.clone(),
                workspace: metadata.workspace_root.clone().into(),
                options: self.clone(),
            }))
        };
        let mut members = metadata.workspace_packages();
        let nearest = match &self.package {
            None => metadata.workspace_default_packages(),
            Some(name) => {
                members.retain(|package| *package.name == *name);
                if members.is_empty() {
                    return Err(format!("the workspace has no package `{name}`").into());
                }
                members.clone()
            }
        };
        let only = nearest.first().filter(|_| nearest.len() == 1);
        let default = only.and_then(|package| package.default_run.as_ref());
        let wanted = self.bin.as_ref().or(default);
        for packages in [nearest.clone(), members.clone()] {
            let mut games = games_in(packages);
            games.retain(|game| wanted.is_none_or(|name| game.name == *name));
            if !games.is_empty() {
                return Ok(games);
            }
        }
        Err(match (wanted, games_in(members)) {
            (Some(name), games) if !games.is_empty() => {
                let known = names(&games);
                format!("there is no program `{name}`\n  help: there is {known}").into()
            }
            _ => "there is no program here\n  help: run this in the game's package".into(),
        })
    }

    pub fn find_one(&self) -> Result<GameProgram> {
        match <[GameProgram; 1]>::try_from(self.find()?) {
            Ok([game]) => Ok(game),
            Err(games) => {
                let help = "help: name the game with `--bin NAME` or `--package NAME`";
                Err(format!("there are several programs: {}\n  {help}", names(&games)).into())
            }
        }
    }
}

fn names(games: &[GameProgram]) -> String {
    Vec::from_iter(games.iter().map(|game| format!("`{}`", game.name))).join(", ")
}

impl GameProgram {
    /// The folder that the paths of its files start from.
    pub fn folder(&self) -> PathBuf {
        let manifest = &self.package.manifest_path;
        manifest.parent().unwrap_or(manifest).into()
    }

    pub fn settings(&self) -> Result<ShipSettings> {
        let Some(table) = self.package.metadata.get("quadrille") else {
            return Ok(ShipSettings::default());
        };
        let manifest = &self.package.manifest_path;
        ShipSettings::deserialize(table)
            .map_err(|cause| format!("{manifest}: [package.metadata.quadrille]: {cause}").into())
    }

    /// Cargo's options that choose this program.
    pub fn program_options(&self) -> [&str; 4] {
        ["--package", &self.package.id.repr, "--bin", &self.name]
    }

    /// Cargo's options for the features of a development build.
    pub fn development_features(&self) -> Vec<String> {
        let without = (self.options.no_default_features).then(|| "--no-default-features".into());
        let added = (self.options.features.iter()).map(|name| format!("--features={name}"));
        Vec::from_iter(without.into_iter().chain(added))
    }

    /// Cargo's options for the features that ship.
    pub fn shipped_features(&self) -> Vec<String> {
        let defaults = self.package.features.get("default");
        let defaults = defaults.filter(|_| !self.options.no_default_features);
        let kept = (defaults.into_iter().flatten()).filter(|name| !self.is_for_development(name));
        let features = kept.chain(&self.options.features);
        let features = features.map(|name| format!("--features={name}"));
        Vec::from_iter(["--no-default-features".into()].into_iter().chain(features))
    }

    /// Whether a feature is `dev`, or turns on that or the editor.
    fn is_for_development(&self, feature: &str) -> bool {
        let (mut waiting, mut seen) = (vec![feature], BTreeSet::new());
        while let Some(feature) = waiting.pop() {
            if feature == "dev" || feature == "quadrille/editor" {
                return true;
            }
            let further = self.package.features.get(feature).into_iter().flatten();
            waiting.extend(further.map(String::as_str).filter(|it| seen.insert(*it)));
        }
        false
    }
}
