//! How many moving sprites each engine holds at 60 frames a second, in whole frames with no vsync.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bench_engine::peer;
use bench_engine::scenes::FrameClock;
use bench_engine::scenes::sprites::{CELL, COLUMNS, VIEW, advance, cell, start};
use quadrille::Image;
use quadrille::prelude::*;

use crate::run;

/// A little over a sixtieth of a second, since some drivers wait for the display whatever is asked.
const LONGEST_FRAME: Duration = Duration::from_micros(16_800);
/// The search starts with this many, and goes no further than `MOST`.
const FEWEST: usize = 250;
const MOST: usize = FEWEST << 16;

#[component]
struct Step(Vec2);

fn move_sprite(at: &mut Position, step: &Step) {
    at.0 = advance(at.0.into(), step.0.into()).into();
}

/// Plays `count` sprites in a window, as any game would, and prints the nanoseconds of a frame.
pub fn play(count: usize) -> Result {
    let is_done = Arc::new(AtomicBool::new(false));
    let (finish, clock) = (Arc::clone(&is_done), Mutex::new(FrameClock::default()));
    let count_picture = move || {
        if let Some(time) = clock.lock().unwrap().count_frame() {
            println!("{}", time.as_nanos());
            finish.store(true, Ordering::Relaxed);
        }
    };
    App::new("Sprites")
        .window_size(VIEW[0] as u32, VIEW[1] as u32)
        .vsync(false)
        .setup(|game| {
            let side = u32::from(CELL * COLUMNS);
            let atlas = Image::from_fn(side, side, |_, _| Color::WHITE)?;
            game.assets().insert("atlas.png", atlas);
            for index in 0..count {
                let sprite = Sprite::new("atlas.png").with_grid(CELL, CELL);
                let sprite = sprite.with_region(u32::from(cell(index)));
                let (at, step) = start(index);
                game.world_mut()
                    .spawn((Position(at.into()), Step(step.into()), sprite));
            }
            Ok(())
        })
        .systems(Tick, move_sprite)
        .systems(Draw, count_picture)
        .exit_when(move |_| is_done.load(Ordering::Relaxed))
        .run()
}

/// The largest count that `holds`, to within 3%. It doubles the count, and then halves the gap.
fn search(mut holds: impl FnMut(usize) -> Result<bool>) -> Result<String> {
    let (mut held, mut missed) = (0, FEWEST);
    while holds(missed)? {
        if missed == MOST {
            return Ok(format!("over {MOST}"));
        }
        (held, missed) = (missed, missed * 2);
    }
    if held == 0 {
        return Ok(format!("under {FEWEST}"));
    }
    while missed - held > held * 3 / 100 {
        let middle = held.midpoint(missed);
        if holds(middle)? {
            held = middle;
        } else {
            missed = middle;
        }
    }
    Ok(held.to_string())
}

/// macroquad has no safe way to tell its adapter, but it draws with the display's OpenGL.
fn opengl_adapter() -> Option<String> {
    let info = run(Command::new("glxinfo").arg("-B")).ok()?.output;
    let name = info
        .lines()
        .find_map(|line| line.strip_prefix("OpenGL renderer string: "))?;
    Some(format!("{name} on OpenGL"))
}

/// An engine that cannot run does not stop the others, and fails the command at the end.
pub fn print() -> Result {
    let own = std::env::current_exe()?;
    let engines: [(&str, &dyn Fn() -> Command, _); 3] = [
        ("Quadrille", &|| Command::new(&own), None),
        ("Bevy", &|| peer("bevy", &[]), None),
        ("macroquad", &|| peer("macroquad", &[]), opengl_adapter()),
    ];
    println!("| engine | sprites at 60 frames a second | adapter |\n|---|---|---|");
    let mut failures = Vec::new();
    for (engine, program, mut adapter) in engines {
        let most = search(|count| {
            let ran = run(program().args(["whole_frames", &count.to_string()]))?;
            adapter = ran.adapter.or(adapter.take());
            let nanoseconds = ran.output.lines().next().and_then(|line| line.parse().ok());
            let nanoseconds = nanoseconds.ok_or_else(|| Error::new("it ended with no time"))?;
            Ok(Duration::from_nanos(nanoseconds) <= LONGEST_FRAME)
        });
        let most = most.unwrap_or_else(|error| {
            failures.push(format!("{engine}: {error}"));
            "failed".into()
        });
        println!(
            "| {engine} | {most} | {} |",
            adapter.as_deref().unwrap_or("unknown")
        );
    }
    if failures.is_empty() {
        return Ok(());
    }
    Err(Error::new(failures.join("\n")))
}
