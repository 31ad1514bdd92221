//! Real windows on X11 and Wayland. A process can open only one event loop, so each case has its own.

mod lost_device;
#[cfg(all(target_os = "linux", feature = "gamepad"))]
mod rumble;
mod servers;
mod wayland;
#[cfg(target_os = "linux")]
mod wishes;

use quadrille_ecs::Result;
use servers::Server;

/// A name, what it runs on, and what it does with a number of threads.
type Case = (&'static str, fn() -> Server, fn(usize) -> Result);

const CASES: &[Case] = &[
    (
        "a_destroyed_device_is_replaced",
        Server::x11,
        lost_device::play,
    ),
    (
        "frames_take_the_size_that_an_overlay_asks_for",
        Server::wayland,
        wayland::grow,
    ),
    (
        "a_minimised_game_goes_on_unseen_and_ends",
        Server::wayland,
        |threads| wayland::minimise(threads, true),
    ),
    (
        "a_minimised_game_without_vsync_stops_drawing",
        Server::wayland,
        |threads| wayland::minimise(threads, false),
    ),
    #[cfg(target_os = "linux")]
    (
        "the_window_does_as_the_game_wishes_and_tells_it_what_happens",
        Server::x11,
        wishes::play,
    ),
    #[cfg(all(target_os = "linux", feature = "gamepad"))]
    (
        "a_rumble_runs_both_motors_and_stops",
        rumble::server,
        rumble::play,
    ),
];

fn main() -> Result {
    let wanted = std::env::var(Server::CASE).ok();
    let filter = std::env::args().skip(1).find(|it| !it.starts_with('-'));
    for &(name, server, play) in CASES {
        for threads in [1, 2] {
            let case = format!("{name} with {threads} threads");
            let is_picked = filter.as_ref().is_none_or(|it| case.contains(it));
            if wanted.as_ref() == Some(&case) {
                return play(threads);
            } else if wanted.is_none() && is_picked && cfg!(target_os = "linux") {
                server().run(&case, &[]);
                println!("test {case} ... ok");
            }
        }
    }
    assert_eq!(wanted, None, "there is no such case");
    Ok(())
}
