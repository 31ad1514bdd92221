//! Runs cargo, and reads from a build's messages what it made or why it failed.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;

use crate::error::Result;
use crate::stop::Stop;

pub struct Program {
    pub file: PathBuf,
    pub package: PathBuf,
}

pub struct Build {
    /// The folders of the packages in the build, except those from a registry or git.
    pub packages: BTreeSet<PathBuf>,
    pub program: Result<Program, BuildFailed>,
}

/// The compiler's errors, which have been printed.
#[derive(Debug)]
pub struct BuildFailed(pub String);

impl fmt::Display for BuildFailed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the build failed")
    }
}

impl std::error::Error for BuildFailed {}

/// Cargo with one of its subcommands. `CARGO` names the program.
pub fn command(subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.arg(subcommand).stdin(Stdio::null());
    command
}

/// A subcommand that compiles, with the messages that [`build`] reads.
pub fn build_command(subcommand: &str) -> Command {
    let mut command = command(subcommand);
    command.arg("--message-format=json");
    command
}

pub fn cannot_run(command: &Command, cause: std::io::Error) -> String {
    format!("cannot run {}: {cause}", command.get_program().display())
}

/// What the command prints. If it fails, the error is what it said of that.
pub fn output(command: &mut Command) -> Result<String> {
    let output = (command.output()).map_err(|cause| cannot_run(command, cause))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into()),
        false => Err(String::from_utf8_lossy(&output.stderr).trim_end().into()),
    }
}

/// Builds the game. A failed compilation is reported in [`Build`]; `Err` is for problems that no
/// edit to the game would fix.
pub fn build(command: &mut Command, stop: &Stop) -> Result<Build> {
    let child = command.stdout(Stdio::piped()).spawn();
    let mut child = child.map_err(|cause| cannot_run(command, cause))?;
    let _stop_guard = stop.watch(&child);
    let (mut packages, mut programs, mut errors) = (BTreeSet::new(), Vec::new(), String::new());
    let output = child.stdout.take().ok_or("cargo's output cannot be read")?;
    // A procedural macro may print anything. A line that is not UTF-8 is an error, and is skipped.
    for message in Message::parse_stream(BufReader::new(output)).flatten() {
        match message {
            Message::CompilerMessage(compiler) => {
                let text = compiler.message.rendered.unwrap_or_default();
                _ = std::io::stderr().write_all(text.as_bytes());
                if let DiagnosticLevel::Error | DiagnosticLevel::Ice = compiler.message.level {
                    errors += &text;
                }
            }
            Message::CompilerArtifact(artifact) => {
                let mut package = PathBuf::from(artifact.manifest_path);
                package.pop();
                if artifact.package_id.repr.contains("path+") {
                    packages.insert(package.clone());
                }
                let file = artifact.executable.map(PathBuf::from);
                programs.extend(file.map(|file| Program { file, package }));
            }
            _ => {}
        }
    }
    let program = match child.wait()?.success() {
        true => Ok(only(programs)?),
        false if errors.is_empty() => Err("`cargo build` failed, and the terminal says why".into()),
        false => Err(errors),
    };
    let program = program.map_err(BuildFailed);
    Ok(Build { packages, program })
}

fn only(mut programs: Vec<Program>) -> Result<Program> {
    let name = |program: &Program| Some(format!("`{}`", program.file.file_stem()?.display()));
    let names = Vec::from_iter(BTreeSet::from_iter(programs.iter().filter_map(name)));
    let built = match (programs.pop(), programs.is_empty()) {
        (Some(program), true) => return Ok(program),
        (Some(_), false) => names.join(", "),
        (None, _) => "no program".into(),
    };
    let help = "help: name the game with `--bin NAME` or `--example NAME`";
    Err(format!("cargo built {built}\n  {help}").into())
}
