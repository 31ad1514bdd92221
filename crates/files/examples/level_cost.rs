//! Times loading and dumping a level of `N` entities, written on one line or, with `lines`, on many.

use std::fmt::Write;
use std::time::Instant;

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_files::{Level, dump};

#[component]
struct Position(Vec2);

#[component]
struct Velocity(Vec2);

#[component]
struct Health {
    current: f32,
    max: f32,
}

fn timed<T>(step: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    let made = work()?;
    println!("{step}: {:.3} s", start.elapsed().as_secs_f64());
    Ok(made)
}

fn main() -> Result {
    let mut arguments = std::env::args().skip(1);
    let count: u32 = arguments.next().map_or(Ok(100_000), |text| text.parse())?;
    let gap = if arguments.next().as_deref() == Some("lines") {
        '\n'
    } else {
        ' '
    };
    let mut text = String::from("[");
    for n in 0..count {
        let health = r#""health": {"current": 7.5, "max": 10}"#;
        write!(
            text,
            r#"{{"position": [{n}.5, 20], "velocity": [0.1, -3], {health}}},{gap}"#
        )?;
    }
    text.push(']');
    println!("file: {:.1} MB", text.len() as f64 / f64::from(1 << 20));

    let level = timed("parse", || Level::parse("generated", text))?;
    let mut world = World::new();
    timed("spawn", || level.spawn(&mut world))?;
    drop(level);
    timed("dump", || dump(&world)).map(drop)
}
