//! A window goes on drawing after its graphics device is lost, as in a driver's reset.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec2;
use quadrille_app::{DrawList, Game, Image, Size, Sprite};
use quadrille_ecs::Result;
use quadrille_window::{Cover, Overlay};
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
    ) -> Result<Option<Cover>> {
        game.draw(view, list)?;
        let (painted, is_doomed) = (Arc::clone(&self.painted), self.losses < LOSSES);
        Ok(Some(Cover {
            area: [0, 0, 64, 64],
            paint: Box::new(move |device, _, _, _| {
                if painted.fetch_add(1, Ordering::Relaxed) + 1 == FRAMES_OF_A_DEVICE && is_doomed {
                    device.destroy();
                }
            }),
        }))
    }

    fn forget_device(&mut self) {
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

fn play(threads: usize) -> Result {
    let mut game = Game::new("Lost device")?;
    game.set_threads(threads);
    game.set_window_size(64, 64);
    // It gives up only when something has hung.
    game.exit_after(60 * 120);
    game.assets().insert("dot", Image::new(1, 1, vec![255; 4])?);
    (game.world_mut()).spawn((Size::new(9.0, 9.0), Sprite::new("dot")));
    let mut resets = Resets::default();
    quadrille_window::run_under(&mut resets, &mut game, &mut |_, outcome| outcome)?;
    assert!(resets.is_done(), "{} losses", resets.losses);
    Ok(())
}

/// Runs itself again on an X server of its own.
fn main() -> Result {
    if let Ok(threads) = std::env::var("LOST_DEVICE_THREADS") {
        return play(threads.parse()?);
    }
    if cfg!(not(target_os = "linux")) {
        return Ok(());
    }
    let mut server = Command::new("Xvfb")
        .args("-displayfd 1 -nolisten tcp -noreset -screen 0 64x64x24".split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("this test needs Xvfb, which `scripts/test` installs");
    let mut number = String::new();
    let announced = BufReader::new(server.stdout.take().unwrap()).read_line(&mut number);
    let outcomes = ["1", "2"].map(|threads| {
        Command::new(std::env::current_exe()?)
            .env("LOST_DEVICE_THREADS", threads)
            .env("DISPLAY", format!(":{}", number.trim()))
            .env_remove("WAYLAND_DISPLAY")
            .status()
    });
    let killed = server.kill();
    server.wait()?;
    announced.and(killed)?;
    for outcome in outcomes {
        assert!(outcome?.success());
    }
    Ok(())
}
