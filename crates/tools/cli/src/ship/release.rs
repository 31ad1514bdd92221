//! Builds the program that ships.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use super::crates::Crates;
use super::game::GameProgram;
use super::target::{System, Target};
use crate::cargo;
use crate::error::Result;
use crate::stop::Stop;

pub fn build(
    game: &GameProgram,
    target: &Target,
    crates: &Crates,
    profile: &str,
    stop: &Stop,
) -> Result<PathBuf> {
    // MinGW's table of symbols comes last in the file, where the icon and the version are to go.
    let is_mingw = target.system == System::Windows && !target.is_msvc();
    let mut command = cargo::build_command(if is_mingw { "rustc" } else { "build" });
    command.args(game.program_options());
    command.args(game.shipped_features());
    command.args(["--target", &target.triple, "--profile", profile]);
    if target.system == System::Web {
        enable_target_feature(&mut command, target, "simd128");
        for setting in web_profiles(game, crates) {
            command.args(["--config", &setting]);
        }
    } else if target.is_msvc() {
        // Otherwise a player must install Visual C++'s libraries.
        enable_target_feature(&mut command, target, "crt-static");
    }
    command.args(game.options.cargo_options());
    if is_mingw {
        command.args(["--", "-C", "strip=symbols"]);
    }
    Ok(cargo::build(&mut command, stop)?.program?.file)
}

/// Cargo takes the compiler's flags from only the first of these places that has any.
fn enable_target_feature(command: &mut Command, target: &Target, feature: &str) {
    let flag = format!("-Ctarget-feature=+{feature}");
    for (variable, gap) in [("CARGO_ENCODED_RUSTFLAGS", "\x1f"), ("RUSTFLAGS", " ")] {
        if let Ok(given) = env::var(variable) {
            let flags = [&*given, &flag].join(gap);
            command.env(variable, flags.trim_start_matches(gap));
            return;
        }
    }
    let setting = format!("target.{}.rustflags = ['{flag}']", target.triple);
    command.args(["--config", &setting]);
}

/// The lines of `web_profiles.toml`, less those for crates that the game lacks, of which cargo would
/// warn.
fn web_profiles(game: &GameProgram, crates: &Crates) -> impl Iterator<Item = String> {
    let lines = include_str!("web_profiles.toml").lines();
    let settings = lines.filter(|line| line.starts_with("profile."));
    let applies = |line: &&str| match line.split('.').collect::<Vec<_>>()[..] {
        [_, _, "package", name, ..] => {
            ["GAME", "\"*\""].contains(&name) || crates.find(name).is_some()
        }
        _ => true,
    };
    let package = format!("'{}'", game.package.name);
    (settings.filter(applies)).map(move |line| line.replace("GAME", &package))
}
