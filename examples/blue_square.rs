//! The tutorial's first exercise: the red square, moved to the top left and made blue.

use quadrille::prelude::*;

fn app() -> App {
    let (position, size) = (Position::new(100.0, 400.0), Size::new(100.0, 100.0));
    App::new("Blue square").spawn((position, size, Color::BLUE))
}

fn main() -> quadrille::Result {
    app().run_cli()
}

#[test]
fn the_square_is_blue_and_at_the_top_left() -> quadrille::Result {
    let mut game = app().start()?;
    let picture = quadrille::Picture::of(&mut game)?;
    assert_eq!(picture.pixel(150, 450), Some(Color::BLUE));
    assert_eq!(picture.pixel(400, 300), Some(Color::BLACK));

    let squares = game.world_mut().query::<(&Position, &Color)>();
    assert_eq!(
        squares.single()?,
        (&Position::new(100.0, 400.0), &Color::BLUE)
    );
    Ok(())
}
