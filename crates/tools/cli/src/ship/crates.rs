//! The crates that go into a shipped game.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use cargo_metadata::{MetadataCommand, Package};

use super::description::GameDescription;
use super::game::GameProgram;
use super::target::Target;
use crate::cargo;
use crate::error::{Result, log};

pub struct Crates {
    /// With the game's own, and without macros and what only builds use.
    pub packages: Vec<Package>,
    engine_features: Option<BTreeSet<String>>,
}

impl Crates {
    /// Fails if the editor is among them.
    pub fn of(game: &GameProgram, target: &Target) -> Result<Self> {
        let ask = |subcommand, options: &[&str]| {
            let mut command = cargo::command(subcommand);
            command.args(options).args(game.shipped_features());
            command.args(["--manifest-path", game.package.manifest_path.as_str()]);
            cargo::output(command.args(game.options.cargo_options()))
        };
        // Only `cargo tree` picks features as one package's build does, and only `cargo metadata`
        // knows licences and folders.
        let tree_options = [
            ["--package", &game.package.id.repr],
            ["--target", &target.triple],
            ["--edges", "normal,no-proc-macro"],
            ["--prefix", "none"],
            ["--color", "never"],
            ["--format", "{f} {p}"],
        ];
        let tree = ask("tree", tree_options.as_flattened())?;
        let features = BTreeMap::from_iter(tree.lines().filter_map(|line| {
            let mut words = line.split(' ');
            let features = words.next()?;
            Some(((words.next()?, words.next()?.strip_prefix('v')?), features))
        }));
        let features_of = |name| {
            let (_, features) = features.iter().find(|((it, _), _)| *it == name)?;
            Some(BTreeSet::from_iter(features.split(',').map(String::from)))
        };
        if features_of("quadrille-editor").is_some() {
            let manifest = &game.package.manifest_path;
            return Err(
                format!("{manifest}: {}", include_str!("has_editor.txt").trim_end()).into(),
            );
        }
        let options = ["--format-version=1", "--filter-platform", &target.triple];
        let mut packages = MetadataCommand::parse(ask("metadata", &options)?)?.packages;
        packages.retain(|it| features.contains_key(&(it.name.as_str(), &*it.version.to_string())));
        Ok(Self {
            packages,
            engine_features: features_of("quadrille-engine"),
        })
    }

    pub fn find(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|it| it.name.as_str() == name)
    }

    /// The folders of those that are not from a registry or git.
    pub fn local_folders(&self) -> impl Iterator<Item = PathBuf> {
        let local = self.packages.iter().filter(|it| it.source.is_none());
        local.filter_map(|it| Some(it.manifest_path.parent()?.into()))
    }

    /// The editor brings a window and decoders with it, so a game may play in development and yet
    /// lack them. A server lacks them on purpose, so this is no error.
    pub fn warn_of_missing_features(&self, description: &GameDescription) {
        let Some(features) = &self.engine_features else {
            return;
        };
        let mut missing = BTreeMap::from([("window", "open a window".to_owned())]);
        for file in &description.files {
            if let Some(feature) = &file.needs {
                (missing.entry(feature)).or_insert_with(|| format!("decode {}", file.path));
            }
        }
        missing.retain(|feature, _| !features.contains(*feature));
        for (feature, task) in missing {
            log(&format!(
                " WARN the shipped game cannot {task}\n  \
                 help: add \"{feature}\" to the features of `quadrille` in Cargo.toml"
            ));
        }
    }
}
