//! Runs `cargo build`, and reads from its messages what it made or why it failed.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use quadrille_ecs::{Error, Result, Set};
use serde::Deserialize;

use super::Stop;

#[derive(Deserialize)]
struct Line {
    #[serde(default)]
    package_id: String,
    manifest_path: Option<PathBuf>,
    executable: Option<PathBuf>,
    message: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: Option<String>,
}

pub struct Program {
    pub file: PathBuf,
    pub package: PathBuf,
}

pub struct Build {
    /// The folders of the packages in the build, except those from a registry or git.
    pub packages: Set<PathBuf>,
    /// The executable, or the compiler's errors, which have been printed.
    pub program: Result<Program, String>,
}

/// Builds the game. A failed compilation is reported in [`Build`]; `Err` is for problems that no
/// edit to the game would fix.
pub fn build(options: &[OsString], stop: &Stop) -> Result<Build> {
    let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    let mut command = Command::new(&cargo);
    command
        .args(["build", "--message-format=json"])
        .args(options);
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
    let mut child = child.map_err(|cause| format!("cannot run {}: {cause}", cargo.display()))?;
    let _stop_guard = stop.watch(&child);
    let (mut packages, mut programs, mut errors) = (Set::new(), Vec::new(), String::new());
    let lines = child.stdout.take().map(BufReader::new).into_iter();
    for line in lines
        .flat_map(|lines| lines.split(b'\n'))
        .map_while(Result::ok)
    {
        // A procedural macro may print anything.
        let Ok(line) = serde_json::from_slice::<Line>(&line) else {
            continue;
        };
        if let Some(Diagnostic {
            level,
            rendered: Some(text),
        }) = line.message
        {
            _ = std::io::stderr().write_all(text.as_bytes());
            errors.extend(level.starts_with("error").then_some(text));
        }
        if let Some(package) = line.manifest_path.as_ref().and_then(|file| file.parent()) {
            packages.extend(
                line.package_id
                    .contains("path+")
                    .then(|| package.to_owned()),
            );
            let package = package.to_owned();
            programs.extend(line.executable.map(|file| Program { file, package }));
        }
    }
    let program = match child.wait()?.success() {
        true => Ok(only(programs)?),
        false if errors.is_empty() => Err("`cargo build` failed, and the terminal says why".into()),
        false => Err(errors),
    };
    Ok(Build { packages, program })
}

fn only(mut programs: Vec<Program>) -> Result<Program> {
    let name = |program: &Program| Some(format!("`{}`", program.file.file_stem()?.display()));
    let names = Vec::from_iter(Set::from_iter(programs.iter().filter_map(name)));
    let built = match (programs.pop(), programs.is_empty()) {
        (Some(program), true) => return Ok(program),
        (Some(_), false) => names.join(", "),
        (None, _) => "no program".into(),
    };
    Err(Error::new(format!(
        "cargo built {built}\n  help: name the game with `--bin NAME` or `--example NAME`"
    )))
}
