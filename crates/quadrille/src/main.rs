//! The `quadrille` command.

fn main() -> std::process::ExitCode {
    quadrille::command()
}
