//! The sprites on macroquad. Except in whole frames, only the calls that fill its batches are
//! timed: it has no transforms, culling or sorting, and the upload and the rasteriser come with
//! `next_frame`.

use std::time::Duration;

use engine_peers::scenes::sprites::{
    CELL, COLUMNS, COUNT, FRAMES, VIEW, advance, cell, position, start,
};
use engine_peers::scenes::{FrameClock, Round, answer, is_asked, timed, whole_frames_asked};
use macroquad::prelude::*;

/// No vsync, and batches as large as its 16-bit indices allow.
fn settings() -> macroquad::conf::Conf {
    macroquad::conf::Conf {
        miniquad_conf: Conf {
            window_width: VIEW[0] as i32,
            window_height: VIEW[1] as i32,
            platform: miniquad::conf::Platform {
                swap_interval: Some(0),
                ..Default::default()
            },
            ..Conf::default()
        },
        draw_call_vertex_capacity: 64_000,
        draw_call_index_capacity: 96_000,
        ..Default::default()
    }
}

#[macroquad::main(settings)]
async fn main() {
    let side = CELL * COLUMNS;
    let atlas = Texture2D::from_image(&Image::gen_image_color(side, side, WHITE));
    let size = f32::from(CELL);
    let source = |index| {
        let (column, row) = (cell(index) % COLUMNS, cell(index) / COLUMNS);
        Rect::new(f32::from(column) * size, f32::from(row) * size, size, size)
    };
    let draw = |[x, y]: [f32; 2], source| {
        let params = DrawTextureParams {
            source: Some(source),
            ..Default::default()
        };
        draw_texture_ex(&atlas, x - size / 2.0, y - size / 2.0, WHITE, params);
    };
    if let Some(count) = whole_frames_asked() {
        let mut sprites = Vec::from_iter((0..count).map(|index| (start(index), source(index))));
        let mut clock = FrameClock::default();
        loop {
            for ((place, velocity), source) in &mut sprites {
                *place = advance(*place, *velocity);
                draw(*place, *source);
            }
            next_frame().await;
            if let Some(time) = clock.count_frame() {
                return println!("{}", time.as_nanos());
            }
        }
    }
    let mut sprites = Vec::from_iter((0..COUNT).map(|index| ([0.0; 2], source(index))));
    let mut frame = 0;
    while is_asked() {
        let mut time = Duration::ZERO;
        for _ in 0..FRAMES {
            frame += 1;
            for (index, sprite) in sprites.iter_mut().enumerate() {
                sprite.0 = position(index, frame);
            }
            timed(&mut time, || {
                for &(place, source) in &sprites {
                    draw(place, source);
                }
            });
            next_frame().await;
            // Reading the picture waits for the rasteriser, which would else run during other timers.
            get_screen_data();
        }
        let (time, check) = (time / FRAMES, sprites.len() as u64);
        answer(Round { time, check });
    }
}
