//! A new folder that is being filled with what ships.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::contents::Contents;
use crate::error::{Result, cannot};

/// Each name is a path from the folder, with `/` between its parts.
pub struct Folder {
    pub path: PathBuf,
    /// In lower case, as Windows and macOS compare them.
    taken: BTreeSet<String>,
    program: Option<String>,
}

impl Folder {
    pub fn create(path: PathBuf) -> Result<Self> {
        fs::create_dir(&path).map_err(cannot("create", &path))?;
        Ok(Self {
            path,
            taken: BTreeSet::new(),
            program: None,
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(&name.to_lowercase())
    }

    pub fn create_file(&mut self, name: &str) -> Result<File> {
        if !self.taken.insert(name.to_lowercase()) {
            let help = "help: rename the game's file; some systems ignore letter case";
            return Err(format!("two files would ship as {name}\n  {help}").into());
        }
        let file = self.path.join(name);
        let created = fs::create_dir_all(file.parent().unwrap_or(&self.path));
        Ok((created.and_then(|()| File::create_new(&file))).map_err(cannot("write", &file))?)
    }

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result {
        let written = self.create_file(name)?.write_all(bytes);
        Ok(written.map_err(cannot("write", name.as_ref()))?)
    }

    /// Adds the file that a player runs.
    pub fn copy_program(&mut self, name: &str, from: &Path) -> Result {
        self.create_file(name)?;
        self.program = Some(name.into());
        // Unlike `append`, this keeps the permission to run it.
        fs::copy(from, self.path.join(name)).map_err(cannot("copy", from))?;
        Ok(())
    }

    /// Adds the game's files that are not embedded, each with `prefix` before its path.
    pub fn copy_assets(&mut self, prefix: &str, contents: &Contents) -> Result {
        for path in &contents.loose {
            let mut copy = self.create_file(&format!("{prefix}{path}"))?;
            append(&contents.folder.join(path), &mut copy)?;
        }
        Ok(())
    }

    pub fn files(&self) -> Result<Vec<String>> {
        files_below(&self.path, &|_| true)
    }

    /// Writes a zip with the folder's files at its root. The same files give the same bytes.
    pub fn zip(&self, file: &Path) -> Result {
        let mut zip = ZipWriter::new(File::create_new(file).map_err(cannot("write", file))?);
        let describe = |cause| format!("{}: cannot write: {cause}", file.display());
        for name in self.files()? {
            let path = self.path.join(&name);
            let is_program = self.program.as_ref() == Some(&name);
            let options = SimpleFileOptions::DEFAULT
                .compression_method(CompressionMethod::Deflated)
                .system(zip::System::Unix)
                .unix_permissions(if is_program { 0o755 } else { 0o644 })
                .large_file(path.metadata()?.len() >= 1 << 31);
            zip.start_file(name, options).map_err(describe)?;
            append(&path, &mut zip)?;
        }
        zip.finish().map_err(describe)?;
        Ok(())
    }
}

/// Copies a file to the end of `output`, and returns its size.
pub fn append(file: &Path, output: &mut impl Write) -> Result<u64> {
    // Reading a pipe could block forever.
    if !file.metadata().map_err(cannot("read", file))?.is_file() {
        return Err(format!("{}: cannot read: it is not a regular file", file.display()).into());
    }
    let mut input = File::open(file).map_err(cannot("read", file))?;
    Ok(io::copy(&mut input, output).map_err(cannot("copy", file))?)
}

pub fn hash(file: &Path) -> Result<u64> {
    struct Hasher(Xxh3);
    impl Write for Hasher {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.update(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut hasher = Hasher(Xxh3::new());
    append(file, &mut hasher)?;
    Ok(hasher.0.digest())
}

/// The sorted paths, from `folder`, of the files in it and its subfolders. `keep` is asked about
/// folders too.
pub fn files_below(folder: &Path, keep: &dyn Fn(&Path) -> bool) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(cannot("list", folder))? {
        let entry = entry.map_err(cannot("list", folder))?;
        let (name, path) = (entry.file_name().display().to_string(), entry.path());
        if keep(&path) && path.is_dir() {
            let below = files_below(&path, keep)?;
            files.extend(below.iter().map(|file| format!("{name}/{file}")));
        } else if keep(&path) {
            files.push(name);
        }
    }
    files.sort();
    Ok(files)
}

pub fn is_hidden(path: &Path) -> bool {
    (path.file_name()).is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Any text as a file's name on any system.
pub fn safe_name(text: &str) -> String {
    let is_unsafe = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let name = text[..text.floor_char_boundary(120)].replace(is_unsafe, "_");
    match name.trim_matches(['.', ' ']) {
        "" => "game".into(),
        name => name.into(),
    }
}
