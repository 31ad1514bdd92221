//! A game's wishes as another client of the X server sees them, and that client's doings as the
//! game's ticks hear them.

use std::sync::mpsc::{Sender, channel};

use glam::{Vec2, vec2};
use quadrille_draw_list::{Color, Image};
use quadrille_ecs::prelude::*;
use quadrille_runtime::{Exit, Game, Tick};
use quadrille_window::{Clipboard, CursorGrab, GameWindow, MouseCursor};
use x11rb::connection::Connection;
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, InputFocus, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use crate::servers::wait_until;

/// All that the ticks have heard.
#[resource]
#[derive(Default)]
struct Heard {
    news: Vec<String>,
    size: Option<Vec2>,
    motion: Vec2,
}

fn listen(
    (window, cursor, clipboard): (Res<GameWindow>, Res<MouseCursor>, Res<Clipboard>),
    mut heard: ResMut<Heard>,
) {
    let events = [
        (window.gained_focus(), "gained"),
        (window.lost_focus(), "lost"),
        (window.close_requested(), "close"),
    ];
    (heard.news).extend(events.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    let pasted = clipboard.pasted();
    (heard.news).extend(pasted.map(|it| it.unwrap_or_else(|error| error.to_string())));
    heard.size = window.size();
    heard.motion += cursor.motion();
}

type Job = Box<dyn FnOnce(&mut Game) + Send>;

/// The other client, on a thread beside the game's.
struct Player {
    jobs: Sender<Job>,
    server: RustConnection,
    root: Window,
    window: Window,
}

impl Player {
    fn new(jobs: Sender<Job>) -> Result<Self> {
        let (server, screen) = x11rb::connect(None)?;
        server.xfixes_query_version(4, 0)?.reply()?;
        let root = server.setup().roots[screen].root;
        let mut player = Self {
            jobs,
            server,
            root,
            window: NONE,
        };
        player.with(|heard: &mut Heard| heard.news.clear());
        let windows = player.server.query_tree(root)?.reply()?.children;
        for window in windows {
            player.window = window;
            if player.property("_NET_WM_NAME")? == b"Wishes" {
                return Ok(player);
            }
        }
        Err(Error::new("no window has the game's title"))
    }

    /// Runs a function on a resource before the game's next frame.
    fn with<R: Resource, T: Send + 'static>(
        &self,
        run: impl FnOnce(&mut R) -> T + Send + 'static,
    ) -> T {
        let (sender, outcome) = channel();
        let job = move |game: &mut Game| {
            _ = sender.send(run(game.world_mut().resource_mut().unwrap()));
        };
        self.jobs.send(Box::new(job)).unwrap();
        outcome.recv().expect("the game has ended")
    }

    /// Waits for the next thing that a tick hears.
    fn assert_hears(&self, expected: &str) {
        let mut news = Vec::new();
        wait_until(expected, || {
            news = self.with(|heard: &mut Heard| std::mem::take(&mut heard.news));
            !news.is_empty()
        });
        assert_eq!(news, [expected]);
    }

    fn atom(&self, name: &str) -> Result<u32> {
        let atom = self.server.intern_atom(false, name.as_bytes())?;
        Ok(atom.reply()?.atom)
    }

    fn property(&self, name: &str) -> Result<Vec<u8>> {
        let name = self.atom(name)?;
        let value = (self.server).get_property(false, self.window, name, AtomEnum::ANY, 0, 1024)?;
        Ok(value.reply()?.value)
    }

    fn focus(&self, window: Window) -> Result {
        let request = (self.server).set_input_focus(InputFocus::NONE, window, CURRENT_TIME)?;
        Ok(request.check()?)
    }

    /// Puts the pointer at this place on the screen, and returns whether it got there.
    fn point_at(&self, x: i16, y: i16) -> bool {
        let request = self.server.warp_pointer(NONE, self.root, 0, 0, 0, 0, x, y);
        request.unwrap().check().unwrap();
        let pointer = self.server.query_pointer(self.root).unwrap().reply();
        pointer.is_ok_and(|it| (it.root_x, it.root_y) == (x, y))
    }

    /// The cursor's width, its hotspot's x and its first pixel.
    fn cursor(&self) -> (u16, u16, u32) {
        let cursor = self.server.xfixes_get_cursor_image().unwrap();
        let cursor = cursor.reply().unwrap();
        (cursor.width, cursor.xhot, cursor.cursor_image[0])
    }

    fn press_close(&self) -> Result {
        let data = [self.atom("WM_DELETE_WINDOW")?, 0, 0, 0, 0];
        let event = ClientMessageEvent::new(32, self.window, self.atom("WM_PROTOCOLS")?, data);
        let request = (self.server).send_event(false, self.window, EventMask::NO_EVENT, event)?;
        Ok(request.check()?)
    }
}

