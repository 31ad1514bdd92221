//! Who takes part in a race: this build's entries, and those of another build of this program.

use crate::catalog::{BEFORE, QUADRILLE};
use anyhow::{Context, Result, bail, ensure};
use bench_suite::Entry;
use std::path::{Path, PathBuf};
use std::process::Command;

/// An entry, and the build of this program that can run it.
#[derive(Clone)]
pub struct Entrant {
    pub workload: String,
    pub library: String,
    pub mode: String,
    pub program: PathBuf,
}

impl Entrant {
    /// The command that runs the entry as a worker.
    pub fn command(&self) -> Command {
        let library = match self.library.as_str() {
            BEFORE => QUADRILLE,
            library => library,
        };
        let mut command = Command::new(&self.program);
        command.args(["worker", &self.workload, library, &self.mode]);
        command
    }
}

/// A line for each entry: its workload, library and mode, with tabs between them.
pub fn list(entries: &[Entry]) -> String {
    let line = |entry: &Entry| format!("{}\t{}\t{}\n", entry.workload, entry.library, entry.mode);
    entries.iter().map(line).collect()
}

fn parse(list: &str, program: &Path) -> Result<Vec<Entrant>> {
    let entrant = |line: &str| {
        let [workload, library, mode] = Vec::from_iter(line.split('\t'))[..] else {
            let program = program.display();
            bail!("{program} listed {line:?}, which is not a workload, a library and a mode");
        };
        Ok(Entrant {
            workload: workload.into(),
            library: library.into(),
            mode: mode.into(),
            program: program.into(),
        })
    };
    list.lines().map(entrant).collect()
}

/// The entries of this build, and those that the build `beside` adds to them.
pub fn gather(entries: &[Entry], beside: Option<&Path>) -> Result<Vec<Entrant>> {
    let own = parse(&list(entries), &std::env::current_exe()?)?;
    match beside {
        Some(program) => Ok(merge(own, of_program(program)?)),
        None => Ok(own),
    }
}

/// The entries that another program lists.
pub fn of_program(program: &Path) -> Result<Vec<Entrant>> {
    // A bare file name would otherwise be looked for in `PATH`.
    let program = std::path::absolute(program)?;
    let listed = Command::new(&program)
        .arg("list")
        .output()
        .with_context(|| format!("cannot run {}", program.display()))?;
    ensure!(
        listed.status.success(),
        "{} cannot list its entries; is it a build of this program?\n{}",
        program.display(),
        String::from_utf8_lossy(&listed.stderr).trim_end()
    );
    parse(&String::from_utf8_lossy(&listed.stdout), &program)
}

/// The other build's Quadrille becomes `before`. Its peers fill the gaps among this build's.
fn merge(own: Vec<Entrant>, mut others: Vec<Entrant>) -> Vec<Entrant> {
    for other in &mut others {
        if other.library == QUADRILLE {
            other.library = BEFORE.into();
        }
    }
    others.retain(|other| {
        !own.iter()
            .any(|own| own.workload == other.workload && own.library == other.library)
    });
    [own, others].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_build_adds_its_quadrille_and_only_the_peers_that_are_missing() {
        let own = "save\tquadrille\tdefault\nsave\thecs\tplain\n";
        let other = "save\tquadrille\tdefault\nsave\thecs\tcolumns\nload\thecs\tcolumns\n";
        let all = merge(
            parse(own, Path::new("new")).unwrap(),
            parse(other, Path::new("old")).unwrap(),
        );
        let run = |entrant: &Entrant| format!("{}: {:?}", entrant.library, entrant.command());
        assert_eq!(
            Vec::from_iter(all.iter().map(run)),
            [
                r#"quadrille: "new" "worker" "save" "quadrille" "default""#,
                r#"hecs: "new" "worker" "save" "hecs" "plain""#,
                r#"before: "old" "worker" "save" "quadrille" "default""#,
                r#"hecs: "old" "worker" "load" "hecs" "columns""#,
            ]
        );
    }

    #[test]
    fn a_program_that_lists_something_else_is_named() {
        let error = parse("hello\n", Path::new("echo")).err().unwrap();
        assert!(error.to_string().starts_with("echo listed \"hello\""));
    }
}
