use quadrille::prelude::*;

fn main() -> quadrille::Result {
    let (position, size) = (Position::new(350.0, 250.0), Size::new(100.0, 100.0));
    App::new("Red square")
        .spawn((position, size, Color::RED))
        .run_cli()
}
