//! Wayland sends no event when a program resizes its window, nor when a window is minimised.

use std::sync::{Arc, Mutex};

use glam::{Vec2, vec2};
use quadrille_desktop::{Overlay, OverlayFrame};
use quadrille_draw_list::DrawList;
use quadrille_ecs::Result;
use quadrille_runtime::{Game, WindowSettings};
use winit::dpi::LogicalSize;
use winit::window::Window;

/// The request is made in this picture, by when the window is up.
const REQUEST_AT: usize = 5;

/// Asks one thing of the window, and notes what is drawn.
struct Probe {
    request: fn(&Window),
    is_over: fn(&Probe) -> bool,
    /// The size that each picture was drawn for.
    views: Vec<Vec2>,
    /// The size of each frame that was painted.
    frames: Arc<Mutex<Vec<[u32; 2]>>>,
    /// The game's frames since its last picture.
    unseen: u32,
}

impl Overlay for Probe {
    fn frame(&mut self, game: &mut Game) -> Result {
        self.unseen += 1;
        game.frame()
    }

    fn draw(
        &mut self,
        window: &Window,
        game: &mut Game,
        view: Vec2,
        list: &mut DrawList,
    ) -> Result<Option<OverlayFrame>> {
        self.unseen = 0;
        self.views.push(view);
        if self.views.len() == REQUEST_AT {
            (self.request)(window);
        }
        game.draw(view, list)?;
        let frames = Arc::clone(&self.frames);
        Ok(Some(OverlayFrame {
            area: [0, 0, 64, 64],
            paint: Box::new(move |_, _, target, _| {
                let size = [target.texture().width(), target.texture().height()];
                frames.lock().unwrap().push(size);
            }),
        }))
    }

    fn is_over(&self, _: &Game) -> bool {
        (self.is_over)(self)
    }
}

fn play(
    threads: usize,
    vsync: bool,
    request: fn(&Window),
    is_over: fn(&Probe) -> bool,
) -> Result<Probe> {
    let mut game = quadrille_testing::game("Wayland");
    game.set_threads(threads);
    game.set_window_size(200, 100);
    let mut settings = WindowSettings::default();
    settings.vsync = vsync;
    game.world_mut().insert_resource(settings);
    let mut probe = Probe {
        request,
        is_over,
        views: Vec::new(),
        frames: Arc::default(),
        unseen: 0,
    };
    quadrille_desktop::run_with_overlay(&mut probe, &mut game, &mut |_, outcome| outcome)?;
    Ok(probe)
}

/// The editor does this when it opens.
pub fn grow(threads: usize) -> Result {
    let probe = play(
        threads,
        true,
        |window| _ = window.request_inner_size(LogicalSize::new(300, 150)),
        |probe| probe.frames.lock().unwrap().len() > 2 * REQUEST_AT,
    )?;
    let frames = probe.frames.lock().unwrap();
    assert_eq!([frames[0], frames[REQUEST_AT]], [[200, 100], [300, 150]]);
    assert_eq!(probe.views[REQUEST_AT], vec2(300.0, 150.0));
    Ok(())
}

/// The run ends once the game has gone on for a while with nothing drawn. It fails by never ending.
pub fn minimise(threads: usize, vsync: bool) -> Result {
    play(
        threads,
        vsync,
        |window| window.set_minimized(true),
        |probe| probe.views.len() >= REQUEST_AT && probe.unseen > 20,
    )
    .map(drop)
}
