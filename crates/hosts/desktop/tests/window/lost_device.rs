//! A window goes on drawing after its graphics device is lost, as in a driver's reset.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec2;
use quadrille_desktop::{Overlay, OverlayFrame};
use quadrille_draw::Sprite;
use quadrille_draw_list::{DrawList, Image};
use quadrille_ecs::Result;
use quadrille_runtime::Game;
use quadrille_space::Size;
use winit::window::Window;

const LOSSES: u32 = 2;
const FRAMES_OF_A_DEVICE: u32 = 3;

/// Destroys each device but the last, once it has painted a few frames.
#[derive(Default)]
struct Resets {
    losses: u32,
    painted: Arc<AtomicU32>,
}

impl Overlay for Resets {
    fn draw(
        &mut self,
        _: &Window,
        game: &mut Game,
        view: Vec2,
        list: &mut DrawList,
    ) -> Result<Option<OverlayFrame>> {
        game.draw(view, list)?;
        let (painted, is_doomed) = (Arc::clone(&self.painted), self.losses < LOSSES);
        Ok(Some(OverlayFrame {
            area: [0, 0, 64, 64],
            paint: Box::new(move |device, _, _, _| {
                if painted.fetch_add(1, Ordering::Relaxed) + 1 == FRAMES_OF_A_DEVICE && is_doomed {
                    device.destroy();
                }
            }),
        }))
    }

    fn release_device(&mut self) {
        if !self.is_done() {
            (self.losses, self.painted) = (self.losses + 1, Arc::default());
        }
    }

    fn is_over(&self, game: &Game) -> bool {
        self.is_done() || game.is_over()
    }
}

impl Resets {
    fn is_done(&self) -> bool {
        self.losses == LOSSES && self.painted.load(Ordering::Relaxed) > FRAMES_OF_A_DEVICE
    }
}

pub fn play(threads: usize) -> Result {
    let mut game = quadrille_testing::game("Lost device");
    game.set_threads(threads);
    game.set_window_size(64, 64);
    // It gives up only when something has hung.
    game.exit_after(60 * 120);
    game.assets().insert("dot", Image::new(1, 1, vec![255; 4])?);
    (game.world_mut()).spawn((Size::new(9.0, 9.0), Sprite::new("dot")));
    let mut resets = Resets::default();
    quadrille_desktop::run_with_overlay(&mut resets, &mut game, &mut |_, outcome| outcome)?;
    assert!(resets.is_done(), "{} losses", resets.losses);
    Ok(())
}
