//! Console lines at given ticks.

use std::sync::{Arc, Mutex};

use quadrille_edit::Script;

use crate::game::{CAVE, Fixture};

const SCRIPT: &str = "\
# Out of order, with comments.
5 get /ship shield.cur
2\tadd /ship leaking   // from now on

4 set /ship shield.cur 50
4 spawn /enemies/new bat
7 despawn /gun
";

fn scripted(script: &str, skipped: u64) -> (Fixture, Arc<Mutex<Vec<String>>>) {
    let (mut fixture, said) = (Fixture::open(CAVE), Arc::new(Mutex::new(Vec::new())));
    fixture.game.run_ticks(skipped).unwrap();
    let lines = Arc::clone(&said);
    Script::parse(fixture.game.world(), "fix.txt", script)
        .unwrap()
        .attach(&mut fixture.game, move |line| {
            lines.lock().unwrap().push(line.to_owned());
            Ok(())
        });
    (fixture, said)
}

#[test]
fn each_line_runs_just_before_its_tick() {
    let (mut fixture, said) = scripted(SCRIPT, 0);
    fixture.game.run_ticks(7).unwrap();
    assert_eq!(*said.lock().unwrap(), ["/enemies/new", "49"]);
    assert_eq!(fixture.run("find /gun"), "/gun");
    fixture.game.tick().unwrap();
    assert_eq!(fixture.run("find /gun"), "");
}

#[test]
fn lines_from_before_the_first_tick_are_skipped() {
    let (mut fixture, said) = scripted(SCRIPT, 5);
    fixture.game.tick().unwrap();
    assert_eq!(*said.lock().unwrap(), ["100"]);
}

#[test]
fn replay_needs_no_script_and_the_determinism_check_passes() {
    let (mut fixture, _) = scripted(SCRIPT, 0);
    fixture.game.record().unwrap();
    fixture.game.run_ticks(10).unwrap();
    let (replay, checksum) = (
        fixture.game.recording().unwrap(),
        fixture.game.checksum().unwrap(),
    );
    let mut viewer = Fixture::open("[]").game;
    viewer.play(replay).unwrap();
    viewer.run_ticks(99).unwrap();
    assert_eq!(viewer.checksum().unwrap(), checksum);

    let (mut checked, _) = scripted(SCRIPT, 0);
    checked.game.check_determinism(10).unwrap();
    assert_eq!(checked.game.checksum().unwrap(), checksum);
}

#[test]
fn error_has_the_file_and_the_line() {
    for (text, start) in [
        ("\nls", "fix.txt:2: expected a tick"),
        ("-1 ls", "fix.txt:1: expected a tick"),
        ("3 # nothing", "fix.txt:1: the line ends before the command"),
        ("0 ls\n9 st /ship", "fix.txt:2: unknown command `st`"),
    ] {
        let error = Script::parse(&quadrille_ecs::World::new(), "fix.txt", text)
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(start), "{error}");
    }
    let (mut fixture, _) = scripted("0 despawn /gun\n\n3 ls /gun", 0);
    let error = fixture.game.run_ticks(9).unwrap_err().to_string();
    assert!(
        error.starts_with("fix.txt:3: no entity at `/gun`"),
        "{error}"
    );
    assert_eq!(fixture.game.tick_count(), 3);
}

#[test]
fn plug_ins_command_that_fails_changes_nothing() {
    use quadrille_edit::{Editing, GameConsole};

    let (mut game, mut editing) = (quadrille_testing::game(""), Editing::new());
    game.add_command("hatch", "", "", |context, _| {
        context.run("spawn /egg")?;
        Err("it is too cold".into())
    })
    .unwrap();
    assert!(editing.run(&mut game, "hatch").is_err());
    assert_eq!(game.world().len(), 0);
    assert_eq!((editing.undo_label(), editing.redo_label()), (None, None));
}
