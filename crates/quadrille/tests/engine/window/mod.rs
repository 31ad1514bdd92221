//! The `quadrille` command in a real window, on an X server of the test's own, with real keys and clicks.

#[cfg(feature = "gamepad")]
mod gamepads;
mod gpu;
#[cfg(feature = "audio")]
mod sound;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Folder, vector};

const LEVEL: &str = r#"{ "position": [100, 50], "size": [40, 20], "color": [200, 100, 50] }"#;
const SQUARE: [u8; 3] = [200, 100, 50];
const MISSING: &str = "the window tests need Xvfb and xdotool, which `scripts/test` installs";

/// Builds `mocks/NAME.c` into the folder's `NAME.so`, and gives that path.
fn build_mock(folder: &Folder, name: &str) -> String {
    let source = format!(
        "{}/tests/engine/window/mocks/{name}.c",
        env!("CARGO_MANIFEST_DIR")
    );
    let library = format!("{}/{name}.so", folder.0.path().display());
    let built = Command::new("cc")
        .args(["-shared", "-fPIC", "-o", &library, &source])
        // A mock remembers what has happened, even when its user unloads it.
        .args(["-z", "nodelete"])
        .status();
    let missing = "the mocks need the headers that `scripts/test` installs";
    assert!(built.unwrap().success(), "{missing}");
    library
}

/// Ends its process when the test does.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    game: Process,
    _server: Process,
    display: String,
    folder: Folder,
    window: String,
}

impl Desktop {
    /// Starts the level on a new display. With no window manager, the window is at the top left.
    fn launch(scale: f64, flags: &str) -> Self {
        Self::launch_in(Folder::with(&[("level.json", LEVEL)]), scale, flags)
    }

    fn launch_in(folder: Folder, scale: f64, flags: &str) -> Self {
        Self::launch_with(folder, scale, flags, &[])
    }

    /// ALSA is set up by the folder's `alsa.conf`, and without one has no device.
    fn launch_with(folder: Folder, scale: f64, flags: &str, variables: &[(&str, &str)]) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1700x1300x24 -fbdir".split(' '));
        let mut server = Process(
            server
                .arg(folder.0.path())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect(MISSING),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .expect("Xvfb did not start");
        let display = format!(":{}", number.unwrap());

        let mut game = folder.command(&format!("run level.json --dump out.json {flags}"));
        game.env("DISPLAY", &display)
            .envs(variables.iter().copied())
            .env("ALSA_CONFIG_PATH", folder.0.path().join("alsa.conf"))
            .env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        let game = Process(
            game.stderr(File::create(folder.0.path().join("log")).unwrap())
                .spawn()
                .unwrap(),
        );
        Self {
            game,
            _server: server,
            display,
            folder,
            window: String::new(),
        }
    }

    /// Launches, and waits for the window to be drawn and to have the keyboard.
    fn focused(scale: f64, flags: &str) -> Self {
        let mut desktop = Self::launch(scale, flags);
        desktop.wait_for_square(120.0 * scale, 540.0 * scale);
        desktop.window = desktop.xdotool("search --onlyvisible --name Quadrille");
        desktop.xdotool("windowfocus --sync WINDOW");
        desktop
    }

