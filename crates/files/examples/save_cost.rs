//! Times saving and loading `N` entities, in binary or, with `text`, as JSON. No disk is used.

use std::time::Instant;

use quadrille_ecs::prelude::*;
use quadrille_save::{SaveForm, decode_save, encode_save};

#[component]
struct Place(f32, f32);

#[component]
struct Speed(f32, f32);

#[component]
struct Life {
    current: f32,
    max: f32,
}

fn main() -> Result {
    let mut arguments = std::env::args().skip(1);
    let count: u32 = arguments.next().map_or(Ok(100_000), |text| text.parse())?;
    let form = if arguments.next().as_deref() == Some("text") {
        SaveForm::Text
    } else {
        SaveForm::Binary
    };
    let (mut world, life) = (
        World::new(),
        Life {
            current: 7.5,
            max: 10.0,
        },
    );
    world
        .spawn_batch((0..count).map(|n| (Place(n as f32, 0.5), Speed(0.1, -3.0), life.clone())))
        .for_each(drop);

    let start = Instant::now();
    let bytes = encode_save(&world.save()?, form)?;
    let saved = start.elapsed();
    let mut loaded = World::new();
    loaded.load(&decode_save("memory", &bytes)?)?;
    let (load, size) = (
        start.elapsed() - saved,
        bytes.len() as f64 / f64::from(1 << 20),
    );
    println!("{size:.1} MB, saved in {saved:.1?}, loaded in {load:.1?}");
    assert_eq!(loaded.checksum(), world.checksum());
    Ok(())
}
