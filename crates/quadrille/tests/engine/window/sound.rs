//! A sound card that comes and goes, played by `mocks/sound_card.c`.

use std::fs;

use super::{Desktop, Folder, build_mock};

fn launch(is_plugged: bool) -> Desktop {
    let folder = Folder::with(&[("level.json", r#"{ "sound": "tone.flac" }"#)]);
    folder.write("tone.flac", crate::assets::TONE);
    let mock = build_mock(&folder, "sound_card");
    let settings = format!("pcm_type.mock {{ lib \"{mock}\" }}\npcm.default {{ type mock }}");
    folder.write("alsa.conf", settings);
    if is_plugged {
        folder.write("plugged", "");
    }
    Desktop::launch_in(folder, 1.0, "")
}

/// Plugs the card in once the game has found it missing, and waits to hear the game.
fn plug_in_late(mut desktop: Desktop) {
    desktop.wait_for_log("", "mock: not there");
    desktop.folder.write("plugged", "");
    desktop.wait_for_log("mock: not there", "mock: sound");
    crate::signal(&desktop.game.0, "INT");
    desktop.finish();
    let log = desktop.log();
    assert_eq!(log.matches("there is no sound device").count(), 1, "{log}");
}

#[test]
fn sound_returns_with_its_device() {
    let mut desktop = launch(true);
    desktop.wait_for_log("", "mock: sound");
    fs::remove_file(desktop.folder.0.path().join("plugged")).unwrap();
    plug_in_late(desktop);
}

#[test]
fn a_device_that_comes_after_the_first_sound_is_used() {
    plug_in_late(launch(false));
}
