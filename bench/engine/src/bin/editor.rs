//! What the editor costs in a large world, with no window. The argument is the number of entities.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bench_engine::scenes::{check_of, timed};
use bench_engine::{Round, Rounds};
use egui::{Event, Key, PointerButton};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use quadrille::prelude::*;
use quadrille::{DrawList, Platform};
use quadrille_editor::Editor;

const FRAMES_A_ROUND: u32 = 10;
const PANEL_FRAMES: usize = 101;

/// Counts ticks of 20 ms, so that each frame runs exactly one.
#[derive(Clone, Default)]
struct Clock(Arc<AtomicU64>);

impl Platform for Clock {
    fn now(&self) -> Duration {
        Duration::from_millis(20 * self.0.load(Ordering::Relaxed))
    }

    fn threads(&self) -> usize {
        1
    }
}

/// Every entity moves, and every second one has a name.
fn crowd(count: usize, clock: &Clock, has_editor: bool) -> Result<Game> {
    let mut game = App::new("Crowd").platform(clock.clone()).start()?;
    if has_editor {
        game.add_plugin(quadrille_editor::EditorPlugin)?;
        game.add_plugin(quadrille_reload::ReloadPlugin)?;
    }
    let world = game.world_mut();
    world.resource_mut::<Time>()?.set_rate(50.0)?;
    let parts = |number: usize| {
        let place = vec2((number % 1000) as f32, (number / 1000) as f32) * 10.0;
        (
            Position(place),
            Velocity::new(1.0, 0.0),
            Size::new(8.0, 8.0),
            Color::RED,
        )
    };
    let entities = Vec::from_iter(world.spawn_batch((0..count).map(parts)));
    for (number, &entity) in entities.iter().enumerate().step_by(2) {
        world.set_name(entity, &format!("unit{number}"))?;
    }
    game.frame().map(|()| game)
}

fn frames(
    count: usize,
    mut editor: Option<Editor>,
    is_open: bool,
) -> Result<impl FnMut() -> Result<Round>> {
    let clock = Clock::default();
    let mut game = crowd(count, &clock, editor.is_some())?;
    // With a limit, opening the editor does not pause the game.
    game.exit_after(u64::MAX);
    if let Some(editor) = editor.as_mut().filter(|_| is_open) {
        editor.open(&mut game)?;
    }
    Ok(move || {
        let mut time = Duration::ZERO;
        for _ in 0..FRAMES_A_ROUND {
            clock.0.fetch_add(1, Ordering::Relaxed);
            timed(&mut time, || match &mut editor {
                Some(editor) => editor.frame(&mut game),
                None => game.frame(),
            })?;
        }
        let positions = game.world().query_ref::<&Position, ()>().into_iter();
        Ok(Round {
            time: time / FRAMES_A_ROUND,
            check: check_of(positions.map(|position| position.0.into())),
        })
    })
}

fn print_frames(row: &str, mut frame: impl FnMut() -> Result<Duration>) -> Result {
    let mut times = (0..PANEL_FRAMES)
        .map(|_| frame())
        .collect::<Result<Vec<_>>>()?;
    times.sort();
    let [median, longest] = [PANEL_FRAMES / 2, PANEL_FRAMES - 1].map(|it| times[it].as_micros());
    println!("| {row} | {median} µs | the longest frame: {longest} µs |");
    Ok(())
}

