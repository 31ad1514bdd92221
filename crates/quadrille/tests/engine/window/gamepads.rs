//! Gamepads of several makes, read by gilrs from `mocks/gamepad.c`.

use std::fs::File;
use std::io::Write;
use std::process::Command;

use serde_json::{Value, json};

use super::{Desktop, Folder, LEVEL, build_mock};

// Linux's numbers for axes.
const X: u16 = 0;
const Y: u16 = 1;
const Z: u16 = 2;
const RX: u16 = 3;
const RY: u16 = 4;
const RZ: u16 = 5;
const HAT_X: u16 = 16;
const HAT_Y: u16 = 17;

/// How SDL's database knows the mock.
const GUID: &str = "03000000feff0000feff000001000000";

/// The keys that are held once a pad with these axes has made these moves. With a `mapping`, the pad is
/// in SDL's database.
fn held(axes: &[u16], mapping: Option<&str>, moves: &[(u16, i32)]) -> Value {
    let folder = Folder::with(&[("level.json", LEVEL)]);
    let pipe = folder.0.path().join("pad");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let mut pad = File::options().read(true).write(true).open(pipe).unwrap();
    for (axis, value) in moves {
        // An `input_event`: a time, the type for axes, and what moved to where.
        let time = [0; 2 * size_of::<usize>()];
        let event = [
            &time[..],
            &3u16.to_ne_bytes(),
            &axis.to_ne_bytes(),
            &value.to_ne_bytes(),
        ];
        pad.write_all(&event.concat()).unwrap();
    }
    let mock = build_mock(&folder, "gamepad");
    let axes = axes
        .iter()
        .map(|axis| 1u32 << axis)
        .sum::<u32>()
        .to_string();
    let mapping = mapping.map_or(String::new(), |it| format!("{GUID},Mock,a:b0,{it},"));
    let variables = [
        ("LD_PRELOAD", &*mock),
        ("MOCK_AXES", &*axes),
        ("SDL_GAMECONTROLLERCONFIG", &*mapping),
    ];
    // The moves are all read before the first tick, and taps last for a tick each.
    let mut desktop = Desktop::launch_with(folder, 1.0, "--ticks 8", &variables);
    match desktop.finish()["input"][0]["held"].take() {
        Value::Null => json!([]),
        keys => keys,
    }
}

#[test]
fn a_cross_that_is_two_axes_has_four_directions_and_a_centre() {
    // As the database has it, and in the other order.
    for mapping in [
        "dpdown:+a1,dpleft:-a0,dpright:+a0,dpup:-a1",
        "dpup:-a1,dpright:+a0,dpleft:-a0,dpdown:+a1",
    ] {
        let held = |moves| held(&[X, Y], Some(mapping), moves);
        assert_eq!(held(&[(X, 255), (Y, 255), (X, 127), (Y, 128)]), json!([]));
        assert_eq!(
            held(&[(X, 255), (X, 0), (Y, 255)]),
            json!(["PadLeft", "PadDown"])
        );
    }
}

#[test]
fn a_cross_that_is_a_hat_works_with_and_without_a_mapping() {
    let hat = "dpdown:h0.4,dpleft:h0.8,dpright:h0.2,dpup:h0.1";
    for mapping in [Some(hat), None] {
        let moves = [(HAT_X, -1), (HAT_X, 1), (HAT_Y, 1), (HAT_Y, 0), (HAT_Y, -1)];
        let held = held(&[X, Y, HAT_X, HAT_Y], mapping, &moves);
        assert_eq!(held, json!(["PadRight", "PadUp"]));
    }
}

#[test]
fn triggers_are_told_apart_whether_they_share_an_axis_or_not() {
    let shared = Some("lefttrigger:+a2,righttrigger:-a2");
    assert_eq!(
        held(&[X, Y, Z], shared, &[(Z, 0), (Z, 255)]),
        json!(["PadLeftTrigger"])
    );
    let apart = Some("lefttrigger:a2,righttrigger:a3");
    let held = held(&[X, Y, Z, RZ], apart, &[(Z, 0), (RZ, 255)]);
    assert_eq!(held, json!(["PadRightTrigger"]));
}

#[test]
fn the_z_axes_of_an_unknown_pad_are_its_triggers_or_else_its_right_stick() {
    let moves = [(Z, 255), (RZ, 0)];
    assert_eq!(
        held(&[X, Y, Z, RX, RY, RZ], None, &moves),
        json!(["PadLeftTrigger"])
    );
    assert_eq!(
        held(&[X, Y, Z, RZ], None, &moves),
        json!(["RightStickRight", "RightStickUp"])
    );
}
