//! Opens the window and drives the game from its events.

#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::io::Write;

use glam::Vec2;
use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use crate::bridge::Bridge;
use crate::open_window::OpenWindow;
use crate::overlay::{NoOverlay, Overlay};
use crate::wake::Wake;
use crate::watchdog::Watchdog;

/// Whether the environment names a display to open a window on.
pub fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
            .into_iter()
            .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// Does all that must be done before the process ends. It gets the outcome of the run, and gives the final one.
///
/// It is called from inside the event loop, because on macOS the loop never returns from Quit, whether that
/// comes from the menu, the Dock or a logout: winit reports that the loop is exiting, and then the system ends
/// the process. It is not called if the loop does not start, or panics.
pub type OnExit<'a> = &'a mut dyn FnMut(&mut Game, Result) -> Result;

/// Plays `game` in a window until it is over or the window is closed. Call it once, on the main thread.
pub fn run(game: &mut Game, on_exit: OnExit) -> Result {
    run_with_overlay(&mut NoOverlay, game, on_exit)
}

/// [`run`], with an overlay between the window and the game.
pub fn run_with_overlay(overlay: &mut dyn Overlay, game: &mut Game, on_exit: OnExit) -> Result {
    // A driver may be presenting a frame just as the window is destroyed. winit would take the error
    // that X11 sends for that to be its own, and panic before the game had ended in order.
    #[cfg(target_os = "linux")]
    winit::platform::x11::register_xlib_error_hook(Box::new(|_, _| true));
    let event_loop = EventLoop::with_user_event().build().map_err(|cause| {
        tracing::debug!("{cause}");
        let cause = if has_display() { "the display does not answer" } else { "there is no display" };
        Error::new(format!(
            "cannot open a window: {cause}\n  help: run on a desktop (check DISPLAY or WAYLAND_DISPLAY) or under \
             `xvfb-run`. `--headless --ticks 60 --screenshot out.png` gives a picture with no display"
        ))
    })?;
    let mut runner = Runner::new(overlay, game, on_exit, event_loop.create_proxy())?;
    let ran = event_loop.run_app(&mut runner);
    runner.outcome.and(ran.map_err(Error::from))
}

struct Runner<'a> {
    game: &'a mut Game,
    overlay: &'a mut dyn Overlay,
    on_exit: OnExit<'a>,
    /// Whether the system took the window away without asking.
    is_window_lost: bool,
    bridge: Bridge,
    waker: EventLoopProxy<Wake>,
    watchdog: Watchdog,
    open: Option<OpenWindow>,
    outcome: Result,
}

impl<'a> Runner<'a> {
    fn new(
        overlay: &'a mut dyn Overlay,
        game: &'a mut Game,
        on_exit: OnExit<'a>,
        waker: EventLoopProxy<Wake>,
    ) -> Result<Self> {
        let alarm = waker.clone();
        Ok(Self {
            bridge: Bridge::new(game)?,
            game,
            overlay,
            on_exit,
            is_window_lost: false,
            waker,
            watchdog: Watchdog::new(move || _ = alarm.send_event(Wake::Overdue))?,
            open: None,
            outcome: Ok(()),
        })
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result {
        let Some(open) = &mut self.open else {
            return Ok(());
        };
        open.handle(self.game, self.overlay, event)?;
        let driver = &mut self.bridge.driver;
        driver.set_tool_open(self.overlay.is_open());
        match event {
            WindowEvent::Focused(has_focus) => driver.report_focus(self.game, *has_focus),
            WindowEvent::CloseRequested
                if driver.report_close_request(self.game)
                    && self.overlay.may_close(self.game)? =>
            {
                event_loop.exit()
            }
            WindowEvent::Destroyed => {
                self.is_window_lost = !event_loop.exiting();
                event_loop.exit();
            }
            _ => {}
        }
        Ok(())
    }

    /// Advances the game, and schedules the next step.
    fn step(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = self.open.as_mut().filter(|_| !event_loop.exiting()) else {
            return;
        };
        self.watchdog.disarm();
        self.bridge.report(self.game, open);
        match open.step(self.game, self.overlay) {
            Ok(_) if self.game.is_closing() || self.overlay.is_over(self.game) => event_loop.exit(),
            Ok(wait) => {
                self.bridge.driver.set_tool_open(self.overlay.is_open());
                self.bridge.apply(self.game, open.window(), event_loop);
                event_loop.set_control_flow(ControlFlow::wait_duration(wait));
                self.watchdog.expect_step_in(wait);
            }
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.outcome = Err(error);
        event_loop.exit();
    }
}

impl ApplicationHandler<Wake> for Runner<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let opening = self.bridge.opening(self.game, event_loop);
            match OpenWindow::new(self.game, opening, event_loop, self.waker.clone()) {
                Ok(open) => {
                    let has_focus = self.open.insert(open).window().has_focus();
                    self.bridge.driver.report_focus(self.game, has_focus);
                }
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Err(error) = self.handle(event_loop, &event) {
            self.fail(event_loop, error);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta: (x, y) }, Some(open)) = (event, &self.open) {
            let by = Vec2::new(x as f32, -y as f32);
            self.bridge.report_motion(self.game, open.window(), by);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        // Windows delivers these events ahead of all input. If `Rendered` took a step too, each
        // step would cause the next, and no key would get through.
        if let Wake::Overdue = wake {
            self.step(event_loop);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.step(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.overlay.release_device();
        self.open = None;
        self.bridge.finish(self.game);
        let outcome = std::mem::replace(&mut self.outcome, Ok(()));
        let kept = self.overlay.back_up_work(self.game);
        let outcome = outcome.and(self.overlay.finish(self.game));
        self.outcome = match ((self.on_exit)(self.game, outcome), kept) {
            (Err(first), Err(second)) => Err(Error::new(format!("{first}\n{second}"))),
            (outcome, kept) => outcome.and(kept),
        };
        // After macOS's Quit, nothing else would report the error, and the status would be 0.
        let is_quit = cfg!(target_os = "macos") && (self.is_window_lost || !event_loop.exiting());
        if let Some(error) = self.outcome.as_ref().err().filter(|_| is_quit) {
            _ = writeln!(std::io::stderr(), "{error}");
            std::process::exit(1);
        }
    }
}