/// Each row keeps what the rows before it have opened and typed.
fn panels(count: usize) -> Result {
    let (mut game, mut editor) = (crowd(count, &Clock::default(), true)?, Editor::default());
    editor.open(&mut game)?;
    let lay_out = |ui: &mut egui::Ui, (game, editor, time): &mut (Game, Editor, Duration)| {
        timed(time, || editor.ui(ui, game));
    };
    let screen = Harness::builder().with_size([1360.0, 840.0]);
    let mut screen = screen.build_ui_state(lay_out, (game, editor, Duration::ZERO));
    for (row, widget, typed) in [
        ("the tree and the inspector", "unit2", ""),
        ("and the table", "Table", ""),
        ("and a filter", "Filter", "velocity !rotation"),
        ("and a glob in it", "Filter", " /unit9*"),
        ("and a search", "Search", "unit99"),
    ] {
        screen.run_steps(3);
        screen.get_by_label(widget).click();
        screen.step();
        screen.event(Event::Text(typed.into()));
        print_frames(row, || {
            screen.state_mut().2 = Duration::ZERO;
            screen.step();
            Ok(screen.state().2)
        })?;
    }
    let ((game, editor, _), mut list) = (screen.state_mut(), DrawList::default());
    print_frames("the scene's draw list", || {
        let mut time = Duration::ZERO;
        timed(&mut time, || {
            editor.draw(game, vec2(800.0, 600.0), &mut list)
        })
        .map(|()| time)
    })
}

/// Strokes of the brush in edit mode, on a level with a map of 1000×1000 solid tiles and a collider.
fn strokes() -> Result {
    let file = std::env::temp_dir().join(format!("quadrille-bench-{}.json", std::process::id()));
    let rows = vec![format!("\"{}\"", "#".repeat(1000)); 1000].join(",\n");
    let map = format!(
        r##"{{ "cell": [16, 16], "tiles": [{{ "symbol": "#", "color": "gray", "solid": true }}], "rows": [{rows}] }}"##
    );
    std::fs::write(
        &file,
        format!(r#"{{ "name": "ground", "collider": "tiles", "tile_map": {map} }}"#),
    )?;
    let (mut game, mut editor) = (Game::new("Strokes"), Editor::default());
    game.add_plugin(quadrille_tiles::TilesPlugin)?;
    game.add_plugin(quadrille_physics::PhysicsPlugin)?;
    game.add_plugin(quadrille_editor::EditorPlugin)?;
    editor.edit(&mut game, Some(&file))?;
    let frame = |ui: &mut egui::Ui, (game, editor, time): &mut (Game, Editor, Duration)| {
        timed(time, || editor.frame(game).map(|()| editor.ui(ui, game))).expect("the frame runs");
    };
    let mut screen = Harness::builder()
        .with_size([1360.0, 840.0])
        .build_ui_state(frame, (game, editor, Duration::ZERO));
    screen.run_steps(3);
    screen.get_by_label("ground").click();
    screen.key_press(Key::E);
    screen.run_steps(3);
    let (middle, mut step) = (screen.get_by_label("Scene view").rect().center(), 0);
    print_frames("a stroke on a million tiles", || {
        step += 1;
        let pos = middle
            + egui::vec2(
                (step % 10) as f32 * 20.0 - 100.0,
                (step / 10) as f32 * 20.0 - 100.0,
            );
        screen.state_mut().2 = Duration::ZERO;
        screen.event(match step % 10 {
            1 | 9 => Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed: step % 10 == 1,
                modifiers: Default::default(),
            },
            _ => Event::PointerMoved(pos),
        });
        screen.step();
        Ok(screen.state().2)
    })?;
    let (game, editor, _) = screen.state_mut();
    let left = game
        .world()
        .query_ref::<&TileMap, ()>()
        .iter()
        .map(|it| it.iter().count())
        .sum::<usize>();
    assert!(left < 999_000, "the strokes have left {left} tiles");
    std::mem::take(editor).finish(game)?;
    _ = std::fs::remove_file(file.with_extension("unsaved.json"));
    Ok(std::fs::remove_file(file)?)
}

fn main() -> Result {
    let count = std::env::args().nth(1);
    let count = count.map_or(Ok(1_000_000), |count| count.parse())?;
    println!("| workload | time | |\n|---|---|---|");
    Rounds::default()
        .entry("no editor", frames(count, None, false)?)
        .entry(
            "editor closed",
            frames(count, Some(Editor::default()), false)?,
        )
        .entry(
            "editor open, with History",
            frames(count, Some(Editor::default()), true)?,
        )
        .print("tick")?;
    panels(count)?;
    strokes()
}
