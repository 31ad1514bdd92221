//! Chooses the source of a new game's `quadrille` dependency: the one that the flags name, or else
//! the one that this command was installed from.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use crate::error::Result;

#[derive(Args)]
#[group(multiple = false)]
#[command(next_help_heading = "The engine [default: where this command was installed from]")]
pub(super) struct EngineFlags {
    /// Depend on this version from the registry, such as 0.1
    #[arg(long, value_name = "VERSION", value_parser = NonEmptyStringValueParser::new())]
    engine_version: Option<String>,

    /// Depend on this git repository
    #[arg(long, value_name = "URL", value_parser = NonEmptyStringValueParser::new())]
    engine_git: Option<String>,

    /// Depend on the checkout in this folder
    #[arg(long, value_name = "DIR")]
    engine_path: Option<PathBuf>,
}

/// Where a game gets the engine.
pub(super) struct EngineSource {
    /// The lines of the dependency that say so.
    pub lines: String,
    /// A checkout's `Cargo.lock`, with which the game builds the versions that were tested.
    pub lock: Option<String>,
}

impl EngineFlags {
    pub(super) fn source(&self) -> Result<EngineSource> {
        let remote = |lines| EngineSource { lines, lock: None };
        match (&self.engine_version, &self.engine_git, &self.engine_path) {
            (Some(version), ..) => Ok(remote(line("version", version))),
            (_, Some(url), _) => Ok(remote(line("git", url))),
            (.., Some(folder)) => by_path(folder),
            _ => Ok((own_repository().map(remote).or_else(own_checkout))
                .unwrap_or_else(|| remote(line("version", env!("CARGO_PKG_VERSION"))))),
        }
    }
}

/// `folder` is the repository, or the package in it.
fn by_path(folder: &Path) -> Result<EngineSource> {
    let is_engine = |package: &PathBuf| {
        let manifest = fs::read_to_string(package.join("Cargo.toml")).unwrap_or_default();
        manifest.lines().any(|line| line == "name = \"quadrille\"")
    };
    let packages = [folder.join("crates").join("quadrille"), folder.into()];
    let package = packages.into_iter().find(is_engine);
    let package = package.ok_or_else(|| format!("{folder:?} does not hold Quadrille"))?;
    // Cargo follows `..` by its spelling and not through links, and dislikes Windows' `\\?\`.
    let package = match cfg!(windows) {
        true => std::path::absolute(package)?,
        false => package.canonicalize()?,
    };
    let text = package.to_str().ok_or("the engine's path is not UTF-8")?;
    Ok(EngineSource {
        lines: line("path", text),
        lock: fs::read_to_string(package.join("../../Cargo.lock")).ok(),
    })
}

/// The git repository that this program was installed from. `cargo install` records it in
/// `.crates.toml`, above the program's folder, as `"NAME VERSION (git+URL#COMMIT)"`.
fn own_repository() -> Option<String> {
    let program = std::env::current_exe().ok()?;
    let notes = fs::read_to_string(program.parent()?.parent()?.join(".crates.toml")).ok()?;
    let package = match program.file_stem()? == "cargo-quadrille" {
        true => "quadrille-cli",
        false => "quadrille",
    };
    let own = format!("\"{package} {} (git+", env!("CARGO_PKG_VERSION"));
    let source = notes.lines().find_map(|line| line.strip_prefix(&own))?;
    let (url, commit) = source.split_once(")\"")?.0.rsplit_once('#')?;
    let url = without_password(url.split('?').next()?);
    Some(format!("{}\n{}", line("git", &url), line("rev", commit)))
}

/// Removes the credentials from an HTTP URL, because the manifest will be shared. Even the user
/// name may be a token.
fn without_password(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://").filter(|it| it.0.starts_with("http")) else {
        return url.into();
    };
    let authority = rest.split('/').next().unwrap_or(rest);
    let host = authority.rfind('@').map_or(0, |at| at + 1);
    format!("{scheme}://{}", &rest[host..])
}

/// The checkout that this program was built in. A package unpacked from a registry, which has a
/// `Cargo.toml.orig`, does not count.
fn own_checkout() -> Option<EngineSource> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let repository = package.ancestors().nth(3)?;
    (by_path(repository).ok()).filter(|_| !package.join("Cargo.toml.orig").exists())
}

/// A key with a TOML string.
fn line(key: &str, text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.into(),
    });
    format!("{key} = \"{}\"", String::from_iter(escaped))
}
