//! Gathers the notices that a game must pass on: those of its crates, of the fonts in them, and any
//! that lie beside its own files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use cargo_metadata::Package;

use super::contents::Contents;
use super::crates::Crates;
use super::folder::{files_below, is_hidden};
use crate::error::{Result, cannot, log};

pub const FILE: &str = "third-party-licences.txt";

// For the crates that name one of these licences, and are published without its text.
const APACHE: &str = include_str!("Apache-2.0.txt");
const MIT: &str = include_str!("MIT.txt");

/// Each different text, with whatever it covers. The key is its words, however they are wrapped.
#[derive(Default)]
struct Notices(BTreeMap<String, (BTreeSet<String>, String)>);

/// The text of [`FILE`].
pub fn notices(contents: &Contents, crates: &Crates) -> Result<String> {
    let mut notices = Notices::default();
    let mut list = String::from("Rust's standard library: MIT OR Apache-2.0\n");
    notices.add("Rust's standard library", APACHE);
    for package in &crates.packages {
        let folder = package.manifest_path.parent().unwrap_or("".as_ref());
        let has_licence = package.license.is_some() || package.license_file.is_some();
        // A crate on this disk that names no licence is a part of the game.
        if folder == contents.folder || package.source.is_none() && !has_licence {
            continue;
        }
        let licence = package.license.as_deref().unwrap_or("see below");
        list += &format!("{} {}: {licence}", package.name, package.version);
        // The MPL asks that players be told where the source is.
        let source = package.repository.as_ref().or(package.homepage.as_ref());
        list += &source.map_or("\n".into(), |address| format!(", from {address}\n"));
        notices.add_crate(package, folder.as_ref())?;
    }
    notices.add_assets(contents)?;

    let (title, rule) = (&contents.title, "=".repeat(80));
    let mut text = format!(
        "{title} is built with the works below. Each is under its own licence, or a choice of \
         several,\nand its source is at the address given. Their notices follow the list.\n\n{list}"
    );
    for (covered, notice) in BTreeSet::from_iter(notices.0.into_values()) {
        let covered = Vec::from_iter(covered).join("\n");
        text += &format!("\n{rule}\n{covered}\n{rule}\n\n{notice}\n");
    }
    Ok(text)
}

impl Notices {
    fn add(&mut self, covered: &str, text: &str) {
        let words = Vec::from_iter(text.split_whitespace()).join(" ");
        let text = Vec::from_iter(text.trim_end().lines()).join("\n");
        let (all, _) = self.0.entry(words).or_insert((BTreeSet::new(), text));
        all.insert(covered.into());
    }

    fn add_crate(&mut self, package: &Package, folder: &Path) -> Result {
        let name = format!("{} {}", package.name, package.version);
        let files = files_below(folder, &|path| may_be_built_in(path))?;
        let font_folders = files.iter().filter(|file| is_font(file));
        let font_folders = BTreeSet::from_iter(font_folders.map(|file| split(file).0));
        let named = package.license_file.as_ref().map(|file| file.as_str());
        let is_wanted = |file: &&str| {
            is_notice(file) || file.ends_with(".txt") && font_folders.contains(split(file).0)
        };
        let mut has_own = false;
        for file in (files.iter().map(String::as_str).filter(is_wanted)).chain(named) {
            let is_own = !file.contains('/') || is_notice(split(file).0) || named == Some(file);
            let covered = match is_own {
                true => name.clone(),
                false => format!("{name}: {file}"),
            };
            self.add(&covered, &read(&folder.join(file))?);
            has_own |= is_own && !file.to_lowercase().starts_with("notice");
        }
        if !has_own {
            self.add_standard_text(&name, package);
        }
        Ok(())
    }

    fn add_standard_text(&mut self, name: &str, package: &Package) {
        let licence = package.license.as_deref().unwrap_or("no licence");
        let names = |id| licence.split([' ', '(', ')', '/']).any(|word| word == id);
        // The Boost licence asks for no notice with machine code.
        let asks_for_nothing = ["0BSD", "BSL-1.0", "CC0-1.0", "MIT-0", "Unlicense"].map(names);
        let is_choice = !licence.contains(" AND ");
        if names("Apache-2.0") {
            self.add(name, APACHE);
        }
        if names("MIT") && !(names("Apache-2.0") && is_choice) {
            let authors = match package.authors.is_empty() {
                true => format!("the authors of {}", package.name),
                false => package.authors.join(", "),
            };
            self.add(name, &format!("Copyright (c) {authors}\n\n{MIT}"));
        }
        if !(names("Apache-2.0") || names("MIT") || asks_for_nothing.contains(&true) && is_choice) {
            log(&format!(
                " WARN {name} names {licence}, and comes with no notice to pass on\n  \
                 help: get one from its authors, and put it in `assets` as LICENSE-{}.txt",
                package.name
            ));
        }
    }

    /// A notice such as a font's OFL.txt could not be read where it is embedded, and nothing names it.
    fn add_assets(&mut self, contents: &Contents) -> Result {
        let files = contents.embedded.iter().chain(&contents.loose);
        for folder in BTreeSet::from_iter(files.map(|file| split(file).0)) {
            let place = contents.folder.join(folder);
            // `Embedded::new` can name folders that are on no disk.
            if !place.is_dir() {
                continue;
            }
            let names = files_below(&place, &|path| path.is_file())?;
            for name in names.iter().filter(|name| is_notice(name)) {
                let covered = format!("{folder}/{name}");
                self.add(covered.trim_start_matches('/'), &read(&place.join(name))?);
            }
        }
        Ok(())
    }
}

/// A path's folder and name.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn may_be_built_in(path: &Path) -> bool {
    let other = ["benches", "examples", "target", "tests"];
    let is_other_package = path.join("Cargo.toml").exists();
    !(is_hidden(path) || is_other_package || other.iter().any(|name| path.ends_with(name)))
}

fn is_font(path: &str) -> bool {
    [".ttf", ".otf", ".ttc"].iter().any(|it| path.ends_with(it))
}

/// Such as `LICENSE-MIT`, `COPYING.md`, `OFL.txt` or `LICENSES/Zlib.txt`, and not `license.rs`.
fn is_notice(path: &str) -> bool {
    const WORDS: &str =
        "copying copyright licence licences license licenses notice ofl ufl unlicense";
    let path = path.to_lowercase();
    let is_word = |word| WORDS.split(' ').any(|known| known == word);
    let is_text = match split(&path).1.rsplit_once('.') {
        None | Some((_, "txt" | "md" | "rst" | "mit" | "apache" | "apache2" | "bsd")) => true,
        // The dot is in a version, as in `LICENSE-APACHE-2.0`.
        Some((_, end)) => end.starts_with(|letter: char| letter.is_ascii_digit()),
    };
    is_text && (path.split(|letter: char| !letter.is_ascii_alphabetic())).any(is_word)
}

fn read(file: &Path) -> Result<String> {
    let bytes = fs::read(file).map_err(cannot("read", file))?;
    let text = String::from_utf8_lossy(&bytes);
    // On Windows, git checks out a link as a file that holds its path.
    let linked = (text.starts_with("../")).then(|| fs::read_to_string(file.with_file_name(&*text)));
    Ok(linked.and_then(Result::ok).unwrap_or_else(|| text.into()))
}
