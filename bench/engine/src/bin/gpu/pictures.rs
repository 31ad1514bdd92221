//! Plays each example game twice, and compares its last picture and its checksum on the machine's
//! own adapter with those on Mesa's software rasteriser.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;

use quadrille::{Error, Result};

use crate::run;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
const GAMES: [&str; 8] = [
    "red_square",
    "blue_square",
    "swarm",
    "village",
    "football",
    "shooter",
    "platformer",
    "windy",
];
const TICKS: &str = "300";
const DRIVERS: &str = "/usr/share/vulkan/icd.d";

struct Shot {
    adapter: String,
    checksum: String,
    rgba: Vec<u8>,
}

/// The manifests of the software Vulkan driver, as a list for the loader.
fn software_driver() -> Result<std::ffi::OsString> {
    let files = fs::read_dir(DRIVERS).into_iter().flatten().flatten();
    let files = files.filter(|file| file.file_name().to_string_lossy().starts_with("lvp_icd"));
    let list = std::env::join_paths(files.map(|file| file.path()))?;
    if list.is_empty() {
        return Err(Error::new(format!(
            "{DRIVERS} has no software driver\n  help: install `mesa-vulkan-drivers`"
        )));
    }
    Ok(list)
}

/// The command that plays a game, which is built beside this program.
fn play(game: &str, folder: &Path) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?.with_file_name(game));
    command.args(["--headless", "--checksum", "--seed", "7", "--ticks", TICKS]);
    command
        .env("CARGO_MANIFEST_DIR", EXAMPLES)
        .env("QUADRILLE_DATA_DIR", folder);
    // A game that waits for a player has a script in its folder.
    let script = PathBuf::from_iter([EXAMPLES, game, "play.txt"]);
    if script.exists() {
        command.arg("--input").arg(script);
    }
    Ok(command)
}

fn shoot(command: &mut Command, file: &Path) -> Result<Shot> {
    let ran = run(command.arg("--screenshot").arg(file))?;
    let checksum = ran
        .output
        .lines()
        .find_map(|line| line.strip_prefix("checksum "));
    let mut reader = png::Decoder::new(BufReader::new(File::open(file)?)).read_info()?;
    let mut rgba = vec![0; reader.info().raw_bytes()];
    let frame = reader.next_frame(&mut rgba)?;
    rgba.truncate(frame.buffer_size());
    Ok(Shot {
        adapter: ran
            .adapter
            .ok_or_else(|| Error::new("the game's log names no adapter"))?,
        checksum: checksum
            .ok_or_else(|| Error::new("the game printed no checksum"))?
            .into(),
        rgba,
    })
}

fn compare(own: &[u8], software: &[u8]) -> String {
    if own.len() != software.len() {
        return "of different sizes".into();
    }
    let pixels = own.chunks(4).zip(software.chunks(4));
    let differing = pixels.filter(|(a, b)| a != b).count();
    match own.iter().zip(software).map(|(a, b)| a.abs_diff(*b)).max() {
        None | Some(0) => "equal".into(),
        Some(most) => format!(
            "{differing} of {} pixels differ, by at most {most} of 255",
            own.len() / 4
        ),
    }
}

/// Fails if checksums differ. Pictures may, as drivers round and filter in their own ways.
pub fn print() -> Result {
    let driver = software_driver()?;
    let folder = std::env::current_exe()?.with_file_name("pictures");
    fs::create_dir_all(&folder)?;
    let mut all_agree = true;
    for game in GAMES {
        let own = shoot(
            &mut play(game, &folder)?,
            &folder.join(format!("{game}.png")),
        )?;
        let mut command = play(game, &folder)?;
        command.env("WGPU_BACKEND", "vulkan");
        // Older loaders know only the second name.
        command.envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, &driver)));
        let software = shoot(&mut command, &folder.join(format!("{game}-software.png")))?;
        if game == GAMES[0] {
            println!(
                "After {TICKS} ticks, {} beside {}.",
                own.adapter, software.adapter
            );
            if own.adapter == software.adapter {
                println!(
                    "**No GPU was found, so this compares the software rasteriser with itself.**"
                );
            }
            println!("\n| game | checksums | pictures |\n|---|---|---|");
        }
        let agree = own.checksum == software.checksum;
        all_agree &= agree;
        let checksums = if agree { "equal" } else { "different" };
        println!(
            "| {game} | {checksums} | {} |",
            compare(&own.rgba, &software.rgba)
        );
    }
    eprintln!("The pictures are in {}", folder.display());
    if all_agree {
        return Ok(());
    }
    Err(Error::new("a game's checksum depends on the adapter"))
}
