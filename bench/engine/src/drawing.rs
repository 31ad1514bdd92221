//! The processor's side of a picture: a frame with one tick, interpolation, culling, sorting and
//! batching, and the copy that an upload makes. The rasteriser is not run.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bench_engine::Round;
use bench_engine::scenes::sprites::{CELL, COLUMNS, COUNT, FRAMES, VIEW, amount, cell, position};
use bench_engine::scenes::timed;
use quadrille::effects::Material;
use quadrille::glam::ivec2;
use quadrille::plugin::Quad;
use quadrille::prelude::*;
use quadrille::{DrawList, Image, Platform, Tile, TileLayout, TileMap, TileSet, TileSheet};

const MOST_DRAW_CALLS: usize = 4;
const FADE: &str = "var<private> amount: f32;
    fn fragment(in: Fragment) -> vec4f { return vec4(in.color.rgb * amount, in.color.a); }";

#[component]
struct Number(usize);

/// In milliseconds.
#[derive(Clone, Default)]
struct Clock(Arc<AtomicU64>);

impl Platform for Clock {
    fn now(&self) -> Duration {
        Duration::from_millis(self.0.load(Ordering::Relaxed))
    }
}

pub struct Stage {
    pub game: Game,
    clock: Clock,
    pub list: DrawList,
    pub uploaded: Vec<Quad>,
    /// The quads' records, and the words that those point to.
    uploaded_values: [Vec<u32>; 2],
}

impl Stage {
    fn new() -> Result<Self> {
        Self::with(|app| app)
    }

    pub fn with(change: impl FnOnce(App) -> App) -> Result<Self> {
        let clock = Clock::default();
        let app = App::new("drawing").platform(clock.clone()).tick_rate(50.0);
        let mut game = change(app).start()?;
        let side = u32::from(CELL * COLUMNS);
        let atlas = Image::from_fn(side, side, |_, _| Color::WHITE)?;
        game.assets().insert("atlas.png", atlas);
        game.frame()?;
        // From here on, every picture falls half way between two ticks.
        clock.0.store(10, Ordering::Relaxed);
        let (list, uploaded, uploaded_values) = Default::default();
        Ok(Self {
            game,
            clock,
            list,
            uploaded,
            uploaded_values,
        })
    }

    /// Runs a frame with one tick, and fills the list.
    pub fn draw(&mut self) -> Result {
        self.clock.0.fetch_add(20, Ordering::Relaxed);
        self.game.frame()?;
        self.game.draw(VIEW.into(), &mut self.list)
    }

    fn frame(&mut self) -> Result {
        self.draw()?;
        self.list.quads().clone_into(&mut self.uploaded);
        let [records, words] = &mut self.uploaded_values;
        records.clone_from(&self.list.passes[0].records);
        words.clone_from(&self.list.words);
        match self.list.draw_calls() {
            1..=MOST_DRAW_CALLS => Ok(()),
            calls => Err(Error::new(format!("the picture takes {calls} draw calls"))),
        }
    }
}

/// What each sprite has besides its position.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra {
    Nothing,
    YSort,
    /// One shader, with a value that differs for each sprite and changes in each frame.
    Material,
}

pub fn sprites(extra: Extra) -> Result<impl FnMut() -> Result<Round>> {
    let mut stage = Stage::new()?;
    for index in 0..COUNT {
        let sprite = Sprite::new("atlas.png").with_grid(CELL, CELL);
        let sprite = sprite.with_region(u32::from(cell(index)));
        let world = stage.game.world_mut();
        let entity = world.spawn((Position::default(), sprite, Number(index)));
        match extra {
            Extra::Nothing => {}
            Extra::YSort => world.insert(entity, YSort)?,
            Extra::Material => world.insert(entity, Material::new("fade.wgsl"))?,
        }
    }
    (stage.game.assets()).insert("fade.wgsl", quadrille_shaders::compile("fade.wgsl", FADE)?);
    let mut frame = 0;
    Ok(move || {
        let mut time = Duration::ZERO;
        for _ in 0..FRAMES {
            frame += 1;
            let mut sprites = stage.game.world_mut().query::<(&mut Position, &Number)>();
            sprites.for_each(|(at, number)| at.0 = position(number.0, frame).into());
            let mut faded = stage.game.world_mut().query::<(&mut Material, &Number)>();
            faded.for_each(|(it, number)| {
                it.values
                    .set("amount", f32::from(amount(number.0, frame)) / 255.0)
            });
            timed(&mut time, || stage.frame())?;
        }
        let (time, check) = (time / FRAMES, stage.uploaded.len() as u64);
        Ok(Round { time, check })
    })
}

/// A map of this many columns and rows, with the view in its middle.
pub fn tiles(columns: i32, rows: i32) -> Result<impl FnMut() -> Result<Round>> {
    const FRAMES: u32 = 50;
    let cell = Vec2::splat(CELL.into());
    let tiles = TileSet::new(vec![TileSheet::new("atlas.png")], Vec::new())?;
    let mut map = TileMap::new(cell, TileLayout::Orthogonal, tiles)?;
    for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        map.set(ivec2(x, y), Tile::new((x * 7 + y) as u32 % 16));
    }
    let shown = (Vec2::from(VIEW) / cell).as_ivec2();
    let corner = ((shown - ivec2(columns, rows)) / 2).as_vec2() * cell;
    let mut stage = Stage::new()?;
    stage.game.world_mut().spawn((Position(corner), map));
    Ok(move || {
        let mut time = Duration::ZERO;
        timed(&mut time, || (0..FRAMES).try_for_each(|_| stage.frame()))?;
        let (time, check) = (time / FRAMES, stage.uploaded.len() as u64);
        Ok(Round { time, check })
    })
}
