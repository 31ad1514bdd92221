//! `quadrille ship`: checks a game's files, builds it for release with no editor, and writes a folder
//! and a zip that need nothing else.

pub mod contents;
pub mod crates;
pub mod description;
pub mod folder;
pub mod game;
mod icon;
pub mod layouts;
mod licences;
mod output;
pub mod release;
pub mod target;

use std::io::{self, Write};
use std::path::PathBuf;

use crate::error::{Result, log};
use crate::stop::Stop;
use contents::Contents;
use crates::Crates;
use description::GameDescription;
use folder::{Folder, safe_name};
use game::GameOptions;
use output::Output;
use target::{System, Target};

/// Check the game's files, build it with no editor, and write a folder and a zip for players
#[derive(clap::Args)]
pub struct Ship {
    /// linux, windows, macos or web, or a Rust target such as aarch64-unknown-linux-gnu [default: this machine]
    #[arg(long, value_parser = Target::check_name)]
    target: Option<String>,
    /// Where the folder TARGET and its zip go [default: dist, in the workspace]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    game: Box<GameOptions>,
}

impl Ship {
    /// Ships the game, and prints where the folder and the zip are.
    pub fn run(self) -> Result {
        // Ctrl-C reaches cargo by itself, and nothing is written before the build is done.
        let stop = Stop::default();
        let game = self.game.find_one()?;
        let target = Target::named(self.target.as_deref())?;
        let out = self.out.unwrap_or_else(|| game.workspace.join("dist"));
        let output = Output::new(out, &target.name);

        // All that can be refused without a long build comes first.
        output.check_folder()?;
        target.check_tools(&self.game.cargo_options())?;
        let crates = Crates::of(&game, &target)?;
        log(&format!(" INFO checking the files of `{}`", game.name));
        let description = GameDescription::of(&game, &stop)?;
        crates.warn_of_missing_features(&description);
        let contents = Contents::of(&game, description)?;
        let notices = licences::notices(&contents, &crates)?;
        let zip = safe_name(&format!("{}-{}", game.name, contents.version));
        let zip = format!("{zip}-{}.zip", target.name);
        output.check_zip(&zip)?;

        log(&format!(" INFO building for {}", target.triple));
        let profile = match target.system {
            System::Web => "web",
            _ => "release",
        };
        let program = release::build(&game, &target, &crates, profile, &stop)?;

        let scratch = output.scratch()?;
        let mut folder = Folder::create(scratch.path().join("new"))?;
        folder.write(licences::FILE, notices.as_bytes())?;
        folder.write("version.txt", format!("{}\n", contents.version).as_bytes())?;
        match target.system {
            System::Linux => layouts::linux::lay_out(&mut folder, &contents, &program)?,
            System::Windows => layouts::windows::lay_out(&mut folder, &contents, &program)?,
            System::MacOs => layouts::macos::lay_out(&mut folder, &contents, &program, &notices)?,
            System::Web => {
                let symbols = layouts::web::Symbols::Stripped;
                layouts::web::lay_out(&mut folder, &contents, &program, &crates, symbols)?;
            }
        }
        let report = output.replace(&folder, &zip, scratch.path())?;
        // The game is shipped, whether or not anyone reads this.
        _ = io::stdout().write_all(report.as_bytes());
        Ok(())
    }
}
