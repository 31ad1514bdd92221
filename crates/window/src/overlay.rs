//! What may stand between a window and its game, as the editor does.

use glam::Vec2;
use quadrille_app::{DrawList, Game};
use quadrille_ecs::Result;
use quadrille_render::wgpu::{Device, Queue, TextureFormat, TextureView};
use winit::event::WindowEvent;
use winit::window::Window;

/// Paints over a frame, on the render thread.
pub type Paint = Box<dyn FnOnce(&Device, &Queue, &TextureView, TextureFormat) + Send>;

/// What shares the window with the game's picture.
pub struct Cover {
    /// Where the picture goes: `[x, y, width, height]` in physical pixels from the top left.
    pub area: [u32; 4],
    /// What is painted after it.
    pub paint: Paint,
}

/// Each method defaults to what a window does with no overlay.
pub trait Overlay {
    /// Sees each event first, and tells whether the game's controls get it too.
    fn passes(&mut self, _window: &Window, _game: &mut Game, _event: &WindowEvent) -> Result<bool> {
        Ok(true)
    }

    /// Moves the game on.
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
    ) -> Result<Option<Cover>> {
        game.draw(view, list).map(|()| None)
    }

    /// Lets go of all that it has on the graphics device, which is going away.
    fn forget_device(&mut self) {}

    /// Tells whether the window may close now, as the user has asked it to.
    fn may_close(&mut self, _game: &mut Game) -> Result<bool> {
        Ok(true)
    }

    /// Whether the window is to close by itself.
    fn is_over(&self, game: &Game) -> bool {
        game.is_over()
    }

    /// Keeps what would be lost, however the window went. An error here is not one of the game's.
    fn keep_work(&mut self, _game: &mut Game) -> Result {
        Ok(())
    }

    /// Comes last, and gives any error of the game's that it held back.
    fn finish(&mut self, _game: &mut Game) -> Result {
        Ok(())
    }
}

pub(crate) struct NoOverlay;

impl Overlay for NoOverlay {}
