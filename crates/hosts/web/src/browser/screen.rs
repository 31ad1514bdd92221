//! Draws on the page's canvas, with WebGPU or else WebGL2, and starts over when the device is lost.

use std::cell::RefCell;
use std::rc::Rc;

use quadrille_draw_list::DrawList;
use quadrille_ecs::{Error, Result};
use quadrille_gpu::{Presented, Recovery, WindowSurface, wgpu};
use quadrille_runtime::Game;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = ["quadrille", "stage"])]
extern "C" {
    /// A canvas keeps the first kind of context that it is asked for, so each try has a new one.
    #[wasm_bindgen(js_name = newCanvas)]
    fn new_canvas(renderer: &str) -> web_sys::HtmlCanvasElement;
    #[wasm_bindgen(js_name = isContextLost)]
    fn is_context_lost() -> bool;
}

/// A try for a surface, which is `None` until the browser has answered.
type Pending = Rc<RefCell<Option<Result<WindowSurface>>>>;

#[derive(Default)]
enum SurfaceState {
    #[default]
    Absent,
    Opening(Pending),
    Open(Box<WindowSurface>),
}

#[derive(Default)]
pub(super) struct Screen {
    surface: SurfaceState,
    recovery: Recovery,
    /// The surfaces that were lost with no good second since. A browser may offer WebGPU on a driver
    /// where it does not work, and after two such losses WebGL2 is tried first.
    early_losses: u32,
    frames_shown: u32,
    list: DrawList,
}

impl Screen {
    /// Whether there is a surface to draw on. If there is none, it works towards one.
    pub fn is_ready(&mut self, game: &Game) -> Result<bool> {
        let now = game.platform().now();
        match &self.surface {
            SurfaceState::Absent if self.recovery.is_due(now) => {
                let (pending, prefers_webgl) = (Pending::default(), self.early_losses >= 2);
                self.surface = SurfaceState::Opening(Rc::clone(&pending));
                wasm_bindgen_futures::spawn_local(async move {
                    pending.replace(Some(open(prefers_webgl).await));
                });
            }
            SurfaceState::Opening(pending) => match pending.take() {
                Some(Ok(surface)) => self.surface = SurfaceState::Open(Box::new(surface)),
                Some(Err(cause)) => self.lose(game, &cause)?,
                None => {}
            },
            // wgpu does not hear of it, and would panic when the context gave it no new object.
            SurfaceState::Open(_) if is_context_lost() => {
                self.lose(game, &Error::new("the browser took the WebGL context away"))?;
            }
            _ => {}
        }
        Ok(matches!(self.surface, SurfaceState::Open(_)))
    }

    /// Draws the game at a size in logical pixels, on a canvas of this many physical ones.
    pub fn draw(&mut self, game: &mut Game, view: glam::Vec2, pixels: [u32; 2]) -> Result {
        let SurfaceState::Open(surface) = &mut self.surface else {
            return Ok(());
        };
        game.draw(view, &mut self.list)?;
        let area = [0, 0, pixels[0], pixels[1]];
        match surface.present(&self.list, pixels, area, |_, _, _, _| {}) {
            Ok(Presented::Shown) => {
                self.frames_shown = self.frames_shown.saturating_add(1);
                // WebGPU reports a failure some frames after it happens.
                if self.frames_shown >= 60 {
                    self.early_losses = 0;
                    self.recovery.note_frame(true);
                }
                Ok(())
            }
            Ok(Presented::Skipped) => Ok(()),
            Ok(Presented::Lost(cause)) => self.lose(game, &cause),
            Err(error) => Err(error),
        }
    }

    fn lose(&mut self, game: &Game, cause: &Error) -> Result {
        (self.surface, self.frames_shown) = (SurfaceState::Absent, 0);
        self.early_losses += 1;
        self.recovery.note_failure(cause, game.platform().now())
    }
}

async fn open(prefers_webgl: bool) -> Result<WindowSurface> {
    let webgpu = (wgpu::Backends::BROWSER_WEBGPU, "webgpu");
    let webgl = (wgpu::Backends::GL, "webgl2");
    let (first, second) = match prefers_webgl {
        true => (webgl, webgpu),
        false => (webgpu, webgl),
    };
    match open_with(first).await {
        Ok(surface) => Ok(surface),
        Err(_) => open_with(second).await,
    }
}

async fn open_with((backends, name): (wgpu::Backends, &str)) -> Result<WindowSurface> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = backends;
    WindowSurface::open(descriptor, wgpu::SurfaceTarget::Canvas(new_canvas(name))).await
}