    fn xdotool(&self, script: &str) -> String {
        let words = script.replace("WINDOW", &self.window);
        let output = Command::new("xdotool")
            .args(words.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect(MISSING);
        assert!(
            output.status.success(),
            "{words}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// The colour on the screen, counting from the top left. Xvfb keeps the screen in a file, whose
    /// pixels come last.
    fn pixel(&self, x: f64, y: f64) -> [u8; 3] {
        let screen = self.folder.read("Xvfb_screen0");
        let at = screen.len() - 1700 * 1300 * 4 + (y as usize * 1700 + x as usize) * 4;
        [screen[at + 2], screen[at + 1], screen[at]]
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.0.path().join("log")).unwrap()
    }

    /// Gives up only when something has hung.
    fn wait_until(&mut self, what: &str, mut done: impl FnMut(&mut Self) -> bool) {
        for _ in 0..2400 {
            if done(self) {
                return;
            }
            sleep(Duration::from_millis(50));
        }
        panic!("never saw {what}\n{}", self.log());
    }

    /// Waits for something that a running game does.
    fn wait_for_game(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        self.wait_until(what, |desktop| {
            assert!(
                desktop.game.0.try_wait().unwrap().is_none(),
                "the game ended\n{}",
                desktop.log()
            );
            done(desktop)
        });
    }

    fn wait_for_square(&mut self, x: f64, y: f64) {
        self.wait_for_game("the square", |desktop| desktop.pixel(x, y) == SQUARE);
    }

    /// Waits until the log has `text`, somewhere after `earlier`.
    fn wait_for_log(&mut self, earlier: &str, text: &str) {
        self.wait_for_game(text, |desktop| {
            (desktop.log().split_once(earlier)).is_some_and(|(_, later)| later.contains(text))
        });
    }

    /// Waits for a clean exit, and returns the resources of the last world.
    fn finish(&mut self) -> Value {
        self.wait_until("the game end", |desktop| {
            desktop.game.0.try_wait().unwrap().is_some()
        });
        assert!(self.game.0.wait().unwrap().success(), "{}", self.log());
        serde_json::from_slice::<Value>(&self.folder.read("out.json")).unwrap()["resources"].take()
    }
}

#[test]
fn real_keys_reach_the_tick_and_escape_ends_the_game() {
    for threads in [1, 2] {
        let mut desktop = Desktop::focused(1.0, &format!("--threads {threads}"));
        desktop.xdotool("keydown w keydown Left keydown Escape");
        assert_eq!(
            desktop.finish()["input"][0]["held"],
            json!(["W", "Left", "Escape"])
        );
    }
}

#[test]
fn real_keys_and_clicks_are_recorded_and_replay_with_no_display() {
    let mut desktop = Desktop::focused(1.0, "--record run.replay --save end.save");
    desktop.xdotool("key w mousemove 30 40 click 1 keydown Left mousemove 50 60 keydown Escape");
    assert_eq!(
        desktop.finish()["input"][0]["held"],
        json!(["Left", "Escape"])
    );
    let folder = &desktop.folder;
    assert_eq!(
        folder.checksum("--replay run.replay"),
        folder.checksum("--load end.save")
    );
}

#[test]
fn a_click_hits_what_is_under_it_at_any_display_scale() {
    for scale in [1.0, 1.5, 2.0] {
        let mut desktop = Desktop::focused(scale, "");
        // The square's bottom-left pixel, where an error of one would miss.
        let (x, y) = (100.0 * scale, 550.0 * scale - 1.0);
        let around = [(x, y), (x - 1.0, y), (x, y + 1.0)].map(|(x, y)| desktop.pixel(x, y));
        assert_eq!(around, [SQUARE, [0; 3], [0; 3]], "at scale {scale}");

        desktop.xdotool(&format!("mousemove {x} {y} mousedown 1 keydown Escape"));
        let input = &desktop.finish()["input"][0];
        assert_eq!(input["held"], json!(["Escape", "MouseLeft"]));
        let [x, y] = vector(&input["pointer"]);
        assert!(
            100.0 < x && x < 101.0 && 50.0 < y && y < 51.0,
            "{x}, {y} at scale {scale}"
        );
    }
}

#[test]
fn a_key_let_go_while_the_window_is_hidden_is_not_stuck_and_drawing_resumes() {
    let mut desktop = Desktop::focused(1.0, "");
    desktop.xdotool("keydown w windowunmap --sync WINDOW keyup w");
    desktop.wait_until("the window go", |desktop| {
        desktop.pixel(120.0, 540.0) != SQUARE
    });
    desktop.xdotool("windowmap --sync WINDOW");
    desktop.wait_for_square(120.0, 540.0);
    desktop.xdotool("windowfocus --sync WINDOW keydown Escape");
    assert_eq!(desktop.finish()["input"][0]["held"], json!(["Escape"]));
}

#[test]
fn a_resized_window_keeps_the_origin_at_its_bottom_left() {
    let mut desktop = Desktop::focused(1.0, "");
    desktop.xdotool("windowsize --sync WINDOW 1 1 windowsize --sync WINDOW 400 300");
    desktop.wait_for_square(100.0, 249.0);
    assert_eq!(
        [desktop.pixel(139.0, 230.0), desktop.pixel(140.0, 229.0)],
        [SQUARE, [0; 3]]
    );
}

#[test]
fn a_resized_window_opens_at_that_size_in_the_next_run() {
    let mut desktop = Desktop::focused(1.0, "");
    desktop.xdotool("windowsize --sync WINDOW 400 300");
    desktop.wait_for_square(100.0, 249.0);
    desktop.xdotool("keydown Escape");
    desktop.finish();

    let folder = Folder::with(&[("level.json", LEVEL)]);
    let saves = |folder: &Folder| folder.0.path().join("level%2Ejson+-+Quadrille");
    fs::rename(saves(&desktop.folder), saves(&folder)).unwrap();
    Desktop::launch_in(folder, 2.0, "").wait_for_square(200.0, 499.0);
}

#[test]
fn a_window_stops_after_exactly_the_ticks_asked() {
    assert_eq!(
        Desktop::launch(1.0, "--ticks 25 --tick-rate 1000").finish()["time"]["tick"],
        25
    );
}

#[cfg(feature = "audio")]
#[test]
fn with_no_sound_device_there_is_one_warning_and_a_silent_game() {
    let level = r#"[{ "sound": "tone.flac" }, { "sound": "tone.flac" }]"#;
    let folder = Folder::with(&[("level.json", level), ("alsa.conf", "")]);
    folder.write("tone.flac", crate::assets::TONE);
    let mut desktop = Desktop::launch_in(folder, 1.0, "--ticks 60 --threads 1");
    assert_eq!(desktop.finish()["time"]["tick"], 60);
    let log = desktop.log();
    assert_eq!(log.matches("there is no sound device").count(), 1, "{log}");
    assert!(!log.contains("ALSA lib"), "{log}");
}

#[test]
fn real_keys_type_into_a_field_with_shortcuts_and_do_not_reach_the_tick() {
    let level = r#"{"prefabs": {"name": {"text_field": {}}},
        "entities": [{"local": "name"}, {"position": [100, 40], "size": [40, 40], "color": [200, 100, 50]}]}"#;
    let mut desktop = Desktop::launch_in(
        Folder::with(&[("level.json", level)]),
        1.0,
        "--dump-local local.json",
    );
    desktop.wait_for_square(120.0, 540.0);
    desktop.window = desktop.xdotool("search --onlyvisible --name Quadrille");
    desktop.xdotool("windowfocus --sync WINDOW mousemove 400 300 click 1");
    desktop.xdotool(
        "key x ctrl+a shift+h i shift+1 q BackSpace Home keydown w key Escape keydown Escape",
    );
    assert_eq!(desktop.finish()["input"][0]["held"], json!(["Escape"]));
    let local: Value = serde_json::from_slice(&desktop.folder.read("local.json")).unwrap();
    assert_eq!(local["entities"][0]["text_field"]["value"], "wHi!");
}

#[test]
fn a_letterboxed_camera_follows_a_resize_and_a_click_hits_what_is_under_it() {
    let level = r#"{"resources": {"resolution": [400, 300], "background": "white"}, "entities": [
        {"camera": {"zoom": 2}, "position": [1000, 0]},
        {"position": [1010, 20], "size": [5, 5], "color": [200, 100, 50]}]}"#;
    let mut desktop = Desktop::launch_in(Folder::with(&[("level.json", level)]), 1.5, "");
    desktop.wait_for_square(660.0, 329.0);
    desktop.window = desktop.xdotool("search --onlyvisible --name Quadrille");
    desktop.xdotool("windowfocus --sync WINDOW windowsize --sync WINDOW 1000 600");
    desktop.wait_for_square(540.0, 219.0);
    let around = [(539.0, 219.0), (540.0, 220.0), (100.0, 9.0), (99.0, 9.0)]
        .map(|(x, y)| desktop.pixel(x, y));
    assert_eq!(around, [[255; 3], [255; 3], [255; 3], [0; 3]]);

    desktop.xdotool("mousemove 540 219 mousedown 1 keydown Escape");
    let input = &desktop.finish()["input"][0];
    let [x, y] = vector(&input["pointer"]);
    assert!(
        (x - 1010.125).abs() < 0.01 && (y - 20.125).abs() < 0.01,
        "{x}, {y}"
    );
    assert_eq!(vector(&input["view"]), [400.0, 300.0]);
}

