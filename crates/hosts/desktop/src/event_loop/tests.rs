//! The runner under an event loop that behaves as Windows does while a window is dragged.

#[expect(dead_code, reason = "only the X server is used here")]
#[path = "../../tests/window/servers.rs"]
mod servers;

use quadrille_runtime::Time;
use winit::platform::x11::EventLoopBuilderExtX11;

use super::*;
use servers::Server;

/// Passes on `about_to_wait` once, and from then on only events.
struct Dragged<'a> {
    runner: Runner<'a>,
    has_begun: bool,
}

impl ApplicationHandler<Wake> for Dragged<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.runner.resumed(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.runner.window_event(event_loop, id, event);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        self.runner.user_event(event_loop, wake);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.runner.about_to_wait(event_loop);
        }
        event_loop.set_control_flow(ControlFlow::Wait);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.runner.exiting(event_loop);
    }
}

#[test]
fn a_game_goes_on_while_its_window_is_dragged() -> Result {
    if std::env::var_os(Server::CASE).is_none() {
        let name = std::thread::current().name().unwrap().to_owned();
        Server::x11().run("the dragged game", &["--exact", &name]);
        return Ok(());
    }
    let mut game = quadrille_testing::game("Dragged");
    game.set_window_size(64, 64);
    game.exit_after(30);
    let event_loop = EventLoop::with_user_event().with_any_thread(true).build()?;
    let (mut overlay, mut on_exit) = (NoOverlay, |_: &mut Game, outcome: Result| outcome);
    let mut dragged = Dragged {
        runner: Runner::new(
            &mut overlay,
            &mut game,
            &mut on_exit,
            event_loop.create_proxy(),
        )?,
        has_begun: false,
    };
    event_loop.run_app(&mut dragged)?;
    dragged.runner.outcome?;
    assert_eq!(game.world().resource::<Time>()?.tick(), 30);
    Ok(())
}
