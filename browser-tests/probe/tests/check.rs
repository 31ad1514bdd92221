//! `quadrille ship` checks the probe with the build that cargo makes for this test.

#[test]
fn files_of_the_probe_pass_the_check() {
    let mut probe = std::process::Command::new(env!("CARGO_BIN_EXE_probe"));
    let output = probe.arg("--check").output().unwrap();
    assert!(output.status.success(), "{output:?}");
}
