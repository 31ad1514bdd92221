//! `quadrille::window` with no display: a game under a host that only notes what it is told.

mod gamepads;
mod news;
mod settings;
mod wishes;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use quadrille::Platform;
use quadrille::files::SaveFolder;
use quadrille::prelude::*;
use quadrille::window::*;

use crate::Folder;

#[derive(Debug, PartialEq)]
enum Call {
    Title(String),
    Icon(Option<WindowImage>),
    Cursor(CursorLook),
    Grab(CursorGrab),
    Fullscreen(bool),
    Size(Vec2),
    Copy(String),
    Paste,
    /// The pad, its motors and the milliseconds.
    Vibrate(usize, [f32; 2], u128),
}

#[derive(Default)]
struct Calls(Vec<Call>);

impl WindowHost for Calls {
    fn set_title(&mut self, title: &str) {
        self.0.push(Call::Title(title.into()));
    }

    fn set_icon(&mut self, icon: Option<WindowImage>) {
        self.0.push(Call::Icon(icon));
    }

    fn set_cursor(&mut self, look: CursorLook) {
        self.0.push(Call::Cursor(look));
    }

    fn set_grab(&mut self, grab: CursorGrab) -> bool {
        self.0.push(Call::Grab(grab));
        true
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        self.0.push(Call::Fullscreen(fullscreen));
    }

    fn set_size(&mut self, size: Vec2) {
        self.0.push(Call::Size(size));
    }

    fn copy(&mut self, text: String) {
        self.0.push(Call::Copy(text));
    }

    fn request_paste(&mut self) {
        self.0.push(Call::Paste);
    }

    fn vibrate(&mut self, pad: usize, it: Vibration) {
        let call = Call::Vibrate(pad, [it.strong, it.weak], it.duration.as_millis());
        self.0.push(call);
    }
}

/// A machine whose time passes only when the test says so.
struct Paced(PathBuf, Arc<Mutex<Duration>>);

impl Platform for Paced {
    fn now(&self) -> Duration {
        *self.1.lock().unwrap()
    }

    fn save_folder(&self, _: &str) -> Result<SaveFolder> {
        Ok(SaveFolder::at(&self.0))
    }
}

/// A game in a window that has the focus.
struct Hosted {
    game: Game,
    driver: WindowDriver,
    clock: Arc<Mutex<Duration>>,
}

impl Hosted {
    fn new(app: App, folder: &Folder) -> Result<Self> {
        let clock = Arc::default();
        let platform = Paced(folder.0.path().into(), Arc::clone(&clock));
        let mut game = app.platform(platform).threads(1).start()?;
        let mut driver = WindowDriver::new(&mut game)?;
        driver.report_focus(&mut game, true);
        Ok(Self {
            game,
            driver,
            clock,
        })
    }

    /// Runs a frame once this much time has passed, and gives what the host was then told.
    fn frame(&mut self, milliseconds: u64) -> Result<Vec<Call>> {
        *self.clock.lock().unwrap() += Duration::from_millis(milliseconds);
        self.game.frame()?;
        let mut calls = Calls::default();
        self.driver.update(&mut self.game, &mut calls);
        Ok(calls.0)
    }

    /// A transient resource.
    fn get<R: Resource>(&mut self) -> &mut R {
        self.game.transients_mut().resource_mut().unwrap()
    }

    fn focus(&mut self, has_focus: bool) {
        self.driver.report_focus(&mut self.game, has_focus);
    }

    fn close(&mut self) -> bool {
        self.driver.report_close_request(&mut self.game)
    }

    fn resize(&mut self, width: f32, height: f32, is_maximized: bool) {
        (self.driver).report_resize(&mut self.game, vec2(width, height), is_maximized);
    }
}

fn app() -> App {
    App::new("Hosted")
}