#[cfg(feature = "editor")]
const EDITOR_BAR: [u8; 3] = [0x19, 0x1b, 0x21];

#[cfg(feature = "editor")]
#[test]
fn keys_and_clicks_in_the_editor_do_not_reach_the_game() {
    let mut desktop = Desktop::focused(1.0, "");
    desktop.xdotool("key F1");
    desktop.wait_until("the editor", |it| it.pixel(1200.0, 1.0) == EDITOR_BAR);
    desktop.xdotool("key Escape keydown w mousemove 600 300 mousedown 1 key F1");
    desktop.wait_for_square(120.0, 540.0);
    desktop.xdotool("keydown Escape");
    assert_eq!(desktop.finish()["input"][0]["held"], json!(["Escape"]));
}

#[cfg(feature = "editor")]
#[test]
fn a_run_with_the_editor_open_has_the_checksum_of_a_headless_one() {
    let mut desktop = Desktop::launch(1.0, "--edit --ticks 20 --save end.save");
    desktop.finish();
    let folder = &desktop.folder;
    assert_eq!(
        folder.checksum("--load end.save"),
        folder.checksum("level.json --ticks 20")
    );
}

#[test]
fn a_signal_or_the_loss_of_the_window_ends_the_game_with_its_outputs() {
    for ending in ["INT", "HUP", "windowclose"] {
        let mut desktop = Desktop::focused(1.0, "--record run.replay --save end.save");
        match ending {
            "windowclose" => _ = desktop.xdotool("windowclose WINDOW"),
            name => crate::signal(&desktop.game.0, name),
        }
        desktop.finish();
        let folder = &desktop.folder;
        assert_eq!(
            folder.checksum("--replay run.replay"),
            folder.checksum("--load end.save")
        );
    }
}

