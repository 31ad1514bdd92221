//! `quadrille dev --web`: serves a game to a browser on this machine, and builds it again after each
//! edit. Several games are served as a gallery, in which each is built when its page is opened.

mod server;
mod site;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Parser;
use tempfile::TempDir;

use super::code_watcher::{CodeWatcher, FAILURE_GRACE};
use crate::cargo::BuildFailed;
use crate::error::{Result, log};
use crate::ship::contents::Contents;
use crate::ship::crates::Crates;
use crate::ship::description::GameDescription;
use crate::ship::folder::Folder;
use crate::ship::game::GameOptions;
use crate::ship::layouts::web::{Symbols, lay_out};
use crate::ship::release;
use crate::ship::target::Target;
use crate::stop::Stop;
use server::Server;
use site::{Site, WebBuild};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Serve the game to a browser on this machine, and reload its page after each edit
#[derive(Parser)]
#[command(bin_name = "quadrille dev", no_binary_name = true)]
struct WebOptions {
    /// Play in a browser, and not in a window
    #[arg(long, required = true)]
    web: bool,
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, default_value_t = 8000)]
    port: u16,
    #[command(flatten)]
    game: GameOptions,
}

struct Builder<'a> {
    options: GameOptions,
    target: Target,
    watcher: CodeWatcher,
    /// The games' files, and the folders that they are in.
    assets: BTreeSet<PathBuf>,
    stop: &'a Stop,
}

/// Returns after a request to `stop`.
pub fn run(words: Vec<OsString>, game_flags: &[OsString], stop: &Stop) -> Result {
    let WebOptions { port, game, .. } = WebOptions::parse_from(words);
    if !game_flags.is_empty() {
        let help = "help: put them in the page's address, as in `?seed=7`";
        return Err(format!("`--web` takes no flags for the game\n  {help}").into());
    }
    let games = match game.check_with {
        Some(_) => vec![game.find_one()?],
        None => game.find()?,
    };
    let mut builder = Builder {
        options: game,
        target: Target::named(Some("web"))?,
        watcher: CodeWatcher::new()?,
        assets: BTreeSet::new(),
        stop,
    };
    (builder.target).check_tools(&builder.options.cargo_options())?;
    builder.watcher.add(games.iter().map(|it| it.folder()))?;
    let site = Site::new(&games);
    let server = Server::start(port, site.clone())?;
    log(&format!(" INFO serving http://{}/", server.address));

    let mut failed: Option<Instant> = None;
    while !stop.is_requested() {
        // A game that fails its check does not say which files it has, so then any counts.
        let any_file = failed.is_some_and(|at| at.elapsed() > FAILURE_GRACE);
        let assets = &builder.assets;
        let counts = |path: &Path| any_file || path.ancestors().any(|it| assets.contains(it));
        if builder.watcher.wait(POLL_INTERVAL, counts)?.is_some() {
            site.mark_stale();
        }
        let Some(name) = site.begin_build() else {
            continue;
        };
        let began = Instant::now();
        let outcome = builder.build(&name);
        failed = outcome.is_err().then(Instant::now);
        match &outcome {
            _ if stop.is_requested() => {}
            Ok(_) => {
                let seconds = began.elapsed().as_secs_f32();
                log(&format!(" INFO built `{name}` in {seconds:.2} s"));
            }
            Err(error) => log(&format!("ERROR {error}\n INFO waiting for an edit")),
        }
        let text = |error: Box<dyn std::error::Error + Send + Sync>| match error.downcast_ref() {
            Some(BuildFailed(errors)) => errors.clone(),
            None => error.to_string(),
        };
        site.end_build(&name, outcome.map_err(text));
    }
    Ok(())
}

impl Builder<'_> {
    fn build(&mut self, name: &str) -> Result<WebBuild> {
        // The edit may have been to Cargo.toml.
        let game = self.options.find()?.into_iter().find(|it| it.name == name);
        let game = game.ok_or_else(|| format!("there is no program `{name}` any more"))?;
        let crates = Crates::of(&game, &self.target)?;
        self.watcher.add(crates.local_folders())?;
        let contents = Contents::of(&game, GameDescription::of(&game, self.stop)?)?;
        for path in contents.embedded.iter().chain(&contents.loose) {
            let folder = path.rsplit_once('/').map_or(&**path, |(folder, _)| folder);
            self.assets.insert(contents.folder.join(folder));
        }
        let program = release::build(&game, &self.target, &crates, "web-dev", self.stop)?;

        let scratch = TempDir::with_prefix("quadrille-web-")?;
        let mut folder = Folder::create(scratch.path().join("page"))?;
        let id = lay_out(&mut folder, &contents, &program, &crates, Symbols::Kept)?;
        let read = |name: String| -> Result<_> {
            let bytes = fs::read(folder.path.join(&name))?;
            Ok((name, bytes.into()))
        };
        let files = folder
            .files()?
            .into_iter()
            .map(read)
            .collect::<Result<_>>()?;
        Ok(WebBuild { id, files })
    }
}
