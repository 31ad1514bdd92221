use macroquad::prelude::*;

const SIDE: f32 = 100.0;

#[macroquad::main("Red square")]
async fn main() {
    loop {
        clear_background(BLACK);
        draw_rectangle(350.0, 250.0, SIDE, SIDE, RED);
        next_frame().await;
    }
}
