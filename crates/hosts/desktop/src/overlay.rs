//! The [`Overlay`] trait, by which a tool such as the editor filters a window's events and draws
//! over its game.

use glam::Vec2;
use quadrille_draw_list::DrawList;
use quadrille_ecs::Result;
use quadrille_gpu::wgpu::{Device, Queue, TextureFormat, TextureView};
use quadrille_runtime::Game;
use winit::event::WindowEvent;
use winit::window::Window;

/// Paints over a frame, on the render thread.
pub type Paint = Box<dyn FnOnce(&Device, &Queue, &TextureView, TextureFormat) + Send>;

/// An overlay's part of one frame: where the game's picture goes, and what to paint over it.
pub struct OverlayFrame {
    /// Where the picture goes: `[x, y, width, height]` in physical pixels from the top left.
    pub area: [u32; 4],
    /// What is painted after it.
    pub paint: Paint,
}

/// Each method defaults to what a window does with no overlay.
pub trait Overlay {
    /// Sees each event first, and tells whether the game's controls get it too.
    fn filter_event(
        &mut self,
        _window: &Window,
        _game: &mut Game,
        _event: &WindowEvent,
    ) -> Result<bool> {
        Ok(true)
    }

    /// Whether its tool has the window now. The game then has no say over the cursor or closing.
    fn is_open(&self) -> bool {
        false
    }

    /// Runs one frame of the game.
    fn frame(&mut self, game: &mut Game) -> Result {
        game.frame()
    }

    /// Fills `list` for a window of the logical size `view`, and gives what to paint over it.
    fn draw(
        &mut self,
        _window: &Window,
        game: &mut Game,
        view: Vec2,
        list: &mut DrawList,
    ) -> Result<Option<OverlayFrame>> {
        game.draw(view, list).map(|()| None)
    }

    /// Releases everything that it holds on the graphics device, which is going away.
    fn release_device(&mut self) {}

    /// Tells whether the window may close now, as the user has asked it to.
    fn may_close(&mut self, _game: &mut Game) -> Result<bool> {
        Ok(true)
    }

    /// Whether the window is to close by itself.
    fn is_over(&self, game: &Game) -> bool {
        game.is_over()
    }

    /// Saves any work that would be lost, however the window closed. Its errors are kept separate
    /// from the game's.
    fn back_up_work(&mut self, _game: &mut Game) -> Result {
        Ok(())
    }

    /// Is called last, and returns any error of the game's that the overlay held back.
    fn finish(&mut self, _game: &mut Game) -> Result {
        Ok(())
    }
}

pub(crate) struct NoOverlay;

impl Overlay for NoOverlay {}