fn title_icon_and_size(player: &Player) -> Result {
    player.with(|window: &mut GameWindow| {
        window.set_title("Größe");
        window.set_icon("orange");
        window.set_size(100, 80);
    });
    wait_until("the new size", || {
        player.with(|heard: &mut Heard| heard.size == Some(vec2(100.0, 80.0)))
    });
    assert_eq!(player.property("_NET_WM_NAME")?, "Größe".as_bytes());
    let icon = [4, 2].into_iter().chain([0xffff_8000_u32; 8]);
    let icon = Vec::from_iter(icon.flat_map(u32::to_ne_bytes));
    assert_eq!(player.property("_NET_WM_ICON")?, icon);
    Ok(())
}

fn cursor_and_focus(player: &Player) -> Result {
    player.focus(player.window)?;
    player.assert_hears("gained");
    assert!(player.point_at(200, 200));
    player.with(|cursor: &mut MouseCursor| {
        (cursor.image, cursor.hotspot) = (Some("orange".into()), [3, 1].into());
        cursor.grab = CursorGrab::Confined;
    });
    wait_until("the grab", || !player.point_at(200, 200));
    wait_until("the image", || player.cursor() == (4, 3, 0xffff_8000));

    player.with(|cursor: &mut MouseCursor| cursor.grab = CursorGrab::Locked);
    wait_until("the cursor to go", || player.cursor().2 == 0);
    let mut xdotool = std::process::Command::new("xdotool");
    xdotool.args("mousemove_relative 250 150 mousemove_relative 250 150".split(' '));
    assert!(xdotool.status()?.success());
    let motion = || player.with(|heard: &mut Heard| heard.motion);
    wait_until("the motion", || motion() != Vec2::ZERO);

    player.focus(NONE)?;
    player.assert_hears("lost");
    assert_eq!(motion(), vec2(500.0, -300.0));
    wait_until("the cursor to be let go", || player.point_at(200, 200));
    Ok(())
}

/// The X server is this test's own, and so is its clipboard.
fn clipboard(player: &Player) -> Result {
    player.with(Clipboard::request_paste);
    player.assert_hears("cannot paste: the clipboard has no text");
    player.with(|clipboard: &mut Clipboard| clipboard.copy("ROOM-ñ7"))?;
    player.with(Clipboard::request_paste);
    player.assert_hears("ROOM-ñ7");
    let owner = (player.server).get_selection_owner(player.atom("CLIPBOARD")?)?;
    assert_ne!(owner.reply()?.owner, NONE);
    Ok(())
}

fn closing(player: &Player) -> Result {
    player.with(|window: &mut GameWindow| window.ask_before_closing(true));
    player.press_close()?;
    player.assert_hears("close");
    player.with(|window: &mut GameWindow| window.ask_before_closing(false));
    player.press_close()
}

pub fn play(threads: usize) -> Result {
    let mut game = quadrille_testing::game("Wishes");
    game.set_threads(threads);
    game.set_window_size(64, 64);
    let orange = Image::from_fn(4, 2, |_, _| Color::rgb(255, 128, 0))?;
    game.assets().insert("orange", orange);
    game.add_plugin(quadrille_window::WindowPlugin)?;
    game.world_mut().insert_resource(Heard::default());
    game.add_systems(Tick, listen)?;

    let (sender, jobs) = channel::<Job>();
    game.add_frame_hook(move |game| {
        jobs.try_iter().for_each(|job| job(game));
        Ok(())
    });
    let player = std::thread::spawn(move || {
        let player = Player::new(sender.clone());
        let steps = [title_icon_and_size, cursor_and_focus, clipboard, closing];
        let run = || player.and_then(|it| steps.iter().try_for_each(|step| step(&it)));
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
        let outcome = outcome.unwrap_or_else(|_| Err(Error::new("the player panicked")));
        let exit = |game: &mut Game| game.world_mut().resource_or_default::<Exit>().request();
        outcome.inspect_err(|_| _ = sender.send(Box::new(exit)))
    });
    quadrille_desktop::run(&mut game, &mut |_, outcome| outcome)?;
    // That fails any job that is still waiting.
    drop(game);
    player.join().unwrap()
}
