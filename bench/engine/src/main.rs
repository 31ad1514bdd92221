//! Prints the engine's rows, or those that the arguments name.

mod rollback;

use std::path::PathBuf;
use std::process::Command;

use bench_engine::Rounds;
use quadrille::Result;

/// One of the programs in `peers/`, built there or in the folder that `PEERS` names.
fn peer(program: &str, arguments: &[&str]) -> Command {
    let built = concat!(env!("CARGO_MANIFEST_DIR"), "/peers/target/release");
    let folder = PathBuf::from(std::env::var_os("PEERS").unwrap_or(built.into()));
    let mut command = Command::new(folder.join(program));
    command.args(arguments);
    command
}

fn main() -> Result {
    let named = Vec::from_iter(std::env::args().skip(1));
    let is_wanted = |row: &str| named.is_empty() || named.iter().any(|name| name == row);
    println!(
        "| workload | Quadrille | the others, and their time over Quadrille's |\n|---|---|---|"
    );
    if is_wanted("rollback") {
        Rounds::default()
            .entry("Quadrille", rollback::rounds()?)
            .program("bevy_ggrs", &mut peer("bevy", &["rollback"]))?
            .print("rollback")?;
    }
    Ok(())
}
