//! The commands that only read and write saves: `diff` and `convert`.

use std::path::Path;

use quadrille_ecs::{Error, Result};
use quadrille_save::{SaveForm, encode_save, read_save, write_save};

use super::outputs::is_stdout;
use crate::host::print;

pub(super) fn format_count(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub(super) fn diff(a: &Path, b: &Path) -> Result {
    let differences = read_save(a)?.diff(&read_save(b)?)?;
    print(String::from_iter(
        differences.iter().map(|line| format!("{line}\n")),
    ))?;
    match differences.len() as u64 {
        0 => Ok(()),
        count => Err(Error::new(format_count(count, "difference", "differences"))),
    }
}

pub(super) fn convert(from: &Path, to: &Path) -> Result {
    let save = read_save(from)?;
    match is_stdout(to) {
        true => print(encode_save(&save, SaveForm::of_path(to))?),
        false => write_save(to, &save),
    }
}
