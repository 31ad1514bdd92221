//! The `cargo quadrille` command.

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use quadrille_cli::{Dev, New, Ship, Stop};

/// Makes Quadrille games, rebuilds them as they play, and ships them
#[derive(Parser)]
#[command(name = "cargo-quadrille", bin_name = "cargo quadrille", version)]
enum Command {
    New(New),
    #[command(override_usage = "cargo quadrille dev [CARGO OPTIONS] [-- GAME FLAGS]")]
    Dev(Dev),
    Ship(Ship),
}

fn main() -> ExitCode {
    let mut words = Vec::from_iter(std::env::args_os());
    // Cargo passes on the name by which it was asked for this program.
    if words.get(1).is_some_and(|word| word == "quadrille") {
        words.remove(1);
    }
    let outcome = match Command::parse_from(words) {
        Command::New(new) => new.run(),
        Command::Ship(ship) => ship.run(),
        Command::Dev(dev) => {
            let stop = Stop::default();
            let on_signal = stop.clone();
            ctrlc::set_handler(move || on_signal.request())
                .map_err(|cause| format!("cannot listen for Ctrl-C: {cause}").into())
                .and_then(|()| dev.run(stop))
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(std::io::stderr(), "{error}");
            ExitCode::FAILURE
        }
    }
}
