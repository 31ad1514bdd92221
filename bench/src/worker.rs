//! An entry runs in a process of its own, so that no library inherits another's heap or threads.
//!
//! The worker prints the figure of its warm-up, then a figure for each line that it reads. At the
//! end of its input it prints the checksum.

use crate::catalog::Unit;
use crate::entrant::Entrant;
use anyhow::{Context, Result, bail};
use bench_suite::{Entry, Rounds};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::str::FromStr;

/// Makes glibc keep freed memory. Otherwise its thresholds decide, by the sizes a library happens
/// to ask for, who pays for fresh pages in every round.
const KEEP_FREED_MEMORY: &str = "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=4000000000";

/// Makes glibc return freed blocks of any size above a few pages, which would else count as in use.
const RETURN_FREED_MEMORY: &str = "glibc.malloc.mmap_threshold=131072";

pub fn serve(entry: Entry) {
    let checksum = (entry.run)(&mut Rounds::new(|figure| {
        println!("{figure}");
        std::io::stdin()
            .read_line(&mut String::new())
            .is_ok_and(|read| read > 0)
    }));
    println!("{checksum}");
}

pub struct Worker {
    pub entry: Entrant,
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(entry: Entrant, unit: Unit) -> Result<Self> {
        let mut command = entry.command();
        command.env("RAYON_NUM_THREADS", "2");
        command.env(
            "GLIBC_TUNABLES",
            if unit == Unit::Mebibytes {
                RETURN_FREED_MEMORY
            } else {
                KEEP_FREED_MEMORY
            },
        );
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start a worker")?;
        let output = BufReader::new(child.stdout.take().context("the worker has no output")?);
        Ok(Self {
            entry,
            child,
            output,
        })
    }

    pub fn wait_for_warm_up(&mut self) -> Result<()> {
        self.read::<f64>().map(drop)
    }

    pub fn round(&mut self) -> Result<f64> {
        writeln!(
            self.child
                .stdin
                .as_mut()
                .context("the worker has finished")?
        )?;
        self.read()
    }

    pub fn checksum(&mut self) -> Result<u64> {
        self.child.stdin = None;
        self.read()
    }

    fn read<T: FromStr>(&mut self) -> Result<T> {
        let Entrant { library, mode, .. } = &self.entry;
        let mut line = String::new();
        if self.output.read_line(&mut line)? == 0 {
            bail!("{library} ({mode}) stopped: {}", self.child.wait()?);
        }
        line.trim()
            .parse()
            .ok()
            .with_context(|| format!("{library} ({mode}) printed {line:?}"))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // An error here means that the worker is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
