//! Real files from other projects, in the folder that `QUADRILLE_CORPUS` names.

use std::path::{Path, PathBuf};

use super::corpus;
use crate::{Folder, Outcome};

fn files_in(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_in(&path, extensions));
        } else if extensions
            .iter()
            .any(|it| path.extension() == Some(it.as_ref()))
        {
            files.push(path);
        }
    }
    files.sort();
    files
}

#[test]
#[ignore = "needs the folder of real files that `QUADRILLE_CORPUS` names"]
fn every_valid_file_passes_the_check() {
    let corpus = corpus();
    let extensions = ["tmx", "tsx", "tx", "world", "json", "xml", "ldtk", "ldtkl"];
    let folders = ["tiled", "ldtk", "aseprite", "atlas"];
    let files = folders.map(|folder| files_in(&corpus.join(folder), &extensions));
    assert!(files.iter().all(|files| !files.is_empty()));
    let (bad, good): (Vec<_>, Vec<_>) =
        (files.concat().into_iter()).partition(|file| file.ends_with("world_basic.world"));

    let folder = Folder::with(&[]);
    let check = |files| Outcome::from(folder.command("check").args(files).output().unwrap());
    let outcome = check(&good);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    assert_eq!(outcome.stdout.matches(": ok, ").count(), good.len());
    // Its maps are not in the corpus.
    check(&bad).assert_fails(1, "map01.tmx");
}

/// Why Tiled 1.8, which Debian 12 has, gives no picture to compare with.
fn excuse(text: &str) -> Option<&'static str> {
    let excuses = [
        ("\"oblique\"", "oblique maps came in Tiled 1.12"),
        ("<capsule", "capsules came in Tiled 1.12"),
        ("<text ", "its text is in a font of the system"),
    ];
    let found = excuses.iter().find(|(mark, _)| text.contains(mark));
    found.map(|(_, excuse)| *excuse)
}

/// `tmxrasterizer` leaves out the background colour.
fn background(text: &str) -> [u8; 3] {
    let hex = text.split_once("backgroundcolor").map(|(_, rest)| {
        let digits = &rest.split_once('#').unwrap().1[..6];
        u32::from_str_radix(digits, 16).unwrap()
    });
    let [_, red, green, blue] = hex.unwrap_or(0).to_be_bytes();
    [red, green, blue]
}

#[test]
#[ignore = "needs Tiled, and the folder of real files that `QUADRILLE_CORPUS` names"]
fn tiled_maps_look_as_they_do_in_tiled() {
    let corpus = corpus();
    let (folder, mut unlike, mut compared) = (Folder::with(&[]), Vec::new(), 0);
    for map in files_in(&corpus.join("tiled"), &["tmx", "json"]) {
        let name = map.strip_prefix(&corpus).unwrap().display().to_string();
        let text = std::fs::read_to_string(&map).unwrap();
        if !text.contains("renderorder") {
            continue;
        }
        if let Some(excuse) = excuse(&text) {
            println!("left out {name}: {excuse}");
            continue;
        }
        // `tmxrasterizer` reads no templates, so Tiled first writes the map without them.
        let mut twin = map.clone();
        if text.contains("template=") || text.contains("\"template\"") {
            twin = folder.0.path().join("detached.tmx");
            let mut tiled = folder.tiled("tiled");
            tiled.args(["--export-map", "tmx", "--detach-templates"]);
            assert!(tiled.args([&map, &twin]).output().unwrap().status.success());
        }
        // Tiled 1.8 reads this only in XML, and the corpus has the map in both forms.
        if text.contains("\"repeatx\"") {
            twin.set_extension("tmx");
        }
        compared += 1;
        if folder.agreement(&name, [&map, &twin], background(&text), 0) < 0.995 {
            unlike.push(name);
        }
    }
    assert!(compared > 0 && unlike.is_empty(), "{unlike:#?}");
}
