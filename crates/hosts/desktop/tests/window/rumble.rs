//! A `Rumble`, through gilrs, to the motors of a mock gamepad.

use std::process::Command;

use quadrille_ecs::Result;
use quadrille_window::Rumble;

use crate::servers::Server;

const MOCK: &str = "/../../quadrille/tests/engine/window/mocks/gamepad.c";

/// An X server, and a gamepad that notes in the file `motors` what it is told.
pub fn server() -> Server {
    let mut server = Server::x11();
    let source = env!("CARGO_MANIFEST_DIR").to_owned() + MOCK;
    let run = |program, arguments: &[&str]| {
        let mut command = Command::new(program);
        let status = command.args(arguments).current_dir(&server.folder).status();
        assert!(status.unwrap().success(), "{program} failed");
    };
    run("cc", &["-shared", "-fPIC", "-o", "gamepad.so", &source]);
    run("mkfifo", &["pad"]);
    server.variables.extend([
        ("LD_PRELOAD", "./gamepad.so".into()),
        ("MOCK_AXES", "3".into()),
        ("MOCK_MOTORS", "motors".into()),
    ]);
    server
}

/// It fails by never ending.
pub fn play(threads: usize) -> Result {
    let mut game = quadrille_testing::game("Rumble");
    game.set_threads(threads);
    game.set_window_size(64, 64);
    let mut rumble = Some(Rumble::new(0, 0.0, 0.1).with_motors(1.0, 0.25));
    game.add_frame_hook(move |game| {
        if let Some(rumble) = rumble.take() {
            game.transients_mut().send(rumble);
        }
        Ok(())
    });
    let motors = || std::fs::read_to_string("motors").unwrap_or_default();
    game.exit_when(move |_| motors().ends_with("0 0\n"));
    quadrille_desktop::run(&mut game, &mut |_, outcome| outcome)?;
    assert_eq!(motors(), "65535 16383\n0 0\n");
    Ok(())
}
