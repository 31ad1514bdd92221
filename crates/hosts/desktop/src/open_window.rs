//! The open window: paces the game's frames, and replaces the surface when it is lost.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use quadrille_draw::GameDrawing;
use quadrille_ecs::{Error, Result};
use quadrille_gpu::{Presented, Recovery, WindowSurface};
use quadrille_runtime::{Game, WindowSettings};
use quadrille_window::WindowOpening;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Fullscreen, Window};

use crate::devices;
use crate::overlay::Overlay;
use crate::presenter::Presenter;
use crate::throttle::Throttle;
use crate::typing::Typing;
use crate::view::View;
use crate::wake::Wake;

/// How often the game catches up while it cannot draw.
const HIDDEN_FRAME_INTERVAL: Duration = Duration::from_millis(50);

pub(crate) struct OpenWindow {
    /// `None` from when the surface is lost until there is another.
    presenter: Option<Presenter>,
    recovery: Recovery,
    window: Arc<Window>,
    is_wayland: bool,
    waker: EventLoopProxy<Wake>,
    view: View,
    typing: Typing,
    #[cfg(feature = "accessibility")]
    screen_reader: crate::screen_reader::SystemReader,
    min_frame_time: Duration,
    last_frame: Duration,
}

impl OpenWindow {
    pub(crate) fn new(
        game: &Game,
        opening: WindowOpening,
        event_loop: &ActiveEventLoop,
        waker: EventLoopProxy<Wake>,
    ) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title(opening.title)
            .with_fullscreen(opening.fullscreen.then_some(Fullscreen::Borderless(None)))
            .with_maximized(opening.maximized)
            // A screen reader must be told of it before it is shown.
            .with_visible(!cfg!(feature = "accessibility"))
            .with_inner_size(LogicalSize::new(opening.size.x, opening.size.y));
        let window = event_loop
            .create_window(attributes)
            .map_err(|cause| Error::new(format!("cannot open a window: {cause}")))?;
        let mut open = Self {
            presenter: None,
            recovery: Recovery::default(),
            is_wayland: matches!(
                window.window_handle()?.as_raw(),
                RawWindowHandle::Wayland(_)
            ),
            waker,
            typing: Typing::default(),
            #[cfg(feature = "accessibility")]
            screen_reader: crate::screen_reader::SystemReader::new(event_loop, &window),
            view: View::new(window.inner_size(), window.scale_factor()),
            min_frame_time: min_frame_time(&window),
            window: Arc::new(window),
            last_frame: Duration::ZERO,
        };
        open.presenter = Some(open.new_presenter(game)?);
        Ok(open)
    }

    pub(crate) fn window(&self) -> &Window {
        &self.window
    }

    /// In logical pixels.
    pub(crate) fn size(&self) -> Vec2 {
        self.view.logical_size()
    }

    pub(crate) fn handle(
        &mut self,
        game: &mut Game,
        overlay: &mut dyn Overlay,
        event: &WindowEvent,
    ) -> Result {
        self.view.handle_event(event);
        #[cfg(feature = "accessibility")]
        self.screen_reader.handle_event(&self.window, event);
        if let Some(presenter) = &mut self.presenter {
            presenter.handle_event(event, game.platform().now());
        }
        if let WindowEvent::Moved(_) = event {
            self.min_frame_time = min_frame_time(&self.window);
        }
        if overlay.filter_event(&self.window, game, event)? {
            devices::report(event, &self.view, game.controls());
            self.typing.report(event, game.controls());
        }
        Ok(())
    }

    /// Runs a frame if one is due. Returns how long to wait, unless an event comes first.
    pub(crate) fn step(&mut self, game: &mut Game, overlay: &mut dyn Overlay) -> Result<Duration> {
        self.collect(game, overlay)?;
        if self.presenter.is_none() && self.recovery.is_due(game.platform().now()) {
            match self.new_presenter(game) {
                Ok(presenter) => self.presenter = Some(presenter),
                Err(cause) => self.recovery.note_failure(&cause, game.platform().now())?,
            }
        }

        let vsync = settings(game).vsync;
        game.set_display_scale(self.view.scale());

        self.send_filled(game, vsync);
        let can_draw = self.view.drawable().is_some();
        let presenter = (self.presenter.as_mut()).filter(|it| can_draw && it.is_ready());
        let interval = match presenter {
            Some(_) if vsync => self.min_frame_time,
            Some(_) => Duration::ZERO,
            None => HIDDEN_FRAME_INTERVAL,
        };
        let now = game.platform().now();
        if now >= self.last_frame + interval {
            self.last_frame = now;
            overlay.frame(game)?;
            if let Some(presenter) = presenter {
                let size = self.view.logical_size();
                presenter.fill(|list| overlay.draw(&self.window, game, size, list))?;
                self.send_filled(game, vsync);
            }
            #[cfg(feature = "accessibility")]
            self.screen_reader.update(game);
        }
        Ok((self.last_frame + interval).saturating_sub(game.platform().now()))
    }

    fn new_presenter(&self, game: &Game) -> Result<Presenter> {
        let surface = WindowSurface::new(Arc::clone(&self.window))?;
        if surface.is_software() && !self.recovery.accepts_software() {
            return Err(Error::new("there is only a software adapter"));
        }
        let waker = self.waker.clone();
        Presenter::new(
            surface,
            Arc::clone(&self.window),
            self.is_wayland.then(Throttle::default),
            game.world().threads() > 1,
            move || _ = waker.send_event(Wake::Rendered),
        )
    }

    /// Collects the outcomes of the frames that were sent, and drops a surface that is lost.
    fn collect(&mut self, game: &Game, overlay: &mut dyn Overlay) -> Result {
        let now = game.platform().now();
        while let Some(presenter) = &mut self.presenter
            && let Some(outcome) = presenter.collect(now)?
        {
            match outcome {
                Presented::Shown => self.recovery.note_frame(presenter.is_software()),
                Presented::Skipped => {}
                Presented::Lost(cause) => {
                    overlay.release_device();
                    self.presenter = None;
                    self.recovery.note_failure(&cause, now)?;
                }
            }
        }
        Ok(())
    }

    /// Sends the filled draw list, if there is one, to be rendered at the window's current size.
    fn send_filled(&mut self, game: &Game, vsync: bool) {
        // On Wayland a size that the program asks for applies at once, and no event tells of it.
        if self.is_wayland {
            self.view.resize(self.window.inner_size());
        }
        if let Some((presenter, pixels)) = self.presenter.as_mut().zip(self.view.drawable()) {
            presenter.send(pixels, vsync, game.platform().now());
        }
    }
}

fn settings(game: &Game) -> WindowSettings {
    game.world().resource().copied().unwrap_or_default()
}

/// A little under the monitor's period. Vsync then sets the pace where it works, and where it does
/// not, the game still does not spin a core.
fn min_frame_time(window: &Window) -> Duration {
    let millihertz = window
        .current_monitor()
        .and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs(800) / millihertz.unwrap_or(0).max(60_000)
}
