//! A kill, a full disk or a denied write leaves the last save whole.
//!
//! The process that suffers them is this test binary again, running only `saver`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use quadrille_ecs::{Save, World};
use quadrille_files::SaveFolder;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

const FOLDER: &str = "QUADRILLE_TEST_FOLDER";
const SAVER: [&str; 4] = [
    "--exact",
    "saves::durability::saver",
    "--ignored",
    "--nocapture",
];

/// Large enough that a write is not over at once.
fn numbered(number: u64) -> Save {
    let mut world = World::new();
    world.set_seed(number);
    let mut save = world.save().unwrap();
    save.metadata_mut()
        .insert("picture".into(), "x".repeat(200_000));
    save
}

fn number_in(folder: &Path) -> u64 {
    let mut world = World::new();
    world
        .load(&SaveFolder::at(folder).read("slot").unwrap())
        .unwrap();
    world.seed()
}

#[test]
#[ignore = "the other tests of this file run it"]
fn saver() {
    let Some(folder) = std::env::var_os(FOLDER) else {
        return;
    };
    for number in number_in(folder.as_ref()) + 1.. {
        eprintln!("saving {number}");
        if let Err(error) = SaveFolder::at(&folder).write("slot", &numbered(number)) {
            return eprintln!("{error}");
        }
    }
}

fn folder_with_a_save() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    SaveFolder::at(folder.path())
        .write("slot", &numbered(0))
        .unwrap();
    folder
}

#[test]
fn two_hundred_kills_while_saving_lose_no_save() {
    let (folder, mut random) = (folder_with_a_save(), Pcg32::new(4, 1));
    for round in 0..200 {
        let mut saver = Command::new(std::env::current_exe().unwrap());
        saver
            .args(SAVER)
            .env(FOLDER, folder.path())
            .stdout(Stdio::null());
        let mut saver = saver.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(saver.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let begun = lines.nth(round % 2).unwrap();
        std::thread::sleep(Duration::from_micros(u64::from(random.next_u32() % 5000)));
        saver.kill().unwrap();
        saver.wait().unwrap();
        // The kill may have cut the last line short.
        let numbers = [begun]
            .into_iter()
            .chain(lines)
            .filter_map(|line| line.strip_prefix("saving ")?.parse().ok());
        let last: u64 = numbers.max().unwrap();
        assert!([last - 1, last].contains(&number_in(folder.path())));
        assert_eq!(SaveFolder::at(folder.path()).list().unwrap().len(), 1);
    }
    let saves = SaveFolder::at(folder.path());
    saves.write("slot", &numbered(0)).unwrap();
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// A limit on the size of files fails a write part of the way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_keeps_the_last_save() {
    let folder = folder_with_a_save();
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 16 && exec "$0" "$@""#]);
    shell.arg(std::env::current_exe().unwrap()).args(SAVER);
    let output = shell.env(FOLDER, folder.path()).output().unwrap();
    let told = String::from_utf8_lossy(&output.stderr);
    assert!(told.contains("slot-slot.save: cannot write: "), "{told}");
    assert_eq!(number_in(folder.path()), 0);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_denied_write_keeps_the_last_save() {
    let folder = folder_with_a_save();
    crate::writing::protect(&folder.path().join("slot-slot.save"));
    let error = SaveFolder::at(folder.path())
        .write("slot", &numbered(1))
        .unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("cannot write: the file is read-only"),
        "{error}"
    );
    assert_eq!(number_in(folder.path()), 0);
}
