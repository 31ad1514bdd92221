//! Opens the window and drives the game from its events.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use quadrille_app::{Game, WindowSettings};
use quadrille_ecs::{Error, Result};
use quadrille_render::Screen;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window, WindowId};

use crate::devices;
use crate::overlay::{NoOverlay, Overlay};
use crate::presenter::Presenter;
use crate::view::View;

/// How often the game catches up while it cannot draw.
const UNSEEN_FRAME: Duration = Duration::from_millis(50);

/// X11 counts pixels in 16 bits, and the display scale multiplies these.
const LARGEST_WINDOW: Vec2 = Vec2::splat(8192.0);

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
    run_under(&mut NoOverlay, game, on_exit)
}

/// [`run`], with an overlay between the window and the game.
pub fn run_under(overlay: &mut dyn Overlay, game: &mut Game, on_exit: OnExit) -> Result {
    let event_loop = EventLoop::with_user_event().build().map_err(|cause| {
        tracing::debug!("{cause}");
        let cause = if has_display() { "the display does not answer" } else { "there is no display" };
        Error::new(format!(
            "cannot open a window: {cause}\n  help: run on a desktop (check DISPLAY or WAYLAND_DISPLAY) or under \
             `xvfb-run`. `--headless --ticks 60 --screenshot out.png` gives a picture with no display"
        ))
    })?;
    game.start()?;
    let mut runner = Runner {
        #[cfg(feature = "gamepad")]
        gamepads: crate::gamepads::Gamepads::new(game.controls()),
        game,
        overlay,
        on_exit,
        is_window_lost: false,
        waker: event_loop.create_proxy(),
        open: None,
        outcome: Ok(()),
    };
    let ran = event_loop.run_app(&mut runner);
    runner.outcome.and(ran.map_err(Error::from))
}

struct Runner<'a> {
    game: &'a mut Game,
    overlay: &'a mut dyn Overlay,
    on_exit: OnExit<'a>,
    /// Whether the system took the window away without asking.
    is_window_lost: bool,
    #[cfg(feature = "gamepad")]
    gamepads: crate::gamepads::Gamepads,
    waker: EventLoopProxy<()>,
    open: Option<OpenWindow>,
    outcome: Result,
}

struct OpenWindow {
    /// `None` before the first frame, and after the screen is lost.
    presenter: Option<Presenter>,
    window: Arc<Window>,
    view: View,
    shortest_frame: Duration,
    last_frame: Duration,
    /// What was last asked of the window. The player may have overruled it since.
    fullscreen: bool,
}

impl OpenWindow {
    fn new(game: &Game, event_loop: &ActiveEventLoop) -> Result<Self> {
        let size = game.window_size().min(LARGEST_WINDOW);
        let fullscreen = settings(game).fullscreen;
        let attributes = Window::default_attributes()
            .with_title(game.title().replace('\0', ""))
            .with_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)))
            .with_inner_size(LogicalSize::new(size.x, size.y));
        let window = event_loop
            .create_window(attributes)
            .map_err(|cause| Error::new(format!("cannot open a window: {cause}")))?;
        Ok(Self {
            presenter: None,
            view: View::new(window.inner_size(), window.scale_factor()),
            shortest_frame: shortest_frame(&window),
            window: Arc::new(window),
            last_frame: Duration::ZERO,
            fullscreen,
        })
    }

    /// Runs a frame if one is due. Returns how long to wait, unless an event comes first.
    fn step(
        &mut self,
        game: &mut Game,
        overlay: &mut dyn Overlay,
        waker: &EventLoopProxy<()>,
    ) -> Result<Duration> {
        let presenter = match &mut self.presenter {
            Some(presenter) => presenter,
            empty => {
                let (screen, waker) = (Screen::new(Arc::clone(&self.window))?, waker.clone());
                empty.insert(Presenter::new(
                    screen,
                    game.world().threads() > 1,
                    move || {
                        let _ = waker.send_event(());
                    },
                )?)
            }
        };
        if !presenter.collect()? {
            tracing::warn!("the window's surface was lost; making another");
            self.presenter = None;
            overlay.forget_device();
            return Ok(UNSEEN_FRAME);
        }

        let WindowSettings {
            fullscreen, vsync, ..
        } = settings(game);
        if std::mem::replace(&mut self.fullscreen, fullscreen) != fullscreen {
            self.window
                .set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        game.set_display_scale(self.view.scale());

        let target = self.view.drawable().filter(|_| presenter.is_ready());
        let interval = match target {
            Some(_) if vsync => self.shortest_frame,
            Some(_) => Duration::ZERO,
            None => UNSEEN_FRAME,
        };
        let now = game.platform().now();
        if now >= self.last_frame + interval {
            self.last_frame = now;
            overlay.frame(game)?;
            if let Some(pixels) = target {
                presenter.show(pixels, vsync, |list| {
                    overlay.draw(&self.window, game, self.view.logical_size(), list)
                })?;
            }
        }
        Ok((self.last_frame + interval).saturating_sub(game.platform().now()))
    }
}

fn settings(game: &Game) -> WindowSettings {
    game.world().resource().copied().unwrap_or_default()
}

/// A little under the monitor's period. Vsync then sets the pace where it works, and where it does
/// not, the game still does not spin a core.
fn shortest_frame(window: &Window) -> Duration {
    let millihertz = window
        .current_monitor()
        .and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs(800) / millihertz.unwrap_or(0).max(60_000)
}

impl Runner<'_> {
    fn handle(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result {
        let Some(open) = &mut self.open else {
            return Ok(());
        };
        open.view.follow(event);
        if self.overlay.passes(&open.window, self.game, event)? {
            devices::report(event, &open.view, self.game.controls());
        }
        match event {
            WindowEvent::CloseRequested if self.overlay.may_close(self.game)? => event_loop.exit(),
            WindowEvent::Destroyed => {
                self.is_window_lost = !event_loop.exiting();
                event_loop.exit();
            }
            WindowEvent::Moved(_) => open.shortest_frame = shortest_frame(&open.window),
            _ => {}
        }
        Ok(())
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.outcome = Err(error);
        event_loop.exit();
    }
}

impl ApplicationHandler for Runner<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match OpenWindow::new(self.game, event_loop) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Err(error) = self.handle(event_loop, &event) {
            self.fail(event_loop, error);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = self.open.as_mut().filter(|_| !event_loop.exiting()) else {
            return;
        };
        #[cfg(feature = "gamepad")]
        self.gamepads.poll(self.game);
        match open.step(self.game, self.overlay, &self.waker) {
            Ok(_) if self.game.is_closing() || self.overlay.is_over(self.game) => event_loop.exit(),
            Ok(wait) => event_loop.set_control_flow(ControlFlow::wait_duration(wait)),
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.overlay.forget_device();
        self.open = None;
        let outcome = std::mem::replace(&mut self.outcome, Ok(()));
        let outcome = outcome.and(self.overlay.finish(self.game));
        self.outcome = (self.on_exit)(self.game, outcome);
        // After macOS's Quit, nothing else would report the error, and the status would be 0.
        let is_quit = cfg!(target_os = "macos") && (self.is_window_lost || !event_loop.exiting());
        if let Some(error) = self.outcome.as_ref().err().filter(|_| is_quit) {
            _ = writeln!(std::io::stderr(), "{error}");
            std::process::exit(1);
        }
    }
}
