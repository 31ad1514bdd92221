//! The figures that need a real GPU, as Markdown: `gpu sprites` and `gpu pictures`. `bench/machine`
//! builds this program with a window, and what it starts, and then runs it.

mod pictures;
mod sprites;

use std::process::Command;

use bench_engine::scenes::whole_frames_asked;
use quadrille::{Error, Result};

fn main() -> Result {
    if let Some(count) = whole_frames_asked() {
        return sprites::play(count);
    }
    match std::env::args().nth(1).as_deref() {
        Some("sprites") => sprites::print(),
        Some("pictures") => pictures::print(),
        _ => Err(Error::new("expected `sprites` or `pictures`")),
    }
}

/// What a program that draws has printed.
struct Run {
    output: String,
    /// The graphics adapter, if its log names one.
    adapter: Option<String>,
}

fn run(command: &mut Command) -> Result<Run> {
    let ended = command.env("QUADRILLE_LOG", "quadrille_gpu=debug").output();
    let program = command.get_program().display();
    let ended = ended.map_err(|cause| {
        Error::new(format!(
            "cannot start {program}: {cause}\n  help: bench/machine builds it"
        ))
    })?;
    let log = String::from_utf8_lossy(&ended.stderr);
    if !ended.status.success() {
        return Err(Error::new(format!(
            "{program} ended with {}\n{log}",
            ended.status
        )));
    }
    let adapter = log
        .lines()
        .find_map(|line| line.split_once("drawing with "));
    Ok(Run {
        output: String::from_utf8(ended.stdout)?,
        adapter: adapter.map(|(_, name)| name.trim().to_owned()),
    })
}
