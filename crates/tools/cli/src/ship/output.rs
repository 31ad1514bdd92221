//! Puts a shipped folder and its zip in place of the last ones.
//!
//! A hidden file beside them records each file that was written, with its hash. Only those are ever
//! replaced, so nothing is lost that someone else has put there or changed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::folder::{Folder, files_below, hash};
use crate::error::{Result, cannot};

/// Paths from the output folder, with their hashes.
type Record = BTreeSet<(String, u64)>;

pub struct Output {
    out: PathBuf,
    /// The name of the folder in it.
    target: String,
}

impl Output {
    pub fn new(out: PathBuf, target: &str) -> Self {
        let target = target.into();
        Self { out, target }
    }

    fn record_file(&self) -> PathBuf {
        self.out.join(format!(".quadrille-{}.json", self.target))
    }

    fn record(&self) -> Record {
        let text = fs::read(self.record_file()).unwrap_or_default();
        serde_json::from_slice(&text).unwrap_or_default()
    }

    fn write_record(&self, record: &Record, scratch: &Path) -> Result {
        let (draft, file) = (scratch.join("record"), self.record_file());
        let written = fs::write(&draft, serde_json::to_vec(record)?);
        Ok((written.and_then(|()| fs::rename(&draft, &file))).map_err(cannot("write", &file))?)
    }

    /// Fails if something is at the folder's place that may not be replaced.
    pub fn check_folder(&self) -> Result {
        if self.out.exists() && !self.out.is_dir() {
            return Err(format!("{}: `--out` must name a folder", self.out.display()).into());
        }
        let (folder, record) = (self.out.join(&self.target), self.record());
        if !folder.symlink_metadata().is_ok_and(|it| it.is_dir()) {
            return self.check_file(&self.target, &record);
        }
        // The Finder leaves one in each folder that it shows.
        let files = files_below(&folder, &|path| !path.ends_with(".DS_Store"))?;
        let check = |file| self.check_file(&format!("{}/{file}", self.target), &record);
        files.iter().try_for_each(check)
    }

    pub fn check_zip(&self, name: &str) -> Result {
        self.check_file(name, &self.record())
    }

    fn check_file(&self, name: &str, record: &Record) -> Result {
        let file = self.out.join(name);
        let Ok(facts) = file.symlink_metadata() else {
            return Ok(());
        };
        let cause = match record.iter().any(|(known, _)| known == name) {
            true if facts.is_file() && record.contains(&(name.into(), hash(&file)?)) => {
                return Ok(());
            }
            true => "it has changed since `ship` wrote it",
            false => "`ship` did not write it",
        };
        let help = "help: move it away, or name another folder with `--out`";
        Err(format!("will not replace {}: {cause}\n  {help}", file.display()).into())
    }

    /// A folder on the same disk, from which things can be moved into place.
    pub fn scratch(&self) -> Result<TempDir> {
        let created = fs::create_dir_all(&self.out);
        let scratch = created.and_then(|()| TempDir::with_prefix_in(".shipping-", &self.out));
        Ok(scratch.map_err(cannot("write", &self.out))?)
    }

    /// Returns what to tell the user.
    pub fn replace(&self, new: &Folder, zip_name: &str, scratch: &Path) -> Result<String> {
        let new_zip = scratch.join("zip");
        new.zip(&new_zip)?;
        let mut written = Record::from([(zip_name.into(), hash(&new_zip)?)]);
        for file in new.files()? {
            let name = format!("{}/{file}", self.target);
            written.insert((name, hash(&new.path.join(file))?));
        }
        // The build has taken a while.
        self.check_folder()?;
        self.check_zip(zip_name)?;
        // With both in the record, the next run can go on from wherever this one is cut off.
        let before = self.record();
        self.write_record(&(&before | &written), scratch)?;

        let (folder, zip) = (self.out.join(&self.target), self.out.join(zip_name));
        if folder.exists() {
            fs::rename(&folder, scratch.join("old")).map_err(cannot("replace", &folder))?;
        }
        fs::rename(&new.path, &folder).map_err(cannot("write", &folder))?;
        fs::rename(&new_zip, &zip).map_err(cannot("write", &zip))?;

        // The zips of other versions stay.
        let is_other_zip = |name: &str| !name.contains('/') && name != zip_name;
        written.extend(before.into_iter().filter(|(name, _)| is_other_zip(name)));
        self.write_record(&written, scratch)?;
        let megabytes = zip.metadata()?.len() as f64 / 1e6;
        let (folder, zip) = (folder.display(), zip.display());
        Ok(format!("Wrote {folder} and {zip} ({megabytes:.1} MB)\n"))
    }
}
