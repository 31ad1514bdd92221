//! `quadrille new`: writes a small game from the package's `template` folder.

mod engine;

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::Result;
use engine::EngineFlags;

/// The longest name that a game's save folder may have, in bytes.
const TITLE_BYTES: usize = 72;
const NAME_BYTES: usize = 48;
/// Package names that cargo, Rust, the engine or Windows reserves.
const TAKEN: &str = "alloc aux build con core crate deps examples incremental nul prn proc-macro \
                     quadrille quadrille-ecs self std super test";

macro_rules! template {
    ($file:literal) => {
        include_str!(concat!("../../template/", $file))
    };
}

/// Make a small game, with a level and tests, to start from
#[derive(clap::Args)]
pub struct New {
    /// A new or empty folder, whose name is the game's
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    engine: EngineFlags,
}

impl New {
    /// Writes the game, and prints what to do next.
    pub fn run(self) -> Result {
        let Self { folder, engine } = self;
        let report = write_game(&folder, &engine)
            .map_err(|cause| format!("cannot make a game in {folder:?}: {cause}"))?;
        // The game is made, whether or not anyone reads this.
        _ = io::stdout().write_all(report.as_bytes());
        Ok(())
    }
}

/// Returns what to tell the user.
fn write_game(folder: &Path, engine: &EngineFlags) -> Result<String> {
    let title = title_of(folder)?;
    let (name, source) = (package_name(&title), engine.source()?);
    // What the user wrote goes in last, so that it is never searched for a placeholder.
    let manifest = template!("Cargo.toml.in").replace("SUFFIX", &random_suffix());
    let manifest = manifest.replace("PACKAGE", &name);
    // The game is also an example of this package, which is how it is tested.
    let code = template!("src/main.rs").replace("template/", "");
    let files: [(_, &str); _] = [
        (".github/workflows/ship.yml", template!("ship.yml")),
        (".gitignore", "/dist\n/target\n"),
        ("Cargo.toml", &manifest.replace("ENGINE", &source.lines)),
        (
            "README.md",
            &template!("README.md").replace("PACKAGE", &name),
        ),
        ("assets/level.json", template!("assets/level.json")),
        ("build.rs", template!("build.rs")),
        ("clippy.toml", template!("clippy.toml")),
        (
            "src/main.rs",
            &code.replace("\"TITLE\"", &format!("{title:?}")),
        ),
    ];
    let lock = (source.lock.as_deref()).map(|text| ("Cargo.lock", text));
    write_all(folder, files.into_iter().chain(lock))?;
    Ok(format!(
        "Made `{name}` in {folder:?}. There, `cargo run` plays it and `cargo test` tests it.\n\
         Its Cargo.toml takes the engine from: {}\n",
        source.lines.replace('\n', ", ")
    ))
}

/// Many games share a name, and their identifiers must still differ.
fn random_suffix() -> String {
    format!("{:08x}", RandomState::new().hash_one(()) as u32)
}

/// The folder's own name, however the path spells it.
fn title_of(folder: &Path) -> Result<String> {
    let path = (folder.canonicalize()).or_else(|_| std::path::absolute(folder))?;
    let name = path.file_name().ok_or("the folder has no name")?;
    let name = name.to_string_lossy();
    Ok(name[..name.floor_char_boundary(TITLE_BYTES)].into())
}

fn package_name(title: &str) -> String {
    let title = title.to_ascii_lowercase();
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric());
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    let name = name[..name.len().min(NAME_BYTES)].trim_end_matches('-');
    let is_port = matches!(
        name.as_bytes(),
        [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    let is_taken = is_port || TAKEN.split(' ').any(|taken| taken == name);
    match name.chars().next() {
        None => "game".into(),
        Some(first) if first.is_ascii_digit() || is_taken => format!("game-{name}"),
        Some(_) => name.into(),
    }
}

/// The folder may be a repository already, if nothing is in it yet.
fn write_all<'a>(folder: &Path, files: impl Iterator<Item = (&'a str, &'a str)>) -> Result {
    if folder.exists() && !folder.is_dir() {
        return Err("it is a file".into());
    }
    fs::create_dir_all(folder)?;
    for entry in folder.read_dir()? {
        if entry?.file_name() != ".git" {
            return Err("it is not empty\n  help: name a new folder".into());
        }
    }
    for (name, text) in files {
        let write = |path: &Path| -> io::Result<()> {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::File::create_new(path)?.write_all(text.as_bytes())
        };
        write(&folder.join(name)).map_err(|cause| format!("{name}: {cause}"))?;
    }
    Ok(())
}
