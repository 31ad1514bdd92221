//! A game under test keeps its slots and its profile in a folder of its own, and a game that is played does not.
//!
//! Each test here runs this program again as `saver`, with a home folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use quadrille::prelude::*;

use crate::{Folder, Outcome};

const SAVER: [&str; 4] = ["--exact", "test_folders::saver", "--ignored", "--nocapture"];

fn slots_of(game: &Game) -> usize {
    game.save_folder().unwrap().list().unwrap().len()
}

fn save(game: &mut Game, slot: &str) {
    game.world_mut().resource_mut::<Saves>().unwrap().save(slot);
    game.tick().unwrap();
}

#[test]
#[ignore = "the other tests of this file run it"]
fn saver() -> Result {
    let start = || App::new("Cave").start().unwrap();
    let mut first = start();
    save(&mut first, "one");
    let folder = first.save_folder()?;
    eprint!("{}", folder.path().display());
    if !folder.is_for_test() {
        return Ok(());
    }
    // A game keeps its folder on another thread, and the test's next game finds both slots.
    std::thread::scope(|scope| _ = scope.spawn(|| save(&mut first, "two")));
    assert_eq!(slots_of(&start()), 2);
    let other_test = std::thread::Builder::new().name("another::test".into());
    assert_eq!(
        other_test
            .spawn(move || slots_of(&start()))?
            .join()
            .unwrap(),
        0
    );
    Ok(())
}

/// With none of the variables of the cargo or nextest that runs this test.
fn at_home(home: &Folder, program: &Path) -> Command {
    let mut command = Command::new(program);
    let is_cargos = |name: &str| name.starts_with("CARGO") || name.starts_with("NEXTEST");
    for (name, _) in std::env::vars().filter(|(name, _)| is_cargos(name)) {
        command.env_remove(name);
    }
    command
        .env_remove("QUADRILLE_DATA_DIR")
        .current_dir(&home.0);
    command
        .env("HOME", home.0.path())
        .env("XDG_DATA_HOME", home.0.path());
    command
}

fn folder_of_saver(command: &mut Command) -> PathBuf {
    let outcome = Outcome::from(command.args(SAVER).output().unwrap());
    assert_eq!(outcome.status, Some(0), "{outcome:#?}");
    outcome.stderr.into()
}

#[test]
fn each_test_has_a_new_folder_which_its_games_share_and_a_later_run_deletes() {
    let (home, program) = (Folder::with(&[]), std::env::current_exe().unwrap());
    let [first, second] = [(); 2].map(|()| folder_of_saver(&mut at_home(&home, &program)));
    assert!(first != second && first.starts_with(env!("CARGO_TARGET_TMPDIR")));
    assert_eq!(fs::read_dir(&home.0).unwrap().count(), 0);
    assert!(!first.exists() || cfg!(not(target_os = "linux")));
}

#[test]
fn a_test_that_names_a_folder_gets_it() {
    let (home, program) = (Folder::with(&[]), std::env::current_exe().unwrap());
    let named = home.0.path().join("named");
    let folder = folder_of_saver(at_home(&home, &program).env("QUADRILLE_DATA_DIR", &named));
    assert!(folder == named.join("Cave") && folder.join("slot-one.save").exists());
}

/// Where the `quadrille` command keeps the files of `level.json`, as shown by which leftover it clears.
#[cfg(target_os = "linux")]
#[test]
fn a_game_that_a_test_starts_has_the_tests_folder_and_one_that_is_played_has_the_players() -> Result
{
    if std::env::var_os("QUADRILLE_DATA_DIR").is_some() {
        // The variable decides for this process, so the test runs in another.
        let name = std::thread::current().name().unwrap().to_owned();
        let mut again = Command::new(std::env::current_exe()?);
        again
            .args(["--exact", &name])
            .env_remove("QUADRILLE_DATA_DIR");
        assert!(again.output()?.status.success());
        return Ok(());
    }
    let home = Folder::with(&[("level.json", "[]")]);
    let of_test = quadrille::files::SaveFolder::of_game("level.json - Quadrille")?;
    let of_player = home.0.path().join(of_test.path().file_name().unwrap());
    let cleared = |command: &mut Command| {
        let files = [of_test.path(), &of_player].map(|folder| {
            fs::create_dir_all(folder).unwrap();
            folder.join(".slot-a.save.x7Kq2B")
        });
        files
            .iter()
            .for_each(|file| fs::write(file, "half").unwrap());
        let status = command.args(["run", "level.json", "--headless"]).status();
        assert!(status.unwrap().success());
        files.map(|file| !file.exists())
    };
    let program = Path::new(env!("CARGO_BIN_EXE_quadrille"));
    assert_eq!(cleared(&mut at_home(&home, program)), [false, true]);
    let variables = std::env::vars().filter(|(name, _)| name.starts_with("NEXTEST"));
    let mut under_test = at_home(&home, program);
    under_test
        .envs(variables)
        .env("CARGO_MANIFEST_DIR", home.0.path());
    assert_eq!(cleared(&mut under_test), [true, false]);
    Ok(())
}
