use quadrille::prelude::*;

const SIDE: f32 = 100.0;

fn main() -> quadrille::Result {
    let size = Size::new(SIDE, SIDE);
    App::new("Red square")
        .spawn((Position::new(350.0, 250.0), size, Color::RED))
        .run()
}