#[cfg(feature = "editor")]
#[test]
fn a_signal_ends_a_game_that_is_paused_in_the_editor_and_keeps_its_edits() {
    let mut desktop = Desktop::launch(1.0, "--edit");
    desktop.wait_until("the editor", |it| it.pixel(1200.0, 1.0) == EDITOR_BAR);
    desktop.window = desktop.xdotool("search --onlyvisible --name Quadrille");
    desktop.xdotool("windowfocus --sync WINDOW");
    // This is where the scene shows the square.
    desktop.wait_for_square(416.0, 485.0);
    let unselected = desktop.pixel(170.0, 95.0);
    // On a busy machine a click can last too long to count as one.
    desktop.wait_until("its row selected", |desktop| {
        desktop.xdotool("mousemove 416 485 click 1 sleep 1");
        desktop.pixel(170.0, 95.0) != unselected
    });
    desktop.xdotool("key Delete");
    desktop.wait_until("the square deleted", |it| it.pixel(430.0, 485.0) == [0; 3]);
    crate::signal(&desktop.game.0, "TERM");
    assert_eq!(desktop.finish()["time"]["tick"], 0);
    assert!(desktop.log().contains("level.unsaved.json"));
    let folder = &desktop.folder;
    assert_eq!(folder.read("level.json"), LEVEL.as_bytes());
    let copy = folder.run("run level.unsaved.json --headless --dump -");
    assert_eq!(copy.world()["entities"], json!([]));
}
