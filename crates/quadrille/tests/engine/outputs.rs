//! What a run writes when it fails, or when one of its outputs does.

use crate::Folder;

const LEVEL: &str = r#"{ "position": [0, 0], "velocity": [60, 0] }"#;

#[cfg(target_os = "linux")]
#[test]
fn outputs_that_fail_are_all_reported_and_stop_no_other() {
    let outputs = ["record", "save", "dump"];
    for bad in [&outputs[..1], &outputs[1..2], &outputs[2..], &outputs] {
        let folder = Folder::with(&[("level.json", LEVEL)]);
        for name in bad {
            // Links, since two flags may not name one file.
            std::os::unix::fs::symlink("/dev/full", folder.0.path().join(name)).unwrap();
        }
        let flags = "--record record --save save --dump dump --checksum";
        let outcome = folder.run(&format!("run level.json --headless --ticks 9 {flags}"));
        assert_eq!(outcome.stdout, folder.checksum("level.json --ticks 9"));
        for name in outputs {
            match bad.contains(&name) {
                true => outcome.assert_fails(1, &format!("{name}: cannot write")),
                false => folder.run(&format!("check {name}")).assert_fails(0, ""),
            }
        }
    }
}

#[test]
fn a_run_that_fails_replaces_no_save_or_dump() {
    let load = |file| format!(r#"{{ "resources": {{ "scenes": [{{ "load": "{file}" }}] }} }}"#);
    let (level, next) = (load("next.json"), load("missing.json"));
    let folder = Folder::with(&[
        ("level.json", &level),
        ("next.json", &next),
        ("save", "earlier"),
    ]);
    (folder.run("run level.json --headless --ticks 9 --save save --dump level.json"))
        .assert_fails(1, "missing.json");
    assert_eq!(folder.read("save"), b"earlier");
    assert_eq!(folder.read("level.json"), level.as_bytes());
}

#[test]
fn a_recording_on_standard_output_plays_and_one_in_a_file_has_the_same_bytes_each_time() {
    let folder = Folder::with(&[("level.json", LEVEL)]);
    let run = "run level.json --headless --ticks 700 --record";
    let piped = folder.command(&format!("{run} -")).output().unwrap();
    folder.write("piped", piped.stdout);
    for name in ["one", "two"] {
        folder.run(&format!("{run} {name}")).assert_fails(0, "");
    }
    assert_eq!(folder.read("one"), folder.read("two"));
    assert_eq!(
        folder.run("check piped one").stdout,
        "piped: ok, a replay of 700 ticks\none: ok, a replay of 700 ticks\n"
    );
    assert_eq!(
        folder.checksum("--replay piped"),
        folder.checksum("--replay one")
    );
}
