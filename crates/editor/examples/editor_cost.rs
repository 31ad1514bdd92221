//! Times a frame of the editor over a large world, with no window:
//! `cargo run --release -p quadrille-editor --example editor_cost -- 1000000`.

use std::time::{Duration, Instant};

use egui::Event;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::vec2;
use quadrille_app::{Color, DrawList, Game, Position, Size, Velocity};
use quadrille_ecs::Result;
use quadrille_editor::Editor;

const FRAMES: usize = 101;

/// With the time of the last frame's panels.
type Session = (Game, Editor, Duration);

fn report(what: &str, mut once: impl FnMut() -> Duration) {
    let mut times = Vec::from_iter((0..FRAMES).map(|_| once().as_secs_f64() * 1000.0));
    times.sort_by(f64::total_cmp);
    println!(
        "{what:<44} median {:>7.2} ms, longest {:>7.2} ms",
        times[FRAMES / 2],
        times[FRAMES - 1]
    );
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Every entity moves, and every second one has a name.
fn crowd(count: usize) -> Result<Game> {
    let mut game = Game::new("Crowd")?;
    let world = game.world_mut();
    let place =
        |number: usize| Position::new((number % 1000) as f32 * 10.0, (number / 1000) as f32 * 10.0);
    let parts = |number| {
        (
            place(number),
            Velocity::new(1.0, 0.0),
            Size::new(8.0, 8.0),
            Color::RED,
        )
    };
    let entities = Vec::from_iter(world.spawn_batch((0..count).map(parts)));
    for (number, &entity) in entities.iter().enumerate().step_by(2) {
        world.set_name(entity, &format!("unit{number}"))?;
    }
    game.start().map(|()| game)
}

fn main() -> Result {
    let count = std::env::args()
        .nth(1)
        .map_or(Ok(1_000_000), |count| count.parse())?;
    let (mut game, mut editor) = (crowd(count)?, Editor::default());
    report("a tick, editor closed", || timed(|| game.tick()));
    editor.open(&mut game)?;
    report("a tick, editor open with History", || timed(|| game.tick()));

    let panels = |ui: &mut egui::Ui, (game, editor, time): &mut Session| {
        *time = timed(|| editor.ui(ui, game))
    };
    let screen = Harness::builder().with_size([1360.0, 840.0]);
    let mut screen = screen.build_ui_state(panels, (game, editor, Duration::ZERO));
    for (what, button, typed) in [
        ("panels: tree and inspector", "unit2", ""),
        ("panels: and the table", "Table", ""),
        ("panels: and a filter", "Filter", "velocity !rotation"),
        ("panels: and a search", "Search", "unit99"),
    ] {
        screen.run_steps(3);
        screen.get_by_label(button).click();
        screen.event(Event::Text(typed.into()));
        report(what, || {
            screen.step();
            screen.state().2
        });
    }
    let ((game, editor, _), mut list) = (screen.state_mut(), DrawList::default());
    report("the scene's draw list", || {
        timed(|| editor.draw(game, vec2(800.0, 600.0), &mut list))
    });
    Ok(())
}
